//! Kills the engine, the link and the job at random moments. Every ticket must come through whole, no recorded run may
//! be repeated, and nothing may be left running.

use super::remote::{Kind, Remote};
use crate::pipeline::shop::*;
use crate::portable::crashes::setting;
use orchai_testkit::agent::{ScriptedAgent, answer};
use serde_json::json;
use std::collections::BTreeMap;
use std::time::Duration;

fn noted(script: &str) -> String {
    format!("echo $ORCHAI_TICKET $ORCHAI_ROLE >> \"$NOTES/paid\"; sleep 0.3\n{script}")
}

fn series(kind: Kind, kills: u64, seed: u64) {
    let mut random = fastrand::Rng::with_seed(setting("ORCHAI_TEST_SEED", seed));
    let analyst = noted(&answer("Seen.", &json!({"verdict": "fix", "summary": "Fix it."})));
    // It appends, so that work which is applied twice shows.
    let developer =
        noted(&reporting_tests(&format!("echo fixed >> app.txt; {}", write_test(HONEST_TEST)), &["tests/new.sh"]));
    let mut shop = Shop::checked(ScriptedAgent::developing(developer).role("analyst", analyst));
    let mut remote = Remote::for_shop(kind, &mut shop);
    shop.repository.write("draft.txt", "mine");
    let (mut done, mut tickets, mut engine) = (BTreeMap::new(), 0, None::<Background>);
    let longest_wait = if kind == Kind::Ssh { 1200 } else { 4000 };

    while done.values().sum::<u64>() < setting("ORCHAI_TEST_KILLS", kills) {
        if keep_going(&shop) < 2 {
            tickets += 1;
            shop.add(&format!("Total {tickets} is wrong"));
        }
        if engine.as_mut().is_none_or(|engine| engine.0.try_wait().unwrap().is_some()) {
            engine = Some(shop.start(&["run", "--jobs", "2"]));
        }
        std::thread::sleep(Duration::from_millis(random.u64(..longest_wait)));
        let choice = random.u8(..10);
        // On a busy machine, most moments would fall between two jobs.
        for _ in (0..100).take_while(|_| choice % 2 == 1 && remote.running_jobs().is_empty()) {
            std::thread::sleep(Duration::from_millis(50));
        }
        let killed = match choice {
            0..4 => engine.take().map(|_| "engine"),
            4..7 => {
                remote.network().cut();
                std::thread::sleep(Duration::from_millis(random.u64(..300)));
                remote.network().restore();
                Some("link")
            }
            7..9 => remote.kill_jobs().then_some("job"),
            _ => Some("host or pod").inspect(|_| remote.lose()),
        };
        killed.into_iter().for_each(|what| *done.entry(what).or_insert(0) += 1);
    }
    drop(engine);
    while keep_going(&shop) > 0 {
        shop.world.run(&["run", "--jobs", "2"]);
    }
    shop.world.json(&["run"]);
    println!("{done:?} over {tickets} tickets");

    for name in (1..=tickets).map(|number| format!("T{number}")) {
        let ticket = shop.show(&name);
        assert_eq!((&ticket["evidence"], shop.fixed_file(&ticket, "app.txt")), (&json!("proven"), "bug\nfixed".into()));
        for (kind, role) in [("analyze", "analyst"), ("develop", "developer")] {
            let steps: Vec<_> =
                ticket["steps"].as_array().unwrap().iter().filter(|step| step["kind"] == kind).collect();
            // Only the loss of the job itself may lead to another run.
            let lost = steps.iter().filter(|step| step["error"]["code"] == "job_lost").count();
            let runs = shop.notes("paid").lines().filter(|line| *line == format!("{name} {role}")).count();
            assert!((1..=lost + 1).contains(&runs), "{name} paid for {runs} runs: {steps:#?}");
        }
    }
    assert_eq!(shop.repository.branches().len(), tickets + 1);
    assert_eq!(shop.repository.git(&["status", "--porcelain"]), "?? draft.txt");
    remote.assert_nothing_left(&shop);
}

/// Does what a user would: resumes the queue, and retries a ticket that was interrupted too often. Returns how many
/// tickets are not done.
fn keep_going(shop: &Shop) -> usize {
    shop.world.json(&["queue", "resume"]);
    let listed = shop.ticket(&["list"]);
    let unfinished: Vec<_> = listed.as_array().unwrap().iter().filter(|ticket| ticket["status"] != "Done").collect();
    for ticket in unfinished.iter().filter(|ticket| ticket["status"] == "Error") {
        assert!(["job_lost", "interrupted"].iter().any(|code| ticket["error"]["code"] == *code), "{ticket:#}");
        shop.ticket(&["retry", ticket["artifact_id"].as_str().unwrap()]);
    }
    unfinished.len()
}

#[test]
fn tickets_come_through_kills_whole() {
    series(Kind::Ssh, 10, 1);
}

#[test]
#[ignore = "slow: run by `npm test -- --full`"]
fn tickets_come_through_two_hundred_kills_whole() {
    series(Kind::Ssh, 200, 2026);
}

#[test]
#[ignore = "needs a cluster: run by `npm test -- --full`"]
fn tickets_come_through_kills_whole_in_a_cluster() {
    series(Kind::Kubernetes, 60, 2026);
}
