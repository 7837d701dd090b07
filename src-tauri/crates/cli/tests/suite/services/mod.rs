//! Every tracker and every forge. `trackers` and `forges` run on all of them, and the other files on one each.

mod forges;
mod gitea;
mod gitlab;
mod jira;
mod linear;
mod sentry;
mod trackers;
mod tuleap;

use crate::pipeline::shop::{Shop, block_on, column, honest};
use crate::world::{log_in, wait_for};
use orchai_core::delivery::Publisher;
use orchai_core::model::TicketContent;
use orchai_testkit::agent::ScriptedAgent;
use orchai_testkit::services::{ForgeSite, Login, Site, TrackerSite};
use serde_json::Value;

/// A project whose developer fixes the bug, and adds a file for each word that starts with "please-" in its prompt.
fn shop() -> Shop {
    let obeys = "for wish in $(printf %s \"$prompt\" | grep -o 'please-[a-z]*'); do touch $wish; done";
    let repairs = "case $prompt in *'CI fails'*) touch repaired;; esac";
    Shop::checked(ScriptedAgent::developing(format!("{obeys}; {repairs}; {}", honest())))
}

impl Shop {
    #[track_caller]
    fn log_in(&self, Login { arguments, secret }: Login) -> Value {
        log_in(&self.world, &arguments.iter().map(String::as_str).collect::<Vec<_>>(), &secret).unwrap()
    }

    #[track_caller]
    fn connect(&self, site: &(impl Site + ?Sized)) -> Value {
        self.log_in(site.login())
    }

    /// Logs in, and watches the tickets that meet the site's condition.
    #[track_caller]
    pub fn watch(&self, site: &(impl TrackerSite + ?Sized), options: &[&str]) -> Value {
        self.connect(site);
        self.world.json(&[&["tracker", "add", &site.tracker_url(), "--where", site.condition()], options].concat())
    }

    /// How many tickets the poll queued.
    #[track_caller]
    fn poll(&self) -> u64 {
        self.world.json(&["poll"])[0]["queued"].as_u64().unwrap()
    }

    fn backlog(&self) -> Vec<String> {
        column(&self.world.json(&["backlog"]), "artifact_id")
    }

    /// Polls and works until `holds`. A real server takes a moment to notice a push.
    #[track_caller]
    fn work_until(&self, what: &str, holds: impl Fn() -> bool) {
        wait_for(what, || {
            self.world.json(&["poll"]);
            self.world.run(&["run"]);
            holds().then_some(())
        });
    }

    /// The ticket as an agent is given it.
    fn read(&self, name: &str) -> TicketContent {
        let api = self.world.api();
        let ticket = api.find_ticket(name, None, &self.repository.path).unwrap();
        block_on(orchai_core::tracker_sync::read_content(api.context(), &ticket)).unwrap()
    }

    fn publisher(&self) -> Publisher {
        let api = self.world.api();
        Publisher::new(api.context(), &self.project, &api.create_ticket(&self.project.id, "Typed", "").unwrap())
    }
}

fn tip(forge: &(impl ForgeSite + ?Sized), branch: &str) -> String {
    forge.hosted().git(&["rev-parse", &format!("refs/heads/{branch}")])
}

fn has_file(forge: &(impl ForgeSite + ?Sized), branch: &str, file: &str) -> bool {
    forge.hosted().attempt(&["cat-file", "-e", &format!("refs/heads/{branch}:{file}")])
}
