//! `orchai run --watch` on a machine with no display and no keyring.

use crate::pipeline::shop::{FIX, Shop};
use crate::world::{log_in, wait_for};
use orchai_testkit::agent::ScriptedAgent;
use orchai_testkit::tuleap::{ACCESS_KEY, FakeTuleap, Ticket};
use std::os::unix::fs::PermissionsExt;

#[test]
fn it_polls_with_a_key_from_a_file_fixes_a_ticket_and_stops_on_sigterm() {
    let (shop, tuleap) = (Shop::new(ScriptedAgent::developing(FIX)), FakeTuleap::start());
    let world = &shop.world;
    log_in(world, &["tuleap", tuleap.url()], ACCESS_KEY).unwrap();
    assert_eq!(world.path("data/secret.key").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    world.json(&["tracker", "add", &tuleap.tracker_url()]);
    let id = tuleap.add(Ticket::new("Overnight")).to_string();

    let mut server = shop.start(&["run", "--watch"]);
    wait_for("a fix", || (shop.statuses() == ["Done"]).then_some(()));

    assert_eq!(server.terminate(), 0);
    assert_eq!(world.json(&["queue"])["engine_running"], false);
    assert!(world.run(&["ticket", "export", &id]).stdout.contains("+fixed\n"));
}
