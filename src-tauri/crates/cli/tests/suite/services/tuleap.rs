//! Tuleap's pull requests, beyond what every forge must do.

use super::{has_file, shop, tip};
use orchai_core::model::MergeOutcome;
use orchai_testkit::services::{ForgeSite, Person};
use orchai_testkit::tuleap::FakeTuleap;

#[test]
fn a_commit_that_slips_into_a_merge_is_named_and_an_abandoned_request_is_reopened() {
    let shop = shop();
    let tuleap = FakeTuleap::hosting(&shop.repository);
    shop.connect(&tuleap);
    let (runtime, publisher) = (tokio::runtime::Runtime::new().unwrap(), shop.publisher());
    tuleap.push("feature", &[]);
    let reviewed = tuleap.push("one", &[("one.txt", "one\n")]);
    let open =
        || runtime.block_on(publisher.open_pull(&"one".into(), &"feature".into(), "One", "Text")).unwrap().number;
    let number = open();
    runtime.block_on(publisher.close_pull(number)).unwrap();
    assert_eq!((open(), tuleap.pull_requests()[0].state), (number, "open"));

    tuleap.push_during_next_merge(&[("late.txt", "late\n")]);
    let outcome = runtime.block_on(publisher.merge(number, &reviewed.as_str().into())).unwrap();
    assert_eq!(outcome, MergeOutcome::MergedAnother { merged: tip(&tuleap, "one").into() });
}

#[test]
fn a_comment_on_a_file_starts_another_round_that_is_told_the_file() {
    let shop = shop();
    let tuleap = FakeTuleap::hosting(&shop.repository);
    shop.connect(&tuleap);
    shop.world.json(&["solve", "--title", "The total is wrong", "--pull-request"]);
    let [pull] = tuleap.pull_requests().try_into().unwrap();

    tuleap.comment_on_file(pull.number, Person::Teammate, "tests/new.sh", "please-document");
    shop.work_until("another round", || has_file(&tuleap, &pull.head, "please-document"));
    let review = shop.show("T1")["reviews"][0].to_string();
    assert!(review.contains("tests/new.sh"), "{review}");
}
