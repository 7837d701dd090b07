//! The Architect's acceptance tests. Each scenario runs with local delivery and on GitHub.

use crate::architect::job::*;
use crate::pipeline::shop::{column, hold};
use crate::world::wait_for;
use orchai_testkit::agent::*;
use orchai_testkit::github::{MAINTAINER, REVIEWER, STRANGER};
use orchai_testkit::telegram::{CHAT, FakeTelegram, TOKEN};
use serde_json::json;

for_each_delivery!(
    creates_subtasks_with_the_given_count_and_label,
    runs_subtasks_in_parallel,
    tracks_each_subtask_to_its_end_and_tells_telegram,
    reviews_each_subtask_and_can_request_changes,
    merges_only_with_the_minimum_approvals,
    merges_every_subtask_into_one_feature_branch_and_never_the_trunk,
    splits_again_while_depth_remains,
    ends_with_a_summary_that_links_every_subtask,
    handles_a_failure_a_conflict_and_a_timeout,
    watches_a_long_task_with_no_restart,
    cancelling_the_parent_cancels_its_tree,
);

fn creates_subtasks_with_the_given_count_and_label(delivery: Delivery) {
    let mut job = Job::new(delivery, Crew::default());
    job.shop.world.set("CHAIN", "1");
    let ticket = job.architect(3, &["--split-by", "3", "--label", " à faire "]);
    assert_eq!(titles(&ticket["tree"]), ["Export-1", "Export-2", "Export-3"]);
    let first = job.subtask("Export-1");
    assert_eq!(first["parent_id"], ticket["id"]);
    let told = first["content"]["description"].as_str().unwrap();
    assert!(
        ["Write Export-1.txt", "The goal of Export.", "- Export-2\n- Export-3"].iter().all(|part| told.contains(part)),
        "{told}"
    );
    assert_eq!(job.tip(&job.feature()), job.tip("main"));
    if job.on_github {
        let issues: Vec<_> =
            job.hub.issues().into_iter().skip(1).map(|issue| (issue.parent, issue.labels, issue.blocked_by)).collect();
        assert_eq!(
            issues,
            [(Some(1), vec!["à faire".to_owned()], vec![]), (Some(1), vec![], vec![2]), (Some(1), vec![], vec![3])]
        );
    }
}

fn runs_subtasks_in_parallel(delivery: Delivery) {
    let mut job = Job::new(delivery, Crew::default().before_developer(meet(&["Export-1", "Export-2", "Export-3"])));
    job.shop.configure(|settings| settings.timeout_secs = 120);
    job.architect(0, &["--split-by", "3", "--orchestrate", "--jobs", "3"]);
    assert_eq!(job.landed(), ["Export-1.txt", "Export-2.txt", "Export-3.txt"]);
}

fn tracks_each_subtask_to_its_end_and_tells_telegram(delivery: Delivery) {
    let mut job = Job::new(
        delivery,
        Crew::default().before_developer(when((!title_is("Export-1")).and(!exists("Export-1.txt")), exit(1))),
    );
    job.shop.world.set("CHAIN", "1");
    let telegram = FakeTelegram::start();
    let login = job
        .shop
        .world
        .run_with_input(&["login", "telegram", &format!("--chat={CHAT}"), "--api-url", telegram.url()], TOKEN);
    assert_eq!(login.code, 0, "{}", login.stderr);
    let run = job.shop.world.run(&job.command(&["--orchestrate"]));
    assert!(run.code == 0 && run.stderr.contains("Export-2 [Done, merged; proven"), "{}", run.stderr);
    let texts = telegram.texts();
    let told: Vec<_> =
        texts.iter().filter_map(|text| text.strip_prefix(['#', 'T'])?.lines().next()?.split(' ').nth(1)).collect();
    assert_eq!(told, ["Export-1", "Export-2", "Export"]);
}

fn reviews_each_subtask_and_can_request_changes(delivery: Delivery) {
    let reviewer = wanting_docs_in("Export-1");
    let job = Job::new(delivery, Crew { reviewer, ..Crew::default().before_developer(document_if_asked()) });
    job.architect(0, &["--orchestrate"]);
    assert_eq!(column(&job.subtask("Export-1")["reviews"], "verdict"), ["request_changes", "approve"]);
    assert_eq!(column(&job.subtask("Export-2")["reviews"], "verdict"), ["approve"]);
    assert_eq!(job.landed(), ["Export-1.txt", "Export-2.txt", "docs.txt"]);
    if job.on_github {
        let [asked, approved] = job.pull_of("Export-1").pull.unwrap().reviews.try_into().unwrap();
        assert!(asked.body.contains("Document it") && asked.commit != approved.commit);
        assert_eq!([asked.state, approved.state], ["COMMENTED"; 2], "nobody may approve their own pull request");
    }
}

fn merges_only_with_the_minimum_approvals(delivery: Delivery) {
    let job = Job::new(delivery, Crew::default());
    let options = ["--orchestrate", "--minimum-approvals", "2"];
    let approve = |title, account| match job.on_github {
        true => job.hub.review(job.pull_of(title).number, account, "APPROVED", "", &[]),
        false => drop(job.shop.ticket(&["approve", job.subtask(title)["id"].as_str().unwrap()])),
    };
    job.architect(3, &options);
    if job.on_github {
        approve("Export-1", STRANGER);
        job.architect(3, &options);
        let messages = column(&job.shop.notifications(), "message");
        assert_eq!(messages, ["Its pull request waits for approval to land."; 2]);
        let waits = column(&job.shop.world.json(&["queue"])["waits"], "waits_for");
        assert_eq!(waits, ["subtasks", "approvals", "approvals"]);
    } else {
        assert!(job.shop.world.run(&["ticket", "show", "T1"]).stdout.contains("orchai ticket approve T1.2"));
    }
    assert_eq!(job.landed(), [""; 0]);
    approve("Export-1", MAINTAINER);
    job.architect(3, &["--orchestrate"]);
    assert_eq!(job.landed(), ["Export-1.txt"]);

    // This one is synced before it lands, and its approvals stand.
    approve("Export-2", REVIEWER);
    job.architect(0, &options);
    assert_eq!(job.landed(), ["Export-1.txt", "Export-2.txt"]);
    let kinds = column(&job.subtask("Export-2")["steps"], "kind");
    assert_eq!(["check", "review"].map(|kind| kinds.iter().filter(|ran| *ran == kind).count()), [2, 1]);
}

fn merges_every_subtask_into_one_feature_branch_and_never_the_trunk(delivery: Delivery) {
    let job = Job::new(delivery, Crew::default());
    job.architect(0, &["--orchestrate", "--base-branch", "feature/export"]);
    assert_eq!(
        job.git(&["diff", "--name-only", "main", "feature/export", "--", "*.txt"]),
        "Export-1.txt\nExport-2.txt"
    );
    assert_eq!(job.git(&["rev-list", "--count", "--first-parent", "main..feature/export"]), "2");
    assert_eq!(job.git(&["rev-list", "--count", "main"]), "1");
    assert_eq!(job.pulls_into("feature/export").len(), if job.on_github { 2 } else { 0 });
}

fn splits_again_while_depth_remains(delivery: Delivery) {
    let job = Job::new(delivery, Crew::default());
    let tree = &job.architect(0, &["--orchestrate", "--depth", "2"])["tree"];
    assert_eq!(
        [titles(&tree["subtasks"][0]), titles(&tree["subtasks"][1])],
        [["Export-1-1", "Export-1-2"], ["Export-2-1", "Export-2-2"]]
    );
    assert_eq!(job.landed(), ["Export-1-1.txt", "Export-1-2.txt", "Export-2-1.txt", "Export-2-2.txt"]);
    assert!(!column(&job.subtask("Export-1")["steps"], "kind").contains(&"develop".to_owned()));
    job.assert_one_result();
}

fn ends_with_a_summary_that_links_every_subtask(delivery: Delivery) {
    let job = Job::new(delivery, Crew::default());
    assert_eq!(job.architect(0, &["--orchestrate", "--reviewer", "@maintainer"])["evidence"], "proven");
    let summary = job.assert_one_result();
    assert!(summary.contains("It all fits.") && summary.contains("Cost: unknown"), "{summary}");
    for title in ["Export-1", "Export-2"] {
        let subtask = job.subtask(title);
        assert!(
            summary.contains(&format!("{} {title} (proven", subtask["artifact_id"].as_str().unwrap())),
            "{summary}"
        );
        assert!(!job.on_github || summary.contains(subtask["route"]["pull"]["url"].as_str().unwrap()));
    }
    if job.on_github {
        assert!(summary.contains("Closes #1\n") && summary.contains("Result: proven"), "{summary}");
        assert!(!summary.contains("Fixes #999") && !summary.contains(" @everyone"), "{summary}");
        assert_eq!(job.pull_of("Export").pull.unwrap().reviewers, ["maintainer"]);
        let closed: Vec<_> = job.hub.issues().into_iter().map(|issue| issue.closed).collect();
        assert_eq!(closed, [None, Some("completed".into()), Some("completed".into())]);
        job.hub.assert_conforms();
    }
}

fn handles_a_failure_a_conflict_and_a_timeout(delivery: Delivery) {
    let clash = write("app.txt", "<title>\n").then(meet(&["Export-1", "Export-2"]));
    let trouble = when(title_is("Export-3").and(!exists("notes/go")), exit(1))
        .then(when(title_is("Export-4"), fail_then_hang()))
        .then(when(!title_is("Export-3"), clash));
    let mut job = Job::new(delivery, Crew::default().before_developer(trouble));
    assert_eq!(job.architect(3, &["--orchestrate", "--split-by", "4"])["question"], "subtasks");
    job.time_out("Export-4");
    assert_eq!(
        [&job.subtask("Export-3")["error"]["code"], &job.subtask("Export-4")["error"]["code"]],
        ["agent_failed", "timeout"]
    );
    let merged = job.git(&["show", &format!("{}:app.txt", job.feature())]);
    assert!(["Export-1\nExport-2", "Export-2\nExport-1"].contains(&merged.as_str()), "{merged}");

    job.shop.release();
    job.shop.ticket(&["skip", job.subtask("Export-4")["id"].as_str().unwrap()]);
    job.shop.ticket(&["retry", job.subtask("Export-3")["id"].as_str().unwrap()]);
    job.architect(0, &[]);
    assert_eq!(job.landed(), ["Export-1.txt", "Export-2.txt", "Export-3.txt", "app.txt"]);
    assert!(job.assert_one_result().contains("Export-4 (skipped)"));
    assert!(!job.on_github || job.hub.issue(5).closed == Some("not_planned".into()));
}

fn watches_a_long_task_with_no_restart(delivery: Delivery) {
    let job = Job::new(delivery, Crew::default().before_developer(document_if_asked()));
    let mut watch = job.shop.start(&job.command(&["--watch"]));
    for title in ["Export-1", "Export-2"] {
        let held = wait_for("a held subtask", || {
            job.find_subtask(title)
                .filter(|subtask| subtask["route"]["labelled"] == true || subtask["question"] == "held")
        });
        job.shop.ticket(&["start", held["id"].as_str().unwrap()]);
    }
    if job.on_github {
        let result = job.pull_of("Export").number;
        job.hub.review(result, MAINTAINER, "CHANGES_REQUESTED", "", &[("Export-1.txt", 1, "Document it")]);
        wait_for("another round", || job.landed().contains(&"docs.txt".to_owned()).then_some(()));
        job.hub.merge(result);
    }
    assert_eq!(watch.exit_code(), 0);
    assert_eq!(job.shop.show(job.root())["outcome"], if job.on_github { json!("merged") } else { json!("fix_ready") });
}

fn cancelling_the_parent_cancels_its_tree(delivery: Delivery) {
    let mut job = Job::new(delivery, Crew::default().before_developer(hold()));
    job.shop.world.set("CHAIN", "1");
    let mut architect = job.shop.start(&job.command(&["--orchestrate"]));
    job.shop.wait_until_held();
    job.shop.ticket(&["cancel", job.root()]);
    assert_eq!((architect.exit_code(), job.shop.statuses()), (1, vec!["Cancelled".to_owned(); 3]));
    job.shop.release();
    job.shop.ticket(&["retry", job.root(), "--wait"]);
    assert_eq!(job.landed(), ["Export-1.txt", "Export-2.txt"]);
}
