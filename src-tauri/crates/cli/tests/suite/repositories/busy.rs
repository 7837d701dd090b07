//! Applying a fix while the user is in the middle of something, or does it at the same moment.

use super::bench::{Bench, Work, refused};
use orchai_core::ErrorCode;

/// `main` and `side` disagree on `notes.txt`, which the fix leaves alone.
async fn diverged() -> (Bench, Work) {
    let bench = Bench::new().await;
    let work = bench.fix().await;
    bench.user.git(&["switch", "--create", "side"]);
    bench.user.commit("Side", &[("notes.txt", "side\n")]);
    bench.user.commit("Side again", &[("side.txt", "side\n")]);
    bench.user.git(&["switch", "main"]);
    bench.user.commit("Main", &[("notes.txt", "main\n")]);
    bench.user.commit("Main again", &[("notes.txt", "main again\n")]);
    (bench, work)
}

#[tokio::test]
async fn a_half_resolved_merge_cherry_pick_or_revert_is_left_alone() {
    let (bench, work) = diverged().await;
    for (verb, commit) in [("merge", "side"), ("cherry-pick", "side~"), ("revert", "main~")] {
        assert!(!bench.user.attempt(&[verb, commit]));
        bench.user.write("notes.txt", "resolved by hand\n");
        bench.user.git(&["add", "notes.txt"]);
        bench.refuses(&work, "main", ErrorCode::BranchBusy, verb).await;
        bench.user.git(&[verb, "--abort"]);
    }
}

#[tokio::test]
async fn a_series_of_cherry_picks_is_busy_between_two_of_them() {
    let (bench, work) = diverged().await;
    assert!(!bench.user.attempt(&["cherry-pick", "main..side"]));
    bench.user.commit("Resolved", &[("notes.txt", "resolved\n")]);
    bench.refuses(&work, "main", ErrorCode::BranchBusy, "series").await;
}

#[tokio::test]
async fn a_branch_under_rebase_is_busy_although_head_is_detached() {
    let (bench, work) = diverged().await;
    bench.user.git(&["branch", "stacked", "main~"]);
    for options in [&["--apply"][..], &["--merge", "--update-refs"]] {
        assert!(!bench.user.attempt(&[&["rebase"], options, &["side"]].concat()));
        bench.refuses(&work, "main", ErrorCode::BranchBusy, "rebase").await;
        if options.contains(&"--update-refs") {
            bench.refuses(&work, "stacked", ErrorCode::BranchBusy, "rebase").await;
            bench.apply(&work, "side").await.unwrap();
        }
        bench.user.git(&["rebase", "--abort"]);
    }
}

#[tokio::test]
async fn a_bisection_in_another_worktree_keeps_its_branch_busy() {
    let (bench, work) = diverged().await;
    let other = bench.user.add_worktree(bench.world.path("other"), "feature");
    other.git(&["bisect", "start", "HEAD", "HEAD~2"]);
    bench.refuses(&work, "feature", ErrorCode::BranchBusy, "bisection").await;
}

#[tokio::test]
async fn a_branch_whose_checkout_is_away_or_is_an_agents_folder_is_refused() {
    let (bench, work) = diverged().await;
    let other = bench.user.add_worktree(bench.world.path("other"), "feature");
    std::fs::rename(other.path, bench.world.path("unplugged")).unwrap();
    bench.refuses(&work, "feature", ErrorCode::BranchBusy, "can't be found").await;

    bench.start().await.folder.git(&["switch", "side"]);
    bench.refuses(&work, "side", ErrorCode::BranchBusy, "one of Orchai's worktrees").await;
}

#[tokio::test]
async fn a_git_that_holds_the_index_is_not_disturbed() {
    let bench = Bench::new().await;
    let work = bench.fix().await;
    bench.user.write(".git/index.lock", "in use");
    bench.refuses(&work, "main", ErrorCode::BranchBusy, "index.lock").await;
    assert_eq!(bench.user.read(".git/index.lock"), "in use");
}

/// The user runs `action` in their checkout, once, just before the git command of Orchai's that matches `pattern`.
fn interleave(bench: &mut Bench, pattern: &str, action: &str) {
    let (done, user) = (bench.world.path("done"), bench.user.path.clone());
    bench.before_git(&format!(
        "case \"$*\" in {pattern}) mkdir '{}' 2>/dev/null && (unset GIT_DIR GIT_WORK_TREE; cd '{}'; {action}) </dev/null >/dev/null 2>&1;; esac",
        done.display(),
        user.display()
    ));
}

const LOCKING: &str = "*' update-ref -m orchai --stdin'";

#[tokio::test]
async fn a_commit_made_just_before_the_branch_is_locked_is_kept() {
    let mut bench = Bench::new().await;
    let work = bench.fix().await;
    interleave(&mut bench, LOCKING, "$git commit --allow-empty -m Mine");
    refused(bench.apply(&work, "main").await, ErrorCode::Git, "but expected");
    assert_eq!(bench.user.git(&["log", "--format=%s"]), "Mine\nStart");
    assert_eq!(bench.user.git(&["status", "--porcelain"]), "");
    bench.apply(&work, "main").await.unwrap();
}

#[tokio::test]
async fn a_commit_tried_while_the_files_move_cannot_leave_the_fix_half_applied() {
    let mut bench = Bench::new().await;
    let work = bench.fix().await;
    interleave(&mut bench, "*' read-tree -m -u '*", "$git commit --allow-empty -m Mine");
    bench.apply(&work, "main").await.unwrap();
    assert!(bench.world.path("done").exists());
    assert_eq!(bench.user.git(&["log", "--format=%s"]), "Le bouton échoue\nStart");
    assert_eq!(bench.user.git(&["status", "--porcelain"]), "");
}

#[tokio::test]
async fn a_switch_just_before_the_branch_is_locked_sends_the_fix_nowhere() {
    let mut bench = Bench::new().await;
    let work = bench.fix().await;
    interleave(&mut bench, LOCKING, "$git switch --create other");
    refused(bench.apply(&work, "main").await, ErrorCode::BranchBusy, "switched");
    assert_eq!(bench.user.git(&["log", "--format=%s", "main", "other"]), "Start");
    assert_eq!(bench.user.git(&["status", "--porcelain"]), "");
}

#[tokio::test]
async fn a_switch_that_takes_the_files_away_is_warned_of() {
    let mut bench = Bench::new().await;
    let work = bench.fix().await;
    bench.user.git(&["branch", "other"]);
    // What the last step of a `git switch` does, which had read the index before the files moved.
    interleave(&mut bench, "*' read-tree -m -u '*", "echo 'ref: refs/heads/other' > .git/HEAD");
    let warning = bench.apply(&work, "main").await.unwrap().warning.unwrap();
    assert!(warning.english().contains("may show as staged: app.txt, src/new.txt"), "{warning}");
    assert_eq!(bench.user.git(&["show", "main:app.txt", "other:app.txt"]), "fixed\nbug");
}

#[tokio::test]
async fn an_edit_saved_just_before_the_files_move_is_kept() {
    let mut bench = Bench::new().await;
    let work = bench.fix().await;
    interleave(&mut bench, "*' read-tree -m -u '*", "echo 'just saved' > app.txt");
    refused(bench.apply(&work, "main").await, ErrorCode::Git, "app.txt");
    assert_eq!(bench.user.read("app.txt"), "just saved\n");
    assert_eq!(bench.user.git(&["status", "--porcelain"]), " M app.txt");
}

#[tokio::test]
async fn fixes_applied_at_once_all_land() {
    let bench = Bench::new().await;
    let (one, two) = (bench.fix_of(&[("one.txt", "1\n")]).await, bench.fix_of(&[("two.txt", "2\n")]).await);
    let (first, second) = tokio::join!(bench.apply(&one, "main"), bench.apply(&two, "main"));
    first.and(second).unwrap();
    assert_eq!(bench.user.read("one.txt") + &bench.user.read("two.txt"), "1\n2\n");
    assert_eq!(bench.user.git(&["status", "--porcelain"]), "");
}
