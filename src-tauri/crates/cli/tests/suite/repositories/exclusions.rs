//! Copied and generated files stay out of the fix.

use super::bench::{Bench, Work, refused};
use orchai_core::{ErrorCode, worktrees};

async fn copying(patterns: &[&str]) -> Bench {
    let mut bench = Bench::new().await;
    bench.configure(|settings| settings.commands.copy_files = patterns.iter().map(|it| it.to_string()).collect()).await;
    bench
}

async fn exclude_generated(bench: &Bench, work: &Work) -> Vec<String> {
    let generated = worktrees::generated(bench.cx(), &work.workspace).await.unwrap();
    worktrees::exclude(bench.cx(), &work.id, &generated).unwrap();
    generated.iter().map(|item| item.path().to_owned()).collect()
}

#[tokio::test]
async fn files_folders_and_globs_are_copied_but_never_tracked_or_missing_ones() {
    let bench = copying(&[" ./.env ", "build/", "config/*.local.yml", "notes.txt", "absent", "**/deep.log"]).await;
    for file in [".env", "build/keys/a", "config/db.local.yml", "config/other.yml", "notes.txt", "a/b/deep.log"] {
        bench.user.write(file, "mine\n");
    }
    let work = bench.start().await;
    let copied = worktrees::copy_files(bench.cx(), &bench.project, &work.workspace).await.unwrap();
    assert_eq!(copied, [".env", "a/b/deep.log", "build/keys/a", "config/db.local.yml"]);
    assert_eq!(work.folder.read(".env") + &work.folder.read("notes.txt"), "mine\nnotes\n");
    assert_eq!(bench.snapshot(&work).await, None);
}

#[tokio::test]
async fn a_copied_file_that_the_agent_commits_is_in_no_applied_commit() {
    let mut bench = copying(&[".env"]).await;
    bench.user.write(".env", "SECRET=1\n");
    let work = bench.start().await;
    worktrees::copy_files(bench.cx(), &bench.project, &work.workspace).await.unwrap();
    bench.configure(|settings| settings.commands.copy_files.clear()).await;
    work.folder.commit("Everything", &[(".env", "SECRET=2\n"), ("app.txt", "fixed\n")]);

    assert_eq!(bench.taken(&work).await, ["app.txt"]);
    bench.apply(&work, "main").await.unwrap();
    bench.api.delete_worktree(&work.id).await.unwrap();
    assert_eq!(bench.user.git(&["log", "--all", "--format=%h", "--", ".env"]), "");
}

#[tokio::test]
async fn too_many_files_to_copy_are_refused() {
    let bench = copying(&["build"]).await;
    (0..1001).for_each(|number| bench.user.write(&format!("build/{number}"), ""));
    let work = bench.start().await;
    refused(worktrees::copy_files(bench.cx(), &bench.project, &work.workspace).await, ErrorCode::WrongState, "1000");
}

#[tokio::test]
async fn generated_folders_stay_out_without_hiding_the_work_beside_them() {
    let bench = Bench::new().await;
    let work = bench.start().await;
    for file in ["deps/a/index.js", "deps/b/index.js", "tests/tmp/1", "tests/tmp/2", "cache/one", "made.txt"] {
        work.folder.write(file, "generated\n");
    }
    assert_eq!(exclude_generated(&bench, &work).await, ["cache/", "deps/", "made.txt", "tests/tmp/"]);

    for file in
        ["deps/c/index.js", "made.txt", "made.txt.rs", "tests/bug_test.py", "cache/two", "app/__pycache__/app.pyc"]
    {
        work.folder.write(file, "later\n");
    }
    work.folder.git(&["add", "deps"]);
    assert_eq!(bench.taken(&work).await, ["made.txt.rs", "tests/bug_test.py"]);
}

#[tokio::test]
async fn a_tracked_file_that_the_set_up_changed_counts_only_once_the_agent_changes_it_again() {
    let bench = Bench::new().await;
    let work = bench.start().await;
    work.folder.write("notes.txt", "by the set-up\n");
    std::fs::remove_file(work.folder.path.join("app.txt")).unwrap();
    assert_eq!(exclude_generated(&bench, &work).await, ["app.txt", "notes.txt"]);
    assert_eq!(bench.snapshot(&work).await, None);

    work.folder.write("notes.txt", "by the agent\n");
    assert_eq!(bench.taken(&work).await, ["notes.txt"]);
    assert!(!bench.api.get_worktree_state(&work.id).await.unwrap().has_edits);
    work.folder.write("notes.txt", "by the set-up\n");
    assert_eq!(bench.snapshot(&work).await, None);
}
