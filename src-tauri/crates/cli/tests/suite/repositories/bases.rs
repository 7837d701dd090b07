//! The commit that new work starts from.

use super::bench::{Bench, refused};
use orchai_core::model::{Base, ProjectChanges};
use orchai_core::{ErrorCode, worktrees};

async fn base(bench: &Bench) -> Base {
    worktrees::fresh_base(bench.cx(), &bench.project).await.unwrap()
}

#[tokio::test]
async fn the_remotes_latest_commit_is_taken_without_moving_a_ref_of_the_users() {
    let (bench, remote) = Bench::with_remote().await;
    let commit = remote.commit("Later", &[]);
    remote.git(&["tag", "v1"]);
    let before = bench.user.state();
    assert_eq!(base(&bench).await, Base { commit: commit.into(), note: None });
    assert_eq!(bench.user.state(), before);
    assert!(!bench.user.path.join(".git/FETCH_HEAD").exists());
}

#[tokio::test]
async fn a_base_that_only_the_remote_has_gives_a_branch_that_no_push_sends_there() {
    let (mut bench, remote) = Bench::with_remote().await;
    remote.git(&["branch", "stable"]);
    bench.user.git(&["fetch"]);
    bench.user.git(&["config", "branch.autoSetupMerge", "always"]);
    bench.user.git(&["config", "push.default", "upstream"]);
    let changes = ProjectChanges { base_branch: Some("origin/Stable".into()), ..ProjectChanges::default() };
    bench.project = bench.api.update_project(&bench.project.id, changes).await.unwrap();
    let before = remote.state();

    let work = bench.fix().await;

    assert_eq!(bench.user.branches(), ["main", "orchai/1234"]);
    assert!(!work.folder.attempt(&["push"]));
    bench.apply(&work, "main").await.unwrap();
    assert_eq!(remote.state(), before);
}

#[tokio::test]
async fn offline_the_local_base_serves_and_the_note_says_why() {
    let (bench, remote) = Bench::with_remote().await;
    std::fs::remove_dir_all(remote.path).unwrap();
    let Base { commit, note } = base(&bench).await;
    assert_eq!(commit, bench.user.git(&["rev-parse", "main"]));
    let note = note.unwrap();
    assert!(
        note.english().contains("starts from the local main")
            && note.english().contains("not appear to be a git repository"),
        "{note}"
    );
}

#[tokio::test]
async fn a_repository_with_no_remote_needs_no_note_but_needs_its_base() {
    let bench = Bench::new().await;
    assert_eq!(base(&bench).await, Base { commit: bench.user.git(&["rev-parse", "main"]).into(), note: None });
    bench.user.git(&["branch", "--move", "trunk"]);
    refused(worktrees::fresh_base(bench.cx(), &bench.project).await, ErrorCode::UnusableRepository, "base branch main");
}

#[tokio::test]
async fn unpushed_commits_count_until_the_remote_moves_on() {
    let (bench, remote) = Bench::with_remote().await;
    let unpushed = bench.user.commit("Unpushed", &[]);
    let ahead = base(&bench).await;
    assert_eq!(ahead.commit, unpushed);
    assert!(ahead.note.unwrap().english().contains("starts from the local main"));

    let theirs = remote.commit("Theirs", &[]);
    let diverged = base(&bench).await;
    assert_eq!(diverged.commit, theirs);
    assert!(diverged.note.unwrap().english().contains("lacks some commits of the local main"));
}

#[tokio::test]
async fn a_commit_that_a_forced_push_dropped_is_not_taken_for_an_unpushed_one() {
    let (bench, remote) = Bench::with_remote().await;
    remote.commit("A mistake", &[]);
    bench.user.git(&["pull"]);
    remote.git(&["reset", "--hard", "HEAD~"]);
    assert_eq!(base(&bench).await.commit, remote.git(&["rev-parse", "main"]));
}
