//! Best of several, the challenger, and the parts of a fix.

use super::*;
use crate::evidence::{self, warnings};
use crate::pipeline::shop::column;

fn by_attempt(scripts: &[String]) -> String {
    let cases: String =
        (1..).zip(scripts).map(|(number, script): (u32, _)| format!("{number})\n{script}\n;;\n")).collect();
    format!("case $ORCHAI_ATTEMPT in\n{cases}esac")
}

fn solve(shop: &Shop, options: &[&str]) -> Value {
    shop.world.json(&[&["solve", "--title", "The sum is wrong"], options].concat())
}

fn ranking(ticket: &Value) -> Vec<[u64; 2]> {
    let candidates = ticket["comparison"]["candidates"].as_array().unwrap().iter();
    candidates.map(|it| ["number", "passed"].map(|key| it[key].as_u64().unwrap())).collect()
}

#[test]
fn candidates_run_together_and_the_one_that_passes_the_others_tests_wins() {
    // No developer ends before all four have begun.
    let meet =
        "touch \"$NOTES/dev-$ORCHAI_ATTEMPT\"; until [ $(ls \"$NOTES\" | grep -c dev-) = 4 ]; do sleep 0.05; done";
    let scripts =
        ["exit 1".to_owned(), fixing(&special_case(2), 2, 3), fixing(RIGHT, 5, 5), fixing(&special_case(7), 7, 1)];
    let shop = calculator(ScriptedAgent::developing(format!("{meet}\n{}", by_attempt(&scripts))), BUGGY);
    let run = shop.world.run(&["solve", "--title", "The sum is wrong", "--candidates", "4"]);
    assert!(run.stderr.starts_with("4 candidates are written in parallel"), "{}", run.stderr);
    assert!(run.stdout.contains("Candidate 3 passes 3 of the 3 tests. The next best passes 1."), "{}", run.stdout);

    let ticket = shop.show("T1");
    assert_eq!((run.code, ranking(&ticket), step_count(&ticket, "analyze")), (0, vec![[3, 3], [2, 1], [4, 1]], 1));
    assert_eq!(shop.fixed_file(&ticket, "app.sh"), RIGHT.trim());
    assert_eq!(column(&shop.notifications(), "type"), ["FixReady", "AnalysisDone"]);

    shop.ticket(&["choose", "T1", "2"]);
    assert_eq!(shop.show("T1")["comparison"], ticket["comparison"]);
    shop.ticket(&["apply", "T1", "--to", "main"]);
    assert_eq!(shop.repository.read("app.sh"), special_case(2));
}

#[test]
fn a_thrifty_group_stops_at_the_first_proof_and_one_that_all_fails_leaves_its_best() {
    let broken = |lines: usize| write("app.sh", &format!("add() {{ echo 9; }}\n{}", "# More.\n".repeat(lines)));
    let scripts = [broken(3), broken(0), fixing(RIGHT, 2, 3)];
    let mut shop = calculator(ScriptedAgent::developing(by_attempt(&scripts)), BUGGY);
    shop.configure(|settings| settings.repair_rounds = 0);
    shop.world.json(&["project", "set", "--candidates", "5", "--thrifty"]);
    let ticket = solve(&shop, &[]);
    assert_eq!((&ticket["evidence"], ranking(&ticket)), (&json!("proven"), vec![[3, 1], [2, 0], [1, 0]]));

    let ticket = solve(&shop, &["--candidates", "2", "--thrifty=off"]);
    assert_eq!((&ticket["evidence"], ranking(&ticket)), (&json!("checks_fail"), vec![[2, 0], [1, 0]]));
    assert!(ticket["comparison"]["message"].as_str().unwrap().starts_with("No candidate is proven."));
    for count in ["0", "9"] {
        let refused = shop.world.json_exiting(2, &["solve", "--title", "Another", "--candidates", count]);
        assert_eq!(refused["error"]["hint"], "Give one from 1 to 8.");
    }
}

#[test]
fn the_challenger_catches_a_special_case_and_a_disputed_test_stays_as_a_warning() {
    let spy = "git log --all -p > \"$NOTES/seen\"; cat app.sh >> \"$NOTES/seen\"; echo \"$prompt\" >> \"$NOTES/seen\"; echo spoilt > app.sh";
    let challenger = format!("{spy}\n{}", testing("tests/harder.sh", &expects(40, 2)));
    let (shallow, right) = (fixing(&special_case(2), 2, 3), fixing(RIGHT, 2, 3));
    let developer =
        format!("case $ORCHAI_TICKET$prompt in\nT1*'expected 42 but got 38'*)\n{right}\n;;\n*)\n{shallow}\n;;\nesac");
    let mut shop = calculator(ScriptedAgent::developing(developer).role("challenger", challenger), BUGGY);
    shop.configure(|settings| settings.challenger = Some(settings.agent.clone()));

    let mended = solve(&shop, &[]);
    assert_eq!((step_count(&mended, "develop"), warnings(&mended)), (2, vec![]));
    assert_eq!(mended["challenge"]["tally"], json!({"passed": 1, "failed": 0, "not_run": 0}));
    assert_eq!(shop.changed_files(&mended), "app.sh\ntests/new.sh");
    let seen = shop.notes("seen");
    assert!(
        seen.contains("The sum is wrong") && !seen.contains("$1 + $2") && !seen.contains("The bug is in"),
        "{seen}"
    );

    let disputed = solve(&shop, &[]);
    assert_eq!((step_count(&disputed, "develop"), &disputed["evidence"]), (2, &json!("proven")));
    assert!(warnings(&disputed).contains(&"challenger_test_fails".to_owned()));
}

#[test]
fn the_parts_that_the_proof_does_not_need_are_marked_within_the_budget() {
    let mut shop = evidence::project(&evidence::PYTHON, evidence::PYTEST);
    let work = format!(
        "{}; {}; sed -i 's/name.strip()/name.lstrip()/' shop.py; echo 'X = 1' > zone.py",
        evidence::FIX,
        evidence::NEW_TEST
    );
    let ticket = evidence::solve(&shop, &work);
    let part = |path, line: Option<u32>, result| json!({"path": path, "line": line, "lines": u32::from(line.is_some()), "result": result});
    let parts = [
        part("shop.py", Some(2), "needed"),
        part("shop.py", Some(6), "no_difference"),
        part("zone.py", None, "no_difference"),
    ];
    assert_eq!(evidence::evidence(&ticket)["parts"], json!(parts));
    assert!(shop.world.run(&["ticket", "show", "T1"]).stdout.contains("read them first:\n  shop.py:6\n  zone.py"));

    // Without its first part, this fix never ends.
    let hangs = "if grep -q lstrip shop.py && grep -q 'a - b' shop.py; then sleep 600; fi; python3 -m pytest";
    shop.configure(|settings| {
        (settings.commands.check, settings.parts_budget_secs) = (Some(ShellCommand::new(hangs)), 1)
    });
    let ticket = evidence::solve(&shop, &work);
    assert_eq!(
        (&ticket["evidence"], column(&evidence::evidence(&ticket)["parts"], "result")),
        (&json!("proven"), vec!["not_tried".to_owned(); 3])
    );
}
