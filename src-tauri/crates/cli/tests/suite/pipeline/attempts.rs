//! Several attempts at one ticket, the actions that it offers, and who may take them.

use super::shop::{FIX, HOLD, Shop, block_on, column};
use crate::world::wait_for;
use orchai_core::model::{Actor, TicketId};
use orchai_core::store::events;
use orchai_testkit::agent::ScriptedAgent;
use serde_json::json;

fn writing(text: &str, then: &str) -> ScriptedAgent {
    ScriptedAgent::developing(format!(r#"echo {text} > app.txt; touch "$NOTES/{text}"; {then}; echo By {text}."#))
}

#[test]
fn two_attempts_run_at_once_and_the_chosen_one_is_applied() {
    let shop = Shop::checked(writing("first", HOLD));
    shop.add("The total is wrong");
    shop.ticket(&["add-attempt", "T1", "--agent", &writing("second", HOLD).command_line()]);
    let mut run = shop.start(&["run"]);
    let is_held = |name: &&str| shop.world.path("notes").join(name).exists();
    wait_for("both developers", || ["first", "second"].iter().all(is_held).then_some(()));
    assert_eq!(column(&shop.show("T1")["attempts"], "status"), ["Developing", "Developing"]);
    shop.release();
    assert_eq!(run.exit_code(), 0);

    let ticket = shop.show("T1");
    assert_eq!(column(&ticket["attempts"], "outcome"), ["fix_ready", "fix_ready"]);
    assert_eq!(
        (&ticket["chosen_attempt_id"], &ticket["developer_report"]),
        (&ticket["attempts"][0]["id"], &json!("By first."))
    );

    shop.ticket(&["choose", "T1", "2"]);
    let ticket = shop.show("T1");
    assert_eq!((&ticket["developer_report"], &ticket["evidence"]), (&json!("By second."), &json!("checks_pass")));
    assert_eq!(shop.ticket(&["list", "--search", "second"]).as_array().unwrap().len(), 1);
    shop.ticket(&["apply", "T1", "--to", "main"]);
    assert_eq!(shop.repository.read("app.txt"), "second\n");
    assert_eq!(shop.refusal(&["choose", "T1", "1"]), "wrong_state");
    assert_eq!(shop.refusal(&["choose", "T1", "3"]), "not_found");
}

#[test]
fn a_cancel_stops_an_attempt_that_runs_beside_a_finished_one() {
    let shop = Shop::new(writing("first", "true"));
    shop.solve();
    shop.ticket(&["add-attempt", "T1", "--agent", &writing("second", HOLD).command_line()]);
    let _run = shop.start(&["run"]);
    shop.wait_until_held();
    assert_eq!(shop.refusal(&["discard", "T1"]), "wrong_state");

    shop.ticket(&["cancel", "T1"]);
    let ticket = shop.show("T1");
    assert_eq!(column(&ticket["attempts"], "status"), ["Done", "Cancelled"]);
    assert_eq!(ticket["actions"]["suggested"], json!(["read_diff", "apply", "send_feedback"]));
}

#[test]
fn reading_a_ticket_changes_nothing() {
    let shop = Shop::checked(ScriptedAgent::developing(FIX));
    let id = TicketId(shop.solve()["id"].as_str().unwrap().to_owned());
    let api = shop.world.api();
    let written = || api.context().store.read(|db| Ok((db.total_changes(), events::last_id(db)?))).unwrap();
    let before = written();

    let result = api.get_ticket_result(&id).unwrap();
    api.get_ticket_tree(&id).unwrap();
    api.list_ticket_actions(std::slice::from_ref(&id)).unwrap();
    api.get_fix_for_branch(&result.ticket.chosen_attempt_id, "main").unwrap();
    api.get_queue_status().unwrap();
    block_on(api.acting_as(Actor::Agent).show_to_user(&id)).unwrap();
    shop.show("T1");
    assert_eq!(written(), before);
}

#[test]
fn an_engine_stops_writing_when_a_newer_version_upgrades_the_database() {
    let shop = Shop::new(ScriptedAgent::developing(format!("{FIX}; {HOLD}")));
    shop.add("Slow");
    let api = shop.world.api();
    let run = shop.world.command(&["run", "--watch"]).stderr(std::process::Stdio::piped()).spawn().unwrap();
    shop.wait_until_held();

    let newer = rusqlite::Connection::open(shop.world.path("data/orchai.db")).unwrap();
    newer.execute_batch("BEGIN IMMEDIATE; PRAGMA user_version = 9999; COMMIT").unwrap();
    let version = || newer.pragma_query_value(None, "data_version", |row| row.get::<_, i64>(0)).unwrap();
    let before = version();
    let output = run.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("A newer version of Orchai has upgraded the database"));
    assert_eq!(api.pause_queue().unwrap_err().code, orchai_core::ErrorCode::DatabaseTooNew);
    assert_eq!(version(), before);
}
