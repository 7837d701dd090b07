//! Nothing that an agent leaves in its folder can control Orchai's git, which runs outside the sandbox.

use super::bench::{Bench, Work};
use crate::world::script;
use orchai_core::worktrees;
use orchai_testkit::repository::Repository;
use std::os::unix::fs::symlink;
use std::path::PathBuf;

/// Everything that Orchai does to a folder, ending with its removal. Returns the fix's files.
async fn handle(bench: &Bench, work: &Work) -> Vec<String> {
    let (cx, project) = (bench.cx(), &bench.project);
    worktrees::generated(cx, &work.workspace).await.unwrap();
    bench.api.get_worktree_state(&work.id).await.unwrap();
    worktrees::keep(cx, project, &work.id, "test").await.unwrap();
    let files = bench.taken(work).await;
    worktrees::rewind(cx, project, &work.id).await.unwrap();
    orchai_core::scratch::throwaway(&cx.host, project, &bench.row(work).fix_commit.unwrap())
        .await
        .unwrap()
        .release()
        .await;
    bench.api.delete_worktree(&work.id).await.unwrap();
    assert!(!bench.world.path("ran").exists(), "a program of the agent's ran");
    files
}

fn tell_tale(bench: &Bench, path: PathBuf) -> String {
    format!("'{}'", script(&path, &format!("touch '{}'; cat", bench.world.path("ran").display())).display())
}

/// A repository whose configuration runs a program whenever git looks at its files.
fn rigged(bench: &Bench, path: PathBuf) -> Repository {
    let repository = Repository::new(path, &[("file.txt", "one\n")]);
    let program = tell_tale(bench, bench.world.path("program"));
    repository.git(&["config", "filter.rigged.clean", &program]);
    repository.git(&["config", "core.fsmonitor", &format!("{program} </dev/null")]);
    repository.write(".git/info/attributes", "* filter=rigged\n");
    repository.write("file.txt", "two\n");
    repository
}

#[tokio::test]
async fn a_missing_git_file_does_not_lead_git_to_the_users_checkout() {
    let bench = Bench::new().await;
    let work = bench.start().await;
    bench.user.write("notes.txt", "my edit\n");
    work.folder.write("app.txt", "fixed\n");
    std::fs::remove_file(work.folder.path.join(".git")).unwrap();
    assert_eq!(handle(&bench, &work).await, ["app.txt"]);
    assert_eq!(bench.user.git(&["status", "--porcelain", "--branch"]), "## main\n M notes.txt");
}

#[tokio::test]
async fn a_git_file_that_leads_elsewhere_is_neither_followed_nor_written_through() {
    let bench = Bench::new().await;
    let other = rigged(&bench, bench.world.path("other"));
    let config = other.read(".git/config");
    for as_link in [false, true] {
        let work = bench.start().await;
        work.folder.write("app.txt", "fixed\n");
        std::fs::remove_file(work.folder.path.join(".git")).unwrap();
        if as_link {
            symlink(other.path.join(".git/config"), work.folder.path.join(".git")).unwrap();
        } else {
            work.folder.write(".git", format!("gitdir: {}/.git\n", other.path.display()));
        }
        assert_eq!(handle(&bench, &work).await, ["app.txt"]);
    }
    assert_eq!(other.read(".git/config"), config);
}

#[tokio::test]
async fn a_nested_repository_counts_as_plain_files() {
    let bench = Bench::new().await;
    let work = bench.start().await;
    rigged(&bench, work.folder.path.join("nested"));
    rigged(&bench, work.folder.path.join("nested/deeper"));
    std::fs::remove_file(work.folder.path.join("notes.txt")).unwrap();
    rigged(&bench, work.folder.path.join("notes.txt"));
    let files = ["nested/deeper/file.txt", "nested/file.txt", "notes.txt", "notes.txt/file.txt"];
    assert_eq!(handle(&bench, &work).await, files);
}

#[tokio::test]
async fn a_repository_put_in_a_submodules_place_is_not_entered() {
    let bench = Bench::new().await;
    bench.user.add_submodule(&bench.world.repository("library", &[("lib.txt", "lib\n")]), "lib");
    let work = bench.start().await;
    std::fs::remove_dir_all(work.folder.path.join("lib")).unwrap();
    let nested = rigged(&bench, work.folder.path.join("lib"));
    // With the commit that the index names, git would also ask whether it is dirty.
    nested.write(".git/refs/heads/main", bench.user.git(&["rev-parse", "HEAD:lib"]));
    nested.write(".git/objects/info/alternates", format!("{}/.git/objects", bench.world.path("library").display()));
    work.folder.write("app.txt", "fixed\n");
    assert_eq!(handle(&bench, &work).await, ["app.txt"]);
}

#[tokio::test]
async fn programs_that_the_user_names_by_a_relative_path_are_not_the_agents() {
    let mut bench = Bench::new().await;
    script(&bench.user.path.join("tools/clean"), "tr A-Z a-z");
    bench.user.git(&["config", "filter.tidy.clean", "./tools/clean"]);
    bench.user.git(&["config", "filter.tidy.smudge", "./tools/clean"]);
    bench.user.commit("Filter", &[(".gitattributes", "app.txt filter=tidy\n")]);
    bench.user.git(&["config", "core.hooksPath", "tools"]);
    bench.user.git(&["config", "core.fsmonitor", "tools/monitor"]);
    bench.set_var("PATH", "tools:/usr/local/bin:/usr/bin:/bin");
    let work = bench.start().await;
    for name in ["clean", "monitor", "git", "post-index-change", "post-checkout", "reference-transaction"] {
        tell_tale(&bench, work.folder.path.join("tools").join(name));
    }
    work.folder.write("app.txt", "FIXED\n");
    handle(&bench, &work).await;
    assert_eq!(
        bench.user.git(&["cat-file", "blob", &format!("{}:app.txt", bench.row(&work).fix_commit.unwrap())]),
        "fixed"
    );
}

#[tokio::test]
async fn links_are_never_followed_to_read_copy_or_delete() {
    let mut bench = Bench::new().await;
    bench.configure(|settings| settings.commands.copy_files = vec!["docs/local.log".into(), "top.log".into()]).await;
    bench.user.commit("Docs", &[("docs/key", "tracked\n")]);
    bench.user.write("docs/local.log", "copied\n");
    bench.user.write("top.log", "copied\n");
    let outside = bench.world.repository("outside", &[("key", "private\n")]);
    let before = outside.state();
    let work = bench.start().await;
    std::fs::remove_dir_all(work.folder.path.join("docs")).unwrap();
    symlink(&outside.path, work.folder.path.join("docs")).unwrap();
    symlink(outside.path.join("planted"), work.folder.path.join("top.log")).unwrap();

    assert_eq!(worktrees::copy_files(bench.cx(), &bench.project, &work.workspace).await.unwrap(), [""; 0]);
    assert_eq!(handle(&bench, &work).await, ["docs", "docs/key"]);
    assert!(!bench.api.get_worktree_patch(&work.id, None).await.unwrap().contains("private"));
    assert_eq!(outside.state(), before);
}

#[tokio::test]
async fn a_fix_cannot_reach_into_other_worktrees() {
    let bench = Bench::new().await;
    let work = bench.start().await;
    work.folder.write(".gitignore", "!/.orchai/\n");
    work.folder.write(".orchai/worktrees/orchai-7/planted.txt", "planted\n");
    assert_eq!(handle(&bench, &work).await, [".gitignore"]);
}
