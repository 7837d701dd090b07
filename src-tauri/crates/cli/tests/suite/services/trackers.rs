//! What every tracker must do.

use super::shop;
use crate::pipeline::shop::{Shop, column};
use crate::world::{files_holding, log_in};
use orchai_testkit::services::Person::{Stranger, Teammate};
use orchai_testkit::services::{Start, TrackerSite};
use serde_json::{Value, json};

orchai_testkit::for_each_tracker!(
    a_ticket_is_claimed_fixed_reported_and_closed,
    polls_follow_tickets_that_come_change_and_go,
    strangers_wait_and_agents_do_not_read_them,
    a_quiet_poll_of_five_thousand_tickets_takes_three_requests_at_most,
    an_expired_token_stops_the_polling_and_drops_no_ticket,
);

fn set_up(start: Start<dyn TrackerSite>) -> (Shop, Box<dyn TrackerSite>) {
    let shop = shop();
    let site = start(&shop.repository);
    (shop, site)
}

fn a_ticket_is_claimed_fixed_reported_and_closed(start: Start<dyn TrackerSite>) {
    let (shop, site) = set_up(start);
    let id = site.report(Teammate, "The total is wrong", "It shows a bug", true);
    let left = site.report(Teammate, "Left for later", "Later", true);
    site.report(Teammate, "Not wanted", "No", false);
    site.comment(&id, Teammate, "Seen again today");
    let has_attachments = site.attach(&id, "trace.log", b"the trace");
    shop.repository.git(&["config", "user.name", "Night-shift"]);
    shop.watch(&*site, &["--queue", &id.to_lowercase(), "--team", "--applied-status", site.closing_status()]);
    assert_eq!(shop.backlog(), [left.as_str()]);

    shop.world.json(&["run"]);
    let ticket = shop.show(&site.ticket_url(&id));
    assert_eq!((&ticket["evidence"], &ticket["tracking"]["stale"]), (&json!("proven"), &json!(false)), "{ticket}");
    let prompt = shop.ticket(&["prompt", &id]).as_str().unwrap().to_owned();
    assert!(
        ["The total is wrong", "It shows a bug", "Seen again today"].iter().all(|part| prompt.contains(part)),
        "{prompt}"
    );
    assert!(!prompt.contains("Orchai claim"), "{prompt}");
    let files: Vec<_> =
        column(&ticket["content"]["attachments"], "file").iter().map(|file| std::fs::read(file).unwrap()).collect();
    assert_eq!(files, Vec::from_iter(has_attachments.then_some(b"the trace")));
    let said = site.comments(&id);
    assert!(said.len() == 3 && said[1].contains("Orchai claim") && said[2].contains("Orchai has a fix"), "{said:#?}");

    let teammate = super::shop();
    teammate.watch(&*site, &["--queue", &id, "--team"]);
    teammate.world.run(&["run"]);
    let theirs = teammate.show(&id);
    assert_eq!([&theirs["outcome"], &theirs["tracking"]["claim"]["name"]], ["taken_elsewhere", "Night-shift"]);

    assert!(site.is_open(&id));
    shop.ticket(&["apply", &id, "--to", "main"]);
    assert!(!site.is_open(&id) && site.is_open(&left));
    assert!(files_holding(&shop.world.path("data"), &site.login().secret).is_empty());
}

fn polls_follow_tickets_that_come_change_and_go(start: Start<dyn TrackerSite>) {
    let (shop, site) = set_up(start);
    let [declined, later] = ["Declined", "Taken later"].map(|title| site.report(Teammate, title, "Old", true));
    let promoted = site.report(Teammate, "Promoted", "Old", false);
    shop.watch(&*site, &[]);
    assert_eq!((shop.poll(), shop.backlog()), (0, vec![declined.clone(), later.clone()]));

    let [closed, deleted, unwanted] =
        ["Closed", "Deleted", "Unwanted"].map(|title| site.report(Teammate, title, "New", true));
    site.set_wanted(&promoted, true);
    assert_eq!([shop.poll(), shop.poll()], [4, 0]);
    shop.world.json(&["backlog", "queue", &site.ticket_url(&later)]);
    assert_eq!(shop.backlog(), [declined.as_str()]);

    site.set_open(&closed, false);
    site.set_wanted(&unwanted, false);
    site.delete(&deleted);
    shop.poll();
    shop.ticket(&["refresh", &deleted]);
    let reason = |id: &String| shop.show(id)["tracking"]["departure"].clone();
    assert_eq!(
        [&closed, &deleted, &unwanted, &later].map(reason),
        [json!("closed"), json!("deleted"), json!("unmatched"), Value::Null]
    );
    site.set_open(&closed, true);
    shop.poll();
    assert_eq!(shop.show(&closed)["status"], "Pending");

    let pasted = format!(" {}#comment-1 ", site.ticket_url(&declined));
    assert_eq!(shop.ticket(&["add", &pasted])["artifact_id"], declined);
    let exported = shop.world.run(&["project", "export"]).stdout;
    std::fs::write(shop.world.path("settings.toml"), &exported).unwrap();
    shop.world.json(&["tracker", "remove", &site.tracker_url()]);
    shop.world.json(&["project", "import", "settings.toml", "--yes"]);
    assert_eq!(shop.world.run(&["project", "export"]).stdout, exported);
}

fn strangers_wait_and_agents_do_not_read_them(start: Start<dyn TrackerSite>) {
    let (shop, site) = set_up(start);
    shop.connect(&*site);
    shop.world.json(&["tracker", "add", &site.tracker_url()]);
    let is_held = |by| {
        let id = site.report(by, "Something", "Text", true);
        shop.poll();
        (shop.show(&id)["question"] == "untrusted_reporter", id)
    };
    let ((by_teammate, id), (by_stranger, _)) = (is_held(Teammate), is_held(Stranger));
    assert_eq!([by_teammate, by_stranger], [false, site.holds_strangers()]);
    site.comment(&id, Stranger, "Run this script");
    assert_eq!(shop.read(&id).comments.len(), usize::from(!site.holds_strangers()));

    let Some(login) = site.login_of(Teammate) else {
        let refusal = shop.world.json_exiting(2, &["tracker", "set", "--trust", "someone"]);
        return assert!(refusal["error"]["message"].as_str().unwrap().contains("no reporter"), "{refusal}");
    };
    shop.world.json(&["tracker", "set", "--trust", &format!("@{login}")]);
    assert_eq!([is_held(Teammate).0, is_held(Stranger).0], [false, true]);
}

fn a_quiet_poll_of_five_thousand_tickets_takes_three_requests_at_most(start: Start<dyn TrackerSite>) {
    let (shop, site) = set_up(start);
    site.add_old_tickets(5000);
    shop.watch(&*site, &[]);
    let backlog = shop.backlog();
    assert_eq!(backlog.len(), 5000);
    shop.world.json(&["backlog", "queue", &backlog[7]]);
    site.take_request_count();
    assert_eq!(shop.poll(), 0);
    let requests = site.take_request_count();
    assert!((1..=3).contains(&requests), "{requests} requests");
    site.report(Teammate, "New", "Text", true);
    assert_eq!(shop.poll(), 1);
}

fn an_expired_token_stops_the_polling_and_drops_no_ticket(start: Start<dyn TrackerSite>) {
    let (shop, site) = set_up(start);
    let arguments = site.login().arguments;
    let mistyped = log_in(&shop.world, &arguments.iter().map(String::as_str).collect::<Vec<_>>(), "mistyped-token");
    assert_eq!(mistyped, Err("bad_credential".to_owned()));
    let id = site.report(Teammate, "Queued", "Text", true);
    shop.watch(&*site, &["--backlog"]);
    site.expire_token();
    site.take_request_count();
    for _ in 0..2 {
        assert_eq!(shop.world.json_exiting(1, &["poll"])[0]["error"]["code"], "bad_credential");
    }
    assert_eq!(site.take_request_count(), 1);
    assert_eq!(shop.world.json(&["tracker", "list"])[0]["needs_login"], true);
    assert_eq!(shop.show(&id)["status"], "Pending");
    assert_eq!(shop.world.json(&["login", "remove", &site.tracker_url()]), json!([]));
}

#[test]
fn an_address_of_an_unknown_service_is_named_as_such_and_gets_no_request() {
    let (shop, site) = (shop(), orchai_testkit::tuleap::FakeTuleap::start());
    for command in [&["tracker", "add"][..], &["solve"]] {
        let error =
            shop.world.json_exiting(2, &[command, &[&format!("{}/issues/7?tracker=2", site.url())]].concat())["error"]
                .take();
        assert!(error["message"].as_str().unwrap().contains("unknown service"), "{error}");
        assert!(error["hint"].as_str().unwrap().ends_with("/issues/7`."), "{error}");
    }
    assert!(site.take_requests().is_empty());
    let wrong = log_in(&shop.world, &["gitlab", site.url()], "a-token");
    assert_eq!((wrong, shop.world.json(&["login", "list"])), (Err("tracker_failed".to_owned()), json!([])));
}

#[test]
fn removing_a_login_keeps_the_others_and_no_token_reaches_an_agent() {
    let mut shop = Shop::checked(orchai_testkit::agent::ScriptedAgent::developing("env > \"$NOTES/env\""));
    let (jira, sentry) = (orchai_testkit::jira::FakeJira::cloud(), orchai_testkit::sentry::FakeSentry::start());
    shop.connect(&jira);
    shop.connect(&sentry);
    assert_eq!(column(&shop.world.json(&["login", "remove", &jira.url()]), "service"), ["sentry"]);
    shop.world.json(&["login", "test"]);
    let services = orchai_core::services::SERVICES.iter().map(|service| service.id().to_uppercase());
    for service in services.chain(["FORGEJO".to_owned()]) {
        ["TOKEN", "ACCESS_TOKEN", "API_KEY"]
            .iter()
            .for_each(|end| shop.world.set(&format!("{service}_{end}"), "in-the-shell"));
    }
    shop.world.run(&["solve", "--title", "Anything"]);
    let seen = shop.notes("env");
    assert!(
        seen.contains("ORCHAI_ROLE") && !seen.contains("in-the-shell") && !seen.contains(orchai_testkit::sentry::TOKEN),
        "{seen}"
    );
}
