//! One ticket, and two copies that want it.

use super::board::*;
use crate::pipeline::shop::*;
use crate::world::wait_for;
use orchai_core::model::Timestamp;
use orchai_core::store::schedule;
use orchai_core::store::tracking;
use orchai_testkit::agent::ScriptedAgent;
use orchai_testkit::github::Fault;
use orchai_testkit::tuleap::{FakeTuleap, Mode};
use serde_json::json;
use std::time::Duration;

#[test]
fn nothing_is_written_unless_team_mode_is_on() {
    on_both(|board| {
        let number = board.add("The total is wrong");
        let alone = board.watcher("one", fixer(), &[]);
        alone.world.json(&["run"]);
        alone.ticket(&["apply", &number.to_string(), "--to", "main"]);
        assert_eq!(board.comments(number), [""; 0]);
        assert_eq!(alone.refusal(&["take-over", &number.to_string()]), "wrong_state");
    });
}

#[test]
fn a_finished_ticket_stays_claimed_until_it_is_discarded() {
    on_both(|board| {
        let number = board.add("The total is wrong");
        let (id, [one, two]) = (&number.to_string(), ["one", "two"].map(|name| board.teammate(name, fixer())));
        one.world.json(&["run"]);
        board.advance(PAST_THE_LEASE);
        two.world.json(&["run"]);
        let lost = two.show(id);
        assert_eq!((&lost["outcome"], &lost["steps"]), (&json!("taken_elsewhere"), &json!([])));
        assert!(two.world.run(&["ticket", "list"]).stdout.contains("taken by one"));

        one.ticket(&["discard", id]);
        two.world.json(&["run"]);
        assert_eq!(two.show(id)["outcome"], "fix_ready");
        assert_eq!(board.story(number), "claim one, outcome one, release one, claim two, outcome two");
        let prompt = two.ticket(&["prompt", id, "--step", "1"]).to_string();
        assert!(prompt.contains("It shows a bug.") && !prompt.contains("working on this"), "{prompt}");
        assert_eq!(two.show(id)["tracking"]["stale"], false);
    });
}

#[test]
fn a_claim_is_renewed_only_near_its_end_and_released_on_cancel() {
    on_both(|board| {
        let number = board.add("The total is wrong");
        let one = board.teammate("one", slow_fixer());
        let _running = one.start(&["run", "--watch"]);
        one.wait_until_held();
        for (minutes, story) in [(60, "claim one"), (40, "claim one, claim one"), (60, "claim one, claim one")] {
            board.advance(Duration::from_secs(minutes * 60));
            one.world.json(&["poll"]);
            wait_for(story, || (board.story(number) == story).then_some(()));
        }
        one.ticket(&["cancel", &number.to_string()]);
        assert_eq!(board.story(number), "claim one, claim one, release one");
    });
}

#[test]
fn a_takeover_stops_the_holder_who_keeps_the_work() {
    on_both(|board| {
        let number = board.add("The total is wrong");
        let (id, one, two) = (&number.to_string(), board.teammate("one", slow_fixer()), board.teammate("two", fixer()));
        let _running = one.start(&["run", "--watch"]);
        one.wait_until_held();
        two.world.json(&["run"]);
        assert_eq!(two.ticket(&["take-over", id, "--wait"])["outcome"], "fix_ready");
        one.world.json(&["poll"]);
        let lost = one.wait_until(id, "Done");
        assert_eq!((&lost["outcome"], &lost["tracking"]["claim"]["name"]), (&json!("taken_elsewhere"), &json!("two")));
        assert!(std::path::Path::new(lost["worktree_path"].as_str().unwrap()).join("draft.txt").exists());
        assert_eq!(board.story(number), "claim one, takeover two, outcome two");
    });
}

#[test]
fn a_copy_that_cannot_reach_the_tracker_starts_nothing() {
    let board = Board::Tuleap(FakeTuleap::start());
    let (Board::Tuleap(site), number) = (&board, board.add("The total is wrong")) else { unreachable!() };
    let (id, one) = (&number.to_string(), board.teammate("one", fixer()));
    site.set_mode(Mode::Down);
    assert_ne!(one.world.run(&["run"]).code, 0);
    assert_eq!((one.statuses(), &one.show(id)["steps"]), (vec!["Pending".to_owned()], &json!([])));
    assert!(one.world.run(&["queue"]).stdout.contains("no ticket starts unclaimed"));

    site.set_mode(Mode::RefusesUpdates);
    one.world.run(&["run"]);
    let refused = one.show(id);
    assert!(refused["error"]["message"].as_str().unwrap().contains("Version is required"), "{refused}");
    assert_eq!(refused["steps"], json!([]));

    site.set_mode(Mode::LosesUpdateReplies);
    assert_eq!(one.ticket(&["retry", id, "--wait"])["outcome"], "fix_ready");
    assert_eq!(board.story(number), "claim one, outcome one");
}

#[test]
fn work_stops_when_its_claim_cannot_be_renewed() {
    let board = Board::Tuleap(FakeTuleap::start());
    let (Board::Tuleap(site), number) = (&board, board.add("The total is wrong")) else { unreachable!() };
    let (id, one) = (&number.to_string(), board.teammate("one", slow_fixer()));
    let _running = one.start(&["run", "--watch"]);
    one.wait_until_held();
    site.set_mode(Mode::Down);
    let api = one.world.api();
    let ticket = api.find_ticket(id, None, &one.repository.path).unwrap().id;
    let let_time_pass = |db: &_| {
        tracking::update(db, &ticket, |_, sync| sync.claim_expires_at = Some(Timestamp::now()))?;
        schedule::sync_now(db, &ticket)
    };
    api.context().store.write(let_time_pass).unwrap();
    assert_eq!(column(&one.wait_until(id, "Waiting")["steps"], "status").last().unwrap(), "deferred");
}

#[test]
fn no_note_is_posted_twice_after_a_crash() {
    for (fault, fatal) in [(Fault::HoldAfter, 1), (Fault::HoldAfter, 2), (Fault::HoldBefore, 1), (Fault::HoldBefore, 2)]
    {
        let board = Board::github();
        let (Board::Github(hub), number) = (&board, board.add("The total is wrong")) else { unreachable!() };
        let one = board.teammate("one", ScriptedAgent::developing(FIX));
        hub.configure(|settings| settings.list_lag = 2);
        let mut posts = 0;
        let is_fatal = move |call: &orchai_testkit::github::Call| {
            posts += usize::from(call.writes);
            posts == fatal
        };
        hub.fault_when(is_fatal, fault);
        let running = one.start(&["run"]);
        wait_for("the note to be held", || (hub.faults_left() == 0).then_some(()));
        drop(running);
        one.world.json(&["run"]);
        assert_eq!(board.story(number), "claim one, outcome one", "{fault:?} at note {fatal}");
        hub.assert_conforms();
    }
}
