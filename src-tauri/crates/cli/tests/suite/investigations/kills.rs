//! `kill -9` at random points of each policy. Each must end as it does undisturbed, and pay for no recorded run twice.

use super::*;
use crate::pipeline::shop::{block_on, column};
use crate::portable::crashes::{put_fuse_in_git, run_and_kill, setting, ticking};
use crate::workers::remote::{Kind, Remote};
use orchai_core::model::{SweepRequest, TrialRequest};
use std::time::Duration;

struct Scenario {
    /// Queues the work.
    start: fn(&mut Shop),
    /// Checks the result, and returns the ticket whose steps paid for it.
    check: fn(&Shop) -> Value,
}

const CANDIDATES: Scenario = Scenario {
    start: |shop| {
        shop.configure(|settings| (settings.candidates.count, settings.challenger) = (2, Some(settings.agent.clone())));
        shop.add("The sum is wrong");
    },
    check: |shop| {
        let ticket = shop.show("T1");
        assert_eq!(
            (&ticket["evidence"], shop.fixed_file(&ticket, "app.sh")),
            (&json!("proven"), RIGHT.trim().to_owned())
        );
        assert_eq!(column(&ticket["attempts"][1]["evidence"]["parts"], "result"), ["needed", "no_difference"]);
        assert_eq!(shop.repository.branches(), ["main", "orchai/T1", "orchai/T1-2"]);
        assert_eq!(column(&shop.notifications(), "type").iter().filter(|kind| *kind == "FixReady").count(), 1);
        ticket
    },
};

const SWEEP: Scenario = Scenario {
    start: start_sweep,
    check: |shop| {
        let ticket = shop.show("T1");
        assert_eq!((&ticket["reproduction"], shop.repository.branches().len()), (&json!("reproduces"), 1));
        ticket
    },
};

const BISECT: Scenario = Scenario {
    start: |shop| {
        start_sweep(shop);
        shop.world.json(&["run"]);
        let id = shop.show("T1")["id"].as_str().unwrap().parse().unwrap();
        block_on(shop.world.api().find_culprit(&id, None)).unwrap();
    },
    check: |shop| {
        let ticket = shop.show("T1");
        // Four commits and eight confirmations: no recorded run is repeated.
        assert_eq!((&ticket["culprit"]["title"], &ticket["bisect"]["runs"]), (&json!("Change 2"), &json!(12)));
        ticket
    },
};

const TRIAL: Scenario = Scenario {
    start: |shop| {
        super::trial::fix_by_hand(shop, "Add");
        block_on(shop.world.api().start_trial(&shop.project.id, TrialRequest { last: 1, ..Default::default() }))
            .unwrap();
    },
    check: |shop| {
        let run = shop.world.json(&["trial", "--show"])["runs"][0].clone();
        assert_eq!([&run["solved"], &run["evidence"]], [&json!(false), &json!("proven")], "{run:#}");
        assert_eq!(shop.repository.branches(), ["main"]);
        shop.show(run["ticket_id"].as_str().unwrap())
    },
};

fn start_sweep(shop: &mut Shop) {
    shop.add("The sum is wrong");
    let request = SweepRequest { tickets: vec!["T1".into()], ..Default::default() };
    block_on(shop.world.api().sweep_tickets(&shop.project.id, request)).unwrap();
}

fn started(scenario: &Scenario, prepare: impl FnOnce(&mut Shop)) -> Shop {
    let paid = |script: String| ticking(&format!("echo $ORCHAI_ROLE >> \"$NOTES/paid\"\n{script}"));
    let (shallow, right) = (fixing(&special_case(2), 2, 3), write("extra.sh", "true\n") + &fixing(RIGHT, 5, 5));
    let agent =
        ScriptedAgent::developing(paid(format!("if [ $ORCHAI_ATTEMPT = 1 ]; then\n{shallow}\nelse\n{right}\nfi")))
            .role("reproducer", paid(testing("tests/sum.sh", &expects(2, 3))))
            .role("challenger", paid(testing("tests/harder.sh", &expects(2, 2))));
    let mut shop = calculator(agent, RIGHT);
    super::bisect::add_history(&shop, 3, |number| (number == 2).then_some(("app.sh", BUGGY)));
    shop.configure(|settings| settings.commands.check = Some(ShellCommand::new(ticking("sh check.sh"))));
    prepare(&mut shop);
    (scenario.start)(&mut shop);
    put_fuse_in_git(&mut shop);
    shop.repository.write("draft.txt", "mine");
    shop
}

/// `points` is roughly how many effects the scenario has. Two kills are too few for an agent to be given up.
fn kill_twice(scenario: &Scenario, points: usize, random: &mut fastrand::Rng) {
    let shop = started(scenario, |_| ());
    for _ in 0..2 {
        run_and_kill(&shop, &["run"], Some(random.usize(1..=points / 2)), Duration::MAX);
    }
    shop.world.json(&["run"]);
    let ticket = (scenario.check)(&shop);
    let steps = ticket["steps"].as_array().unwrap();
    for (kind, role) in [("develop", "developer"), ("reproduce", "reproducer"), ("challenge", "challenger")] {
        let allowed = steps.iter().filter(|step| step["kind"] == kind && step["status"] != "deferred").count();
        assert!(shop.notes("paid").matches(role).count() <= allowed, "{kind}: {steps:#?}");
    }
    assert_eq!(shop.repository.git(&["status", "--porcelain"]), "?? draft.txt");
    assert!(!shop.repository.git(&["worktree", "list"]).contains("check-"), "a throwaway checkout is left");
}

fn series(rounds: u64, seed: u64) {
    let mut random = fastrand::Rng::with_seed(setting("ORCHAI_TEST_SEED", seed));
    for round in 0..rounds {
        for (index, (scenario, points)) in
            [(CANDIDATES, 700), (SWEEP, 160), (BISECT, 400), (TRIAL, 500)].iter().enumerate()
        {
            println!("round {round}, scenario {index}");
            kill_twice(scenario, *points, &mut random);
        }
    }
}

#[test]
fn each_policy_comes_through_kills_whole() {
    series(1, 1);
}

#[test]
#[ignore = "slow: run by `npm test -- --full`"]
fn each_policy_comes_through_fifty_kills_whole() {
    series(25, 2026);
}

#[test]
fn each_policy_gives_the_same_result_on_a_worker() {
    for scenario in [CANDIDATES, SWEEP, BISECT, TRIAL] {
        let mut remote = None;
        let shop = started(&scenario, |shop| {
            remote = Some(Remote::for_shop(Kind::Ssh, shop));
            let check = "test -n \"$MACHINE\" || touch $NOTES/ran-here; sh check.sh";
            shop.configure(|settings| settings.commands.check = Some(ShellCommand::new(check)));
        });
        shop.world.json(&["run"]);
        (scenario.check)(&shop);
        assert!(!shop.world.path("notes/ran-here").exists());
        remote.unwrap().assert_nothing_left(&shop);
    }
}
