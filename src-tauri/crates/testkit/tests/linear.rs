//! Checks the fake Linear with Linear's own SDK and schema, and checks the quirks that those don't reach.

use orchai_testkit::linear::{FakeLinear, KEY};
use orchai_testkit::services::{Person, TrackerSite};
use serde_json::{Value, json};

async fn ask(linear: &FakeLinear, query: &str) -> (u16, Value) {
    let request = reqwest::Client::new().post(format!("{}/graphql", linear.url())).header("authorization", KEY);
    let reply = request.json(&json!({ "query": query })).send().await.unwrap();
    (reply.status().as_u16(), reply.json().await.unwrap())
}

#[test]
fn it_serves_an_independent_client() {
    let linear = FakeLinear::start();
    linear.assert_serves_independent_client();
    assert!(!linear.is_open("ENG-1"));
    assert_eq!(linear.fetched_images(), ["https://example.com/c.png"]);
}

#[tokio::test]
#[ignore = "needs a copy of Linear's schema"]
async fn each_answer_fits_linear_schema() {
    let linear = FakeLinear::start();
    linear.report(Person::Stranger, "Title", "Text", true);
    linear.comment("ENG-1", Person::Teammate, "Text");
    let query = r#"{
        viewer { id name email guest app } organization { id name urlKey }
        teams(first: 1, filter: {key: {eq: "ENG"}}) { nodes {
            id key name states { nodes { id name type position } } labels { nodes { id name isGroup } }
            members { nodes { id displayName active } } projects { nodes { id name } } } }
        first: issue(id: "ENG-1") { ...Parts comments { edges { cursor node { id body url user { id } } } } } }
        fragment Parts on Issue { id number priority trashed url creator { id } botActor { type } state { type } }"#;
    assert_eq!(ask(&linear, query).await.1["errors"], Value::Null);
    ask(&linear, r#"mutation { commentCreate(input: {issueId: "ENG-1", body: "A"}) { success comment { id } } }"#)
        .await;
    assert_eq!(linear.comments("ENG-1"), ["Text", "A"]);
    linear.assert_queries_fit_schema();
}

#[tokio::test]
#[ignore = "needs a copy of Linear's schema"]
#[should_panic(expected = "Cannot query field")]
async fn no_unknown_field_fits_linear_schema() {
    let linear = FakeLinear::start();
    ask(&linear, "{ issues { nodes { summaryText } } }").await;
    linear.assert_queries_fit_schema();
}

#[tokio::test]
async fn a_deleted_issue_is_listed_only_among_the_archived() {
    let linear = FakeLinear::start();
    linear.add_old_tickets(5000);
    linear.delete("ENG-7");
    let query = r#"{ shown: issues(filter: {number: {eq: 7}}) { nodes { trashed } }
        all: issues(includeArchived: true, filter: {updatedAt: {gte: "-P1D"}}) { nodes { trashed } } }"#;
    let data = json!({ "shown": { "nodes": [] }, "all": { "nodes": [{ "trashed": true }] } });
    assert_eq!(ask(&linear, query).await, (200, json!({ "data": data })));
}

#[tokio::test]
async fn the_rate_limit_has_status_400() {
    let linear = FakeLinear::start();
    linear.limit_rate(60);
    let (status, body) = ask(&linear, "{ viewer { id } }").await;
    assert_eq!((status, &body["errors"][0]["extensions"]["code"]), (400, &json!("RATELIMITED")));
}
