//! Checks the fake Sentry with Sentry's own client, and checks the quirks that it doesn't reach.

use orchai_testkit::sentry::{FakeSentry, TOKEN};
use orchai_testkit::services::{Person, TrackerSite};
use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};

fn request(sentry: &FakeSentry, method: Method, route: &str) -> RequestBuilder {
    let address = format!("{}/api/0/organizations/acme/issues/{route}", sentry.url());
    reqwest::Client::new().request(method, address).bearer_auth(TOKEN)
}

#[test]
fn it_serves_an_independent_client() {
    FakeSentry::start().assert_serves_independent_client();
}

#[tokio::test]
async fn notes_come_newest_first_and_can_not_be_repeated() {
    let sentry = FakeSentry::start();
    let notes = format!("{}/notes/", sentry.report(Person::Teammate, "Title", "Text", true));
    for (text, status) in [("One", 201), ("Two", 201), ("One", 400)] {
        let reply = request(&sentry, Method::POST, &notes).json(&json!({ "text": text })).send().await.unwrap();
        assert_eq!(reply.status(), status);
    }
    let listed: Value = request(&sentry, Method::GET, &notes).send().await.unwrap().json().await.unwrap();
    assert_eq!(listed[0]["data"]["text"], "Two");
    assert_eq!(request(&sentry, Method::GET, notes.trim_end_matches('/')).send().await.unwrap().status(), 404);
}

#[tokio::test]
#[should_panic(expected = "bulk change")]
async fn a_bulk_change_fails_the_test() {
    let sentry = FakeSentry::start();
    request(&sentry, Method::PUT, "").json(&json!({ "status": "resolved" })).send().await.unwrap();
}
