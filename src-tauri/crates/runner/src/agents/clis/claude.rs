//! The adapter for Claude Code.

use super::cause::Cause;
use super::transcript::Transcript;
use super::{Cli, Invocation, Shell, from_millis, items, since, state_file, state_json, text, tokens};
use crate::agents::needs::Provider;
use crate::agents::verdict;
use crate::error::Result;
use crate::host::Host;
use crate::model::{Timestamp, Usage};
use crate::process::{AgentState, Credential, Launch, Reply};
use chrono::DateTime;
use serde_json::{Map, Value, json};

pub const CLI: Cli = Cli {
    program: "claude",
    name: "Claude Code",
    package: "@anthropic-ai/claude-code",
    tested: "2.1.358",
    help: &["--help"],
    options: &["--restricted", "--permission-prompts", "--json-schema", "--max-budget-usd", "--tools", "dontAsk"],
    log_in: "claude auth login",
    login_status: &["auth", "status"],
    is_logged_in,
    key_helper: |host| Some(settings(host, Vec::new())["apiKeyHelper"].as_str()?.to_owned()),
    login_expiry: |host| from_millis(&state_json(host, &STATE, ".credentials.json")["claudeAiOauth"]["expiresAt"]),
    provider: Provider {
        hosts: &["api.anthropic.com", "platform.claude.com", "console.anthropic.com", "claude.ai"],
        optional_hosts: &["*.anthropic.com", "*.claude.ai", "*.sentry.io", "*.datadoghq.com"],
        credentials: &[Credential::Anthropic],
        prefixes: &["ANTHROPIC_", "CLAUDE_"],
        settings: |host| settings(host, Vec::new()).to_string(),
    },
    state: &[STATE],
    structured: true,
    command,
    read_event,
    read_noise: |_, _| true,
    exit_causes: &[],
};

const STATE: AgentState = AgentState {
    base: ("CLAUDE_CONFIG_DIR", ".claude"),
    name: "",
    own: "backups|cache|debug|file-history|history.jsonl|ide|plans|projects|session-env|sessions|shell-snapshots|\
          statsig|tasks|telemetry|todos|.*[.]lock.*",
    login: &[".credentials.json"],
    login_lock: Some(".oauth_refresh.lock"),
    copied: &[".claude.json", "~/.claude.json"],
};

/// The user's settings that say how to reach the model. Hooks and allow rules are left behind on purpose.
const KEPT_SETTINGS: &[&str] = &[
    "apiKeyHelper",
    "awsAuthRefresh",
    "awsCredentialExport",
    "gcpAuthRefresh",
    "effortLevel",
    "env",
    "forceLoginMethod",
    "forceLoginOrgUUID",
    "model",
    "modelOverrides",
    "otelHeadersHelper",
];

/// How many refused requests mean that the login is invalid. A login that is being renewed can be refused once or
/// twice. Without this limit, Claude Code would keep trying for three minutes.
const REFUSALS: u64 = 3;

fn is_logged_in(_: &Host, status: Option<&Reply>) -> Option<bool> {
    serde_json::from_str::<Value>(&status?.stdout).ok()?["loggedIn"].as_bool()
}

fn command(run: &Invocation, launch: &mut Launch) -> Result<()> {
    // `--restricted` keeps the repository's hooks from running, and an `@/path` in a ticket from sending that file.
    launch.args(["-p", "--output-format", "stream-json", "--verbose", "--restricted", "--strict-mcp-config"]);
    // Partial messages show that the model is still working while it thinks for a long time.
    launch.args(["--include-partial-messages", "--permission-prompts", "none"]);
    let allowed = match run.shell() {
        Shell::Nothing => None,
        Shell::Listed(prefixes) => Some(prefixes.iter().map(|prefix| format!("Bash({prefix} *)")).collect()),
        Shell::Anything => Some(vec!["Bash".to_owned()]),
    };
    match allowed {
        None => launch.args(["--permission-mode", "dontAsk", "--tools", "Read,Grep,Glob"]),
        Some(_) => launch.args(["--permission-mode", "acceptEdits", "--tools", "Read,Grep,Glob,Edit,Write,Bash"]),
    };
    // Pass the settings in a file, because `env` can contain a key.
    let settings = settings(run.host, allowed.unwrap_or_default());
    launch.option("--settings", run.prepared_run.provide("settings.json", &settings.to_string())?);
    let instructions = run.instructions();
    if !instructions.is_empty() {
        launch.option("--append-system-prompt-file", run.prepared_run.provide("instructions.md", &instructions)?);
    }
    for folder in run.readable() {
        launch.option("--add-dir", folder);
    }
    if let Some(schema) = verdict::schema(run.ask.request.role, false) {
        launch.option("--json-schema", schema.to_string());
    }
    if let Some(model) = run.model() {
        launch.option("--model", model);
    }
    if let Some(budget) = run.ask.budget_usd {
        launch.option("--max-budget-usd", budget.to_string());
    }
    if let Some(conversation) = run.ask.resume {
        launch.option("--resume", &conversation.id);
    }
    launch.args(&run.ask.request.spec.args).env("DISABLE_AUTOUPDATER", "1").env("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1");
    if run.ask.request.sandbox_policy.network.is_limited() {
        launch.env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");
    }
    launch.input = run.prompt();
    Ok(())
}

/// Builds the settings for a run. `--restricted` skips the user's settings, so the needed ones are copied here.
fn settings(host: &Host, allow: Vec<String>) -> Value {
    let user = state_file(host, &STATE, "settings.json").and_then(|text| serde_json::from_str(&text).ok());
    let mut settings: Map<String, Value> = user.unwrap_or_default();
    let deny: Vec<_> = settings.get("permissions").iter().flat_map(|rules| items(&rules["deny"])).cloned().collect();
    settings.retain(|key, _| KEPT_SETTINGS.contains(&key.as_str()));
    settings.insert("permissions".to_owned(), json!({"allow": allow, "deny": deny}));
    settings.into()
}

fn read_event(event: &Value, transcript: &mut Transcript) {
    match (text(&event["type"]), text(&event["subtype"])) {
        ("system", "init") => transcript.session = event["session_id"].as_str().map(str::to_owned),
        ("system", "permission_denied") => transcript.denied(text(&event["tool_use_id"]), text(&event["message"])),
        ("system", "api_retry") => {
            transcript.retrying(Cause::of_status(event["error_status"].as_u64()), text(&event["error"]));
            if event["error_status"] == 401 && event["attempt"].as_u64() >= Some(REFUSALS) {
                transcript.give_up(Cause::LoggedOut, "the API refuses its credential");
            }
        }
        ("rate_limit_event", _) if event["rate_limit_info"]["status"] == "rejected" => {
            let seconds = event["rate_limit_info"]["resetsAt"].as_i64();
            transcript.resets_at = seconds.and_then(DateTime::from_timestamp_secs).map(Timestamp);
        }
        ("assistant", _) if event["error"].is_string() => read_error(event, transcript),
        ("assistant" | "user", _) => {
            items(&event["message"]["content"]).for_each(|block| read_block(event, block, transcript));
        }
        ("result", subtype) => read_result(event, subtype, transcript),
        _ => {}
    }
}

fn read_error(event: &Value, transcript: &mut Transcript) {
    let words = text(&event["message"]["content"][0]["text"]);
    match text(&event["error"]) {
        "authentication_failed" => transcript.failed(Cause::LoggedOut, words),
        "rate_limit" | "billing_error" => transcript.failed(Cause::UsageLimit, words),
        // It may recover, and its result says if it didn't.
        _ => transcript.note(words),
    }
}

fn read_block(event: &Value, block: &Value, transcript: &mut Transcript) {
    match (text(&block["type"]), text(&block["name"])) {
        ("text", _) if event["type"] == "assistant" => transcript.said(text(&block["text"])),
        ("tool_use", "StructuredOutput") => transcript.said(text(&block["input"]["report"])),
        ("tool_use", tool) => {
            let edits = block["input"]["file_path"].as_str().filter(|_| matches!(tool, "Edit" | "Write"));
            transcript.called(text(&block["id"]), tool, &block["input"], edits);
        }
        ("tool_result", _) => {
            let content = &block["content"];
            let output = content.as_str().unwrap_or_else(|| text(&content[0]["text"]));
            let id = text(&block["tool_use_id"]);
            match output.strip_prefix("<tool_use_error>Error: ").filter(|why| why.starts_with("No such tool")) {
                Some(why) => transcript.denied(id, why.trim_end_matches("</tool_use_error>")),
                None => transcript.returned(id, output, block["is_error"] == true),
            }
        }
        _ => {}
    }
}

fn read_result(event: &Value, subtype: &str, transcript: &mut Transcript) {
    let used = &event["usage"];
    let input = [&used["input_tokens"], &used["cache_creation_input_tokens"], &used["cache_read_input_tokens"]];
    transcript.usage = Usage {
        input_tokens: tokens(input),
        output_tokens: tokens([&used["output_tokens"]]),
        cost_usd: since(transcript.earlier_usage().cost_usd, event["total_cost_usd"].as_f64()),
    };
    transcript.structured = event.get("structured_output").filter(|value| value.is_object()).cloned();
    if event["is_error"] == false {
        return transcript.set_finished(true);
    }
    let cause = match subtype {
        "error_max_structured_output_retries" => Cause::NoVerdict,
        "error_max_budget_usd" => Cause::OverBudget,
        _ => Cause::of_status(event["api_error_status"].as_u64()),
    };
    transcript.failed(cause, event["result"].as_str().unwrap_or_else(|| text(&event["errors"][0])));
}
