//! Several processes, one engine.

use super::shop::*;
use orchai_testkit::agent::ScriptedAgent;

fn held_developer() -> ScriptedAgent {
    ScriptedAgent::developing(format!("echo $ORCHAI_TICKET >> \"$NOTES/runs\"; {HOLD}; {FIX}"))
}

#[test]
fn solve_watches_its_ticket_run_in_the_process_that_holds_the_engine() {
    let shop = Shop::new(ScriptedAgent::developing(format!("echo \"in $WHO\"; {FIX}")));
    let mut engine = shop.world.command(&["run", "--watch"]);
    let _engine =
        Background(engine.env("WHO", "the first process").stderr(std::process::Stdio::null()).spawn().unwrap());
    crate::world::wait_for("the engine", || (shop.world.json(&["queue"])["engine_running"] == true).then_some(()));
    let solve = shop.world.run(&["solve", "--title", "Elsewhere"]);
    assert!(solve.code == 0 && solve.stderr.contains("in the first process"), "{}", solve.stderr);
}

#[test]
fn a_second_process_takes_over_when_the_first_is_told_to_stop() {
    let shop = Shop::new(held_developer());
    shop.add("Long");
    let mut first = shop.start(&["run", "--watch"]);
    shop.wait_until_held();
    let mut second = shop.start(&["run"]);
    assert_eq!(first.terminate(), 0);
    shop.wait_until_held();
    shop.release();
    assert_eq!(second.exit_code(), 0);
    let ticket = shop.show("T1");
    assert_eq!(column(&ticket["steps"], "status"), ["succeeded", "succeeded", "deferred", "succeeded", "succeeded"]);
    assert_eq!(shop.notes("runs"), "T1\nT1\n");
}

#[test]
fn the_same_solve_command_resumes_a_ticket_that_was_interrupted() {
    let shop = Shop::new(held_developer());
    let mut solve = shop.start(&["solve", "--title", "Long"]);
    shop.wait_until_held();
    assert_eq!((solve.terminate(), shop.statuses()), (3, vec!["Waiting".to_owned()]));
    shop.release();
    shop.world.json(&["solve", "--title", " Long "]);
    assert_eq!(shop.statuses(), ["Done"]);
}

#[test]
fn solve_with_watch_lets_the_engine_go_while_it_waits_and_continues_after() {
    let shop = Shop::new(ScriptedAgent::developing(FIX));
    shop.world.json(&["queue", "pause"]);
    assert_eq!(shop.solve_exiting(3)["status"], "Pending");
    let mut solve = shop.start(&["solve", "--watch", "--title", "Patient"]);
    crate::world::wait_for("the second ticket", || (shop.statuses().len() == 2).then_some(()));
    assert_eq!(shop.world.json(&["queue"])["engine_running"], false);
    shop.world.json(&["queue", "resume"]);
    assert_eq!((solve.exit_code(), shop.statuses()), (0, vec!["Done".to_owned(); 2]));
}

#[test]
fn a_database_from_a_newer_version_is_refused_and_left_untouched() {
    let shop = Shop::new(ScriptedAgent::developing(FIX));
    let file = shop.world.path("data/orchai.db");
    rusqlite::Connection::open(&file).unwrap().pragma_update(None, "user_version", 9999).unwrap();
    let before = std::fs::read(&file).unwrap();
    assert_eq!(shop.refusal(&["list"]), "database_too_new");
    assert!(std::fs::read(&file).unwrap() == before);
}
