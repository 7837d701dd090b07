//! The whole life of a fix in each kind of repository.

use super::bench::{Bench, FILES, refused};
use crate::world::World;
use orchai_core::model::{FileVersions, Hunk};
use orchai_core::{ErrorCode, worktrees};
use orchai_testkit::repository::Repository;

/// Reads, fixes, shows, applies, undoes and removes, with work of the user's own in the checkout all along.
async fn whole_life(bench: &Bench) {
    let branch = bench.user.git(&["branch", "--show-current"]);
    bench.user.write("notes.txt", "staged\n");
    bench.user.git(&["add", "notes.txt"]);
    bench.user.write("notes.txt", "unstaged\n");
    let before = bench.user.state();

    let base = worktrees::fresh_base(bench.cx(), &bench.project).await.unwrap();
    let reader = orchai_core::scratch::borrow(&bench.cx().host, &bench.project, &base.commit).await.unwrap();
    assert_eq!(Repository::at(&reader.workspace.path).read("app.txt"), "bug\n");
    reader.release().await;

    let work = bench.fix().await;
    let diff = bench.api.get_worktree_diff(&work.id, None).await.unwrap();
    assert_eq!(bench.changed(&work).await, ["app.txt", "src/new.txt"]);
    let file = async |path| bench.api.get_worktree_file(&work.id, &diff.from, &diff.to, path, None).await.unwrap();
    let versions = |old: Option<&str>, new: &str| FileVersions {
        old: old.map(String::from),
        new: Some(new.to_owned()),
        hunks: vec![Hunk { old_start: 0, old_count: old.is_some().into(), new_start: 0, new_count: 1 }],
        ..FileVersions::default()
    };
    assert_eq!(file("app.txt").await, versions(Some("bug\n"), "fixed\n"));
    assert_eq!(file("src/new.txt").await, versions(None, "new\n"));

    let application = bench.apply(&work, &branch).await.unwrap();
    assert_eq!(bench.user.read("app.txt"), "fixed\n");
    assert_eq!(application.new_commit, bench.user.git(&["rev-parse", "HEAD"]));
    assert_eq!(bench.user.git(&["status", "--porcelain"]), "MM notes.txt");

    bench.api.undo_application(&application.id).await.unwrap();
    assert_eq!(bench.api.delete_worktree(&work.id).await.unwrap().kept_ref, None);
    assert_eq!(bench.user.state(), before);
    bench.user.git(&["fsck", "--no-dangling"]);
}

#[tokio::test]
async fn a_path_with_spaces_and_accents_works() {
    whole_life(&Bench::new().await).await;
}

#[tokio::test]
async fn worktrees_outside_the_repository_work() {
    let mut bench = Bench::new().await;
    bench.configure(|settings| settings.worktrees_outside = true).await;
    whole_life(&bench).await;
    assert!(bench.start().await.workspace.path.starts_with(bench.world.path("data")));
    assert!(!bench.user.path.join(".orchai").exists());
}

#[tokio::test]
async fn a_linked_worktree_works_as_a_project() {
    let world = World::new();
    let main = world.repository("main", &FILES);
    let linked = main.add_worktree(world.path("liée"), "feature");
    let before = main.state();
    let bench = Bench::on(world, linked).await;
    whole_life(&bench).await;
    assert_eq!(main.state(), before);
}

async fn initialised_with(options: &[&str]) -> Bench {
    let world = World::new();
    let user = Repository::with_options(world.path("app"), options, &FILES);
    Bench::on(world, user).await
}

#[tokio::test]
#[ignore = "needs git 2.45 or later"]
async fn reftable_works() {
    let bench = initialised_with(&["--ref-format=reftable"]).await;
    whole_life(&bench).await;

    let work = bench.fix().await;
    let other = bench.user.commit("One", &[("notes.txt", "one\n")]);
    bench.user.commit("Two", &[("notes.txt", "two\n")]);
    assert!(!bench.user.attempt(&["cherry-pick", &other]));
    bench.refuses(&work, "main", ErrorCode::BranchBusy, "cherry-pick").await;
}

#[tokio::test]
async fn sha256_works() {
    whole_life(&initialised_with(&["--object-format=sha256"]).await).await;
}

#[tokio::test]
async fn a_git_directory_kept_elsewhere_works() {
    whole_life(&initialised_with(&["--separate-git-dir=../app.git"]).await).await;
}

#[tokio::test]
async fn a_split_index_works() {
    let bench = Bench::new().await;
    bench.user.git(&["config", "core.splitIndex", "true"]);
    whole_life(&bench).await;
}

async fn cloned_with(options: &[&str]) -> (Bench, Repository) {
    let world = World::new();
    let remote = world.repository("remote", &[("app.txt", "first\n")]);
    remote.commit("More", &[&FILES[..], &[("docs/guide.txt", "guide\n")]].concat());
    remote.git(&["config", "uploadpack.allowFilter", "true"]);
    let user = remote.clone_to(world.path("app"), options);
    (Bench::on(world, user).await, remote)
}

#[tokio::test]
async fn a_blobless_clone_works_and_fetches_what_it_lacks() {
    let (bench, remote) = cloned_with(&["--filter=blob:none"]).await;
    let missing = || bench.user.git(&["rev-list", "--objects", "--missing=print", "HEAD"]).contains('?');
    assert!(missing());
    remote.commit("Later", &[("later.txt", "later\n")]);
    whole_life(&bench).await;

    let work = bench.fix().await;
    assert_eq!(work.folder.read("later.txt"), "later\n");
    let (first, fix) = (bench.user.git(&["rev-parse", "HEAD~"]), bench.row(&work).fix_commit.unwrap());
    let versions = bench.api.get_worktree_file(&work.id, &first, &fix, "app.txt", None).await.unwrap();
    assert_eq!(versions.old.as_deref(), Some("first\n"));
}

#[tokio::test]
async fn a_shallow_clone_works() {
    let (bench, remote) = cloned_with(&["--depth=1"]).await;
    remote.commit("Later", &[("later.txt", "later\n")]);
    whole_life(&bench).await;
}

#[tokio::test]
async fn a_sparse_checkout_hides_nothing_from_the_agent_and_stays_sparse() {
    let (bench, _remote) = cloned_with(&[]).await;
    bench.user.git(&["sparse-checkout", "set", "--cone", "--sparse-index", "src"]);
    whole_life(&bench).await;

    let work = bench.start().await;
    assert_eq!(work.folder.read("docs/guide.txt"), "guide\n");
    work.folder.write("docs/guide.txt", "better\n");
    assert_eq!(work.folder.git(&["status", "--porcelain"]), " M docs/guide.txt");
    assert_eq!(bench.taken(&work).await, ["docs/guide.txt"]);
    bench.apply(&work, "main").await.unwrap();
    assert_eq!(bench.user.git(&["show", "main:docs/guide.txt"]), "better");
    assert!(!bench.user.path.join("docs").exists());
}

#[tokio::test]
async fn large_files_are_real_in_the_worktree_and_pointers_in_the_commit() {
    let world = World::new();
    let user = world.repository("app", &FILES);
    user.git(&["lfs", "install", "--local"]);
    user.commit("Track", &[(".gitattributes", "*.bin filter=lfs diff=lfs merge=lfs -text\n"), ("a.bin", "small\n")]);
    let bench = Bench::on(world, user).await;
    whole_life(&bench).await;

    let work = bench.start().await;
    assert_eq!(work.folder.read("a.bin"), "small\n");
    let large = "large\n".repeat(5000);
    work.folder.write("a.bin", &large);
    assert_eq!(bench.taken(&work).await, ["a.bin"]);
    bench.apply(&work, "main").await.unwrap();
    assert!(bench.user.git(&["show", "main:a.bin"]).ends_with("size 30000"));
    assert_eq!(bench.user.read("a.bin"), large);
}

#[tokio::test]
async fn a_missing_filter_program_is_named_and_the_next_try_takes_the_same_branch() {
    let bench = Bench::new().await;
    let fork = bench.user.commit("Track", &[(".gitattributes", "app.txt filter=lfs\n")]);
    bench.user.git(&["config", "filter.lfs.process", "git-lfs-absent filter-process"]);
    bench.user.git(&["config", "filter.lfs.required", "true"]);
    let worktree = bench.plan(&bench.ticket("1"), &fork).await;
    refused(bench.open(&worktree.id).await, ErrorCode::Git, "git-lfs-absent");

    bench.user.git(&["config", "--remove-section", "filter.lfs"]);
    assert_eq!(Repository::at(bench.open(&worktree.id).await.unwrap().path).read("app.txt"), "bug\n");
    assert_eq!(bench.user.branches(), ["main", "orchai/1"]);
}

async fn with_submodule() -> (Bench, Repository) {
    let world = World::new();
    let inner = world.repository("inner", &[("inner.txt", "inner\n")]);
    let library = world.repository("library", &[("lib.txt", "one\n")]);
    library.add_submodule(&inner, "inner");
    let user = world.repository("app", &FILES);
    user.add_submodule(&library, "vendor/ma lib");
    (Bench::on(world, user).await, library)
}

#[tokio::test]
async fn submodules_are_filled_from_the_users_copies_with_no_network() {
    let (bench, library) = with_submodule().await;
    std::fs::remove_dir_all(library.path).unwrap();
    let config = bench.user.read(".git/config");
    whole_life(&bench).await;

    let work = bench.start().await;
    assert_eq!(work.folder.read("vendor/ma lib/lib.txt"), "one\n");
    assert_eq!(work.folder.read("vendor/ma lib/inner/inner.txt"), "inner\n");
    assert_eq!(work.folder.git(&["status", "--porcelain"]), "");
    assert_eq!(bench.user.read(".git/config"), config);
    let reader =
        orchai_core::scratch::borrow(&bench.cx().host, &bench.project, &bench.row(&work).fork_commit).await.unwrap();
    assert_eq!(Repository::at(&reader.workspace.path).read("vendor/ma lib/lib.txt"), "one\n");
}

#[tokio::test]
async fn a_submodule_commit_that_the_user_lacks_is_fetched() {
    let (bench, library) = with_submodule().await;
    let newer = library.commit("Two", &[("lib.txt", "two\n")]);
    bench.user.git(&["update-index", "--cacheinfo", &format!("160000,{newer},vendor/ma lib")]);
    bench.user.commit("Bump", &[]);
    assert_eq!(bench.start().await.folder.read("vendor/ma lib/lib.txt"), "two\n");
    assert_eq!(bench.user.read("vendor/ma lib/lib.txt"), "one\n");
}

#[tokio::test]
async fn commits_and_edits_in_a_submodule_survive_the_worktree() {
    let (bench, _library) = with_submodule().await;
    let work = bench.start().await;
    let inside = Repository::at(work.folder.path.join("vendor/ma lib"));
    inside.set_identity();
    inside.git(&["switch", "--create", "experiment"]);
    let on_branch = inside.commit("On a branch", &[("branch.txt", "branch\n")]);
    inside.git(&["switch", "--detach", "HEAD~"]);
    let committed = inside.commit("Mend", &[("lib.txt", "mended\n")]);
    inside.write("unsaved.txt", "unsaved\n");
    assert_eq!(bench.taken(&work).await, ["vendor/ma lib"]);

    let users = Repository::at(bench.user.path.join("vendor/ma lib"));
    assert_eq!(users.git(&["show", &format!("{committed}:lib.txt")]), "mended");
    let kept = bench.api.delete_worktree(&work.id).await.unwrap().kept_ref.unwrap();
    assert_eq!(users.git(&["show", &format!("{kept}:unsaved.txt")]), "unsaved");
    assert_eq!(users.git(&["rev-parse", &format!("{kept}^@")]), format!("{committed}\n{on_branch}"));
    assert_eq!(users.read("lib.txt"), "one\n");
}

#[tokio::test]
async fn a_submodule_works_as_a_project() {
    let world = World::new();
    let library = world.repository("library", &FILES);
    let outer = world.repository("outer", &[]);
    outer.add_submodule(&library, "lib");
    let user = Repository::at(outer.path.join("lib"));
    user.set_identity();
    whole_life(&Bench::on(world, user).await).await;
}
