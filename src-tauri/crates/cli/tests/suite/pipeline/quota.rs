//! The disk quota: build output is deleted first, and nobody's work is ever deleted.

use super::shop::*;
use orchai_core::model::ShellCommand;
use orchai_testkit::agent::ScriptedAgent;
use serde_json::json;

#[test]
fn past_the_quota_the_oldest_build_output_goes_and_work_stays() {
    let developer = format!(
        "test -e build/tool || exit 1; {FIX}; echo more >> more.txt
        echo mine > build/notes.md; head -c 1500000 /dev/zero > build/app"
    );
    let mut shop = Shop::with_files(ScriptedAgent::developing(developer), &[FILES[0], (".gitignore", "build/\n")]);
    shop.configure(|settings| settings.commands.setup = Some(ShellCommand::new("mkdir -p build; touch build/tool")));
    shop.world.json(&["settings", "--worktree-quota", "2 MB"]);
    let has = |ticket: &str, file: &str| {
        shop.repository.path.join(format!(".orchai/worktrees/orchai-{ticket}/{file}")).exists()
    };
    shop.solve();
    assert!(has("T1", "build/app"));
    shop.solve();
    assert_eq!([has("T1", "build/app"), has("T1", "build/notes.md"), has("T1", "more.txt")], [false, true, true]);
    assert!(has("T2", "build/app"));

    // The next round is set up again, and a worktree with edits is left alone.
    shop.repository.write(".orchai/worktrees/orchai-T2/by-hand.txt", "mine");
    let ticket = shop.ticket(&["feedback", "T1", "Again", "--wait"]);
    assert_eq!((&ticket["outcome"], has("T2", "build/app")), (&"fix_ready".into(), true));
    shop.world.json(&["settings", "--worktree-quota", "1MB"]);
    shop.solve();
    shop.solve();
    assert_eq!(column(&shop.notifications(), "title").iter().filter(|title| title.contains("quota")).count(), 1);
}

#[test]
fn a_kept_setup_counts_and_a_patch_to_one_of_its_packages_outlives_it() {
    let developer = "test -e node_modules/big || exit 1; echo more >> app.txt
        case $prompt in *Again*) ;; *) echo patched >> node_modules/lib.js;; esac";
    let mut shop =
        Shop::with_files(ScriptedAgent::developing(developer), &[FILES[0], (".gitignore", "node_modules/\n")]);
    let setup = "mkdir -p node_modules; touch node_modules/lib.js; head -c 1500000 /dev/zero > node_modules/big";
    shop.configure(|settings| settings.commands.setup = Some(ShellCommand::new(setup)));
    let copies = || {
        let found = std::process::Command::new("find").arg(shop.world.path("")).args(["-name", "big"]).output();
        String::from_utf8(found.unwrap().stdout).unwrap().lines().count()
    };
    assert_eq!(shop.solve()["left_out"], json!(["node_modules/lib.js"]));
    assert_eq!(copies(), 1);

    shop.world.json(&["settings", "--worktree-quota", "1MB"]);
    shop.solve();
    assert_eq!(copies(), 0);
    assert_eq!(shop.ticket(&["feedback", "T1", "Again", "--wait"])["left_out"], json!(["node_modules/lib.js"]));
    shop.ticket(&["discard", "T1"]);
    let kept = shop.show("T1")["worktrees"][0]["kept_ref"].as_str().unwrap().to_owned();
    assert_eq!(shop.repository.git(&["show", &format!("{kept}:node_modules/lib.js")]), "patched");
}
