//! Jira, beyond what every tracker must do.

use super::shop;
use crate::pipeline::shop::{Shop, column};
use orchai_testkit::agent::{ScriptedAgent, answer};
use orchai_testkit::github::FakeGithub;
use orchai_testkit::jira::FakeJira;
use orchai_testkit::services::Person::Teammate;
use orchai_testkit::services::{ForgeSite, TrackerSite};
use serde_json::json;

const EDITIONS: [fn() -> FakeJira; 2] = [FakeJira::cloud, FakeJira::data_center];

#[test]
fn a_jira_ticket_ends_as_a_pull_request_on_github_and_links_back() {
    let (shop, jira) = (shop(), FakeJira::cloud());
    let github = FakeGithub::start(&shop.repository);
    shop.connect(&jira);
    shop.connect(&github);
    let id = jira.report(Teammate, "The total is wrong", "Text", true);
    shop.world.json(&["solve", &jira.ticket_url(&id), "--pull-request"]);
    let [pull] = github.pull_requests().try_into().unwrap();
    assert_eq!(pull.head, format!("orchai/{id}"));
    assert!(pull.body.starts_with(&format!("Ticket: {}\n", jira.ticket_url(&id))), "{pull:?}");
}

#[test]
fn on_a_service_desk_the_customer_gets_only_the_question_and_it_stays_text() {
    for start in EDITIONS {
        let words =
            r"Which [~teammate] build? !https://x.test/a.png! {html}<b>{html} \[~teammate] ![a](https://x.test/b.png)";
        let asks = answer("", &json!({"verdict": "need_info", "summary": words}));
        let (shop, jira) = (Shop::checked(ScriptedAgent::developing("").role("analyst", asks)), start());
        jira.make_service_desk();
        let id = jira.report(Teammate, "The total is wrong", "Text", true);
        shop.watch(&jira, &["--backlog", "--team"]);
        shop.world.run(&["run"]);
        let (public, all) = (jira.public_comments(&id), jira.comments(&id));
        assert!(all.len() == 2 && public.len() == 1 && public[0].contains("Which"), "{public:?} of {all:?}");
        assert_eq!(shop.show(&id)["tracking"]["claim"]["mine"], true);
        jira.assert_valid_text();
        jira.restricted_comment(&id, "For administrators");
        assert!(shop.read(&id).comments[0].private);
    }
}

#[test]
fn a_lagging_index_drops_no_ticket_and_a_renamed_project_queues_none_again() {
    let (shop, jira) = (shop(), FakeJira::cloud());
    let [queued, declined] = ["Queued", "Declined"].map(|title| jira.report(Teammate, title, "Text", true));
    shop.watch(&jira, &["--queue", &queued]);
    jira.hide_from_search(&queued, true);
    shop.world.json(&["tracker", "set", "--no-filter"]);
    shop.poll();
    assert_eq!(shop.show(&queued)["status"], "Pending");
    jira.hide_from_search(&queued, false);
    jira.rename_project("STORE");
    jira.comment(&declined, Teammate, "Changed since");
    assert_eq!((shop.poll(), column(&shop.ticket(&["list"]), "status")), (0, vec!["Pending".to_owned()]));
    assert_eq!(shop.backlog(), ["STORE-2"]);
}

#[test]
fn a_transition_that_needs_a_field_names_it_and_the_fix_stays_applied() {
    let (shop, jira) = (shop(), FakeJira::data_center());
    jira.require_resolution_screen();
    let id = jira.report(Teammate, "The total is wrong", "Text", true);
    shop.watch(&jira, &["--backlog", "--applied-status", "done"]);
    shop.world.json(&["run"]);
    shop.ticket(&["apply", &id, "--to", "main"]);
    let ticket = shop.show(&id);
    assert!(
        ticket["tracking"]["trouble"]["message"].as_str().unwrap().contains("Resolution"),
        "{}",
        ticket["tracking"]
    );
    assert!(ticket["outcome"] == "applied" && jira.is_open(&id));
}
