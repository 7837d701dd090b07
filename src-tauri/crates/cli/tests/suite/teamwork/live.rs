//! Tickets that change on their tracker while they are queued, running or awaiting review.

use super::board::*;
use crate::pipeline::shop::*;
use crate::world::until;
use orchai_testkit::agent::answer;
use serde_json::{Value, json};
use std::path::Path;

fn state(ticket: &Value) -> Value {
    json!([ticket["status"], ticket["outcome"], ticket["tracking"]["departure"], ticket["tracking"]["stale"]])
}

#[test]
fn while_queued_a_ticket_is_closed_edited_and_reopened() {
    on_both(|board| {
        let [closed, deleted, unmatched, edited] = ["Closed", "Deleted", "Unmatched", "Edited"].map(|it| board.add(it));
        let shop = board.watcher("one", fixer(), &[]);

        board.set_open(closed, false);
        board.delete(deleted);
        board.unmatch(unmatched);
        board.describe(edited, "It is off by one cent.");

        // With no poll in between: the reading before the step finds out.
        let ticket = |number: u32| shop.world.api().find_ticket(&number.to_string(), None, Path::new("")).unwrap();
        block_on(async {
            let engine = orchai_core::Engine::start(&shop.world.api(), orchai_core::Scope::Queue);
            until("all to end", || {
                [closed, deleted, unmatched, edited].iter().all(|&number| !ticket(number).status.is_open())
            })
            .await;
            engine.shutdown().await;
        });
        for (number, departure) in [(closed, "closed"), (deleted, "deleted"), (unmatched, "unmatched")] {
            let stopped = shop.show(&number.to_string());
            assert_eq!(
                (state(&stopped), &stopped["steps"]),
                (json!(["Cancelled", null, departure, false]), &json!([]))
            );
        }
        assert_eq!(state(&shop.show(&edited.to_string())), json!(["Done", "fix_ready", null, false]));
        assert!(shop.ticket(&["prompt", &edited.to_string(), "--step", "1"]).to_string().contains("one cent"));

        board.set_open(closed, true);
        shop.world.json(&["run"]);
        assert_eq!(state(&shop.show(&closed.to_string())), json!(["Done", "fix_ready", null, false]));
    });
}

#[test]
fn while_running_a_ticket_is_closed_reopened_and_edited() {
    on_both(|board| {
        let number = board.add("The total is wrong");
        let (id, shop) = (&number.to_string(), board.watcher("one", slow_fixer(), &[]));
        let _running = shop.start(&["run", "--watch"]);
        shop.wait_until_held();
        board.set_open(number, false);
        shop.world.json(&["poll"]);
        let stopped = shop.wait_until(id, "Cancelled");
        assert!(Path::new(stopped["worktree_path"].as_str().unwrap()).join("draft.txt").exists());

        board.set_open(number, true);
        shop.world.json(&["poll"]);
        shop.wait_until_held();
        board.describe(number, "It is off by one cent.");
        shop.world.json(&["poll"]);
        shop.release();
        let fixed = shop.wait_until(id, "Done");
        assert_eq!(state(&fixed), json!(["Done", "fix_ready", null, true]));
        assert_eq!(column(&fixed["steps"], "kind").iter().filter(|kind| *kind == "analyze").count(), 1);
    });
}

#[test]
fn a_ticket_closed_during_its_analysis_gets_no_developer() {
    on_both(|board| {
        let number = board.add("The total is wrong");
        let analyst = format!("{HOLD}\n{}", answer("", &json!({"verdict": "fix", "summary": "Yes."})));
        let shop = board.teammate("one", fixer().role("analyst", analyst));
        let mut running = shop.start(&["run"]);
        shop.wait_until_held();
        board.set_open(number, false);
        shop.release();
        running.exit_code();
        let stopped = shop.show(&number.to_string());
        assert_eq!(state(&stopped), json!(["Cancelled", null, "closed", false]));
        assert!(!column(&stopped["steps"], "kind").contains(&"develop".to_owned()));
        assert_eq!(board.story(number), "claim one");
    });
}

#[test]
fn while_awaiting_review_a_ticket_is_edited_closed_and_reopened() {
    on_both(|board| {
        let number = board.add("The total is wrong");
        let (id, shop) = (&number.to_string(), board.teammate("one", fixer()));
        let after_poll = || {
            shop.world.json(&["run"]);
            shop.show(id)
        };
        assert_eq!(state(&after_poll()), json!(["Done", "fix_ready", null, false]));
        board.describe(number, "It is off by one cent.");
        board.comment(number, "Only in March.");
        let stale = after_poll();
        assert_eq!(state(&stale), json!(["Done", "fix_ready", null, true]));
        assert_eq!(column(&stale["changes"], "kind"), ["description", "comment"]);
        assert!(shop.world.run(&["ticket", "show", id]).stdout.contains("- The description was: It shows a bug."));
        shop.ticket(&["accept-changes", id]);

        board.set_open(number, false);
        assert_eq!(state(&after_poll()), json!(["Done", "fix_ready", "closed", false]));
        board.set_open(number, true);
        let back = after_poll();
        assert_eq!(state(&back), json!(["Done", "fix_ready", null, false]));
        assert_eq!(back["attempts"].as_array().unwrap().len(), 1);
    });
}

#[test]
fn a_ticket_reopened_after_its_fix_was_applied_gets_a_new_attempt() {
    on_both(|board| {
        let number = board.add("The total is wrong");
        let agent = orchai_testkit::agent::ScriptedAgent::developing("echo more >> app.txt");
        let (id, shop) = (&number.to_string(), board.watcher("one", agent, &[]));
        shop.world.json(&["run"]);
        shop.ticket(&["apply", id, "--to", "main"]);
        for open in [false, true] {
            board.set_open(number, open);
            shop.world.json(&["run"]);
        }
        let again = shop.show(id);
        assert_eq!((&again["outcome"], again["attempts"].as_array().unwrap().len()), (&json!("fix_ready"), 2));
        assert_eq!(shop.fixed_file(&again, "app.txt"), "bug\nmore\nmore");
    });
}

#[test]
fn a_fix_that_reached_the_base_by_another_way_is_shown_as_such() {
    let shop = Shop::checked(fixer());
    let branch = shop.solve()["branch_name"].as_str().unwrap().to_owned();
    shop.repository.write("other.txt", "other");
    shop.repository.git(&["add", "other.txt"]);
    shop.repository.git(&["commit", "--message", "Other work"]);
    assert_eq!(shop.ticket(&["refresh", "T1"])["outcome"], "fix_ready");
    shop.repository.git(&["cherry-pick", &branch]);
    shop.world.run(&["poll"]);
    assert!(shop.world.run(&["ticket", "list"]).stdout.contains("Done, already in the base"));
}
