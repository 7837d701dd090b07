//! Removing worktrees and projects loses nothing.

use super::bench::{Bench, refused};
use orchai_core::model::{AttemptState, StepKind};
use orchai_core::model::{Outcome, Timestamp, WorktreeStatus};
use orchai_core::{ErrorCode, notifier, worktrees};

#[tokio::test]
async fn untracked_files_ignored_notes_and_detached_commits_are_kept_under_a_ref() {
    let bench = Bench::new().await;
    bench.user.git(&["config", "status.showUntrackedFiles", "no"]);
    let work = bench.fix().await;
    bench.user.commit("Diverge", &[("notes.txt", "later\n")]);
    bench.apply(&work, "main").await.unwrap();
    let on_branch = work.folder.commit("On the branch", &[("branch.txt", "branch\n")]);
    work.folder.git(&["switch", "--detach", "HEAD~"]);
    let detached = work.folder.commit("Detached", &[("detached.txt", "detached\n")]);
    for file in ["untracked.txt", "notes.log", "build/output"] {
        work.folder.write(file, "unsaved\n");
    }

    let removed = bench.api.delete_worktree(&work.id).await.unwrap();
    bench.user.git(&["reflog", "expire", "--expire=now", "--all"]);
    bench.user.git(&["gc", "--prune=now"]);

    let kept = removed.kept_ref.as_ref().unwrap();
    assert_eq!(bench.user.git(&["diff", "--name-only", &detached, kept]), "notes.log\nuntracked.txt");
    assert_eq!(bench.user.git(&["rev-parse", &format!("{kept}^@")]), format!("{detached}\n{on_branch}"));
    assert!(!work.folder.path.exists() && !work.workspace.git_dir.exists());
    assert_eq!((bench.user.branches(), bench.outcome(&work)), (vec!["main".into()], Some(Outcome::Applied)));
    assert_eq!(bench.api.delete_worktree(&work.id).await.unwrap(), removed);
}

#[tokio::test]
async fn a_discarded_fix_can_still_be_read_and_applied() {
    let bench = Bench::new().await;
    let work = bench.fix().await;
    bench.set_state(&work, AttemptState::Running(StepKind::Develop));
    refused(bench.api.discard_ticket(&work.ticket.id).await, ErrorCode::WrongState, "cancel it first");
    refused(bench.api.delete_worktree(&work.id).await, ErrorCode::WrongState, "cancel it first");
    bench.set_state(&work, AttemptState::Cancelled);

    let ticket = bench.api.discard_ticket(&work.ticket.id).await.unwrap();
    assert_eq!((ticket.outcome, ticket.worktree_path), (Some(Outcome::Discarded), None));
    assert_eq!(bench.user.branches(), ["main"]);
    bench.user.git(&["gc", "--prune=now"]);
    assert_eq!(bench.changed(&work).await, ["app.txt", "src/new.txt"]);
    bench.apply(&work, "main").await.unwrap();
}

#[tokio::test]
async fn a_removal_that_is_interrupted_is_finished_at_the_next_start() {
    let bench = Bench::new().await;
    let work = bench.fix().await;
    bench.user.write(".git/refs/heads/orchai/1234.lock", "");
    refused(bench.api.delete_worktree(&work.id).await, ErrorCode::Git, "1234.lock");
    std::fs::remove_file(bench.user.path.join(".git/refs/heads/orchai/1234.lock")).unwrap();
    worktrees::reconcile(bench.cx()).await.unwrap();
    assert_eq!(bench.user.branches(), ["main"]);
}

#[tokio::test]
async fn pruning_takes_only_what_the_user_is_done_with() {
    let bench = Bench::new().await;
    let fix = async |file| bench.fix_of(&[(file, "new\n")]).await;
    let [applied, discarded, edited, unreviewed, failed, recent] =
        [fix("a").await, fix("b").await, fix("c").await, fix("d").await, fix("e").await, fix("f").await];
    bench.apply(&applied, "main").await.unwrap();
    bench.set_state(&discarded, AttemptState::Done(Outcome::Discarded));
    bench.apply(&edited, "main").await.unwrap();
    edited.folder.write("more.txt", "more\n");
    bench.set_state(&failed, AttemptState::Cancelled);
    let merged = fix("g").await;
    bench.set_state(&merged, AttemptState::Done(Outcome::Merged));
    // Times stop at the millisecond.
    tokio::time::sleep(std::time::Duration::from_millis(2)).await;
    let before = Timestamp::now();
    bench.apply(&recent, "main").await.unwrap();

    worktrees::prune(bench.cx(), before).await.unwrap();

    let left =
        [&applied, &merged, &discarded, &edited, &unreviewed, &failed, &recent].map(|work| work.folder.path.exists());
    assert_eq!(left, [false, false, false, true, true, true, true]);
    assert_eq!(bench.api.discard_ticket(&merged.ticket.id).await.unwrap().outcome, Some(Outcome::Merged));
    assert_eq!(
        (bench.row(&applied).status, bench.outcome(&applied)),
        (WorktreeStatus::Deleted, Some(Outcome::Applied))
    );
}

#[tokio::test]
async fn deleting_a_project_warns_of_unapplied_fixes_and_leaves_the_repository_as_it_was() {
    let bench = Bench::new().await;
    bench.user.write("notes.txt", "my edit\n");
    let before = bench.user.state();
    let removed = bench.fix().await;
    bench.api.delete_worktree(&removed.id).await.unwrap();
    let work = bench.fix().await;
    let fix = bench.row(&work).fix_commit.unwrap();
    orchai_core::scratch::borrow(&bench.cx().host, &bench.project, "main").await.unwrap().release().await;
    let id = &bench.project.id;
    bench.cx().store.write(|db| notifier::new_tickets(db, id, None, std::slice::from_ref(&work.ticket.id))).unwrap();

    refused(bench.api.delete_project(id, false).await, ErrorCode::UnappliedFixes, "not applied yet: orchai/1234-2.");
    bench.set_state(&work, AttemptState::Running(StepKind::Develop));
    refused(bench.api.delete_project(id, true).await, ErrorCode::WrongState, "cancel it first");
    assert!(work.folder.path.exists());
    bench.set_state(&work, AttemptState::Waiting);
    bench.api.delete_project(id, true).await.unwrap();

    assert_eq!(bench.api.list_projects().unwrap(), []);
    assert_eq!(bench.user.state(), before);
    assert!(!bench.user.path.join(".orchai").exists());
    assert_eq!(bench.user.git(&["worktree", "list"]).lines().count(), 1);
    assert_ne!(bench.user.git(&["for-each-ref", "--points-at", &fix, "refs/orchai"]), "");
}

#[tokio::test]
async fn a_project_whose_repository_is_gone_can_be_deleted_and_its_folders_stay() {
    let mut bench = Bench::new().await;
    bench.configure(|settings| settings.worktrees_outside = true).await;
    let work = bench.fix().await;
    std::fs::remove_dir_all(&bench.user.path).unwrap();
    bench.api.delete_project(&bench.project.id, true).await.unwrap();
    assert_eq!(work.folder.read("app.txt"), "fixed\n");
}
