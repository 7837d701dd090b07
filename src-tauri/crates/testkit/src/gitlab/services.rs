//! The fake GitLab as a tracker and a forge of the shared test suite.

use super::state::{Account, DEFAULT_BRANCH, Item, Key, NoteKind, Pipeline, STRANGER, State, TEAMMATE};
use super::{FakeGitlab, TOKEN, issue};
use crate::repository::Repository;
use crate::services::{ForgeSite, Login, Person, PullRequest, Site, TrackerSite};
use chrono::TimeDelta;

const WANTED: &str = "bug";

pub fn account(person: Person) -> Account {
    match person {
        Person::Teammate => TEAMMATE,
        Person::Stranger => STRANGER,
    }
}

impl Site for FakeGitlab {
    fn login(&self) -> Login {
        Login { arguments: vec!["gitlab".to_owned(), self.url()], secret: TOKEN.to_owned() }
    }

    fn expire_token(&self) {
        self.project.lock().token_expired = true;
    }

    fn take_request_count(&self) -> usize {
        std::mem::take(&mut self.project.lock().requests)
    }
}

impl TrackerSite for FakeGitlab {
    fn tracker_url(&self) -> String {
        self.project.lock().web_url()
    }

    fn ticket_url(&self, id: &str) -> String {
        self.project.lock().item_url(issue(id))
    }

    fn condition(&self) -> &'static str {
        "label=bug"
    }

    fn closing_status(&self) -> &'static str {
        "closed"
    }

    fn login_of(&self, person: Person) -> Option<String> {
        Some(account(person).username.to_owned())
    }

    fn holds_strangers(&self) -> bool {
        true
    }

    fn report(&self, by: Person, title: &str, text: &str, wanted: bool) -> String {
        let mut project = self.project.lock();
        let key = project.add_item(account(by), title, None);
        project.item_mut(key).labels.extend(wanted.then(|| WANTED.to_owned()));
        project.describe(key, account(by), text);
        // With this note, one page of every ticket's notes is short.
        project.add_note(key, TEAMMATE, NoteKind::Hidden, "mentioned in issue group/private#1");
        key.iid().to_string()
    }

    fn add_old_tickets(&self, count: usize) {
        let mut project = self.project.lock();
        for place in 0..count {
            let key = project.add_item(TEAMMATE, &format!("Old ticket {place}"), None);
            let issue = project.item_mut(key);
            issue.labels.insert(WANTED.to_owned());
            issue.description = "Reported long ago.".to_owned();
            issue.created_at -= TimeDelta::days(3) + TimeDelta::minutes((count - place) as i64);
            issue.updated_at = issue.created_at;
        }
    }

    fn set_wanted(&self, id: &str, wanted: bool) {
        let mut project = self.project.lock();
        let labels = &mut project.touch(issue(id)).labels;
        labels.remove(WANTED);
        labels.extend(wanted.then(|| WANTED.to_owned()));
    }

    fn set_open(&self, id: &str, open: bool) {
        self.project.lock().touch(issue(id)).set_open(open);
    }

    fn is_open(&self, id: &str) -> bool {
        self.project.lock().item(issue(id)).state == State::Opened
    }

    fn delete(&self, id: &str) {
        self.project.lock().item_mut(issue(id)).deleted = true;
    }

    fn comment(&self, id: &str, by: Person, text: &str) {
        self.project.lock().write_note(issue(id), account(by), NoteKind::Comment, text);
    }

    fn comments(&self, id: &str) -> Vec<String> {
        self.project.lock().item(issue(id)).comments()
    }

    fn attach(&self, id: &str, name: &str, bytes: &[u8]) -> bool {
        let (secret, stored_name) = (format!("{:032x}", fastrand::u128(..)), name.replace(' ', "_"));
        let mut project = self.project.lock();
        project.touch(issue(id)).description += &format!("\n\n[{name}](/uploads/{secret}/{stored_name})");
        project.add_note(issue(id), TEAMMATE, NoteKind::System, "changed the description");
        project.uploads.insert((secret, stored_name), bytes.to_vec());
        true
    }
}

impl ForgeSite for FakeGitlab {
    fn hosted(&self) -> Repository {
        Repository::at(&self.project.lock().bare.repository.path)
    }

    fn pull_requests(&self) -> Vec<PullRequest> {
        self.project.lock().merge_requests.iter().map(pull_request).collect()
    }

    fn push(&self, branch: &str, files: &[(&str, &str)]) -> String {
        let mut project = self.project.lock();
        let commit = project.bare.commit(branch, DEFAULT_BRANCH, files);
        project.follow_branches(TEAMMATE);
        commit
    }

    /// Each report is a new pipeline.
    fn report_ci(&self, commit: &str, passes: bool) {
        let mut project = self.project.lock();
        let branches = project.bare.repository.git(&["branch", "--format=%(refname:short)", "--contains", commit]);
        let mut branches = branches.lines();
        let branch = branches.clone().find(|name| *name == DEFAULT_BRANCH).or(branches.next()).unwrap_or_default();
        let (id, at) = (project.new_id(), project.now());
        project.pipelines.push(Pipeline { id, commit: commit.to_owned(), branch: branch.to_owned(), passes, at });
    }

    fn comment_on_pull(&self, number: u32, by: Person, text: &str) {
        self.project.lock().write_note(Key::MergeRequest(number), account(by), NoteKind::Comment, text);
    }

    fn approve(&self, number: u32) -> bool {
        self.project.lock().approve(Key::MergeRequest(number), TEAMMATE);
        true
    }

    fn merge_pull(&self, number: u32) {
        self.project.lock().merge(Key::MergeRequest(number), TEAMMATE, false);
    }

    fn forbid_merges(&self, branch: &str) {
        self.project.lock().protected.push(branch.to_owned());
    }
}

fn pull_request(request: &Item) -> PullRequest {
    PullRequest {
        number: request.key.iid(),
        title: request.title.clone(),
        body: request.description.clone(),
        head: request.change.source.clone(),
        base: request.change.target.clone(),
        state: match request.state {
            State::Opened => "open",
            State::Closed => "closed",
            State::Merged => "merged",
        },
        comments: request.comments(),
    }
}
