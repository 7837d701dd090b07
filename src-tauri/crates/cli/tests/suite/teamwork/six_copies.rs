//! Six copies on one tracker, with one account. `ORCHAI_TEAM_SEEDS=20` runs twenty seeds instead of one.

use super::board::*;
use crate::pipeline::shop::*;
use crate::world::wait_for;
use orchai_core::model::{NoteKind, Outcome, TicketFilter, TicketStatus};
use orchai_testkit::agent::{ScriptedAgent, answer};
use orchai_testkit::tuleap::FakeTuleap;
use serde_json::json;
use std::ops::Range;
use std::time::Duration;

const COPIES: usize = 6;
const TICKETS: usize = 50;

#[test]
fn six_copies_share_fifty_tuleap_tickets_though_one_is_killed() {
    seeds().for_each(|seed| work_through(&Board::Tuleap(FakeTuleap::start()), seed));
}

#[test]
fn six_copies_share_fifty_github_issues_though_one_is_killed() {
    seeds().for_each(|seed| work_through(&Board::github(), seed));
}

fn seeds() -> Range<u64> {
    0..std::env::var("ORCHAI_TEAM_SEEDS").map_or(1, |count| count.parse().unwrap())
}

fn count(shop: &Shop, outcome: Option<Outcome>) -> usize {
    let filter = TicketFilter { statuses: vec![TicketStatus::Done], outcome, ..TicketFilter::default() };
    shop.world.api().count_tickets(None, &filter).unwrap() as usize
}

fn work_through(board: &Board, seed: u64) {
    let numbers: Vec<_> = (0..TICKETS).map(|index| board.add(&format!("Bug {index}"))).collect();
    // The victim is whichever copy wins this ticket. One that was chosen beforehand might win none.
    let orphan = numbers[fastrand::Rng::with_seed(seed).usize(..TICKETS / 2)];
    let common = tempfile::tempdir().unwrap();
    let first_time = format!("mkdir {} 2>/dev/null", shell_quote(common.path().join("taken").to_str().unwrap()));
    let log = "echo \"$ORCHAI_TICKET\" >> \"$NOTES/$ORCHAI_ROLE\"";
    let team: Vec<_> = (0..COPIES)
        .map(|index| {
            let [fix, no_change] =
                ["fix", "no_change"].map(|verdict| answer("", &json!({"verdict": verdict, "summary": "So."})));
            // Every fifth ticket is fixed, and the others end at their analysis, which is much quicker.
            let analyst = format!(
                "{log}; if [ $ORCHAI_TICKET = {orphan} ] && {first_time}; then {HOLD}; fi
                case $ORCHAI_TICKET in *[05]) {fix};; *) {no_change};; esac"
            );
            let agent = ScriptedAgent::developing(format!("{log}; {FIX}")).role("analyst", analyst);
            let mut shop = board.teammate(&format!("copy {index}"), agent);
            shop.configure(|settings| (settings.commands.check, settings.sandbox) = (None, false));
            shop
        })
        .collect();
    board.set_latency(seed, Duration::from_millis(15));

    let mut running: Vec<_> = team.iter().map(|shop| shop.start(&["run", "--watch"])).collect();
    let is_held = |shop: &Shop| shop.world.path("notes/held").exists();
    let victim = wait_for("a copy to be held", || team.iter().position(is_held));
    let is_told = |number: &&u32| board.notes(**number).iter().any(|(kind, _)| *kind == NoteKind::Outcome);
    // An outcome is posted while the next ticket starts. Without this wait the victim could die with two tickets.
    let finished: Vec<u32> = team[victim].notes("analyst").lines().map(|line| line.parse().unwrap()).collect();
    wait_for("the victim's outcomes", || finished.iter().all(|it| *it == orphan || is_told(&it)).then_some(()));
    drop(running.remove(victim));

    for done in 1..TICKETS {
        let untold: Vec<_> = numbers.iter().filter(|it| !is_told(it)).map(|&it| (it, board.story(it))).collect();
        let what = format!("one more outcome, with {orphan} held by copy {victim}, among {untold:?}");
        wait_for(&what, || (numbers.iter().filter(is_told).count() >= done).then_some(()));
    }
    let workers = |number: u32, role: &str| -> Vec<usize> {
        let runs = |index: usize| team[index].notes(role).lines().filter(|line| *line == number.to_string()).count();
        (0..COPIES).flat_map(|index| std::iter::repeat_n(index, runs(index))).collect()
    };
    assert_eq!(workers(orphan, "analyst"), [victim], "seed {seed}: taken before its claim lapsed");

    board.advance(PAST_THE_LEASE);
    let survivors = || team.iter().enumerate().filter(|(index, _)| *index != victim).map(|(_, shop)| shop);
    survivors().for_each(|shop| drop(shop.world.json(&["poll"])));
    wait_for("the last outcome", || numbers.iter().all(|number| is_told(&number)).then_some(()));
    let knows_all = |shop: &Shop| count(shop, None) == TICKETS;
    wait_for("every copy to know", || survivors().all(knows_all).then_some(()));
    running.iter_mut().for_each(|process| assert_eq!(process.terminate(), 0));

    assert_eq!(team.iter().map(|shop| count(shop, Some(Outcome::FixReady))).sum::<usize>(), TICKETS / 5, "seed {seed}");
    for &number in &numbers {
        let mut worked = workers(number, "analyst");

        worked.retain(|index| number != orphan || *index != victim);
        let mut told = board.notes(number);
        told.retain(|(kind, _)| *kind == NoteKind::Outcome);
        let told: Vec<_> = told.into_iter().map(|(_, name)| name).collect();
        assert_eq!(worked.len(), 1, "seed {seed}, ticket {number}: {}", board.story(number));
        assert_eq!(workers(number, "developer"), if number % 5 == 0 { worked.as_slice() } else { &[] });
        assert_eq!(told, [format!("copy {}", worked[0])], "seed {seed}, ticket {number}");
    }
    let comments: usize = numbers.iter().map(|&number| board.comments(number).len()).sum();
    println!("seed {seed}: {:.2} comments a ticket", comments as f64 / TICKETS as f64);
    assert!(comments <= 3 * TICKETS, "seed {seed}: {comments} comments");
}
