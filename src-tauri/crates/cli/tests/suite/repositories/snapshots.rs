//! Whatever an agent does with git, its files are the fix.

use super::bench::Bench;
use orchai_core::worktrees;

#[tokio::test]
async fn commits_empty_commits_and_loose_files_become_one_commit_on_the_fork() {
    let bench = Bench::new().await;
    let work = bench.start().await;
    work.folder.commit("Empty", &[]);
    assert_eq!(bench.snapshot(&work).await, None);

    work.folder.commit("One", &[("app.txt", "fixed\n"), ("forced.log", "added on purpose\n")]);
    work.folder.write("loose.txt", "loose\n");
    work.folder.write("noise.log", "ignored\n");
    std::fs::remove_file(work.folder.path.join("notes.txt")).unwrap();
    std::fs::write(work.workspace.git_dir.join("index.lock"), "").unwrap();
    let fix = bench.snapshot(&work).await.unwrap();

    assert_eq!(bench.changed(&work).await, ["app.txt", "forced.log", "loose.txt", "notes.txt"]);
    assert_eq!(work.folder.git(&["log", "-1", "--format=%H %P"]), format!("{fix} {}", bench.row(&work).fork_commit));
    assert_eq!(work.folder.git(&["status", "--porcelain", "--branch"]), "## orchai/1234");
    work.folder.git(&["add", "--all"]);
}

#[tokio::test]
async fn the_same_files_give_the_same_commit_and_earlier_fixes_outlive_garbage_collection() {
    let bench = Bench::new().await;
    let work = bench.fix().await;
    let first = bench.row(&work).fix_commit;
    // The same size, within the same second.
    work.folder.write("app.txt", "fixeD\n");
    assert_ne!(bench.snapshot(&work).await, first);
    bench.user.git(&["reflog", "expire", "--expire=now", "--all"]);
    bench.user.git(&["gc", "--prune=now"]);
    let since = bench.api.get_worktree_diff(&work.id, first.as_deref().map(String::from)).await.unwrap();
    assert_eq!(since.files.iter().map(|file| &file.path).collect::<Vec<_>>(), ["app.txt"]);

    work.folder.write("app.txt", "fixed\n");
    assert_eq!(bench.snapshot(&work).await, first);
}

#[tokio::test]
async fn a_branch_of_the_users_that_the_agent_switched_to_does_not_move() {
    let bench = Bench::new().await;
    let work = bench.start().await;
    let left = work.folder.commit("Left behind", &[("left.txt", "left\n")]);
    bench.user.git(&["branch", "feature"]);
    work.folder.git(&["switch", "feature"]);
    work.folder.write("app.txt", "fixed\n");

    assert_eq!(bench.taken(&work).await, ["app.txt"]);
    assert_eq!(bench.user.git(&["log", "--format=%s", "feature"]), "Start");
    assert_eq!(work.folder.git(&["status", "--porcelain", "--branch"]), "## orchai/1234");
    assert_eq!(bench.user.git(&["for-each-ref", "--format=%(objectname)", "refs/orchai/kept"]), left);
}

#[tokio::test]
async fn the_worktrees_branch_is_left_alone_while_the_user_has_it_checked_out() {
    let bench = Bench::new().await;
    let work = bench.fix().await;
    bench.user.git(&["switch", "--ignore-other-worktrees", "orchai/1234"]);
    let before = bench.user.state();
    work.folder.write("app.txt", "second round\n");
    bench.snapshot(&work).await;
    bench.api.delete_worktree(&work.id).await.unwrap();
    assert_eq!(bench.user.state(), before);
}

#[tokio::test]
async fn a_newer_base_that_the_agent_merged_is_no_part_of_the_fix() {
    let bench = Bench::new().await;
    let work = bench.start().await;
    work.folder.commit("Fix", &[("app.txt", "fixed\n")]);
    let upstream = bench.user.commit("Upstream", &[("upstream.txt", "upstream\n")]);
    work.folder.git(&["merge", "--no-edit", "main"]);

    assert_eq!(bench.taken(&work).await, ["app.txt"]);
    assert_eq!(bench.row(&work).fork_commit, upstream);
    bench.apply(&work, "main").await.unwrap();
}

#[tokio::test]
async fn rewinding_drops_half_done_work_that_keeping_has_saved() {
    let bench = Bench::new().await;
    let (cx, project, work) = (bench.cx(), &bench.project, bench.fix().await);
    assert_eq!(worktrees::keep(cx, project, &work.id, "interrupted").await.unwrap(), None);
    work.folder.write("notes.txt", "by the set-up\n");
    work.folder.write("out.txt", "by the set-up\n");
    worktrees::exclude(cx, &work.id, &worktrees::generated(cx, &work.workspace).await.unwrap()).unwrap();
    work.folder.write("build/cache", "ignored\n");
    let ready = work.folder.state();

    work.folder.commit("Half", &[("app.txt", "half\n")]);
    work.folder.write("half/done.txt", "half\n");
    std::fs::remove_file(work.folder.path.join("src/new.txt")).unwrap();
    std::fs::write(work.workspace.git_dir.join("index.lock"), "").unwrap();
    let half_done = work.folder.state();
    let kept = worktrees::keep(cx, project, &work.id, "interrupted").await.unwrap().unwrap();
    assert_eq!(work.folder.state(), half_done);

    worktrees::rewind(cx, project, &work.id).await.unwrap();
    assert_eq!(work.folder.state(), ready);
    assert_eq!(bench.user.git(&["show", &format!("{kept}:app.txt"), &format!("{kept}:half/done.txt")]), "half\nhalf");
}
