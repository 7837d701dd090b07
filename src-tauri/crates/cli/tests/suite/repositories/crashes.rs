//! A branch move that is interrupted. A filter pauses git between two of the fix's files.

use super::bench::{Bench, Work, refused};
use crate::world::{script, wait_for};
use orchai_core::model::{ApplicationState, Outcome};
use orchai_core::{ErrorCode, store, worktrees};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use std::process::{Child, Stdio};

/// The fix changes `app.txt`, then `notes.txt`, then adds `src/new.txt`. Writing `notes.txt` runs `filter`.
async fn with_filter(filter: &str) -> (Bench, Work) {
    let bench = Bench::new().await;
    let work = bench.fix_of(&[("app.txt", "fixed\n"), ("notes.txt", "changed\n"), ("src/new.txt", "new\n")]).await;
    let once = format!("cd '{}'\nif mkdir once 2>/dev/null; then\n{filter}\nfi\ncat", bench.world.path("").display());
    let filter = script(&bench.world.path("filter"), &once);
    bench.user.write(".git/info/attributes", "notes.txt filter=slow\n");
    bench.user.git(&["config", "filter.slow.smudge", &format!("exec '{}'", filter.display())]);
    bench.user.git(&["config", "filter.slow.clean", "cat"]);
    bench.user.git(&["config", "filter.slow.required", "true"]);
    (bench, work)
}

/// The processes of an application that stands still halfway.
struct Halfway {
    orchai: Child,
    helper: Pid,
    git: Pid,
}

async fn halfway() -> (Bench, Work, Halfway) {
    let wait = "echo $PPID $(ps -o ppid= -p $PPID) > pids.new; mv pids.new pids\nwhile [ -d once ] && [ ! -e go ]; do sleep 0.05; done";
    let (bench, work) = with_filter(wait).await;
    let mut command = bench.world.command(&["ticket", "apply", "1234", "--to", "main"]);
    let orchai = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let pids = wait_for("git to reach the filter", || std::fs::read_to_string(bench.world.path("pids")).ok());
    let pids: Vec<_> = pids.split_whitespace().map(|pid| Pid::from_raw(pid.parse().unwrap()).unwrap()).collect();
    assert_eq!(bench.user.read("app.txt"), "fixed\n");
    assert!(!bench.user.path.join("src/new.txt").exists());
    (bench, work, Halfway { orchai, helper: pids[1], git: pids[0] })
}

impl Halfway {
    fn kill_orchai(&mut self) {
        self.orchai.kill().unwrap();
        self.orchai.wait().unwrap();
    }
}

fn assert_applied(bench: &Bench, work: &Work) {
    let applications = bench.api.list_applications(&work.ticket.id).unwrap();
    let recorded: Vec<_> = applications.into_iter().map(|it| (it.state, it.new_commit)).collect();
    assert_eq!(recorded, [(ApplicationState::Applied, bench.user.git(&["rev-parse", "main"]).into())]);
    assert_eq!(bench.outcome(work), Some(Outcome::Applied));
    assert_eq!(bench.user.read("src/new.txt"), "new\n");
    assert_eq!(bench.user.git(&["status", "--porcelain"]), "");
}

#[tokio::test]
async fn a_move_whose_helper_is_killed_too_is_finished_at_the_next_start() {
    let (bench, work, mut halfway) = halfway().await;
    halfway.kill_orchai();
    kill_process(halfway.helper, Signal::KILL).unwrap();
    wait_for("the branch to be unlocked", || (!bench.user.path.join(".git/HEAD.lock").exists()).then_some(()));
    let go = async { std::fs::write(bench.world.path("go"), "").unwrap() };
    tokio::join!(worktrees::reconcile(bench.cx()), go).0.unwrap();
    assert_applied(&bench, &work);
}

/// As a power cut would, except for the locks of the branch, which git's other process still gets to remove.
async fn cut_off() -> (Bench, Work) {
    let (bench, work, mut halfway) = halfway().await;
    halfway.kill_orchai();
    kill_process(halfway.helper, Signal::KILL).unwrap();
    kill_process_group(halfway.git, Signal::KILL).unwrap();
    wait_for("the branch to be unlocked", || (!bench.user.path.join(".git/HEAD.lock").exists()).then_some(()));
    (bench, work)
}

fn alerts(bench: &Bench) -> String {
    let read =
        |db: &store::Db| Ok(db.query_row("SELECT group_concat(message) FROM notifications", (), |row| row.get(0))?);
    bench.cx().store.read(read).unwrap()
}

#[tokio::test]
async fn half_written_files_are_taken_back_and_the_stale_lock_is_named() {
    let (bench, work) = cut_off().await;
    worktrees::reconcile(bench.cx()).await.unwrap();

    assert_eq!(bench.user.read("app.txt") + &bench.user.read("notes.txt"), "bug\nnotes\n");
    assert_eq!(bench.api.list_applications(&work.ticket.id).unwrap(), []);
    assert!(alerts(&bench).contains(".git/index.lock"), "{}", alerts(&bench));

    std::fs::remove_file(bench.user.path.join(".git/index.lock")).unwrap();
    bench.apply(&work, "main").await.unwrap();
    assert_applied(&bench, &work);
}

#[tokio::test]
async fn what_the_user_wrote_after_the_crash_is_not_taken_back() {
    let (bench, _work) = cut_off().await;
    bench.user.write("app.txt", "fixed, and improved\n");
    bench.user.write("src/new.txt", "my own\n");
    worktrees::reconcile(bench.cx()).await.unwrap();
    assert_eq!(bench.user.read("app.txt") + &bench.user.read("src/new.txt"), "fixed, and improved\nmy own\n");
    assert!(alerts(&bench).contains("git status"), "{}", alerts(&bench));
}

#[tokio::test]
async fn a_full_disk_halfway_leaves_the_checkout_as_it_was() {
    let (bench, work) = with_filter("echo 'write: No space left on device' >&2; exit 1").await;
    bench.refuses(&work, "main", ErrorCode::DiskFull, "Free some space").await;
    assert_eq!(bench.user.git(&["status", "--porcelain"]), "");
    bench.apply(&work, "main").await.unwrap();
    assert_applied(&bench, &work);
}

#[tokio::test]
async fn files_that_could_only_be_written_in_part_are_taken_back() {
    let mut bench = Bench::new().await;
    let long = "a long file\n".repeat(10_000);
    let work = bench.fix_of(&[("app.txt", "fixed\n"), ("notes.txt", &long), ("src/new.txt", &long)]).await;
    bench.before_git("case \"$*\" in *' read-tree -m -u '*) trap '' XFSZ; ulimit -f 16;; esac");
    bench.refuses(&work, "main", ErrorCode::Git, "notes.txt").await;
}

#[tokio::test]
async fn a_record_that_a_crash_left_behind_is_matched_to_the_branch() {
    let bench = Bench::new().await;
    let work = bench.fix().await;
    let application = bench.apply(&work, "main").await.unwrap();
    let crash_in = async |state: &str| {
        bench.cx().store.write(|db| Ok(db.execute("UPDATE applications SET state = ?", [state])?)).unwrap();
        worktrees::reconcile(bench.cx()).await.unwrap();
        bench.api.list_applications(&work.ticket.id).unwrap().pop().map(|it| it.state)
    };
    bench.user.commit("Later", &[]);
    assert_eq!(crash_in("applying").await, Some(ApplicationState::Applied));

    bench.user.git(&["reset", "--hard", "HEAD~"]);
    bench.user.write("app.txt", "in the way\n");
    refused(bench.api.undo_application(&application.id).await, ErrorCode::LocalChanges, "app.txt");
    assert_eq!(crash_in("undoing").await, Some(ApplicationState::Applied));
    assert_eq!(bench.user.read("app.txt"), "in the way\n");

    bench.user.git(&["reset", "--hard", "HEAD~"]);
    assert_eq!(crash_in("undoing").await, Some(ApplicationState::Undone));
    assert_eq!(crash_in("applying").await, None);
    assert_eq!(bench.user.git(&["status", "--porcelain"]), "");
}
