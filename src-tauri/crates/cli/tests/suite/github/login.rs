//! Logging in to GitHub.

use super::Desk;
use crate::world::{files_holding, log_in, script};
use orchai_core::ErrorCode;
use orchai_testkit::github::{DEVELOPER, MAINTAINER, REVIEWER};
use serde_json::json;

#[test]
fn a_token_is_stored_encrypted_and_only_if_github_accepts_it() {
    let desk = Desk::new();
    let api = desk.github.api_url();
    let with = |token: &str| log_in(&desk.world, &["github", "--api-url", &format!(" {api}/ ")], token);
    assert_eq!(with("ghp_mistyped"), Err("bad_credential".to_owned()));
    assert_eq!(with("ghp_two words"), Err("invalid_input".to_owned()));
    assert_eq!(with("\n"), Err("invalid_input".to_owned()));
    assert_eq!(desk.world.json(&["login", "test"])["login"], "developer");

    let account = with(&format!(" {}\r\n", MAINTAINER.token)).unwrap();
    assert_eq!([&account["login"], &account["site_url"]], ["maintainer", desk.github.url()]);
    assert!(files_holding(&desk.world.path("data"), MAINTAINER.token).is_empty());
    assert_eq!(desk.world.json(&["login", "remove", &desk.github.repository_url()]), json!([]));
}

#[test]
fn an_address_that_is_not_the_api_is_named_as_the_cause() {
    let desk = Desk::new();
    let at = |url: &str| log_in(&desk.world, &["github", "--api-url", url], DEVELOPER.token);
    assert_eq!(at(desk.github.url()).unwrap()["api_url"], desk.github.api_url());
    assert_eq!(at(&format!("{}/nowhere", desk.github.api_url())), Err("tracker_failed".to_owned()));
}

#[test]
fn the_account_for_reviews_is_another_one() {
    let desk = Desk::new();
    assert_eq!(desk.log_in(DEVELOPER, &["--reviewer"]), Err("invalid_input".to_owned()));
    desk.log_in(REVIEWER, &["--reviewer"]).unwrap();
    let left = desk.world.json(&["login", "remove", desk.github.url(), "--reviewer"]);
    assert_eq!((left.as_array().unwrap().len(), &left[0]["login"]), (1, &json!("developer")));
    assert_eq!(desk.world.json(&["login", "test"])["login"], "developer", "the key stays while a token needs it");
}

#[test]
fn a_refused_token_is_sent_no_more_until_it_is_tested() {
    let desk = Desk::new();
    desk.world.json(&["tracker", "add", &desk.github.repository_url()]);
    desk.github.configure(|settings| settings.revoked = true);
    desk.counted();
    desk.world.json_exiting(1, &["poll"]);
    desk.world.json_exiting(1, &["poll"]);
    assert_eq!(desk.refusal(desk.queue(&desk.github.issue_url(1))), Some(ErrorCode::BadCredential));
    assert_eq!(desk.counted(), ["GET repository"]);
    assert_eq!(desk.world.json(&["tracker", "list"])[0]["needs_login"], true);
    let told = desk.api.list_notifications(None, false).unwrap();
    assert_eq!(told.iter().map(|told| told.title.english()).collect::<Vec<_>>(), ["Polling has stopped"]);

    desk.github.configure(|settings| settings.revoked = false);
    desk.world.json(&["login", "test"]);
    desk.world.json(&["poll"]);
}

#[test]
fn a_token_from_gh_is_never_stored_and_stays_that_of_one_account() {
    let mut desk = Desk::new();
    let (bin, token) = (desk.world.path("bin"), desk.world.path("gh-token"));
    let host = desk.github.url().trim_start_matches("http://");
    script(&bin.join("gh"), &format!("[ \"$*\" = 'auth token --hostname {host}' ] && exec cat '{}'", token.display()));
    desk.world.set("PATH", format!("{}:/usr/local/bin:/usr/bin:/bin", bin.display()));
    let from_gh = || log_in(&desk.world, &["github", "--gh", "--api-url", &desk.github.api_url()], "");
    assert_eq!(from_gh(), Err("not_logged_in".to_owned()));

    std::fs::write(&token, format!("{}\n", MAINTAINER.token)).unwrap();
    assert_eq!(from_gh().unwrap()["from_gh"], true);
    let preview = ["tracker", "preview", &desk.github.repository_url()];
    assert_eq!(desk.world.json(&preview)[0]["artifact_id"], "1");
    assert_eq!(files_holding(&desk.world.path("data"), MAINTAINER.token).len(), 0);
    std::fs::write(&token, REVIEWER.token).unwrap();
    assert_eq!(desk.world.json_exiting(1, &preview)["error"]["code"], "bad_credential");
}
