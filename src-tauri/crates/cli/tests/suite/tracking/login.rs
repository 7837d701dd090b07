//! Logging in to Tuleap: credentials, certificates and proxies.

use super::{Desk, block_on, log_in};
use crate::releases::assert_keeps;
use crate::world::World;
use orchai_testkit::tuleap::{ACCESS_KEY, FakeTuleap, LOGIN, Mode, PASSWORD, TRACKER, Ticket, Transport};
use serde_json::json;
use std::io::{BufRead, BufReader};
use std::net::TcpListener;

fn refused(code: &str) -> Result<serde_json::Value, String> {
    Err(code.to_owned())
}

#[test]
fn a_pasted_key_and_any_page_of_the_site_log_in() {
    let (world, tuleap) = (World::new(), FakeTuleap::start());
    let account = log_in(&world, &[&format!(" {} ", tuleap.tracker_url())], &format!(" {ACCESS_KEY} \r\n"));
    let expected = json!({
        "site_url": tuleap.url(), "display_name": "Sample Developer (developer)", "key_expires_at": "2035-12-31T22:00:00Z"
    });
    assert_keeps(&expected, &account.unwrap(), "login");
    assert_keeps(&expected, &world.json(&["login", "test"]), "login test");
}

#[test]
fn a_local_site_typed_with_no_scheme_is_answered_with_the_address_to_use() {
    let (world, tuleap) = (World::new(), FakeTuleap::start());
    let run = world.run_with_input(&["login", "tuleap", tuleap.url().trim_start_matches("http://")], ACCESS_KEY);
    assert!(run.stderr.contains("doesn't answer in HTTPS") && run.stderr.contains(tuleap.url()), "{}", run.stderr);
}

#[test]
fn a_password_keeps_its_spaces_and_accents() {
    let (world, tuleap) = (World::new(), FakeTuleap::start());
    log_in(&world, &[tuleap.url(), "--user", LOGIN], &format!("{PASSWORD}\n")).unwrap();
    assert_eq!(world.json(&["login", "test"])["display_name"], "Sample Developer (developer)");
}

#[test]
fn each_kind_of_failure_has_its_own_code_and_stores_nothing() {
    let (world, tuleap) = (World::new(), FakeTuleap::start());
    assert_eq!(log_in(&world, &[tuleap.url()], "tlp-k1-7.wrong"), refused("bad_credential"));
    assert_eq!(log_in(&world, &[tuleap.url()], "\n"), refused("invalid_input"));
    for (mode, code) in [
        (Mode::Anonymous, "anonymous_answer"),
        (Mode::LoginPage, "login_page"),
        (Mode::LoginRedirect, "login_page"),
        (Mode::Suspended, "forbidden"),
        (Mode::Down, "tracker_failed"),
    ] {
        tuleap.set_mode(mode);
        tuleap.take_requests();
        assert_eq!(log_in(&world, &[tuleap.url()], ACCESS_KEY), refused(code), "{mode:?}");
        assert_eq!(tuleap.take_requests().len(), 1, "{mode:?}: the key went to one address only");
    }
    let hangs_up = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", hangs_up.local_addr().unwrap());
    std::thread::spawn(move || drop(hangs_up.accept()));
    assert_eq!(log_in(&world, &[&url], ACCESS_KEY), refused("unreachable"));
    assert_eq!(world.json(&["login", "list"]), json!([]));
}

#[test]
fn a_mistyped_key_leaves_the_working_one_in_place() {
    let desk = Desk::new();
    assert_eq!(log_in(&desk.world, &[desk.tuleap.url()], "tlp-k1-7.wrong"), refused("bad_credential"));
    assert_eq!(desk.world.json(&["login", "test"])["site_url"], desk.tuleap.url());
}

#[test]
fn a_private_or_self_signed_certificate_needs_its_own_pem_file() {
    for transport in [Transport::PrivateCa, Transport::SelfSigned] {
        let world = World::new();
        let (tuleap, other) = (FakeTuleap::start_with(transport), FakeTuleap::start_with(transport));
        std::fs::write(world.path("own.pem"), tuleap.certificate().unwrap()).unwrap();
        std::fs::write(world.path("other.pem"), other.certificate().unwrap()).unwrap();
        std::fs::write(world.path("notes.txt"), "not a certificate").unwrap();
        let with = |file| log_in(&world, &[tuleap.url(), "--ca-file", file], ACCESS_KEY);

        assert_eq!(log_in(&world, &[tuleap.url()], ACCESS_KEY), refused("untrusted_certificate"), "{transport:?}");
        assert_eq!(with("other.pem"), refused("untrusted_certificate"), "{transport:?}");
        assert_eq!(with("notes.txt"), refused("invalid_input"));
        assert!(tuleap.take_requests().is_empty());
        with("own.pem").unwrap();
        let from_elsewhere = world.command(&["login", "test"]).current_dir(world.path("home")).output().unwrap();
        assert!(from_elsewhere.status.success());
    }
}

#[test]
fn the_systems_authorities_are_trusted() {
    let (mut world, tuleap) = (World::new(), FakeTuleap::start_with(Transport::PrivateCa));
    std::fs::write(world.path("system.pem"), tuleap.certificate().unwrap()).unwrap();
    world.set("SSL_CERT_FILE", world.path("system.pem"));
    assert_eq!(log_in(&world, &[tuleap.url()], ACCESS_KEY).unwrap()["site_url"], tuleap.url());
}

#[test]
fn the_proxy_is_used_except_for_loopback() {
    let (mut world, tuleap) = (World::new(), FakeTuleap::start());
    let proxy = TcpListener::bind("127.0.0.1:0").unwrap();
    world.set("ALL_PROXY", format!("http://{}", proxy.local_addr().unwrap()));
    let asked = std::thread::spawn(move || BufReader::new(proxy.accept().unwrap().0).lines().next().unwrap().unwrap());
    log_in(&world, &[tuleap.url()], ACCESS_KEY).unwrap();
    assert_eq!(log_in(&world, &["tuleap.invalid"], ACCESS_KEY), refused("unreachable"));
    assert_eq!(asked.join().unwrap(), "CONNECT tuleap.invalid:443 HTTP/1.1");
}

#[test]
fn projects_and_trackers_are_listed_past_full_and_empty_pages() {
    let desk = Desk::new();
    let (api, site) = (desk.world.api(), desk.tuleap.url());
    let projects = block_on(api.list_tuleap_projects(site)).unwrap();
    assert_eq!((projects.len(), &*projects[0].label), (56, "Billing"));
    let trackers = block_on(api.list_tuleap_trackers(site, projects[0].id)).unwrap();
    assert_eq!(json!(trackers), json!([{"id": TRACKER, "label": "Anomalies"}]));
}

#[test]
fn a_tickets_address_leads_to_its_tracker() {
    let desk = Desk::new();
    let id = desk.tuleap.add(Ticket::new("Total is wrong"));
    assert_eq!(desk.preview(&desk.tuleap.ticket_url(id), &[]), [id]);
}
