//! Sentry, beyond what every tracker must do.

use super::shop;
use crate::world::files_holding;
use orchai_testkit::sentry::{FakeSentry, PERSONAL};
use orchai_testkit::services::Person::Teammate;
use orchai_testkit::services::TrackerSite;

#[test]
fn the_agent_gets_the_stack_trace_in_the_repositorys_files_and_no_personal_data() {
    let (shop, sentry) = (shop(), FakeSentry::start());
    shop.repository.commit("Add the cart", &[("backend/shop/cart.py", "pass\n"), ("tools/cart.py", "pass\n")]);
    shop.connect(&sentry);
    let id = sentry.report(Teammate, "KeyError", "no price", true);
    shop.world
        .json(&["solve", &sentry.ticket_url(&id).replace(&format!("/{id}"), &format!("/{}", sentry.short_id(&id)))]);
    let prompt = shop.ticket(&["prompt", &id]).as_str().unwrap().to_owned();
    assert!(prompt.contains("> backend/shop/cart.py:42 in total") && prompt.contains("no price"), "{prompt}");
    for planted in PERSONAL {
        assert!(!prompt.contains(planted), "{planted} is in {prompt}");
        assert_eq!(files_holding(&shop.world.path("data"), planted).len(), 0, "{planted} is stored");
    }
}

#[test]
fn new_events_leave_a_result_fresh_and_a_regression_reopens_it() {
    let (shop, sentry) = (shop(), FakeSentry::start());
    let id = sentry.report(Teammate, "KeyError", "no price", true);
    shop.watch(&sentry, &["--backlog", "--applied-status", "resolved"]);
    shop.world.json(&["run"]);
    sentry.new_event(&id, "no weight");
    shop.poll();
    shop.ticket(&["refresh", &id]);
    sentry.expire_events(&id);
    assert_eq!(shop.ticket(&["refresh", &id])["tracking"]["stale"], false);

    shop.ticket(&["apply", &id, "--to", "main"]);
    assert!(!sentry.is_open(&id));
    // No poll has seen it resolved.
    sentry.new_event(&id, "no colour");
    shop.poll();
    let ticket = shop.show(&id);
    assert_eq!((ticket["status"].as_str(), ticket["attempts"].as_array().unwrap().len()), (Some("Pending"), 2));
    shop.world.run(&["run"]);
    assert!(shop.show(&id)["content"].to_string().contains("no colour"));
    shop.poll();
    assert_eq!(shop.show(&id)["attempts"].as_array().unwrap().len(), 2, "one regression reopens it once");
}
