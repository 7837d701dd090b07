//! A trial on the project's own history.

use super::*;
use crate::pipeline::shop::{column, shell_quote};
use crate::world::log_in;
use orchai_testkit::tuleap::{ACCESS_KEY, Comment, FakeTuleap, Ticket};

/// The person's fix, with words that no agent may get to read.
pub fn fix_by_hand(shop: &Shop, message: &str) -> String {
    shop.repository
        .commit(message, &[("app.sh", &format!("# The secret answer.\n{RIGHT}")), ("tests/person.sh", &expects(8, 1))])
}

#[test]
fn agents_are_graded_by_the_person_s_tests_and_see_nothing_later() {
    let shop = calculator(ScriptedAgent::developing("exit 1"), BUGGY);
    let site = FakeTuleap::start();
    let number = site.add(Ticket::new("Sums are off").described("As it was filed."));
    site.edit(number, |ticket| ticket.description = "The secret answer was found later.".to_owned());
    site.edit(number, |ticket| ticket.comments.push(Comment::new("The secret answer is a plus.")));
    log_in(&shop.world, &["tuleap", site.url()], ACCESS_KEY).unwrap();
    shop.world.json(&["tracker", "add", &site.tracker_url()]);
    let commit = fix_by_hand(&shop, &format!("Use a plus, the secret answer to art #{number}"));
    shop.repository.commit("Describe it", &[("README.md", "The secret answer.")]);
    shop.repository.add_worktree(shop.world.path("elsewhere"), "other");
    let (state, stats) = (shop.repository.state(), shop.world.json(&["stats"]));

    let places =
        ["my shop é", "elsewhere", "data"].map(|name| shell_quote(shop.world.path(name).to_str().unwrap())).join(" ");
    let spy = format!(
        "{{ echo \"$prompt\"; git cat-file --batch-all-objects --batch; grep -r 'secret answer' {places}; }} >> \"$NOTES/seen\" 2>&1"
    );
    let [right, shallow] = [fixing(RIGHT, 2, 3), fixing(&special_case(2), 2, 3)]
        .map(|fix| ScriptedAgent::developing(format!("{spy}\n{fix}")).command_line());
    let trial = shop.world.json(&["trial", "--last", "5", "--agent", &right, "--agent", &shallow]);

    let runs = Vec::from_iter(
        trial["runs"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| json!([it["commit"], it["agent"], it["solved"], it["evidence"]])),
    );
    assert_eq!(runs, [json!([commit, right, true, "proven"]), json!([commit, shallow, false, "proven"])], "{trial:#}");
    let agreement =
        [0, 1].map(|agent| ["count", "total"].map(|key| trial["agents"][agent]["proven_and_solved"][key].clone()));
    assert_eq!(json!(agreement), json!([[1, 1], [0, 1]]));
    let seen = String::from_utf8_lossy(&std::fs::read(shop.world.path("notes/seen")).unwrap()).into_owned();
    assert!(seen.contains("As it was filed.") && seen.contains("$1 - $2"), "{seen}");
    assert!(!seen.contains("secret answer") && !seen.contains("$1 + $2"), "{seen}");

    assert_eq!((shop.repository.state(), shop.world.json(&["stats"])), (state, stats));
    assert_eq!([shop.ticket(&["list"]), shop.notifications()], [json!([]), json!([])]);
    assert_eq!(
        (column(&shop.world.json(&["project", "list"]), "name").len(), site.ticket(number).comments.len()),
        (1, 1)
    );
    assert_eq!(std::fs::read_dir(shop.world.path("data/trials")).unwrap().count(), 0);
    assert_eq!(shop.world.json(&["trial", "--show"]), trial);
    shop.world.json(&["project", "remove", &shop.project.name]);
}

#[test]
fn a_commit_that_can_t_be_graded_costs_no_agent_and_a_missing_sandbox_is_named() {
    let mut shop =
        calculator(ScriptedAgent::developing("exit 1").role("analyst", "echo >> \"$NOTES/paid\"; exit 1"), BUGGY);
    shop.configure(|settings| settings.sandbox = false);
    assert_eq!(shop.world.json_exiting(1, &["trial", "--last", "3"])["error"]["code"], "wrong_state");
    shop.repository.commit("Only code", &[("app.sh", &format!("{BUGGY}# More.\n"))]);
    shop.repository.commit("Tidy", &[("app.sh", BUGGY), ("tests/same.sh", &expects(3, 0))]);
    fix_by_hand(&shop, "Add");

    let run = shop.world.run(&["--json", "trial", "--commit", "main~3", "main~2", "main~1", "main"]);
    assert!(run.stderr.contains("There is no sandbox to keep the agents from your repository"), "{}", run.stderr);
    let trial: Value = serde_json::from_str(&run.stdout).unwrap();
    let reasons = ["the first commit", "doesn't change both code and tests", "pass even without", "exit"];
    for ((run, reason), solved) in
        trial["runs"].as_array().unwrap().iter().zip(reasons).zip([None, None, None, Some(false)])
    {
        assert!(run["solved"] == json!(solved) && run["detail"].as_str().unwrap().contains(reason), "{run:#}");
    }
    assert_eq!((run.code, shop.notes("paid").len(), &trial["agents"][0]["solved"]["total"]), (0, 1, &json!(1)));
    assert_eq!(shop.world.json_exiting(1, &["trial", "--commit", "nothing"])["error"]["code"], "not_found");
    shop.world.json_exiting(2, &["trial", "--last", "0"]);
}

#[test]
fn a_trial_waits_through_a_pause_and_can_be_cancelled() {
    let shop = calculator(ScriptedAgent::developing("exit 1"), BUGGY);
    fix_by_hand(&shop, "Add");
    shop.world.json(&["queue", "pause"]);
    assert_eq!(shop.world.json_exiting(3, &["trial", "--last", "1"])["runs"][0]["status"], "Pending");
    assert_eq!(shop.world.json(&["queue"])["unlisted_pending"], 1);
    assert_eq!(shop.world.json(&["trial", "--cancel"])["runs"][0]["status"], "Cancelled");
    assert_eq!(shop.world.json(&["queue"])["unlisted_pending"], 0);
}
