//! `kill -9`, or a full disk, anywhere. Set ORCHAI_TEST_KILLS, ORCHAI_TEST_DISK_FAULTS and ORCHAI_TEST_SEED for a
//! longer or another run.

use super::shop::*;
use crate::evidence::assert_evidence;
use crate::namespace::{SmallDisk, as_ordinary_user, with_own_mounts};
use crate::world::wait_for;
use orchai_core::model::ShellCommand;
use orchai_testkit::agent::{ScriptedAgent, answer};
use serde_json::{Value, json};
use std::time::{Duration, Instant};

/// Every effect is a git command, an agent or a project command, and each calls this before and after. The call whose
/// number is in `fuse` waits to be killed, and then goes no further. If there is a file `survive`, it continues.
const TICK: &str = r#"tick() {
  echo >> "$NOTES/ticks"
  [ "$(wc -l < "$NOTES/ticks")" = "$(cat "$NOTES/fuse" 2>/dev/null)" ] || return 0
  touch "$NOTES/held"; while [ -e "$NOTES/held" ]; do sleep 0.01; done; [ -e "$NOTES/survive" ] || exit 1
}"#;

pub fn ticking(script: &str) -> String {
    format!("{TICK}\ntick\n{script}\ncode=$?\ntick\nexit $code")
}

/// The developer appends, so work that is done twice shows.
fn shop_with_a_fuse() -> Shop {
    shop_developing("echo fixed >> app.txt")
}

fn shop_developing(change: &str) -> Shop {
    let paid = "echo $ORCHAI_ROLE >> \"$NOTES/paid\"";
    let analyst = format!("{paid}; {}", answer("Read.", &json!({"verdict": "fix", "summary": "Yes."})));
    let developer = reporting_tests(&format!("{paid}; {change}; {}", write_test(HONEST_TEST)), &["tests/new.sh"]);
    let reviewer = format!("{paid}; {}", answer("Good.", &json!({"verdict": "approve", "summary": "Good."})));
    let agent = ScriptedAgent::developing(ticking(&developer))
        .role("analyst", ticking(&analyst))
        .role("reviewer", ticking(&reviewer));
    let mut shop = Shop::new(agent);
    shop.configure(|settings| {
        settings.reviewer = Some(settings.agent.clone());
        settings.commands.setup = Some(ShellCommand::new(ticking("echo set up > generated.txt")));
        settings.commands.check = Some(ShellCommand::new(ticking("sh check.sh")));
    });
    put_fuse_in_git(&mut shop);
    shop.repository.write("draft.txt", "staged");
    shop.repository.git(&["add", "draft.txt"]);
    shop.repository.write("draft.txt", "unstaged");
    shop.add("The total is wrong");
    shop
}

pub fn put_fuse_in_git(shop: &mut Shop) {
    let path = shop.world.env[std::ffi::OsStr::new("PATH")].display().to_string();
    let notes = shell_quote(shop.world.path("notes").to_str().unwrap());
    crate::world::script(
        &shop.world.path("bin/git"),
        &format!("NOTES={notes}; PATH={path}\n{}", ticking("git \"$@\"")),
    );
    shop.world.set("PATH", format!("{}:{path}", shop.world.path("bin").display()));
}

/// Runs a command until the fuse burns or `delay` has passed, and kills it. False if it ended first.
pub fn run_and_kill(shop: &Shop, args: &[&str], fuse: Option<usize>, delay: Duration) -> bool {
    run_and_strike(shop, args, fuse, delay, drop)
}

/// Like [`run_and_kill`], but `strike` decides what happens to the process.
fn run_and_strike(
    shop: &Shop,
    args: &[&str],
    fuse: Option<usize>,
    delay: Duration,
    strike: impl FnOnce(Background),
) -> bool {
    let notes = shop.world.path("notes");
    std::fs::write(notes.join("ticks"), "").unwrap();
    std::fs::write(notes.join("fuse"), fuse.map(|fuse| fuse.to_string()).unwrap_or_default()).unwrap();
    let (mut process, started) = (shop.start(args), Instant::now());
    let killed = loop {
        if process.0.try_wait().unwrap().is_some() {
            break false;
        }
        if notes.join("held").exists() || started.elapsed() > delay {
            break true;
        }
        std::thread::sleep(Duration::from_millis(1));
    };
    if killed {
        strike(process);
    }
    std::fs::remove_file(notes.join("fuse")).unwrap();
    let _ = std::fs::remove_file(notes.join("held"));
    killed
}

fn count(ticket: &Value, kind: &str, status: &str) -> usize {
    ticket["steps"].as_array().unwrap().iter().filter(|step| step["kind"] == kind && step["status"] == status).count()
}

#[track_caller]
fn assert_whole(shop: &Shop, ticket: &Value) {
    assert_evidence(ticket, "proven", None);
    assert_eq!(shop.repository.git(&["branch", "--format=%(refname:short)"]), "main\norchai/T1");
    assert_eq!(
        (shop.changed_files(ticket), shop.fixed_file(ticket, "app.txt")),
        ("app.txt\ntests/new.sh".into(), "bug\nfixed".into())
    );
    assert_eq!(shop.repository.git(&["status", "--porcelain"]), "AM draft.txt");
    for (kind, role) in [("analyze", "analyst"), ("develop", "developer"), ("review", "reviewer")] {
        assert_eq!(count(ticket, kind, "succeeded"), 1, "{kind}");
        // A run is paid again only if it was interrupted before its answer was recorded.
        let cut_short = count(ticket, kind, "interrupted") + count(ticket, kind, "failed");
        assert!(shop.notes("paid").matches(role).count() <= 1 + cut_short, "{kind}: {:#}", ticket["steps"]);
    }
    assert_eq!(column(&shop.notifications(), "type").iter().filter(|kind| *kind == "FixReady").count(), 1);
}

pub fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

#[test]
fn a_ticket_comes_through_any_series_of_kills_whole() {
    series_of_kills(30, 1);
}

#[test]
#[ignore = "slow: run by `npm test -- --full`"]
fn five_hundred_kills() {
    series_of_kills(500, 2026);
}

fn series_of_kills(wanted: u64, seed: u64) {
    if !as_ordinary_user() {
        return;
    }
    let (wanted, seed) = (setting("ORCHAI_TEST_KILLS", wanted), setting("ORCHAI_TEST_SEED", seed));
    let mut random = fastrand::Rng::with_seed(seed);

    // An undisturbed run tells how many effects there are, and how long they take.
    let (calm, started) = (shop_with_a_fuse(), Instant::now());
    assert!(!run_and_kill(&calm, &["run"], None, Duration::MAX));
    let (ticks, duration) = (calm.notes("ticks").lines().count(), started.elapsed());
    assert_whole(&calm, &calm.show("T1"));

    let (mut kills, mut tickets) = (0, 0);
    while kills < wanted {
        let shop = shop_with_a_fuse();
        // Later kills come sooner, as there is less left to do.
        for share in [1, 2, 3, 3, 4] {
            let fuse = random.bool().then(|| random.usize(1..=ticks / share));
            let delay = if fuse.is_some() { Duration::MAX } else { duration.mul_f64(random.f64() / share as f64) };
            kills += u64::from(run_and_kill(&shop, &["run"], fuse, delay));
        }
        shop.world.json(&["run"]);
        if shop.show("T1")["error"]["code"] == "interrupted" {
            shop.ticket(&["retry", "T1", "--wait"]);
        }
        assert_whole(&shop, &shop.show("T1"));

        let apply = ["ticket", "apply", "T1", "--to", "main"];
        kills += u64::from(run_and_kill(&shop, &apply, None, duration.mul_f64(random.f64() / 6.0)));
        wait_for("the fix to be applied", || {
            shop.world.run(&apply);
            (shop.show("T1")["outcome"] == "applied").then_some(())
        });
        assert_eq!(shop.repository.git(&["rev-list", "--count", "main"]), "2");
        assert_eq!(shop.repository.git(&["status", "--porcelain"]), "AM draft.txt");
        assert_eq!(
            [shop.repository.git(&["show", ":draft.txt"]), shop.repository.read("draft.txt")],
            ["staged", "unstaged"]
        );
        tickets += 1;
    }
    println!("{kills} kills over {tickets} tickets, with {ticks} points to kill at, and seed {seed}");
}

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
        let mut shop = shop_developing("echo fixed > app.txt; seq 9000 > numbers.txt");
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

#[test]
fn an_answer_that_was_recorded_is_not_paid_for_again() {
    let mut shop = shop_with_a_fuse();
    // The first effect after the developer's last tick is the commit of its files.
    let developer = format!(
        "echo developer >> \"$NOTES/paid\"; {FIX}; echo $(($(wc -l < \"$NOTES/ticks\") + 1)) > \"$NOTES/fuse\""
    );
    shop.configure(|settings| {
        *settings = orchai_core::model::ProjectSettings {
            agent: spec(&ScriptedAgent::developing(developer)),
            reviewer: None,
            ..settings.clone()
        }
    });
    assert!(run_and_kill(&shop, &["run"], None, Duration::MAX));
    assert_eq!(shop.statuses(), ["Developing"]);
    shop.world.json(&["run"]);
    assert_eq!(
        (shop.notes("paid"), shop.fixed_file(&shop.show("T1"), "app.txt")),
        ("developer\n".into(), "fixed".into())
    );
}

#[test]
fn an_agent_run_is_tried_again_twice_and_what_each_left_is_kept() {
    let shop = Shop::new(ScriptedAgent::developing(format!(
        "echo >> \"$NOTES/tries\"; wc -l < \"$NOTES/tries\" >> app.txt; {HOLD}"
    )));
    shop.add("Heavy");
    for _ in 0..3 {
        let _killed = shop.start(&["run"]);
        shop.wait_until_held();
    }
    shop.world.json(&["run"]);
    assert_eq!(shop.show("T1")["error"]["code"], "interrupted");
    let refs = shop.repository.git(&["for-each-ref", "--format=%(refname)", "refs/orchai"]);
    let mut kept: Vec<_> = refs
        .lines()
        .filter(|name| name.contains("interrupted"))
        .map(|name| shop.repository.git(&["show", &format!("{name}:app.txt")]))
        .collect();
    kept.sort();
    assert_eq!(kept, ["bug\n1", "bug\n2", "bug\n3"]);

    shop.release();
    assert_eq!(shop.fixed_file(&shop.ticket(&["retry", "T1", "--wait"]), "app.txt"), "bug\n4");
}

#[test]
fn a_moved_repository_is_named_as_the_cause_and_the_ticket_continues_from_its_new_place() {
    let mut shop = Shop::new(ScriptedAgent::developing("echo more >> app.txt"));
    shop.solve();
    let moved = shop.world.path("moved");
    std::fs::rename(&shop.repository.path, &moved).unwrap();
    shop.repository.path = moved.clone();
    assert_eq!(shop.solve_exiting(3)["status"], "Pending");
    assert_eq!(shop.world.json(&["queue"])["pauses"][0]["error"]["code"], "repository_missing");

    shop.world.json(&["project", "set", "--path", moved.to_str().unwrap()]);
    shop.world.json(&["run"]);
    assert_eq!(shop.fixed_file(&shop.ticket(&["feedback", "T1", "Again", "--wait"]), "app.txt"), "bug\nmore\nmore");
    assert_eq!(shop.statuses(), ["Done", "Done"]);
}
