//! A disk with little or no space. `disk_faults` fills one at random moments.

use super::shop::*;
use crate::namespace::{SmallDisk, with_own_mounts};
use orchai_testkit::agent::ScriptedAgent;
use std::fs;

#[test]
fn apply_and_undo_give_the_old_files_or_the_new_ones_whatever_space_is_left() {
    if !with_own_mounts() {
        return;
    }
    let change = "seq 9000 > app.txt; rm -r gone link; seq 3000 > gone; mkdir -p new/deep; ln -s app.txt new/deep/link; \
                  chmod +x check.sh";
    let old = "old\n".repeat(1500);
    let mut shop = Shop::with_files(
        ScriptedAgent::developing(change),
        &[("app.txt", &old), ("gone/inside.txt", &old), ("check.sh", "true\n")],
    );
    std::os::unix::fs::symlink("app.txt", shop.repository.path.join("link")).unwrap();
    shop.repository.git(&["add", "link"]);
    shop.repository.commit("Add a link", &[]);
    shop.solve();
    // No temporary file can be written either.
    shop.world.set("TMPDIR", shop.repository.path.join(".git"));
    let mut disk = SmallDisk::under(&shop.repository.path);
    shop.world.drops_root = true;

    for command in [&["ticket", "apply", "T1", "--to", "main"][..], &["ticket", "undo", "T1"]] {
        let before = shop.repository.state();
        let needed = (0..200).find(|blocks| {
            disk.fill(blocks * 4096);
            let run = shop.world.run(command);
            if run.code != 0 {
                assert!(run.stderr.contains("the disk is full"), "{blocks} blocks: {}", run.stderr);
                assert_eq!(shop.repository.state(), before, "{blocks} blocks");
            }
            disk.empty();
            assert_eq!(shop.repository.git(&["status", "--porcelain"]), "");
            run.code == 0
        });
        assert!(needed.unwrap() > 0);
        assert_ne!(shop.repository.state(), before);
    }
}

#[test]
fn output_that_finds_no_space_is_a_failure_and_leaves_the_old_file() {
    if !with_own_mounts() {
        return;
    }
    let shop = Shop::new(ScriptedAgent::developing("seq 9000 > app.txt"));
    shop.solve();
    let (mut disk, file) = (SmallDisk::under(&shop.world.path("out")), shop.world.path("out/fix.patch"));
    fs::write(&file, "old").unwrap();
    disk.fill(8192);
    assert_eq!(shop.refusal(&["export", "T1", "--output", "out/fix.patch"]), "disk_full");
    assert_eq!(
        (fs::read_to_string(&file).unwrap(), fs::read_dir(shop.world.path("out")).unwrap().count()),
        ("old".into(), 1)
    );

    disk.fill(0);
    for args in [&["--json", "ticket", "list"][..], &["ticket", "list"], &["ticket", "export", "T1"]] {
        let output =
            shop.world.command(args).stdout(fs::File::create(shop.world.path("out/list")).unwrap()).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{args:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains("the disk is full"));
    }

    disk.empty();
    std::os::unix::fs::symlink("fix.patch", shop.world.path("out/link")).unwrap();
    shop.ticket(&["export", "T1", "--output", "out/link"]);
    assert!(fs::read_to_string(&file).unwrap().contains("+9000"));
}

#[test]
fn an_agent_that_fills_the_repositorys_disk_pauses_the_queue_whatever_it_reports() {
    if !with_own_mounts() {
        return;
    }
    for exit in [1, 0] {
        // The size is bounded, in case the folder is ever on the machine's own disk.
        let fill_once = format!(r#"if mkdir "$NOTES/once"; then head -c 20000000 /dev/zero > filler; exit {exit}; fi"#);
        let shop = Shop::new(ScriptedAgent::developing(format!("{fill_once}; {FIX}")));
        let _disk = SmallDisk::under(&shop.repository.path);
        assert_eq!(shop.solve_exiting(3)["status"], "Waiting");
        assert_eq!(shop.world.json(&["queue"])["pauses"][0]["error"]["code"], "disk_full");
        assert!(shop.world.run(&["doctor"]).stdout.contains("the disk is full"));

        fs::remove_file(shop.repository.path.join(".orchai/worktrees/orchai-T1/filler")).unwrap();
        shop.world.json(&["run"]);
        assert_eq!(shop.changed_files(&shop.show("T1")), "app.txt");
    }
}

#[test]
fn a_ticket_can_be_discarded_to_free_space_and_its_work_is_kept() {
    if !with_own_mounts() {
        return;
    }
    let developer = format!("{FIX}; mkdir target; head -c 3000000 /dev/zero > target/app");
    let mut shop = Shop::with_files(ScriptedAgent::developing(developer), &[FILES[0], (".gitignore", "target/\n")]);
    shop.solve();
    shop.repository.write(".orchai/worktrees/orchai-T1/by-hand.txt", "mine");
    let mut disk = SmallDisk::under(&shop.repository.path);
    shop.world.drops_root = true;
    disk.fill(0);
    shop.ticket(&["discard", "T1"]);
    let kept = shop.show("T1")["worktrees"][0]["kept_ref"].as_str().unwrap().to_owned();
    assert_eq!(shop.repository.git(&["diff", "--name-only", "main", &kept]), "app.txt\nby-hand.txt");
}
