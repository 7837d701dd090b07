//! Making worktrees, and getting them back after accidents.

use super::bench::{Bench, FILES, refused};
use crate::world::World;
use orchai_core::model::{Project, ProjectChanges, WorktreeState};
use orchai_core::{ErrorCode, Result, worktrees};
use orchai_testkit::repository::Repository;
use std::fs;

#[tokio::test]
async fn a_worktree_is_hidden_from_the_users_status_without_a_tracked_change() {
    let bench = Bench::new().await;
    bench.user.write(".git/info/exclude", "mine");
    let work = bench.fix().await;
    bench.start().await;
    assert_eq!(work.folder.path, bench.user.path.join(".orchai/worktrees/orchai-1234"));
    assert_eq!(bench.user.read(".git/info/exclude"), "mine\n/.orchai/\n");
    bench.user.git(&["add", "--all"]);
    bench.user.git(&["clean", "-fdx"]);
    assert_eq!(bench.user.git(&["status", "--porcelain"]), "");
    let state = bench.api.get_worktree_state(&work.id).await.unwrap();
    let bytes = "fixed\nnotes\n*.log\nbuild/\nnew\n".len() + work.folder.read(".git").len();
    assert_eq!(state, WorktreeState { missing: false, has_edits: false, disk_bytes: bytes as f64 });
}

#[tokio::test]
async fn a_taken_name_gets_a_flat_suffix() {
    let bench = Bench::new().await;
    let name = async |artifact_id| {
        bench.start_at(bench.ticket(artifact_id), "main").await.folder.git(&["branch", "--show-current"])
    };
    bench.user.git(&["branch", "orchai"]);
    assert_eq!(name("1").await, "orchai-1");
    bench.user.git(&["branch", "--delete", "orchai"]);
    bench.user.git(&["branch", "orchai/2/sub"]);
    bench.user.write(".orchai/worktrees/orchai-3/mine.txt", "mine\n");
    let names = [name("2").await, name("2").await, name("3").await, name("12").await, name("../x y").await];
    assert_eq!(names, ["orchai/2-2", "orchai/2-3", "orchai/3-2", "orchai/12", "orchai/---x-y"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn sixteen_worktrees_can_be_made_at_once() {
    let (bench, _remote) = Bench::with_remote().await;
    let bench = std::sync::Arc::new(bench);
    let mut tasks = tokio::task::JoinSet::new();
    for _ in 0..16 {
        let bench = bench.clone();
        tasks.spawn(async move {
            let base = worktrees::fresh_base(bench.cx(), &bench.project).await.unwrap();
            (base.note, bench.start_at(bench.ticket("1"), &base.commit).await.folder.read("app.txt"))
        });
    }
    assert_eq!(tasks.join_all().await, vec![(None, "bug\n".to_owned()); 16]);
    assert_eq!(bench.user.branches().len(), 17);
}

#[tokio::test]
async fn a_folder_deleted_by_hand_loses_no_fix_and_comes_back() {
    let bench = Bench::new().await;
    let unplugged = bench.user.add_worktree(bench.world.path("usb"), "on-usb");
    fs::rename(&unplugged.path, bench.world.path("away")).unwrap();
    let work = bench.fix().await;
    work.folder.git(&["switch", "--detach"]);
    let by_hand = work.folder.commit("By hand", &[("hand.txt", "hand\n")]);
    bench.user.git(&["clean", "-ffdx"]);

    assert!(bench.api.get_worktree_state(&work.id).await.unwrap().missing);
    refused(worktrees::snapshot(bench.cx(), &bench.project, &work.id).await, ErrorCode::WorktreeMissing, "is safe");
    assert_eq!(bench.changed(&work).await, ["app.txt", "src/new.txt"]);
    bench.apply(&work, "main").await.unwrap();

    bench.open(&work.id).await.unwrap();
    assert_eq!(work.folder.read("app.txt"), "fixed\n");
    assert_eq!(work.folder.git(&["status", "--porcelain", "--branch"]), "## orchai/1234");
    bench.user.git(&["merge-base", "--is-ancestor", &by_hand, &bench.row(&work).kept_ref.unwrap()]);

    fs::remove_dir_all(&work.folder.path).unwrap();
    bench.api.delete_worktree(&work.id).await.unwrap();
    assert_eq!(bench.user.branches(), ["main", "on-usb"]);
    fs::rename(bench.world.path("away"), &unplugged.path).unwrap();
    assert_eq!(unplugged.git(&["branch", "--show-current"]), "on-usb");
}

#[tokio::test]
async fn a_folder_that_git_has_forgotten_keeps_its_edits() {
    let bench = Bench::new().await;
    let work = bench.fix().await;
    work.folder.write("hand.txt", "hand\n");
    fs::rename(&work.folder.path, bench.world.path("away")).unwrap();
    bench.user.git(&["worktree", "prune"]);
    // It takes over the name of the forgotten one's git directory.
    let namesake = bench.user.add_worktree(bench.world.path("orchai-1234"), "namesake");
    fs::rename(bench.world.path("away"), &work.folder.path).unwrap();

    assert_eq!(bench.taken(&work).await, ["app.txt", "hand.txt", "src/new.txt"]);
    assert_eq!(work.folder.git(&["status", "--porcelain", "--branch"]), "## orchai/1234");
    assert_eq!(namesake.git(&["status", "--porcelain", "--branch"]), "## namesake");
}

#[tokio::test]
async fn a_removed_worktree_comes_back_without_taking_the_users_folder_or_branch() {
    let bench = Bench::new().await;
    let work = bench.fix().await;
    bench.api.delete_worktree(&work.id).await.unwrap();
    work.folder.write("mine.txt", "mine\n");
    refused(bench.open(&work.id).await, ErrorCode::AlreadyExists, "not Orchai's");
    assert_eq!(work.folder.read("mine.txt"), "mine\n");

    fs::remove_dir_all(&work.folder.path).unwrap();
    bench.user.git(&["branch", "orchai/1234"]);
    bench.open(&work.id).await.unwrap();
    assert_eq!(bench.taken(&work).await, ["app.txt", "src/new.txt"]);
    assert_eq!(bench.user.git(&["log", "--format=%s", "orchai/1234"]), "Start");
}

async fn move_to(bench: &Bench, name: &str) -> Result<Project> {
    let path = Some(bench.world.path(name).display().to_string());
    bench.api.update_project(&bench.project.id, ProjectChanges { path, ..ProjectChanges::default() }).await
}

#[tokio::test]
async fn a_moved_repository_is_named_and_a_new_path_repairs_every_worktree() {
    let world = World::new();
    // A repository further up, which git would fall back on.
    world.repository("outer", &[]);
    let user = world.repository("outer/app", &FILES);
    user.add_submodule(&world.repository("library", &[("lib.txt", "lib\n")]), "lib");
    let mut bench = Bench::on(world, user).await;
    let inside = bench.fix().await;
    inside.folder.write("hand.txt", "hand\n");
    bench.configure(|settings| settings.worktrees_outside = true).await;
    let outside = bench.fix().await;
    orchai_core::scratch::borrow(&bench.cx().host, &bench.project, "main").await.unwrap().release().await;
    fs::rename(&bench.user.path, bench.world.path("déplacé")).unwrap();

    refused(bench.apply(&inside, "main").await, ErrorCode::RepositoryMissing, "--path");
    fs::create_dir(&bench.user.path).unwrap();
    refused(bench.open(&inside.id).await, ErrorCode::RepositoryMissing, "no longer at");
    refused(move_to(&bench, "library").await, ErrorCode::UnusableRepository, "another repository");

    bench.project = move_to(&bench, "déplacé").await.unwrap();
    let moved = Repository::at(bench.world.path("déplacé/.orchai/worktrees/orchai-1234"));
    assert_eq!(moved.git(&["status", "--porcelain", "--branch"]), "## orchai/1234\n?? hand.txt");
    assert_eq!(outside.folder.git(&["status", "--porcelain", "--branch"]), "## orchai/1234-2");
    assert_eq!(bench.taken(&inside).await, ["app.txt", "hand.txt", "src/new.txt"]);
    let reader = orchai_core::scratch::borrow(&bench.cx().host, &bench.project, "main").await.unwrap();
    assert_eq!(Repository::at(&reader.workspace.path).git(&["status", "--porcelain"]), "");
    bench.apply(&inside, "main").await.unwrap();
}

#[tokio::test]
async fn readers_get_clean_folders_of_their_own_which_are_reused() {
    let bench = Bench::new().await;
    let borrow = async |commit| orchai_core::scratch::borrow(&bench.cx().host, &bench.project, commit).await.unwrap();
    let (first, second) = (borrow("main").await, borrow("main").await);
    assert_ne!(first.workspace.path, second.workspace.path);
    let used = Repository::at(&first.workspace.path);
    used.git(&["switch", "--create", "stray"]);
    used.write("app.txt", "scribbled\n");
    used.write("build/junk", "junk\n");
    first.release().await;
    bench.user.commit("Later", &[("later.txt", "later\n")]);

    // A child that another test is starting can hold the slot's lock for an instant.
    let again = [borrow("main").await, borrow("main").await, borrow("main").await];
    assert!(again.iter().any(|reader| reader.workspace.path == used.path));
    assert_eq!(used.git(&["status", "--porcelain", "--ignored", "--branch"]), "## HEAD (no branch)");
    assert_eq!(used.read("later.txt"), "later\n");
    assert_eq!(bench.user.git(&["log", "--format=%s", "stray"]), "Start");
}

#[tokio::test]
async fn a_throwaway_switches_to_a_fix_and_leaves_nothing_even_after_a_crash() {
    let bench = Bench::new().await;
    let (cx, work) = (bench.cx(), bench.fix_of(&[("app.txt", "fixed\n")]).await);
    let scratch = orchai_core::scratch::throwaway(&cx.host, &bench.project, "main").await.unwrap();
    scratch.switch(&cx.host, &bench.row(&work).fix_commit.unwrap()).await.unwrap();
    let folder = Repository::at(&scratch.workspace.path);
    assert_eq!(folder.read("app.txt"), "fixed\n");

    let orphan = orchai_core::scratch::throwaway(&cx.host, &bench.project, "main").await.unwrap().workspace;
    for _again in 0..3 {
        worktrees::reconcile(cx).await.unwrap();
    }
    assert_eq!((orphan.path.exists(), folder.path.exists()), (false, true));
    scratch.release().await;
    assert!(!folder.path.exists());
    assert_eq!(bench.user.git(&["worktree", "list"]).lines().count(), 2);
}
