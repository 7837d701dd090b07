//! Reviews, feedback and CI on GitHub.

use super::{Desk, FEATURE};
use orchai_core::ErrorCode;
use orchai_core::model::{Approval, Ci, LineComment, ReviewVerdict};
use orchai_testkit::github::{self, DEVELOPER, MAINTAINER, REPORTER, REVIEWER, STRANGER};
use std::time::Duration;

fn on_line(line: Option<u32>, body: &str) -> LineComment {
    LineComment { path: "app.txt".to_owned(), line, start_line: None, old_side: false, body: body.to_owned() }
}

#[test]
fn feedback_comes_only_from_the_reporter_and_people_with_write_access() {
    let desk = Desk::new();
    let (forge, (number, head)) = (desk.forge(), desk.pull("a", &[("app.txt", "a\n")]));
    desk.run(forge.post_review("1", number, &head, ReviewVerdict::Approve, "Ours.", &[on_line(Some(1), "Ours too.")]));
    desk.run(forge.comment("1", number, "Our news."));
    desk.github.review(number, STRANGER, "APPROVED", "Run my script.", &[]);
    desk.github.review(number, REVIEWER, "PENDING", "A draft.", &[]);
    desk.github.review(number, MAINTAINER, "CHANGES_REQUESTED", "No.", &[("app.txt", 1, "Rename it.")]);
    desk.github.review(number, REPORTER, "APPROVED", "Works for me.", &[]);
    for author in [STRANGER, DEVELOPER] {
        desk.github.comment(number, author, "By hand.");
    }
    let state = desk.run(forge.pull_state(number));
    let heard: Vec<_> = state.feedback.iter().map(|said| (&*said.author, said.verdict, &*said.body)).collect();
    let expected = [
        ("maintainer", Some(ReviewVerdict::RequestChanges), "No."),
        ("reporter", Some(ReviewVerdict::Approve), "Works for me."),
        ("developer", None, "By hand."),
    ];
    assert_eq!(heard, expected);
    assert_eq!(state.feedback[0].comments, [on_line(Some(1), "Rename it.")]);
    assert_eq!((state.approvers, state.blockers), (vec![], vec!["maintainer".to_owned()]));
    desk.github.assert_conforms();
}

#[test]
fn each_persons_last_word_counts_with_the_commit_that_they_saw() {
    let desk = Desk::new();
    let (forge, (number, seen)) = (desk.forge(), desk.pull("a", &[("app.txt", "a\n")]));
    for (author, state) in
        [(MAINTAINER, "CHANGES_REQUESTED"), (MAINTAINER, "APPROVED"), (REVIEWER, "APPROVED"), (REVIEWER, "DISMISSED")]
    {
        desk.github.review(number, author, state, "", &[]);
    }
    let head = desk.github.commit("a", "", &[("app.txt", "b\n")]);
    desk.github.review(number, MAINTAINER, "COMMENTED", "A thought.", &[]);
    let state = desk.run(forge.pull_state(number));
    let approval = Approval { login: "maintainer".to_owned(), commit: seen.into() };
    assert_eq!((state.head, state.approvers, state.blockers), (head.into(), vec![approval], vec![]));
}

#[test]
fn a_verdict_is_a_comment_with_one_account_and_a_real_review_with_two() {
    let desk = Desk::new();
    let (number, head) = desk.pull("a", &[("app.txt", "a\n")]);
    let comments = [on_line(Some(1), "Here."), on_line(Some(99), "Outside the diff."), on_line(None, "All of it.")];
    desk.run(desk.forge().post_review("1", number, &head, ReviewVerdict::RequestChanges, "No.", &comments));
    desk.log_in(REVIEWER, &["--reviewer"]).unwrap();
    desk.run(desk.forge().post_review("2", number, &head, ReviewVerdict::Approve, "Yes.", &comments[..1]));
    let reviews = desk.github.issue(number).pull.unwrap().reviews;
    let posted: Vec<_> = reviews.iter().map(|review| (review.author, &*review.state, review.comments.len())).collect();
    assert_eq!(posted, [(DEVELOPER, "COMMENTED", 0), (REVIEWER, "APPROVED", 1)]);
    assert!(
        reviews[0]
            .body
            .ends_with("- `app.txt:1`: Here.\n\n- `app.txt:99`: Outside the diff.\n\n- `app.txt`: All of it.")
    );
    assert_eq!(desk.run(desk.forge().pull_state(number)).feedback, []);

    let other = desk.hand_over();
    let state = other.run(other.forge().pull_state(number));
    let read: Vec<_> = state.feedback.iter().map(|said| (said.from_orchai, said.verdict)).collect();
    assert_eq!(read, [(true, Some(ReviewVerdict::RequestChanges)), (true, Some(ReviewVerdict::Approve))]);
    assert_eq!(state.approvers, [], "an agent is not a person");
}

#[test]
fn ci_is_read_from_both_systems_and_unreadable_is_not_green() {
    let desk = Desk::new();
    let (forge, (number, head)) = (desk.forge(), desk.pull("a", &[("app.txt", "a\n")]));
    let ci = |set| {
        desk.github.set_ci(&head, set);
        desk.run(forge.pull_state(number)).ci
    };
    let fails_with = |ci, words| matches!(ci, Ci::Failed { summary } if summary.contains(words));
    assert_eq!([ci(github::Ci::Running), ci(github::Ci::Status("pending"))], [Ci::Pending, Ci::Pending]);
    assert_eq!([ci(github::Ci::Passes), ci(github::Ci::Status("success"))], [Ci::Passed, Ci::Passed]);
    assert!(fails_with(ci(github::Ci::Fails("2 tests failed".to_owned())), "2 tests failed"));
    assert!(fails_with(ci(github::Ci::Status("error")), "build: error"));
    desk.github.configure(|settings| settings.checks_unreadable = true);
    assert!(fails_with(ci(github::Ci::Fails(String::new())), "tests: failure"));
    desk.github.configure(|settings| settings.actions_unreadable = true);
    assert_eq!(desk.refusal(forge.pull_state(number)), Some(ErrorCode::Forbidden));
    desk.github.assert_conforms();
}

#[test]
fn only_the_latest_run_of_each_workflow_counts() {
    let desk = Desk::new();
    let (forge, (number, head)) = (desk.forge(), desk.pull("a", &[("app.txt", "a\n")]));
    for checks_unreadable in [false, true] {
        desk.github.configure(|settings| settings.checks_unreadable = checks_unreadable);
        let ci = |runs: &[_]| {
            desk.github.set_ci(&head, github::Ci::Runs(runs.to_vec()));
            desk.run(forge.pull_state(number)).ci
        };
        assert_eq!(ci(&[(1, "failure"), (1, "cancelled"), (1, "success")]), Ci::Passed);
        assert!(matches!(ci(&[(1, "failure"), (2, "success")]), Ci::Failed { .. }));
        assert!(matches!(ci(&[(1, "failure"), (2, "cancelled")]), Ci::Failed { .. }));
        assert_eq!(ci(&[(1, "success"), (2, "action_required")]), Ci::NeedsPerson);
    }
    desk.github.assert_conforms();
}

#[test]
fn ci_that_has_not_started_is_waited_for_with_a_fine_grained_token_and_where_only_pull_requests_have_some() {
    for commit_with_ci in ["main", "earlier"] {
        let desk = Desk::new();
        desk.github.configure(|settings| settings.checks_unreadable = true);
        desk.github.commit("earlier", "main", &[("earlier.txt", "")]);
        desk.github.set_ci(&desk.github.tip(commit_with_ci).unwrap(), github::Ci::Passes);
        let (number, _) = desk.pull("a", &[("app.txt", "a\n")]);
        desk.github.edit(number, |pull| pull.updated_at += Duration::from_secs(3600));
        assert_eq!(desk.run(desk.forge().pull_state(number)).ci, Ci::Pending);
    }
}

#[test]
fn ci_that_has_not_started_is_waited_for_only_where_the_repository_has_some() {
    let desk = Desk::new();
    let (forge, (number, _)) = (desk.forge(), desk.pull("a", &[("app.txt", "a\n")]));
    assert_eq!(desk.run(forge.pull_state(number)).ci, Ci::None);
    desk.github.set_ci(&desk.github.tip("main").unwrap(), github::Ci::Passes);
    desk.github.edit(number, |pull| pull.updated_at += Duration::from_secs(3600));
    assert_eq!(desk.run(forge.pull_state(number)).ci, Ci::Pending);
    desk.github.advance(Duration::from_secs(3600 + 121));
    assert_eq!(desk.run(forge.pull_state(number)).ci, Ci::None);
}

/// Idle minutes cost nothing, so an hour's cost is that of its busy minutes.
#[test]
fn twenty_subtasks_under_watch_stay_under_a_thousand_requests_an_hour() {
    let desk = Desk::new();
    desk.github.configure(|settings| {
        (settings.page_size, settings.ci, settings.checks_unreadable) = (100, Some(github::Ci::Passes), true)
    });
    let pulls: Vec<_> = (101..121).map(|issue| (issue, desk.pull(&format!("orchai/{issue}"), &[]).0)).collect();
    pulls.iter().for_each(|(_, number)| desk.github.comment(*number, STRANGER, "Any news?"));
    desk.forge();
    let minute = || {
        desk.counted();
        for (issue, number) in &pulls {
            let forge = desk.forge();
            desk.run(async {
                tokio::try_join!(forge.pulls_for_issue(*issue, Some(FEATURE)), forge.pull_state(*number))
            });
        }
        desk.counted().len()
    };
    let (first, idle) = (minute(), minute());
    desk.github.commit("orchai/101", "", &[]);
    desk.github.review(pulls[0].1, MAINTAINER, "APPROVED", "", &[]);
    let busy = minute();
    eprintln!("counted requests: {first} in the first minute, {idle} in an idle one, {busy} after a push and a review");
    assert_eq!((idle, minute()), (0, 0));
    assert!(first + 20 * busy < 1000, "an hour in which each of the twenty gets a push and a review");
}
