//! A fake self-hosted Sentry on loopback, with the organisation `acme` and its project `shop`.
//!
//! It behaves like the real one: an issue has no update time, every page links to a next one, notes come newest first
//! and can't be repeated, and events are full of personal data.

mod event;
mod json;
mod project;
mod routes;

pub use event::PERSONAL;
pub use project::PROJECT_ID;

use crate::services::{Login, Person, Site, TrackerSite};
use crate::wire::{Served, assert_script_passes};
use chrono::{TimeDelta, Utc};
use project::{Author, Project};

pub const TOKEN: &str = "sntryu_developer0token";

/// It stops when it is dropped, and then fails the test if it was ever asked to change issues in bulk.
pub struct FakeSentry {
    project: Served<Project>,
}

impl FakeSentry {
    pub fn start() -> Self {
        let project = Served::start(Project::default(), routes::answer);
        project.lock().url = project.url().to_owned();
        Self { project }
    }

    pub fn url(&self) -> &str {
        self.project.url()
    }

    pub fn short_id(&self, id: &str) -> String {
        self.project.lock().issue(id).short_id()
    }

    /// The error happens again, with another message and on other lines. A resolved issue regresses.
    pub fn new_event(&self, id: &str, value: &str) {
        let mut project = self.project.lock();
        let issue = project.issue(id);
        issue.count_event();
        issue.title = format!("ValueError: {value}");
        issue.value = value.to_owned();
        issue.line_shift += 3;
        if issue.status == "resolved" {
            issue.status = "unresolved";
            issue.substatus = Some("regressed");
        }
    }

    /// The issue stays, but has no event until the next one.
    pub fn expire_events(&self, id: &str) {
        self.project.lock().issue(id).events_expired = true;
    }

    /// Has Sentry's own generated client use the routes that it knows. The site must have no ticket yet.
    pub fn assert_serves_independent_client(&self) {
        let id = self.report(Person::Teammate, "Wrong total", "The total is wrong.", true);
        self.add_old_tickets(120);
        let input = serde_json::json!({ "url": self.url(), "token": TOKEN, "id": id, "personal": PERSONAL });
        assert_script_passes("sentry/client.mjs", &input);
    }
}

impl Drop for FakeSentry {
    fn drop(&mut self) {
        let changes = std::mem::take(&mut self.project.lock().bulk_changes);
        assert!(changes.is_empty() || std::thread::panicking(), "Sentry was asked for a bulk change: {changes:?}");
    }
}

impl Site for FakeSentry {
    fn login(&self) -> Login {
        Login { arguments: vec!["sentry".to_owned(), self.url().to_owned()], secret: TOKEN.to_owned() }
    }

    fn expire_token(&self) {
        self.project.lock().token_expired = true;
    }

    fn take_request_count(&self) -> usize {
        std::mem::take(&mut self.project.lock().request_count)
    }
}

impl TrackerSite for FakeSentry {
    fn tracker_url(&self) -> String {
        format!("{}/organizations/acme/issues/?project={PROJECT_ID}", self.url())
    }

    fn ticket_url(&self, id: &str) -> String {
        format!("{}/organizations/acme/issues/{id}/", self.url())
    }

    fn condition(&self) -> &'static str {
        "level=error"
    }

    fn closing_status(&self) -> &'static str {
        "Resolved"
    }

    fn login_of(&self, _: Person) -> Option<String> {
        None
    }

    fn holds_strangers(&self) -> bool {
        false
    }

    fn report(&self, _: Person, title: &str, text: &str, wanted: bool) -> String {
        self.project.lock().add_issue(title, text, level(wanted), Utc::now()).to_string()
    }

    fn add_old_tickets(&self, count: usize) {
        let (mut project, start) = (self.project.lock(), Utc::now() - TimeDelta::days(10));
        for index in 0..count {
            let at = start + TimeDelta::seconds(index as i64);
            project.add_issue(&format!("Old ticket {index}"), "Seen long ago.", level(true), at);
        }
    }

    fn set_wanted(&self, id: &str, wanted: bool) {
        let mut project = self.project.lock();
        let issue = project.issue(id);
        issue.level = level(wanted);
        issue.count_event();
    }

    fn set_open(&self, id: &str, open: bool) {
        let mut project = self.project.lock();
        let issue = project.issue(id);
        issue.set_status(if open { "unresolved" } else { "resolved" });
        if open {
            issue.count_event();
        }
    }

    fn is_open(&self, id: &str) -> bool {
        self.project.lock().issue(id).status == "unresolved"
    }

    fn delete(&self, id: &str) {
        let mut project = self.project.lock();
        let id = project.issue(id).id;
        project.issues.remove(&id);
    }

    fn comment(&self, id: &str, by: Person, text: &str) {
        let author = match by {
            Person::Teammate => Author::Teammate,
            Person::Stranger => Author::Integration,
        };
        self.project.lock().add_note(id, author, text);
    }

    fn comments(&self, id: &str) -> Vec<String> {
        self.project.lock().issue(id).notes.iter().map(|note| note.text.clone()).collect()
    }

    fn attach(&self, _: &str, _: &str, _: &[u8]) -> bool {
        false
    }
}

fn level(wanted: bool) -> &'static str {
    if wanted { "error" } else { "warning" }
}
