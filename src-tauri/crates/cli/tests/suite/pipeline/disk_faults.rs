//! A full disk, anywhere. Set ORCHAI_TEST_DISK_FAULTS and ORCHAI_TEST_SEED for a longer or another run.

use super::shop::*;
use crate::namespace::{SmallDisk, with_own_mounts};
use crate::portable::crashes::{run_and_kill, run_and_strike, setting, shop_developing, ticking};
use crate::world::wait_for;
use orchai_testkit::agent::ScriptedAgent;
use std::time::{Duration, Instant};

/// A shop whose repository and data folder each have a small disk.
struct Cramped {
    disks: [SmallDisk; 2],
    shop: Shop,
    faults: u64,
}

/// How many effects a command has, and how long they take.
#[derive(Clone, Copy)]
struct Length {
    ticks: usize,
    duration: Duration,
}

const APPLY: [&str; 5] = ["ticket", "apply", "T1", "--to", "main"];
const UNDO: [&str; 3] = ["ticket", "undo", "T1"];

/// The two contents of a file that takes several blocks, as the developer of a [`Cramped`] shop changes it.
fn numbers(last: u32) -> String {
    (1..=last).map(|number| format!("{number}\n")).collect()
}

impl Cramped {
    /// With `provable` false, the new test passes without the fix, unless it finds the disk full.
    fn new(provable: bool) -> Self {
        let mut shop = shop_developing(fix().then("seq 9000 > numbers.txt"));
        if !provable {
            let test = write_test("seq 9000 > probe.tmp && rm probe.tmp");
            let developer =
                reporting_tests(&format!("echo fixed > app.txt; seq 9000 > numbers.txt; {test}"), &["tests/new.sh"]);
            shop.configure(|settings| settings.agent = spec(&ScriptedAgent::developing(ticking(&developer))));
        }
        shop.repository.write("numbers.txt", numbers(1500));
        shop.repository.git(&["add", "numbers.txt"]);
        shop.repository.git(&["commit", "--message", "Add numbers", "numbers.txt"]);
        std::fs::write(shop.world.path("notes/survive"), "").unwrap();
        let disks = [&shop.repository.path, &shop.world.path("data")].map(|folder| SmallDisk::under(folder));
        shop.world.drops_root = true;
        Self { disks, shop, faults: 0 }
    }

    fn measure(&self, args: &[&str]) -> Length {
        let started = Instant::now();
        assert!(!run_and_kill(&self.shop, args, None, Duration::MAX));
        Length { ticks: self.shop.notes("ticks").lines().count(), duration: started.elapsed() }
    }

    /// Fills one of the disks at a random point of the command, and frees it once the command has ended.
    fn run_and_fill(&mut self, args: &[&str], length: Length, random: &mut fastrand::Rng) {
        let fuse = (random.u8(..4) > 0).then(|| random.usize(1..=length.ticks));
        let delay = if fuse.is_some() { Duration::MAX } else { length.duration.mul_f64(random.f64()) };
        let (which, free) = (random.usize(..2), random.choice([0, 0, 4, 8, 12, 24, 48, 96]).unwrap() << 10);
        let Self { disks, shop, faults } = self;
        let struck = run_and_strike(shop, args, fuse, delay, |mut process| {
            println!("{args:?}: disk {which} has {free} bytes free from tick {fuse:?}");
            disks[which].fill(free);
            wait_for("orchai to exit", || {
                let _ = std::fs::remove_file(shop.world.path("notes/held"));
                process.0.try_wait().unwrap()
            });
            assert_files_are_old_or_new(shop);
            disks[which].empty();
        });
        *faults += u64::from(struck);
    }

    /// Repeats a command, now with free space, until the ticket has this outcome and the branch this many commits.
    fn finish(&self, args: &[&str], outcome: &str, commits: &str) {
        let shop = &self.shop;
        let run = shop.world.run(args);
        assert_eq!(shop.show("T1")["outcome"], outcome, "{}", run.stderr);
        assert_eq!(shop.repository.git(&["rev-list", "--count", "main"]), commits);
        assert_files_are_old_or_new(shop);
    }
}

/// The checkout matches its branch, wherever that is, and the user's own changes are intact.
#[track_caller]
fn assert_files_are_old_or_new(shop: &Shop) {
    let user = &shop.repository;
    let files = (user.read("app.txt"), user.read("numbers.txt"));
    assert!([("bug\n".into(), numbers(1500)), ("fixed\n".into(), numbers(9000))].contains(&files), "{files:?}");
    assert_eq!(user.git(&["--no-optional-locks", "status", "--porcelain"]), "AM draft.txt");
    assert_eq!([user.git(&["show", ":draft.txt"]), user.read("draft.txt")], ["staged", "unstaged"]);
}

#[test]
fn a_ticket_comes_through_any_series_of_full_disks_whole() {
    series_of_full_disks(12, 1);
}

#[test]
#[ignore = "slow: run by `npm test -- --full`"]
fn five_hundred_full_disks() {
    series_of_full_disks(500, 2026);
}

fn series_of_full_disks(wanted: u64, seed: u64) {
    if !with_own_mounts() {
        return;
    }
    let (wanted, seed) = (setting("ORCHAI_TEST_DISK_FAULTS", wanted), setting("ORCHAI_TEST_SEED", seed));
    let mut random = fastrand::Rng::with_seed(seed);
    let calm = Cramped::new(true);
    let [run, apply, undo] = [&["run"][..], &APPLY, &UNDO].map(|args| calm.measure(args));

    let (mut faults, mut tickets) = (0, 0);
    while faults < wanted {
        let provable = tickets % 2 == 0;
        let mut cramped = Cramped::new(provable);
        // Later faults come sooner, as there is less left to do.
        for share in [1, 2, 3, 3, 4] {
            let length = Length { ticks: run.ticks / share, duration: run.duration / share as u32 };
            cramped.run_and_fill(&["run"], length, &mut random);
            let ticket = cramped.shop.show("T1");
            assert_ne!(ticket["status"], "Error", "{ticket:#}");
        }
        cramped.shop.world.json(&["run"]);
        let ticket = cramped.shop.show("T1");
        assert_eq!(ticket["evidence"], if provable { "proven" } else { "checks_pass" }, "{ticket:#}");
        assert_eq!(cramped.shop.changed_files(&ticket), "app.txt\nnumbers.txt\ntests/new.sh");
        assert_eq!(cramped.shop.fixed_file(&ticket, "numbers.txt") + "\n", numbers(9000));

        for _ in 0..2 {
            cramped.run_and_fill(&APPLY, apply, &mut random);
            cramped.finish(&APPLY, "applied", "3");
            cramped.run_and_fill(&UNDO, undo, &mut random);
            cramped.finish(&UNDO, "fix_ready", "2");
        }
        faults += cramped.faults;
        tickets += 1;
    }
    println!("{faults} full disks over {tickets} tickets, with seed {seed}");
}
