//! How the GitHub client deals with rate limits, retries and pages.

use super::Desk;
use orchai_core::ErrorCode;
use orchai_testkit::github::{Fault, MAINTAINER};
use orchai_testkit::repository::Repository;

#[test]
fn every_kind_of_rate_limit_is_waited_out_by_all_who_share_the_token() {
    let desk = Desk::new();
    let (first, second) = (desk.forge(), desk.forge());
    let limits = [
        Fault::PrimaryLimit(1),
        Fault::SecondaryLimit(1),
        Fault::Refuse(403, "You have exceeded a secondary rate limit"),
    ];
    for (round, limit) in limits.into_iter().enumerate() {
        desk.github.take_calls();
        desk.github.fault("POST issues/N/comments", limit);
        let keys = [format!("a{round}"), format!("b{round}")];
        desk.run(async { tokio::try_join!(first.comment(&keys[0], 1, "a"), second.comment(&keys[1], 1, "b")) });
        assert_eq!(desk.github.take_calls().iter().filter(|call| call.status >= 400).count(), 1, "{limit:?}");
    }
    assert_eq!(desk.github.issue(1).comments.len(), 6);
}

#[test]
fn a_person_is_told_of_a_long_limit_instead_of_waiting() {
    let desk = Desk::new();
    desk.github.fault("GET repository", Fault::PrimaryLimit(1800));
    let printed = desk.world.json_exiting(1, &["tracker", "preview", &desk.github.repository_url()]);
    assert_eq!(printed["error"]["code"], "rate_limited");
}

#[test]
fn a_read_is_tried_again_but_a_refusal_is_final() {
    let desk = Desk::new();
    desk.github.fault("GET issues/N", Fault::LoseReply);
    desk.github.fault("GET issues/N", Fault::FailAfter);
    let forge = desk.forge();
    assert_eq!(desk.github.faults_left(), 0);
    desk.run(forge.preflight());
    desk.counted();
    desk.github.fault("POST issues/N/comments", Fault::Refuse(403, "Resource not accessible by personal access token"));
    assert_eq!(desk.refusal(forge.comment("key", 1, "text")), Some(ErrorCode::Forbidden));
    assert_eq!(desk.counted(), ["POST issues/N/comments"]);
}

#[test]
fn the_token_follows_no_link_to_another_origin() {
    let desk = Desk::new();
    let elsewhere = orchai_testkit::github::FakeGithub::start(&Repository::new(desk.world.path("other"), &[]));
    desk.github.open_issue(MAINTAINER, "On a second page", "");
    desk.github.configure(|settings| (settings.page_size, settings.links_to) = (1, Some(elsewhere.url().to_owned())));
    let printed = desk.world.json_exiting(1, &["tracker", "preview", &desk.github.repository_url()]);
    assert_eq!((printed["error"]["code"].as_str(), elsewhere.take_calls().len()), (Some("login_page"), 0));
}

#[test]
fn a_full_page_that_gains_a_successor_is_noticed() {
    let desk = Desk::new();
    desk.github.configure(|settings| settings.page_size = 100);
    (2..=100).for_each(|_| _ = desk.github.open_issue(MAINTAINER, "Old", ""));
    desk.world.json(&["tracker", "add", &desk.github.repository_url()]);
    desk.github.open_issue(MAINTAINER, "New", "");
    assert_eq!(desk.world.json(&["poll"])[0]["queued"], 1);
}

#[test]
fn a_renamed_repository_keeps_its_tracker_and_its_tickets() {
    let desk = Desk::new();
    desk.world.json(&["tracker", "add", &desk.github.repository_url(), "--backlog"]);
    desk.github.rename("acme/store");
    desk.run(desk.forge().preflight());
    desk.run(desk.forge().comment("key", 1, "Still here."));
    desk.world.json(&["poll"]);
    assert_eq!(desk.world.json(&["tracker", "list"])[0]["url"], desk.github.repository_url());
    assert_eq!(desk.run(desk.queue(&desk.github.issue_url(1))).id, desk.tickets()[0].id);
    assert_eq!((desk.tickets().len(), desk.github.issue(1).comments.len()), (1, 1));
}
