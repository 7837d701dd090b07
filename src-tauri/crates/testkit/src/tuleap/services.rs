//! The fake Tuleap as a tracker and a forge of the shared test suite. As a forge it needs [`FakeTuleap::hosting`].

use super::git::{Entry, EntryKind, Pull, Status};
use super::{ACCESS_KEY, Comment, FakeTuleap, File, Mode, Ticket};
use crate::repository::Repository;
use crate::services::{ForgeSite, Login, Person, PullRequest, Site, TrackerSite};
use chrono::{TimeDelta, Utc};

pub fn login(person: Person) -> &'static str {
    match person {
        Person::Teammate => "reporter",
        Person::Stranger => "visitor",
    }
}

fn group(wanted: bool) -> &'static str {
    if wanted { "Team Maintenance" } else { "Team Produit" }
}

fn number(id: &str) -> u32 {
    id.parse().expect("an artifact's id is a number")
}

impl Site for FakeTuleap {
    fn login(&self) -> Login {
        Login { arguments: vec!["tuleap".to_owned(), self.url().to_owned()], secret: ACCESS_KEY.to_owned() }
    }

    fn expire_token(&self) {
        self.set_mode(Mode::Revoked);
    }

    fn take_request_count(&self) -> usize {
        self.take_requests().len()
    }
}

impl TrackerSite for FakeTuleap {
    fn tracker_url(&self) -> String {
        FakeTuleap::tracker_url(self)
    }

    fn ticket_url(&self, id: &str) -> String {
        FakeTuleap::ticket_url(self, number(id))
    }

    fn condition(&self) -> &'static str {
        "assigned_to=Team Maintenance"
    }

    fn closing_status(&self) -> &'static str {
        "Résolu"
    }

    fn login_of(&self, person: Person) -> Option<String> {
        Some(login(person).to_owned())
    }

    fn holds_strangers(&self) -> bool {
        false
    }

    fn report(&self, by: Person, title: &str, text: &str, wanted: bool) -> String {
        let ticket = Ticket::new(title).described(text).assigned_to(group(wanted));
        self.add(Ticket { reporter: login(by).to_owned(), ..ticket }).to_string()
    }

    fn add_old_tickets(&self, count: usize) {
        for place in 0..count {
            let modified = Some(Utc::now() - TimeDelta::days(3) - TimeDelta::minutes((count - place) as i64));
            self.add(Ticket {
                modified,
                ..Ticket::new(&format!("Old ticket {place}")).described("Reported long ago.")
            });
        }
    }

    fn set_wanted(&self, id: &str, wanted: bool) {
        self.edit(number(id), |ticket| ticket.assigned_to = vec![group(wanted).to_owned()]);
    }

    fn set_open(&self, id: &str, open: bool) {
        self.edit(number(id), |ticket| ticket.status = Some(if open { "Nouveau" } else { "Résolu" }.to_owned()));
    }

    fn is_open(&self, id: &str) -> bool {
        matches!(self.ticket(number(id)).status.as_deref(), Some("Nouveau" | "A traiter" | "En cours"))
    }

    fn delete(&self, id: &str) {
        FakeTuleap::delete(self, number(id));
    }

    fn comment(&self, id: &str, by: Person, text: &str) {
        let comment = Comment { author: Some(login(by).to_owned()), ..Comment::new(text) };
        self.edit(number(id), |ticket| ticket.comments.push(comment));
    }

    fn comments(&self, id: &str) -> Vec<String> {
        let bodies = self.ticket(number(id)).comments.into_iter().map(|comment| comment.body);
        bodies.filter(|body| !body.is_empty()).collect()
    }

    fn attach(&self, id: &str, name: &str, bytes: &[u8]) -> bool {
        self.edit(number(id), |ticket| ticket.files.push(File::new(name, bytes)));
        true
    }
}

impl ForgeSite for FakeTuleap {
    fn hosted(&self) -> Repository {
        Repository::at(&self.site.lock().hosting().bare.repository.path)
    }

    fn pull_requests(&self) -> Vec<PullRequest> {
        self.site.lock().hosting().pulls.values().cloned().map(pull_request).collect()
    }

    fn push(&self, branch: &str, files: &[(&str, &str)]) -> String {
        self.site.lock().hosting().push(login(Person::Teammate), branch, files)
    }

    /// Tuleap's statuses have no name and no description.
    fn report_ci(&self, commit: &str, passes: bool) {
        self.site.lock().hosting().builds.insert(commit.to_owned(), if passes { "success" } else { "fail" });
    }

    fn comment_on_pull(&self, number: u32, by: Person, text: &str) {
        self.site.lock().hosting().add_entry(number, login(by), EntryKind::Comment(text.to_owned()));
    }

    fn approve(&self, _number: u32) -> bool {
        false
    }

    fn merge_pull(&self, number: u32) {
        self.site.lock().hosting().merge(number, login(Person::Teammate)).expect("it has no conflict");
    }

    fn forbid_merges(&self, branch: &str) {
        self.site.lock().hosting().protected.push(branch.to_owned());
    }
}

fn pull_request(pull: Pull) -> PullRequest {
    let text = |entry: Entry| match entry.kind {
        EntryKind::Comment(text) | EntryKind::InlineComment { text, .. } => Some(text),
        EntryKind::Event(_) => None,
    };
    PullRequest {
        number: pull.id,
        title: pull.title,
        body: pull.description,
        head: pull.source,
        base: pull.target,
        state: match pull.status {
            Status::Review => "open",
            Status::Merged => "merged",
            Status::Abandoned => "closed",
        },
        comments: pull.timeline.into_iter().filter_map(text).collect(),
    }
}
