//! What pauses the queue, and what ends each pause.

use super::shop::*;
use orchai_core::model::AgentSpec;
use orchai_testkit::agent::ScriptedAgent;
use serde_json::Value;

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
fn the_cap_on_fixes_awaiting_review_holds_new_tickets_but_not_feedback() {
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
