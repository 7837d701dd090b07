//! What the engine says is stored with its id and arguments, so that it can be shown later in any language.

use crate::pipeline::shop::{FIX, Shop, reporting_tests};
use crate::world::{World, files_holding};
use orchai_core::ErrorCode;
use orchai_core::message::Language;
use orchai_core::model::Preferences;
use orchai_testkit::agent::ScriptedAgent;
use serde_json::json;

fn french() -> Language {
    Language("fr".to_owned())
}

#[test]
fn a_stored_notification_is_translated_but_for_the_agent_s_words() {
    let shop = Shop::new(ScriptedAgent::developing(reporting_tests(FIX, &[])));
    shop.solve();
    let latest = || shop.world.api().list_notifications(None, false).unwrap().remove(0).message;
    assert_eq!(latest().translate(&french()), "Un correctif est prêt, non vérifié. It is fixed.");
    assert_eq!(shop.world.json(&["notification", "list"])[0]["message"], "A fix is ready, unchecked. It is fixed.");

    // Release 0.1.0 stored no id.
    let db = rusqlite::Connection::open(shop.world.path("data/orchai.db")).unwrap();
    db.execute("UPDATE notifications SET message_i18n_json = NULL", ()).unwrap();
    assert_eq!(latest().translate(&french()), "A fix is ready, unchecked. It is fixed.");
}

#[test]
fn a_failed_command_prints_its_message_id_and_logs_its_cause() {
    let shop = Shop::new(ScriptedAgent::developing(FIX));
    let file = shop.world.path("missing.toml").display().to_string();
    let error = &shop.world.json_exiting(1, &["project", "import", &file])["error"];
    let cause = "No such file or directory (os error 2)";
    assert_eq!(error["message"], format!("Could not read {file}: {cause}."));
    let action = json!({ "id": "action-read", "args": { "name": file } });
    assert_eq!(error["message_i18n"], json!({ "id": "action-failed", "args": { "action": action, "cause": cause } }));
    assert_eq!(files_holding(&shop.world.path("data/logs"), cause).len(), 1);
}

#[test]
fn only_a_language_that_has_texts_can_be_chosen() {
    let world = World::new();
    let api = world.api();
    let choose = |language| api.update_preferences(&Preferences { language: Some(language), ..Default::default() });
    choose(french()).unwrap();
    assert_eq!(choose(Language("tlh".to_owned())).unwrap_err().code, ErrorCode::InvalidInput);
    assert_eq!(api.get_language().unwrap(), french());
}
