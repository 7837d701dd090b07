//! A fake Tuleap on loopback, which behaves like the real one: small default limits, no values unless asked, pages left
//! short or empty by permissions, and ids that are numbers here and strings there.

mod api;
mod control;
mod gate;
mod git;
mod pull_requests;
mod sample;
mod services;
mod site;
mod ticket;
mod update;

pub use crate::server::Transport;
pub use crate::services::Person;
pub use gate::Mode;
pub use sample::Sample;
use site::Request;
pub use ticket::{Comment, File, Ticket};

use crate::repository::Repository;
use crate::server::Server;
use site::{Shared, Site};
use std::path::Path;
use std::time::Duration;

pub const ACCESS_KEY: &str = "tlp-k1-7.0123456789abcdef";
pub const LOGIN: &str = "developer";
pub const PASSWORD: &str = " pass word é:1";
/// The sample tracker, "Anomalies", in the project "Billing".
pub const TRACKER: u32 = 42;

/// It stops when it is dropped.
pub struct FakeTuleap {
    site: Shared,
    server: Server,
}

impl FakeTuleap {
    /// Serves the sample tracker, with no ticket in it, over plain HTTP.
    pub fn start() -> Self {
        Self::start_with(Transport::Plain)
    }

    pub fn start_with(transport: Transport) -> Self {
        let site = Shared::new(Site::sample());
        let routes = api::routes(site.clone()).merge(control::routes(site.clone())).merge(git::routes(site.clone()));
        Self { site, server: Server::start(routes, transport) }
    }

    /// Also hosts a copy of `local` as the private repository billing/shop, and makes that its `origin`.
    pub fn hosting(local: &Repository) -> Self {
        let tuleap = Self::start();
        let url = format!("{}/plugins/git/{}", tuleap.url(), git::PATH);
        local.git(&["remote", "add", "origin", &url]);
        tuleap.site.lock().git = Some(git::Hosting::new(local, url));
        tuleap
    }

    /// When the next request to merge arrives, a teammate's commit reaches the source branch first, and is merged too.
    pub fn push_during_next_merge(&self, files: &[(&str, &str)]) {
        let files = files.iter().map(|&(path, content)| (path.to_owned(), content.to_owned())).collect();
        self.site.lock().hosting().push_during_merge = Some(files);
    }

    /// Comments on a file of a pull request. Only the timeline shows such a comment.
    pub fn comment_on_file(&self, number: u32, by: Person, path: &str, text: &str) {
        let entry = git::EntryKind::InlineComment { path: path.to_owned(), text: text.to_owned() };
        self.site.lock().hosting().add_entry(number, services::login(by), entry);
    }

    pub fn url(&self) -> &str {
        &self.server.url
    }

    pub fn tracker_url(&self) -> String {
        format!("{}/plugins/tracker/?tracker={TRACKER}", self.url())
    }

    pub fn ticket_url(&self, id: u32) -> String {
        format!("{}/plugins/tracker/?aid={id}", self.url())
    }

    /// The PEM text that a client must trust, if it serves TLS.
    pub fn certificate(&self) -> Option<&str> {
        self.server.certificate.as_deref()
    }

    /// Adds a ticket to the sample tracker, and returns its id.
    pub fn add(&self, ticket: Ticket) -> u32 {
        self.site.lock().add(ticket)
    }

    /// Changes a ticket, and dates it now unless `change` gives it a date.
    pub fn edit(&self, id: u32, change: impl FnOnce(&mut Ticket)) {
        self.site.lock().edit(id, change).expect("the ticket exists");
    }

    /// Renames a value of one of the sample tracker's static lists. Its id stays.
    pub fn rename_value(&self, old: &str, new: &str) {
        self.site.lock().sample.renamed.insert(old.to_owned(), new.to_owned());
    }

    /// Takes a field, named by its short name, out of the sample tracker.
    pub fn remove_field(&self, name: &str) {
        self.site.lock().sample.removed.push(name.to_owned());
    }

    /// Changes the sample tracker's settings, as its administrator would.
    pub fn configure(&self, change: impl FnOnce(&mut Sample)) {
        change(&mut self.site.lock().sample);
    }

    /// Delays every request, and every answer, by up to `most`.
    pub fn set_latency(&self, seed: u64, most: Duration) {
        self.server.latency.set(seed, most);
    }

    /// Moves the server's clock.
    pub fn advance(&self, time: Duration) {
        let mut site = self.site.lock();
        site.ahead += time;
        site.git.iter_mut().for_each(|git| git.ahead += time);
    }

    pub fn ticket(&self, id: u32) -> Ticket {
        self.site.lock().tickets[&id].clone()
    }

    pub fn delete(&self, id: u32) {
        self.site.lock().tickets.remove(&id);
    }

    pub fn set_mode(&self, mode: Mode) {
        self.site.lock().mode = mode;
    }

    /// The API requests since the last call.
    pub fn take_requests(&self) -> Vec<Request> {
        std::mem::take(&mut self.site.lock().requests)
    }

    /// Also serves the tracker recorded in `folder`, and returns its address. None if there is no recording.
    pub fn serve_recording(&self, folder: &Path) -> Option<String> {
        let read = |name| Some(serde_json::from_slice(&std::fs::read(folder.join(name)).ok()?).unwrap());
        let (structure, artifacts): (serde_json::Value, _) = (read("tracker.json")?, read("artifacts.json")?);
        let url = format!("{}/plugins/tracker/?tracker={}", self.url(), structure["id"]);
        self.site.lock().recording = Some(site::Recording { structure, artifacts });
        Some(url)
    }
}

/// Where recorded responses are looked for. Their licence keeps them out of this repository.
pub fn recording_folder() -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../../shared/samples/tuleap")
}
