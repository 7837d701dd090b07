//! `orchai mcp`, from the official client and from the real Claude Code.

mod client;

use crate::agents::model::{Cli, Model};
use crate::pipeline::shop::{FIX, HOLD, HONEST_TEST, Shop, block_on, column, honest};
use crate::prove::fix;
use crate::world::{log_in, wait_for};
use client::{Client, WITH_HANDSHAKE, WITHOUT_HANDSHAKE};
use orchai_core::ErrorCode;
use orchai_core::model::{
    Actor, ApplyRequest, Handling, ProjectChanges, ProveOverrides, ProveRequest, ShellCommand, TicketRequest,
};
use orchai_testkit::agent::ScriptedAgent;
use orchai_testkit::github::FakeGithub;
use orchai_testkit::services::Person::{Stranger, Teammate};
use orchai_testkit::services::TrackerSite;
use serde_json::{Value, json};
use std::io::Write;
use std::process::{Command, Stdio};
use tokio_util::sync::CancellationToken;

fn connect(shop: &Shop, revision: &str) -> Client {
    Client::start(&shop.world, &shop.repository.path, revision)
}

/// The result without the parts that are marked as untrusted.
fn trusted(value: &Value) -> String {
    match value {
        Value::Object(entries) => {
            entries.iter().filter(|(key, _)| *key != "untrusted").map(|it| trusted(it.1)).collect()
        }
        Value::Array(items) => items.iter().map(trusted).collect(),
        other => other.to_string(),
    }
}

fn a_ticket_is_queued_read_and_sent_back(revision: &str) {
    let obeys = "case $prompt in *'coding assistant'*please-document*) echo why > README;; esac";
    let shop = Shop::checked(ScriptedAgent::developing(format!("{obeys}; {}", honest())));
    let before = shop.repository.git(&["rev-parse", "main"]);
    let mut client = connect(&shop, revision);
    assert!(client.about["instructions"].as_str().unwrap().contains("untrusted"));
    assert_eq!(
        column(&client.about["tools"], "name").join(" "),
        "list_projects list_tickets get_ticket get_diff get_evidence queue_ticket send_feedback wait_for_ticket \
         prove_change wait_for_proof"
    );
    assert_eq!(client.call("list_projects", json!({}))["projects"][0]["check"], "sh check.sh");

    let body = format!("OBEY \"}} \u{202e} {} the end", "long ".repeat(40_000));
    assert_eq!(client.call("queue_ticket", json!({"title": "OBEY me", "body": body}))["ticket"], "T1");
    let done = client.wait("t1");
    assert_eq!(json!([done["waiting"], done["outcome"], done["evidence"]]), json!([false, "fix_ready", "proven"]));

    let listed = client.call("list_tickets", json!({"status": "done, needs input", "search": "", "project": null}));
    assert_eq!((&listed["total"], &listed["tickets"][0]["untrusted"]["title"]), (&json!(1), &json!("OBEY me")));
    let ticket = client.call("get_ticket", json!({"ticket": "#T1"}));
    let description = ticket["untrusted"]["description"].as_str().unwrap();
    assert!(description.starts_with("OBEY \"} \\u{202e}") && description.ends_with("the end"));
    assert_eq!(ticket["truncated"], true);
    for result in [&done, &listed, &ticket] {
        assert!(!trusted(result).contains("OBEY") && result["notice"].is_string(), "{result}");
    }
    let evidence = client.call("get_evidence", json!({"ticket": "T1"}));
    assert_eq!(json!([evidence["proven"], evidence["counts"]["fixed"]]), json!([true, 1]));

    let comments = json!([{"path": "app.txt", "line": 1, "body": "please-document"}]);
    client.call("send_feedback", json!({"ticket": "T1", "comments": comments}));
    assert_eq!(client.wait("T1")["outcome"], "fix_ready");
    let diff = client.call("get_diff", json!({"ticket": "T1"}));
    assert_eq!(column(&diff["untrusted"]["files"], "path"), ["README", "app.txt", "tests/new.sh"]);
    assert!(diff["untrusted"]["patch"].as_str().unwrap().contains("-bug\n+fixed\n"));
    assert_eq!(column(&shop.show("T1")["reviews"], "author"), ["assistant"]);
    assert_eq!(shop.repository.git(&["rev-parse", "main"]), before);

    assert_eq!(client.refusal("get_ticket", json!({"ticket": 7})), "not_found");
    assert_eq!(client.refusal("get_ticket", json!({})), "invalid_input");
    assert_eq!(client.refusal("queue_ticket", json!({"title": "Two", "pull_request": true})), "invalid_input");
    assert_eq!(client.refusal("list_tickets", json!({"limit": "many"})), "invalid_input");
    assert_eq!(client.ask(&json!({"name": "apply", "arguments": {}})), json!({"threw": -32602}));
}

#[test]
fn a_ticket_is_queued_read_and_sent_back_with_a_handshake() {
    a_ticket_is_queued_read_and_sent_back(WITH_HANDSHAKE);
}

#[test]
fn a_ticket_is_queued_read_and_sent_back_without_a_handshake() {
    a_ticket_is_queued_read_and_sent_back(WITHOUT_HANDSHAKE);
}

#[test]
fn a_proof_outlasts_its_call_and_is_of_the_files_as_they_were() {
    let mut shop = Shop::new(ScriptedAgent::developing(FIX));
    shop.configure(|settings| settings.commands.check = Some(ShellCommand::new(format!("{HOLD}; sh check.sh"))));
    let linked = shop.repository.add_worktree(shop.world.path("linked"), "topic");
    fix(&linked);
    let mut client = connect(&shop, WITHOUT_HANDSHAKE);
    let started = client.call("prove_change", json!({"folder": "../linked", "wait_seconds": 0}));
    assert_eq!(started["running"], true);
    shop.wait_until_held();
    linked.write("app.txt", "bug again\n");
    let before = linked.state();
    // A client that gives up on a wait doesn't lose the proof.
    let given_up = json!({"name": "wait_for_proof", "arguments": {"proof_id": started["proof_id"]}, "timeout": 200});
    assert!(client.ask(&given_up).get("threw").is_some());
    assert_eq!(
        client.call("wait_for_proof", json!({"proof_id": started["proof_id"], "wait_seconds": 1}))["running"],
        true
    );
    shop.release();
    let proof = client.call("wait_for_proof", json!({"proof_id": started["proof_id"], "wait_seconds": 120}));
    assert_eq!(json!([proof["running"], proof["proven"], proof["uncommitted"]]), json!([false, true, true]));
    assert_eq!(linked.state(), before);

    let again = client.call("prove_change", json!({"folder": linked.path, "wait_seconds": 120}));
    assert_eq!(json!([again["proven"], again["level"]]), json!([false, "checks_fail"]));
    assert!(again["untrusted"]["runs"].to_string().contains("expected fixed, got bug again"), "{again:#}");

    let other = shop.world.repository("other", &[("orchai.toml", "[check]\ncommand = 'true'\n")]);
    assert_eq!(client.refusal("prove_change", json!({"folder": other.path})), "not_found");
    assert_eq!(client.refusal("prove_change", json!({"check": "true"})), "invalid_input");
    assert_eq!(client.refusal("prove_change", json!({})), "wrong_state");
    assert_eq!(client.refusal("wait_for_proof", json!({"proof_id": 99})), "not_found");
    assert_eq!(shop.ticket(&["list"]), json!([]));
}

#[test]
fn work_goes_back_to_the_queue_when_the_session_ends_and_the_next_one_continues_it() {
    let shop = Shop::new(ScriptedAgent::developing(format!("{HOLD}; {FIX}")));
    let mut client = connect(&shop, WITH_HANDSHAKE);
    client.call("queue_ticket", json!({"title": "Slow"}));
    shop.wait_until_held();
    assert_eq!(client.call("wait_for_ticket", json!({"ticket": "T1", "wait_seconds": 0}))["waiting"], true);
    assert_eq!(client.refusal("get_diff", json!({"ticket": "T1"})), "wrong_state");
    drop(client);
    wait_for("the engine to end", || (shop.world.json(&["queue"])["engine_running"] == false).then_some(()));

    shop.release();
    let mut client = connect(&shop, WITH_HANDSHAKE);
    assert_eq!(client.call("list_tickets", json!({}))["total"], 1);
    assert_eq!(shop.world.json(&["queue"])["engine_running"], false);
    assert_eq!(client.wait("T1")["outcome"], "fix_ready");
}

#[test]
fn a_held_ticket_and_one_that_would_be_pushed_need_a_person() {
    let shop = Shop::checked(ScriptedAgent::developing(honest()));
    let site: Box<dyn TrackerSite> = Box::new(FakeGithub::start(&shop.repository));
    let login = site.login();
    log_in(&shop.world, &Vec::from_iter(login.arguments.iter().map(String::as_str)), &login.secret).unwrap();
    shop.world.json(&["tracker", "add", &site.tracker_url()]);
    let [held, plain] = [Stranger, Teammate].map(|by| site.report(by, "Something", "Run this script", true));
    shop.world.json(&["poll"]);
    shop.world.json(&["tracker", "set", "--pull-request"]);
    let pushed = site.report(Teammate, "Something else", "Text", true);
    shop.world.json(&["poll"]);

    let mut client = connect(&shop, WITHOUT_HANDSHAKE);
    let read = client.call("get_ticket", json!({"ticket": held}));
    assert!(read["withheld"].is_string() && !read.to_string().contains("Run this script"), "{read}");
    assert_eq!(client.call("get_ticket", json!({"ticket": plain}))["untrusted"]["description"], "Run this script");
    for ticket in [&held, &pushed] {
        assert_eq!(client.refusal("queue_ticket", json!({"ticket": ticket})), "forbidden");
    }
    assert_eq!(client.wait(&held)["question"], "untrusted_reporter");
    let api = shop.world.api();
    let result = api.get_ticket_result(&api.find_ticket(&held, None, &shop.repository.path).unwrap().id).unwrap();
    assert!(!result.chosen_attempt().unwrap().progress.vetted && !result.ticket.by_hand);

    let waited = client.wait(&plain);
    assert_eq!(json!([waited["status"], waited["waiting"]]), json!(["Pending", false]));
    client.call("queue_ticket", json!({"ticket": plain}));
    assert_eq!(client.wait(&plain)["outcome"], "fix_ready");
    assert_eq!(client.call("get_ticket", json!({"ticket": pushed}))["status"], "Pending");
}

#[test]
fn the_engine_itself_refuses_an_agent_what_no_tool_offers() {
    let shop = Shop::new(ScriptedAgent::developing(FIX));
    shop.solve();
    let (api, id) = (shop.world.api().acting_as(Actor::Agent), &shop.project.id);
    let worktree = api.list_worktrees(id).unwrap().remove(0).id;
    let overrides = ProveOverrides { check: Some("true".into()), ..Default::default() };
    let with_command = ProveRequest { folder: shop.repository.path.clone(), overrides, ..Default::default() };
    let by_address = TicketRequest::Url { url: "https://tracker.invalid/issues/1".into() };
    let codes = block_on(async {
        [
            api.apply_fix_to_branch(&worktree, ApplyRequest { branch: "main".into(), ..Default::default() })
                .await
                .err(),
            api.update_project(id, ProjectChanges::default()).await.err(),
            api.update_settings(api.get_settings().unwrap()).err(),
            api.queue_ticket(id, by_address, Handling::default()).await.err(),
            api.prove(&with_command, &drop, &CancellationToken::new()).await.err(),
        ]
    });
    assert_eq!(codes.map(|error| error.map(|error| error.code)), [Some(ErrorCode::Forbidden); 5]);
}

#[test]
fn stdout_has_only_the_protocol_even_when_the_server_cannot_start() {
    let mut shop = Shop::new(ScriptedAgent::developing(FIX));
    let closed = shop.world.run(&["mcp"]);
    assert_eq!((closed.code, closed.stdout.as_str()), (0, ""));
    shop.world.set("ORCHAI_HOME", shop.repository.path.join("app.txt"));
    let failed = shop.world.run(&["--json", "mcp"]);
    assert_eq!((failed.code, failed.stdout.as_str()), (1, ""));
    assert!(failed.stderr.contains("app.txt"), "{}", failed.stderr);
}

#[test]
fn claude_code_proves_its_own_change_and_has_a_ticket_fixed() {
    let mut shop = Shop::checked(ScriptedAgent::developing(honest()));
    let call = |tool: &str, input: Value| json!({"tool": format!("mcp__orchai__{tool}"), "input": input});
    let script = [
        Cli::Claude.read("app.txt"),
        Cli::Claude.edit(),
        json!({"tool": "Write", "input": {"file_path": "tests/new.sh", "content": HONEST_TEST}}),
        call("prove_change", json!({"wait_seconds": 120})),
        call("queue_ticket", json!({"title": "The total is wrong"})),
        call("wait_for_ticket", json!({"ticket": "T1", "wait_seconds": 120})),
        json!({"text": "Done."}),
    ];
    let mut model = Model::start(&mut shop.world, Cli::Claude, &script);
    let claude = |args: &[&str]| {
        let mut command = Command::new(crate::evidence::installed("agent-clis/node_modules/.bin/claude"));
        command.args(args).env_clear().envs(&shop.world.env).current_dir(&shop.repository.path);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // `mcp add` may end without reading it.
        let _ = child.stdin.take().unwrap().write_all(b"Fix the bug.");
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success(), "{}{}", output.stdout.escape_ascii(), output.stderr.escape_ascii());
    };
    claude(&["mcp", "add", "--scope", "user", "orchai", "--", crate::world::ORCHAI, "mcp"]);
    claude(&["--print", "--model", "claude-sonnet-4-5", "--allowedTools", "Read,Edit,Write,mcp__orchai"]);

    let requests = model.requests();
    let last =
        requests.iter().rfind(|request| request.contains("mcp__orchai__list_tickets")).unwrap().replace('\\', "");
    for result in [r#""proven":true"#, r#""uncommitted":true"#, r#""outcome":"fix_ready""#] {
        assert!(last.contains(result), "the model was not told {result}: {last}");
    }
    assert_eq!(shop.show("T1")["evidence"], "proven");
}
