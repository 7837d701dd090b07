//! Broken and malicious trackers and tickets.

use super::Desk;
use orchai_core::model::TicketStatus;
use orchai_testkit::tuleap::{Mode, Ticket};

#[test]
fn only_the_tracker_s_own_word_says_that_a_ticket_is_gone() {
    let desk = Desk::new();
    let id = desk.tuleap.add(Ticket::new("Queued"));
    desk.watch(&["--backlog"]);
    for status in [404, 403] {
        desk.tuleap.set_mode(Mode::ProxyRefusesTickets(status));
        assert_eq!(desk.world.json_exiting(1, &["ticket", "refresh", "1001"])["error"]["code"], "unreachable");
        assert_eq!(desk.tickets()[0].status, TicketStatus::Pending);
    }
    desk.tuleap.set_mode(Mode::Normal);
    desk.tuleap.delete(id);
    assert_eq!(desk.world.json(&["ticket", "refresh", "art #1001"])["status"], "Cancelled");
}

#[test]
fn half_an_emoji_in_one_ticket_spoils_one_character() {
    let desk = Desk::new();
    desk.watch(&["--interval", "10 min"]);
    desk.tuleap.set_mode(Mode::CutsEmoji);
    ["Cut 😀", "Whole"].into_iter().for_each(|title| _ = desk.tuleap.add(Ticket::new(title)));
    assert_eq!(desk.poll(), 2);
    assert_eq!(desk.tickets()[0].title, "Cut \u{fffd}");
}

#[test]
fn an_answer_or_a_list_that_never_ends_is_refused() {
    let desk = Desk::new();
    desk.watch(&[]);
    for (mode, limit) in [(Mode::EndlessAnswers, "32.0 MiB"), (Mode::EndlessLists, "200000 items")] {
        desk.tuleap.set_mode(mode);
        let run = desk.world.run(&["tracker", "preview", &desk.tuleap.tracker_url()]);
        assert!(run.code == 1 && run.stderr.contains(&format!("over the limit of {limit}.")), "{}", run.stderr);
    }
}

#[test]
fn a_ticket_that_is_too_large_to_read_keeps_no_other_out() {
    let desk = Desk::new();
    desk.watch(&[]);
    desk.tuleap.add(Ticket { format: "text".into(), ..Ticket::new("Dump").described(&"x".repeat(33 << 20)) });
    let small = desk.tuleap.add(Ticket::new("Small"));
    desk.poll();
    assert_eq!(desk.queued(), [small]);
}

#[test]
fn a_title_is_cut_for_display_and_cannot_control_the_terminal() {
    let desk = Desk::new();
    let title = format!("a\u{202e}b\u{9b}c\u{e0041}{}", "x".repeat(66_000));
    desk.tuleap.add(Ticket::new(&title));
    desk.watch(&["--backlog"]);
    for command in
        [&["ticket", "list"][..], &["ticket", "show", "1001"], &["tracker", "preview", &desk.tuleap.tracker_url()]]
    {
        let printed = desk.world.run(command).stdout;
        assert!(printed.len() < 2000 && printed.contains(r"a\u{202e}b\u{9b}c\u{e0041}x"), "{printed:.2000}");
    }
    assert!(desk.world.run(&["--json", "ticket", "list"]).stdout.is_ascii());
    assert!(desk.world.json(&["ticket", "list"])[0]["title"] == title.as_str());
}

#[test]
fn a_login_is_found_among_any_number_of_namesakes() {
    let desk = Desk::new();
    desk.tuleap.configure(|sample| sample.namesakes = 60);
    assert_eq!(desk.watch(&["--trust", "reporter"])["options"]["trusted_reporters"][0]["id"], "118");
}
