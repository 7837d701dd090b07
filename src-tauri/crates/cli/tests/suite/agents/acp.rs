//! The ACP adapter, against a scripted agent that does what the real ones can't be made to do.

use super::bench::Bench;
use orchai_core::ErrorCode;
use orchai_core::agents::AgentRequest;
use orchai_core::model::{AgentSpec, Role};
use serde_json::{Value, json};
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;

const AGENT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../agent-clis/scripted-acp-agent.mjs");

/// The header of the agent's file gives the format of `script`.
pub fn scripted(script: &Value) -> AgentSpec {
    static COMMAND: LazyLock<String> = LazyLock::new(|| {
        let node = Command::new("node").args(["-p", "process.execPath"]).output().unwrap();
        format!("acp:{}", String::from_utf8_lossy(&node.stdout).trim())
    });
    AgentSpec { args: vec![AGENT.to_owned(), script.to_string()], ..AgentSpec::named(&COMMAND) }
}

fn playing(bench: &Bench, role: Role, steps: &[Value]) -> AgentRequest {
    bench.request(scripted(&json!({"turns": [steps]})), role)
}

fn asking(call: Value) -> Value {
    let options = ["allow_always", "allow_once", "reject_always", "reject_once"];
    let options = options.map(|kind| json!({"optionId": format!("chose-{kind}"), "kind": kind}));
    json!({"method": "session/request_permission", "params": {"toolCall": call, "options": options}})
}

#[tokio::test]
async fn permission_follows_the_role_and_the_sandbox() {
    let steps = [
        asking(json!({"toolCallId": "1", "kind": "edit", "locations": [{"path": "app.txt"}]})),
        asking(json!({"toolCallId": "2", "kind": "edit", "locations": [{"path": "../../../app.txt"}]})),
        asking(json!({"toolCallId": "3", "kind": "execute", "rawInput": {"command": "git log"}})),
        asking(json!({"toolCallId": "4", "rawInput": {"command": "npm test"}})),
        asking(json!({"toolCallId": "5", "kind": "execute", "title": "ls", "rawInput": {"command": "git stash"}})),
        asking(json!({"toolCallId": "6", "kind": "execute", "title": "ls"})),
        asking(json!({"toolCallId": "7", "kind": "other", "rawInput": {"path": "a", "content": "b", "repo": "c"}})),
        json!({"text": "Done."}),
    ];
    for (role, sandbox, expected) in
        [(Role::Explainer, false, "--+----"), (Role::Resolver, false, "+-++---"), (Role::Resolver, true, "++++++-")]
    {
        let bench = Bench::new(sandbox);
        assert_eq!(bench.run(&playing(&bench, role, &steps)).await.answer.unwrap().report, "Done.");
        let log = bench.log();
        let answers = log.split("chose-").skip(1).map(|rest| match rest.split('"').next().unwrap() {
            "allow_once" => '+',
            "reject_once" => '-',
            other => panic!("{other} would be saved in the user's settings"),
        });
        assert_eq!(answers.collect::<String>(), expected, "{role}");
    }
}

#[tokio::test]
async fn it_gets_a_long_prompt_but_no_files_and_no_terminal() {
    let bench = Bench::new(true);
    let file = bench.world.path("written");
    let steps = [
        json!({"method": "fs/write_text_file", "params": {"path": file, "content": "a"}}),
        json!({"method": "terminal/create", "params": {"command": "touch", "args": [file]}}),
        json!({"text": "Done."}),
    ];
    let request = AgentRequest { prompt: "line\n\n".repeat(250_000), ..playing(&bench, Role::Resolver, &steps) };

    let answer = bench.run(&request).await.answer.unwrap();

    let log = bench.log();
    assert!(log.contains("heard 2000") && log.matches("-32601").count() == 2 && !file.exists(), "{log}");
    assert_eq!(answer.conversation, None, "it did not say that it can resume");
}

#[tokio::test]
async fn each_way_to_fail_has_its_code() {
    let turn = |steps: Value| json!({"turns": [steps]});
    let edit =
        json!({"sessionUpdate": "tool_call", "kind": "edit", "status": "completed", "locations": [{"path": "a"}]});
    let cost = json!({"sessionUpdate": "usage_update", "cost": {"amount": 2.5, "currency": "USD"}});
    let refused = asking(json!({"toolCallId": "1", "kind": "fetch"}));
    for (script, code, words) in [
        (json!({"initialize": {"protocolVersion": 2}}), ErrorCode::AgentCantStart, "version 2"),
        (json!({"session/new": {"code": -32000, "message": "Who?"}}), ErrorCode::AgentLoggedOut, "Who?"),
        (json!({"session/new": {"code": -32603, "message": "Bad file"}}), ErrorCode::AgentCantStart, "Bad file"),
        (turn(json!([{"error": {"code": -32603, "message": "429 Wait"}}])), ErrorCode::UsageLimit, "429 Wait"),
        (
            turn(json!([{"text": "Half"}, {"result": {"stopReason": "max_tokens"}}])),
            ErrorCode::AgentFailed,
            "max_tokens",
        ),
        (turn(json!([{"text": "Half"}, {"exit": 0}])), ErrorCode::AgentFailed, "before it had finished"),
        (turn(json!([])), ErrorCode::AgentFailed, "before it had finished"),
        (turn(json!([refused])), ErrorCode::AgentFailed, "before it had finished"),
        (turn(json!([{"update": edit}, {"text": "Done."}])), ErrorCode::AgentFailed, "without asking"),
        (turn(json!([{"update": cost}, {"hang": true}])), ErrorCode::CostCap, "cost cap"),
    ] {
        let bench = Bench::new(false);
        let request = AgentRequest { budget_usd: Some(2.0), ..bench.request(scripted(&script), Role::Explainer) };
        let error = bench.run(&request).await.answer.unwrap_err();
        assert!(error.code == code && error.message.english().contains(words), "{script}: {error:?}");
    }
}

#[tokio::test]
async fn kimi_s_log_counts_as_it_is_once_the_program_has_ended() {
    let (failed, answered) = ("WARN llm request failed errorMessage=429 Wait", "INFO llm response ok");
    for (steps, early, late, expected) in [
        (json!([]), "", failed, Err(ErrorCode::UsageLimit)),
        (json!([{"text": "Half"}]), answered, failed, Err(ErrorCode::UsageLimit)),
        (json!([{"text": "Done."}]), failed, answered, Ok("Done.".to_owned())),
    ] {
        let bench = Bench::new(false);
        let log = bench.plant("home/.kimi-code/sessions/workspace/one/logs/kimi-code.log", &format!("{early}\n"));
        let agent = scripted(&json!({"turns": [steps]}));
        let node = agent.command.trim_start_matches("acp:");
        let lines = format!("'{node}' '{AGENT}' '{}'; echo '{late}' >> '{}'", agent.args[1], log.display());
        let spec = AgentSpec::named(&format!("acp:{}", bench.plant_program("bin/kimi", &lines).display()));

        let answer = bench.run(&bench.request(spec, Role::Resolver)).await.answer;

        assert_eq!(answer.map(|it| it.report).map_err(|error| error.code), expected, "{steps}");
    }
}

#[tokio::test]
async fn an_agent_that_can_not_work_as_asked_says_why() {
    let bench = Bench::new(false);
    let with_model = AgentSpec { model: Some("large".into()), ..scripted(&json!({})) };
    for (spec, code, words) in [
        (AgentSpec::parse("acp:echo Usage").unwrap(), ErrorCode::AgentCantStart, "did not answer in the Agent Client"),
        (AgentSpec::named("acp:./missing/qwen"), ErrorCode::AgentMissing, "@qwen-code/qwen-code"),
        (with_model, ErrorCode::AgentCantStart, "no choice of model"),
    ] {
        let error = bench.run(&bench.request(spec, Role::Explainer)).await.answer.unwrap_err();
        assert!(error.code == code && error.to_message().english().contains(words), "{error:?}");
    }
}

#[tokio::test]
async fn a_cancelled_agent_is_told_and_is_ended_even_if_it_stays() {
    let bench = Bench::new(true);
    let request = playing(&bench, Role::Resolver, &[json!({"hang": true})]);
    let cancel = async {
        bench.logged("session/prompt").await;
        bench.cancel.cancel();
    };
    let (outcome, ()) = tokio::join!(bench.run(&request), cancel);
    assert_eq!(outcome.answer.unwrap_err().code, ErrorCode::Cancelled);
}

#[tokio::test]
async fn silence_is_a_stall_unless_a_tool_is_running() {
    // A shell answers at once, so the short limits can't pass before the prompt.
    let call = r#"{"sessionUpdate":"tool_call","toolCallId":"1","kind":"read","status":"in_progress"}"#;
    let call = format!(r#"echo '{{"jsonrpc":"2.0","method":"session/update","params":{{"update":{call}}}}}'"#);
    for (during_turn, code) in [(":", ErrorCode::Stalled), (&call, ErrorCode::Timeout)] {
        let script = format!(
            r#"read line; echo '{{"jsonrpc":"2.0","id":1,"result":{{"protocolVersion":1}}}}'
            read line; echo '{{"jsonrpc":"2.0","id":2,"result":{{"sessionId":"one"}}}}'
            read line; {during_turn}; read -r line; echo "$line" >&2"#
        );
        let bench = Bench::new(false);
        let mut request = bench.scripted(Role::Resolver, &script);
        request.spec.command = "acp:sh".into();
        request.stall = Duration::from_secs(2);
        if code == ErrorCode::Timeout {
            request.timeout = Duration::from_secs(4);
        }
        assert_eq!(bench.run(&request).await.answer.unwrap_err().code, code);
        assert!(bench.log().contains("session/cancel"));
    }
}

#[tokio::test]
async fn without_the_prefix_a_preset_s_name_is_still_a_custom_agent() {
    let bench = Bench::new(false);
    let program = bench.plant_program("bin/qwen", "echo \"Arguments: $*. Prompt: $(cat)\"");
    let spec = AgentSpec { args: vec!["--acp".into()], ..AgentSpec::named(program.to_str().unwrap()) };
    let answer = bench.run(&bench.request(spec, Role::Explainer)).await.answer.unwrap();
    assert_eq!(answer.report.trim(), "Arguments: --acp. Prompt: Fix the ticket.");
}

#[test]
fn doctor_opens_a_session_with_each_agent_and_sends_no_prompt() {
    let bench = Bench::new(true);
    let (world, path) = (&bench.world, bench.repository.path.to_str().unwrap());
    let greeting = json!({"protocolVersion": 1, "agentInfo": {"version": "7.1"}});
    let working = scripted(&json!({"initialize": greeting, "turns": [[{"exit": 1}]]})).command_line();
    let logged_out = scripted(&json!({"session/new": {"code": -32000, "message": "Who?"}})).command_line();
    let finding = |findings: Value| {
        findings.as_array().unwrap().iter().find(|it| it["subject"] == scripted(&Value::Null).command).cloned()
    };

    world.json(&["project", "add", path, "--agent", "/bin/sh", "--fallback-agent", &working]);
    let found = finding(world.json(&["doctor"])).unwrap();
    assert!(found["state"] == "ok" && found["detail"].as_str().unwrap().contains("7.1"), "{found}");

    world.json(&["project", "set", "--fallback-agent", &logged_out]);
    let found = finding(world.json_exiting(1, &["doctor"])).unwrap();
    assert!(found["detail"].as_str().unwrap().contains("is not logged in"), "{found}");
}
