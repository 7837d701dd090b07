//! What a user does after a night of work: triage, the digest, the backlog, reviews and applying several fixes.

mod backlog;
mod batches;
mod conversation;
mod digest;
mod inbox;

use crate::pipeline::shop::{Shop, column, reporting_tests};
use crate::world::log_in;
use orchai_testkit::agent::{ScriptedAgent, answer};
use orchai_testkit::tuleap::{ACCESS_KEY, FakeTuleap, Ticket};
use serde_json::json;

/// Its verdict follows a word of the ticket. Each fix adds a line to a file named after its ticket.
fn agent() -> ScriptedAgent {
    let says = |verdict: &str, summary: &str| answer("A report.", &json!({"verdict": verdict, "summary": summary}));
    let analyst = format!(
        "echo $ORCHAI_TICKET >> \"$NOTES/order\"
        case $prompt in *Thirty*) {fix};; *Unclear*) {};; *Harmless*) {};; *Cursed*) exit 1;; *) {fix};; esac",
        says("need_info", "Which terms, @all?"),
        says("no_change", "It works as meant."),
        fix = says("fix", "It needs a fix."),
    );
    ScriptedAgent::developing(reporting_tests("echo fixed >> $ORCHAI_TICKET.txt", &[])).role("analyst", analyst)
}

fn with_severity(title: &str, severity: &str) -> Ticket {
    Ticket { severity: Some(severity.into()), ..Ticket::new(title) }
}

/// Watches a tracker that already has `tickets`, which are numbered from 1001.
pub fn watching(shop: &Shop, tickets: impl IntoIterator<Item = Ticket>, options: &[&str]) -> FakeTuleap {
    let site = FakeTuleap::start();
    for ticket in tickets {
        site.add(ticket);
    }
    log_in(&shop.world, &["tuleap", site.url()], ACCESS_KEY).unwrap();
    shop.world.json(&[&["tracker", "add", &site.tracker_url()], options].concat());
    site
}

fn listed(shop: &Shop, options: &[&str]) -> Vec<String> {
    column(&shop.ticket(&[&["list"], options].concat()), "artifact_id")
}
