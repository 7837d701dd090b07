//! A fix against a branch that changed the same lines, and worktrees that move to other commits.

use super::bench::{Bench, Work};
use orchai_core::model::{ApplyPreview, CommitId, Conflict, FoundConflict, Generated};
use orchai_core::{ErrorCode, worktrees};

async fn in_conflict() -> (Bench, Work, String) {
    let bench = Bench::new().await;
    let work = bench.fix().await;
    let tip = bench.user.commit("Mine", &[("app.txt", "mine\n")]);
    (bench, work, tip)
}

#[tokio::test]
async fn a_conflict_lists_its_files_and_changes_nothing() {
    let (bench, work, tip) = in_conflict().await;
    let files = vec!["app.txt".to_owned()];
    bench.refuses(&work, "main", ErrorCode::Conflict, "conflicts with main in app.txt.").await;
    assert_eq!(
        bench.api.preview_apply(&work.id, "main").await.unwrap(),
        ApplyPreview::Conflict { files: files.clone() }
    );
    let conflict = worktrees::conflict_with(bench.cx(), &bench.project, &bench.row(&work), "main").await.unwrap();
    assert_eq!(conflict, Some(FoundConflict { branch: "main".into(), tip: tip.into(), files }));
}

#[tokio::test]
async fn a_staged_conflict_is_refused_until_its_markers_are_gone() {
    let (bench, work, tip) = in_conflict().await;
    let (cx, project) = (bench.cx(), &bench.project);
    let resolution = bench.start_at(work.ticket.clone(), &tip).await;
    resolution.folder.write("generated.txt", "by the set-up\n");
    worktrees::exclude(cx, &resolution.id, &[Generated::New { path: "generated.txt".into() }]).unwrap();
    std::fs::write(resolution.workspace.git_dir.join("index.lock"), "").unwrap();
    for _again in 0..2 {
        worktrees::stage_conflict(cx, project, &resolution.id, &bench.row(&work), "main").await.unwrap();
    }
    let marked = resolution.folder.read("app.txt");
    assert!(marked.contains("<<<<<<< main\nmine\n=======\nfixed\n>>>>>>> orchai/"), "{marked}");
    assert_eq!(resolution.folder.read("generated.txt"), "by the set-up\n");

    assert_eq!(bench.taken(&resolution).await, ["app.txt", "src/new.txt"]);
    assert_eq!(worktrees::conflict_markers(cx, project, &resolution.id).await.unwrap(), ["app.txt"]);
    bench.refuses(&resolution, "main", ErrorCode::ConflictMarkers, "app.txt").await;

    resolution.folder.write("app.txt", "mine, fixed\n");
    bench.snapshot(&resolution).await;
    bench.apply(&resolution, "main").await.unwrap();
    assert_eq!(bench.user.read("app.txt"), "mine, fixed\n");
}

#[tokio::test]
async fn a_resolution_that_was_not_checked_is_refused() {
    let (bench, work, tip) = in_conflict().await;
    let resolution = bench.start_at(work.ticket.clone(), &tip).await;
    resolution.folder.write("app.txt", "mine, fixed\n");
    bench.snapshot(&resolution).await;
    let conflict = Conflict { of_worktree: work.id, branch: "main".into(), files: Vec::new(), by_agent: false };
    bench.change_attempt(&work.ticket.id, |attempt| attempt.facts.conflict = Some(conflict));
    bench.refuses(&resolution, "main", ErrorCode::WrongState, "not been checked").await;
}

#[tokio::test]
async fn only_markers_that_the_fix_adds_count_whatever_the_attributes_say() {
    let bench = Bench::new().await;
    let sample = "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n";
    bench.user.commit("Samples", &[("a.md", sample), ("b.md", sample), (".gitattributes", "*.lock -diff\n")]);
    let renamed_side = sample.replace("ours", "HEAD");
    let work =
        bench.fix_of(&[("a.md", &renamed_side), ("b.md", "Title\n=======\n"), ("c.lock", ">>>>>>> x\r\n")]).await;
    assert_eq!(worktrees::conflict_markers(bench.cx(), &bench.project, &work.id).await.unwrap(), ["c.lock"]);
}

#[tokio::test]
async fn a_replaced_worktree_has_the_new_fork_and_files_and_keeps_its_edits_under_a_ref() {
    let bench = Bench::new().await;
    let work = bench.fix().await;
    work.folder.write("unsaved.txt", "unsaved\n");
    work.folder.write("build/cache", "kept\n");
    work.folder.write("deps.lock", "generated\n");
    worktrees::exclude(bench.cx(), &work.id, &[Generated::New { path: "deps.lock".into() }]).unwrap();
    let fork = CommitId::from(bench.user.commit("Sibling", &[("deps.lock", "tracked now\n")]));
    let files = CommitId::from(bench.user.commit("Wanted", &[("app.txt", "replaced\n")]));
    bench.user.git(&["reset", "--hard", &fork]);

    let mut recorded = None;
    let record = |_: &_, fix: Option<&CommitId>| {
        recorded = fix.cloned();
        Ok(())
    };
    worktrees::reset_to(bench.cx(), &bench.project, &work.id, &fork, &files.tree(), record).await.unwrap();

    let row = bench.row(&work);
    assert_eq!((&row.fork_commit, &row.fix_commit), (&fork, &recorded));
    assert_eq!(work.folder.git(&["status", "--porcelain", "--branch"]), "## orchai/1234");
    assert_eq!(work.folder.read("app.txt") + &work.folder.read("build/cache"), "replaced\nkept\n");
    assert_eq!(bench.user.git(&["show", &format!("{}:unsaved.txt", row.kept_ref.unwrap())]), "unsaved");
    assert_eq!(bench.snapshot(&work).await, recorded);
}

#[tokio::test]
async fn a_reset_that_is_interrupted_is_finished_by_opening_the_worktree() {
    let mut bench = Bench::new().await;
    let work = bench.fix().await;
    let fork = CommitId::from(bench.user.commit("Sibling", &[("notes.txt", "sibling\n")]));
    let once = bench.world.path("once");
    bench.before_git(&format!("case \"$*\" in *read-tree*) mkdir '{}' 2>/dev/null && exit 1;; esac", once.display()));
    worktrees::reset_to(bench.cx(), &bench.project, &work.id, &fork, &fork.tree(), |_, _| Ok(())).await.unwrap_err();
    assert!(!worktrees::is_checked_out(&bench.row(&work)));

    bench.open(&work.id).await.unwrap();
    assert_eq!(work.folder.git(&["status", "--porcelain", "--branch"]), "## orchai/1234");
    assert_eq!(fork, work.folder.git(&["rev-parse", "HEAD"]));
}
