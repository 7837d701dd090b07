//! Taking a fix off a branch.

use super::bench::{Bench, refused, to};
use orchai_core::ErrorCode;
use orchai_core::model::{ApplicationState, ApplyRequest, Outcome, WorktreeStatus};

#[tokio::test]
async fn undo_keeps_the_staged_version_of_other_files_and_the_fix_can_be_applied_again() {
    let bench = Bench::new().await;
    let work = bench.fix().await;
    bench.user.write("notes.txt", "staged\n");
    bench.user.git(&["add", "notes.txt"]);
    bench.user.write("notes.txt", "unstaged\n");
    let before = bench.user.state();
    let application = bench.apply(&work, "main").await.unwrap();

    bench.api.undo_application(&application.id).await.unwrap();

    assert_eq!(bench.user.state(), before);
    assert_eq!((bench.outcome(&work), bench.row(&work).status), (Some(Outcome::FixReady), WorktreeStatus::Active));
    refused(bench.api.undo_application(&application.id).await, ErrorCode::WrongState, "already");
    bench.apply(&work, "main").await.unwrap();
}

#[tokio::test]
async fn after_later_commits_undo_adds_a_revert_even_once_the_worktree_is_gone() {
    let bench = Bench::new().await;
    let work = bench.fix().await;
    let application = bench.apply(&work, "main").await.unwrap();
    bench.api.delete_worktree(&work.id).await.unwrap();
    bench.user.commit("Later", &[("notes.txt", "later\n")]);

    bench.api.undo_application(&application.id).await.unwrap();

    assert_eq!(bench.user.git(&["log", "--format=%s"]), "Revert \"Le bouton échoue\"\nLater\nLe bouton échoue\nStart");
    assert_eq!(bench.user.read("app.txt") + &bench.user.read("notes.txt"), "bug\nlater\n");
    assert_eq!(bench.user.git(&["status", "--porcelain"]), "");
}

#[tokio::test]
async fn a_pushed_fix_is_reverted_rather_than_dropped() {
    let (bench, _remote) = Bench::with_remote().await;
    let application = bench.apply(&bench.fix().await, "main").await.unwrap();
    bench.user.git(&["push", "origin", "main:shared"]);
    bench.api.undo_application(&application.id).await.unwrap();
    assert_eq!(application.new_commit, bench.user.git(&["rev-parse", "HEAD~"]));
    assert_eq!(bench.user.read("app.txt"), "bug\n");
}

#[tokio::test]
async fn undo_is_refused_where_the_user_has_built_on_the_fix() {
    let bench = Bench::new().await;
    let work = bench.fix().await;
    let application = bench.apply(&work, "main").await.unwrap();
    let refuses = async |code, words| {
        let before = bench.user.state();
        refused(bench.api.undo_application(&application.id).await, code, words);
        assert_eq!(bench.user.state(), before);
        assert_eq!(bench.api.list_applications(&work.ticket.id).unwrap(), std::slice::from_ref(&application));
    };
    bench.user.write("src/new.txt", "improved\n");
    refuses(ErrorCode::LocalChanges, "src/new.txt").await;
    bench.user.git(&["commit", "--all", "--message", "Improve"]);
    refuses(ErrorCode::Conflict, "git revert").await;
}

#[tokio::test]
async fn each_of_several_applications_is_undone_by_itself() {
    let bench = Bench::new().await;
    let work = bench.fix().await;
    bench.user.git(&["branch", "release"]);
    bench.user.git(&["branch", "doomed"]);
    let on_release = bench.apply(&work, "release").await.unwrap();
    let on_doomed = bench.apply(&work, "doomed").await.unwrap();
    let on_main = bench.apply(&work, "main").await.unwrap();
    let on_new = bench.api.apply_fix_to_branch(&work.id, ApplyRequest { create: true, ..to("new") }).await.unwrap();
    let applied_to = || bench.api.list_kept_worktrees(&bench.project.id).unwrap().remove(0).applied_to;
    assert_eq!(applied_to(), ["doomed", "main", "new", "release"]);
    bench.user.git(&["branch", "--delete", "--force", "doomed"]);
    bench.user.git(&["reset", "--hard", "HEAD~"]);

    for application in [on_new, on_doomed, on_main] {
        bench.api.undo_application(&application.id).await.unwrap();
    }
    assert_eq!(bench.user.branches(), ["main", "orchai/1234", "release"]);
    assert_eq!(bench.user.git(&["log", "--format=%s", "main"]), "Start");
    assert_eq!(bench.outcome(&work), Some(Outcome::Applied));
    assert_eq!(bench.row(&work).merged_into.as_deref(), Some("release"));
    assert_eq!(applied_to(), ["release"]);

    bench.api.undo_application(&on_release.id).await.unwrap();
    let states: Vec<_> = bench.api.list_applications(&work.ticket.id).unwrap().iter().map(|it| it.state).collect();
    assert_eq!(states, [ApplicationState::Undone; 4]);
    assert_eq!(bench.outcome(&work), Some(Outcome::FixReady));
}

#[tokio::test]
async fn a_new_branch_that_the_user_is_on_goes_back_but_stays() {
    let bench = Bench::new().await;
    let work = bench.fix().await;
    let application =
        bench.api.apply_fix_to_branch(&work.id, ApplyRequest { create: true, ..to("new") }).await.unwrap();
    bench.user.git(&["switch", "new"]);
    bench.api.undo_application(&application.id).await.unwrap();
    assert_eq!(bench.user.git(&["status", "--porcelain", "--branch"]), "## new");
    assert_eq!(bench.user.read("app.txt"), "bug\n");
}
