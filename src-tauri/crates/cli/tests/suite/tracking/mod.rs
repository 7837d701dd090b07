//! Tuleap and the poller, against the fake Tuleap.

mod backlog;
mod connecting;
mod filters;
mod hostile;
mod keyring;
mod login;
mod polling;
mod reading;
mod recording;

use crate::pipeline::shop::block_on;
use crate::world::World;
use orchai_core::Result;
use orchai_core::model::{Ticket, TicketContent, TicketFilter, TicketOrder};
use orchai_core::store::{notifications, tickets};
use orchai_testkit::tuleap::{ACCESS_KEY, FakeTuleap};
use serde_json::Value;

const EXAMPLE_FILTER: [&str; 4] = ["--where", "status=Nouveau,A traiter", "--where", "assigned_to=Team Maintenance"];

/// A project, and a site that Orchai is logged in to.
struct Desk {
    world: World,
    tuleap: FakeTuleap,
}

impl Desk {
    fn new() -> Self {
        let desk = Self { world: World::new(), tuleap: FakeTuleap::start() };
        let repository = desk.world.repository("billing", &[("app.txt", "bug\n")]);
        desk.world.json(&["project", "add", repository.path.to_str().unwrap()]);
        log_in(&desk.world, &[desk.tuleap.url()], ACCESS_KEY).unwrap();
        desk
    }

    #[track_caller]
    fn watch(&self, options: &[&str]) -> Value {
        self.world.json(&[&["tracker", "add", &self.tuleap.tracker_url()], options].concat())
    }

    /// How many tickets the poll queued.
    #[track_caller]
    fn poll(&self) -> u64 {
        self.world.json(&["poll"])[0]["queued"].as_u64().unwrap()
    }

    #[track_caller]
    fn preview(&self, url: &str, conditions: &[&str]) -> Vec<u32> {
        let options = conditions.iter().flat_map(|condition| ["--where", condition]);
        let found = self.world.json(&["tracker", "preview", url].into_iter().chain(options).collect::<Vec<_>>());
        found
            .as_array()
            .unwrap()
            .iter()
            .map(|ticket| ticket["artifact_id"].as_str().unwrap().parse().unwrap())
            .collect()
    }

    fn tickets(&self) -> Vec<Ticket> {
        let in_order = TicketFilter { order: TicketOrder::Queue, ..TicketFilter::default() };
        self.world.api().context().store.read(|db| tickets::list(db, None, &in_order)).unwrap()
    }

    fn queued(&self) -> Vec<u32> {
        self.tickets().iter().map(|ticket| ticket.artifact_id.parse().unwrap()).collect()
    }

    fn notification_titles(&self) -> Vec<String> {
        let all = self.world.api().context().store.read(|db| notifications::list(db, None, false)).unwrap();
        all.into_iter().map(|notification| notification.title.to_string()).collect()
    }

    /// A ticket as an agent is given it.
    fn read(&self, artifact: u32) -> Result<TicketContent> {
        let ticket = self.tickets().into_iter().find(|ticket| ticket.artifact_id == artifact.to_string()).unwrap();
        block_on(orchai_core::tracker_sync::read_content(self.world.api().context(), &ticket))
    }
}

/// The account, or the error's code.
fn log_in(world: &World, arguments: &[&str], secret: &str) -> std::result::Result<Value, String> {
    crate::world::log_in(world, &[&["tuleap"], arguments].concat(), secret)
}
