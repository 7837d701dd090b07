//! What Orchai records of its work, and for how long: events, notifications and logs.

use super::shop::*;
use crate::world::PATIENCE;
use crate::world::wait_for;
use orchai_core::model::{Event, ShellCommand, Timestamp};
use orchai_testkit::agent::ScriptedAgent;
use serde_json::json;

#[test]
fn another_process_sees_the_events_in_order() {
    let shop = Shop::new(ScriptedAgent::developing(format!("echo working; {FIX}")));
    let mut follower = shop.world.api().follow().unwrap();
    shop.solve();
    let mut seen = Vec::new();
    while seen.last().is_none_or(|last| last != "alert") {
        seen.extend(
            block_on(async { tokio::time::timeout(PATIENCE, follower.next()).await })
                .unwrap()
                .unwrap()
                .into_iter()
                .filter_map(|event| match event {
                    Event::TicketProcessingStarted(started) => Some(started.step),
                    Event::TicketProcessingProgress(progress) => {
                        progress.output_chunk.contains("working").then(|| "output".into())
                    }
                    Event::TicketProcessingDone(_) => Some("done".into()),
                    Event::NewNotification(new) => new.alert.then(|| "alert".into()),
                    _ => None,
                }),
        );
    }
    assert_eq!(seen, ["analyst", "setup", "developer", "output", "checks", "done", "alert"]);
}

#[test]
fn notifications_are_read_one_by_one_or_all_at_once() {
    let shop = Shop::new(ScriptedAgent::developing(FIX));
    shop.solve();
    shop.solve();
    // Of each ticket, only the latest news is unread.
    let unread = shop.world.json(&["notification", "read", shop.notifications()[0]["id"].as_str().unwrap()]);
    assert_eq!(column(&unread, "type"), ["FixReady"]);
    assert_eq!(shop.world.json(&["notification", "read"]), json!([]));
    let again = shop.world.json(&["notification", "unread", shop.notifications()[0]["id"].as_str().unwrap()]);
    assert_eq!(column(&again, "type"), ["FixReady"]);
    assert_eq!(shop.notifications().as_array().unwrap().len(), 4);
}

#[test]
fn a_long_log_keeps_its_start_and_its_end() {
    let shop = Shop::new(ScriptedAgent::developing(reporting_tests(&format!("{FIX}; seq 1 500000"), &[])));
    shop.solve();
    let log = shop.world.run(&["ticket", "logs", "T1", "--step", "3"]).stdout;
    assert!(log.contains("\n1\n2\n3\n") && log.contains("\n500000\n") && log.contains("left out"));
    assert!(log.len() < 600_000, "{}", log.len());
    assert_eq!(shop.show("T1")["summary"], "It is fixed.");
}

#[test]
fn old_logs_and_applied_worktrees_are_pruned_and_unreviewed_work_is_not() {
    // The two fixes differ. One that equals an applied fix would count as applied too.
    let mut shop = Shop::new(ScriptedAgent::developing(format!("echo working; {FIX}; mktemp -u > own.txt")));
    shop.configure(|settings| settings.commands.setup = Some(ShellCommand::new("true")));
    let [applied, unreviewed] =
        [shop.solve(), shop.solve()].map(|ticket| std::path::PathBuf::from(ticket["worktree_path"].as_str().unwrap()));
    shop.ticket(&["apply", "T1", "--to", "main"]);
    let long_ago = Timestamp::days_ago(400);
    let age = format!(
        "UPDATE steps SET ended_at = '{long_ago}'; UPDATE processed_tickets SET processed_at = '{long_ago}';
         UPDATE worktrees SET created_at = '{long_ago}', merged_at = iif(merged_at IS NULL, NULL, '{long_ago}');"
    );
    rusqlite::Connection::open(shop.world.path("data/orchai.db")).unwrap().execute_batch(&age).unwrap();

    let _engine = shop.start(&["run", "--watch"]);
    wait_for("pruning", || (!applied.exists() && shop.show("T1")["worktree_path"].is_null()).then_some(()));
    assert!(unreviewed.exists());
    assert!(!shop.world.run(&["ticket", "logs", "T2"]).stdout.contains("working"));
}

#[test]
fn the_log_file_tells_what_ran() {
    let shop = Shop::new(ScriptedAgent::developing(FIX));
    let ticket = shop.solve();
    let files = std::fs::read_dir(shop.world.path("data/logs")).unwrap();
    let log: String = files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    assert!(log.contains(&format!("ticket={} step=develop", ticket["id"].as_str().unwrap())), "{log}");
}
