//! Linear, beyond what every tracker must do.

use super::shop;
use crate::pipeline::shop::{FIX, Shop};
use orchai_testkit::agent::{ScriptedAgent, answer};
use orchai_testkit::linear::FakeLinear;
use orchai_testkit::services::Person::Teammate;
use orchai_testkit::services::TrackerSite;
use serde_json::json;

#[test]
#[ignore = "needs Linear's schema"]
fn every_query_fits_linear_schema() {
    let (shop, linear) = (shop(), FakeLinear::start());
    let id = linear.report(Teammate, "The total is wrong", "Text", true);
    shop.watch(&linear, &["--backlog", "--team", "--trust", "teammate", "--applied-status", "done"]);
    shop.work_until("a fix", || shop.show(&id)["outcome"] == "fix_ready");
    shop.ticket(&["apply", &id, "--to", "main"]);
    assert!(!linear.is_open(&id));
    linear.assert_queries_fit_schema();
}

#[test]
fn no_image_is_fetched_a_comment_is_noticed_and_a_rate_limit_is_waited_out() {
    let analysis = answer("", &json!({"verdict": "fix", "summary": "See ![it](https://x.test/a.png)"}));
    let (shop, linear) = (Shop::checked(ScriptedAgent::developing(FIX).role("analyst", analysis)), FakeLinear::start());
    let id = linear.report(Teammate, "The total is wrong", "Text", true);
    shop.watch(&linear, &["--backlog", "--team"]);
    shop.world.json(&["run"]);
    assert!(linear.comments(&id)[1].contains("x.test/a.png") && linear.fetched_images().is_empty());
    linear.comment(&id, Teammate, "One more thing");
    linear.limit_rate(1);
    shop.poll();
    assert_eq!(shop.show(&id)["tracking"]["stale"], true);

    linear.limit_rate(1800);
    assert_eq!(
        shop.world.json_exiting(1, &["tracker", "preview", &linear.tracker_url()])["error"]["code"],
        "rate_limited"
    );
}
