//! A fake GitLab on loopback, over a real bare repository that it serves to git over HTTP.
//!
//! It behaves like the real one: a site under a sub-path, a project in a subgroup, ids unlike iids, quick actions that
//! run, notes that don't always move `updated_at`, and approvals that outlive a push.

mod gate;
mod issues;
mod json;
mod merge_requests;
mod merging;
mod routes;
mod services;
mod state;
mod text;

use crate::bare::Bare;
use crate::repository::Repository;
use crate::server::{Server, Transport};
use crate::services::Person;
use state::{Key, NoteKind, Project, Shared, TEAMMATE};
use std::time::Duration;

/// The token of the account `developer`, which tests log Orchai in with.
pub const TOKEN: &str = "glpat-developer0token";
const SUB_PATH: &str = "/code";

/// It stops when it is dropped.
pub struct FakeGitlab {
    project: Shared,
    server: Server,
    _folder: tempfile::TempDir,
}

impl FakeGitlab {
    /// Hosts a copy of `local` as the public project group/sub/shop, and makes that its `origin`.
    pub fn start(local: &Repository) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let project = Shared::new(Project::new(Bare::copy(local, folder.path())));
        let server = Server::start(gate::routes(project.clone()), Transport::Plain);
        let gitlab = Self { project, server, _folder: folder };
        gitlab.project.lock().base = gitlab.url();
        local.git(&["remote", "add", "origin", &format!("{}.git", gitlab.project.lock().web_url())]);
        gitlab
    }

    /// The site's address, with its sub-path.
    pub fn url(&self) -> String {
        format!("{}{SUB_PATH}", self.server.url)
    }

    /// Every quick action that has run, oldest first, such as `/label ~bug`.
    pub fn quick_actions_run(&self) -> Vec<String> {
        self.project.lock().quick_actions_run.clone()
    }

    /// Orchai's account is a member, so it still sees the issue.
    pub fn make_confidential(&self, id: &str) {
        let mut project = self.project.lock();
        project.touch(issue(id)).confidential = true;
        project.add_note(issue(id), TEAMMATE, NoteKind::System, "made the issue confidential");
    }

    /// Adds a teammate's note that only members see.
    pub fn internal_note(&self, id: &str, text: &str) {
        self.project.lock().write_note(issue(id), TEAMMATE, NoteKind::Internal, text);
    }

    /// Comments on a line of a merge request's present head.
    pub fn comment_on_line(&self, number: u32, by: Person, path: &str, line: u32, text: &str) {
        let (mut project, key) = (self.project.lock(), Key::MergeRequest(number));
        let kind = NoteKind::Diff { path: path.to_owned(), line, head: project.item(key).change.head.clone() };
        project.write_note(key, services::account(by), kind, text);
    }

    /// Moves the server's clock.
    pub fn advance(&self, time: Duration) {
        self.project.lock().ahead += time;
    }
}

fn issue(id: &str) -> Key {
    Key::Issue(id.parse().expect("an issue's id is its iid"))
}
