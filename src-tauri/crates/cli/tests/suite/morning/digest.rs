//! The digest of what has happened since the user last looked.

use super::*;
use crate::world::{files_holding, wait_for};
use orchai_core::model::Timestamp;
use orchai_core::store::digest;
use orchai_testkit::telegram::{CHAT, FakeTelegram, TOKEN};
use orchai_testkit::webhook::{FakeWebhook, SECRET};

fn after_a_night() -> Shop {
    let shop = Shop::new(agent());
    ["Tell <!channel> & @all", "Unclear", "Harmless", "Cursed"].into_iter().for_each(|title| shop.add(title));
    shop.world.run(&["run"]);
    shop
}

#[test]
fn the_digest_has_each_kind_of_result_since_the_user_last_looked() {
    let shop = after_a_night();
    let kinds = |options: &[&str]| {
        let digest = shop.world.json(&[&["digest"], options].concat());
        ["fixes", "questions", "no_change", "errors"].map(|kind| column(&digest[kind], "artifact_id").join(" "))
    };
    assert_eq!(kinds(&[]), ["T1", "T2", "T3", "T4"]);
    assert_eq!(kinds(&["--mark-seen"]), ["T1", "T2", "T3", "T4"]);
    assert_eq!(kinds(&[]), [""; 4]);
    shop.solve();
    assert_eq!(kinds(&[]), ["T5", "", "", ""]);
    assert_eq!(kinds(&["--since", "12h"])[1], "T2");
    let printed = shop.world.run(&["digest", "--since", "1d"]).stdout;
    assert!(printed.contains("It works as meant.") && printed.contains("Tickets that need you: 5."), "{printed}");
}

#[test]
fn a_webhook_gets_the_digest_as_text_and_its_address_stays_secret() {
    let (shop, hook) = (after_a_night(), FakeWebhook::start());
    assert_eq!(shop.world.json_exiting(1, &["digest", "--send"])["error"]["code"], "not_logged_in");
    assert_eq!(log_in(&shop.world, &["webhook"], &format!("{}x", hook.url())), Err("rejected".to_owned()));
    log_in(&shop.world, &["webhook"], &format!(" {}\r\n", hook.url())).unwrap();

    hook.set_down(true);
    let failed = shop.world.run(&["digest", "--send"]);
    assert!(failed.code == 1 && failed.stderr.contains("500") && !failed.stderr.contains(SECRET), "{}", failed.stderr);
    hook.set_down(false);
    let mut engine = shop.start(&["run", "--watch"]);
    let text = wait_for("the digest that was kept", || hook.texts().get(1).cloned());
    engine.terminate();
    assert!(text.contains("Tell &lt;!channel&gt; &amp; @\u{2060}all"), "{text}");
    assert_eq!(files_holding(&shop.world.path("data"), SECRET), [] as [std::path::PathBuf; 0]);
}

#[test]
fn a_digest_whose_hour_has_passed_goes_to_telegram_and_the_webhook() {
    let (shop, hook, bot) = (after_a_night(), FakeWebhook::start(), FakeTelegram::start());
    log_in(&shop.world, &["webhook"], &hook.url()).unwrap();
    log_in(&shop.world, &["telegram", "--chat", CHAT, "--api-url", bot.url()], TOKEN).unwrap();
    shop.world.json_exiting(2, &["settings", "--digest-at", "25:00"]);
    assert_eq!(shop.world.json(&["settings", "--digest-at", " 8h30"])["digest_at"], "08:30");
    let set_earlier = |db: &_| digest::update(db, |state| state.scheduled_at = Some(Timestamp::days_ago(2)));
    shop.world.api().context().store.write(set_earlier).unwrap();

    let _engine = shop.start(&["run", "--watch"]);
    let is_digest = |text: &String| text.starts_with("Orchai since") && text.contains("Harmless");
    wait_for("both digests", || {
        (hook.texts().iter().any(is_digest) && bot.texts().iter().any(is_digest)).then_some(())
    });
}
