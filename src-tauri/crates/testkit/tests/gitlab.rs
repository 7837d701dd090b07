//! The fake GitLab satisfies a client that we did not write.

use orchai_testkit::gitlab::{FakeGitlab, TOKEN};
use orchai_testkit::repository::Repository;
use orchai_testkit::services::{ForgeSite, Person, TrackerSite};
use std::process::Command;

fn start() -> (FakeGitlab, Repository, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let local = Repository::new(folder.path(), &[("total.txt", "1\n")]);
    (FakeGitlab::start(&local), local, folder)
}

#[track_caller]
fn run_client(gitlab: &FakeGitlab, scenario: &str) {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/src/gitlab/client.mjs");
    let output = Command::new("node").args([script, scenario, &gitlab.url(), TOKEN]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn gitbeaker_reads_the_user_the_project_and_its_members() {
    let (gitlab, _local, _folder) = start();
    run_client(&gitlab, "project");
}

#[test]
fn gitbeaker_pages_through_issues_and_its_notes_run_quick_actions() {
    let (gitlab, _local, _folder) = start();
    gitlab.add_old_tickets(130);
    let id = gitlab.report(Person::Stranger, "Wrong total", "It is 1.", true);
    gitlab.attach(&id, "app.log", b"trace");
    gitlab.internal_note(&id, "For the team.");

    run_client(&gitlab, "issues");

    assert_eq!(gitlab.quick_actions_run(), ["/close", "/unlabel ~bug"]);
    assert!(!gitlab.is_open(&id));
}

#[test]
fn gitbeaker_opens_and_merges_a_request_that_closes_an_issue() {
    let (gitlab, local, _folder) = start();
    let tickets = ["Wrong total", "Wrong tax"].map(|title| gitlab.report(Person::Teammate, title, "", true));
    let fix = local.commit("Fix the total", &[("total.txt", "2\n")]);
    let origin = local.git(&["remote", "get-url", "origin"]);
    assert!(!local.attempt(&["push", &origin.replace("://", "://anyone:mistyped@"), "HEAD:refs/heads/fix/total"]));
    local.git(&["push", &origin.replace("://", &format!("://anyone:{TOKEN}@")), "HEAD:refs/heads/fix/total"]);
    gitlab.report_ci(&fix, false);
    gitlab.report_ci(&fix, true);
    gitlab.push("rival", &[("total.txt", "3\n")]);
    gitlab.push("release", &[("version.txt", "1\n")]);
    gitlab.forbid_merges("release");

    run_client(&gitlab, "mergeRequests");

    let states: Vec<_> = gitlab.pull_requests().iter().map(|request| request.state).collect();
    assert_eq!(states, ["merged", "closed", "open"]);
    assert_eq!(tickets.map(|id| gitlab.is_open(&id)), [false, true]);
    assert_eq!(gitlab.hosted().git(&["show", "main:total.txt"]), "2");
    local.git(&["fetch", "origin", "refs/merge-requests/1/head"]);
    assert_eq!(local.git(&["rev-parse", "FETCH_HEAD"]), fix);
}
