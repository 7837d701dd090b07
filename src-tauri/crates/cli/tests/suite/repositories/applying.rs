//! Applying a fix while the user has uncommitted work.

use super::bench::{Bench, refused, to};
use crate::world::script;
use orchai_core::ErrorCode;
use orchai_core::model::{ApplyPreview, ApplyRequest, Outcome, WorktreeStatus};
use orchai_core::model::{AttemptState, StepKind};
use orchai_core::worktrees::{self, Checked};

#[tokio::test]
async fn staged_unstaged_untracked_and_stashed_work_is_intact() {
    let bench = Bench::new().await;
    let (user, work) = (&bench.user, bench.fix().await);
    user.write("notes.txt", "stashed\n");
    user.git(&["stash"]);
    user.write("notes.txt", "staged\n");
    user.write("added.txt", "added\n");
    user.git(&["add", "notes.txt", "added.txt"]);
    user.write("notes.txt", "unstaged\n");
    user.write("src/untracked.txt", "untracked\n");
    // Settings that turn a `git merge` into something else.
    user.git(&["config", "merge.autoStash", "true"]);
    user.git(&["config", "branch.main.mergeOptions", "--squash"]);
    let (start, stash) = (user.git(&["rev-parse", "HEAD"]), user.git(&["stash", "list", "--format=%H"]));

    assert_eq!(bench.api.preview_apply(&work.id, "main").await.unwrap(), ApplyPreview::Clean);
    let application = bench.apply(&work, "main").await.unwrap();

    assert_eq!(application.warning, None);
    assert_eq!(user.git(&["status", "--porcelain"]), "A  added.txt\nMM notes.txt\n?? src/untracked.txt");
    assert_eq!((user.git(&["show", ":notes.txt"]), user.read("notes.txt")), ("staged".into(), "unstaged\n".into()));
    assert_eq!((user.read("app.txt"), user.read("src/new.txt")), ("fixed\n".into(), "new\n".into()));
    assert_eq!(user.git(&["stash", "list", "--format=%H"]), stash);
    assert_eq!(user.git(&["log", "-1", "--format=%P %an %D"]), format!("{start} Test HEAD -> main"));
    let row = bench.row(&work);
    assert_eq!((row.status, row.merged_into.as_deref()), (WorktreeStatus::Merged, Some("main")));
    assert_eq!(bench.outcome(&work), Some(Outcome::Applied));
}

#[tokio::test]
async fn work_on_the_same_file_is_refused_whether_staged_unstaged_hidden_or_a_deletion() {
    let bench = Bench::new().await;
    let (user, work) = (&bench.user, bench.fix().await);
    let refuses = async || bench.refuses(&work, "main", ErrorCode::LocalChanges, "app.txt").await;

    std::fs::remove_file(user.path.join("app.txt")).unwrap();
    refuses().await;
    user.write("app.txt", "mine\n");
    refuses().await;
    let preview = bench.api.preview_apply(&work.id, "main").await.unwrap();
    assert!(matches!(preview, ApplyPreview::Blocked { error } if error.code == ErrorCode::LocalChanges));
    user.git(&["add", "app.txt"]);
    user.write("app.txt", "bug\n");
    refuses().await;
    for flag in ["assume-unchanged", "skip-worktree"] {
        user.git(&["reset", "--hard"]);
        user.git(&["update-index", &format!("--{flag}"), "app.txt"]);
        user.write("app.txt", "hidden edit\n");
        refuses().await;
        user.git(&["update-index", &format!("--no-{flag}"), "app.txt"]);
    }
}

#[tokio::test]
async fn an_untracked_or_ignored_entry_in_the_way_is_refused() {
    let bench = Bench::new().await;
    let (user, work) = (&bench.user, bench.fix().await);
    let refuses = async |name| bench.refuses(&work, "main", ErrorCode::LocalChanges, name).await;
    let source = user.path.join("src");

    user.write("src/new.txt", "mine\n");
    refuses("src/new.txt").await;
    user.write(".git/info/exclude", "/.orchai/\nsrc\n");
    refuses("src/new.txt").await;

    std::fs::remove_dir_all(&source).unwrap();
    user.write("src/new.txt/deep.txt", "in a folder of that name\n");
    refuses("src/new.txt/deep.txt").await;

    std::fs::remove_dir_all(&source).unwrap();
    user.write("src", "a file in place of the parent\n");
    refuses("src").await;

    std::fs::remove_file(&source).unwrap();
    std::os::unix::fs::symlink(bench.world.path("home"), &source).unwrap();
    refuses("src").await;
}

#[tokio::test]
async fn files_and_folders_can_swap_places_unless_an_ignored_file_would_go() {
    let bench = Bench::new().await;
    bench.user.commit("Folder", &[("docs/a.txt", "a\n")]);
    let work = bench.start().await;
    work.folder.git(&["rm", "-r", "docs", "notes.txt"]);
    work.folder.write("docs", "now a file\n");
    work.folder.write("notes.txt/b.txt", "now a folder\n");
    bench.snapshot(&work).await;

    bench.user.write("docs/mine.log", "ignored\n");
    bench.refuses(&work, "main", ErrorCode::LocalChanges, "docs/mine.log").await;
    std::fs::remove_file(bench.user.path.join("docs/mine.log")).unwrap();
    bench.apply(&work, "main").await.unwrap();
    assert_eq!(bench.user.read("docs") + &bench.user.read("notes.txt/b.txt"), "now a file\nnow a folder\n");
}

#[tokio::test]
async fn another_branch_moves_without_a_switch_even_from_a_detached_head() {
    let bench = Bench::new().await;
    let (user, work) = (&bench.user, bench.fix().await);
    user.git(&["branch", "Release/Été"]);
    user.git(&["switch", "--detach"]);
    let detached = user.commit("Detached", &[("notes.txt", "detached\n")]);
    user.write("app.txt", "mine\n");

    assert_eq!(bench.apply(&work, " release/ete ").await.unwrap().branch, "Release/Été");

    assert_eq!(user.git(&["show", "Release/Été:app.txt"]), "fixed");
    assert_eq!(user.git(&["rev-parse", "HEAD", "--symbolic-full-name", "HEAD"]), format!("{detached}\nHEAD"));
    assert_eq!(user.git(&["status", "--porcelain"]), " M app.txt");
}

#[tokio::test]
async fn a_branch_checked_out_in_another_worktree_gets_its_files_there() {
    let bench = Bench::new().await;
    let other = bench.user.add_worktree(bench.world.path("other"), "feature");
    other.write("notes.txt", "mine\n");
    let work = bench.fix().await;
    let listed = bench.api.list_local_branches(&bench.project.id).await.unwrap();
    let listed: Vec<_> = listed.into_iter().map(|it| (it.name, it.current, it.checked_out_at.unwrap())).collect();
    assert_eq!(listed, [("main".into(), true, bench.user.path.clone()), ("feature".into(), false, other.path.clone())]);

    bench.apply(&work, "feature").await.unwrap();

    assert_eq!((other.read("app.txt"), bench.user.read("app.txt")), ("fixed\n".into(), "bug\n".into()));
    assert_eq!(other.git(&["status", "--porcelain"]), " M notes.txt");
}

#[tokio::test]
async fn a_new_branch_starts_where_the_fix_did_and_needs_a_free_valid_name() {
    let bench = Bench::new().await;
    let work = bench.fix().await;
    bench.user.commit("Later", &[("notes.txt", "later\n")]);
    let create = async |name| bench.api.apply_fix_to_branch(&work.id, ApplyRequest { create: true, ..to(name) }).await;

    for name in ["two words", "--force", "HEAD", "a..b", "", "x\ndelete refs/heads/main"] {
        refused(create(name).await, ErrorCode::InvalidInput, "can't be the name");
    }
    for name in ["main", "MAIN", "main/sub", "orchai"] {
        refused(create(name).await, ErrorCode::AlreadyExists, "there is a branch");
    }
    bench.refuses(&work, "fix/1234", ErrorCode::NotFound, "pick one of these: main.").await;
    bench.refuses(&work, "orchai/1234", ErrorCode::NotFound, "no local branch").await;

    create("fix/1234").await.unwrap();
    assert_eq!(bench.row(&work).fork_commit, bench.user.git(&["rev-parse", "fix/1234~"]));
    assert_eq!(bench.user.git(&["branch", "--show-current"]), "main");
}

#[tokio::test]
async fn an_alias_of_the_checked_out_branch_is_not_offered() {
    let bench = Bench::new().await;
    bench.user.git(&["symbolic-ref", "refs/heads/master", "refs/heads/main"]);
    bench.refuses(&bench.fix().await, "master", ErrorCode::NotFound, "main").await;
}

#[tokio::test]
async fn a_fix_that_is_already_there_or_empty_is_no_conflict() {
    let bench = Bench::new().await;
    let work = bench.fix().await;
    bench.apply(&work, "main").await.unwrap();
    assert_eq!(bench.api.preview_apply(&work.id, "main").await.unwrap(), ApplyPreview::AlreadyApplied);
    bench.refuses(&work, "main", ErrorCode::AlreadyApplied, "already has this fix").await;
    bench.refuses(&bench.start().await, "main", ErrorCode::WrongState, "contains no change").await;
}

#[tokio::test]
async fn a_commit_dropped_from_the_base_does_not_come_back_with_the_fix() {
    let bench = Bench::new().await;
    bench.user.commit("A mistake", &[("secret.txt", "secret\n")]);
    let work = bench.fix().await;
    bench.user.git(&["reset", "--hard", "HEAD~"]);
    bench.apply(&work, "main").await.unwrap();
    assert_eq!(bench.user.git(&["ls-files"]), ".gitignore\napp.txt\nnotes.txt\nsrc/new.txt");
    assert_eq!(bench.user.git(&["rev-list", "--count", "HEAD"]), "2");
}

#[tokio::test]
async fn only_the_reviewed_commit_of_a_ticket_at_rest_is_applied() {
    let bench = Bench::new().await;
    let work = bench.fix().await;
    let reviewed = bench.row(&work).fix_commit;
    bench.set_state(&work, AttemptState::Running(StepKind::Check));
    bench.refuses(&work, "main", ErrorCode::WrongState, "being worked on").await;
    bench.set_state(&work, AttemptState::Done(Outcome::FixReady));

    work.folder.write("app.txt", "second round\n");
    bench.snapshot(&work).await;
    let stale = ApplyRequest { commit: reviewed.as_deref().map(String::from), ..to("main") };
    refused(bench.api.apply_fix_to_branch(&work.id, stale).await, ErrorCode::FixChanged, "since you looked");

    work.folder.write("app.txt", "by hand\n");
    assert!(bench.api.get_worktree_state(&work.id).await.unwrap().has_edits);
    bench.refuses(&work, "main", ErrorCode::FixChanged, "has edits").await;
    let request = ApplyRequest {
        commit: bench.row(&work).fix_commit.as_deref().map(String::from),
        without_edits: true,
        ..to("main")
    };
    bench.api.apply_fix_to_branch(&work.id, request).await.unwrap();
    assert_eq!(
        (bench.user.read("app.txt"), work.folder.read("app.txt")),
        ("second round\n".into(), "by hand\n".into())
    );
}

#[tokio::test]
async fn a_branch_that_moved_during_the_checks_is_refused() {
    let bench = Bench::new().await;
    let work = bench.fix().await;
    let check = async || {
        let commit = worktrees::merged_commit(bench.cx(), &bench.project, &bench.row(&work), "main").await.unwrap();
        Some(Checked { commit, runs: Vec::new() })
    };
    let stale = check().await;
    bench.user.commit("Meanwhile", &[("notes.txt", "later\n")]);
    refused(worktrees::apply(bench.cx(), &work.id, &to("main"), stale).await, ErrorCode::FixChanged, "checks ran");
    worktrees::apply(bench.cx(), &work.id, &to("main"), check().await).await.unwrap();
}

#[tokio::test]
async fn the_message_follows_the_template_and_ticket_text_stays_text() {
    let mut bench = Bench::new().await;
    let work = bench.fix().await;
    bench.user.git(&["config", "i18n.commitEncoding", "ISO-8859-1"]);
    assert_eq!(bench.api.get_commit_message(&work.id).unwrap(), "Le bouton échoue\n\nTicket: art #1234");

    bench.configure(|settings| settings.commit_template = "#{id} {title}\n\n{summary}".into()).await;
    bench.change_attempt(&work.ticket.id, |attempt| attempt.summary = Some("$(id) {title}\0\u{1b}".into()));
    bench.apply(&work, "main").await.unwrap();
    let message = |branch| bench.user.git(&["log", "-1", "--encoding=UTF-8", "--format=%B", branch]);
    assert_eq!(message("main"), "#1234 Le bouton échoue\n\n$(id) {title}");

    let with = |text: &str| ApplyRequest { create: true, message: Some(text.to_owned()), ..to("mine") };
    refused(bench.api.apply_fix_to_branch(&work.id, with(" \n")).await, ErrorCode::InvalidInput, "empty");
    bench.api.apply_fix_to_branch(&work.id, with("-m My words\r\n\r\nBody")).await.unwrap();
    assert_eq!(message("mine"), "-m My words\n\nBody");
}

#[tokio::test]
async fn with_no_identity_a_fix_is_made_but_not_applied() {
    let bench = Bench::new().await;
    bench.user.git(&["config", "--remove-section", "user"]);
    bench.refuses(&bench.fix().await, "main", ErrorCode::Git, "user.email").await;
}

#[tokio::test]
async fn the_commit_is_signed_if_the_users_are_and_a_broken_signer_changes_nothing() {
    let bench = Bench::new().await;
    let signer = script(&bench.world.path("signer"), "echo no key >&2; exit 2");
    bench.user.git(&["config", "commit.gpgSign", "yes"]);
    bench.user.git(&["config", "gpg.program", signer.to_str().unwrap()]);
    let work = bench.fix().await;
    bench.refuses(&work, "main", ErrorCode::Git, "Your commits are signed").await;

    script(&signer, r"cat >/dev/null; printf '\n[GNUPG:] SIG_CREATED \n' >&2; echo a-signature");
    bench.apply(&work, "main").await.unwrap();
    assert!(bench.user.git(&["cat-file", "commit", "main"]).contains("gpgsig a-signature"));
}

#[tokio::test]
async fn no_hook_runs() {
    let bench = Bench::new().await;
    let ran = bench.world.path("ran");
    for hook in ["post-checkout", "pre-commit", "commit-msg", "reference-transaction", "post-index-change"] {
        script(&bench.user.path.join(".git/hooks").join(hook), &format!("touch '{}'; exit 1", ran.display()));
    }
    let work = bench.fix().await;
    bench.apply(&work, "main").await.unwrap();
    bench.api.delete_worktree(&work.id).await.unwrap();
    assert!(!ran.exists());
}

#[tokio::test]
async fn an_inherited_git_dir_does_not_redirect_git() {
    let mut bench = Bench::new().await;
    let other = bench.world.repository("other", &[("other.txt", "other\n")]);
    bench.set_var("GIT_DIR", other.path.join(".git"));
    bench.set_var("GIT_WORK_TREE", other.path.clone());
    bench.set_var("GIT_INDEX_FILE", other.path.join(".git/index"));
    let before = other.state();
    bench.apply(&bench.fix().await, "main").await.unwrap();
    assert_eq!((bench.user.read("app.txt"), other.state()), ("fixed\n".into(), before));
}
