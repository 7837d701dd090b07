//! One interface to every tracker and every forge, so that one suite can test them all. Through it a test acts as the
//! people on the service do.

use crate::repository::Repository;

/// The people of every site.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Person {
    /// Belongs to the team and may push. Not the account that Orchai uses.
    Teammate,
    /// Outside the team, as far as the service has such people: a visitor, a customer or an integration.
    Stranger,
}

/// What `orchai login` needs.
pub struct Login {
    /// The arguments after `login`, the service first.
    pub arguments: Vec<String>,
    pub secret: String,
}

/// A site that Orchai can log in to.
pub trait Site: Send + Sync {
    fn login(&self) -> Login;

    /// From now on the site refuses Orchai's secret, in its own way.
    fn expire_token(&self);

    /// How many requests Orchai has made to the API since this was last asked.
    fn take_request_count(&self) -> usize;
}

/// A tracker that starts with no ticket. Tickets are named by the id that Orchai shows, such as `12` or `SHOP-12`.
pub trait TrackerSite: Site {
    /// As the browser shows it.
    fn tracker_url(&self) -> String;

    fn ticket_url(&self, id: &str) -> String;

    /// A `--where` condition that wanted tickets meet, and the others don't.
    fn condition(&self) -> &'static str;

    /// A status for `--applied-status` that closes a ticket.
    fn closing_status(&self) -> &'static str;

    /// What to give `--trust` to name a person. None if the service has no reporters, or can't name that one.
    fn login_of(&self, person: Person) -> Option<String>;

    /// Whether a stranger's ticket waits for the user when no reporter is named as trusted.
    fn holds_strangers(&self) -> bool;

    /// Opens a ticket, dated now. The text is one plain line.
    fn report(&self, by: Person, title: &str, text: &str, wanted: bool) -> String;

    /// Adds many wanted tickets that were last changed days ago.
    fn add_old_tickets(&self, count: usize);

    fn set_wanted(&self, id: &str, wanted: bool);

    fn set_open(&self, id: &str, open: bool);

    fn is_open(&self, id: &str) -> bool;

    fn delete(&self, id: &str);

    fn comment(&self, id: &str, by: Person, text: &str);

    /// The ticket's comments, oldest first, as the text that the service keeps.
    fn comments(&self, id: &str) -> Vec<String>;

    /// Attaches a file as a teammate would. Returns false if the service has no attachments for Orchai to read.
    fn attach(&self, id: &str, name: &str, bytes: &[u8]) -> bool;
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PullRequest {
    pub number: u32,
    pub title: String,
    pub body: String,
    pub head: String,
    pub base: String,
    /// `open`, `merged` or `closed`.
    pub state: &'static str,
    /// The texts of its comments and reviews, oldest first.
    pub comments: Vec<String>,
}

/// A forge that hosts a copy of a local repository, whose `origin` it is.
pub trait ForgeSite: Site {
    /// The hosted repository, for reading only.
    fn hosted(&self) -> Repository;

    /// Oldest first.
    fn pull_requests(&self) -> Vec<PullRequest>;

    /// Pushes a commit as a teammate, and returns it. A new branch starts from `main`.
    fn push(&self, branch: &str, files: &[(&str, &str)]) -> String;

    /// Reports the result of the CI job `tests` for a commit. A failure's description is "2 tests failed".
    fn report_ci(&self, commit: &str, passes: bool);

    fn comment_on_pull(&self, number: u32, by: Person, text: &str);

    /// Approves a pull request's present head as a teammate. Returns false if the forge has no approvals.
    fn approve(&self, number: u32) -> bool;

    /// Merges as a teammate.
    fn merge_pull(&self, number: u32);

    /// From now on the forge refuses merges into `branch` by Orchai's account, in its own way.
    fn forbid_merges(&self, branch: &str);
}

/// Starts a site. One that hosts code becomes the `origin` of the given repository.
pub type Start<S> = fn(&Repository) -> Box<S>;

/// Makes one test for each tracker from each function, which takes a [`Start`].
#[macro_export]
macro_rules! for_each_tracker {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            #[test] fn tuleap() { super::$test(|_| Box::new($crate::tuleap::FakeTuleap::start())) }
            #[test] fn github() { super::$test(|local| Box::new($crate::github::FakeGithub::start(local))) }
            #[test] fn gitlab() { super::$test(|local| Box::new($crate::gitlab::FakeGitlab::start(local))) }
            #[test] fn jira_cloud() { super::$test(|_| Box::new($crate::jira::FakeJira::cloud())) }
            #[test] fn jira_data_center() { super::$test(|_| Box::new($crate::jira::FakeJira::data_center())) }
            #[test] fn linear() { super::$test(|_| Box::new($crate::linear::FakeLinear::start())) }
            #[test] fn sentry() { super::$test(|_| Box::new($crate::sentry::FakeSentry::start())) }
            #[test]
            #[ignore = "needs Gitea"]
            fn on_gitea() { super::$test(|local| Box::new($crate::gitea::Gitea::start(local))) }
        }
    )*};
}

/// Makes one test for each forge from each function, which takes a [`Start`].
#[macro_export]
macro_rules! for_each_forge {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            #[test] fn tuleap() { super::$test(|local| Box::new($crate::tuleap::FakeTuleap::hosting(local))) }
            #[test] fn github() { super::$test(|local| Box::new($crate::github::FakeGithub::start(local))) }
            #[test] fn gitlab() { super::$test(|local| Box::new($crate::gitlab::FakeGitlab::start(local))) }
            #[test]
            #[ignore = "needs Gitea"]
            fn on_gitea() { super::$test(|local| Box::new($crate::gitea::Gitea::start(local))) }
        }
    )*};
}
