//! A failure caused by the machine, the account or the sandbox is reported as such, and doesn't fail a ticket.

use super::shop::{FIX, HOLD, Shop, honest, spec};
use crate::world::{script, wait_for};
use orchai_core::model::{AgentSpec, ShellCommand};
use orchai_testkit::agent::{ScriptedAgent, answer};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

/// Why the queue is paused once a ticket has been tried.
#[track_caller]
fn pause_of(shop: &Shop) -> Value {
    let ticket = shop.solve_exiting(3);
    assert!(["Pending", "Waiting"].contains(&ticket["status"].as_str().unwrap()), "{ticket}");
    let pause = shop.world.json(&["queue"])["pauses"][0].take();
    if pause["reason"] == "blocked" { pause["error"]["code"].clone() } else { pause["reason"].clone() }
}

#[test]
fn a_custom_agent_that_is_at_its_limit_logged_out_or_unable_to_start_pauses_the_queue() {
    for (body, pause) in [
        ("exit 75", "usage_limit"),
        ("echo \"You've hit your usage limit. Try again at 8 PM.\" >&2; exit 1", "usage_limit"),
        ("echo 'Claude AI usage limit reached|1798541777'", "usage_limit"),
        ("exit 77", "agent_logged_out"),
        ("exec no-such-interpreter", "agent_cant_start"),
    ] {
        let mut shop = Shop::new(ScriptedAgent::developing(FIX));
        let program = script(&shop.world.path("bin/agent"), body);
        shop.configure(|settings| settings.agent = AgentSpec::named(program.to_str().unwrap()));
        assert_eq!(pause_of(&shop), pause, "{body}");
    }
    let about_a_limit =
        Shop::new(ScriptedAgent::developing(format!("{FIX}; echo Done; echo Rate limit exceeded is gone")));
    assert_eq!(about_a_limit.solve()["outcome"], "fix_ready");
}

#[test]
fn a_known_cli_that_ends_before_it_begins_pauses_the_queue() {
    let mut shop = Shop::new(ScriptedAgent::developing(FIX));
    let program = script(&shop.world.path("bin/codex"), "echo 'Error loading config.toml' >&2; exit 1");
    shop.configure(|settings| settings.agent = AgentSpec::named(program.to_str().unwrap()));
    assert_eq!(pause_of(&shop), "agent_cant_start");
}

#[test]
fn a_developer_that_was_kept_from_its_work_asks_instead_of_saying_no_change() {
    let blocked = answer("I may not edit files.", &json!({"summary": "Editing is denied.", "blocked": true}));
    let mut shop = Shop::new(ScriptedAgent::developing(blocked));
    shop.add("Wrong");
    shop.world.run(&["run"]);
    let ticket = shop.show("T1");
    assert_eq!(json!([ticket["status"], ticket["question"]]), json!(["NeedsInput", "blocked"]));
    shop.configure(|settings| settings.agent = spec(&ScriptedAgent::developing(FIX)));
    assert_eq!(shop.ticket(&["feedback", "T1", "You may now", "--wait"])["outcome"], "fix_ready");
}

#[test]
fn a_sandbox_that_has_worked_and_then_breaks_pauses_the_queue_even_after_doctor() {
    let mut shop = Shop::new(ScriptedAgent::developing(FIX));
    shop.solve();
    script(&shop.world.path("broken/bwrap"), "echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1");
    shop.world.set("PATH", format!("{}:/usr/local/bin:/usr/bin:/bin", shop.world.path("broken").display()));
    let doctor = shop.world.run(&["doctor"]);
    assert!(doctor.code == 1 && doctor.stdout.contains("apparmor_parser -r"), "{}", doctor.stdout);
    assert_eq!(pause_of(&shop), "sandbox_failed");
}

#[test]
fn a_setup_that_the_machine_stops_pauses_the_queue() {
    let mut shop = Shop::checked(ScriptedAgent::developing(FIX));
    shop.configure(|settings| settings.commands.setup = Some(ShellCommand::new("sh -c 'kill -9 $$' || exit")));
    assert_eq!(pause_of(&shop), "machine_fault");
}

#[test]
fn a_link_to_a_cache_that_is_gone_is_ignored() {
    let shop = Shop::checked(ScriptedAgent::developing(honest()));
    for name in [".cache", ".npm", ".cargo"] {
        std::os::unix::fs::symlink(shop.world.path("unplugged").join(name), shop.world.path("home").join(name))
            .unwrap();
    }
    assert_eq!(shop.solve()["evidence"], "proven");
}

#[test]
fn the_supervisor_ends_an_agent_at_its_timeout_while_the_engine_is_stopped() {
    let mut shop = Shop::new(ScriptedAgent::developing(format!("trap 'touch \"$NOTES/ended\"; exit' TERM; {HOLD}")));
    shop.configure(|settings| settings.timeout_secs = 8);
    let mut engine = shop.start(&["solve", "--title", "Wrong"]);
    shop.wait_until_held();
    kill_process(Pid::from_child(&engine.0), Signal::STOP).unwrap();
    wait_for("the agent to be ended", || shop.world.path("notes/ended").exists().then_some(()));
    kill_process(Pid::from_child(&engine.0), Signal::CONT).unwrap();
    assert_eq!((engine.exit_code(), &shop.show("T1")["error"]["code"]), (1, &json!("timeout")));
}

#[test]
fn a_setup_may_install_git_hooks_and_the_user_s_repository_stays_as_it_was() {
    let pre_commit = crate::evidence::installed("test-runners/.venv/bin/pre-commit");
    let setup = format!(
        "{} install && git config core.hooksPath .husky && git describe --tags && git diff --quiet HEAD && ! git push . HEAD:other",
        pre_commit.display()
    );
    for sandbox in [true, false] {
        let mut shop = Shop::checked(ScriptedAgent::developing(format!("git status && {{ {}\n}}", honest())));
        shop.repository.git(&["tag", "v1"]);
        shop.repository.write(".git/hooks/pre-commit", "the user's hook");
        let settings = shop.repository.read(".git/config");
        shop.configure(|settings| {
            (settings.commands.setup, settings.sandbox) = (Some(ShellCommand::new(&setup)), sandbox)
        });
        assert_eq!(shop.solve()["evidence"], "proven");
        assert_eq!(
            [".git/hooks/pre-commit", ".git/config"].map(|file| shop.repository.read(file)),
            ["the user's hook", &settings]
        );
    }
}
