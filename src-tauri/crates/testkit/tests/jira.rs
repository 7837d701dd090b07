//! Checks the fake Jira with clients and parsers that others wrote, and checks the quirks that those don't reach.

use orchai_testkit::jira::{FakeJira, TOKEN};
use orchai_testkit::services::{Person, Site, TrackerSite};
use serde_json::{Value, json};

async fn post(jira: &FakeJira, route: &str, body: Value) -> reqwest::Response {
    let client = reqwest::Client::new();
    let request = match jira.login().arguments.get(3) {
        Some(email) => client.post(format!("{}/rest/api/3/{route}", jira.url())).basic_auth(email, Some(TOKEN)),
        None => client.post(format!("{}/rest/api/2/{route}", jira.url())).bearer_auth(TOKEN),
    };
    request.json(&body).send().await.unwrap()
}

#[test]
fn both_editions_serve_an_independent_client() {
    for jira in [FakeJira::cloud(), FakeJira::data_center()] {
        jira.assert_serves_independent_client();
        jira.assert_valid_text();
        assert!(!jira.is_open("SHOP-1"));
    }
}

#[tokio::test]
#[should_panic(expected = "has a mention node")]
async fn the_text_check_finds_a_mention() {
    let jira = FakeJira::data_center();
    jira.report(Person::Teammate, "Title", "Text", true);
    post(&jira, "issue/SHOP-1/comment", json!({ "body": "Ask [~teammate]" })).await;
    jira.assert_valid_text();
}

#[tokio::test]
#[should_panic(expected = "not valid ADF")]
async fn the_text_check_finds_what_the_schema_forbids() {
    let jira = FakeJira::cloud();
    jira.report(Person::Teammate, "Title", "Text", true);
    let paragraph = json!({ "type": "paragraph", "colour": "red", "content": [{ "type": "text", "text": "Text" }] });
    post(&jira, "issue/SHOP-1/comment", json!({ "body": { "version": 1, "type": "doc", "content": [paragraph] } }))
        .await;
    jira.assert_valid_text();
}

#[tokio::test]
async fn wiki_markup_is_rendered() {
    let jira = FakeJira::data_center();
    jira.report(Person::Teammate, "Title", "Text", true);
    let markup = "`a` {{b\\-c}} well-known-name é\n\n{quote}*d*{quote}";
    let reply = post(&jira, "issue/SHOP-1/comment?expand=renderedBody", json!({ "body": markup })).await;
    assert_eq!(
        reply.json::<Value>().await.unwrap()["renderedBody"],
        "<p>`a` <tt>b&#45;c</tt> well-known-name é</p>\n<blockquote><p><b>d</b></p></blockquote>\n"
    );
}

#[tokio::test]
async fn a_search_with_an_expired_token_succeeds_and_finds_nothing() {
    let jira = FakeJira::cloud();
    jira.report(Person::Teammate, "Title", "Text", true);
    jira.expire_token();
    let reply = post(&jira, "search/jql", json!({ "jql": "project = SHOP" })).await;
    assert_eq!(reply.headers()["x-seraph-loginreason"], "AUTHENTICATED_FAILED");
    assert!(reply.headers().contains_key("date"));
    assert_eq!(reply.json::<Value>().await.unwrap(), json!({ "issues": [], "isLast": true }));
}

#[tokio::test]
async fn pages_list_thousands_of_issues() {
    let jira = FakeJira::cloud();
    jira.add_old_tickets(5000);
    let mut search = json!({ "jql": "project = SHOP", "fields": ["*all"], "maxResults": 100 });
    let mut count = 0;
    loop {
        let page: Value = post(&jira, "search/jql", search.clone()).await.json().await.unwrap();
        count += page["issues"].as_array().unwrap().len();
        let Some(token) = page.get("nextPageToken") else { break };
        search["nextPageToken"] = token.clone();
    }
    assert_eq!(count, 5000);
}
