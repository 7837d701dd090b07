//! The adapter for Codex.

use super::cause::Cause;
use super::transcript::Transcript;
use super::{Cli, Invocation, has_any, items, since, state_file, state_json, text, tokens};
use crate::agents::needs::Provider;
use crate::agents::verdict;
use crate::error::Result;
use crate::host::Host;
use crate::model::{Timestamp, Usage};
use crate::process::{AgentState, Credential, Launch, Reply, shared_caches};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use chrono::{DateTime, Local, NaiveDateTime, NaiveTime, TimeDelta, TimeZone, Utc};
use serde_json::{Value, json};

pub const CLI: Cli = Cli {
    program: "codex",
    name: "Codex",
    package: "@openai/codex",
    tested: "0.177.3",
    help: &["exec", "--help"],
    options: &["--json", "--ignore-rules", "--output-schema", "--add-dir", "resume"],
    log_in: "codex login",
    login_status: &["login", "status"],
    is_logged_in,
    key_helper: |_| None,
    login_expiry,
    provider: Provider {
        hosts: &["api.openai.com", "chatgpt.com", "auth.openai.com"],
        optional_hosts: &["*.chatgpt.com", "*.openai.com", "*.sentry.io"],
        credentials: &[Credential::OpenAi],
        prefixes: &["OPENAI_", "CODEX_"],
        settings: |host| state_file(host, &STATE, "config.toml").unwrap_or_default(),
    },
    state: &[STATE],
    structured: true,
    command,
    read_event,
    read_noise,
    exit_causes: &[],
};

const STATE: AgentState = AgentState {
    base: ("CODEX_HOME", ".codex"),
    name: "",
    own: ".*[.]sqlite.*|.*[.]jsonl|.*locks?|.*_migration|[.]?tmp|.*sessions|cache|installation_id|log|memories|\
          models_cache.json|shell_snapshots|version.json",
    login: &["auth.json"],
    login_lock: None,
    copied: &[],
};

fn is_logged_in(host: &Host, status: Option<&Reply>) -> Option<bool> {
    if status?.succeeded() || has_any(host, &["CODEX_API_KEY"]) {
        return Some(true);
    }
    // A gateway's key is named in the settings, and `login status` doesn't look at it.
    let has_gateway = state_file(host, &STATE, "config.toml").is_some_and(|text| text.contains("model_provider"));
    (!has_gateway).then_some(false)
}

/// Returns when the login expires. The access token usually says so. If it doesn't, Codex renews it after eight days.
fn login_expiry(host: &Host) -> Option<DateTime<Utc>> {
    let login = state_json(host, &STATE, "auth.json");
    let token = login["tokens"]["access_token"].as_str()?;
    let claims = token.split('.').nth(1).and_then(|claims| BASE64_URL_SAFE_NO_PAD.decode(claims).ok());
    let expiry = claims.and_then(|claims| serde_json::from_slice::<Value>(&claims).ok()?["exp"].as_i64());
    let by_age = || text(&login["last_refresh"]).parse::<DateTime<Utc>>().ok()?.checked_add_signed(TimeDelta::days(8));
    expiry.and_then(DateTime::from_timestamp_secs).or_else(by_age)
}

fn command(run: &Invocation, launch: &mut Launch) -> Result<()> {
    let request = run.ask.request;
    let extra = run.extra_args("exec");
    // One of the user's allow rules would run its command outside Codex's sandbox.
    launch.args(["exec", "--json", "--ignore-rules", "-c", "approval_policy=\"never\""]);
    // A trusted repository may start servers of its own choosing.
    let workspace = &request.sandbox_policy.workspace;
    let distrusted = [&workspace.repository, &workspace.path]
        .map(|path| format!("{}={{trust_level=\"untrusted\"}}", json!(path.to_string_lossy())));
    launch.option("-c", format!("projects={{{}}}", distrusted.join(",")));
    // Codex refuses a second choice of sandbox.
    let chooses_sandbox =
        |arg: &String| ["-s", "--sandbox", "--yolo", "--dangerously-"].iter().any(|o| arg.starts_with(o));
    if !extra.iter().any(chooses_sandbox) {
        confine(run, launch);
    }
    if let Some(schema) = verdict::schema(request.role, true) {
        launch.option("--output-schema", run.prepared_run.provide("schema.json", &schema.to_string())?);
    }
    if let Some(model) = run.model() {
        launch.option("--model", model);
    }
    launch.args(extra);
    if let Some(conversation) = run.ask.resume {
        launch.option("resume", &conversation.id);
    }
    launch.args(["-"]).input = run.instructed_prompt();
    Ok(())
}

fn confine(run: &Invocation, launch: &mut Launch) {
    let request = run.ask.request;
    if run.prepared_run.is_confined() {
        // Many systems allow no sandbox inside another, and Codex would then fail every command.
        launch.option("--sandbox", "danger-full-access");
    } else if request.role.writes() {
        launch.option("--sandbox", "workspace-write").option("-c", "sandbox_workspace_write.network_access=true");
        for folder in shared_caches(run.host).into_iter().chain(request.sandbox_policy.extra_paths(run.host)) {
            launch.option("--add-dir", folder);
        }
    } else {
        launch.option("--sandbox", "read-only");
    }
}

fn read_event(event: &Value, transcript: &mut Transcript) {
    let item = &event["item"];
    let id = text(&item["id"]);
    match (text(&event["type"]), text(&item["type"])) {
        ("thread.started", _) => transcript.session = event["thread_id"].as_str().map(str::to_owned),
        ("item.started", "command_execution") => transcript.called(id, "shell", item, None),
        ("item.started", "mcp_tool_call") => transcript.called(id, text(&item["tool"]), &item["arguments"], None),
        ("item.completed", "command_execution" | "mcp_tool_call") => {
            let (output, failed) = (text(&item["aggregated_output"]), item["status"] != "completed");
            transcript.returned(id, output, failed);
            if failed && output.starts_with("bwrap: ") && output.contains("namespace") {
                transcript.give_up(Cause::NoSandbox, output);
            }
        }
        ("item.completed", "file_change") => {
            for path in items(&item["changes"]).map(|change| text(&change["path"])) {
                if item["status"] == "completed" {
                    transcript.edited(path);
                } else {
                    transcript.denied("apply_patch", &format!("Could not write {path}"));
                }
            }
        }
        ("item.completed", "agent_message") => read_message(text(&item["text"]), transcript),
        ("item.completed", "error") => transcript.note(text(&item["message"])),
        // Also sent for a retry, so it is not the end.
        ("error", _) => transcript.note(text(&event["message"])),
        ("turn.completed", _) => {
            let earlier = transcript.earlier_usage();
            transcript.usage = Usage {
                input_tokens: since(earlier.input_tokens, tokens([&event["usage"]["input_tokens"]])),
                output_tokens: since(earlier.output_tokens, tokens([&event["usage"]["output_tokens"]])),
                cost_usd: None,
            };
            transcript.set_finished(true);
        }
        ("turn.failed", _) => read_failure(text(&event["error"]["message"]), transcript),
        _ => {}
    }
}

/// The schema is only a request to the model, which may answer in prose anyway.
fn read_message(message: &str, transcript: &mut Transcript) {
    let answer = serde_json::from_str::<Value>(message).ok().filter(Value::is_object);
    let prose = answer.as_ref().and_then(|answer| answer["report"].as_str().or(answer["summary"].as_str()));
    transcript.said(prose.unwrap_or(message));
    transcript.structured = answer;
}

/// Finds the cause of a failure in Codex's message. Codex gives no error codes.
fn read_failure(words: &str, transcript: &mut Transcript) {
    let mentions = |phrases: &[&str]| phrases.iter().any(|phrase| words.to_lowercase().contains(phrase));
    if mentions(&["usage limit", "429 too many", "quota exceeded", "out of credits"]) {
        transcript.resets_at = reset_time(words, &Local::now());
        transcript.failed(Cause::UsageLimit, words);
    } else if mentions(&["401 unauthorized", "sign in again", "missing environment variable"]) {
        transcript.failed(Cause::LoggedOut, words);
    } else {
        transcript.failed(Cause::Other, words);
    }
}

/// Reads "try again at 8:27 PM." or "try again at Dec 28th, 2026 8:27 PM.", which are in local time.
fn reset_time<Zone: TimeZone>(words: &str, now: &DateTime<Zone>) -> Option<Timestamp> {
    let when = words.rsplit_once("again at ")?.1.trim().trim_end_matches('.');
    let when = ["st,", "nd,", "rd,", "th,"].iter().fold(when.to_owned(), |when, ordinal| when.replace(ordinal, ","));
    let today = || NaiveTime::parse_from_str(&when, "%I:%M %p").map(|time| now.date_naive().and_time(time));
    let local = NaiveDateTime::parse_from_str(&when, "%b %d, %Y %I:%M %p").or_else(|_| today()).ok()?;
    // The seconds were cut off.
    Some(Timestamp(now.timezone().from_local_datetime(&local).latest()?.to_utc() + TimeDelta::minutes(1)))
}

/// Reads a line that is not an event. A refused patch is reported only there.
fn read_noise(line: &str, transcript: &mut Transcript) -> bool {
    let refusal = line.split_once("patch rejected: ");
    refusal.inspect(|(_, why)| transcript.denied("apply_patch", why)).is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reset_time_is_read_in_the_local_zone() {
        let now = DateTime::parse_from_rfc3339("2026-12-25T18:27:00+01:00").unwrap();
        let read = |words| reset_time(words, &now).map(|time| time.to_string());
        assert_eq!(read("Try again at 8:27 PM.").unwrap(), "2026-12-25T19:28:00.000Z");
        assert_eq!(read("or try again at Jan 1st, 2027 12:05 AM.").unwrap(), "2026-12-31T23:06:00.000Z");
        assert_eq!(read("Try again later."), None);
    }
}
