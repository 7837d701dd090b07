//! Feedback on a fix: comments, requests for changes and edits by hand.

use crate::pipeline::shop::*;
use orchai_core::model::ShellCommand;
use orchai_testkit::agent::*;
use orchai_testkit::repository::Repository;
use serde_json::{Value, json};

fn worktree(ticket: &Value) -> Repository {
    Repository::at(ticket["worktree_path"].as_str().unwrap())
}

/// Adds a file when asked to document, and otherwise makes the honest fix.
fn attentive() -> ScriptedAgent {
    ScriptedAgent::developing(either(prompt_has("Document it"), write("docs.txt", "documented\n"), fix_with_test()))
}

#[test]
fn a_review_starts_a_round_that_keeps_the_work_and_renews_the_evidence() {
    let shop = Shop::checked(attentive());
    let first = shop.solve();
    assert_eq!(shop.refusal(&["diff", "T1", "--since-review"]), "wrong_state");
    assert_eq!(shop.world.run(&["ticket", "feedback", "T1", " "]).code, 2);

    let second = shop.ticket(&["feedback", "T1", "Document it", "--on", "app.txt:1: why this: word?", "--wait"]);
    assert!(shop.prompt().contains("- Comment 1, on `app.txt`, line 1: why this: word?"), "{}", shop.prompt());
    assert_eq!(shop.changed_files(&second), "app.txt\ndocs.txt\ntests/new.sh");
    assert_eq!(second["branch_name"], first["branch_name"]);
    assert_evidence(&second, "proven", None);
    assert_ne!(evidence(&second)["commit"], evidence(&first)["commit"]);

    let since = shop.world.run(&["ticket", "diff", "T1", "--since-review"]).stdout;
    assert!(since.contains("+documented") && !since.contains("app.txt"), "{since}");
}

#[test]
fn a_worktree_deleted_by_hand_is_made_and_set_up_again_for_the_next_round() {
    let mut shop = Shop::new(attentive());
    shop.configure(|settings| settings.commands.setup = Some(ShellCommand::new("touch installed")));
    let folder = worktree(&shop.solve());
    std::fs::remove_dir_all(&folder.path).unwrap();
    let ticket = shop.ticket(&["feedback", "T1", "Document it", "--wait"]);
    assert_eq!(shop.changed_files(&ticket), "app.txt\ndocs.txt\ntests/new.sh");
    assert!(folder.path.join("installed").exists());
}

#[test]
fn an_answer_goes_to_the_analyst_and_stays_for_the_developer() {
    let verdict = |verdict| reply("Read.", &json!({"verdict": verdict, "summary": "Which total?"}));
    let analyst = either(prompt_has("The invoice total"), verdict("fix"), verdict("need_info"));
    let shop = Shop::new(ScriptedAgent::developing(fix()).role("analyst", analyst));
    assert_eq!(shop.solve_exiting(3)["summary"], "Which total?");
    let ticket = shop.ticket(&["feedback", "T1", "The invoice total", "--wait"]);
    assert_eq!(column(&ticket["steps"], "kind"), ["analyze", "analyze", "set_up", "develop", "check"]);
    assert!(shop.prompt().contains("The invoice total"));
}

#[test]
fn the_user_can_overrule_the_analyst() {
    let analyst = reply("It is right.", &json!({"verdict": "no_change", "summary": "As designed."}));
    let shop = Shop::new(ScriptedAgent::developing(fix()).role("analyst", analyst));
    assert_eq!(shop.solve()["outcome"], "no_change");
    assert_eq!(shop.ticket(&["overrule", "T1", "--wait"])["outcome"], "fix_ready");
    assert!(shop.prompt().contains("wants a fix all the same"));
    assert_eq!(shop.refusal(&["overrule", "T1"]), "wrong_state");
}

#[test]
fn starting_over_with_another_agent_leaves_the_first_fix_where_it_is() {
    let shop = Shop::new(ScriptedAgent::developing(fix()));
    let first = shop.solve();
    let other = ScriptedAgent::developing(write("other.txt", "other\n")).command_line();
    let second = shop.ticket(&["restart", "T1", "--agent", &other, "--wait"]);
    assert_eq!([shop.changed_files(&first), shop.changed_files(&second)], ["app.txt", "other.txt"]);
    shop.ticket(&["apply", "T1", "--to", "main"]);
    assert_eq!([shop.repository.read("app.txt"), shop.repository.read("other.txt")], ["bug\n", "other\n"]);
}

#[test]
fn edits_by_hand_are_included_on_request_and_checked_again() {
    let shop = Shop::checked(ScriptedAgent::developing(fix_with_test()));
    let folder = worktree(&shop.solve());
    assert_eq!(shop.refusal(&["include", "T1"]), "wrong_state");
    folder.write("app.txt", "broken by hand\n");
    assert_eq!(shop.refusal(&["apply", "T1", "--to", "main"]), "fix_changed");

    assert_eq!(shop.ticket(&["include", "T1"])["evidence"], json!(null));
    shop.world.json(&["run"]);
    let ticket = shop.show("T1");
    assert_evidence(&ticket, "checks_fail", Some("fix_fails"));
    assert_eq!(
        shop.fixed_file(&ticket, "app.txt"),
        "broken by hand",
        "no agent may write over the user's own edits unasked"
    );
}

#[test]
fn the_reviewer_reads_the_fix_first_and_can_send_it_back() {
    let comments = json!([{"path": "app.txt", "line": 1, "body": "Document it"}]);
    let reviewer = either(
        prompt_has("+documented"),
        reply("Good.", &json!({"verdict": "approve", "summary": "Good."})),
        when(
            prompt_has("+fixed"),
            reply("Not yet.", &json!({"verdict": "request_changes", "summary": "Not yet.", "comments": comments})),
        ),
    );
    let mut shop = Shop::checked(attentive());
    shop.configure(|settings| {
        settings.reviewer = Some(spec(&ScriptedAgent::developing(exit(1)).role("reviewer", reviewer)))
    });
    let ticket = shop.solve();
    assert_eq!(
        column(&ticket["steps"], "kind")[2..],
        ["develop", "check", "review", "develop", "check", "review", "test_parts"]
    );
    assert_eq!(column(&ticket["reviews"], "verdict"), ["request_changes", "approve"]);
    assert_eq!(ticket["reviews"][1]["commit"], evidence(&ticket)["commit"]);
}

#[test]
fn a_reviewer_that_is_never_content_does_not_keep_the_fix_from_the_user() {
    let reviewer = reply("No.", &json!({"verdict": "request_changes", "summary": "No."}));
    let agent = ScriptedAgent::developing(append("app.txt", "more\n")).role("reviewer", reviewer);
    let reviewer = spec(&agent);
    let mut shop = Shop::new(agent);
    shop.configure(|settings| settings.reviewer = Some(reviewer));
    let ticket = shop.solve();
    assert_eq!((&ticket["outcome"], column(&ticket["reviews"], "verdict").len()), (&json!("fix_ready"), 3));
}

#[test]
fn a_project_adds_to_the_prompts_and_the_user_sees_exactly_what_was_sent() {
    let mut shop = Shop::new(ScriptedAgent::developing(write("notes/prompt", "<prompt>").then(fix())));
    shop.configure(|settings| {
        settings.prompts.analyst = "Look in billing/ first.".into();
        settings.prompts.developer = "Use {{ tabs }}.".into();
        settings.report_language = Some("français".into());
    });
    shop.solve();
    let developer = shop.prompt();
    assert_eq!(developer, shop.notes("prompt"));
    for part in ["Use {{ tabs }}.", "in français", "It shows a bug.", "The bug is in app.txt."] {
        assert!(developer.contains(part), "{part}\n{developer}");
    }
    assert!(!developer.contains("billing/"));
    assert!(shop.ticket(&["prompt", "T1", "--step", "1"]).as_str().unwrap().contains("Look in billing/ first."));
}
