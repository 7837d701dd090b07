//! One fix, several branches.

use crate::pipeline::shop::*;
use orchai_testkit::agent::*;
use orchai_testkit::repository::Repository;
use serde_json::json;

fn branch(shop: &Shop, name: &str, files: &[(&str, &str)]) {
    shop.repository.git(&["switch", "--create", name]);
    shop.repository.commit("Diverge", files);
    shop.repository.git(&["switch", "main"]);
}

fn in_conflict(resolver: Script) -> Shop {
    let shop = Shop::checked(ScriptedAgent::developing(fix_with_test()).role("resolver", resolver));
    branch(&shop, "release", &[("app.txt", "bug in the release\n")]);
    shop.solve();
    let error = shop.world.json_exiting(1, &["ticket", "apply", "T1", "--to", "release"])["error"].clone();
    assert!(error["code"] == "conflict" && error["message"].as_str().unwrap().contains("app.txt"), "{error}");
    shop
}

#[test]
fn an_agent_resolves_a_conflict_and_the_first_fix_still_serves_other_branches() {
    let shop =
        in_conflict(either(contains("<file:app.txt>", "<<<<<<<"), write("app.txt", "fixed in the release\n"), exit(1)));
    assert_eq!(shop.refusal(&["resolve", "T1", "--to", "main"]), "wrong_state");
    let ticket = shop.ticket(&["resolve", "T1", "--to", "Release/", "--wait"]);
    assert_evidence(&ticket, "proven", None);
    assert_eq!(column(&ticket["steps"], "kind")[4..], ["set_up", "resolve", "check"]);
    assert_eq!(shop.repository.git(&["show", "release:app.txt"]), "bug in the release");

    shop.ticket(&["apply", "T1", "--to", "refs/heads/release", "--to", "main"]);
    assert_eq!(shop.repository.git(&["show", "release:app.txt", "main:app.txt"]), "fixed in the release\nfixed");
}

#[test]
fn markers_that_an_agent_leaves_are_refused() {
    let shop = in_conflict(say("Resolved."));
    let ticket = shop.world.json_exiting(1, &["ticket", "resolve", "T1", "--to", "release", "--wait"]);
    assert_eq!(ticket["error"]["code"], "conflict_markers");
    assert_eq!(shop.refusal(&["apply", "T1", "--to", "release"]), "conflict");
    let again = shop.world.json_exiting(1, &["ticket", "retry", "T1", "--wait"]);
    assert_eq!(column(&again["steps"], "kind")[5..], ["resolve", "resolve"]);
}

#[test]
fn the_user_resolves_a_conflict_by_hand_and_it_is_checked_before_it_is_applied() {
    let shop = in_conflict(exit(1));
    let ticket = shop.world.json_exiting(3, &["ticket", "resolve", "T1", "--to", "release", "--by-hand", "--wait"]);
    assert_eq!(ticket["question"], "conflict");
    let folder = Repository::at(ticket["worktree_path"].as_str().unwrap());
    assert!(folder.read("app.txt").contains("======="));
    assert_eq!(shop.refusal(&["include", "T1"]), "conflict_markers");

    folder.write("app.txt", "fixed by hand\n");
    shop.ticket(&["include", "T1"]);
    shop.ticket(&["cancel", "T1"]);
    assert_eq!(shop.refusal(&["apply", "T1", "--to", "release"]), "wrong_state");
    assert_evidence(&shop.ticket(&["retry", "T1", "--wait"]), "proven", None);
    shop.ticket(&["apply", "T1", "--to", "release"]);
    assert_eq!(shop.repository.git(&["show", "release:app.txt"]), "fixed by hand");
}

#[test]
fn each_branch_is_checked_first_and_each_application_is_undone_alone() {
    let shop = Shop::checked(ScriptedAgent::developing(fix_with_test()));
    branch(&shop, "v1", &[("tests/v1.sh", "grep -q bug app.txt\n")]);
    branch(&shop, "v2", &[("notes.txt", "v2\n")]);
    shop.solve();
    let args = ["ticket", "apply", "T1", "--to", "v1", "--to", "v2", "--to", "main", "--check", "-m", "Mend the total"];
    let applied = shop.world.json_exiting(1, &args);
    let codes: Vec<_> =
        applied["branches"].as_array().unwrap().iter().map(|branch| branch["error"]["code"].clone()).collect();
    assert_eq!(codes, [json!("checks_failed"), json!(null), json!(null)]);
    assert_eq!(shop.repository.git(&["log", "-1", "--format=%s", "v2"]), "Mend the total");
    assert_eq!(shop.show("T1")["applications"][0]["checks"][0]["result"], "passed");

    shop.ticket(&["undo", "T1", "--from", "v2"]);
    assert_eq!(shop.repository.git(&["show", "v1:app.txt", "v2:app.txt", "main:app.txt"]), "bug\nbug\nfixed");
    assert_eq!(shop.show("T1")["outcome"], "applied");
}
