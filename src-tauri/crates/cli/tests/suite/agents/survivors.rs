//! However a run ends, none of its processes is left.

use super::bench::Bench;
use crate::world::until;
use crate::world::wait_for;
use orchai_core::ErrorCode;
use orchai_core::agents::AgentRequest;
use orchai_core::model::Role;
use orchai_testkit::agent::ScriptedAgent;
use rustix::process::{Pid, Signal, kill_process};
use std::process::Stdio;
use std::time::Duration;

/// Children that try every way to stay, all sleeping for a number of seconds that no other process has.
struct Brood(String);

impl Brood {
    const SIZE: usize = 4;

    fn new() -> Self {
        Self(format!("900.{}", fastrand::u64(..)))
    }

    /// Starts them, and then does `last` once a file named `go` exists.
    fn script(&self, last: &str) -> String {
        format!(
            "n={}; sleep $n & (setsid sleep $n &); (env -i setsid sh -c \"trap '' TERM HUP; exec /bin/sleep $n\" &)
             trap '' TERM; nohup sleep $n >/dev/null 2>&1 &
             until [ -e go ]; do sleep 0.05; done; {last}",
            self.0
        )
    }

    fn alive(&self) -> usize {
        let ending = format!("sleep\0{}\0", self.0);
        let processes = std::fs::read_dir("/proc").unwrap().flatten();
        let lines = processes.filter_map(|process| std::fs::read(process.path().join("cmdline")).ok());
        lines.filter(|line| line.ends_with(ending.as_bytes())).count()
    }

    async fn hatched(&self) {
        until("the children to start", || self.alive() >= Self::SIZE).await;
    }
}

async fn with_and_without_the_sandbox(test: impl AsyncFn(Bench, Brood)) {
    tokio::join!(test(Bench::new(true), Brood::new()), test(Bench::new(false), Brood::new()));
}

#[tokio::test]
async fn after_a_normal_end() {
    with_and_without_the_sandbox(async |bench, brood| {
        let request = bench.scripted(Role::Developer, &brood.script("echo Done"));
        let release = async {
            brood.hatched().await;
            bench.worktree.write("go", "");
        };
        let (outcome, ()) = tokio::join!(bench.run(&request), release);
        assert_eq!((&*outcome.answer.unwrap().report, brood.alive()), ("Done", 0));
        assert_eq!(std::fs::read_dir(bench.world.path("data/runs")).unwrap().count(), 0);
    })
    .await;
}

#[tokio::test]
async fn after_a_timeout() {
    with_and_without_the_sandbox(async |bench, brood| {
        let request =
            AgentRequest { timeout: Duration::from_secs(8), ..bench.scripted(Role::Developer, &brood.script("")) };
        let (outcome, ()) = tokio::join!(bench.run(&request), brood.hatched());
        assert_eq!((outcome.answer.unwrap_err().code, brood.alive()), (ErrorCode::Timeout, 0));
    })
    .await;
}

#[tokio::test]
async fn after_a_cancel() {
    with_and_without_the_sandbox(async |bench, brood| {
        let request = bench.scripted(Role::Developer, &brood.script(""));
        let cancel = async {
            brood.hatched().await;
            bench.cancel.cancel();
        };
        let (outcome, ()) = tokio::join!(bench.run(&request), cancel);
        assert_eq!((outcome.answer.unwrap_err().code, brood.alive()), (ErrorCode::Cancelled, 0));
    })
    .await;
}

#[tokio::test]
async fn after_the_run_is_dropped() {
    with_and_without_the_sandbox(async |bench, brood| {
        let request = bench.scripted(Role::Developer, &brood.script(""));
        tokio::select! {
            outcome = bench.run(&request) => panic!("{outcome:?}"),
            () = brood.hatched() => {}
        }
        wait_for("the children to end", || (brood.alive() == 0).then_some(()));
    })
    .await;
}

#[tokio::test]
async fn a_run_is_asked_to_end_before_it_is_killed() {
    with_and_without_the_sandbox(async |bench, _| {
        let request =
            bench.scripted(Role::Developer, "trap 'echo > asked; exit' TERM; echo ready; while :; do sleep 1; done");
        let cancel = async {
            bench.logged("ready").await;
            bench.cancel.cancel();
        };
        tokio::join!(bench.run(&request), cancel);
        assert!(bench.worktree.path.join("asked").exists());
    })
    .await;
}

fn after_orchai_gets(signal: Signal) {
    let runs = ["on", "off"].map(|sandbox| {
        let (bench, brood) = (Bench::new(true), Brood::new());
        let agent = ScriptedAgent::developing("").role("analyst", brood.script("")).command_line();
        let repository = bench.repository.path.to_str().unwrap();
        bench.world.json(&["project", "add", repository, "--agent", &agent, "--sandbox", sandbox]);
        let mut solve = bench.world.command(&["solve", "--title", "Stay"]);
        let mut solve = solve.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        wait_for("the children to start", || (brood.alive() == Brood::SIZE).then_some(()));
        kill_process(Pid::from_child(&solve), signal).unwrap();
        solve.wait().unwrap();
        (bench, brood)
    });
    for (bench, brood) in runs {
        let folders = || std::fs::read_dir(bench.world.path("data/runs")).unwrap().count();
        wait_for("the run to be cleared away", || (brood.alive() + folders() == 0).then_some(()));
    }
}

#[test]
fn after_orchai_is_asked_to_quit() {
    after_orchai_gets(Signal::TERM);
}

#[test]
fn after_orchai_is_killed() {
    after_orchai_gets(Signal::KILL);
}
