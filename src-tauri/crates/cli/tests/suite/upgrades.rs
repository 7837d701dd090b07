//! The program of release 0.1.0 leaves tickets in each state, and this version continues from there.
//!
//! `npm test -- --full` builds that program from the repository's history.

use crate::architect::job::{Crew, Delivery, Job, log_in};
use crate::pipeline::shop::{FIX, HOLD, Shop, column, honest};
use crate::releases::{answers, assert_keeps, releases, with_present_tables, world_with};
use crate::world::ORCHAI;
use orchai_testkit::agent::{ScriptedAgent, answer};
use orchai_testkit::github::DEVELOPER;
use orchai_testkit::repository::Repository;
use serde_json::{Value, json};
use std::path::Path;
use std::process::Stdio;

/// Replaces the shop's data folder with one that release 0.1.0 makes, and has that release run its commands.
fn downgrade(shop: &mut Shop, agent: &ScriptedAgent) {
    std::fs::remove_dir_all(shop.world.path("data")).unwrap();
    shop.world.program = Path::new(ORCHAI).parent().unwrap().join("../releases/0.1.0/target/debug/orchai");
    let [path, notes] = [&shop.repository.path, &shop.world.path("notes")].map(|path| path.display().to_string());
    let agent = agent.command_line();
    shop.world.json(&["project", "add", &path, "--agent", &agent, "--check", "sh check.sh", "--writable", &notes]);
}

fn old_shop(agent: impl Fn() -> ScriptedAgent) -> Shop {
    let mut shop = Shop::new(agent());
    downgrade(&mut shop, &agent());
    shop
}

fn old_job(delivery: Delivery) -> Job {
    let mut job = Job::new(delivery, Crew::default());
    downgrade(&mut job.shop, &Crew::default().agent());
    if job.on_github {
        log_in(&job.shop, &job.hub, DEVELOPER);
    }
    job
}

/// Switches to this version, which must print of every ticket what the release printed.
fn upgrade(shop: &mut Shop) {
    let ids = column(&shop.ticket(&["list"]), "id");
    let shown = |shop: &Shop| Value::from_iter(ids.iter().map(|id| shop.show(id)));
    let before = shown(shop);
    shop.world.program = ORCHAI.into();
    assert_keeps(&before, &shown(shop), "ticket show");
}

#[test]
#[ignore = "needs release 0.1.0, which `npm test -- --full` builds"]
fn tickets_that_were_queued_or_interrupted_in_a_step_continue() {
    let mut shop = old_shop(|| ScriptedAgent::developing(format!("{HOLD}; {}", honest())));
    shop.add("Interrupted");
    shop.add("Queued");
    let run = shop.start(&["run"]);
    shop.wait_until_held();
    drop(run);
    upgrade(&mut shop);
    assert_eq!(shop.statuses(), ["Developing", "Pending"]);

    shop.release();
    shop.world.json(&["run"]);
    assert_eq!(column(&shop.ticket(&["list"]), "evidence"), ["proven", "proven"]);
    let steps = ["succeeded", "succeeded", "interrupted", "succeeded", "succeeded"];
    assert_eq!(column(&shop.show("T1")["steps"], "status"), steps);
}

#[test]
#[ignore = "needs release 0.1.0, which `npm test -- --full` builds"]
fn an_applied_fix_with_a_port_and_an_earlier_attempt_can_be_undone_and_applied_again() {
    let mut shop = old_shop(|| ScriptedAgent::developing(FIX).role("resolver", "echo fixed for stable > app.txt"));
    let user = Repository::at(&shop.repository.path);
    user.git(&["switch", "--create", "stable"]);
    user.commit("Diverge", &[("app.txt", "stable bug\n")]);
    user.git(&["switch", "main"]);
    shop.solve();
    shop.ticket(&["restart", "T1", "--wait"]);
    shop.ticket(&["resolve", "T1", "--to", "stable", "--wait"]);
    shop.ticket(&["apply", "T1", "--to", "main"]);
    upgrade(&mut shop);

    let attempts = shop.show("T1")["attempts"].take();
    assert_eq!(attempts[2]["purpose"], json!({"kind": "port", "of_attempt": attempts[1]["id"], "branch": "stable"}));
    shop.ticket(&["undo", "T1"]);
    assert_eq!((user.read("app.txt").as_str(), &shop.show("T1")["outcome"]), ("bug\n", &json!("fix_ready")));
    shop.ticket(&["apply", "T1", "--to", "main", "--to", "stable"]);
    assert_eq!(
        ["main", "stable"].map(|branch| user.git(&["show", &format!("{branch}:app.txt")])),
        ["fixed", "fixed for stable"]
    );
}

#[test]
#[ignore = "needs release 0.1.0, which `npm test -- --full` builds"]
fn tickets_that_asked_failed_or_were_cancelled_continue() {
    let question = answer("Which?", &json!({"verdict": "need_info", "summary": "Which total?"}));
    let fix = answer("Found.", &json!({"verdict": "fix", "summary": "Found."}));
    let analyst =
        format!(r#"[ -e "$NOTES/go" ] || case $prompt in *Asks*) {question}; exit;; *) exit 1;; esac; {fix}"#);
    let mut shop = old_shop(|| ScriptedAgent::developing(FIX).role("analyst", &analyst));
    ["Asks", "Fails", "Cancelled"].into_iter().for_each(|title| shop.add(title));
    shop.ticket(&["cancel", "T3"]);
    shop.world.json(&["run"]);
    upgrade(&mut shop);
    assert_eq!(shop.statuses(), ["NeedsInput", "Error", "Cancelled"]);

    shop.release();
    shop.ticket(&["feedback", "T1", "The last one."]);
    shop.ticket(&["retry", "T2"]);
    shop.ticket(&["retry", "T3"]);
    shop.world.json(&["run"]);
    assert_eq!(column(&shop.ticket(&["list"]), "outcome"), ["fix_ready"; 3]);
}

#[test]
#[ignore = "needs release 0.1.0, which `npm test -- --full` builds"]
fn a_ticket_that_waited_on_its_subtasks_continues() {
    for delivery in [Delivery::Local, Delivery::Github] {
        let mut job = old_job(delivery);
        job.architect(3, &[]);
        upgrade(&mut job.shop);
        job.architect(0, &["--orchestrate"]);
        job.assert_one_result();
        assert_eq!(job.landed(), ["Export-1.txt", "Export-2.txt"]);
    }
}

#[test]
#[ignore = "needs release 0.1.0, which `npm test -- --full` builds"]
fn a_ticket_with_an_open_pull_request_ends_when_that_is_merged() {
    let mut job = old_job(Delivery::Github);
    job.architect(0, &["--orchestrate"]);
    upgrade(&mut job.shop);
    let pull = job.pull_of("Export").number;
    job.hub.merge(pull);
    job.shop.world.json(&["run"]);
    assert_eq!((&job.shop.show("1")["outcome"], job.pulls_into("main").len()), (&json!("merged"), 1));
}

/// Kills the program at ever later moments of its start, until a start gets through the migration.
#[test]
fn a_kill_during_the_migration_loses_nothing() {
    let release = releases().join("0.1.0");
    let then: Value = serde_json::from_slice(&std::fs::read(release.join("answers.json")).unwrap()).unwrap();
    let world = world_with(&release);
    let schema = || {
        let db = rusqlite::Connection::open(world.path("data/orchai.db")).unwrap();
        db.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0)).unwrap()
    };
    let mut delay = std::time::Duration::ZERO;
    while schema() == 1 {
        let _ = std::fs::remove_file(world.path("data/orchai.lock"));
        let mut child = world.command(&["ticket", "list"]).stdout(Stdio::null()).spawn().unwrap();
        // The lock file is made just before the backup and the migration.
        while !world.path("data/orchai.lock").exists() && child.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        std::thread::sleep(delay);
        child.kill().unwrap();
        child.wait().unwrap();
        delay = delay.mul_f64(1.1) + std::time::Duration::from_millis(1);
        assert!(delay.as_secs() < 10, "no start gets through the migration");
    }
    assert_keeps(&with_present_tables(then), &answers(&world), "after the kills");
}
