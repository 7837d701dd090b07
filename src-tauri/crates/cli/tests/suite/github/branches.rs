//! Pushing and fetching branches on GitHub.

use super::{Desk, FEATURE};
use crate::world::{files_holding, script};
use orchai_core::ErrorCode;
use orchai_testkit::github::{DEVELOPER, REPORTER};

#[test]
fn a_push_uses_the_token_runs_no_hook_and_leaves_no_trace_of_it() {
    let desk = Desk::new();
    desk.github.configure(|settings| settings.private = true);
    script(&desk.local.path.join(".git/hooks/pre-push"), "exit 1");
    let commit = desk.local.commit("Work", &[("cart.txt", "cart\n")]);
    desk.local.git(&["tag", "--annotate", "--message", "Mine", "mine"]);
    desk.local.git(&["config", "push.followTags", "true"]);
    let forge = desk.forge();
    assert_eq!(desk.run(forge.fetch_branch(&FEATURE.into())), None);
    desk.run(forge.push(&commit.as_str().into(), &FEATURE.into()));
    assert_eq!(desk.run(forge.fetch_branch(&FEATURE.into())), Some(commit.into()));
    let published = desk.github.repository().git(&["for-each-ref", "--format=%(refname:short)"]);
    assert_eq!(published, format!("main\n{FEATURE}"));
    assert!(files_holding(&desk.world.path(""), DEVELOPER.token).is_empty());
}

#[test]
fn a_push_is_never_forced_and_never_to_the_trunk() {
    let desk = Desk::new();
    let (forge, trunk) = (desk.forge(), desk.github.tip("main"));
    let first = desk.local.commit("Work", &[("cart.txt", "cart\n")]);
    desk.run(forge.push(&first.as_str().into(), &FEATURE.into()));
    let theirs = desk.github.commit(FEATURE, "main", &[("theirs.txt", "theirs\n")]);
    desk.run(forge.push(&first.as_str().into(), &FEATURE.into()));
    let second = desk.local.commit("More", &[("cart.txt", "more\n")]);
    assert_eq!(desk.refusal(forge.push(&second.as_str().into(), &FEATURE.into())), Some(ErrorCode::Conflict));
    assert_eq!(desk.refusal(forge.push(&second.as_str().into(), &"main".into())), Some(ErrorCode::InvalidInput));
    assert_eq!(desk.refusal(forge.push(&second.as_str().into(), &"a:b".into())), Some(ErrorCode::InvalidInput));
    assert_eq!((desk.github.tip(FEATURE), desk.github.tip("main")), (Some(theirs), trunk));
}

#[test]
fn a_pull_request_is_fetched_by_its_number() {
    let desk = Desk::new();
    let (number, head) = desk.pull("theirs", &[("theirs.txt", "theirs\n")]);
    assert_eq!(desk.run(desk.forge().fetch_pull(number)), head);
    assert_eq!(desk.local.git(&["show", &format!("{head}:theirs.txt")]), "theirs");
}

#[test]
fn preflight_names_what_would_stop_a_delivery() {
    let desk = Desk::new();
    assert_eq!(desk.run(desk.forge().preflight()).default_branch, "main");
    let elsewhere = format!("{}/someone/else.git", desk.github.url());
    desk.local.git(&["remote", "set-url", "--push", "origin", &elsewhere]);
    assert_eq!(desk.refusal(desk.forge().preflight()), Some(ErrorCode::RemoteMismatch));
    let commit = desk.local.git(&["rev-parse", "HEAD"]);
    assert_eq!(
        desk.refusal(desk.forge().push(&commit.as_str().into(), &FEATURE.into())),
        Some(ErrorCode::RemoteMismatch)
    );
    desk.local.git(&["config", "--unset", "remote.origin.pushurl"]);
    desk.github.configure(|settings| settings.archived = true);
    assert_eq!(desk.refusal(desk.forge().preflight()), Some(ErrorCode::Forbidden));
    desk.github.configure(|settings| settings.archived = false);
    desk.log_in(REPORTER, &[]).unwrap();
    assert_eq!(desk.refusal(desk.forge().preflight()), Some(ErrorCode::Forbidden));
}
