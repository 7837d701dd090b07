//! A fake Jira on loopback, as Cloud or as Data Center, with the one project SHOP.
//!
//! It behaves like the real ones: each edition has its own search and its own text format, a status changes only by a
//! transition, old keys still work, and a search with an expired token succeeds and finds nothing.

mod adf;
mod jql;
mod json;
mod routes;
mod site;
mod wiki;

use crate::services::{Login, Person, Site, TrackerSite};
use crate::wire::{Served, assert_script_passes};
use chrono::{TimeDelta, Utc};
use site::{Attachment, CUSTOMER, Comment, DEVELOPER, DONE, Edition, Jira, TEAMMATE, TO_DO, User};

pub const TOKEN: &str = "ATATT3-developer0token";

/// It stops when it is dropped.
pub struct FakeJira {
    jira: Served<Jira>,
}

impl FakeJira {
    pub fn cloud() -> Self {
        Self::start(Edition::Cloud, "")
    }

    pub fn data_center() -> Self {
        Self::start(Edition::DataCenter, "/jira")
    }

    fn start(edition: Edition, sub_path: &str) -> Self {
        let jira = Served::start(Jira::new(edition), routes::answer);
        jira.lock().url = format!("{}{sub_path}", jira.url());
        Self { jira }
    }

    /// With the sub-path, on Data Center.
    pub fn url(&self) -> String {
        self.jira.lock().url.clone()
    }

    /// Gives the project a new key. The former keys still work.
    pub fn rename_project(&self, key: &str) {
        self.jira.lock().keys.push(key.to_owned());
    }

    /// From now on, customers see every comment that is not marked as internal.
    pub fn make_service_desk(&self) {
        self.jira.lock().is_service_desk = true;
    }

    /// The comments that a customer of a service desk sees, oldest first.
    pub fn public_comments(&self, id: &str) -> Vec<String> {
        let is_public = |comment: &&Comment| !comment.is_internal() && comment.visibility.is_none();
        self.jira.lock().issue(id).comments.iter().filter(is_public).map(Comment::text).collect()
    }

    /// Adds a teammate's comment that only one project role may see.
    pub fn restricted_comment(&self, id: &str, text: &str) {
        let mut jira = self.jira.lock();
        let body = jira.typed(text);
        jira.add_comment(id, TEAMMATE, body).visibility =
            Some(serde_json::json!({ "type": "role", "value": "Administrators" }));
    }

    /// Leaves an issue out of searches, as an index that lags does. It can still be read by its id.
    pub fn hide_from_search(&self, id: &str, hidden: bool) {
        self.jira.lock().issue(id).hidden_from_search = hidden;
    }

    /// From now on, the transition to Done requires a resolution, which has no default.
    pub fn require_resolution_screen(&self) {
        self.jira.lock().requires_resolution = true;
    }

    /// Checks every comment that was posted with Atlassian's own packages. ADF must fit their schema, and neither
    /// format may mention a person or embed a file.
    pub fn assert_valid_text(&self) {
        let posted = serde_json::json!(self.jira.lock().posted);
        assert_script_passes("jira/valid-text.mjs", &posted);
    }

    /// Has a client that others wrote use every route. The site must have no ticket yet.
    pub fn assert_serves_independent_client(&self) {
        let key = self.report(Person::Stranger, "Wrong total", "The total is *wrong*.", true);
        self.attach(&key, "log.txt", b"a log");
        self.add_old_tickets(120);
        let script = if self.jira.lock().is_cloud() { "jira/cloud-client.mjs" } else { "jira/data-center-client.mjs" };
        assert_script_passes(
            script,
            &serde_json::json!({ "url": self.url(), "email": DEVELOPER.email, "token": TOKEN }),
        );
    }
}

impl Site for FakeJira {
    fn login(&self) -> Login {
        let mut arguments = vec!["jira".to_owned(), self.url()];
        if self.jira.lock().is_cloud() {
            arguments.extend(["--user", DEVELOPER.email].map(String::from));
        }
        Login { arguments, secret: TOKEN.to_owned() }
    }

    fn expire_token(&self) {
        self.jira.lock().token_expired = true;
    }

    fn take_request_count(&self) -> usize {
        std::mem::take(&mut self.jira.lock().request_count)
    }
}

impl TrackerSite for FakeJira {
    fn tracker_url(&self) -> String {
        let jira = self.jira.lock();
        match jira.edition {
            Edition::Cloud => format!("{}/jira/software/projects/{}/boards/1", jira.url, jira.key()),
            Edition::DataCenter => format!("{}/projects/{}/issues", jira.url, jira.key()),
        }
    }

    fn ticket_url(&self, id: &str) -> String {
        format!("{}/browse/{id}", self.url())
    }

    fn condition(&self) -> &'static str {
        "Team=Platform"
    }

    fn closing_status(&self) -> &'static str {
        DONE.name
    }

    fn login_of(&self, person: Person) -> Option<String> {
        let user = user(person);
        Some(if self.jira.lock().is_cloud() { user.account_id } else { user.name }.to_owned())
    }

    fn holds_strangers(&self) -> bool {
        self.jira.lock().is_cloud()
    }

    fn report(&self, by: Person, title: &str, text: &str, wanted: bool) -> String {
        self.jira.lock().add_issue(user(by), title, text, wanted, Utc::now())
    }

    fn add_old_tickets(&self, count: usize) {
        let (mut jira, start) = (self.jira.lock(), Utc::now() - TimeDelta::days(10));
        for index in 0..count {
            let at = start + TimeDelta::seconds(index as i64);
            jira.add_issue(TEAMMATE, &format!("Old ticket {index}"), "Reported long ago.", true, at);
        }
    }

    fn set_wanted(&self, id: &str, wanted: bool) {
        self.jira.lock().touch(id).wanted = wanted;
    }

    fn set_open(&self, id: &str, open: bool) {
        self.jira.lock().touch(id).status = if open { TO_DO } else { DONE };
    }

    fn is_open(&self, id: &str) -> bool {
        self.jira.lock().issue(id).status != DONE
    }

    fn delete(&self, id: &str) {
        let mut jira = self.jira.lock();
        let number = jira.issue(id).number;
        jira.issues.remove(&number);
    }

    fn comment(&self, id: &str, by: Person, text: &str) {
        let mut jira = self.jira.lock();
        let body = jira.typed(text);
        jira.add_comment(id, user(by), body);
    }

    /// On Cloud, the text of each document without its formatting.
    fn comments(&self, id: &str) -> Vec<String> {
        self.jira.lock().issue(id).comments.iter().map(Comment::text).collect()
    }

    fn attach(&self, id: &str, name: &str, bytes: &[u8]) -> bool {
        let mut jira = self.jira.lock();
        let file = Attachment { id: jira.next_id(), name: name.to_owned(), bytes: bytes.to_vec(), created: Utc::now() };
        jira.touch(id).attachments.push(file);
        true
    }
}

fn user(person: Person) -> User {
    match person {
        Person::Teammate => TEAMMATE,
        Person::Stranger => CUSTOMER,
    }
}
