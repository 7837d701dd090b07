//! How a poll finds new and changed tickets.

use super::{Desk, EXAMPLE_FILTER, block_on, log_in};
use crate::world::wait_for;
use chrono::{TimeDelta, Utc};
use orchai_core::model::{Event, Timestamp};
use orchai_core::poller;
use orchai_core::store::trackers;
use orchai_testkit::tuleap::{ACCESS_KEY, Mode, Ticket};
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

fn last_error(desk: &Desk) -> Value {
    desk.world.json(&["tracker", "list"])[0]["last_error"]["code"].clone()
}

#[test]
fn new_tickets_are_queued_once_with_one_notification() {
    let desk = Desk::new();
    desk.watch(&EXAMPLE_FILTER);
    let wanted: Vec<_> = (0..250).map(|_| desk.tuleap.add(Ticket::new("Total is wrong"))).collect();
    desk.tuleap.add(Ticket::new("Another team's").assigned_to("Team Produit"));
    let mut follower = desk.world.api().follow().unwrap();
    assert_eq!((desk.poll(), desk.poll()), (250, 0));
    assert_eq!((desk.queued(), desk.notification_titles()), (wanted, vec!["250 new tickets".to_owned()]));
    let events = block_on(follower.next()).unwrap();
    assert!(events.iter().any(|event| matches!(event, Event::NewTicketsDetected(detected) if detected.count == 250)));
}

#[test]
fn short_and_empty_pages_do_not_end_the_list() {
    let desk = Desk::new();
    for place in 0..350 {
        desk.tuleap.add(Ticket { hidden: ![7, 349].contains(&place), ..Ticket::new("Total is wrong") });
    }
    assert_eq!(desk.preview(&desk.tuleap.tracker_url(), &[]), [1008, 1350]);
}

#[test]
fn an_old_ticket_that_starts_to_match_is_new_however_changes_are_found() {
    let ways: [fn(&Desk); 3] =
        [|_| (), |desk| desk.tuleap.remove_field("maj"), |desk| desk.tuleap.set_mode(Mode::CappedReports)];
    for hinder in ways {
        let desk = Desk::new();
        let old = desk.tuleap.add(Ticket::new("Old").assigned_to("Team Produit").hours_old(900));
        desk.tuleap.add(Ticket::new("Declined").hours_old(1));
        desk.watch(&EXAMPLE_FILTER);
        hinder(&desk);
        assert_eq!(desk.poll(), 0);
        desk.tuleap.edit(old, |ticket| ticket.assigned_to = vec!["Team Maintenance".into()]);
        assert_eq!((desk.poll(), desk.queued()), (1, vec![old]));
    }
}

#[test]
fn a_second_change_under_the_same_date_is_seen() {
    let desk = Desk::new();
    desk.watch(&EXAMPLE_FILTER);
    // Ahead of the clock, so that however slow the test is, the poll comes before that second has passed.
    let modified = Some(Utc::now() + TimeDelta::hours(1));
    let id = desk.tuleap.add(Ticket { modified, ..Ticket::new("Total is wrong").with_status("En cours") });
    assert_eq!(desk.poll(), 0);
    desk.tuleap.edit(id, |ticket| (ticket.status, ticket.modified) = (Some("Nouveau".into()), modified));
    assert_eq!(desk.poll(), 1);
}

#[test]
fn a_quiet_poll_costs_two_small_requests() {
    let desk = Desk::new();
    for age in 1..300 {
        desk.tuleap.add(Ticket::new("Old").hours_old(age));
    }
    desk.watch(&EXAMPLE_FILTER);
    desk.tuleap.take_requests();
    desk.poll();
    let requests = desk.tuleap.take_requests();
    assert!(requests.len() == 2 && requests.iter().all(|request| request.answer_bytes < 1000), "{requests:?}");
}

#[test]
fn a_change_to_more_tickets_than_one_page_holds_misses_none() {
    let desk = Desk::new();
    desk.tuleap.add(Ticket::new("Old").hours_old(1));
    desk.watch(&["--where", "status=A traiter"]);
    let first = desk.tuleap.add(Ticket::new("First").with_status("A traiter"));
    for _ in 0..1100 {
        desk.tuleap.add(Ticket::new("Imported"));
    }
    let last = desk.tuleap.add(Ticket::new("Last").with_status("A traiter"));
    desk.poll();
    assert_eq!(desk.queued(), [first, last]);
}

#[test]
fn a_failed_poll_is_shown_and_the_next_one_catches_up() {
    let desk = Desk::new();
    desk.watch(&[]);
    let id = desk.tuleap.add(Ticket::new("Total is wrong"));
    for (mode, code) in [(Mode::Down, "tracker_failed"), (Mode::Anonymous, "anonymous_answer")] {
        desk.tuleap.set_mode(mode);
        desk.world.json_exiting(1, &["poll"]);
        assert_eq!(last_error(&desk), code);
    }
    desk.tuleap.set_mode(Mode::Normal);
    desk.poll();
    assert_eq!((desk.queued(), last_error(&desk)), (vec![id], json!(null)));
}

#[test]
fn a_refused_credential_is_sent_once_and_announced_once() {
    let desk = Desk::new();
    desk.watch(&[]);
    desk.tuleap.set_mode(Mode::Revoked);
    desk.tuleap.take_requests();
    for _ in 0..3 {
        assert_eq!(desk.world.json_exiting(1, &["poll"])[0]["error"]["code"], "bad_credential");
    }
    assert_eq!(desk.tuleap.take_requests().len(), 1);
    assert_eq!(desk.notification_titles(), ["Polling has stopped"]);
    assert_eq!(desk.world.json(&["tracker", "list"])[0]["needs_login"], true);

    desk.tuleap.set_mode(Mode::Normal);
    desk.world.json(&["login", "test"]);
    assert_eq!(desk.poll(), 0);
}

#[test]
fn a_tracker_is_due_when_its_interval_has_passed_unless_its_credential_was_refused() {
    let desk = Desk::new();
    let polled: Timestamp = desk.watch(&["--interval", "3"])["last_polled_at"].as_str().unwrap().parse().unwrap();
    let api = desk.world.api();
    let is_due = |seconds| {
        let now = Timestamp(polled.0 + TimeDelta::seconds(seconds));
        !api.context().store.read(|db| trackers::due(db, now)).unwrap().is_empty()
    };
    assert_eq!([0, 179, 180, -3600].map(is_due), [false, false, true, true]);
    desk.tuleap.set_mode(Mode::Revoked);
    desk.world.json_exiting(1, &["poll"]);
    assert!(!is_due(86_400));
}

#[test]
fn the_schedule_polls_as_soon_as_another_process_logs_in_again() {
    let desk = Desk::new();
    desk.watch(&[]);
    desk.tuleap.set_mode(Mode::Revoked);
    desk.world.json_exiting(1, &["poll"]);
    desk.tuleap.set_mode(Mode::Normal);
    let id = desk.tuleap.add(Ticket::new("Total is wrong"));

    let (runtime, stop) = (tokio::runtime::Runtime::new().unwrap(), CancellationToken::new());
    let watching = runtime.spawn(poller::watch(desk.world.api().context().clone(), stop.clone()));
    log_in(&desk.world, &[desk.tuleap.url()], ACCESS_KEY).unwrap();
    wait_for("the ticket", || (desk.queued() == [id]).then_some(()));
    stop.cancel();
    runtime.block_on(watching).unwrap();
}

#[test]
fn polls_at_the_same_time_queue_a_ticket_once() {
    let desk = Desk::new();
    desk.watch(&[]);
    let id = desk.tuleap.add(Ticket::new("Total is wrong"));
    let counts =
        std::thread::scope(|scope| [(); 3].map(|()| scope.spawn(|| desk.poll())).map(|poll| poll.join().unwrap()));
    assert_eq!((counts.iter().sum(), desk.queued(), desk.notification_titles().len()), (1u64, vec![id], 1));
}
