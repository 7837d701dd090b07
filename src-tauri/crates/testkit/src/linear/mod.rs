//! A fake Linear on loopback, with the workspace `acme` and its team ENG.
//!
//! It behaves like the real one: only the selected fields come back, lists are newest first and hide archived issues,
//! a query's complexity is limited, errors can have status 200, and a comment's Markdown is rewritten.

mod execute;
mod filter;
mod gate;
mod markdown;
mod objects;
mod syntax;
mod workspace;

use crate::services::{Login, Person, Site, TrackerSite};
use crate::wire::{Served, assert_script_passes};
use chrono::{TimeDelta, Utc};
use serde_json::json;
use std::path::{Path, PathBuf};
use workspace::{BUG, DONE, FEATURE, STATES, TEAMMATE, TODO, USERS, Workspace, random_uuid};

pub const KEY: &str = "lin_api_developer0key";

/// It stops when it is dropped.
pub struct FakeLinear {
    workspace: Served<Workspace>,
}

impl FakeLinear {
    pub fn start() -> Self {
        let workspace = Served::start(Workspace::default(), gate::answer);
        workspace.lock().url = workspace.url().to_owned();
        Self { workspace }
    }

    pub fn url(&self) -> &str {
        self.workspace.url()
    }

    /// Refuses every query for this long, counted from the next one.
    pub fn limit_rate(&self, seconds: u32) {
        self.workspace.lock().next_limit = Some(TimeDelta::seconds(seconds.into()));
    }

    /// The addresses of the images in posted comments, which the real Linear would have fetched.
    pub fn fetched_images(&self) -> Vec<String> {
        self.workspace.lock().fetched_images.clone()
    }

    /// Checks every query so far, with its variables and its answer, against Linear's schema.
    pub fn assert_queries_fit_schema(&self) {
        let input = json!({ "schema": schema_file(), "exchanges": self.workspace.lock().exchanges });
        assert_script_passes("linear/fits-schema.mjs", &input);
    }

    /// Has Linear's own SDK read and change issues. The workspace must have no ticket yet.
    pub fn assert_serves_independent_client(&self) {
        self.report(Person::Stranger, "Wrong total", "The total is wrong.", true);
        self.add_old_tickets(120);
        assert_script_passes("linear/client.mjs", &json!({ "url": self.url(), "key": KEY }));
    }
}

impl Site for FakeLinear {
    fn login(&self) -> Login {
        Login { arguments: vec!["linear".to_owned(), self.url().to_owned()], secret: KEY.to_owned() }
    }

    fn expire_token(&self) {
        self.workspace.lock().key_revoked = true;
    }

    fn take_request_count(&self) -> usize {
        std::mem::take(&mut self.workspace.lock().request_count)
    }
}

impl TrackerSite for FakeLinear {
    fn tracker_url(&self) -> String {
        format!("{}/acme/team/ENG/active", self.url())
    }

    fn ticket_url(&self, id: &str) -> String {
        let workspace = self.workspace.lock();
        workspace.find(id).map_or_else(|| format!("{}/acme/issue/{id}", self.url()), |at| workspace.issue_url(at))
    }

    fn condition(&self) -> &'static str {
        "label=Bug"
    }

    fn closing_status(&self) -> &'static str {
        STATES[DONE].0
    }

    fn login_of(&self, person: Person) -> Option<String> {
        user(person).map(|at| USERS[at].0.to_owned())
    }

    fn holds_strangers(&self) -> bool {
        true
    }

    fn report(&self, by: Person, title: &str, text: &str, wanted: bool) -> String {
        let mut workspace = self.workspace.lock();
        workspace.add_issue(user(by), title, text, label(wanted), Utc::now());
        format!("ENG-{}", workspace.issues.len())
    }

    fn add_old_tickets(&self, count: usize) {
        let (mut workspace, start) = (self.workspace.lock(), Utc::now() - TimeDelta::days(10));
        for index in 0..count {
            let at = start + TimeDelta::seconds(index as i64);
            workspace.add_issue(Some(TEAMMATE), &format!("Old ticket {index}"), "Reported long ago.", BUG, at);
        }
    }

    fn set_wanted(&self, id: &str, wanted: bool) {
        self.workspace.lock().touch(id).label = label(wanted);
    }

    fn set_open(&self, id: &str, open: bool) {
        self.workspace.lock().touch(id).state = if open { TODO } else { DONE };
    }

    fn is_open(&self, id: &str) -> bool {
        let workspace = self.workspace.lock();
        let (_, kind) = STATES[workspace.issues[workspace.index(id)].state];
        !matches!(kind, "completed" | "canceled" | "duplicate")
    }

    fn delete(&self, id: &str) {
        self.workspace.lock().touch(id).trashed = Some(Utc::now());
    }

    fn comment(&self, id: &str, by: Person, text: &str) {
        let mut workspace = self.workspace.lock();
        let issue = workspace.index(id);
        workspace.add_comment(random_uuid(), issue, user(by), text.to_owned());
    }

    fn comments(&self, id: &str) -> Vec<String> {
        let workspace = self.workspace.lock();
        let issue = workspace.index(id);
        workspace.comments.iter().filter(|it| it.issue == issue).map(|it| it.body.clone()).collect()
    }

    fn attach(&self, id: &str, name: &str, bytes: &[u8]) -> bool {
        let path = format!("/uploads/{}/{}", random_uuid(), random_uuid());
        let mark = if name.ends_with(".png") { "!" } else { "" };
        let mut workspace = self.workspace.lock();
        workspace.touch(id).description += &format!("\n\n{mark}[{name}]({}{path})", self.url());
        workspace.uploads.insert(path, bytes.to_vec());
        true
    }
}

/// The stranger is an integration, which is no user.
fn user(person: Person) -> Option<usize> {
    match person {
        Person::Teammate => Some(TEAMMATE),
        Person::Stranger => None,
    }
}

fn label(wanted: bool) -> usize {
    if wanted { BUG } else { FEATURE }
}

/// Linear's schema is not in this repository.
fn schema_file() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../../shared/samples/linear/schema.graphql")
}
