//! The fake GitHub as a tracker and a forge of the shared test suite.

use super::{Account, Ci, DEVELOPER, FakeGithub, Issue, MAINTAINER, STRANGER};
use crate::repository::Repository;
use crate::services::{ForgeSite, Login, Person, PullRequest, Site, TrackerSite};
use chrono::TimeDelta;

const WANTED: &str = "bug";

fn account(person: Person) -> Account {
    match person {
        Person::Teammate => MAINTAINER,
        Person::Stranger => STRANGER,
    }
}

fn number(id: &str) -> u32 {
    id.parse().expect("an issue's id is its number")
}

impl Site for FakeGithub {
    fn login(&self) -> Login {
        let arguments = vec!["github".to_owned(), "--api-url".to_owned(), self.api_url()];
        Login { arguments, secret: DEVELOPER.token.to_owned() }
    }

    fn expire_token(&self) {
        self.configure(|settings| settings.revoked = true);
    }

    fn take_request_count(&self) -> usize {
        self.take_calls().iter().filter(|call| call.counted || call.status == 304).count()
    }
}

impl TrackerSite for FakeGithub {
    fn tracker_url(&self) -> String {
        self.repository_url()
    }

    fn ticket_url(&self, id: &str) -> String {
        self.issue_url(number(id))
    }

    fn condition(&self) -> &'static str {
        "label=bug"
    }

    fn closing_status(&self) -> &'static str {
        "closed"
    }

    fn login_of(&self, person: Person) -> Option<String> {
        Some(account(person).login.to_owned())
    }

    fn holds_strangers(&self) -> bool {
        true
    }

    fn report(&self, by: Person, title: &str, text: &str, wanted: bool) -> String {
        let mut hub = self.hub.lock();
        let issue = hub.add_issue(account(by), title, text);
        issue.labels.extend(wanted.then(|| WANTED.to_owned()));
        issue.number.to_string()
    }

    fn add_old_tickets(&self, count: usize) {
        let mut hub = self.hub.lock();
        hub.settings.page_size = 100;
        for place in 0..count {
            let issue = hub.add_issue(MAINTAINER, &format!("Old ticket {place}"), "Reported long ago.");
            issue.labels.push(WANTED.to_owned());
            issue.updated_at -= TimeDelta::days(3) + TimeDelta::minutes((count - place) as i64);
        }
    }

    fn set_wanted(&self, id: &str, wanted: bool) {
        self.edit(number(id), |issue| {
            issue.labels.retain(|label| label != WANTED);
            issue.labels.extend(wanted.then(|| WANTED.to_owned()));
        });
    }

    fn set_open(&self, id: &str, open: bool) {
        self.edit(number(id), |issue| issue.closed = (!open).then(|| "completed".to_owned()));
    }

    fn is_open(&self, id: &str) -> bool {
        self.issue(number(id)).closed.is_none()
    }

    fn delete(&self, id: &str) {
        self.edit(number(id), |issue| issue.deleted = true);
    }

    fn comment(&self, id: &str, by: Person, text: &str) {
        self.hub.lock().add_comment(number(id), account(by), text);
    }

    fn comments(&self, id: &str) -> Vec<String> {
        self.issue(number(id)).comments.into_iter().map(|comment| comment.body).collect()
    }

    fn attach(&self, id: &str, name: &str, bytes: &[u8]) -> bool {
        let url = self.upload(&format!("files/{id}/{}", name.replace(' ', ".")), bytes);
        self.edit(number(id), |issue| issue.body += &format!("\n\n[{name}]({url})"));
        true
    }
}

impl ForgeSite for FakeGithub {
    fn hosted(&self) -> Repository {
        self.repository()
    }

    fn pull_requests(&self) -> Vec<PullRequest> {
        self.pulls().into_iter().filter_map(pull_request).collect()
    }

    fn push(&self, branch: &str, files: &[(&str, &str)]) -> String {
        self.commit(branch, "main", files)
    }

    fn report_ci(&self, commit: &str, passes: bool) {
        self.set_ci(commit, if passes { Ci::Passes } else { Ci::Fails("2 tests failed".to_owned()) });
    }

    fn comment_on_pull(&self, number: u32, by: Person, text: &str) {
        self.hub.lock().add_comment(number, account(by), text);
    }

    fn approve(&self, number: u32) -> bool {
        self.review(number, MAINTAINER, "APPROVED", "", &[]);
        true
    }

    fn merge_pull(&self, number: u32) {
        self.merge(number);
    }

    fn forbid_merges(&self, branch: &str) {
        self.hub.lock().protected.push(branch.to_owned());
    }
}

fn pull_request(issue: Issue) -> Option<PullRequest> {
    let pull = issue.pull?;
    let mut texts: Vec<_> = issue.comments.into_iter().map(|comment| (comment.id, comment.body)).collect();
    texts.extend(pull.reviews.into_iter().map(|review| (review.id, review.body)));
    texts.sort();
    Some(PullRequest {
        number: issue.number,
        title: issue.title,
        body: issue.body,
        head: pull.head,
        base: pull.base,
        state: match (pull.merged, issue.closed) {
            (Some(_), _) => "merged",
            (None, Some(_)) => "closed",
            (None, None) => "open",
        },
        comments: texts.into_iter().map(|(_, text)| text).filter(|text| !text.is_empty()).collect(),
    })
}
