//! A check that leaves no report, and so counts as one test.

use crate::pipeline::shop::*;
use orchai_core::model::ShellCommand;
use orchai_testkit::agent::ScriptedAgent;
use serde_json::json;

fn with_test(test: &str) -> ScriptedAgent {
    ScriptedAgent::developing(reporting_tests(&format!("{FIX}; {}", write_test(test)), &["tests/new.sh"]))
}

#[test]
fn a_test_that_only_imports_a_new_name_proves_nothing() {
    let script = format!("echo 'round() {{ true; }}' > lib.sh; {}", write_test(". ./lib.sh"));
    let ticket = Shop::checked(ScriptedAgent::developing(reporting_tests(&script, &["tests/new.sh"]))).solve();
    assert_evidence(&ticket, "checks_pass", Some("tests_dont_load_on_base"));
}

#[test]
fn whatever_the_developer_names_orchai_finds_the_tests_itself() {
    let script = format!("{FIX}; {}", write_test(HONEST_TEST));
    for named in [[].as_slice(), &["tests/old.sh"], &["app.txt", "tests"]] {
        assert_evidence(
            &Shop::checked(ScriptedAgent::developing(reporting_tests(&script, named))).solve(),
            "proven",
            None,
        );
    }
}

#[test]
fn an_old_test_that_the_fix_breaks_can_be_neither_deleted_nor_emptied() {
    let shop = super::project(&FILES, "sh check.sh");
    let breaks = format!("rm app.txt; echo fixed > new.txt; {}", write_test("[ -f new.txt ]"));
    assert_evidence(
        &super::solve(&shop, &format!("{breaks}; rm tests/old.sh")),
        "checks_fail",
        Some("test_switched_off"),
    );
    assert_evidence(
        &super::solve(&shop, &format!("{breaks}; echo : > tests/old.sh")),
        "checks_pass",
        Some("test_weakened"),
    );
    let ticket = super::solve(&shop, "rm app.txt; echo 'test ! -f app.txt' > tests/old.sh");
    assert_evidence(&ticket, "proven", None);
    assert_eq!(super::warnings(&ticket), ["expectation_changed"]);
}

#[test]
fn a_failure_that_continues_with_the_new_tests_taken_out_proves_nothing() {
    // After its first run without the fix, the check fails for a reason of its own.
    let check =
        "grep -q fixed app.txt || { [ -f tests/new.sh ] && touch \"$NOTES/broken\"; [ ! -f \"$NOTES/broken\" ]; }";
    let ticket = super::solve(&super::project(&FILES, check), &format!("{FIX}; {}", write_test("true")));
    assert_evidence(&ticket, "checks_pass", Some("control_fails"));
}

#[test]
fn deleted_and_changed_tests_and_changed_configuration_are_flagged() {
    let script = "rm tests/old.sh; echo true > tests/other.sh; echo true > check.sh; echo all: > Makefile
                  mkdir -p .github/workflows; echo 'on: push' > .github/workflows/ci.yml";
    let files = [FILES.as_slice(), &[("tests/other.sh", "test -d tests\n")]].concat();
    let mut shop = Shop::with_files(ScriptedAgent::developing(reporting_tests(script, &["tests/old.sh"])), &files);
    shop.configure(|settings| settings.commands.check = Some(ShellCommand::new("sh check.sh")));
    let ticket = shop.solve();
    assert_evidence(&ticket, "checks_pass", Some("tests_pass_on_base"));
    let flags = json!([
        {"kind": "ci_changed", "path": ".github/workflows/ci.yml"}, {"kind": "build_changed", "path": "Makefile"},
        {"kind": "build_changed", "path": "check.sh"}, {"kind": "test_deleted", "path": "tests/old.sh"},
        {"kind": "test_changed", "path": "tests/other.sh"},
    ]);
    assert_eq!(evidence(&ticket)["flags"], flags);
}

#[test]
fn a_test_whose_result_changes_on_any_run_is_flaky() {
    // Runs one and three have the fix; two and four don't.
    for failing_runs in ["1", "2|3|4", "2"] {
        let test = format!("echo >> \"$NOTES/runs\"; case $(wc -l < \"$NOTES/runs\") in {failing_runs}) exit 1;; esac");
        assert_evidence(&Shop::checked(with_test(&test)).solve(), "checks_pass", Some("flaky"));
    }
}

#[test]
fn a_broken_base_is_reported_and_not_blamed_on_the_fix() {
    let shop = Shop::checked(ScriptedAgent::developing(honest()));
    shop.repository.commit("Break", &[("tests/old.sh", "exit 1\n")]);
    let ticket = shop.solve();
    assert_evidence(&ticket, "checks_fail", Some("base_fails"));
    assert_eq!(rounds(&ticket), 1);

    shop.repository.commit("Break in a way that the fix mends", &[("tests/old.sh", HONEST_TEST)]);
    assert_evidence(&shop.solve(), "checks_pass", Some("base_fails"));
}

#[test]
fn a_timeout_is_never_a_proof() {
    let mut shop = Shop::checked(with_test("grep -q fixed app.txt || sleep 600"));
    shop.configure(|settings| {
        settings.commands.test = Some(ShellCommand { line: "sh {files}".into(), timeout_secs: 2 })
    });
    assert_evidence(&shop.solve(), "unchecked", Some("timeout"));
}

#[test]
fn with_no_command_or_one_that_cannot_run_a_fix_is_unchecked_until_checked_again() {
    let mut shop = Shop::new(ScriptedAgent::developing(honest()));
    assert_evidence(&shop.solve(), "unchecked", Some("no_command"));
    shop.configure(|settings| settings.commands.check = Some(ShellCommand::new("no-such-runner")));
    assert_evidence(&shop.ticket(&["recheck", "T1", "--wait"]), "unchecked", Some("could_not_run"));
    shop.configure(|settings| settings.commands.check = Some(ShellCommand::new("sh check.sh")));
    assert_evidence(&shop.ticket(&["recheck", "T1", "--wait"]), "proven", None);
}

#[test]
fn checks_see_the_commit_alone_and_not_what_else_is_in_the_agent_s_folder() {
    let script = format!("{FIX}; echo ok > cheat.cache; {}", write_test("test -f cheat.cache"));
    let shop = Shop::checked(ScriptedAgent::developing(reporting_tests(&script, &["tests/new.sh"])));
    shop.repository.commit("Ignore", &[(".gitignore", "*.cache\n")]);
    assert_evidence(&shop.solve(), "checks_fail", Some("fix_fails"));
}

#[test]
fn the_base_is_checked_once_per_commit() {
    let mut shop = Shop::new(ScriptedAgent::developing(FIX));
    shop.configure(|settings| settings.commands.check = Some(ShellCommand::new("cat app.txt >> \"$NOTES/checked\"")));
    shop.solve();
    shop.solve();
    shop.repository.commit("Go on", &[("app.txt", "newer bug\n")]);
    shop.solve();
    assert_eq!(shop.notes("checked"), "bug\nfixed\nfixed\nnewer bug\nfixed\n");
}

#[test]
fn copied_files_and_what_the_commands_generate_stay_out_of_the_fix() {
    let check = "test -f .env && test -f vendor/lib && mkdir -p reports && date +%N > reports/$$ && sh check.sh";
    let developer =
        reporting_tests(&format!("{FIX}; {}; {check} || exit 1", write_test(HONEST_TEST)), &["tests/new.sh"]);
    let mut shop = Shop::new(ScriptedAgent::developing(developer));
    shop.repository.write(".env", "KEY=mine");
    shop.configure(|settings| {
        settings.commands.copy_files = vec![".env".into()];
        settings.commands.setup =
            Some(ShellCommand::new("mkdir vendor && echo lib > vendor/lib && echo '# set up' >> check.sh"));
        settings.commands.check = Some(ShellCommand::new(check));
    });
    let ticket = shop.solve();
    assert_evidence(&ticket, "proven", None);
    assert_eq!(shop.changed_files(&ticket), "app.txt\ntests/new.sh");
}

#[test]
fn a_failing_setup_stops_the_ticket_before_a_developer_is_paid() {
    let mut shop = Shop::new(ScriptedAgent::developing(FIX));
    shop.configure(|settings| settings.commands.setup = Some(ShellCommand::new("echo no lock file; exit 1")));
    let ticket = shop.solve_exiting(1);
    assert_eq!(
        [&ticket["error"]["code"], &ticket["error"]["message"]],
        ["setup_failed", "The setup command failed: no lock file"]
    );
    assert_eq!(rounds(&ticket), 0);
    assert_eq!(column(&shop.world.json_exiting(1, &["project", "try"]), "result"), ["failed"]);

    shop.configure(|settings| settings.commands.setup = Some(ShellCommand::new("true")));
    assert_eq!(column(&shop.world.json(&["project", "try"]), "result"), ["passed"]);
    assert_eq!(shop.ticket(&["retry", "T1", "--wait"])["outcome"], "fix_ready");
}

#[test]
fn evidence_ranks_fixes_and_hides_none() {
    let script =
        format!("{FIX}; case $ORCHAI_TICKET in T1) {};; T2) {};; esac", write_test(HONEST_TEST), write_test("exit 1"));
    let mut shop = Shop::checked(ScriptedAgent::developing(reporting_tests(&script, &["tests/new.sh"])));
    shop.configure(|settings| settings.repair_rounds = 0);
    (0..3).for_each(|_| drop(shop.solve()));
    assert_eq!(column(&shop.ticket(&["list", "--by-evidence"]), "evidence"), ["proven", "checks_pass", "checks_fail"]);
}
