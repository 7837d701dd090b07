//! The adapter for OpenCode.

use super::acp::{PLAIN, Preset, TokenCount};
use super::cause::Cause;
use super::transcript::Transcript;
use super::{Cli, Invocation, Shell, from_millis, state_file, state_json, text, tokens};
use crate::agents::needs::Provider;
use crate::error::{Error, ErrorCode, Result};
use crate::host::Host;
use crate::message::msg;
use crate::model::Usage;
use crate::process::{AgentState, Credential, Launch, Reply};
use serde_json::{Map, Value, json};

/// The name of the agent that Orchai defines in OpenCode.
const AGENT: &str = "orchai";

pub const CLI: Cli = Cli {
    program: "opencode",
    name: "OpenCode",
    package: "opencode-ai",
    tested: "1.19.5",
    help: &["run", "--help"],
    options: &["--format", "--pure", "--title", "--session"],
    log_in: "opencode auth login",
    login_status: &["auth", "list"],
    is_logged_in,
    key_helper: |_| None,
    login_expiry: |host| {
        let logins = state_json(host, &DATA, "auth.json");
        // A login that never expires has the time 0.
        logins
            .as_object()?
            .values()
            .filter(|login| login["expires"] != 0)
            .filter_map(|login| from_millis(&login["expires"]))
            .min()
    },
    provider: Provider {
        hosts: &[
            "opencode.ai",
            "models.opencode.ai",
            "models.dev",
            "api.anthropic.com",
            "api.openai.com",
            "auth.openai.com",
            "chatgpt.com",
            "generativelanguage.googleapis.com",
            "api.githubcopilot.com",
            "openrouter.ai",
            "api.mistral.ai",
            "api.groq.com",
            "api.deepseek.com",
            "api.x.ai",
        ],
        optional_hosts: &["registry.npmjs.org"],
        credentials: &[Credential::Anthropic, Credential::OpenAi, Credential::Gemini, Credential::OtherModels],
        prefixes: &["OPENCODE_", "ANTHROPIC_", "OPENAI_"],
        settings: |host| {
            let names = ["config.json", "opencode.json", "opencode.jsonc"];
            names.iter().filter_map(|name| state_file(host, &SETTINGS, name)).collect()
        },
    },
    state: &[
        DATA,
        AgentState { base: ("XDG_STATE_HOME", ".local/state"), own: "locks", ..SETTINGS },
        AgentState { base: ("XDG_CACHE_HOME", ".cache"), own: "models.*|version", ..SETTINGS },
        SETTINGS,
    ],
    structured: false,
    command,
    read_event,
    read_noise,
    exit_causes: &[],
};

pub const ACP: Preset = Preset {
    program: CLI.program,
    name: CLI.name,
    install: "npm install -g opencode-ai",
    log_in: CLI.log_in,
    args: &["acp"],
    configure: |run, launch| {
        let mut rules = permissions(run);
        (rules["edit"], rules["bash"]) = ("ask".into(), "ask".into());
        let mut settings = with_own_agent(run, &rules)?;
        settings["default_agent"] = AGENT.into();
        launch.env("OPENCODE_CONFIG_CONTENT", settings.to_string());
        configure(launch, &rules);
        Ok(())
    },
    provider: Some(&CLI.provider),
    state: CLI.state,
    read_noise,
    tokens: TokenCount::LastRequest,
    ..PLAIN
};

const DATA: AgentState = AgentState {
    base: ("XDG_DATA_HOME", ".local/share"),
    name: "opencode",
    own: "log|opencode.*[.]db.*|repos|snapshot|storage|tool-output",
    login: &["auth.json"],
    login_lock: None,
    copied: &[],
};
const SETTINGS: AgentState = AgentState {
    base: ("XDG_CONFIG_HOME", ".config"),
    name: "opencode",
    own: "",
    login: &[],
    login_lock: None,
    copied: &[],
};

/// Whether OpenCode is logged in. Some providers need no credential, so having none doesn't mean that it is logged out.
fn is_logged_in(_: &Host, status: Option<&Reply>) -> Option<bool> {
    let listed = &status?.stdout;
    (listed.contains("environment variable") || listed.contains("credential") && !listed.contains(" 0 credentials"))
        .then_some(true)
}

fn command(run: &Invocation, launch: &mut Launch) -> Result<()> {
    // Giving a title saves the model request that would generate one.
    launch.args(["run", "--format", "json", "--title", &format!("Orchai {}", run.ask.request.artifact_id)]);
    let rules = permissions(run);
    configure(launch, &rules);
    if let Some(model) = run.model() {
        launch.option("--model", model);
    }
    if let Some(conversation) = run.ask.resume {
        launch.option("--session", &conversation.id);
    }
    let extra = run.extra_args("run");
    if !extra.iter().any(|arg| arg.starts_with("--agent")) {
        launch.option("--agent", AGENT).env("OPENCODE_CONFIG_CONTENT", with_own_agent(run, &rules)?.to_string());
    }
    launch.args(extra).input = run.instructed_prompt();
    Ok(())
}

fn configure(launch: &mut Launch, rules: &Value) {
    // Only its log reports a usage limit. Otherwise it waits silently until the limit ends.
    launch.args(["--pure", "--print-logs", "--log-level", "ERROR"]).env("OPENCODE_PERMISSION", rules.to_string());
    // It would start the repository's servers, and rewrite the file that names them.
    launch.env("OPENCODE_DISABLE_PROJECT_CONFIG", "1").env("OPENCODE_DISABLE_AUTOUPDATE", "1");
}

/// Adds Orchai's own agent to the configuration. An agent's rules come after the user's global ones, which would
/// otherwise keep their position and win.
fn with_own_agent(run: &Invocation, rules: &Value) -> Result<Value> {
    let given = run.host.var("OPENCODE_CONFIG_CONTENT").filter(|text| !text.is_empty());
    let settings = given.map_or(Ok(Map::new()), |text| serde_json::from_slice(text.as_encoded_bytes()));
    let mut settings = Value::from(settings.map_err(|cause| {
        let message = msg!("opencode-bad-config", cause = cause.to_string());
        Error::new(ErrorCode::AgentCantStart, message, msg!("opencode-bad-config-hint"))
    })?);
    settings["agent"] = json!({AGENT: {"mode": "primary", "permission": rules}});
    Ok(settings)
}

/// Builds the permission rules. The last rule that matches wins, so `*` comes first. No rule is `ask`, because that
/// ends the run as if it had succeeded.
fn permissions(run: &Invocation) -> Value {
    let only = |patterns: Vec<String>| {
        let allowed = patterns.into_iter().map(|pattern| (pattern, "allow"));
        [("*".to_owned(), "deny")].into_iter().chain(allowed).collect::<Value>()
    };
    let outside = only(run.readable().map(|folder| format!("{}/*", folder.display())).collect());
    let mut rules =
        json!({"*": "deny", "read": "allow", "grep": "allow", "glob": "allow", "external_directory": outside});
    match run.shell() {
        Shell::Nothing => return rules,
        Shell::Listed(prefixes) => rules["bash"] = only(prefixes.iter().map(|prefix| format!("{prefix} *")).collect()),
        Shell::Anything => (rules["bash"], rules["external_directory"]) = ("allow".into(), "allow".into()),
    }
    rules["edit"] = "allow".into();
    rules
}

fn read_event(event: &Value, transcript: &mut Transcript) {
    let part = &event["part"];
    if let Some(session) = event["sessionID"].as_str() {
        transcript.session = Some(session.to_owned());
    }
    match text(&event["type"]) {
        "step_start" => transcript.set_working(true),
        "text" => transcript.said(text(&part["text"])),
        "tool_use" => read_tool(part, transcript),
        "step_finish" => read_step(part, transcript),
        "error" => {
            let (name, data) = (text(&event["error"]["name"]), &event["error"]["data"]);
            let status = if name == "ProviderAuthError" { Some(401) } else { data["statusCode"].as_u64() };
            transcript.failed(Cause::of_status(status), data["message"].as_str().unwrap_or(name));
        }
        _ => {}
    }
}

/// Reads a tool call. OpenCode reports each call once, when it has ended.
fn read_tool(part: &Value, transcript: &mut Transcript) {
    let (id, tool, state) = (text(&part["callID"]), text(&part["tool"]), &part["state"]);
    let edits = state["input"]["filePath"].as_str().filter(|_| matches!(tool, "edit" | "write"));
    transcript.called(id, tool, &state["input"], edits);
    let refusals = ["unavailable tool", "rule which prevents", "rejected permission"];
    match state["error"].as_str() {
        Some(error) if refusals.iter().any(|refusal| error.contains(refusal)) => transcript.denied(id, error),
        Some(error) => transcript.returned(id, error, true),
        None => {
            let failed = state["metadata"]["exit"].as_i64().is_some_and(|code| code != 0);
            transcript.returned(id, text(&state["output"]), failed);
        }
    }
}

/// Reads the end of a step. There is no final event, so the run is complete if the model stopped by itself in its last
/// step.
fn read_step(part: &Value, transcript: &mut Transcript) {
    let used = &part["tokens"];
    let step = Usage {
        input_tokens: tokens([&used["input"], &used["cache"]["read"], &used["cache"]["write"]]),
        output_tokens: tokens([&used["output"], &used["reasoning"]]),
        // Zero is also what it reports for a model whose price it doesn't know.
        cost_usd: part["cost"].as_f64().filter(|&cost| cost > 0.0),
    };
    transcript.usage = transcript.usage + step;
    let finished = part["reason"] == "stop";
    transcript.set_finished(finished);
    transcript.set_working(false);
    if !finished && transcript.ask.budget_usd.zip(transcript.usage.cost_usd).is_some_and(|(cap, cost)| cost >= cap) {
        transcript.give_up(Cause::OverBudget, "");
    }
}

fn read_noise(line: &str, transcript: &mut Transcript) -> bool {
    let Some((_, error)) = line.split_once("error.error=").filter(|_| line.contains("stream error")) else {
        return true;
    };
    let error = error.trim_matches('"').trim_start_matches("AI_APICallError: ");
    let is_limit = ["limit", "quota", "too many requests"].iter().any(|word| error.to_lowercase().contains(word));
    transcript.retrying(if is_limit { Cause::UsageLimit } else { Cause::Other }, error);
    false
}
