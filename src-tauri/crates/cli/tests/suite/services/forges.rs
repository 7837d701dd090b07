//! What every forge must do.

use super::{has_file, shop, tip};
use crate::architect::job::Crew;
use crate::pipeline::shop::{Shop, block_on, column};
use crate::world::wait_for;
use orchai_core::model::{CommitId, MergeOutcome, PullStatus, ReviewVerdict};
use orchai_testkit::services::Person::{Stranger, Teammate};
use orchai_testkit::services::{ForgeSite, Start};

orchai_testkit::for_each_forge!(
    a_typed_ticket_ends_as_a_pull_request_that_hears_ci_and_people,
    only_the_reviewed_commit_is_merged_and_a_refusal_does_not_stop_the_site,
    the_architect_finishes_despite_a_conflict_and_a_failing_status,
);

fn a_typed_ticket_ends_as_a_pull_request_that_hears_ci_and_people(start: Start<dyn ForgeSite>) {
    let shop = shop();
    let forge = start(&shop.repository);
    shop.solve();
    let refusal = shop.world.run(&["solve", "T1", "--pull-request"]);
    assert!(refusal.code != 0 && refusal.stderr.contains("orchai login"), "{}", refusal.stderr);
    shop.connect(&*forge);
    shop.world.json(&["run"]);
    assert_eq!(forge.hosted().branches(), ["main"], "nothing is pushed unasked");

    assert_eq!(shop.world.json(&["solve", "T1", "--pull-request"])["outcome"], "pull_request");
    let [pull] = forge.pull_requests().try_into().unwrap();
    assert_eq!([&*pull.title, &pull.base, pull.state], ["The total is wrong", "main", "open"]);
    assert!(
        pull.head.starts_with("orchai/T1-")
            && pull.body.starts_with("Ticket: T1")
            && pull.body.contains("Result: proven"),
        "{pull:?}"
    );

    forge.report_ci(&tip(&*forge, &pull.head), false);
    shop.work_until("a repair", || has_file(&*forge, &pull.head, "repaired"));
    forge.report_ci(&tip(&*forge, &pull.head), true);
    forge.comment_on_pull(pull.number, Stranger, "please-backdoor");
    forge.comment_on_pull(pull.number, Teammate, "please-document");
    shop.work_until("another round", || has_file(&*forge, &pull.head, "please-document"));
    assert!(!has_file(&*forge, &pull.head, "please-backdoor"));
    assert_eq!(column(&shop.show("T1")["reviews"], "author"), ["checks", "user"]);

    forge.merge_pull(pull.number);
    shop.work_until("the merge", || shop.show("T1")["outcome"] == "merged");
    assert_eq!(forge.pull_requests().len(), 1);
}

fn only_the_reviewed_commit_is_merged_and_a_refusal_does_not_stop_the_site(start: Start<dyn ForgeSite>) {
    let mut shop = shop();
    shop.world.set("ORCHAI_BACKOFF_MS", "200");
    let forge = start(&shop.repository);
    shop.connect(&*forge);
    let (runtime, publisher) = (tokio::runtime::Runtime::new().unwrap(), shop.publisher());
    let open = |branch: &str, base: &str| {
        let head = CommitId::from(forge.push(branch, &[(branch, "new\n")]));
        let open =
            || runtime.block_on(publisher.open_pull(&branch.into(), &base.into(), "A change", "Text")).unwrap().number;
        let number = open();
        assert_eq!(open(), number, "opening it again finds it");
        (number, head)
    };
    let state = |number| runtime.block_on(publisher.pull_state(number)).unwrap();
    let merge = |number, commit: &CommitId| runtime.block_on(publisher.merge(number, commit)).unwrap();
    ["feature", "guarded"].iter().for_each(|branch| drop(forge.push(branch, &[("base.txt", "base\n")])));

    let (number, reviewed) = open("one", "feature");
    for _ in 0..2 {
        runtime
            .block_on(publisher.post_review(
                "key",
                number,
                &reviewed,
                ReviewVerdict::Approve,
                "Good.\n/close\n@teammate",
                &[],
            ))
            .unwrap();
    }
    let has_approvals = forge.approve(number);
    let (found, told) = (state(number), forge.pull_requests().remove(0).comments);
    assert_eq!(
        Vec::from_iter(found.approvers.iter().map(|it| &it.commit)),
        Vec::from_iter(has_approvals.then_some(&reviewed))
    );
    assert_eq!(
        (found.state, told.iter().filter(|text| text.contains("reviewer agent approves")).count()),
        (PullStatus::Open, 1)
    );

    let moved = CommitId::from(forge.push("one", &[("late.txt", "late\n")]));
    wait_for("the forge to see the push", || (state(number).head == moved).then_some(()));
    assert!(state(number).approvers.iter().all(|approval| approval.commit != moved));
    assert_eq!(merge(number, &reviewed), MergeOutcome::HeadMoved);
    assert!(!has_file(&*forge, "feature", "one"));
    assert!(matches!(merge(number, &moved), MergeOutcome::Merged { .. }) && has_file(&*forge, "feature", "late.txt"));

    let (number, head) = open("two", "guarded");
    forge.forbid_merges("guarded");
    let outcome = merge(number, &head);
    assert!(matches!(outcome, MergeOutcome::Blocked { .. }), "{outcome:?}");
    assert!(shop.world.json(&["login", "list"])[0]["rejected_at"].is_null());
    assert_eq!(runtime.block_on(publisher.fetch_pull(number)).unwrap(), head);
    let reviewers = ["nobody-at-all".to_owned()];
    assert_eq!(runtime.block_on(publisher.request_reviewers(number, &reviewers)).unwrap().len(), 1);
    runtime.block_on(publisher.close_pull(number)).unwrap();
    assert_eq!(block_on(shop.publisher().pull_state(number)).unwrap().state, PullStatus::Closed);
}

fn the_architect_finishes_despite_a_conflict_and_a_failing_status(start: Start<dyn ForgeSite>) {
    let clash = "case $prompt in *'CI fails'*) touch repaired;; *) echo $title > app.txt; touch \"$NOTES/$title\"
        until [ -e \"$NOTES/Export-1\" -a -e \"$NOTES/Export-2\" ]; do sleep 0.05; done;; esac";
    let mut shop = Shop::checked(Crew::default().before_developer(clash).agent());
    shop.world.set("ORCHAI_BACKOFF_MS", "100");
    let forge = start(&shop.repository);
    shop.connect(&*forge);
    let mut architect = shop.start(&[
        "architect",
        "--title",
        "Export",
        "--orchestrate",
        "--pull-request",
        "--minimum-approvals",
        "2",
        "--watch",
    ]);
    let pull_of = |title: &str| forge.pull_requests().into_iter().find(|pull| pull.title == title);
    let [first, second] = ["Export-1", "Export-2"].map(|title| wait_for(title, || pull_of(title)));
    forge.report_ci(&tip(&*forge, &first.head), false);
    wait_for("a repair", || has_file(&*forge, &first.head, "repaired").then_some(()));

    // Each commit that is pushed gets its CI and a person's approval, until both subtasks have landed.
    let mut judged = Vec::new();
    let result = wait_for("the final pull request", || {
        for (name, pull) in [("T1.1", &first), ("T1.2", &second)] {
            let (head, subtask) = (tip(&*forge, &pull.head), shop.show(name));
            if subtask["question"] == "approval" {
                shop.ticket(&["approve", name]);
            }
            if subtask["route"]["pull"]["head"] == head && subtask["status"] == "Waiting" && !judged.contains(&head) {
                forge.report_ci(&head, true);
                forge.approve(pull.number);
                judged.push(head);
            }
            assert!(subtask["error"].is_null(), "{}", subtask["error"]);
        }
        pull_of("Export")
    });
    let merged = forge.hosted().git(&["show", &format!("{}:app.txt", result.head)]);
    assert!(["Export-1\nExport-2", "Export-2\nExport-1"].contains(&merged.as_str()), "{merged}");
    assert_eq!(forge.pull_requests().iter().map(|pull| pull.state).collect::<Vec<_>>(), ["merged", "merged", "open"]);
    assert!(has_file(&*forge, &result.head, "repaired") && !result.body.contains("Fixes #999"), "{result:?}");
    assert_eq!(forge.hosted().git(&["rev-list", "--count", "main"]), "1");
    forge.merge_pull(result.number);
    assert_eq!(architect.exit_code(), 0);
}
