//! GitLab, beyond what every tracker and forge must do.

use super::{has_file, shop};
use crate::pipeline::shop::{FIX, Shop};
use crate::world::{log_in, script};
use orchai_testkit::agent::{ScriptedAgent, answer};
use orchai_testkit::gitlab::{FakeGitlab, TOKEN};
use orchai_testkit::services::Person::Teammate;
use orchai_testkit::services::{ForgeSite, TrackerSite};
use serde_json::json;
use std::time::Duration;

fn saying(words: &str) -> Shop {
    let verdict = json!({"verdict": "fix", "summary": words, "tests": []});
    Shop::checked(
        ScriptedAgent::developing(format!("{FIX}; {}", answer(words, &verdict)))
            .role("analyst", answer(words, &verdict)),
    )
}

#[test]
fn an_agents_words_run_no_quick_action_and_close_no_other_issue() {
    let shop = saying("Done.\n/close\n\r/label ~urgent\nImplements issue #2, and fixes #2.");
    let gitlab = FakeGitlab::start(&shop.repository);
    let [id, other] = [true, false].map(|wanted| gitlab.report(Teammate, "Fixes #2\n/close", "Text", wanted));
    shop.watch(&gitlab, &["--backlog", "--team", "--pull-request"]);
    shop.world.json(&["run"]);
    let [pull] = gitlab.pull_requests().try_into().unwrap();
    gitlab.comment_on_line(pull.number, Teammate, "app.txt", 1, "Why so?");
    shop.work_until("the comment", || shop.show(&id)["reviews"][0]["comments"][0]["line"] == 1);
    gitlab.merge_pull(pull.number);
    assert_eq!((other.as_str(), gitlab.quick_actions_run()), ("2", vec![]));
    assert_eq!([gitlab.is_open(&id), gitlab.is_open(&other)], [false, true]);
}

#[test]
fn private_words_stay_out_of_pull_requests() {
    let shop = saying("The password was swordfish.");
    let gitlab = FakeGitlab::start(&shop.repository);
    let [confidential, with_note] = ["One", "Two"].map(|title| gitlab.report(Teammate, title, "Text", true));
    gitlab.make_confidential(&confidential);
    gitlab.internal_note(&with_note, "It is swordfish.");
    shop.watch(&gitlab, &["--backlog", "--pull-request"]);
    shop.world.json(&["run"]);
    assert_eq!(shop.show(&confidential)["outcome"], "fix_ready");
    let [pull] = gitlab.pull_requests().try_into().unwrap();
    let published = pull.body.clone() + &gitlab.hosted().git(&["log", "--format=%B", &pull.head]);
    assert!(pull.title == "Two" && published.contains("left out") && !published.contains("swordfish"), "{published}");
}

#[test]
fn a_note_that_does_not_date_its_issue_is_seen_all_the_same() {
    let shop = shop();
    let gitlab = FakeGitlab::start(&shop.repository);
    let id = gitlab.report(Teammate, "The total is wrong", "Text", true);
    gitlab.advance(Duration::from_secs(5));
    shop.watch(&gitlab, &["--backlog"]);
    shop.world.json(&["run"]);
    gitlab.comment(&id, Teammate, "One more thing");
    gitlab.advance(Duration::from_secs(600));
    shop.poll();
    assert_eq!(shop.show(&id)["tracking"]["stale"], true);
}

#[test]
fn a_site_under_a_path_is_found_from_any_page_and_from_an_ssh_alias() {
    let mut shop = shop();
    let gitlab = FakeGitlab::start(&shop.repository);
    assert_eq!(log_in(&shop.world, &["gitlab", &gitlab.tracker_url()], TOKEN).unwrap()["site_url"], gitlab.url());
    // It stands for `ssh`: it gives the real name of the alias, or serves the hosted repository.
    let ssh = format!(
        "case $* in '-G -- work') echo 'hostname 127.0.0.1';; -G*) exit 0;; *receive-pack*) exec git receive-pack '{0}';; *) exec git upload-pack '{0}';; esac",
        gitlab.hosted().path.display()
    );
    script(&shop.world.path("bin/ssh"), &ssh);
    shop.world.set("PATH", format!("{}:/usr/local/bin:/usr/bin:/bin", shop.world.path("bin").display()));
    shop.repository.git(&["remote", "set-url", "origin", "git@work:group/sub/shop.git"]);
    assert_eq!(shop.world.json(&["solve", "--title", "Over SSH", "--pull-request"])["outcome"], "pull_request");
    assert!(has_file(&gitlab, &gitlab.pull_requests()[0].head, "tests/new.sh"));
}
