//! `orchai doctor`

use super::bench::Bench;
use super::model::{Cli, Model};
use crate::world::{World, log_in};
use orchai_testkit::tuleap::{ACCESS_KEY, FakeTuleap, Mode};
use serde_json::Value;

/// Each finding as its check, its subject and its state.
fn states(findings: &Value) -> Vec<String> {
    let words =
        |finding: &Value| ["check", "subject", "state"].map(|key| finding[key].as_str().unwrap_or("-")).join(" ");
    findings.as_array().unwrap().iter().map(words).collect()
}

#[test]
fn it_reads_the_real_clis_without_calling_a_model_and_fails_for_the_one_in_use() {
    let mut bench = Bench::new(true);
    let mut model = Model::start(&mut bench.world, Cli::Claude, &[]);
    bench.world.json(&["project", "add", bench.repository.path.to_str().unwrap()]);

    let findings = bench.world.json(&["doctor"]);
    let agents = ["agent claude ok", "agent codex warning", "agent gemini warning", "agent opencode ok"];
    assert_eq!(states(&findings)[..5], [&["git - ok"][..], &agents].concat());
    assert!(findings[1]["detail"].as_str().unwrap().starts_with("Claude Code 2.1.358"));
    assert!(findings[2]["remedy"].as_str().unwrap().contains("codex login"));
    assert!(!model.heard("\"model\""));

    bench.world.set("ANTHROPIC_API_KEY", "");
    let run = bench.world.run(&["doctor"]);
    assert!(run.code == 1 && run.stdout.contains("Claude Code is not logged in"), "{}", run.stdout);
    assert!(run.stdout.contains("claude auth login"));
}

#[test]
fn on_a_bare_machine_it_says_how_to_fix_each_thing() {
    let mut bench = Bench::new(true);
    bench.world.set("PATH", bench.world.path("nothing"));
    let findings = bench.world.json_exiting(1, &["doctor"]);
    let agents = ["agent claude failed", "agent codex unused", "agent gemini unused", "agent opencode unused"];
    let rest = ["keyring - warning", "sandbox - warning", "notifications - warning"];
    assert_eq!(states(&findings), [&["git - failed"][..], &agents, &rest].concat());
    assert!(findings.as_array().unwrap().iter().all(|finding| finding["remedy"].is_string()));
}

#[test]
fn it_checks_a_trackers_credential_and_its_own_agent() {
    let (mut world, tuleap) = (World::new(), FakeTuleap::start());
    let repository = world.repository("code", &[]);
    world.json(&["project", "add", repository.path.to_str().unwrap(), "--agent", "/bin/sh"]);
    log_in(&world, &["tuleap", tuleap.url()], ACCESS_KEY).unwrap();
    world.json(&["tracker", "add", &tuleap.tracker_url(), "--developer", "./no-such-agent"]);
    world.set("PATH", world.path("nothing"));
    let tracker = |findings: &Value| states(findings).pop().unwrap();

    let findings = world.json_exiting(1, &["doctor"]);
    assert_eq!(states(&findings)[1..3], ["agent ./no-such-agent failed", "agent /bin/sh ok"]);
    assert!(tracker(&findings).ends_with(" ok"));
    tuleap.set_mode(Mode::Revoked);
    assert!(tracker(&world.json_exiting(1, &["doctor"])).ends_with(" failed"));
}
