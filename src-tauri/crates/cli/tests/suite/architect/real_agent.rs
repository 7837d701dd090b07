//! The Architect with a real agent CLI, against the scripted model.

use crate::agents::model::{Cli, Model};
use crate::pipeline::shop::Shop;
use orchai_testkit::agent::ScriptedAgent;
use serde_json::json;

#[test]
fn the_real_claude_code_takes_every_role() {
    let claude = Cli::Claude;
    let subtasks = json!([{"title": "One", "body": "First."}, {"title": "Two", "body": "Second."}]);
    let develop = |word: &str| {
        [claude.shell(&format!("echo {word} > app.txt")), claude.answer("Done.", &json!({"summary": "Done."}))]
    };
    let approval = claude.answer("Good.", &json!({"verdict": "approve", "summary": "Good."}));
    let mut shop = Shop::new(ScriptedAgent::developing("exit 1"));
    shop.configure(|settings| settings.agent = claude.spec());
    let script = [
        vec![claude.answer("Planned.", &json!({"kind": "feature", "summary": "Two parts.", "subtasks": subtasks}))],
        develop("one").to_vec(),
        vec![approval.clone()],
        develop("two").to_vec(),
        vec![approval.clone(), claude.shell("echo one two > app.txt"), json!({"text": "Kept both."}), approval],
        vec![claude.answer("It all fits.", &json!({"summary": "Coherent.", "subtasks": []}))],
    ];
    let mut model = Model::start(&mut shop.world, claude, &script.concat());

    // Waiting for the user's approval makes both start from the same commit, and so conflict.
    let command = ["architect", "--title", "Export", "--orchestrate", "--jobs", "1", "--minimum-approvals", "2"];
    shop.world.json_exiting(3, &command);
    shop.ticket(&["approve", "T1.1", "--wait"]);
    assert_eq!(shop.world.json_exiting(3, &["ticket", "approve", "T1.2", "--wait"])["question"], "approval");
    shop.ticket(&["approve", "T1.2"]);
    let ticket = shop.world.json(&command);
    assert_eq!(shop.fixed_file(&ticket, "app.txt"), "one two");
    assert!(ticket["tree"]["spend"]["cost_usd"].as_f64() > ticket["spend"]["cost_usd"].as_f64());
    for role in ["planner", "developer", "reviewer", "resolver", "integrator"] {
        assert!(model.heard(&format!("You are the {role}")), "{role}");
    }
}
