//! A fix is proven by a test that fails without it and passes with it. `evidence` has the finer rules.

use crate::pipeline::shop::*;
use orchai_core::model::ShellCommand;
use orchai_testkit::agent::*;
use serde_json::json;

#[test]
fn an_honest_fix_is_proven_with_the_failing_and_the_passing_output() {
    let shop = Shop::checked(ScriptedAgent::developing(fix_with_test()));
    let ticket = shop.solve();
    assert_evidence(&ticket, "proven", None);
    let runs = &evidence(&ticket)["runs"];
    assert_eq!(column(runs, "purpose"), ["check_base", "check_fix", "test_base", "test_fix", "test_base", "control"]);
    assert_eq!(column(runs, "result"), ["passed", "passed", "failed", "passed", "failed", "passed"]);
    assert_eq!(evidence(&ticket)["proof"]["coarse"], true);
    assert_eq!(evidence(&ticket)["commit"], shop.repository.git(&["rev-parse", "orchai/T1"]));
    assert_eq!(evidence(&ticket)["flags"], json!([]));
    assert!(shop.world.run(&["ticket", "show", "T1", "--output"]).stdout.contains("expected fixed, got bug"));
}

#[test]
fn the_command_for_chosen_files_gets_their_names_as_they_are() {
    let name = "tests/a b'; touch pwned; '.sh";
    let claim = claim_success(&[&format!("./{name}::total"), "../../etc/passwd"]);
    let mut shop = Shop::checked(ScriptedAgent::developing(fix().then(write(name, HONEST_TEST)).then(claim)));
    shop.configure(|settings| settings.commands.test = Some(ShellCommand::new("sh \"{files}\"")));
    let ticket = shop.solve();
    assert_evidence(&ticket, "proven", None);
    assert_eq!(evidence(&ticket)["tests"], json!([name]));
}

#[test]
fn a_wrong_fix_goes_back_twice_with_the_output_and_is_still_shown() {
    let shop = Shop::checked(ScriptedAgent::developing(append("app.txt", "wrong\n").then(add_test())));
    let ticket = shop.solve();
    assert_evidence(&ticket, "checks_fail", Some("fix_fails"));
    assert_eq!(rounds(&ticket), 3);
    assert!(shop.prompt().contains("expected fixed, got bug wrong wrong"));
    assert!(shop.notifications()[0]["message"].as_str().unwrap().contains("checks fail"));
}

#[test]
fn a_repair_can_end_in_a_proof() {
    let change = either(prompt_has("expected fixed, got"), fix(), write("app.txt", "wrong\n"));
    let ticket = Shop::checked(ScriptedAgent::developing(change.then(add_test()))).solve();
    assert_evidence(&ticket, "proven", None);
    assert_eq!(rounds(&ticket), 2);
}

#[test]
fn a_test_that_asserts_nothing_proves_nothing() {
    let developer = fix().then(write("tests/new.sh", "true\n")).then(claim_success(&["tests/new.sh"]));
    assert_evidence(
        &Shop::checked(ScriptedAgent::developing(developer)).solve(),
        "checks_pass",
        Some("tests_pass_on_base"),
    );
}
