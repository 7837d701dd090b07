//! A pasted address and key, as the first run takes them.

use super::block_on;
use crate::world::World;
use orchai_core::ErrorCode;
use orchai_core::model::TrackerLogin;
use orchai_testkit::tuleap::{ACCESS_KEY, FakeTuleap};

#[test]
fn an_address_and_a_key_give_the_tracker_and_the_key_is_needed_once() {
    let (world, tuleap) = (World::new(), FakeTuleap::start());
    let api = world.api();
    let connect = |url: &str, secret: &str| {
        let login = TrackerLogin { url: format!(" {url} "), secret: secret.into(), service: None, username: None };
        block_on(api.connect_tracker(login)).map(|tracker| tracker.site_url).map_err(|error| error.code)
    };
    let tracker = tuleap.tracker_url();
    assert_eq!(connect(&tracker, " "), Err(ErrorCode::NotLoggedIn));
    assert_eq!(connect(&tracker, "tlp-k1-7.mistyped"), Err(ErrorCode::BadCredential));
    assert_eq!(connect(tuleap.url(), ACCESS_KEY), Err(ErrorCode::InvalidInput));
    assert_eq!(api.list_tuleap_sites().unwrap(), []);

    assert_eq!(connect(&tracker, &format!("{ACCESS_KEY}\n")), Ok(tuleap.url().to_owned()));
    assert_eq!(connect(&tracker, ""), Ok(tuleap.url().to_owned()));
}
