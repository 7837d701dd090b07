//! The comments that Orchai posts on a ticket, and what they must never contain.

use super::board::*;
use orchai_core::model::ShellCommand;
use orchai_testkit::agent::answer;
use orchai_testkit::tuleap::{Comment, FakeTuleap};
use serde_json::json;

#[test]
fn the_outcome_gives_the_analysis_and_the_evidence_but_nothing_private() {
    on_both(|board| {
        let number = board.add("The total is wrong");
        let summary = "Rounding is off in $PWD/app.txt, see /home/someone/notes. Key $(cut -d= -f2 $NOTES/env) or \
                       ghp_0123456789abcdefghij0123456789abcdef. Ask @maintainer. Fixes #7 ![](http://x.test/a)";
        let analyst = format!(
            "echo '```json'; echo \"{{\\\"verdict\\\": \\\"fix\\\", \\\"summary\\\": \\\"{summary}\\\"}}\"; echo '```'"
        );
        let mut one = board.teammate("one", fixer().role("analyst", analyst));
        one.repository.write(".env", "DB_PASSWORD=correct-horse\n");
        std::fs::copy(one.repository.path.join(".env"), one.world.path("notes/env")).unwrap();
        one.configure(|settings| settings.commands.copy_files = vec![".env".into()]);
        one.world.json(&["run"]);
        assert!(one.show(&number.to_string())["attempts"].to_string().contains("correct-horse"));

        let outcome = board.comments(number).pop().unwrap();
        for wanted in ["one holds it for review", "Rounding is off", "Key (hidden) or (hidden)", "tests/new.sh"] {
            assert!(outcome.contains(wanted), "{wanted} is not in {outcome}");
        }
        let folder = one.world.path("").display().to_string();
        for unwanted in [&folder, "/home/", "correct-horse", "ghp_", "@maintainer", "Fixes #7", "!["] {
            assert!(!outcome.contains(unwanted), "{unwanted} is in {outcome}");
        }
    });
}

#[test]
fn the_outcome_names_the_fixed_tests_and_leaves_their_messages_out() {
    let board = Board::github();
    let number = board.add("The total is wrong");
    let mut one = board.teammate("one", fixer());
    let check = r#"if grep -q fixed app.txt; then result=ok; else result='not ok'; fi
        printf '1..2\nok 1 - opens\n%s 2 - adds for @maintainer\n# got 1198\n' "$result" > out.tap; [ "$result" = ok ]"#;
    one.configure(|settings| {
        settings.commands.check = Some(ShellCommand::new(check));
        settings.commands.report = Some("out.tap".into());
    });
    one.world.json(&["run"]);
    let outcome = board.comments(number).pop().unwrap();
    assert!(outcome.contains("**Evidence:** proven.") && outcome.contains("adds for @\u{2060}maintainer"), "{outcome}");
    assert!(!outcome.contains("opens") && !outcome.contains("1198"), "{outcome}");
}

#[test]
fn an_agent_that_read_a_private_comment_is_not_quoted() {
    let board = Board::Tuleap(FakeTuleap::start());
    let (Board::Tuleap(site), number) = (&board, board.add("The total is wrong")) else { unreachable!() };
    site.edit(number, |it| it.comments.push(Comment { private: true, ..Comment::new("The customer is leaving") }));
    let analyst = answer("", &json!({"verdict": "fix", "summary": "Urgent, or we lose the customer."}));
    board.teammate("one", fixer().role("analyst", analyst)).world.json(&["run"]);
    let outcome = board.comments(number).pop().unwrap();
    assert!(outcome.contains("has a fix") && !outcome.contains("customer"), "{outcome}");
}

#[test]
fn a_question_goes_to_the_reporter_whose_answer_resumes_the_ticket() {
    on_both(|board| {
        let number = board.add("The total is wrong");
        let [ask, go] = [("need_info", "Which currency?"), ("fix", "Euros.")]
            .map(|(verdict, summary)| answer("", &json!({"verdict": verdict, "summary": summary})));
        let one =
            board.teammate("one", fixer().role("analyst", format!("case $prompt in *EUR*) {go};; *) {ask};; esac")));
        one.world.run(&["run"]);
        one.world.run(&["run"]);
        assert_eq!(one.statuses(), ["NeedsInput"]);
        assert!(board.comments(number)[1].contains("> Which currency?"));

        board.comment(number, "It is EUR.");
        one.world.json(&["run"]);
        let fixed = one.show(&number.to_string());
        assert_eq!((&fixed["outcome"], &fixed["tracking"]["stale"]), (&json!("fix_ready"), &json!(false)));
        assert_eq!(board.story(number), "claim one, outcome one, outcome one");
    });
}

#[test]
fn applying_sets_the_status_once_and_nothing_else() {
    let board = Board::Tuleap(FakeTuleap::start());
    let (Board::Tuleap(site), number) = (&board, board.add("The total is wrong")) else { unreachable!() };
    let (id, one) = (&number.to_string(), board.watcher("one", fixer(), &["--team", "--applied-status", " en COURS"]));
    one.world.json(&["run"]);
    assert_eq!(site.ticket(number).status.unwrap(), "Nouveau");
    one.ticket(&["apply", id, "--to", "main"]);
    assert_eq!(site.ticket(number).status.unwrap(), "En cours");

    site.edit(number, |it| it.status = Some("A traiter".into()));
    one.ticket(&["refresh", id]);
    assert_eq!(
        (site.ticket(number).status.unwrap().as_str(), board.story(number).as_str()),
        ("A traiter", "claim one, outcome one")
    );
    let unknown = one.world.run(&["tracker", "set", "--applied-status", "Done"]);
    assert!(unknown.code != 0 && unknown.stderr.contains("Résolu"), "{}", unknown.stderr);
    let shared = one.world.run(&["project", "export"]).stdout;
    assert!(shared.contains("team = true") && shared.contains("applied_status = \"En cours\""), "{shared}");
}

#[test]
fn applying_can_close_a_github_issue() {
    let board = Board::github();
    let (Board::Github(hub), number) = (&board, board.add("The total is wrong")) else { unreachable!() };
    let one = board.watcher("one", fixer(), &["--applied-status", "closed"]);
    one.world.json(&["run"]);
    one.ticket(&["apply", &number.to_string(), "--to", "main"]);
    let issue = hub.issue(number);
    assert_eq!((issue.closed.as_deref(), issue.labels), (Some("completed"), vec!["bug".to_owned()]));
    hub.assert_conforms();
}

#[test]
fn for_an_administrator_any_comment_may_be_a_private_one() {
    let site = FakeTuleap::start();
    site.configure(|sample| sample.administrator = true);
    let comment = Comment { private: true, has_no_group: true, ..Comment::new("The customer is Initech") };
    let number = site.add(orchai_testkit::tuleap::Ticket { comments: vec![comment], ..Default::default() });
    let board = Board::Tuleap(site);
    let analyst = answer("", &json!({"verdict": "fix", "summary": "Initech is overcharged."}));
    board.teammate("one", fixer().role("analyst", analyst)).world.json(&["run"]);
    let outcome = board.comments(number).pop().unwrap();
    assert!(outcome.contains("Orchai has a fix") && !outcome.contains("Initech"), "{outcome}");
}
