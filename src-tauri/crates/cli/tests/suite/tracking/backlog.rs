//! Tickets that already match when a tracker is added.

use super::{Desk, EXAMPLE_FILTER, block_on};
use orchai_core::model::{Backlog, Question, TicketStatus, TrackerConfig};
use orchai_testkit::tuleap::Ticket;
use serde_json::json;

fn with_three_matches() -> Desk {
    let desk = Desk::new();
    for title in ["First", "Second", "Third"] {
        desk.tuleap.add(Ticket::new(title).hours_old(5));
    }
    desk.tuleap.add(Ticket::new("Another team's").assigned_to("Team Produit").hours_old(5));
    desk
}

#[test]
fn five_thousand_matching_tickets_queue_nothing_unasked() {
    let desk = Desk::new();
    for age in (1..=5000).rev() {
        desk.tuleap.add(Ticket::new("Old").hours_old(age));
    }
    let added = desk.world.run(&[&["tracker", "add", &desk.tuleap.tracker_url()], &EXAMPLE_FILTER[..]].concat());
    assert!(added.stdout.contains("Matching now: 5000 of 5000."), "{}{}", added.stdout, added.stderr);
    assert_eq!(desk.poll(), 0);

    let new = desk.tuleap.add(Ticket::new("New"));
    assert_eq!((desk.poll(), desk.queued()), (1, vec![new]));
}

#[test]
fn the_whole_backlog_is_queued_oldest_first() {
    let desk = with_three_matches();
    desk.watch(&[&EXAMPLE_FILTER[..], &["--backlog"]].concat());
    assert_eq!(desk.queued(), [1001, 1002, 1003]);
}

#[test]
fn part_of_the_backlog_is_queued_now_and_more_later() {
    let desk = with_three_matches();
    desk.watch(&[&EXAMPLE_FILTER[..], &["--queue", "#1003, 1001"]].concat());
    assert_eq!(desk.queued(), [1001, 1003]);
    desk.world.json(&["tracker", "set", "anomalies", "--backlog"]);
    assert_eq!(desk.queued(), [1001, 1003, 1002]);
}

#[test]
fn choosing_a_ticket_that_does_not_match_changes_nothing() {
    let desk = with_three_matches();
    let add = ["tracker", "add", &desk.tuleap.tracker_url(), "--queue", "1001,1004"];
    desk.world.json_exiting(2, &[&add[..], &EXAMPLE_FILTER].concat());
    assert_eq!((desk.world.json(&["tracker", "list"]), desk.queued()), (json!([]), vec![]));
}

#[test]
fn a_declined_ticket_stays_declined_when_it_is_edited_or_hidden_for_a_while() {
    let desk = with_three_matches();
    desk.watch(&EXAMPLE_FILTER);
    desk.tuleap.edit(1001, |ticket| ticket.status = Some("A traiter".into()));
    desk.tuleap.edit(1002, |ticket| ticket.hidden = true);
    desk.poll();
    desk.tuleap.edit(1002, |ticket| ticket.hidden = false);
    assert_eq!(desk.poll(), 0);
}

#[test]
fn a_wider_filter_queues_no_old_ticket_but_loses_no_new_one() {
    let desk = with_three_matches();
    desk.watch(&EXAMPLE_FILTER);
    let arrived = desk.tuleap.add(Ticket::new("Arrived since the last poll"));
    desk.world.json(&["tracker", "set", "--where", "status=Nouveau"]);
    desk.poll();
    assert_eq!(desk.queued(), [arrived]);
}

#[test]
fn a_filter_is_tried_without_asking_again_and_what_came_after_the_preview_is_new() {
    let desk = with_three_matches();
    let api = desk.world.api();
    let late = block_on(async {
        let tracker = api.resolve_tracker_url(&desk.tuleap.tracker_url()).await.unwrap();
        let filters = api.parse_filters(&tracker, &["assigned_to=Team Maintenance".to_owned()]).await.unwrap();
        assert_eq!(api.preview_tracker(&tracker, &[]).await.unwrap().matches.len(), 4);
        desk.tuleap.take_requests();
        let late = desk.tuleap.add(Ticket::new("Never shown"));
        assert_eq!(api.preview_tracker(&tracker, &filters).await.unwrap().matches.len(), 3);
        assert!(desk.tuleap.take_requests().is_empty());

        let (project, config) = (&api.list_projects().unwrap()[0].id, TrackerConfig { filters, ..Default::default() });
        api.add_tracker(project, &tracker, config, Backlog::None).await.unwrap();
        late
    });
    assert_eq!((desk.poll(), desk.queued()), (1, vec![late]));
}

#[test]
fn a_tracker_is_watched_once_and_its_tickets_outlive_it() {
    let desk = with_three_matches();
    desk.watch(&["--queue", "1001"]);
    let again = desk.world.json_exiting(1, &["tracker", "add", &desk.tuleap.tracker_url()]);
    assert_eq!(again["error"]["code"], "already_exists");

    desk.world.json(&["tracker", "remove", &desk.tuleap.tracker_url()]);
    assert_eq!(desk.read(1001).unwrap().title, "First");
    desk.watch(&["--queue", "1001,1002"]);
    assert_eq!(desk.queued(), [1001, 1002]);
}

#[test]
fn set_changes_only_what_it_is_given() {
    let desk = Desk::new();
    let mut expected = desk.watch(&[&EXAMPLE_FILTER[..], &["--analyst", "codex", "--interval", "3"]].concat());
    let changed =
        desk.world.json(&["tracker", "set", "42", "--developer", "my-agent -v", "--developer-timeout", "90s"]);
    expected["agent_config"]["developer"] =
        json!({"command": "my-agent", "args": ["-v"], "model": null, "timeout_secs": 90});
    assert_eq!(changed, expected);
    desk.world.json_exiting(2, &["tracker", "set", "--interval", "0"]);
}

#[test]
fn tickets_of_untrusted_reporters_wait_even_under_a_trusted_real_name() {
    let desk = Desk::new();
    desk.watch(&["--trust", "Reporter, developer"]);
    for reporter in ["reporter", "visitor", "impostor"] {
        desk.tuleap.add(Ticket { reporter: reporter.into(), ..Ticket::new("Total is wrong") });
    }
    desk.poll();
    let held = (TicketStatus::NeedsInput, Some(Question::UntrustedReporter));
    let states: Vec<_> = desk.tickets().iter().map(|ticket| (ticket.status, ticket.question)).collect();
    assert_eq!(states, [(TicketStatus::Pending, None), held, held]);
    desk.world.json_exiting(2, &["tracker", "set", "--trust", "nobody"]);
}
