//! The fake GitHub as a program, for the window's tests. Its argument is the repository to host.
//!
//! It prints its address and a token as a line of JSON. It then answers each line of stdin with a line, and ends when
//! stdin closes.

use orchai_testkit::github::{Ci, DEVELOPER, FakeGithub, MAINTAINER, REVIEWER};
use orchai_testkit::repository::Repository;
use serde::Deserialize;
use serde_json::json;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Request {
    OpenIssue { title: String },
    PassCi { branch: String },
    Approve { number: u32 },
    Pulls,
}

fn main() -> std::io::Result<()> {
    let folder = std::env::args().nth(1).expect("the repository's folder");
    let hub = FakeGithub::start(&Repository::at(folder));
    println!("{}", json!({"apiUrl": hub.api_url(), "token": DEVELOPER.token}));
    for line in std::io::stdin().lines() {
        let answer = match serde_json::from_str(&line?)? {
            Request::OpenIssue { title } => json!(hub.issue_url(hub.open_issue(MAINTAINER, &title, "It is wrong."))),
            Request::PassCi { branch } => {
                hub.set_ci(&hub.tip(&branch).expect("a pushed branch"), Ci::Passes);
                json!(null)
            }
            Request::Approve { number } => {
                hub.review(number, REVIEWER, "APPROVED", "Good.", &[]);
                json!(null)
            }
            Request::Pulls => {
                hub.pulls().iter().map(|pull| json!({"number": pull.number, "title": pull.title})).collect()
            }
        };
        println!("{answer}");
    }
    Ok(())
}
