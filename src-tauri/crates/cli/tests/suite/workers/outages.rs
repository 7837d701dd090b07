//! A job outlives the engine and the link, and is never paid for twice.

use super::for_each_kind;
use super::remote::{Kind, Remote, paid};
use crate::pipeline::shop::*;
use crate::world::{files_holding, wait_for};
use orchai_testkit::agent::ScriptedAgent;
use serde_json::{Value, json};

for_each_kind!(
    a_job_finishes_without_the_engine_and_is_collected_later,
    a_cancel_is_delivered_when_the_link_returns,
    a_lost_host_or_pod_is_an_interrupted_try,
);

/// Returns once the developer is held on the worker.
fn held(kind: Kind) -> (Shop, Remote, Background) {
    let mut shop = Shop::checked(ScriptedAgent::developing(paid(&format!("echo first-words; {HOLD}; {}", honest()))));
    let remote = Remote::for_shop(kind, &mut shop);
    shop.add("The total is wrong");
    let engine = shop.start(&["run"]);
    shop.wait_until_held();
    wait_for("live output", || logs(&shop).contains("first-words").then_some(()));
    (shop, remote, engine)
}

fn logs(shop: &Shop) -> String {
    shop.world.run(&["ticket", "logs", "T1"]).stdout
}

fn developer_steps(ticket: &Value) -> Vec<String> {
    let steps = ticket["steps"].as_array().unwrap().iter().filter(|step| step["kind"] == "develop");
    column(&Value::from_iter(steps.cloned()), "status")
}

fn wait_until_no_job_runs(remote: &Remote) {
    wait_for("the job to end", || remote.running_jobs().is_empty().then_some(()));
}

/// Resumes, so that the test need not wait for the end of the worker's pause.
fn finish(shop: &Shop) -> Value {
    shop.world.json(&["queue", "resume"]);
    shop.world.json(&["run"]);
    shop.show("T1")
}

fn a_job_finishes_without_the_engine_and_is_collected_later(kind: Kind) {
    let (shop, remote, engine) = held(kind);
    drop(engine);
    let worktree = shop.show("T1")["worktree_path"].as_str().unwrap().to_owned();
    std::fs::write(format!("{worktree}/mine.txt"), "written meanwhile\n").unwrap();
    remote.network().cut();
    shop.release();
    wait_until_no_job_runs(&remote);

    let queue = shop.world.json_exiting(3, &["run"]);
    assert_eq!([&queue["pauses"][0]["reason"], &queue["pauses"][0]["name"]], ["worker", "build"]);
    assert!(shop.world.run(&["ticket", "show", "T1"]).stdout.contains("can't be reached"));
    remote.network().restore();
    let ticket = finish(&shop);
    assert_eq!((&ticket["evidence"], developer_steps(&ticket)), (&json!("proven"), vec!["succeeded".to_owned()]));
    assert_eq!(shop.notes("paid"), "developer on worker\n");
    assert_eq!(shop.changed_files(&ticket), "app.txt\nmine.txt\ntests/new.sh");
    assert_eq!(logs(&shop).matches("first-words").count(), 1);
    remote.assert_nothing_left(&shop);
}

fn a_cancel_is_delivered_when_the_link_returns(kind: Kind) {
    let (shop, remote, mut engine) = held(kind);
    remote.network().cut();
    assert_eq!(engine.exit_code(), 3);
    assert_eq!(shop.ticket(&["cancel", "T1"])["status"], "Cancelled");
    assert_eq!(remote.running_jobs().len(), 1);

    remote.network().restore();
    assert_eq!(finish(&shop)["status"], "Cancelled");
    remote.assert_nothing_left(&shop);
}

fn a_lost_host_or_pod_is_an_interrupted_try(kind: Kind) {
    let (shop, mut remote, mut engine) = held(kind);
    remote.lose();
    wait_for("a second run", || {
        (shop.notes("paid").lines().count() == 2 || engine.0.try_wait().unwrap().is_some()).then_some(())
    });
    shop.release();
    engine.exit_code();
    let ticket = finish(&shop);
    assert_eq!(ticket["evidence"], "proven");
    assert_eq!(developer_steps(&ticket), ["interrupted", "succeeded"]);
    remote.assert_nothing_left(&shop);
}

#[test]
fn a_job_that_is_lost_three_times_fails_its_ticket_and_a_retry_continues() {
    let (shop, remote, mut engine) = held(Kind::Ssh);
    for time in 1..=3 {
        assert!(remote.kill_jobs());
        if time < 3 {
            shop.wait_until_held();
        }
    }
    engine.exit_code();
    let ticket = shop.show("T1");
    assert_eq!([&ticket["status"], &ticket["error"]["code"]], ["Error", "job_lost"]);
    remote.assert_nothing_left(&shop);
    shop.release();
    shop.ticket(&["retry", "T1"]);
    assert_eq!(finish(&shop)["evidence"], "proven");
}

#[test]
fn a_lost_job_is_still_reported_if_the_engine_dies_before_it_records_the_loss() {
    let (shop, remote, engine) = held(Kind::Ssh);
    let database = rusqlite::Connection::open(shop.world.path("data/orchai.db")).unwrap();
    let refuse = "CREATE TRIGGER refuse BEFORE UPDATE ON steps WHEN NEW.status = 'interrupted'
        BEGIN SELECT raise(ABORT, 'no'); END";
    database.execute_batch(refuse).unwrap();
    assert!(remote.kill_jobs());
    wait_for("the refusal", || files_holding(&shop.world.path("data/logs"), "could not record the ticket").pop());
    drop(engine);
    database.execute_batch("DROP TRIGGER refuse").unwrap();

    shop.release();
    let ticket = finish(&shop);
    let first = ticket["steps"].as_array().unwrap().iter().find(|step| step["kind"] == "develop").unwrap();
    assert_eq!([&first["error"]["code"], &ticket["evidence"]], ["job_lost", "proven"]);
    remote.assert_nothing_left(&shop);
}

#[test]
fn a_cancel_stops_the_job_at_once_with_an_engine_or_without() {
    let (shop, remote, mut engine) = held(Kind::Ssh);
    shop.ticket(&["cancel", "T1"]);
    assert_eq!((engine.exit_code(), developer_steps(&shop.show("T1"))), (0, vec!["cancelled".to_owned()]));
    remote.assert_nothing_left(&shop);

    shop.ticket(&["retry", "T1"]);
    let engine = shop.start(&["run"]);
    shop.wait_until_held();
    drop(engine);
    shop.ticket(&["cancel", "T1"]);
    remote.assert_nothing_left(&shop);
}

#[test]
fn edits_made_here_that_conflict_with_the_job_s_are_saved_under_a_ref() {
    let (shop, _remote, mut engine) = held(Kind::Ssh);
    std::fs::write(format!("{}/app.txt", shop.show("T1")["worktree_path"].as_str().unwrap()), "mine\n").unwrap();
    shop.release();
    assert_eq!(engine.exit_code(), 0);
    assert_eq!(shop.fixed_file(&shop.show("T1"), "app.txt"), "fixed");
    let kept = shop.repository.git(&["for-each-ref", "--format=%(refname)", "refs/orchai/kept"]);
    assert_eq!(shop.repository.git(&["show", &format!("{kept}:app.txt")]), "mine");
    assert!(logs(&shop).contains(&kept));
}

#[test]
fn work_waits_for_an_unreachable_worker_or_goes_to_another_and_never_runs_here() {
    let mut shop = Shop::checked(ScriptedAgent::developing(paid(&honest())));
    let away = Remote::for_shop(Kind::Ssh, &mut shop);
    away.save(&shop, "away", &[]);
    away.network().cut();
    shop.configure(|settings| settings.workers = vec!["away".into()]);
    assert_eq!(shop.solve_exiting(3)["status"], "Pending");
    shop.world.json(&["queue", "resume"]);
    shop.world.json_exiting(3, &["run"]);
    assert_eq!(column(&shop.show("T1")["steps"], "status"), ["deferred"]);
    assert_eq!(shop.world.json(&["worker", "list"])[0]["problem"]["code"], "worker_unavailable");

    let remote = Remote::for_shop(Kind::Ssh, &mut shop);
    shop.configure(|settings| settings.workers = vec!["away".into(), "build".into()]);
    let ticket = finish(&shop);
    assert_eq!(
        (&ticket["evidence"], column(&ticket["steps"], "worker")),
        (&json!("proven"), vec!["build".to_owned(); 4])
    );
    assert_eq!(shop.notes("paid"), "developer on worker\n");
    remote.assert_nothing_left(&shop);
}

#[test]
fn a_result_that_names_another_commit_is_not_used() {
    let (shop, mut remote, engine) = held(Kind::Ssh);
    drop(engine);
    shop.release();
    wait_until_no_job_runs(&remote);
    let other = shop.repository.git(&["commit-tree", "HEAD^{tree}", "-m", "Unrelated"]);
    let job = std::fs::read_dir(remote.sshd().data().join("jobs")).unwrap().map(|entry| entry.unwrap().path());
    for file in job.map(|job| job.join("result.json")) {
        let mut result: Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
        result["output"]["Ok"]["commit"] = json!(other);
        std::fs::write(file, result.to_string()).unwrap();
    }
    let ticket = finish(&shop);
    assert_eq!(ticket["status"], "Error");
    assert!(ticket["error"]["message"].as_str().unwrap().contains("not on top of the commit that was sent"));
    remote.assert_nothing_left(&shop);
}

#[test]
fn the_files_of_a_cut_upload_are_not_used_when_the_job_is_sent_again() {
    let (shop, mut remote, mut engine) = held(Kind::Ssh);
    let data = remote.sshd().data();
    let mut jobs = std::fs::read_dir(data.join("jobs")).unwrap().map(|entry| entry.unwrap().path());
    let running = jobs.find(|job| job.join("began").exists() && !job.join("result.json").exists()).unwrap();
    let request: Value = serde_json::from_slice(&std::fs::read(running.join("request.json")).unwrap()).unwrap();
    shop.release();
    assert_eq!(engine.exit_code(), 0);

    // The worker has the code by now, so the second call brings no pack.
    remote.world.set("ORCHAI_HOME", &data);
    let start = |files: Value, bytes: &str| {
        let call = json!({"start": {"id": "again", "request": request, "files": files}});
        remote.world.run_with_input(&["--serve-jobs"], &format!("{call}\n{bytes}"))
    };
    start(json!([{"name": "code.pack", "size": 1000, "is_executable": false}]), "PACK");
    assert!(data.join("jobs/again/files/code.pack").exists());
    start(json!([]), "");
    let result = wait_for("the result", || std::fs::read(data.join("jobs/again/result.json")).ok());
    let result: Value = serde_json::from_slice(&result).unwrap();
    assert!(result["output"]["Ok"]["commit"].is_string(), "{result}");
}

#[test]
#[ignore = "slow: run by `npm test -- --full`"]
fn a_link_that_goes_silent_is_noticed_and_opened_again() {
    let (shop, remote, mut engine) = held(Kind::Ssh);
    remote.network().freeze();
    shop.release();
    engine.exit_code();
    assert_eq!((&finish(&shop)["evidence"], shop.notes("paid")), (&json!("proven"), "developer on worker\n".into()));
}
