//! A sweep of the backlog.

use super::*;
use crate::agents::model::{Cli, Model};
use crate::evidence;
use crate::morning::watching;
use crate::pipeline::shop::{block_on, column, spec};
use orchai_core::model::{BranchChoice, Handling};
use orchai_testkit::gitlab::FakeGitlab;
use orchai_testkit::services::Person::Teammate;
use orchai_testkit::services::{ForgeSite, TrackerSite};
use orchai_testkit::tuleap::{Comment, Ticket};

/// Its test follows the ticket's title. It also tries to fix the bug, which must be thrown away.
fn reproducer() -> String {
    let says = |verdict: &str, summary: &str| answer("Read.", &json!({"verdict": verdict, "summary": summary}));
    let cases = [
        ("Sum", testing("tests/sum.sh", &expects(2, 3))),
        ("Twin", testing("tests/twin.sh", &expects(2, 3))),
        ("Gone", testing("tests/gone.sh", &expects(4, 0))),
        ("Vague", says("need_info", "Which numbers?")),
        ("Colour", says("not_testable", "It is about a colour.")),
    ];
    let cases: String = cases.iter().map(|(title, script)| format!("*{title}*)\n{script}\n;;\n")).collect();
    format!("echo >> \"$NOTES/paid\"\n{}case $prompt in\n{cases}esac", write("app.sh", RIGHT))
}

#[test]
fn a_sweep_sorts_the_backlog_writes_nothing_and_leaves_each_ticket_to_be_queued() {
    let developer = reporting_tests(&format!("test -e tests/sum.sh || exit 1\n{}", write("app.sh", RIGHT)), &[]);
    let shop = calculator(ScriptedAgent::developing(developer).role("reproducer", reproducer()), BUGGY);
    let site = watching(&shop, ["Sum", "Twin", "Gone", "Vague", "Colour"].map(Ticket::new), &["--team"]);
    let state = shop.repository.state();
    assert_eq!(shop.world.json(&["sweep", "--dry-run"])["agent_runs"], 5);
    assert_eq!(column(&shop.world.json(&["sweep", "--limit", "2"]), "reproduction"), ["reproduces", "same_failure"]);
    let rest = shop.world.run(&["sweep"]).stdout;
    assert!(rest.contains("not reproduced") && rest.contains("needs information") && !rest.contains("fixed"), "{rest}");
    assert_eq!(shop.world.json(&["sweep"]), json!([]));

    assert_eq!(shop.show("1002")["sweep"]["finding"]["same_as"]["artifact_id"], "1001");
    assert_eq!(column(&shop.world.json(&["backlog"]), "artifact_id").len(), 5);
    assert!((1001..=1005).all(|number| site.ticket(number).comments.is_empty()));
    assert_eq!((shop.repository.state(), shop.ticket(&["list", "--inbox"])), (state, json!([])));
    assert!(shop.world.run(&["ticket", "ask-reporter", "1004"]).stdout.contains("Which numbers?"));
    shop.ticket(&["ask-reporter", "1004", "--send"]);
    assert_eq!(site.ticket(1004).comments.len(), 1);
    site.edit(1004, |ticket| ticket.comments.push(Comment::new("Sum of 2 and 3.")));
    shop.world.json(&["run"]);
    assert_eq!(shop.show("1004")["reproduction"], "same_failure");

    shop.world.json(&["backlog", "queue", "1001"]);
    shop.world.json(&["run"]);
    let fixed = shop.show("1001");
    assert_eq!(
        (&fixed["proof"]["fixed"], shop.changed_files(&fixed).as_str()),
        (&json!(["tests/sum.sh"]), "app.sh\ntests/sum.sh")
    );
    assert_eq!(shop.ticket(&["fix", "1002"])["status"], "Pending");
    assert_eq!(column(&shop.world.json(&["backlog"]), "artifact_id"), ["1003", "1004", "1005"]);
}

#[test]
fn a_swept_ticket_s_fix_is_delivered_as_its_tracker_says() {
    let developer = reporting_tests(&write("app.sh", RIGHT), &[]);
    let shop = calculator(ScriptedAgent::developing(developer).role("reproducer", reproducer()), BUGGY);
    let gitlab = FakeGitlab::start(&shop.repository);
    let [public, confidential] = ["Sum", "Twin"].map(|title| gitlab.report(Teammate, title, "Text", true));
    gitlab.make_confidential(&confidential);
    shop.watch(&gitlab, &["--pull-request"]);
    assert_eq!(column(&shop.world.json(&["sweep"]), "outcome"), ["investigated"; 2]);
    assert!(gitlab.pull_requests().is_empty());

    for id in [&public, &confidential] {
        shop.ticket(&["fix", id]);
    }
    shop.world.json(&["run"]);
    let [pull] = gitlab.pull_requests().try_into().unwrap();
    assert_eq!((pull.title.as_str(), &shop.show(&confidential)["outcome"]), ("Sum", &json!("fix_ready")));
}

#[test]
fn a_kept_test_whose_branch_was_deleted_does_not_hold_up_the_others() {
    let shop = calculator(ScriptedAgent::developing("exit 1").role("reproducer", reproducer()), BUGGY);
    shop.repository.git(&["branch", "topic"]);
    shop.add("Sum");
    shop.add("Twin");
    let api = shop.world.api();
    let first = api.find_ticket("T1", None, &shop.repository.path).unwrap().id;
    let on_topic =
        Handling::Fix { branch: BranchChoice::Named { name: "topic".into() }, pull_request: false, candidates: None };
    block_on(api.handle_ticket(&first, on_topic)).unwrap();
    assert_eq!(column(&shop.world.json(&["sweep", "T1", "T2"]), "outcome"), ["investigated"; 2]);

    shop.repository.git(&["branch", "--delete", "topic"]);
    shop.repository.commit("Add", &[("app.sh", RIGHT)]);
    shop.world.json(&["run"]);
    assert_ne!(shop.show("T1")["reproduction"], "not_reproduced");
    assert_eq!(shop.show("T2")["reproduction"], "not_reproduced");
}

#[test]
fn a_kept_test_is_run_again_with_no_agent_and_names_the_commit_that_made_it_pass() {
    let mut shop = evidence::project(&evidence::PYTHON, evidence::PYTEST);
    let verdict = answer("Tested.", &json!({"verdict": "test", "summary": "It fails."}));
    let test = "printf '\\n\\ndef test_adds():\\n    assert shop.total(2, 3) == 5\\n' >> tests/test_old.py";
    let reproducer = format!("echo >> \"$NOTES/paid\"; {test}; python3 -m pytest; {verdict}");
    shop.configure(|settings| {
        settings.agent = spec(&ScriptedAgent::developing("exit 1").role("reproducer", reproducer))
    });
    shop.add("The total is wrong");
    let swept = &shop.world.json(&["sweep", "T1"])[0];
    assert_eq!(
        (&swept["reproduction"], &swept["sweep"]["test_files"]),
        (&json!("reproduces"), &json!(["tests/test_old.py"]))
    );

    // The base's own new test conflicts with the kept one.
    let tests = format!("{}\n\ndef test_more():\n    assert shop.label('b') == 'b'\n", evidence::PYTHON[1].1);
    shop.repository.commit("Test more", &[("tests/test_old.py", &tests)]);
    assert_eq!(column(&shop.world.json(&["sweep"]), "reproduction"), ["reproduces"]);
    let fix = shop.repository.commit("Add", &[("shop.py", &evidence::PYTHON[0].1.replace("a - b", "a + b"))]);
    shop.repository.commit("Later", &[("later.txt", "")]);
    shop.world.json(&["run"]);
    let ticket = shop.show("T1");
    assert_eq!(ticket["reproduction"], "not_reproduced");
    assert_eq!(ticket["sweep"]["finding"]["passes_since"], json!({"commit": fix, "title": "Add"}));
    assert_eq!((shop.notes("paid").len(), column(&shop.notifications(), "message").len()), (1, 1));
}

#[test]
fn a_real_agent_reproduces_a_ticket_and_the_budget_leaves_the_rest_for_later() {
    let mut shop = calculator(ScriptedAgent::developing("exit 1"), BUGGY);
    let verdict = json!({"verdict": "test", "summary": "It fails.", "tests": ["tests/sum.sh"]});
    let script = [Cli::Claude.shell(&write("tests/sum.sh", &expects(2, 3))), Cli::Claude.answer("Tested.", &verdict)];
    let _model = Model::start(&mut shop.world, Cli::Claude, &[script.clone(), script].concat());
    shop.configure(|settings| settings.agent = Cli::Claude.spec());
    let _site = watching(&shop, ["One", "Two"].map(Ticket::new), &["--team"]);
    let spent = shop.world.json(&["sweep", "1001"])[0]["spend"]["cost_usd"].as_f64().unwrap();
    assert_eq!(shop.show("1001")["reproduction"], "reproduces");
    assert_eq!(shop.world.json(&["sweep", "--dry-run"])["usd"], spent);

    // It is ahead in the queue, and its agent is stopped at the budget.
    shop.add("Three");
    let swept = shop.world.json(&["sweep", "1002", "T1", "--budget", &format!("${}", spent / 4.0)]);
    assert_eq!((column(&swept, "status"), &swept[0]["steps"]), (vec!["Done".to_owned(); 2], &json!([])));
    assert_eq!(shop.world.json(&["sweep", "--dry-run"])["agent_runs"], 1);
    shop.world.json_exiting(2, &["sweep", "--budget", "0"]);
}
