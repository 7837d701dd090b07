//! Comments and questions between the user and the agents.

use super::*;
use orchai_testkit::tuleap::Comment;

#[test]
fn comments_follow_their_lines_through_a_round_and_each_gets_its_reply() {
    let replies =
        json!([{"comment": 2, "body": "Done."}, {"comment": 1, "body": "It is needed."}, {"comment": 9, "body": "?"}]);
    let second = answer("Changed.", &json!({"summary": "It is fixed.", "tests": [], "replies": replies}));
    let developer = format!(
        "if [ -e list.txt ]; then {{ echo top; seq 9 | sed s/8/eight/; }} > list.txt; {second}\nelse {}\nfi",
        reporting_tests("seq 9 > list.txt", &[])
    );
    let shop = Shop::new(ScriptedAgent::developing(developer));
    shop.solve();
    shop.ticket(&["feedback", "T1", "--on", "list.txt:2-4:Why these?", "--on", "list.txt:8:Spell it", "--wait"]);
    assert!(shop.prompt().contains("Comment 1, on `list.txt`, lines 2 to 4: Why these?"), "{}", shop.prompt());

    let threads = shop.ticket(&["comments", "T1", "--resolve", "2"]);
    let facts = |index: usize| {
        let thread = &threads[index];
        json!([
            thread["comment"]["start_line"],
            thread["comment"]["line"],
            thread["outdated"],
            thread["reply"],
            thread["resolved"]
        ])
    };
    assert_eq!(
        [facts(0), facts(1)],
        [json!([3, 5, false, "It is needed.", false]), json!([null, 9, true, "Done.", true])]
    );
    assert_eq!(shop.refusal(&["comments", "T1", "--resolve", "9"]), "not_found");
}

#[test]
fn a_question_about_a_fix_is_answered_and_changes_nothing() {
    let explainer = "echo stray > T1.txt; case $prompt in *'Why so?'*) echo Because.;; esac";
    let shop = Shop::checked(agent().role("explainer", explainer));
    let before = shop.solve();
    assert_eq!(shop.ticket(&["ask", "T1", " Why so? "])["answer"], "Because.");
    let after = shop.show("T1");
    assert_eq!(column(&after["explanations"], "question"), ["Why so?"]);
    for key in ["status", "outcome", "evidence", "worktrees", "reviews"] {
        assert_eq!(after[key], before[key], "{key}");
    }
    let file = std::path::Path::new(after["worktree_path"].as_str().unwrap()).join("T1.txt");
    assert_eq!(std::fs::read_to_string(file).unwrap(), "fixed\n");
    shop.world.json_exiting(2, &["ticket", "ask", "T1", " "]);
}

#[test]
fn the_analyst_s_question_is_posted_once_after_a_preview_and_the_answer_starts_the_work() {
    let shop = Shop::new(agent());
    let site = watching(&shop, [Ticket::new("Unclear")], &["--backlog"]);
    shop.world.run(&["run"]);
    let comments = || site.ticket(1001).comments.into_iter().map(|comment| comment.body).collect::<Vec<_>>();
    assert!(shop.world.run(&["ticket", "ask-reporter", "1001"]).stdout.contains("Which terms"));
    assert_eq!(comments(), [""; 0]);

    shop.ticket(&["ask-reporter", "1001", "--send"]);
    assert_eq!(shop.refusal(&["ask-reporter", "1001", "--send"]), "wrong_state");
    assert!(
        matches!(&comments()[..], [only] if only.contains("Which terms") && !only.contains(" @all")),
        "{:?}",
        comments()
    );
    shop.world.run(&["poll"]);
    shop.world.run(&["run"]);
    assert_eq!(shop.notes("order"), "1001\n", "its own comment is no answer");

    site.edit(1001, |ticket| ticket.comments.push(Comment::new("Thirty days.")));
    shop.world.json(&["poll"]);
    shop.world.json(&["run"]);
    assert_eq!(shop.show("1001")["outcome"], "fix_ready");
}
