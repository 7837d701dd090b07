//! A repository so large that its checkouts are kept ready, reused for checks and moved into worktrees.

use super::shop::*;
use orchai_core::model::ShellCommand;
use orchai_testkit::agent::ScriptedAgent;
use serde_json::json;
use std::os::unix::fs::MetadataExt;

fn large(developer: String) -> Shop {
    let shop = Shop::checked(ScriptedAgent::developing(developer));
    (0..1500).for_each(|number| shop.repository.write(&format!("data/{number:060}"), "data"));
    shop.repository.git(&["add", "data"]);
    shop.repository.commit("Add data", &[]);
    shop
}

fn ready_checkouts(shop: &Shop) -> Vec<u64> {
    let slots = std::fs::read_dir(shop.world.path("data/scratch").join(&shop.project.id.0)).unwrap();
    slots.filter_map(|slot| Some(slot.unwrap().path().join("check.sh").metadata().ok()?.ino())).collect()
}

#[test]
fn a_ready_checkout_becomes_the_worktree_and_nothing_of_an_earlier_run_reaches_a_later_one() {
    let mut shop = large(format!(
        "test ! -e planted && if [ $ORCHAI_TICKET = T3 ]; then {}; else {}; fi",
        write_test(HONEST_TEST),
        honest()
    ));
    let check =
        "test ! -e planted || exit 1; sh check.sh; code=$?; touch planted; echo fixed by a check > app.txt; exit $code";
    shop.configure(|settings| (settings.commands.check, settings.repair_rounds) = (Some(ShellCommand::new(check)), 0));
    assert_eq!(shop.solve()["evidence"], "proven");
    let ready = ready_checkouts(&shop);
    assert_eq!(ready.len(), 3);

    shop.repository.commit("Move on", &[("later.txt", "later")]);
    let ticket = shop.solve();
    let worktree = orchai_testkit::repository::Repository::at(ticket["worktree_path"].as_str().unwrap());
    assert_eq!((&ticket["evidence"], worktree.read("later.txt")), (&json!("proven"), "later".into()));
    assert!(ready.contains(&worktree.path.join("check.sh").metadata().unwrap().ino()));
    assert_eq!(worktree.git(&["status", "--porcelain", "--branch", "--ignored"]), "## orchai/T2");

    // This developer writes the test and no fix. A checkout that still had an earlier fix would pass it.
    shop.world.run(&["solve", "--title", "Third"]);
    assert_eq!(shop.show("T3")["evidence"], "checks_fail");
    shop.ticket(&["apply", "T2", "--to", "main"]);
    assert_eq!((shop.repository.read("app.txt"), ready_checkouts(&shop).len()), ("fixed\n".into(), 3));
}

#[test]
fn a_checkout_in_which_a_fix_s_setup_ran_is_not_reused() {
    let mut shop = large(format!("echo 'echo fixed > app.txt; touch by-setup' > setup.sh; {}", honest()));
    shop.repository.commit("Add a setup", &[("setup.sh", "true\n")]);
    shop.configure(|settings| settings.commands.setup = Some(ShellCommand::new("sh setup.sh")));
    shop.solve();
    for slot in std::fs::read_dir(shop.world.path("data/scratch").join(&shop.project.id.0)).unwrap() {
        let slot = slot.unwrap().path();
        assert!(!slot.is_dir() || std::fs::read_to_string(slot.join("setup.sh")).unwrap() == "true\n", "{slot:?}");
    }
}
