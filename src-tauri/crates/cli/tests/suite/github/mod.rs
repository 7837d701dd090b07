//! GitHub and Telegram, against their fakes.

mod branches;
mod client;
mod hosting;
mod login;
mod merging;
mod once;
mod reviews;
mod telegram;
mod tracker;

use crate::world::{World, log_in};
use orchai_core::delivery::Publisher;
use orchai_core::model::{Project, Ticket, TicketFilter, TicketOrder};
use orchai_core::store::tickets;
use orchai_core::{Api, ErrorCode, Result, poller};
use orchai_testkit::github::{Account, DEVELOPER, FakeGithub, REPORTER};
use orchai_testkit::repository::Repository;
use serde_json::Value;
use tokio::runtime::Runtime;

const FEATURE: &str = "orchai/1-feature";

/// A project whose origin is on a GitHub that Orchai is logged in to, and whose issue 1 is by the reporter.
struct Desk {
    world: World,
    github: FakeGithub,
    local: Repository,
    api: Api,
    project: Project,
    runtime: Runtime,
}

impl Desk {
    fn new() -> Self {
        let world = World::new();
        let local = world.repository("shop", &[("app.txt", "one\ntwo\n")]);
        let github = FakeGithub::start(&local);
        github.open_issue(REPORTER, "Add a cart", "Customers want one.");
        Self::join(world, github, local)
    }

    fn join(world: World, github: FakeGithub, local: Repository) -> Self {
        log_in(&world, &["github", "--api-url", &github.api_url()], DEVELOPER.token).unwrap();
        Self::logged_in(world, github, local)
    }

    fn logged_in(world: World, github: FakeGithub, local: Repository) -> Self {
        world.json(&["project", "add", local.path.to_str().unwrap()]);
        let api = world.api();
        let project = api.list_projects().unwrap().remove(0);
        Self { world, github, local, api, project, runtime: Runtime::new().unwrap() }
    }

    /// Another copy of Orchai, on the same repository and with the same account.
    fn hand_over(self) -> Self {
        let world = World::new();
        let local = world.repository("shop", &[]);
        local.git(&["remote", "add", "origin", &self.github.clone_url()]);
        Self::join(world, self.github, local)
    }

    fn log_in(&self, account: Account, options: &[&str]) -> std::result::Result<Value, String> {
        log_in(&self.world, &[&["github", "--api-url", &self.github.api_url()], options].concat(), account.token)
    }

    #[track_caller]
    fn run<T>(&self, work: impl Future<Output = Result<T>> + Send) -> T {
        self.runtime.block_on(work).unwrap()
    }

    fn refusal<T>(&self, work: impl Future<Output = Result<T>>) -> Option<ErrorCode> {
        self.runtime.block_on(work).err().map(|error| error.code)
    }

    async fn queue(&self, url: &str) -> Result<Ticket> {
        self.api.get_ticket(&poller::queue_url(self.api.context(), &self.project.id, url, |_, _| Ok(())).await?)
    }

    /// That of issue 1.
    fn forge(&self) -> Publisher {
        let known = self.tickets().into_iter().find(|ticket| ticket.artifact_id == "1");
        let ticket = known.unwrap_or_else(|| self.run(self.queue(&self.github.issue_url(1))));
        Publisher::new(self.api.context(), &self.project, &ticket)
    }

    fn tickets(&self) -> Vec<Ticket> {
        let in_order = TicketFilter { order: TicketOrder::Queue, ..TicketFilter::default() };
        self.api.context().store.read(|db| tickets::list(db, None, &in_order)).unwrap()
    }

    /// An open pull request by Orchai's account, from `branch` into the feature branch. Returns its number and its
    /// head.
    fn pull(&self, branch: &str, files: &[(&str, &str)]) -> (u32, String) {
        if self.github.tip(FEATURE).is_none() {
            self.github.commit(FEATURE, "main", &[]);
        }
        let head = self.github.commit(branch, FEATURE, files);
        (self.github.open_pull(DEVELOPER, branch, FEATURE, ""), head)
    }

    /// The names of the calls that used quota since this was last asked.
    fn counted(&self) -> Vec<String> {
        self.github.take_calls().into_iter().filter(|call| call.counted).map(|call| call.name).collect()
    }
}
