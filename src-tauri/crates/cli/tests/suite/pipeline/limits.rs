//! What pauses the queue, and what ends each pause.

use super::shop::*;
use crate::agents::model::{Cli, Model};
use crate::world::wait_for;
use orchai_core::model::{AgentSpec, Timestamp};
use orchai_testkit::agent::ScriptedAgent;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde_json::{Value, json};
use std::os::unix::process::CommandExt;
use std::process::Stdio;

fn reasons(queue: &Value) -> Vec<String> {
    column(&queue["pauses"], "reason")
}

fn pause_notices(shop: &Shop) -> usize {
    column(&shop.notifications(), "title").iter().filter(|title| *title == "The queue is paused").count()
}

#[test]
fn a_missing_agent_pauses_the_queue_and_uses_up_no_ticket() {
    let mut shop = Shop::new(ScriptedAgent::developing(FIX));
    let working = shop.project.settings.agent.clone();
    shop.configure(|settings| settings.agent = AgentSpec::named("no-such-agent"));
    ["One", "Two"].into_iter().for_each(|title| shop.add(title));
    let queue = shop.world.json_exiting(3, &["run"]);
    assert_eq!(queue["pauses"][0]["error"]["code"], "agent_missing");
    assert_eq!((shop.statuses(), pause_notices(&shop)), (vec!["Pending".to_owned(); 2], 1));
    assert_eq!(
        (&queue["spend_today"]["unknown_runs"], &shop.show("T1")["spend"]["unknown_runs"]),
        (&0.into(), &0.into())
    );

    shop.configure(|settings| settings.agent = working);
    shop.world.json(&["run"]);
    assert_eq!(shop.statuses(), ["Done"; 2]);
}

#[test]
fn three_failures_in_a_row_with_one_cause_pause_the_queue() {
    let shop = Shop::new(ScriptedAgent::developing(FIX).role("analyst", "[ $ORCHAI_TICKET = T3 ] && echo Unsure."));
    (1..=7).for_each(|number| shop.add(&format!("Ticket {number}")));
    assert_eq!(reasons(&shop.world.json_exiting(3, &["run"])), ["repeated_failure"]);
    assert_eq!(shop.statuses(), ["Error", "Error", "NeedsInput", "Error", "Error", "Error", "Pending"]);
    assert_eq!(pause_notices(&shop), 1);

    shop.world.json_exiting(3, &["run"]);
    shop.world.json(&["queue", "resume"]);
    shop.world.json(&["run"]);
    assert_eq!(shop.statuses()[6], "Error");
}

#[test]
fn a_pause_lets_the_running_step_end_and_starts_no_other() {
    let shop = Shop::new(ScriptedAgent::developing(format!("{HOLD}; {FIX}")));
    ["One", "Two"].into_iter().for_each(|title| shop.add(title));
    let mut engine = shop.start(&["run"]);
    shop.wait_until_held();
    assert_eq!(reasons(&shop.world.json(&["queue", "pause"])), ["user"]);
    shop.release();
    assert_eq!((engine.exit_code(), shop.statuses()), (3, vec!["Waiting".to_owned(), "Pending".to_owned()]));
    assert_eq!(column(&shop.show("T1")["steps"], "status"), ["succeeded"; 3]);

    shop.world.json(&["queue", "resume"]);
    shop.world.json(&["run"]);
    assert_eq!(shop.statuses(), ["Done"; 2]);
}

#[test]
fn the_cap_on_fixes_awaiting_review_pauses_new_tickets_but_not_feedback() {
    let shop = Shop::new(ScriptedAgent::developing("echo more >> app.txt"));
    shop.world.json(&["settings", "--review-cap", "2"]);
    (1..=3).for_each(|number| shop.add(&format!("Ticket {number}")));
    assert_eq!(reasons(&shop.world.json_exiting(3, &["run"])), ["awaiting_review"]);
    assert_eq!(shop.statuses(), ["Done", "Done", "Pending"]);

    shop.world.json(&["settings", "--review-cap", "1"]);
    shop.ticket(&["feedback", "T1", "Again", "--wait"]);
    shop.ticket(&["discard", "T1"]);
    let _engine = shop.start(&["run", "--watch"]);
    shop.ticket(&["apply", "T2", "--to", "main"]);
    shop.wait_until("T3", "Done");
}

/// The real Claude Code in every role. `script` is what the model does before it answers each role's question.
fn with_claude(script: &[Value]) -> (Shop, Model) {
    let mut shop = Shop::new(ScriptedAgent::developing("exit 1"));
    shop.configure(|settings| settings.agent = Cli::Claude.spec());
    let model = Model::start(&mut shop.world, Cli::Claude, script);
    (shop, model)
}

fn no_change() -> Value {
    Cli::Claude.answer("Read.", &json!({"verdict": "no_change", "summary": "It is right."}))
}

#[test]
fn a_usage_limit_pauses_its_agent_alone_tells_once_and_ends_by_itself() {
    let limited = |reset: i64| {
        json!({"status": 429, "body": {"type": "error", "error": {"type": "rate_limit_error", "message": "Rate limited"}}, "headers": {
            "anthropic-ratelimit-unified-status": "rejected", "anthropic-ratelimit-unified-reset": reset.to_string(),
            "anthropic-ratelimit-unified-representative-claim": "five_hour", "retry-after": "10800",
        }})
    };
    let reset = Timestamp::now().0.timestamp() + 3 * 3600;
    let (mut shop, mut model) = with_claude(&[limited(reset), limited(reset), no_change()]);
    shop.world.env.remove("ANTHROPIC_API_KEY");
    shop.world.set("CLAUDE_CODE_OAUTH_TOKEN", "dummy");
    ["One", "Two", "Three"].into_iter().for_each(|title| shop.add(title));
    shop.ticket(&["cancel", "T3"]);
    shop.ticket(&["restart", "T3", "--agent", &ScriptedAgent::developing(FIX).command_line()]);

    let pause = shop.world.json_exiting(3, &["run"])["pauses"][0].clone();
    assert_eq!(pause["until"].as_str().unwrap().parse::<Timestamp>().unwrap().0.timestamp(), reset);
    assert_eq!(shop.statuses(), ["Pending", "Pending", "Done"]);
    shop.world.json_exiting(3, &["run"]);
    assert_eq!(model.requests().iter().filter(|request| request.contains("You are the analyst")).count(), 1);

    // The reset comes, twice over: the first time, the limit turns out to hold still.
    let reset_soon = || {
        let soon = Timestamp(Timestamp::now().0 + chrono::TimeDelta::seconds(1));
        let sql = "UPDATE settings SET value_json = json_set(value_json, '$.pauses[0].until', ?) WHERE key = 'queue'";
        rusqlite::Connection::open(shop.world.path("data/orchai.db"))
            .unwrap()
            .execute(sql, [soon.to_string()])
            .unwrap();
        shop.start(&["run", "--watch"])
    };
    let mut engine = reset_soon();
    wait_for("a second try", || (column(&shop.show("T1")["steps"], "status") == ["deferred"; 2]).then_some(()));
    engine.terminate();
    let _engine = reset_soon();
    shop.wait_until("T2", "Done");
    assert_eq!((shop.statuses(), pause_notices(&shop)), (vec!["Done".to_owned(); 3], 1));
}

#[test]
fn a_logged_out_agent_pauses_the_queue_and_uses_up_no_ticket() {
    let (mut shop, _model) = with_claude(&[no_change()]);
    shop.world.env.remove("ANTHROPIC_API_KEY");
    assert_eq!(shop.solve_exiting(3)["status"], "Pending");
    assert_eq!(shop.world.json(&["queue"])["pauses"][0]["error"]["code"], "agent_logged_out");
    shop.world.set("ANTHROPIC_API_KEY", "dummy");
    assert_eq!((&shop.solve()["artifact_id"], shop.statuses()), (&json!("T1"), vec!["Done".to_owned()]));
}

#[test]
fn cost_is_recorded_per_step_and_the_daily_cap_pauses_the_queue() {
    let (shop, _model) = with_claude(&[no_change()]);
    shop.world.json(&["settings", "--daily-cap", "$0.001"]);
    ["One", "Two"].into_iter().for_each(|title| shop.add(title));
    let queue = shop.world.json_exiting(3, &["run"]);
    assert_eq!(
        (reasons(&queue), shop.statuses()),
        (vec!["daily_cap".to_owned()], vec!["Done".to_owned(), "Pending".to_owned()])
    );
    let usage = &shop.show("T1")["steps"][0]["usage"];
    assert_eq!(
        [&usage["input_tokens"], &usage["output_tokens"], &usage["cost_usd"]],
        [&json!(1000), &json!(50), &queue["spend_today"]["cost_usd"]]
    );

    shop.world.json(&["settings", "--daily-cap", "none"]);
    shop.world.json(&["run"]);
}

#[test]
fn a_ticket_at_its_cost_cap_asks_before_it_spends_more() {
    let (shop, _model) = with_claude(&[
        Cli::Claude.read("app.txt"),
        Cli::Claude.read("app.txt"),
        Cli::Claude.read("app.txt"),
        no_change(),
    ]);
    shop.world.json(&["settings", "--ticket-cap", "0.009"]);
    let held = shop.solve_exiting(3);
    assert_eq!([&held["question"], &held["error"]], [&json!("cost_cap"), &json!(null)]);
    assert_eq!(shop.ticket(&["start", "T1", "--wait"])["outcome"], "no_change");
}

#[test]
fn a_low_limit_on_open_files_does_not_bound_the_agents_that_run_together() {
    const TICKETS: usize = 8;
    let wait_for_all = format!(
        "touch \"$NOTES/started-$ORCHAI_TICKET\"; until [ $(ls \"$NOTES\" | grep -c started-) = {TICKETS} ]; do sleep 0.1; done"
    );
    let shop = Shop::new(ScriptedAgent::developing(format!("{wait_for_all}; {FIX}")));
    (1..=TICKETS).for_each(|number| shop.add(&format!("Ticket {number}")));
    let mut engine = shop.world.command(&["run", "--jobs", &TICKETS.to_string()]);
    let low = Rlimit { current: Some(48), ..getrlimit(Resource::Nofile) };
    // SAFETY: between fork and exec, this makes one system call and allocates nothing.
    unsafe { engine.pre_exec(move || Ok(setrlimit(Resource::Nofile, low)?)) };
    assert_eq!(Background(engine.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()).exit_code(), 0);
    assert_eq!(shop.statuses(), ["Done"; TICKETS]);
}
