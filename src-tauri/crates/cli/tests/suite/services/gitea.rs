//! A real Gitea, beyond what every tracker and forge must do.

use super::{has_file, shop};
use crate::pipeline::shop::{column, spec};
use crate::world::wait_for;
use orchai_testkit::agent::{ScriptedAgent, answer};
use orchai_testkit::gitea::Gitea;
use orchai_testkit::services::Person::Teammate;
use orchai_testkit::services::{ForgeSite, Site, TrackerSite};
use orchai_testkit::tuleap::FakeTuleap;
use serde_json::json;

#[test]
#[ignore = "needs Gitea"]
fn an_issue_is_polled_fixed_reviewed_and_opened_as_a_pull_request_on_gitea() {
    let mut shop = shop();
    let comments = json!([{"path": "app.txt", "line": 1, "body": "Neat."}]);
    let approves = answer("Good.", &json!({"verdict": "approve", "summary": "Good.", "comments": comments}));
    shop.configure(|settings| {
        settings.reviewer = Some(spec(&ScriptedAgent::developing("").role("reviewer", approves)))
    });
    let gitea = Gitea::start(&shop.repository);
    shop.watch(&gitea, &["--pull-request"]);
    shop.log_in(gitea.reviewer_login());
    let id = gitea.report(Teammate, "The total is wrong", "It shows a bug", true);
    gitea.comment(&id, Teammate, "On every order");
    shop.work_until("a pull request", || shop.show(&id)["outcome"] == "pull_request");
    let [pull] = gitea.pull_requests().try_into().unwrap();
    assert!(pull.body.starts_with(&format!("Closes #{id}\n")), "{pull:?}");
    assert_eq!(gitea.reviews(pull.number), ["APPROVED"]);

    gitea.request_changes(pull.number, "please-explain", "app.txt", 1);
    shop.work_until("another round", || has_file(&gitea, &pull.head, "please-explain"));
    // Dates stop at seconds, so an edit shows only from the next second on.
    shop.work_until("the edit", || {
        gitea.edit_last_comment(&id, &format!("Edited {}", fastrand::u32(..)));
        shop.show(&id)["tracking"]["stale"] == true
    });

    gitea.rename("renamed-store");
    gitea.merge_pull(pull.number);
    shop.work_until("the merge", || shop.show(&id)["outcome"] == "merged");
    assert!(!gitea.is_open(&id));
    assert_eq!(shop.world.json(&["tracker", "list"])[0]["url"], gitea.repository_url());
}

#[test]
#[ignore = "needs Gitea"]
fn a_tuleap_ticket_ends_as_a_pull_request_on_gitea() {
    let shop = shop();
    let (gitea, tuleap) = (Gitea::start(&shop.repository), FakeTuleap::start());
    let mut login = gitea.login();
    login.arguments[0] = "forgejo".to_owned();
    shop.log_in(login);
    assert!(shop.world.run(&["project", "show"]).stdout.contains(&gitea.repository_url()));
    shop.watch(&tuleap, &["--pull-request", "--team", "--applied-status", tuleap.closing_status()]);
    let id = tuleap.report(Teammate, "The total is wrong", "It shows a bug", true);
    shop.work_until("a pull request", || shop.show(&id)["outcome"] == "pull_request");
    let [pull] = gitea.pull_requests().try_into().unwrap();
    assert!(pull.body.starts_with(&format!("Ticket: {}\n", TrackerSite::ticket_url(&tuleap, &id))), "{pull:?}");
    assert!(gitea.hosted().git(&["log", "-1", "--format=%B", &pull.head]).contains(&format!("art #{id}")));
    let address = shop.show(&id)["route"]["pull"]["url"].as_str().unwrap().to_owned();
    assert!(tuleap.comments(&id).last().unwrap().contains(&address));
    gitea.merge_pull(pull.number);
    shop.work_until("the status", || !tuleap.is_open(&id));
}

#[test]
#[ignore = "needs Gitea"]
fn three_copies_share_ten_tickets_on_gitea() {
    let team = [(); 3].map(|()| shop());
    let gitea = Gitea::start(&team[0].repository);
    let ids: Vec<_> = (0..10).map(|number| gitea.report(Teammate, &format!("Bug {number}"), "Text", true)).collect();
    team.iter().for_each(|shop| drop(shop.watch(&gitea, &["--backlog", "--team"])));
    let mut running = team.each_ref().map(|shop| shop.start(&["run", "--watch"]));
    let outcomes = |id: &String| gitea.comments(id).iter().filter(|text| text.contains("`Orchai outcome")).count();
    ids.iter().for_each(|id| wait_for("an outcome", || (outcomes(id) > 0).then_some(())));
    running.iter_mut().for_each(|process| assert_eq!(process.terminate(), 0));
    let tickets = team.iter().flat_map(|shop| shop.ticket(&["list"]).as_array().unwrap().clone());
    let mut fixed = column(&tickets.filter(|ticket| ticket["outcome"] == "fix_ready").collect(), "artifact_id");
    fixed.sort_by_key(|id| id.parse::<u32>().unwrap());
    assert_eq!((&fixed, ids.iter().map(outcomes).collect::<Vec<_>>()), (&ids, vec![1; 10]));
}
