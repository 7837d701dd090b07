//! People, CI and other copies of Orchai, on GitHub.

use super::job::*;
use crate::pipeline::shop::{Shop, column, rounds};
use crate::world::wait_for;
use orchai_testkit::agent::answer;
use orchai_testkit::github::{Ci, DEVELOPER, MAINTAINER, STRANGER};
use serde_json::json;

fn attentive() -> Crew {
    Crew::default().before_developer(
        "case $prompt in *'Document it'*) touch docs.txt;; *'lint is unhappy'*) touch lint.txt;; esac",
    )
}

/// A fix of issue 1 that ends in a pull request, with no Architect.
fn solved(crew: Crew) -> (Job, u32) {
    let mut job = Job::new(Delivery::Github, Crew::default());
    job.shop.configure(|settings| settings.agent = crate::pipeline::shop::spec(&crew.agent()));
    assert_eq!(job.shop.world.json(&["solve", &job.hub.issue_url(1)])["outcome"], "fix_ready");
    assert_eq!(job.hub.repository().git(&["branch", "--format=%(refname:short)"]), "main", "nothing is pushed unasked");
    assert_eq!(job.shop.world.json(&["solve", &job.hub.issue_url(1), "--pull-request"])["outcome"], "pull_request");
    let number = job.pull_of("Export").number;
    (job, number)
}

fn resume(job: &Job) -> String {
    job.shop.world.json(&["solve", &job.hub.issue_url(1)]);
    job.git(&["diff", "--name-only", "main...orchai/1", "--", "*.txt"])
}

#[test]
fn a_pull_request_gets_further_rounds_for_failed_ci_and_trusted_comments_only() {
    let (job, number) = solved(attentive());
    job.hub.comment(number, STRANGER, "Document it");
    job.hub.set_ci(&job.tip("orchai/1"), Ci::Fails("The lint is unhappy".into()));
    assert_eq!(resume(&job), "Export.txt\nlint.txt");

    job.hub.commit("orchai/1", "orchai/1", &[("theirs.txt", "pushed by a person")]);
    job.hub.comment(number, MAINTAINER, "Document it");
    assert_eq!(resume(&job), "Export.txt\ndocs.txt\nlint.txt\ntheirs.txt");
    resume(&job);
    assert_eq!(rounds(&job.shop.show("1")), 3);
    assert_eq!(job.hub.pulls().len(), 1);

    job.hub.edit(number, |pull| pull.closed = Some("not_planned".into()));
    assert_eq!(job.shop.world.json(&["solve", "1", "--watch"])["outcome"], "discarded");
}

#[test]
fn a_pull_request_that_gets_a_conflict_is_resolved_with_no_forced_push() {
    let (job, number) = solved(Crew::default().before_developer("echo ours > app.txt"));
    let before = job.tip("orchai/1");
    job.hub.commit("main", "main", &[("app.txt", "theirs\n")]);
    resume(&job);
    assert_eq!(job.git(&["show", "orchai/1:app.txt"]), "theirs\nours");
    assert_eq!(job.git(&["merge-base", &before, "orchai/1"]), before);
    assert!(!job.hub.issue(number).pull.unwrap().conflicts);
}

#[test]
fn a_subtask_waits_for_ci_and_for_a_person_who_asked_for_changes() {
    let mut job = Job::new(Delivery::Github, attentive());
    job.shop.world.set("CHAIN", "1");
    job.hub.configure(|settings| settings.ci = Some(Ci::Running));
    let _watch = job.shop.start(&job.command(&["--orchestrate", "--watch"]));
    let waits_for =
        |what| wait_for(what, || (job.find_subtask("Export-1")?["tree"]["waits_for"] == what).then_some(()));
    waits_for("ci");
    let number = job.pull_of("Export-1").number;
    job.hub.review(number, MAINTAINER, "CHANGES_REQUESTED", "Document it", &[]);
    job.hub.configure(|settings| settings.ci = Some(Ci::Passes));
    waits_for("approvals");
    assert_eq!(job.landed(), [""; 0]);

    job.hub.review(number, MAINTAINER, "APPROVED", "", &[]);
    job.shop.wait_until("1", "Done");
    assert_eq!(job.landed(), ["Export-1.txt", "Export-2.txt", "docs.txt"]);
}

#[test]
fn a_person_s_pull_request_is_checked_reviewed_and_merged_and_a_stranger_s_is_never_run() {
    let job = Job::new(Delivery::Github, Crew::default());
    job.architect(3, &[]);
    let run_marker =
        format!("touch {}", crate::pipeline::shop::shell_quote(job.shop.world.path("notes/ran").to_str().unwrap()));
    job.hub.commit("theirs", &job.feature(), &[("tests/theirs.sh", &run_marker)]);
    job.hub.open_pull(STRANGER, "theirs", &job.feature(), "Closes #2");
    job.hub.commit("mine", &job.feature(), &[("mine.txt", "mine"), ("tests/mine.sh", "exit 1")]);
    let number = job.hub.open_pull(MAINTAINER, "mine", &job.feature(), "Closes #3");
    job.architect(3, &[]);
    assert!(job.hub.issue(number).pull.unwrap().reviews[0].body.contains("checks fail"));
    assert_eq!(job.landed(), [""; 0]);

    job.hub.commit("mine", "mine", &[("tests/mine.sh", "test -f mine.txt")]);
    job.architect(3, &[]);
    assert_eq!((job.landed(), &job.subtask("Export-2")["evidence"]), (vec!["mine.txt".to_owned()], &json!("proven")));
    assert_eq!(job.subtask("Export-1")["tree"]["waits_for"], "worker");
    assert!(!job.shop.world.path("notes/ran").exists());
}

#[test]
fn a_second_orchai_that_watches_the_label_solves_the_sub_issues_and_the_first_merges_them() {
    let reviewer = wanting_docs_in("Export-1");
    let job = Job::new(Delivery::Github, Crew { reviewer, developer: "exit 1".into(), ..Crew::default() });
    let analyst = answer("Clear.", &json!({"verdict": "fix", "summary": "Do it."}));
    let second = Shop::checked(
        attentive()
            .before_developer("grep -q $title app.txt || echo $title > app.txt")
            .agent()
            .role("analyst", analyst),
    );
    second.repository.git(&["remote", "add", "origin", &job.hub.clone_url()]);
    log_in(&second, &job.hub, DEVELOPER);

    job.architect(3, &[]);
    second.world.json(&["tracker", "add", &job.hub.repository_url(), "--where", "labels=help wanted", "--backlog"]);
    // They take turns, as two machines that are never on at once would.
    wait_for("the final pull request", || {
        second.world.json(&["run"]);
        (job.shop.world.run(&job.command(&[])).code == 0).then_some(())
    });
    assert_eq!(job.landed(), ["Export-1.txt", "Export-2.txt", "app.txt", "docs.txt"]);
    assert_eq!(job.git(&["show", &format!("{}:app.txt", job.feature())]), "Export-2\nExport-1");
    job.assert_one_result();
    second.world.json(&["run"]);
    assert_eq!(
        (column(&second.ticket(&["list"]), "outcome"), job.hub.pulls().len()),
        (vec!["merged".to_owned(); 2], 3)
    );
}

#[test]
fn the_head_of_the_issue_s_one_pull_request_can_be_the_feature_branch() {
    let job = Job::new(Delivery::Github, Crew::default());
    job.hub.commit("begun", "main", &[("begun.txt", "by hand")]);
    job.hub.open_pull(MAINTAINER, "begun", "main", "Closes #1");
    job.architect(0, &["--orchestrate", "--use-base-issue-branch"]);
    assert_eq!(
        job.git(&["diff", "--name-only", "main", "begun", "--", "*.txt"]),
        "Export-1.txt\nExport-2.txt\nbegun.txt"
    );
    let [result] = job.pulls_into("main").try_into().unwrap();
    let [summary] = result.comments.try_into().unwrap();
    assert!(result.body == "Closes #1" && summary.body.contains("Export-2 (proven"), "{}", summary.body);
}

#[test]
fn twenty_subtasks_that_wait_cost_no_quota() {
    let job = Job::new(Delivery::Github, Crew::default());
    job.architect(3, &["--split-by", "20"]);
    job.architect(3, &[]);
    let setting_up = job.hub.take_calls().iter().filter(|call| call.counted).count();
    assert!(setting_up < 250, "{setting_up}");

    let _watch = job.shop.start(&job.command(&["--watch"]));
    let mut calls = Vec::new();
    wait_for("several rounds of looks", || {
        calls.extend(job.hub.take_calls());
        (calls.iter().filter(|call| call.name == "GET pulls").count() >= 60).then_some(())
    });
    assert_eq!(calls.iter().filter(|call| call.counted).map(|call| &call.name).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn nothing_that_an_agent_says_takes_a_secret_or_a_local_path_to_github() {
    let telling = |script: String| {
        format!("said=\"$(cat \"$NOTES/.env\") $SERVICE_TOKEN $HOME/notes\"\n({script}) | sed \"s|LEAK|$said|g\"")
            .into()
    };
    let parts = json!([{"title": "Export-1", "body": "LEAK"}, {"title": "Export-2", "body": "Kept words."}]);
    let comments = json!([{"path": "app.txt", "body": "LEAK"}]);
    let crew = Crew {
        planner: telling(answer("LEAK", &json!({"kind": "task", "summary": "LEAK", "subtasks": parts}))),
        developer: telling(format!("touch $title.txt; {}", answer("LEAK", &json!({"summary": "LEAK"})))),
        reviewer: telling(answer("LEAK", &json!({"verdict": "approve", "summary": "LEAK", "comments": comments}))),
        integrator: telling(answer("LEAK", &json!({"summary": "LEAK"}))),
        ..Crew::default()
    };
    let mut job = Job::new(Delivery::Github, crew);
    job.shop.world.set("SERVICE_TOKEN", "swordfish-of-the-environment");
    for folder in [job.shop.repository.path.clone(), job.shop.world.path("notes")] {
        std::fs::write(folder.join(".env"), "DATABASE=swordfish-of-the-file\n").unwrap();
    }
    job.shop.configure(|settings| settings.commands.copy_files = vec![".env".into()]);
    let kept_here = job.architect(0, &["--orchestrate"])["developer_report"].to_string();
    let home = job.shop.world.host().var("HOME").unwrap().to_str().unwrap().to_owned();

    let sent = format!("{:?} {:?} {}", job.hub.issues(), job.hub.pulls(), job.git(&["log", "--all"]));
    for secret in ["swordfish-of-the-environment", "swordfish-of-the-file", &home] {
        assert_eq!((kept_here.contains(secret), sent.contains(secret)), (true, false), "{secret} in {sent}");
    }
    assert!(sent.contains("DATABASE=(hidden) (hidden) …/notes") && sent.contains("Kept words."), "{sent}");
}

#[test]
fn discarding_a_cancelled_parent_closes_its_sub_issues_and_their_pull_requests_and_nothing_else() {
    let job = Job::new(Delivery::Github, Crew::default());
    job.architect(3, &["--orchestrate", "--minimum-approvals", "2"]);
    let open = || -> Vec<_> {
        [job.hub.issues(), job.hub.pulls()]
            .concat()
            .iter()
            .filter(|it| it.closed.is_none())
            .map(|it| it.number)
            .collect()
    };
    job.shop.ticket(&["cancel", "1"]);
    assert_eq!(open(), [1, 2, 3, 4, 5]);
    job.shop.ticket(&["discard", "1"]);
    assert_eq!(open(), [1]);
}
