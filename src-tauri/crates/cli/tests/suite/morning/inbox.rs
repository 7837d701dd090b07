//! The order, the filters and the marks of the inbox.

use super::*;
use crate::pipeline::shop::block_on;
use orchai_core::model::{TicketId, Timestamp};

fn id_of(shop: &Shop, name: &str) -> TicketId {
    serde_json::from_value(shop.show(name)["id"].clone()).unwrap()
}

fn mixed_tickets() -> [Ticket; 4] {
    [
        with_severity("A small thing", "Mineure"),
        Ticket { owner: Some("developer".into()), ..with_severity("Harmless", "Majeure") },
        with_severity("Unclear", "Majeure"),
        with_severity("Money is lost", "Critique"),
    ]
}

#[test]
fn the_inbox_puts_the_most_important_first_and_filters_on_each_column() {
    let shop = Shop::checked(agent());
    let _site = watching(&shop, mixed_tickets(), &["--backlog"]);
    shop.world.run(&["run"]);
    assert_eq!(shop.notes("order"), "1001\n1002\n1003\n1004\n");
    assert_eq!(listed(&shop, &["--inbox"]), ["1004", "1002", "1003", "1001"]);
    assert_eq!(column(&shop.ticket(&["list", "--inbox"]), "inbox"), ["fix", "no_change", "question", "fix"]);
    assert_eq!(shop.show("1004")["diff_size"], json!({"files": 1, "additions": 1, "deletions": 0}));
    assert_eq!(listed(&shop, &["--priority", "Critical"]), ["1004"]);
    assert_eq!(listed(&shop, &["--assignee", " sample DEVELOPER"]), ["1002"]);
    assert_eq!(listed(&shop, &["--max-lines", "1"]), ["1004", "1001"]);

    let unread = || {
        shop.notifications()
            .as_array()
            .unwrap()
            .iter()
            .filter(|it| it["read"] == false && !it["ticket_id"].is_null())
            .count()
    };
    assert_eq!(unread(), 4);
    shop.world.api().mark_ticket_read(&id_of(&shop, "1004"), true).unwrap();
    assert_eq!((listed(&shop, &["--inbox", "--unread"]).len(), unread()), (3, 3));
}

#[test]
fn the_queue_can_take_tickets_by_priority_after_one_that_was_moved_to_the_front() {
    let shop = Shop::new(agent());
    let _site = watching(&shop, mixed_tickets(), &["--backlog"]);
    shop.world.json(&["settings", "--queue-order", "priority"]);
    shop.world.api().move_ticket_to_front(&id_of(&shop, "1003")).unwrap();
    shop.world.run(&["run"]);
    assert_eq!(shop.notes("order"), "1003\n1004\n1002\n1001\n");
}

#[test]
fn a_snooze_ends_with_its_time_or_with_a_change_and_only_a_verdict_is_dismissed() {
    let shop = Shop::new(agent());
    ["First", "Second", "Harmless"].into_iter().for_each(|title| shop.add(title));
    shop.world.run(&["run"]);
    assert_eq!(shop.refusal(&["dismiss", "T1"]), "wrong_state");
    assert_eq!(shop.ticket(&["dismiss", "T3"])["outcome"], "no_change");
    for name in ["T1", "T2"] {
        shop.ticket(&["snooze", name, "--for", "2d"]);
    }
    assert_eq!(listed(&shop, &["--inbox"]), [""; 0]);

    shop.ticket(&["feedback", "T2", "Once more.", "--wait"]);
    assert_eq!(listed(&shop, &["--inbox"]), ["T2"]);
    let sql = "UPDATE processed_tickets SET snoozed_until = ? WHERE artifact_id = 'T1'";
    shop.world.api().context().store.write(|db| Ok(db.execute(sql, [Timestamp::days_ago(1)])?)).unwrap();
    assert_eq!(listed(&shop, &["--inbox", "--unread"]), ["T1", "T2"]);
}

#[test]
fn a_fix_is_marked_for_as_long_as_it_conflicts_with_the_base() {
    let shop = Shop::new(agent());
    shop.solve();
    let is_marked = || {
        block_on(shop.world.api().compare_fixes_with_base(None)).unwrap();
        shop.show("T1")["conflicts_with_base"] == true
    };
    assert!(!is_marked());
    shop.repository.commit("Take the file", &[("T1.txt", "mine\n")]);
    assert!(is_marked());
    shop.repository.git(&["revert", "--no-edit", "HEAD"]);
    assert!(!is_marked());
}
