//! The parts of GitHub outside the API: certificates, proxies and uploaded files.

use super::{Desk, FEATURE};
use crate::world::{World, log_in};
use orchai_core::{ErrorCode, tracker_sync};
use orchai_testkit::github::{DEVELOPER, FakeGithub, Fault, REPORTER, STRANGER};
use orchai_testkit::tuleap::Transport;

#[test]
fn a_ca_file_serves_both_the_api_and_git() {
    let world = World::new();
    let local = world.repository("shop", &[("app.txt", "one\n")]);
    let github = FakeGithub::start_with(&local, Transport::PrivateCa);
    github.open_issue(REPORTER, "Add a cart", "");
    std::fs::write(world.path("ca.pem"), github.certificate().unwrap()).unwrap();
    let log_in = |options: &[&str]| {
        log_in(&world, &[&["github", "--api-url", &github.api_url()], options].concat(), DEVELOPER.token)
    };
    assert_eq!(log_in(&[]), Err("untrusted_certificate".to_owned()));
    assert_eq!(log_in(&["--ca-file", "ca.pem"]).unwrap()["ca_file"], world.path("ca.pem").to_str().unwrap());

    let desk = Desk::logged_in(world, github, local);
    let commit = desk.local.commit("Work", &[("cart.txt", "cart\n")]);
    desk.run(desk.forge().push(&commit.as_str().into(), &FEATURE.into()));
    assert_eq!(desk.github.tip(FEATURE), Some(commit));
}

#[test]
fn uploads_in_an_issue_are_downloaded_and_named_after_their_content() {
    for private in [false, true] {
        let desk = Desk::new();
        desk.github.configure(|settings| settings.private = private);
        let picture = desk.github.upload("assets/2f4c", b"GIF89a....");
        let log = desk.github.upload("files/7/app.log", b"trace");
        let (lost, page) = (format!("{picture}-lost"), format!("{}/acme/shop/settings", desk.github.url()));
        desk.github.edit(1, |issue| issue.body = format!("<img src=\"{picture}\"> {lost} {page} ![]({picture})"));
        desk.github.comment(1, REPORTER, &format!("See {log}."));
        desk.github.comment(1, STRANGER, &desk.github.upload("files/8/spam.txt", b"spam"));

        let ticket = desk.run(desk.queue(&desk.github.issue_url(1)));
        let attachments = desk.run(tracker_sync::read_content(desk.api.context(), &ticket)).attachments;
        assert_eq!(attachments.iter().map(|it| &*it.name).collect::<Vec<_>>(), ["2f4c", "2f4c-lost", "app.log"]);
        assert_eq!(attachments[0].file.as_ref().unwrap().extension().unwrap(), "gif");
        assert!(attachments[1].skipped.as_ref().unwrap().english().contains("did not give this file"));
        assert_eq!(std::fs::read(attachments[2].file.as_ref().unwrap()).unwrap(), b"trace");
    }
}

#[test]
fn a_proxy_s_404_does_not_mean_that_an_issue_is_gone_and_an_endless_answer_is_refused() {
    let desk = Desk::new();
    let ticket = desk.run(desk.queue(&desk.github.issue_url(1)));
    desk.github.fault("GET issues/N", Fault::ProxyPage(404));
    assert_eq!(desk.run(desk.api.refresh_ticket(&ticket.id)).tracking.departure, None);

    desk.github.fault("GET issues/N", Fault::Endless);
    assert_eq!(desk.refusal(desk.api.refresh_ticket(&ticket.id)), Some(ErrorCode::AnswerTooLarge));
}
