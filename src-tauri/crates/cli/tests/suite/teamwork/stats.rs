//! The numbers for a team's lead.

use crate::architect::job::{Crew, Delivery, Job};
use crate::pipeline::shop::{FIX, Shop, honest};
use orchai_testkit::agent::ScriptedAgent;
use serde_json::json;

fn sql(shop: &Shop, statements: &str) {
    rusqlite::Connection::open(shop.world.path("data/orchai.db")).unwrap().execute_batch(statements).unwrap();
}

#[test]
fn tickets_are_counted_by_outcome_evidence_agent_and_reason() {
    let developer = format!("if [ $ORCHAI_TICKET = T1 ]; then {}\nelse echo other > notes.txt; fi", honest());
    let shop = Shop::checked(ScriptedAgent::developing(developer));
    (1..=4).for_each(|number| shop.add(&format!("Ticket {number}")));
    shop.world.json(&["run"]);
    shop.add("Still queued");
    shop.ticket(&["apply", "T1", "--to", "main"]);
    shop.ticket(&["discard", "T2", "--reason", " Déjà  corrigé "]);
    shop.ticket(&["discard", "T3", "--reason", "deja corrige"]);
    shop.ticket(&["discard", "T4"]);

    let stats = shop.world.json(&["stats"]);
    let tally = |name, tickets| json!({"name": name, "tickets": tickets});
    let share = |name, fixes, applied| json!({"name": name, "fixes": fixes, "applied": applied});
    assert_eq!(stats["outcomes"], json!([tally("discarded", 3), tally("applied", 1), tally("pending", 1)]));
    assert_eq!(stats["by_evidence"], json!([share("checks_pass", 3, 0), share("proven", 1, 1)]));
    assert_eq!(stats["by_agent"], json!([share("sh", 4, 1)]));
    assert_eq!(stats["discard_reasons"], json!([tally("Déjà corrigé", 2), tally("", 1)]));
    assert_eq!(stats["spend"], json!({"cost_usd": null, "unknown_runs": 8}));
    assert!(stats["median_secs_to_fix"].as_f64().unwrap() > 0.0);
    assert!(shop.world.run(&["stats"]).stdout.contains("Cost per applied fix: unknown"));

    // The last ticket to run becomes a subtask of the first, and only developers report a cost.
    sql(
        &shop,
        "UPDATE steps SET cost_usd = 0.5 WHERE kind = 'develop';
         UPDATE processed_tickets SET parent_attempt_id = (SELECT id FROM attempts ORDER BY rowid) WHERE artifact_id = 'T4';
         UPDATE processed_tickets SET detected_at = '2026-04-01T10:00:00.000Z';
         UPDATE processed_tickets SET first_fix_at = '2026-04-01T10:0' || rowid || ':00.000Z'",
    );
    let text = shop.world.run(&["stats"]).stdout;
    for line in ["Tickets: 4", "per applied fix: at least $2.00", "half take less than 2m, and 90% less than 3m"] {
        assert!(text.contains(line), "{line}\n{text}");
    }
}

#[test]
fn a_period_is_made_of_whole_local_days() {
    let mut shop = Shop::new(ScriptedAgent::developing(FIX));
    shop.world.set("TZ", "CEST-2");
    ["Old", "New"].into_iter().for_each(|title| shop.add(title));
    sql(&shop, "UPDATE processed_tickets SET detected_at = '2020-03-31T22:30:00.000Z' WHERE artifact_id = 'T1'");
    let count = |options: &[&str]| shop.world.json(&[&["stats"], options].concat())["tickets"].clone();
    assert_eq!(count(&["--since", "2020-04-01", "--until", " 2020/4/1 "]), 1);
    assert_eq!(count(&["--until", "2020-03-31"]), 0);
    assert_eq!(count(&["--since", "30 Days"]), 1);
    for options in [&["--since", "01/04/20"][..], &["--since", "2020-04-02", "--until", "2020-04-01"]] {
        assert_eq!(shop.world.json_exiting(2, &[&["stats"], options].concat())["error"]["code"], "invalid_input");
    }
}

#[test]
fn the_csv_contains_no_formula_and_no_zero_for_an_unknown_cost() {
    let shop = Shop::new(ScriptedAgent::developing(FIX));
    shop.solve();
    shop.ticket(&["discard", "T1", "--reason", "=SUM(1,2);@x \"é\""]);
    let csv = shop.world.run(&["stats", "--csv"]).stdout;
    assert!(csv.starts_with("\u{feff}section,name,measure,value\r\n"), "{csv}");
    for row in [
        "summary,,cost_usd,\r\n",
        "discard_reason,\"'=SUM(1,2);'@x \"\"é\"\"\",tickets,1\r\n",
        "agent,sh,share_applied,0\r\n",
    ] {
        assert!(csv.contains(row), "{row}\n{csv}");
    }
}

#[test]
fn the_cached_figures_follow_every_change() {
    let job = Job::new(Delivery::Local, Crew::default());
    let shop = &job.shop;
    let steps: [&dyn Fn(); 7] = [
        &|| shop.add("Import"),
        &|| _ = shop.world.json(&["run"]),
        &|| _ = shop.ticket(&["apply", "T1", "--to", "main"]),
        &|| _ = shop.ticket(&["undo", "T1"]),
        &|| sql(shop, "UPDATE steps SET cost_usd = 0.5 WHERE kind = 'develop'"),
        &|| _ = shop.ticket(&["discard", "T1", "--reason", "Late"]),
        &|| _ = job.architect(0, &["--split-by", "2", "--orchestrate"]),
    ];
    let mut before = shop.world.json(&["stats"]);
    for (number, step) in steps.iter().enumerate() {
        step();
        let cached = shop.world.json(&["stats"]);
        sql(shop, "DELETE FROM ticket_figures");
        assert_eq!(cached, shop.world.json(&["stats"]), "after change {number}");
        assert_ne!(cached, std::mem::replace(&mut before, cached.clone()), "change {number} changed nothing");
    }
}
