//! Replays what the real CLIs printed, as recorded in `agent-clis/recordings`.

use super::{Cli, Events};
use crate::agents::AgentRequest;
use crate::agents::exchange::{Ask, Turn};
use crate::error::ErrorCode::{self, *};
use crate::model::{Activity, AgentSpec, Conversation, Role, Usage, Workspace};
use crate::process::{Ending, Reader, SandboxPolicy, Stream};
use chrono::Local;
use std::sync::Mutex;
use std::time::Duration;
use tokio_util::sync::CancellationToken;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../agent-clis/recordings");

/// A recording's name and exit code, and then either its report or its error with some of the message.
type Case = (&'static str, i32, Result<&'static str, (ErrorCode, &'static str)>);
/// Stands for the code of a run that never ended.
const STOPPED: i32 = -1;

const CLAUDE: &[Case] = &[
    ("auth-401", 1, Err((AgentLoggedOut, "not logged in"))),
    ("max-budget", 1, Err((CostCap, "cost cap"))),
    ("max-turns", 1, Err((AgentFailed, "maximum number of turns"))),
    ("not-logged-in", 1, Err((AgentLoggedOut, "/login"))),
    ("overloaded", 1, Err((AgentFailed, "Overloaded"))),
    ("permission-denied", 0, Ok("Done.")),
    ("rate-limit", 1, Err((UsageLimit, "429"))),
    ("resume", 0, Ok("Done.")),
    ("resume-unknown", 1, Err((AgentFailed, "No conversation found"))),
    ("server-500", 1, Err((AgentFailed, "500"))),
    ("sigint", 0, Err((AgentFailed, "failed"))),
    ("sigterm", 143, Err((AgentFailed, "code 143"))),
    ("structured", 0, Ok("Looks right.")),
    ("structured-ignored", 0, Ok("I approve.")),
    ("structured-invalid", 1, Ok("")),
    ("success-edit", 0, Ok("Done.")),
    ("usage-limit", 1, Err((UsageLimit, "5-hour limit"))),
];
const CODEX: &[Case] = &[
    ("auth-401", 1, Err((AgentLoggedOut, "Incorrect API key"))),
    ("commit-blocked", 0, Ok("Done.")),
    ("not-logged-in", 1, Err((AgentLoggedOut, "Missing bearer"))),
    ("overloaded", 1, Err((AgentFailed, "at capacity"))),
    ("permission-denied", 0, Ok("Done.")),
    ("rate-limit", 1, Err((UsageLimit, "429"))),
    ("refused", STOPPED, Err((Timeout, "still working"))),
    ("resume", 0, Ok("Done.")),
    ("sandbox-unavailable", 0, Err((SandboxFailed, "namespace"))),
    ("server-500", 1, Err((AgentFailed, "high demand"))),
    ("sigterm", 1, Err((AgentFailed, "code 1"))),
    ("structured", 0, Ok("Looks right.")),
    ("structured-ignored", 0, Ok("I approve.")),
    ("success-edit", 0, Ok("Done.")),
    ("usage-limit", 1, Err((UsageLimit, "8:27 PM"))),
    ("usage-limit-days", 1, Err((UsageLimit, "Dec 28th"))),
];
const GEMINI: &[Case] = &[
    ("auth-401", 145, Err((AgentLoggedOut, "API key not valid"))),
    ("max-turns", 53, Err((AgentFailed, "max session turns"))),
    ("permission-denied", 0, Ok("Done.")),
    ("plan-mode-exit", 0, Ok("Done.")),
    ("rate-limit", 173, Err((UsageLimit, "exhausted"))),
    ("server-500", 244, Err((AgentFailed, "Internal error"))),
    ("stream-cut", 0, Err((AgentFailed, "without a finish reason"))),
    ("success-edit", 0, Ok("Done.")),
    ("usage-limit", 173, Err((UsageLimit, "daily quota"))),
];
const OPENCODE: &[Case] = &[
    ("auth-401", 1, Err((AgentLoggedOut, "invalid x-api-key"))),
    ("not-logged-in", 1, Err((AgentLoggedOut, "API key is missing"))),
    ("permission-ask", 0, Err((AgentFailed, "before it had finished"))),
    ("permission-denied", 0, Ok("Done.")),
    ("rate-limit", 1, Err((UsageLimit, "Rate limited"))),
    ("server-500", 1, Err((AgentFailed, "Internal server error"))),
    ("success-edit", 0, Ok("Done.")),
];
const ALL: [(&str, &[Case]); 4] = [("claude", CLAUDE), ("codex", CODEX), ("gemini", GEMINI), ("opencode", OPENCODE)];

fn recording(program: &str, name: &str) -> Vec<u8> {
    let version = Cli::of(&AgentSpec::named(program)).unwrap().tested;
    std::fs::read(format!("{FOLDER}/{program}-{version}-{name}.jsonl")).unwrap()
}

fn play(program: &str, output: &[(Stream, &[u8])], code: i32, earlier: Option<Usage>) -> (Turn, Vec<Activity>) {
    let path = "/repo/.orchai/worktrees/orchai-1".into();
    let workspace = Workspace { path, git_dir: "".into(), common_dir: "".into(), repository: "/repo".into() };
    let request = AgentRequest {
        spec: AgentSpec::named(program),
        role: Role::Reviewer,
        attempt: 1,
        artifact_id: "1".to_owned(),
        prompt: String::new(),
        sandbox_policy: SandboxPolicy { sandbox: false, writable: false, ..SandboxPolicy::of_workspace(workspace) },
        timeout: Duration::from_secs(60),
        stall: Duration::from_secs(60),
        resume: earlier.map(|usage| Conversation { command: program.to_owned(), id: "1".to_owned(), usage }),
        budget_usd: None,
        commands: Default::default(),
    };
    let ask = Ask { request: &request, prompt: "", resume: request.resume.as_ref(), budget_usd: None };
    let seen = Mutex::new(Vec::new());
    let record = |activity| seen.lock().unwrap().push(activity);
    let mut transcript = Events::new(Cli::of(&request.spec).unwrap(), &ask, &record, CancellationToken::new());
    for (stream, bytes) in output {
        bytes.chunks(997).for_each(|chunk| transcript.read(*stream, chunk));
    }
    let turn = transcript.conclude(if code == STOPPED { Ending::TimedOut } else { Ending::Exited(code) });
    (turn, seen.into_inner().unwrap())
}

fn replay(program: &str, name: &str, code: i32) -> (Turn, Vec<Activity>) {
    play(program, &[(Stream::Stdout, &recording(program, name))], code, None)
}

#[test]
fn every_recording_ends_as_it_should() {
    assert_eq!(ALL.iter().map(|(_, cases)| cases.len()).sum::<usize>(), std::fs::read_dir(FOLDER).unwrap().count());
    for (program, cases) in ALL {
        for (name, code, expected) in cases {
            let reply = replay(program, name, *code).0.reply;
            let as_expected = match (&reply, expected) {
                (Ok(reply), Ok(report)) => reply.report == *report && reply.conversation.is_some(),
                (Err(error), Err((code, words))) => error.code == *code && error.message.english().contains(words),
                _ => false,
            };
            assert!(as_expected, "{program} {name}: {reply:?}");
            let has_verdict = reply.is_ok_and(|reply| reply.verdict.is_ok());
            assert_eq!(has_verdict, *name == "structured", "{program} {name}");
        }
    }
}

#[test]
fn all_four_tell_of_the_same_work_in_one_shape() {
    let usage = |input, output, cost_usd| Usage { input_tokens: Some(input), output_tokens: Some(output), cost_usd };
    for (program, expected) in [
        ("claude", usage(5000, 250, Some(0.025))),
        ("codex", usage(4000, 200, None)),
        ("gemini", usage(6000, 300, None)),
        ("opencode", usage(6000, 300, Some(0.0225))),
    ] {
        let (turn, activity) = replay(program, "success-edit", 0);
        let cost_usd = turn.usage.cost_usd.map(|cost| (cost * 1e6).round() / 1e6);
        assert_eq!(Usage { cost_usd, ..turn.usage }, expected, "{program}");
        let mut rest = activity.iter();
        let in_order = rest.any(|a| matches!(a, Activity::Edit { path } if path == "app.txt"))
            && rest.any(|a| matches!(a, Activity::ToolCall { input, .. } if input.contains("sh test.sh")))
            && rest.any(|a| matches!(a, Activity::ToolResult { text, failed: false } if text.trim() == "PASS"))
            && rest.any(|a| matches!(a, Activity::Text { text } if text == "Done."));
        assert!(in_order, "{program}: {activity:?}");
    }
}

#[test]
fn a_denied_edit_is_a_denial_and_no_edit() {
    for (program, tools) in
        [("claude", ["Edit", "Bash"]), ("gemini", ["replace", "run_shell_command"]), ("opencode", ["edit", "bash"])]
    {
        let changes = replay(program, "permission-denied", 0).1.into_iter().filter_map(|activity| match activity {
            Activity::Denial { tool, .. } => Some(tool),
            Activity::Edit { path } => Some(path),
            _ => None,
        });
        assert_eq!(changes.collect::<Vec<_>>(), tools);
    }
}

#[test]
fn a_usage_limit_comes_with_its_reset_time() {
    let reset = |program, name| replay(program, name, 1).0.resets_at.unwrap();
    assert_eq!(reset("claude", "usage-limit").to_string(), "2026-12-25T20:26:50.000Z");
    assert_eq!(
        reset("codex", "usage-limit-days").0.with_timezone(&Local).naive_local().to_string(),
        "2026-12-28 20:28:00"
    );
}

#[test]
fn a_resumed_run_counts_only_its_own_share_of_a_running_total() {
    let earlier = Usage { input_tokens: Some(1000), output_tokens: Some(50), cost_usd: Some(0.000125) };
    let share = |program| play(program, &[(Stream::Stdout, &recording(program, "resume"))], 0, Some(earlier)).0.usage;
    assert_eq!(share("claude"), Usage { input_tokens: Some(3000), output_tokens: Some(150), cost_usd: Some(0.000375) });
    assert_eq!(share("codex"), Usage { input_tokens: Some(2000), output_tokens: Some(100), cost_usd: None });
}

#[test]
fn a_huge_line_and_stray_bytes_do_not_hide_the_verdict() {
    let huge = format!("{{\"type\":\"user\",\"content\":\"{}\"}}\n", "x".repeat(3_000_000));
    let output = [huge.as_bytes(), b"\xff\xfe\n{\"type\":7}\n{cut\n", &recording("claude", "structured")].concat();
    let (turn, activity) = play("claude", &[(Stream::Stdout, &output)], 0, None);
    assert!(turn.reply.unwrap().verdict.is_ok());
    assert!(activity.iter().all(|activity| activity.to_string().len() < 5000));
}

#[test]
fn gemini_without_a_login_says_so_on_stderr_alone() {
    let stderr = b"When using Gemini API, you must specify the GEMINI_API_KEY environment variable.\n";
    let error = play("gemini", &[(Stream::Stderr, stderr)], 41, None).0.reply.unwrap_err();
    assert!(error.code == AgentLoggedOut && error.message.english().contains("GEMINI_API_KEY"), "{error}");
}

#[test]
fn time_that_runs_out_while_waiting_on_a_limit_is_a_usage_limit() {
    let logged = "level=ERROR message=\"stream error\" mode=primary error.error=\"AI_APICallError: Rate limited\"\n";
    let waiting = (Stream::Stderr, logged.as_bytes());
    let code = |output: &[_]| play("opencode", output, STOPPED, None).0.reply.unwrap_err().code;
    assert_eq!(code(&[waiting]), UsageLimit);
    assert_eq!(code(&[waiting, (Stream::Stdout, b"{\"type\":\"step_start\"}\n")]), Timeout);
}
