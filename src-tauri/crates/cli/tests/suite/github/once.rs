//! Repeating a write to GitHub never creates a duplicate, however the first try failed.

use super::{Desk, FEATURE};
use orchai_core::Result;
use orchai_core::delivery::Publisher;
use orchai_core::model::{LineComment, MergeOutcome, ReviewVerdict};
use orchai_testkit::github::{Fault, STRANGER};
use std::time::Duration;

/// Every kind of write, as an Architect makes them for two subtasks of which one is solved.
async fn deliver(forge: Publisher, base: &str, fix: &str) -> Result<()> {
    forge.push(&base.into(), &FEATURE.into()).await?;
    let first = forge.create_sub_issue("1.1", 1, "Model", "The model.", &FEATURE.into(), &[]).await?.number;
    forge.create_sub_issue("1.2", 1, "Page", "The page.", &FEATURE.into(), &[first]).await?;
    forge.add_label(first, "for agents").await?;
    forge.push(&fix.into(), &"orchai/2".into()).await?;
    let pull = forge.open_pull(&"orchai/2".into(), &FEATURE.into(), "Model", "Closes #2").await?.number;

    forge.request_reviewers(pull, &["maintainer".to_owned()]).await?;
    let note = LineComment {
        path: "cart.txt".to_owned(),
        line: Some(1),
        start_line: None,
        old_side: false,
        body: "Neat.".to_owned(),
    };
    forge.post_review("round 1", pull, fix, ReviewVerdict::Approve, "Good.", &[note]).await?;
    assert!(matches!(forge.merge(pull, &fix.into()).await?, MergeOutcome::Merged { .. }));
    forge.comment("landed", first, "Landed.").await?;
    forge.close_issue(first, true).await
}

/// Returns None if the delivery has fewer writes than `nth`.
fn deliver_despite(fault: Fault, nth: usize) -> Option<Desk> {
    let desk = Desk::new();
    let base = desk.local.git(&["rev-parse", "HEAD"]);
    let fix = desk.local.commit("Fix", &[("cart.txt", "cart\n")]);
    desk.github.configure(|settings| settings.list_lag = 1);
    let mut writes = 0;
    let is_the_one = move |call: &orchai_testkit::github::Call| {
        writes += usize::from(call.writes);
        writes == nth
    };
    desk.github.fault_when(is_the_one, fault);
    let is_held = || matches!(fault, Fault::HoldBefore | Fault::HoldAfter) && desk.github.faults_left() == 0;
    let first_run = deliver(desk.forge(), &base, &fix);
    desk.run(async {
        let crash = async {
            while !is_held() {
                tokio::time::sleep(Duration::from_millis(10)).await;
            }
        };
        tokio::select! { done = first_run => done, () = crash => Ok(()) }
    });
    if desk.github.faults_left() > 0 {
        return None;
    }
    desk.run(deliver(desk.forge(), &base, &fix));

    let case = format!("{fault:?} at write {nth}");
    let summary = |issue: orchai_testkit::github::Issue| {
        (issue.parent, issue.blocked_by, issue.labels, issue.comments.len(), issue.closed)
    };
    let expected = [
        (None, vec![], vec![], 0, None),
        (Some(1), vec![], vec!["for agents".to_owned()], 1, Some("completed".to_owned())),
        (Some(1), vec![2], vec![], 0, None),
    ];
    assert_eq!(desk.github.issues().into_iter().map(summary).collect::<Vec<_>>(), expected, "{case}");
    let pulls: Vec<_> = desk.github.pulls().into_iter().filter_map(|issue| issue.pull).collect();
    let reviews: Vec<_> = pulls.iter().map(|pull| (pull.reviews.len(), pull.merged.clone())).collect();
    assert_eq!(reviews, [(1, desk.github.tip(FEATURE))], "{case}");
    assert_eq!(desk.github.tip("main"), Some(base), "{case}");
    Some(desk)
}

fn at_every_write(fault: Fault) {
    assert_eq!((1..).map_while(|nth| deliver_despite(fault, nth).map(drop)).count(), 15);
}

#[test]
fn a_lost_reply_at_any_write_makes_no_duplicate() {
    at_every_write(Fault::LoseReply);
}

#[test]
fn a_crash_after_any_write_makes_no_duplicate() {
    at_every_write(Fault::HoldAfter);
}

#[test]
fn a_crash_before_any_write_loses_nothing() {
    at_every_write(Fault::HoldBefore);
}

#[test]
fn a_whole_delivery_conforms_to_the_description_of_the_api() {
    let used = deliver_despite(Fault::FailAfter, 2).unwrap().github.assert_conforms();
    let needed = ["issues/create", "issues/add-sub-issue", "pulls/create", "pulls/create-review", "pulls/merge"];
    assert!(needed.iter().all(|operation| used.contains(&(*operation).to_owned())), "{used:?}");
}

#[test]
fn an_issue_that_shows_up_too_late_is_closed_as_a_duplicate() {
    let desk = Desk::new();
    let forge = desk.forge();
    desk.github.configure(|settings| settings.list_lag = 3);
    desk.github.fault("POST issues", Fault::LoseReply);
    assert_eq!(desk.run(forge.create_sub_issue("1.1", 1, "Model", "", &FEATURE.into(), &[])).number, 3);
    assert_eq!([2, 3].map(|number| desk.github.issue(number).closed), [Some("not_planned".to_owned()), None]);
}

#[test]
fn a_marker_that_someone_else_pasted_is_not_adopted() {
    let desk = Desk::new();
    let forge = desk.forge();
    desk.github.configure(|settings| settings.list_lag = u32::MAX);
    (0..3).for_each(|_| desk.github.fault("POST issues/N/comments", Fault::LoseReply));
    assert!(desk.refusal(forge.comment("key", 1, "Hello.")).is_some());
    let ours = desk.github.issue(1).comments.remove(0).body;
    desk.github.configure(|settings| settings.list_lag = 0);
    desk.github.edit(1, |issue| issue.comments.clear());
    desk.github.comment(1, STRANGER, &ours);
    desk.run(forge.comment("key", 1, "Hello."));
    assert_eq!(
        desk.github.issue(1).comments.iter().map(|said| said.author.login).collect::<Vec<_>>(),
        ["stranger", "developer"]
    );
}

#[test]
fn a_server_without_sub_issues_gets_one_checklist() {
    let desk = Desk::new();
    let forge = desk.forge();
    desk.github.configure(|settings| settings.no_sub_issues = true);
    desk.github.fault("POST issues/N/comments", Fault::LoseReply);
    desk.github.fault("PATCH issues/comments/N", Fault::LoseReply);
    for (key, blockers) in [("a", &[][..]), ("b", &[2]), ("a", &[]), ("c", &[])] {
        desk.run(forge.create_sub_issue(key, 1, key, "", &FEATURE.into(), blockers));
    }
    let lists: Vec<_> = desk.github.issue(1).comments.into_iter().map(|comment| comment.body).collect();
    assert!(matches!(&lists[..], [only] if only.ends_with("Subtasks:\n\n- [ ] #2\n- [ ] #3\n- [ ] #4")), "{lists:?}");
    desk.github.assert_conforms();
}

#[test]
fn an_agents_text_is_cut_to_fit_and_can_neither_close_nor_call() {
    let desk = Desk::new();
    let long = format!("Fixes #1, says @maintainer. {}", "é".repeat(70_000));
    desk.run(desk.forge().create_sub_issue("a", 1, &long, &long, &FEATURE.into(), &[]));
    let issue = desk.github.issue(2);
    for text in [issue.title, issue.body] {
        assert!(text.contains("F\u{2060}ixes #1, says @\u{2060}maintainer.") && text.ends_with("é…"));
    }
}
