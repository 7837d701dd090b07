//! A test fixture: one interface to both fake trackers, and teammates who watch the tracker.

use crate::pipeline::shop::*;
use orchai_core::model::{NoteKind, Signature};
use orchai_testkit::agent::ScriptedAgent;
use orchai_testkit::github::{DEVELOPER, FakeGithub, MAINTAINER};
use orchai_testkit::repository::Repository;
use orchai_testkit::tuleap::{ACCESS_KEY, Comment, FakeTuleap, Ticket};
use std::time::Duration;

pub const PAST_THE_LEASE: Duration = Duration::from_secs(121 * 60);

pub enum Board {
    Tuleap(FakeTuleap),
    Github(FakeGithub),
}

/// Runs a test against each kind of tracker.
pub fn on_both(test: impl Fn(&Board)) {
    for board in [Board::Tuleap(FakeTuleap::start()), Board::github()] {
        println!("on {}", board.url());
        test(&board);
    }
}

impl Board {
    pub fn github() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self::Github(FakeGithub::start(&Repository::new(folder.path().join("shop"), &FILES)))
    }

    pub fn url(&self) -> String {
        match self {
            Self::Tuleap(site) => site.tracker_url(),
            Self::Github(hub) => hub.repository_url(),
        }
    }

    /// A copy of Orchai with its own data and repository. All share one account.
    pub fn watcher(&self, name: &str, agent: ScriptedAgent, options: &[&str]) -> Shop {
        let shop = Shop::checked(agent);
        shop.repository.git(&["config", "user.name", name]);
        let (login, filter) = match self {
            Self::Tuleap(site) => (
                shop.world.run_with_input(&["login", "tuleap", site.url()], ACCESS_KEY),
                "assigned_to=Team Maintenance",
            ),
            Self::Github(hub) => (
                shop.world.run_with_input(&["login", "github", "--api-url", &hub.api_url()], DEVELOPER.token),
                "label=bug",
            ),
        };
        assert_eq!(login.code, 0, "{}", login.stderr);
        shop.world.json(&[&["tracker", "add", &self.url(), "--where", filter, "--backlog"], options].concat());
        shop
    }

    pub fn teammate(&self, name: &str, agent: ScriptedAgent) -> Shop {
        self.watcher(name, agent, &["--team"])
    }

    pub fn add(&self, title: &str) -> u32 {
        match self {
            Self::Tuleap(site) => site.add(Ticket::new(title).described("It shows a bug.")),
            Self::Github(hub) => {
                let number = hub.open_issue(MAINTAINER, title, "It shows a bug.");
                hub.edit(number, |issue| issue.labels = vec!["bug".into()]);
                number
            }
        }
    }

    pub fn set_open(&self, number: u32, open: bool) {
        match self {
            Self::Tuleap(site) => {
                site.edit(number, |it| it.status = Some(if open { "Nouveau" } else { "Rejeté" }.into()))
            }
            Self::Github(hub) => hub.edit(number, |it| it.closed = (!open).then(|| "not_planned".into())),
        }
    }

    pub fn unmatch(&self, number: u32) {
        match self {
            Self::Tuleap(site) => site.edit(number, |it| it.assigned_to = vec!["Team Produit".into()]),
            Self::Github(hub) => hub.edit(number, |it| it.labels.clear()),
        }
    }

    pub fn delete(&self, number: u32) {
        match self {
            Self::Tuleap(site) => site.delete(number),
            Self::Github(hub) => hub.edit(number, |it| it.deleted = true),
        }
    }

    pub fn describe(&self, number: u32, text: &str) {
        match self {
            Self::Tuleap(site) => site.edit(number, |it| it.description = text.into()),
            Self::Github(hub) => hub.edit(number, |it| it.body = text.into()),
        }
    }

    /// As the reporter.
    pub fn comment(&self, number: u32, text: &str) {
        match self {
            Self::Tuleap(site) => site.edit(number, |it| it.comments.push(Comment::new(text))),
            Self::Github(hub) => hub.comment(number, MAINTAINER, text),
        }
    }

    pub fn comments(&self, number: u32) -> Vec<String> {
        match self {
            Self::Tuleap(site) => site.ticket(number).comments.into_iter().map(|it| it.body).collect(),
            Self::Github(hub) => hub.issue(number).comments.into_iter().map(|it| it.body).collect(),
        }
    }

    pub fn notes(&self, number: u32) -> Vec<(NoteKind, String)> {
        self.comments(number).iter().filter_map(|body| Signature::of(body)).map(|it| (it.kind, it.name)).collect()
    }

    /// As in "claim one, outcome one".
    pub fn story(&self, number: u32) -> String {
        self.notes(number).iter().map(|(kind, name)| format!("{kind} {name}")).collect::<Vec<_>>().join(", ")
    }

    pub fn advance(&self, time: Duration) {
        match self {
            Self::Tuleap(site) => site.advance(time),
            Self::Github(hub) => hub.advance(time),
        }
    }

    pub fn set_latency(&self, seed: u64, most: Duration) {
        match self {
            Self::Tuleap(site) => site.set_latency(seed, most),
            Self::Github(hub) => hub.set_latency(seed, most),
        }
    }
}

pub fn fixer() -> ScriptedAgent {
    ScriptedAgent::developing(honest())
}

pub fn slow_fixer() -> ScriptedAgent {
    ScriptedAgent::developing(format!("echo begun > draft.txt; {HOLD}\n{}", honest()))
}
