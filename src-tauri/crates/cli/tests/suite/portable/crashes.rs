//! `kill -9`, anywhere. Set ORCHAI_TEST_KILLS and ORCHAI_TEST_SEED for a longer or another run.

use crate::pipeline::shop::*;
use crate::world::wait_for;
use orchai_core::model::ShellCommand;
use orchai_core::process::platform::{LockMode, try_lock};
use orchai_testkit::agent::*;
use serde_json::{Value, json};
use std::time::{Duration, Instant};

/// Every effect is a git command, an agent or a project command, and each calls this before and after. The call whose
/// number is in `fuse` waits to be killed, and then goes no further. If there is a file `survive`, it continues.
const TICK: &str = r#"tick() {
  echo >> "$NOTES/ticks"
  [ "$(($(wc -l < "$NOTES/ticks")))" = "$(cat "$NOTES/fuse" 2>/dev/null)" ] || return 0
  touch "$NOTES/held"; while [ -e "$NOTES/held" ]; do sleep 0.01; done; [ -e "$NOTES/survive" ] || exit 1
}"#;

pub fn ticking(script: &str) -> String {
    format!("{TICK}\ntick\n{script}\ncode=$?\ntick\nexit $code")
}

/// Like [`ticking`], for an agent.
fn with_ticks(script: Script) -> Script {
    let burn =
        write("notes/held", "").then(wait_until(!exists("notes/held"))).then(when(!exists("notes/survive"), exit(1)));
    let tick = append("notes/ticks", "\n").then(when(equal("<lines:notes/ticks>", "<file:notes/fuse>"), burn));
    tick.clone().then(script).then(tick)
}

/// The developer appends, so work that is done twice shows.
fn shop_with_a_fuse() -> Shop {
    shop_developing(append("app.txt", "fixed\n"))
}

pub fn shop_developing(change: Script) -> Shop {
    let paid = |script| with_ticks(append("notes/paid", "<env:ORCHAI_ROLE>\n").then(script));
    let agent = ScriptedAgent::developing(paid(change.then(add_test())))
        .role("analyst", paid(reply("Read.", &json!({"verdict": "fix", "summary": "Yes."}))))
        .role("reviewer", paid(reply("Good.", &json!({"verdict": "approve", "summary": "Good."}))));
    let mut shop = Shop::new(agent);
    shop.configure(|settings| {
        settings.reviewer = Some(settings.agent.clone());
        settings.commands.setup = Some(ShellCommand::new(ticking("echo set up > generated.txt")));
        settings.commands.check = Some(ShellCommand::new(ticking("sh check.sh")));
    });
    #[cfg(unix)]
    put_fuse_in_git(&mut shop);
    shop.repository.write("draft.txt", "staged");
    shop.repository.git(&["add", "draft.txt"]);
    shop.repository.write("draft.txt", "unstaged");
    shop.add("The total is wrong");
    shop
}

/// On Windows a script can't stand in for git. There, only the kills at random moments fall between git commands.
#[cfg(unix)]
pub fn put_fuse_in_git(shop: &mut Shop) {
    let path = shop.world.search_path();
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
pub fn run_and_strike(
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
    #[cfg(target_os = "linux")]
    if !crate::namespace::as_ordinary_user() {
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

#[test]
#[cfg(unix)]
fn an_answer_that_was_recorded_is_not_paid_for_again() {
    let mut shop = shop_with_a_fuse();
    // The first effect after the developer's last tick is the commit of its files.
    let next_tick = write("notes/next", "<file:notes/ticks>\n").then(write("notes/fuse", "<lines:notes/next>"));
    let developer = append("notes/paid", "developer\n").then(fix()).then(next_tick);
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
    let count_try = append("notes/tries", "\n").then(append("app.txt", "<lines:notes/tries>\n"));
    let shop = Shop::new(ScriptedAgent::developing(count_try.then(hold())));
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
    let mut shop = Shop::new(ScriptedAgent::developing(append("app.txt", "more\n")));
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

#[test]
fn the_move_of_a_branch_keeps_its_lock_and_finishes_after_orchai_is_killed() {
    let shop =
        Shop::new(ScriptedAgent::developing(fix().then(write("held.txt", "1\n")).then(write("last.txt", "2\n"))));
    shop.solve();
    // This filter pauses git between two of the fix's files.
    let (user, filter) = (&shop.repository, hold().then(Step::Print("<prompt>".into())));
    user.write(".git/info/attributes", "held.txt filter=slow\n");
    user.git(&["config", "filter.slow.smudge", &filter.command_line()]);
    let apply = shop.start(&["ticket", "apply", "T1", "--to", "main"]);
    shop.wait_until_held();
    drop(apply);

    let mut locks = std::fs::read_dir(shop.world.path("data/locks")).unwrap().map(Result::unwrap);
    let lock = locks.find(|lock| lock.file_name().to_string_lossy().starts_with("branches-")).unwrap();
    let is_locked = try_lock(&lock.path(), LockMode::Shared).unwrap().is_none();
    let halfway = (user.read("app.txt"), user.path.join("last.txt").exists());
    // The recovery has to wait for the helper, rather than take back files that are still being written.
    let api = shop.world.api();
    let recovery = orchai_core::worktrees::reconcile(api.context());
    block_on(async { tokio::join!(recovery, async { shop.release() }) }).0.unwrap();

    assert_eq!((is_locked, halfway), (true, ("fixed\n".into(), false)));
    let ticket = shop.show("T1");
    assert_eq!(ticket["outcome"], "applied");
    assert_eq!(column(&ticket["applications"], "new_commit"), [user.git(&["rev-parse", "main"])]);
    assert_eq!(
        [user.read("held.txt"), user.read("last.txt"), user.git(&["status", "--porcelain"])],
        ["1\n", "2\n", ""]
    );
}
