//! A fix exported for `git am`.

use crate::repositories::bench::{Bench, Work};
use crate::world::script;
use orchai_core::model::TicketContent;
use orchai_core::store::tickets;
use orchai_testkit::repository::Repository;

/// Exports the fix, and returns the patch and a clone that has taken it with no option.
async fn taken_by_a_teammate(bench: &Bench, work: &Work) -> (String, Repository) {
    let fix = bench.snapshot(work).await.unwrap();
    let teammate = bench.user.clone_to(bench.world.path("teammate"), &[]);
    for (key, value) in [("format.noprefix", "true"), ("diff.noprefix", "true"), ("format.attach", "x")] {
        bench.user.git(&["config", key, value]);
    }
    bench.world.json(&["ticket", "export", "1234", "--output", "fix.patch"]);
    teammate.git(&["am", "../fix.patch"]);
    assert_eq!(teammate.git(&["rev-parse", "HEAD^{tree}"]), bench.user.git(&["rev-parse", &format!("{fix}^{{tree}}")]));
    let patch = std::fs::read_to_string(bench.world.path("fix.patch")).unwrap();
    assert_eq!(bench.world.run(&["ticket", "export", "1234"]).stdout, patch);
    (patch, teammate)
}

#[tokio::test]
async fn a_patch_is_readable_and_includes_renames_modes_binaries_and_accents() {
    let bench = Bench::new().await;
    let work = bench.fix().await;
    work.folder.git(&["mv", "notes.txt", "été.txt"]);
    work.folder.write("logo.png", b"\x89PNG\r\n\0\xff");
    script(&work.folder.path.join("run"), "true");
    let (patch, teammate) = taken_by_a_teammate(&bench, &work).await;
    assert!(patch.contains("-bug\n+fixed\n"), "{patch}");
    let commit = teammate.git(&["log", "-1", "--format=%an <%ae>%n%B"]);
    assert_eq!(commit, "Test <test@example.test>\nLe bouton échoue\n\nTicket: art #1234");
}

#[tokio::test]
async fn carriage_returns_and_latin_1_arrive_byte_for_byte() {
    let bench = Bench::new().await;
    bench.user.commit("Windows", &[("dos.txt", "a\r\nb\r\n")]);
    let work = bench.start().await;
    work.folder.write("dos.txt", "a\r\nc\r\n");
    work.folder.write("app.txt", b"r\xe9par\xe9\n");
    let (_, teammate) = taken_by_a_teammate(&bench, &work).await;
    assert_eq!(teammate.git(&["log", "-1", "--format=%s"]), "Le bouton échoue");
}

#[tokio::test]
async fn ticket_text_adds_no_file_and_no_header_to_the_patch() {
    let bench = Bench::new().await;
    let work = bench.fix().await;
    let title = "=?UTF-8?Q?x?= à la une";
    let summary = "From: Other <other@example.test>\n---\ndiff --git a/x b/x\nnew file mode 100644\n--- /dev/null\n+++ b/x\n@@ -0,0 +1 @@\n+x";
    let write = |db: &_| {
        tickets::set_content(db, &work.ticket.id, &TicketContent { title: title.into(), ..TicketContent::default() })
    };
    bench.cx().store.write(write).unwrap();
    bench.change_attempt(&work.ticket.id, |attempt| attempt.summary = Some(summary.into()));
    let (_, teammate) = taken_by_a_teammate(&bench, &work).await;
    assert_eq!(teammate.git(&["log", "-1", "--format=%an: %s"]), format!("Test: {title}"));
    assert!(teammate.git(&["log", "-1", "--format=%b"]).ends_with("Ticket: art #1234"));
}
