//! Files that can't be read, and pipes that git would wait on forever.

use super::shop::*;
use crate::namespace::as_ordinary_user;
use crate::world::{script, wait_for};
use orchai_core::model::ShellCommand;
use orchai_testkit::agent::ScriptedAgent;
use rustix::process::{Pid, test_kill_process};
use serde_json::json;
use std::path::Path;

#[test]
fn a_worktree_with_unreadable_files_and_pipes_is_listed_and_removed_with_its_work_kept() {
    if !as_ordinary_user() {
        return;
    }
    let developer = format!(
        "{FIX}; mkdir locked sub; echo inside > locked/file; echo secret > closed; chmod 0 locked closed
        rm check.sh; mkfifo pipe check.sh sub/.gitignore .gitattributes"
    );
    let shop = Shop::new(ScriptedAgent::developing(developer));
    let ticket = shop.solve();
    assert_eq!(shop.changed_files(&ticket), "app.txt");
    assert_eq!(ticket["left_out"], json!(["check.sh", "closed", "locked/", "pipe"]));
    shop.solve();
    shop.world.json(&["worktree", "list"]);

    shop.ticket(&["discard", "T1"]);
    let kept = shop.show("T1")["worktrees"][0]["kept_ref"].as_str().unwrap().to_owned();
    let read = |file| shop.repository.git(&["show", &format!("{kept}:{file}")]);
    assert_eq!([read("closed"), read("locked/file")], ["secret", "inside"]);

    let second = shop.repository.path.join(".orchai/worktrees/orchai-T2");
    std::fs::set_permissions(second, std::os::unix::fs::PermissionsExt::from_mode(0o000)).unwrap();
    shop.world.json(&["worktree", "list"]);
    shop.world.json(&["project", "remove", "--force"]);
    assert!(!shop.repository.path.join(".orchai").exists());
}

#[test]
fn a_check_that_leaves_an_unreadable_folder_stops_no_later_ticket() {
    if !as_ordinary_user() {
        return;
    }
    let mut shop = Shop::new(ScriptedAgent::developing(FIX));
    let check = "mkdir -p locked/inner; chmod 0 locked/inner locked; sh check.sh";
    shop.configure(|settings| settings.commands.check = Some(ShellCommand::new(check)));
    for _ in 0..2 {
        assert_eq!(shop.solve()["evidence"], "checks_pass");
    }
    shop.world.json(&["project", "remove", "--force"]);
}

/// A shop whose `git status` never ends, nor does the child that it starts. Both ignore SIGTERM.
fn shop_with_a_stuck_git() -> Shop {
    let mut shop = Shop::new(ScriptedAgent::developing(FIX));
    let path = shop.world.search_path();
    let hang = r#"trap '' TERM; sleep 600 & echo $! > "$NOTES/child"; touch "$NOTES/held"; wait"#;
    script(
        &shop.world.path("bin/git"),
        &format!("case \"$*\" in *' status '*) {hang};; esac\nPATH={path} exec git \"$@\""),
    );
    shop.world.set("PATH", format!("{}:{path}", shop.world.path("bin").display()));
    shop.add("Stuck");
    shop
}

#[test]
fn a_git_that_hangs_ends_on_cancel_on_sigterm_and_with_the_engine() {
    let ends_after = |stop: fn(&Shop, Background)| {
        let shop = shop_with_a_stuck_git();
        let engine = shop.start(&["run"]);
        shop.wait_until_held();
        stop(&shop, engine);
        let child = shop.notes("child").trim().to_owned();
        let is_zombie =
            || std::fs::read_to_string(Path::new("/proc").join(&child).join("stat")).is_ok_and(|it| it.contains(") Z"));
        let pid = Pid::from_raw(child.parse().unwrap()).unwrap();
        wait_for("git's child to end", || (test_kill_process(pid).is_err() || is_zombie()).then_some(()));
    };
    std::thread::scope(|scope| {
        scope.spawn(|| {
            ends_after(|shop, mut engine| {
                shop.ticket(&["cancel", "T1"]);
                assert_eq!(engine.exit_code(), 0);
            })
        });
        scope.spawn(|| ends_after(|_, mut engine| assert_eq!(engine.terminate(), 3)));
        ends_after(|_, engine| drop(engine));
    });
}
