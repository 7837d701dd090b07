//! Messages to a Telegram chat.

use crate::world::{World, files_holding, log_in, wait_for};
use orchai_core::services::telegram;
use orchai_core::{Api, ErrorCode};
use orchai_testkit::agent::ScriptedAgent;
use orchai_testkit::telegram::{CHAT, FORMER_CHAT, FakeTelegram, Fault, TOKEN};
use serde_json::{Value, json};
use tokio::runtime::Runtime;
use tokio_util::sync::CancellationToken;

fn set_up(world: &World, fake: &FakeTelegram, chat: &str, token: &str) -> Result<Value, String> {
    log_in(world, &["telegram", "--chat", chat, "--api-url", fake.url()], token)
}

fn ready() -> (World, FakeTelegram, Api) {
    let (world, fake) = (World::new(), FakeTelegram::start());
    set_up(&world, &fake, CHAT, TOKEN).unwrap();
    let api = world.api();
    (world, fake, api)
}

fn enqueue(api: &Api, texts: &[&str]) {
    api.context().store.write(|db| texts.iter().try_for_each(|text| telegram::enqueue(db, text))).unwrap();
}

#[test]
fn a_chat_is_stored_only_once_the_test_message_has_arrived() {
    let (world, fake) = (World::new(), FakeTelegram::start());
    enqueue(&world.api(), &["Before there is a chat."]);
    assert_eq!(set_up(&world, &fake, CHAT, "123456:wrong"), Err("bad_credential".to_owned()));
    assert_eq!(set_up(&world, &fake, CHAT, "1:a/../b"), Err("invalid_input".to_owned()));
    assert_eq!(set_up(&world, &fake, "the team", TOKEN), Err("invalid_input".to_owned()));
    assert_eq!(set_up(&world, &fake, "42", TOKEN), Err("telegram_failed".to_owned()));
    let listed = world.run_with_input(&["login", "telegram", "--api-url", fake.url()], TOKEN);
    assert!(listed.code == 2 && listed.stdout.contains(CHAT));
    assert_eq!(world.json(&["login", "list"]), json!([]));

    let stored = set_up(&world, &fake, &format!("{FORMER_CHAT}/7"), &format!(" bot{TOKEN}\r\n")).unwrap();
    let chat = format!("{CHAT}/7");
    assert_eq!(
        stored,
        json!({ "bot": "sample_bot", "chat": chat, "api_url": fake.url(), "waiting": 0, "last_error": null })
    );
    world.json(&["login", "test", "telegram"]);
    assert_eq!(fake.messages().iter().map(|message| &message["message_thread_id"]).collect::<Vec<_>>(), [7, 7]);
    assert_eq!(world.json(&["login", "remove", "telegram"]), json!([]));
}

#[test]
fn messages_arrive_once_in_order_and_as_plain_text_whatever_happens_on_the_way() {
    let (_world, fake, api) = ready();
    fake.fail(&[Fault::TooMany(1), Fault::Drop, Fault::BadGateway]);
    let long = "😀".repeat(3000);
    enqueue(&api, &["<b>*first*", &long, "last ghp_0123456789abcdefghijklmn"]);
    let (runtime, stop) = (Runtime::new().unwrap(), CancellationToken::new());
    let senders = [(); 2].map(|()| runtime.spawn(telegram::deliver(api.context().clone(), stop.clone())));
    wait_for("an empty outbox", || (api.get_telegram().unwrap()?.waiting == 0).then_some(()));
    stop.cancel();
    senders.into_iter().for_each(|sender| runtime.block_on(sender).unwrap());
    assert_eq!(fake.texts()[1..], ["<b>*first*", &format!("{}…", "😀".repeat(2000)), "last (hidden)"]);
    assert!(fake.messages().iter().all(|message| message.get("parse_mode").is_none()));
    assert_eq!(api.get_telegram().unwrap().unwrap().last_error, None);
}

#[test]
fn a_message_that_can_never_arrive_is_dropped_and_the_reason_kept() {
    let (_world, fake, api) = ready();
    fake.fail(&[Fault::Blocked]);
    enqueue(&api, &["Lost."]);
    Runtime::new().unwrap().block_on(telegram::flush(api.context()));
    let chat = api.get_telegram().unwrap().unwrap();
    assert_eq!((chat.waiting, chat.last_error.map(|error| error.code)), (0, Some(ErrorCode::TelegramFailed)));
}

#[test]
fn flushing_gives_up_on_a_server_that_never_answers_and_keeps_the_message() {
    let (_world, fake, api) = ready();
    fake.fail(&[Fault::Hang]);
    enqueue(&api, &["Kept."]);
    Runtime::new().unwrap().block_on(telegram::flush(api.context()));
    let chat = api.get_telegram().unwrap().unwrap();
    assert_eq!((chat.waiting, chat.last_error), (1, None), "it ended before the request timed out");
}

#[test]
fn a_ticket_is_announced_and_no_failure_delays_it_or_shows_the_token() {
    let (world, fake, api) = ready();
    let repository = world.repository("shop", &[("app.txt", "bug\n")]);
    let agent = ScriptedAgent::developing("echo fixed > app.txt").command_line();
    world.json(&["project", "add", repository.path.to_str().unwrap(), "--agent", &agent]);
    let secret = TOKEN.split_once(':').unwrap().1;
    let solve = |title: &str| {
        let run = world.run(&["solve", "--title", title]);
        assert!(run.code == 0 && !(run.stdout + &run.stderr).contains(secret));
    };
    solve("Heard of");
    assert!(fake.texts()[1].contains("Heard of"), "{:?}", fake.texts());
    fake.fail(&[Fault::BadGateway; 50]);
    solve("Behind a proxy");
    assert!(api.get_telegram().unwrap().unwrap().last_error.is_some());
    assert!(!world.run(&["login", "test"]).stderr.contains(secret));
    drop(fake);
    solve("Out of reach");
    assert!(!world.run(&["login", "test"]).stderr.contains(secret));
    assert!(!files_holding(&world.path("data"), "a Telegram message was not delivered").is_empty());
    assert!(files_holding(&world.path(""), secret).is_empty());
}

#[test]
fn the_chat_that_wrote_last_is_listed_however_many_wrote_before() {
    let (world, telegram) = (crate::world::World::new(), FakeTelegram::start());
    (0..250).for_each(|_| telegram.receive(-5, "Busy"));
    telegram.receive(-7, "Mine");
    let listed = world.run_with_input(&["login", "telegram", "--api-url", telegram.url()], TOKEN).stdout;
    assert!(["Team", "Busy", "Mine"].iter().all(|name| listed.contains(name)), "{listed}");
}
