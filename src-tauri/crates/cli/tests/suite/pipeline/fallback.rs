//! A second agent takes over while the first is at its usage limit.

use super::shop::*;
use crate::agents::acp;
use crate::agents::model::fenced;
use crate::world::script;
use orchai_core::model::Timestamp;
use orchai_testkit::agent::ScriptedAgent;
use serde_json::{Value, json};

/// A project whose agents are the programs `first` and `second`. Each is at its limit while the notes have a file for it.
fn with_two_agents() -> Shop {
    let shop = Shop::checked(ScriptedAgent::developing("exit 1"));
    for name in ["first", "second"] {
        let agent = ScriptedAgent::developing(honest()).command_line();
        script(&shop.world.path("notes").join(name), &format!("[ -e \"$NOTES/{name}-limited\" ] && exit 75\n{agent}"));
    }
    shop.world.json(&["project", "set", "--agent", &path(&shop, "first"), "--fallback-agent", &path(&shop, "second")]);
    limit(&shop, "first");
    shop
}

fn path(shop: &Shop, name: &str) -> String {
    shop.world.path("notes").join(name).display().to_string()
}

fn limit(shop: &Shop, name: &str) {
    std::fs::write(path(shop, &format!("{name}-limited")), "").unwrap();
}

fn end_limit(shop: &Shop, name: &str, index: usize) {
    std::fs::remove_file(path(shop, &format!("{name}-limited"))).unwrap();
    let sql = "UPDATE settings SET value_json = json_set(value_json, ?, ?) WHERE key = 'queue'";
    let database = rusqlite::Connection::open(shop.world.path("data/orchai.db")).unwrap();
    database.execute(sql, [format!("$.pauses[{index}].until"), Timestamp::now().to_string()]).unwrap();
}

/// Each run of an agent, as its name and its status.
fn runs(ticket: &Value) -> Vec<String> {
    let run =
        |step: &Value| Some(format!("{} {}", step["agent"].as_str()?.rsplit('/').next()?, step["status"].as_str()?));
    ticket["steps"].as_array().unwrap().iter().filter_map(run).collect()
}

#[test]
fn the_second_agent_works_until_the_first_one_s_limit_ends() {
    let shop = with_two_agents();
    let ticket = shop.solve();
    assert_eq!(runs(&ticket), ["first deferred", "second succeeded", "second succeeded"]);
    assert_eq!(ticket["evidence"], "proven");
    assert!(shop.world.run(&["ticket", "show", "T1"]).stdout.contains("notes/second"));
    assert!(shop.world.run(&["ticket", "logs", "T1"]).stdout.contains("is at its usage limit, so"));
    assert!(column(&shop.notifications(), "title").iter().any(|title| title.ends_with("second takes over")));

    end_limit(&shop, "first", 0);
    assert_eq!(runs(&shop.solve()), ["first succeeded", "first succeeded"]);
}

#[test]
fn with_both_at_their_limits_a_ticket_waits_for_either() {
    let shop = with_two_agents();
    limit(&shop, "second");
    assert_eq!(runs(&shop.solve_exiting(3)), ["first deferred", "second deferred"]);
    shop.world.json_exiting(3, &["run"]);

    end_limit(&shop, "second", 1);
    shop.world.json(&["run"]);
    assert_eq!(runs(&shop.show("T1"))[2..], ["second succeeded", "second succeeded"]);
}

#[test]
fn a_trial_waits_for_the_agent_that_it_measures() {
    let shop = with_two_agents();
    shop.repository.commit("Fix it", &[("app.txt", "fixed\n"), ("tests/new.sh", HONEST_TEST)]);
    let trial = shop.world.json_exiting(3, &["trial", "--last", "1"]);
    assert_eq!(trial["runs"][0]["solved"], Value::Null, "{trial:#}");
    assert_eq!(column(&shop.world.json(&["queue"])["pauses"], "agent"), [path(&shop, "first")]);
}

#[test]
fn candidates_name_the_agent_that_wrote_them_and_a_chosen_one_is_waited_for() {
    let shop = with_two_agents();
    shop.world.json(&["project", "set", "--candidates", "2"]);
    assert_eq!(column(&shop.solve()["comparison"]["candidates"], "agent"), ["second", "second"]);

    shop.world.json(&["project", "set", "--candidate-agent", &path(&shop, "first")]);
    assert_eq!(runs(&shop.solve_exiting(3)), ["second succeeded"]);
}

#[test]
fn an_acp_agent_can_be_the_second_and_is_shared_in_the_settings_file() {
    let shop = with_two_agents();
    let answer = fenced("It is right.", &json!({"verdict": "no_change", "summary": "Nothing to do."}));
    let agent = acp::scripted(&json!({"turns": [[answer]]}));
    shop.world.json(&["project", "set", "--fallback-agent", &agent.command_line()]);
    assert_eq!(runs(&shop.solve()), ["first deferred", "node succeeded"]);

    let file = path(&shop, "orchai.toml");
    shop.world.json(&["project", "export", &file]);
    assert_eq!(shop.world.json(&["project", "set", "--fallback-agent", ""])["settings"]["fallback_agent"], Value::Null);
    shop.world.json(&["project", "import", &file, "--yes"]);
    assert_eq!(shop.world.json(&["project", "show"])["settings"]["fallback_agent"], json!(agent));

    for (line, words) in [(&*path(&shop, "first"), "its own fallback"), ("acp: qwen", "No program follows")] {
        let refused = shop.world.run(&["project", "set", "--fallback-agent", line]);
        assert!(refused.code != 0 && refused.stderr.contains(words), "{}", refused.stderr);
    }
}
