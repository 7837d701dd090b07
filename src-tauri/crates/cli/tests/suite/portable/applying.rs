//! What the user is asked and told when they apply a fix, and what each attempt and review passes on.

use crate::pipeline::shop::*;
use crate::world::{World, script};
use orchai_testkit::agent::*;
use orchai_testkit::repository::Repository;
use serde_json::json;

const APPLY: [&str; 5] = ["ticket", "apply", "T1", "--to", "main"];

#[test]
fn the_suggested_command_applies_only_the_commit_that_was_shown() {
    let shop = Shop::new(ScriptedAgent::developing(append("app.txt", "more\n")));
    shop.solve();
    let suggested = |text: String| {
        text.split("orchai ticket apply").nth(1).unwrap().lines().next().unwrap().replace("BRANCH", "main")
    };
    let apply = |rest: &str| {
        shop.world.run(&["ticket", "apply"].into_iter().chain(rest.split_whitespace()).collect::<Vec<_>>())
    };
    let first = suggested(shop.world.run(&["ticket", "diff", "T1"]).stderr);
    shop.ticket(&["feedback", "T1", "Again", "--wait"]);
    assert!(apply(&first).stderr.contains("The fix has changed"));
    assert_eq!(shop.repository.read("app.txt"), "bug\n");

    let second = suggested(shop.world.run(&["ticket", "show", "T1"]).stdout);
    assert!(second.contains("--commit"));
    let applied = apply(&second);
    assert_eq!((applied.code, applied.stderr.as_str()), (0, ""));
}

#[test]
fn applying_a_fix_whose_checks_fail_gives_a_warning() {
    let mut shop =
        Shop::checked(ScriptedAgent::developing(when(exists("app.txt"), Step::Remove("app.txt".into()).into())));
    shop.configure(|settings| settings.repair_rounds = 0);
    assert_eq!(shop.solve()["evidence"], "checks_fail");
    assert!(shop.world.run(&APPLY).stderr.contains("warning: The project's checks fail"));
}

#[test]
fn the_users_hooks_are_offered_and_run_only_when_asked() {
    let shop = Shop::new(ScriptedAgent::developing(fix().then(write("hooks/commit-msg", "exit 1\n"))));
    let user = &shop.repository;
    script(&user.path.join("hooks/commit-msg"), r#"printf '\nChange-Id: I1\n' >> "$1""#);
    user.git(&["add", "hooks"]);
    user.commit("Add a hook", &[]);
    user.git(&["config", "core.hooksPath", "hooks"]);
    shop.solve();
    let has_trailer = || user.git(&["log", "-1", "--format=%B"]).contains("Change-Id");
    assert!(shop.world.run(&APPLY).stderr.contains("--hooks on") && !has_trailer());
    shop.ticket(&["undo", "T1"]);
    shop.world.json(&["project", "set", "--hooks", "off"]);
    assert!(shop.world.run(&APPLY).stderr.is_empty() && !has_trailer());
    shop.ticket(&["undo", "T1"]);

    shop.world.json(&["project", "set", "--hooks", "on"]);
    for (hook, words) in
        [("echo no tabs; exit 1", "no tabs"), ("echo tidy > app.txt; git add app.txt", "changes the files")]
    {
        script(&user.path.join("hooks/pre-commit"), hook);
        let (before, run) = (user.state(), shop.world.run(&APPLY));
        assert!(run.code == 1 && run.stderr.contains(words), "{}", run.stderr);
        assert_eq!(user.state(), before);
    }
    script(&user.path.join("hooks/pre-commit"), r#"git diff --cached --name-only > "$NOTES/staged""#);
    shop.world.json(&APPLY);
    assert!(has_trailer());
    assert_eq!(shop.notes("staged"), "app.txt\nhooks/commit-msg\n");
}

#[test]
fn a_fix_applies_in_a_sparse_worktree_of_a_bare_repository() {
    let world = World::new();
    let origin = world.repository("origin", &[("src/app.txt", "bug\n"), ("tests/old.txt", "old\n")]);
    let bare = origin.clone_to(world.path("code/.bare"), &["--bare"]);
    let user = Repository::at(world.path("code/main"));
    bare.git(&["worktree", "add", user.path.to_str().unwrap(), "main"]);
    user.git(&["sparse-checkout", "set", "tests"]);
    let agent = ScriptedAgent::developing(write("src/app.txt", "fixed\n").then(write("tests/new.txt", "fixed\n")))
        .command_line();
    world.json(&["project", "add", "code/main", "--agent", &agent]);
    world.json(&["solve", "--title", "Sparse"]);
    world.json(&APPLY);
    assert_eq!([user.git(&["show", "main:src/app.txt"]), user.read("tests/new.txt")], ["fixed", "fixed\n"]);
    assert!(!user.path.join("src").exists() && user.git(&["status", "--porcelain"]).is_empty());
}

#[test]
fn each_attempt_keeps_its_reports_after_a_restart() {
    let shop = Shop::new(ScriptedAgent::developing(
        fix().then(append("notes/runs", "\n")).then(say("Run <lines:notes/runs>")),
    ));
    shop.solve();
    let ticket = shop.ticket(&["restart", "T1", "--wait"]);
    let first = json!({"analyst_report": "The bug is in app.txt.", "developer_report": "Run 1"});
    assert_eq!((&ticket["attempts"][0]["progress"]["reports"], &ticket["developer_report"]), (&first, &json!("Run 2")));
    assert!(shop.world.run(&["ticket", "show", "T1"]).stdout.contains("Attempt 1, developer: Run 1"));
}

#[test]
fn the_developer_gets_the_reviewers_summary_and_its_report() {
    let review = reply("I read it all.", &json!({"verdict": "request_changes", "summary": "Handle an empty cart."}));
    let agent = ScriptedAgent::developing(append("app.txt", "more\n").then(write("notes/prompt", "<prompt>")));
    let mut shop = Shop::new(agent.role("reviewer", review));
    shop.configure(|settings| settings.reviewer = Some(settings.agent.clone()));
    shop.solve();
    let prompt = shop.notes("prompt");
    assert!(prompt.contains("I read it all.") && prompt.contains("Handle an empty cart."), "{prompt}");
}
