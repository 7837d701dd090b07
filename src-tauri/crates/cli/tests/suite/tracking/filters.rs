//! Which tickets a tracker's filter matches.

use super::Desk;
use orchai_testkit::tuleap::{Mode, Ticket};

fn some(text: &str) -> Option<String> {
    Some(text.to_owned())
}

/// Tickets 1001 to 1004 are open, and 1005 and 1006 are not.
fn stocked() -> Desk {
    let desk = Desk::new();
    for ticket in [
        Ticket { owner: some("developer"), severity: some("Critique"), effort: Some(2.0), ..Ticket::new("Total, VAT") },
        Ticket { tags: vec!["urgent".into()], version: some("2.1 Bêta"), ..Ticket::new("b").with_status("A traiter") },
        Ticket { tags: vec!["facturation".into()], ..Ticket::new("c").assigned_to("Project members") },
        Ticket {
            assigned_to: vec!["Team Produit".into(), "Team Maintenance".into()],
            ..Ticket::new("d").with_status("En cours")
        },
        Ticket::new("e").with_status("Résolu"),
        Ticket { status: None, ..Ticket::new("f") },
    ] {
        desk.tuleap.add(ticket);
    }
    desk
}

#[track_caller]
fn check(desk: &Desk, cases: &[(&[&str], &[u32])]) {
    for (conditions, expected) in cases {
        assert_eq!(desk.preview(&desk.tuleap.tracker_url(), conditions), *expected, "{conditions:?}");
    }
}

#[test]
fn groups_combine_with_and_and_conditions_with_or() {
    check(
        &stocked(),
        &[
            (&["status=Nouveau,A traiter", "assigned_to=Team Maintenance"], &[1001, 1002]),
            (&["  STATUT = nouveau , à  traiter ", "assigne A=team maintenance"], &[1001, 1002]),
            (&["severite=Critique or tags=urgent", "etat!=Nouveau"], &[1002]),
        ],
    );
}

#[test]
fn every_kind_of_field_can_be_filtered_on() {
    check(
        &stocked(),
        &[
            (&["assigned_to=Project members"], &[1003]),
            (&["assigned_to!=Team Produit,Project members"], &[1001, 1002]),
            (&["assigned_to=developer"], &[1001]),
            (&["owner=Sample Developer"], &[1001]),
            (&["owner=visitor"], &[]),
            (&["owner=None"], &[1002, 1003, 1004]),
            (&["severite!=Critique"], &[1002, 1003, 1004]),
            (&["tags=urgent,facturation"], &[1002, 1003]),
            (&["version=2.1 beta"], &[1002]),
            (&["title=\"Total, VAT\""], &[1001]),
            (&["effort=2"], &[1001]),
        ],
    );
}

#[test]
fn a_closed_ticket_matches_only_when_its_status_is_asked_for() {
    let desk = stocked();
    for mode in [Mode::Normal, Mode::Version13] {
        desk.tuleap.set_mode(mode);
        check(
            &desk,
            &[
                (&[], &[1001, 1002, 1003, 1004]),
                (&["status!=Nouveau"], &[1002, 1004]),
                (&["status=En cours or title=e"], &[1004]),
                (&["status=Resolu,En cours"], &[1004, 1005]),
                (&["status=none"], &[1006]),
            ],
        );
    }
}

#[test]
fn an_unknown_field_or_value_is_refused_with_the_real_ones() {
    let desk = stocked();
    for (condition, listed) in [
        ("colour=red", "etat (Statut)"),
        ("status=New", "Nouveau, A traiter, En cours, Résolu, Rejeté"),
        ("assigned_to=Team", "Team Maintenance, Team Produit, Project members"),
        ("owner=nobody", "Sample Developer (developer)"),
        ("effort=high", "Write a number"),
        ("status", "FIELD=A,B"),
    ] {
        let run = desk.world.run(&["tracker", "add", &desk.tuleap.tracker_url(), "--where", condition]);
        assert!(run.code == 2 && run.stderr.contains(listed), "{condition}: {}", run.stderr);
    }
    assert_eq!(desk.world.json(&["tracker", "list"]), serde_json::json!([]));
}

#[test]
fn a_renamed_value_still_matches_and_shows_its_new_name() {
    let desk = Desk::new();
    desk.watch(&["--where", "status=Nouveau"]);
    desk.tuleap.rename_value("Nouveau", "New");
    let id = desk.tuleap.add(Ticket::new("Total is wrong"));
    desk.poll();
    assert_eq!(desk.queued(), [id]);
    assert!(desk.world.run(&["tracker", "list"]).stdout.contains("(Statut=New)"));
}

#[test]
fn a_filter_on_a_removed_field_stops_the_poll_rather_than_matching_everything() {
    let desk = Desk::new();
    desk.watch(&["--where", "severite!=Mineure"]);
    desk.tuleap.remove_field("severite");
    desk.tuleap.add(Ticket { severity: some("Mineure"), ..Ticket::new("A typo") });
    let report = desk.world.json_exiting(1, &["poll"]);
    assert!(report[0]["error"]["message"].as_str().unwrap().contains("Sévérité"));

    desk.world.json(&["tracker", "set", "--no-filter"]);
    assert_eq!((desk.poll(), desk.queued()), (0, vec![]));
}
