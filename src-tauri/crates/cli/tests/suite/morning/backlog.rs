//! Searching the backlog, and what queueing it would cost.

use super::*;

#[test]
fn the_matches_that_were_not_queued_can_be_searched_and_queued_later() {
    let shop = Shop::new(agent());
    let tickets = (1..=21).map(|number| with_severity(&format!("Bug {number}"), "Mineure"));
    let last = with_severity("Échéance", "Critique").described("La date est décalée.");
    let site = watching(&shop, tickets.chain([last]), &["--queue", "1001,1002"]);
    let backlog = |options: &[&str]| column(&shop.world.json(&[&["backlog"], options].concat()), "artifact_id");
    assert_eq!((backlog(&[]).len(), backlog(&[])[0].as_str()), (20, "1022"));
    assert_eq!(backlog(&["--search", "DECALEE echeance"]), ["1022"]);

    site.edit(1003, |ticket| ticket.status = Some("Rejeté".into()));
    let refused = shop.world.json_exiting(1, &["backlog", "queue", "1003", "#1004"]);
    assert!(refused["error"]["message"].as_str().unwrap().contains("1003"), "{refused}");
    shop.world.json(&["backlog", "queue", &format!("{}/plugins/tracker/?aid=1022", site.url())]);
    assert_eq!(listed(&shop, &[]), ["1022", "1004", "1002", "1001"]);
    shop.world.json(&["poll"]);
    assert_eq!(backlog(&[]).len(), 17);
}

#[test]
fn the_estimate_is_the_mean_of_the_past_tickets_whose_cost_is_known() {
    let shop = Shop::new(agent());
    let _site = watching(&shop, ["A", "B", "C", "D"].map(Ticket::new), &["--queue", "1001,1002,1003"]);
    shop.world.json(&["run"]);
    let estimate = || shop.world.json(&["backlog"])[0]["estimate"].clone();
    assert_eq!(estimate(), json!(null));
    // Each ticket had two runs of an agent.
    let sql = "UPDATE steps SET cost_usd = (
        SELECT nullif(artifact_id - 1001, 0) FROM processed_tickets t WHERE t.id = ticket_id
    ) WHERE agent IS NOT NULL";
    shop.world.api().context().store.write(|db| Ok(db.execute(sql, ())?)).unwrap();
    assert_eq!(estimate(), json!({"usd": 3.0, "lowest_usd": 2.0, "highest_usd": 4.0, "tickets": 2}));
}
