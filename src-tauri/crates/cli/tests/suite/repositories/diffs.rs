//! What the user is shown of a fix.

use super::bench::{Bench, refused};
use crate::world::script;
use orchai_core::ErrorCode;
use orchai_core::model::{ChangeKind, FileVersions};
use std::os::unix::ffi::OsStrExt;

#[tokio::test]
async fn the_diff_ignores_a_newer_base_the_users_diff_settings_and_their_language() {
    let mut bench = Bench::new().await;
    let work = bench.fix_of(&[("app.txt", "fixed\n")]).await;
    let plain = bench.api.get_worktree_patch(&work.id, None).await.unwrap();
    assert!(plain.ends_with("--- a/app.txt\n+++ b/app.txt\n@@ -1 +1 @@\n-bug\n+fixed\n"), "{plain}");

    bench.user.commit("Later", &[("later.txt", "later\n"), (".gitattributes", "*.txt diff=odd\n")]);
    for (key, value) in
        [("color.ui", "always"), ("diff.external", "false"), ("diff.noprefix", "true"), ("diff.odd.textconv", "rev")]
    {
        bench.user.git(&["config", key, value]);
    }
    bench.set_var("LC_ALL", "fr_FR.UTF-8");
    bench.set_var("LANGUAGE", "fr");
    // Not every machine has the translations, so this git fails where the real one would speak French.
    bench.before_git(r#"[ "$LC_ALL/$LANGUAGE" = C/ ] || exit 99"#);

    assert_eq!(bench.api.get_worktree_patch(&work.id, None).await.unwrap(), plain);
    assert_eq!(bench.api.list_local_branches(&bench.project.id).await.unwrap()[0].name, "main");
    bench.apply(&work, "main").await.unwrap();
}

#[tokio::test]
async fn renames_modes_binaries_and_odd_names_are_listed_as_they_are() {
    let bench = Bench::new().await;
    bench
        .user
        .commit("More", &[("old.txt", "1\n2\n3\n4\n5\n"), ("run", "#!/bin/sh\ntrue\n"), ("dos.txt", "a\r\nb\r\n")]);
    let work = bench.start().await;
    work.folder.git(&["rm", "old.txt", "notes.txt"]);
    work.folder.write("été \"1\"\t.txt", "1\n2\n3\n4\n5\n6\n");
    work.folder.write("dos.txt", "a\r\nc\r\n");
    work.folder.write(":image.png", b"\x89PNG\0");
    script(&work.folder.path.join("run"), "true");
    bench.snapshot(&work).await;

    let diff = bench.api.get_worktree_diff(&work.id, None).await.unwrap();
    let listed: Vec<_> = (diff.files.iter())
        .map(|it| (it.path.as_str(), it.kind, it.additions, it.deletions, it.binary, it.new_mode.as_deref()))
        .collect();
    let plain = Some("100644");
    let expected = [
        (":image.png", ChangeKind::Added, 0, 0, true, plain),
        ("dos.txt", ChangeKind::Modified, 1, 1, false, plain),
        ("notes.txt", ChangeKind::Deleted, 0, 1, false, None),
        ("run", ChangeKind::Modified, 0, 0, false, Some("100755")),
        ("été \"1\"\t.txt", ChangeKind::Renamed, 1, 0, false, plain),
    ];
    assert_eq!(listed, expected);
    let versions = async |index: usize| {
        let file = &diff.files[index];
        bench.api.get_worktree_file(&work.id, &diff.from, &diff.to, &file.path, file.old_path.as_deref()).await.unwrap()
    };
    let new_image = Some("data:image/png;base64,iVBORwA=".to_owned());
    assert_eq!(versions(0).await, FileVersions { binary: true, new_image, ..FileVersions::default() });
    assert_eq!(versions(1).await.new.unwrap(), "a\r\nc\r\n");
    assert_eq!(versions(4).await.old.unwrap(), "1\n2\n3\n4\n5\n");
}

#[tokio::test]
async fn latin_1_is_decoded_for_review_and_applied_byte_for_byte() {
    let bench = Bench::new().await;
    let work = bench.start().await;
    work.folder.write("app.txt", b"r\xe9par\xe9\n");
    let name = std::ffi::OsStr::from_bytes(b"caf\xe9.txt");
    // Some disks refuse such a name.
    let is_named = std::fs::write(work.folder.path.join(name), "named\n").is_ok();
    bench.snapshot(&work).await;

    assert!(bench.api.get_worktree_patch(&work.id, None).await.unwrap().contains("+r\u{fffd}par\u{fffd}\n"));
    let diff = bench.api.get_worktree_diff(&work.id, None).await.unwrap();
    let shown = bench.api.get_worktree_file(&work.id, &diff.from, &diff.to, "app.txt", None).await.unwrap();
    assert_eq!((shown.new.as_deref(), shown.new_encoding.as_deref()), (Some("réparé\n"), Some("windows-1252")));
    bench.apply(&work, "main").await.unwrap();
    assert_eq!(std::fs::read(bench.user.path.join("app.txt")).unwrap(), b"r\xe9par\xe9\n");
    assert_eq!(bench.user.path.join(name).exists(), is_named);
}

#[tokio::test]
async fn a_huge_file_is_not_loaded_and_only_commit_ids_are_accepted() {
    let bench = Bench::new().await;
    let work = bench.fix_of(&[("app.txt", &"line\n".repeat(2_000_000))]).await;
    let diff = bench.api.get_worktree_diff(&work.id, None).await.unwrap();
    let versions = bench.api.get_worktree_file(&work.id, &diff.from, &diff.to, "app.txt", None).await.unwrap();
    assert_eq!(versions, FileVersions { too_large: true, ..FileVersions::default() });

    let since = async |text: &str| bench.api.get_worktree_diff(&work.id, Some(text.to_owned())).await;
    refused(since("--output=x").await, ErrorCode::InvalidInput, "not the id of a commit");
    refused(since("0123456789").await, ErrorCode::NotFound, "0123456789");
    assert_eq!(since(&format!(" {:.10} ", diff.to.to_uppercase())).await.unwrap().files, []);
}
