//! A fake GitHub on loopback, over a real bare repository that it serves to git over HTTP.
//!
//! It behaves like the real one: ids unlike numbers and above 2^32, pull requests among the issues, small pages linked
//! by the repository's id, ETags, and no approving of one's own pull request.

mod faults;
mod gate;
mod hub;
mod issues;
mod json;
mod pulls;
mod routes;
mod services;

pub use faults::{Call, Fault};
pub use hub::{Account, Ci, Comment, Issue, Pull, Review, Settings};

use crate::bare::Bare;
use crate::repository::Repository;
use crate::server::{Server, Transport};
use hub::{Hub, Shared};
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Duration;

/// The account that tests log Orchai in with.
pub const DEVELOPER: Account =
    Account { login: "developer", id: 5_000_000_001, token: "ghp_developer0token", writes: true };
pub const MAINTAINER: Account =
    Account { login: "maintainer", id: 5_000_000_002, token: "ghp_maintainer0token", writes: true };
pub const REVIEWER: Account =
    Account { login: "reviewer", id: 5_000_000_003, token: "ghp_reviewer0token", writes: true };
pub const REPORTER: Account =
    Account { login: "reporter", id: 5_000_000_004, token: "ghp_reporter0token", writes: false };
pub const STRANGER: Account =
    Account { login: "stranger", id: 5_000_000_005, token: "ghp_stranger0token", writes: false };
const ACCOUNTS: [Account; 5] = [DEVELOPER, MAINTAINER, REVIEWER, REPORTER, STRANGER];

pub const REPOSITORY_ID: u64 = 6_000_000_001;

/// It stops when it is dropped.
pub struct FakeGithub {
    hub: Shared,
    server: Server,
    _folder: tempfile::TempDir,
}

impl FakeGithub {
    /// Hosts a copy of `local` as the public repository acme/shop, and makes that its `origin`.
    pub fn start(local: &Repository) -> Self {
        Self::start_with(local, Transport::Plain)
    }

    pub fn start_with(local: &Repository, transport: Transport) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let hub = Shared::new(Hub::new(Bare::copy(local, folder.path())));
        let server = Server::start(gate::routes(hub.clone()), transport);
        hub.lock().site.clone_from(&server.url);
        let github = Self { hub, server, _folder: folder };
        local.git(&["remote", "add", "origin", &github.clone_url()]);
        github
    }

    pub fn url(&self) -> &str {
        &self.server.url
    }

    /// The PEM text that a client must trust, if it serves TLS.
    pub fn certificate(&self) -> Option<&str> {
        self.server.certificate.as_deref()
    }

    /// Stores a file as if it were dropped into an issue, and returns its address.
    pub fn upload(&self, name: &str, bytes: &[u8]) -> String {
        let path = format!("/user-attachments/{name}");
        self.hub.lock().uploads.insert(path.clone(), bytes.to_vec());
        format!("{}{path}", self.url())
    }

    pub fn lfs_objects(&self) -> Vec<Vec<u8>> {
        self.hub.lock().lfs.values().cloned().collect()
    }

    pub fn api_url(&self) -> String {
        self.hub.lock().api()
    }

    pub fn repository_url(&self) -> String {
        self.hub.lock().page()
    }

    pub fn clone_url(&self) -> String {
        format!("{}.git", self.repository_url())
    }

    pub fn issue_url(&self, number: u32) -> String {
        format!("{}/issues/{number}", self.repository_url())
    }

    pub fn configure(&self, change: impl FnOnce(&mut Settings)) {
        change(&mut self.hub.lock().settings);
    }

    /// The former name redirects.
    pub fn rename(&self, name: &str) {
        self.hub.lock().names.push(name.to_owned());
    }

    /// Delays every request, and every answer, by up to `most`.
    pub fn set_latency(&self, seed: u64, most: Duration) {
        self.server.latency.set(seed, most);
    }

    /// Moves the server's clock.
    pub fn advance(&self, time: Duration) {
        self.hub.lock().ahead += time;
    }

    pub fn open_issue(&self, author: Account, title: &str, body: &str) -> u32 {
        self.hub.lock().add_issue(author, title, body).number
    }

    /// Changes an issue or a pull request, and dates it now.
    pub fn edit(&self, number: u32, change: impl FnOnce(&mut Issue)) {
        change(self.hub.lock().touch(number));
    }

    /// An issue or a pull request.
    pub fn issue(&self, number: u32) -> Issue {
        self.hub.lock().issues[number as usize - 1].clone()
    }

    pub fn issues(&self) -> Vec<Issue> {
        self.hub.lock().issues.iter().filter(|issue| issue.pull.is_none()).cloned().collect()
    }

    pub fn pulls(&self) -> Vec<Issue> {
        self.hub.lock().issues.iter().filter(|issue| issue.pull.is_some()).cloned().collect()
    }

    pub fn comment(&self, number: u32, author: Account, body: &str) {
        self.hub.lock().add_comment(number, author, body);
    }

    pub fn open_pull(&self, author: Account, head: &str, base: &str, body: &str) -> u32 {
        self.hub.lock().add_pull(author, head, base, head, body)
    }

    /// Reviews the present head. `state` is APPROVED, CHANGES_REQUESTED, COMMENTED, DISMISSED or PENDING, and each
    /// comment is a path, a line and a text.
    pub fn review(&self, number: u32, author: Account, state: &str, body: &str, comments: &[(&str, u32, &str)]) {
        let comments = comments.iter().map(|&(path, line, body)| (path.to_owned(), line, body.to_owned())).collect();
        self.hub.lock().add_review(number, author, state, body, None, comments);
    }

    /// Merges as a person would. It must not conflict.
    pub fn merge(&self, number: u32) -> String {
        self.hub.lock().merge(number, false)
    }

    /// Pushes a commit as a person would. A new branch starts from `from`.
    pub fn commit(&self, branch: &str, from: &str, files: &[(&str, &str)]) -> String {
        let mut hub = self.hub.lock();
        let commit = hub.bare.commit(branch, from, files);
        hub.pushed();
        commit
    }

    pub fn tip(&self, branch: &str) -> Option<String> {
        self.hub.lock().bare.tip(branch)
    }

    /// For reading only: the server doesn't notice what is written to it directly.
    pub fn repository(&self) -> Repository {
        Repository::at(&self.hub.lock().bare.repository.path)
    }

    pub fn set_ci(&self, commit: &str, ci: Ci) {
        self.hub.lock().ci.insert(commit.to_owned(), ci);
    }

    /// Applies `fault` to the next call with this [`Call::name`].
    pub fn fault(&self, name: &'static str, fault: Fault) {
        self.fault_when(move |call| call.name == name, fault);
    }

    /// Applies `fault` to the first call for which `chosen` is true.
    pub fn fault_when(&self, chosen: impl FnMut(&Call) -> bool + Send + 'static, fault: Fault) {
        self.hub.lock().faults.push((Box::new(chosen), fault));
    }

    /// How many faults are yet to strike. A call that is held has struck.
    pub fn faults_left(&self) -> usize {
        self.hub.lock().faults.len()
    }

    /// The calls since this was last asked.
    pub fn take_calls(&self) -> Vec<Call> {
        let mut hub = self.hub.lock();
        let calls = hub.calls[hub.taken..].to_vec();
        hub.taken = hub.calls.len();
        calls
    }

    /// Checks every request and answer so far against GitHub's OpenAPI description. Returns the operations that it saw.
    pub fn assert_conforms(&self) -> Vec<String> {
        let mut checker = Command::new("node");
        checker.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/src/github/conforms.mjs"));
        let mut checker = checker.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let exchanges: Vec<_> = self.hub.lock().calls.iter().filter_map(|call| call.exchange.clone()).collect();
        // A checker that ends early says why.
        let _ = checker.stdin.take().unwrap().write_all(serde_json::json!(exchanges).to_string().as_bytes());
        let output = checker.wait_with_output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice(&output.stdout).unwrap()
    }
}
