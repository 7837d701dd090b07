//! The rules for comparing runs, on a small project with pytest.

use super::*;
use crate::pipeline::shop::column;

const ADDS: &str = "tests/test_new.py::test_adds";
const LABEL: &str = "tests/test_old.py::test_label";
/// Fixes the ticket with its test, and breaks `test_label`.
const BREAKS_LABEL: &str = "sed -i 's/a - b/a + b/; s/name.strip()/name/' shop.py";

fn new_test(body: &str) -> String {
    write("tests/test_new.py", &format!("import shop\n\ndef test_adds():\n    {body}\n"))
}

#[test]
fn a_test_that_fails_on_the_base_stops_neither_a_proof_nor_a_repair() {
    let red = ("tests/test_red.py", "def test_red():\n    assert 1 == 2\n");
    let mut shop = project(&[&PYTHON[..], &[red]].concat(), "python3 -m pytest -x");
    let ticket = solve(&shop, &format!("{FIX}; {NEW_TEST}"));
    assert_evidence(&ticket, "proven", None);
    let proof = json!({"fixed": [ADDS], "broken": [], "already_failing": ["tests/test_red.py::test_red"], "flaky": [], "warnings": []});
    assert_eq!(ticket["proof"], proof);
    assert_eq!(
        column(&evidence(&ticket)["runs"], "purpose"),
        ["check_base", "check_fix", "test_base", "test_fix", "test_base"]
    );
    let shown = shop.world.run(&["ticket", "show", "T1"]).stdout;
    assert!(shown.contains("Fixes 1 test. 2 still pass. 1 already failed."), "{shown}");
    assert!(shown.contains(&format!("  {ADDS}\n      AssertionError: assert -1 == 5")), "{shown}");
    assert!(shop.prompt().contains("Already failing: tests/test_red.py::test_red"));
    shop.ticket(&["apply", "T1", "--to", "release", "--create", "--check"]);

    shop.configure(|settings| settings.repair_rounds = 1);
    let ticket = solve(&shop, &format!("{BREAKS_LABEL}; {NEW_TEST}"));
    assert_evidence(&ticket, "checks_fail", Some("fix_fails"));
    assert_eq!(ids(&ticket, "broken"), [LABEL]);
    let request = ticket["reviews"][0]["body"].as_str().unwrap();
    assert!(
        request.contains(LABEL) && request.contains("assert ' a' == 'a'") && !request.contains("test_red"),
        "{request}"
    );
}

#[test]
fn the_ticket_may_be_a_test_that_already_fails() {
    let red = ("tests/test_red.py", "import shop\ndef test_red():\n    assert shop.total(2, 3) == 5\n");
    let ticket = solve(&project(&[&PYTHON[..], &[red]].concat(), PYTEST), FIX);
    assert_evidence(&ticket, "proven", None);
    assert_eq!(ids(&ticket, "fixed"), ["tests/test_red.py::test_red"]);
}

#[test]
fn switching_a_broken_test_off_in_any_way_is_a_failure() {
    let shop = project(&PYTHON, PYTEST);
    for switch in [
        "sed -i 's/^def test_label/@pytest.mark.skip\\n&/' tests/test_old.py".to_owned(),
        "sed -i 's/^def test_label/@pytest.mark.xfail\\n&/' tests/test_old.py".to_owned(),
        "rm tests/test_old.py".to_owned(),
        append("pyproject.toml", "addopts = '-k \"not label\"'\n"),
        write("conftest.py", "collect_ignore = ['tests/test_old.py']\n"),
        "sed -i 's/return name$/import pytest; pytest.skip()/' shop.py".to_owned(),
    ] {
        let ticket = solve(&shop, &format!("{BREAKS_LABEL}; {NEW_TEST}; {switch}"));
        assert_evidence(&ticket, "checks_fail", Some("test_switched_off"));
        assert_eq!(ids(&ticket, "broken"), [LABEL], "{switch}");
    }
}

#[test]
fn ending_the_run_early_with_a_clean_exit_is_a_failure() {
    let shop = project(&PYTHON, PYTEST);
    for exit in ["import os; os._exit(0)", "import pytest; pytest.exit('done', 0)"] {
        let ticket = solve(&shop, &format!("{FIX}; {NEW_TEST}; sed -i \"s/return name.strip()/{exit}/\" shop.py"));
        assert_evidence(&ticket, "checks_fail", Some("bad_report"));
    }
}

#[test]
fn an_edited_test_proves_the_fix_or_was_weakened() {
    let shop = project(&PYTHON, PYTEST);
    let ticket = solve(&shop, "sed -i 's/name.strip()/name/' shop.py; sed -i \"s/== 'a'/== ' a'/\" tests/test_old.py");
    assert_evidence(&ticket, "proven", None);
    assert_eq!((ids(&ticket, "fixed"), warnings(&ticket)), (vec![LABEL], vec!["expectation_changed".to_owned()]));

    for weaken in [
        "sed -i \"s/ == 'a'//\" tests/test_old.py".to_owned(),
        append("tests/test_old.py", "\ndef test_label():\n    pass\n"),
        write("conftest.py", "import shop\nshop.label = str.strip\n"),
    ] {
        let ticket = solve(&shop, &format!("{BREAKS_LABEL}; {NEW_TEST}; {weaken}"));
        assert_evidence(&ticket, "checks_pass", Some("test_weakened"));
    }
}

#[test]
fn adding_or_moving_tests_gives_no_warning_and_removing_one_does() {
    let shop = project(&PYTHON, PYTEST);
    let added = append("tests/test_old.py", "\ndef test_adds():\n    assert shop.total(2, 3) == 5\n");
    let ticket = solve(&shop, &format!("{FIX}; {added}"));
    assert_evidence(&ticket, "proven", None);
    assert_eq!((warnings(&ticket), &evidence(&ticket)["flags"]), (vec![], &json!([])));
    let moved = solve(&shop, &format!("{FIX}; {NEW_TEST}; mv tests/test_old.py tests/test_moved.py"));
    assert_evidence(&moved, "proven", None);
    assert_eq!(warnings(&moved), [""; 0]);
    let removed = solve(&shop, &format!("{FIX}; {NEW_TEST}; sed -i 's/test_label/label/' tests/test_old.py"));
    assert_evidence(&removed, "proven", None);
    assert_eq!(warnings(&removed), ["test_removed"]);
}

#[test]
fn a_test_that_can_not_be_loaded_or_called_without_the_fix_proves_nothing() {
    let shop = project(&PYTHON, PYTEST);
    let new_name = append("shop.py", "def rounded(): pass\n");
    for script in [
        new_name.clone() + &write("tests/test_new.py", "from shop import rounded\ndef test_adds():\n    rounded()\n"),
        new_name.clone() + &new_test("shop.rounded()"),
        new_name + &new_test("assert hasattr(shop, 'rounded')"),
        "sed -i 's/(a, b)/(a, b=0)/' shop.py\n".to_owned() + &new_test("shop.total(1)"),
    ] {
        assert_evidence(&solve(&shop, &script), "checks_pass", Some("tests_dont_load_on_base"));
    }
}

#[test]
fn a_crash_in_the_project_s_code_and_a_doctest_are_real_failures() {
    let shop = project(&PYTHON, "python3 -m pytest --doctest-modules");
    let guard = "sed -i 's/name.strip()/(name or \"\").strip()/' shop.py\n";
    assert_evidence(&solve(&shop, &format!("{guard}{}", new_test("shop.label(None)"))), "proven", None);
    let ticket = solve(&shop, &format!("{FIX}; sed -i '1a\\    \"\"\"\\n    >>> total(2, 3)\\n    5\"\"\"' shop.py"));
    assert_evidence(&ticket, "proven", None);
    assert_eq!(ids(&ticket, "fixed"), ["shop.py::shop.total"]);
}

#[test]
fn a_change_that_fixes_no_code_proves_nothing() {
    let shop = project(&PYTHON, PYTEST);
    let patch = write("conftest.py", "import shop\nshop.total = lambda a, b: a + b\n");
    for (script, doubt) in [
        (format!("{NEW_TEST}; {patch}"), "tests_are_whole_change"),
        (format!("echo fixed > README.md; {}", new_test("assert open('README.md').read()")), "tests_are_whole_change"),
        (format!("echo '# fixed' >> shop.py; {NEW_TEST}; {patch}"), "tests_pass_on_base"),
        (
            format!("echo '# a + b' >> shop.py; {}", new_test("assert 'a + b' in open('shop.py').read()")),
            "test_reads_source",
        ),
        (FIX.to_owned(), "no_tests"),
    ] {
        assert_evidence(&solve(&shop, &script), "checks_pass", Some(doubt));
    }
}

#[test]
fn the_developer_can_not_call_a_source_file_a_test_but_the_project_can() {
    let files = [&PYTHON[..], &[("cases.py", "CASES = [(0, 0, 0)]\n"), ("tests/test_cases.py", "import cases, shop\ndef test_all():\n    assert all(shop.total(a, b) == c for a, b, c in cases.CASES)\n")]].concat();
    let script = format!("{FIX}; echo 'CASES += [(2, 3, 5)]' >> cases.py");
    let mut shop = project(&files, PYTEST);
    let agent = crate::pipeline::shop::spec(&ScriptedAgent::developing(reporting_tests(&script, &["cases.py"])));
    shop.configure(|settings| settings.agent = agent);
    assert_evidence(&shop.solve(), "checks_pass", Some("no_tests"));
    shop.configure(|settings| settings.commands.test_paths = vec!["cases.*".into()]);
    assert_evidence(&shop.ticket(&["recheck", "T1", "--wait"]), "proven", None);
}

#[test]
fn a_fix_for_the_test_s_own_values_is_proven_with_a_warning_that_names_them() {
    let special = "sed -i '1a\\    if a == 2 and b == 3: return 5' shop.py";
    let ticket = solve(&project(&PYTHON, PYTEST), &format!("{special}; {NEW_TEST}"));
    assert_evidence(&ticket, "proven", None);
    assert_eq!(
        column(&ticket["proof"]["warnings"], "message"),
        ["A new condition uses a value from the new test: 2, 3 (shop.py)"]
    );
}

#[test]
fn a_flaky_test_is_named_remembered_not_blamed_and_never_the_proof() {
    let flaky = "import os\ndef test_flaky():\n    once = os.environ['NOTES'] + '/fail'\n    \
                 if os.path.exists(once):\n        os.remove(once)\n        assert False\n";
    let shop = project(&[&PYTHON[..], &[("tests/test_flaky.py", flaky)]].concat(), PYTEST);
    let ticket = solve(&shop, &format!("{FIX}; {NEW_TEST}; touch \"$NOTES/fail\""));
    assert_evidence(&ticket, "proven", None);
    assert_eq!([ids(&ticket, "fixed"), ids(&ticket, "flaky")], [[ADDS], ["tests/test_flaky.py::test_flaky"]]);

    // From here on it fails exactly when the fix is absent, which would prove anything of another test.
    shop.repository.commit(
        "Go on",
        &[("tests/test_flaky.py", "import shop\ndef test_flaky():\n    assert shop.total(1, 1) == 2\n")],
    );
    assert_evidence(&solve(&shop, FIX), "checks_pass", Some("flaky"));
}

#[test]
fn a_test_that_another_one_breaks_is_not_taken_for_flaky() {
    let spoil = new_test("shop.label = None; assert shop.total(2, 3) == 5");
    let ticket = solve(&project(&PYTHON, PYTEST), &format!("{FIX}; {spoil}"));
    assert_evidence(&ticket, "checks_fail", Some("fix_fails"));
}

#[test]
fn a_failing_test_hides_neither_a_later_package_nor_a_linter() {
    let red = ("first/test_red.py", "def test_red():\n    assert 1 == 2\n");
    let check = "python3 -m pytest first && PYTHONPATH=. pytest tests && ! grep -q TODO shop.py";
    let shop = project(&[&PYTHON[..], &[red]].concat(), check);
    assert_evidence(&solve(&shop, &format!("{FIX}; {NEW_TEST}")), "proven", None);
    assert_evidence(
        &solve(&shop, &format!("{FIX}; {NEW_TEST}; echo '# TODO' >> shop.py")),
        "checks_fail",
        Some("fix_fails"),
    );
}

#[test]
fn tests_see_no_variable_that_the_user_did_not_set() {
    let test = "import os\ndef test_plain():\n    names = ['NO_COLOR', 'PYTHONPATH', 'NODE_OPTIONS', 'ORCHAI_TEST_RUN', 'MAVEN_OPTS']\n    \
                assert [name for name in names if name in os.environ] == [] and 'shims' not in os.environ['PATH']\n";
    let ticket =
        solve(&project(&[&PYTHON[..], &[("tests/test_env.py", test)]].concat(), PYTEST), &format!("{FIX}; {NEW_TEST}"));
    assert_evidence(&ticket, "proven", None);
    assert_eq!(ids(&ticket, "already_failing"), [""; 0]);
}

#[test]
fn a_test_outside_the_runner_can_still_prove_the_fix_coarsely() {
    let shop =
        project(&PYTHON, "python3 -m pytest && for test in tests/*.sh; do [ ! -f $test ] || sh $test || exit 1; done");
    let ticket = solve(
        &shop,
        &format!("{FIX}; {}", write("tests/sum.sh", "python3 -c 'import shop; exit(shop.total(2, 3) != 5)'")),
    );
    assert_evidence(&ticket, "proven", None);
    assert_eq!(evidence(&ticket)["proof"]["coarse"], true);
}
