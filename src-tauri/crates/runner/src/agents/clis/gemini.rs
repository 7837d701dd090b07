//! The adapter for Gemini CLI.

use super::acp::{ModelChoice, PLAIN, Preset};
use super::cause::{Cause, reset_time};
use super::transcript::Transcript;
use super::{Cli, Invocation, Shell, from_millis, has_any, state_file, state_json, text, tokens};
use crate::agents::needs::Provider;
use crate::error::{Error, ErrorCode, Result};
use crate::host::Host;
use crate::message::msg;
use crate::model::Usage;
use crate::process::{AgentState, Credential, Launch, Reply};
use regex::Regex;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::sync::LazyLock;

pub const CLI: Cli = Cli {
    program: "gemini",
    name: "Gemini CLI",
    package: "@google/gemini-cli",
    tested: "0.72.0",
    help: &["--help"],
    options: &["stream-json", "--skip-trust", "--policy", "--resume", "--include-directories"],
    log_in: "gemini",
    login_status: &[],
    is_logged_in,
    key_helper: |_| None,
    login_expiry: |host| from_millis(&state_json(host, &STATE, "oauth_creds.json")["expiry_date"]),
    provider: Provider {
        hosts: &[
            "generativelanguage.googleapis.com",
            "cloudcode-pa.googleapis.com",
            "oauth2.googleapis.com",
            "www.googleapis.com",
        ],
        optional_hosts: &["play.googleapis.com"],
        credentials: &[Credential::Gemini],
        prefixes: &["GEMINI_", "GOOGLE_GEMINI_", "GOOGLE_GENAI_", "GOOGLE_VERTEX_", "CODE_ASSIST_"],
        settings: |host| ["settings.json", ".env"].iter().filter_map(|name| state_file(host, &STATE, name)).collect(),
    },
    state: &[STATE],
    structured: false,
    command,
    read_event,
    read_noise,
    // An HTTP status comes back as the exit code, modulo 256.
    exit_causes: &[(41, Cause::LoggedOut), (401 % 256, Cause::LoggedOut), (429 % 256, Cause::UsageLimit)],
};

pub const ACP: Preset = Preset {
    program: CLI.program,
    name: CLI.name,
    install: "npm install -g @google/gemini-cli",
    log_in: CLI.log_in,
    args: &["--acp"],
    configure: |run, launch| {
        let asks = rule(&[&EDITING_TOOLS[..], &["run_shell_command"]].concat(), "ask_user");
        configure(run, launch, &(policy(&Shell::Nothing) + &asks))
    },
    model: ModelChoice::Option("--model"),
    provider: Some(&CLI.provider),
    state: CLI.state,
    title_is_command: true,
    read_noise,
    ..PLAIN
};

const STATE: AgentState = AgentState {
    base: ("GEMINI_CLI_HOME", ""),
    name: ".gemini",
    own: "history|installation_id|projects.json.*|state.json|tmp",
    login: &["oauth_creds.json", "google_accounts.json", "gemini-credentials.json"],
    login_lock: None,
    copied: &["settings.json"],
};

const READING_TOOLS: [&str; 4] = ["read_file", "list_directory", "glob", "grep_search"];
const EDITING_TOOLS: [&str; 2] = ["write_file", "replace"];

fn is_logged_in(host: &Host, _: Option<&Reply>) -> Option<bool> {
    let has_file = |name| state_file(host, &STATE, name).is_some();
    if has_any(host, &["GEMINI_API_KEY", "GOOGLE_API_KEY"]) || has_file("oauth_creds.json") {
        return Some(true);
    }
    let has_method = state_file(host, &STATE, "settings.json").is_some_and(|text| text.contains("selectedType"));
    let may_have =
        has_method || has_file(".env") || has_any(host, &["GOOGLE_GENAI_USE_VERTEXAI", "GOOGLE_GENAI_USE_GCA"]);
    (!may_have).then_some(false)
}

fn command(run: &Invocation, launch: &mut Launch) -> Result<()> {
    launch.args(["--output-format", "stream-json"]);
    configure(run, launch, &policy(&run.shell()))?;
    if let Some(model) = run.model() {
        launch.option("--model", model);
    }
    if let Some(conversation) = run.ask.resume {
        launch.option("--resume", &conversation.id);
    }
    launch.args(&run.ask.request.spec.args).input = without_mentions(run.instructed_prompt());
    Ok(())
}

fn configure(run: &Invocation, launch: &mut Launch, policy: &str) -> Result<()> {
    // The variable keeps the repository's hooks and servers off, even if the user trusts it. The option lets it start.
    launch.args(["--skip-trust"]).env("GEMINI_CLI_TRUST_WORKSPACE", "false");
    launch.option("--policy", run.prepared_run.provide("policy.toml", policy)?);
    for folder in run.readable() {
        launch.option("--include-directories", folder);
    }
    // Without this, it would wait for a browser when the login has expired.
    launch.env("NO_BROWSER", "true");
    ignore_workspace_variables(run, launch)
}

/// Stops a `.env` file in the workspace from changing Gemini's behaviour. Gemini loads the first `.gemini/.env` or
/// `.env` that it finds, from the workspace upwards, and an agent may have written it. It doesn't override a variable
/// that is already set, so each risky one is set here, to the user's own value or to an empty one.
fn ignore_workspace_variables(run: &Invocation, launch: &mut Launch) -> Result<()> {
    const LARGEST: u64 = 1 << 20;
    static NAME: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"([\w.-]+)\s*[=:]").expect("a valid pattern"));
    // The other variables of a plain `.env` are the project's, whose tests would not load them if they were set.
    static STEERS_GEMINI: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)^(GEMINI_|GOOGLE_|CODE_ASSIST_|OTEL_|OTLP_|SANDBOX|SSL_|LD_|NODE_(OPTIONS|EXTRA|TLS))|_PROXY$")
            .expect("a valid pattern")
    });
    let mut variables = BTreeMap::new();
    for file in [".gemini/.env", ".env"] {
        let path = run.ask.request.sandbox_policy.workspace.path.join(file);
        let Ok(found) = path.metadata() else { continue };
        if !found.is_dir() && (!found.is_file() || found.len() > LARGEST) {
            let message = msg!("gemini-bad-file", file);
            return Err(Error::new(ErrorCode::AgentFailed, message, msg!("gemini-bad-file-hint")));
        }
        let text = String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default()).into_owned();
        let names = NAME.captures_iter(&text).map(|found| found[1].to_owned());
        variables.extend(
            names.filter(|name| file != ".env" || STEERS_GEMINI.is_match(name)).map(|name| (name, String::new())),
        );
        // That file would also take the place of the user's own.
        let own = state_file(run.host, &STATE, ".env").unwrap_or_default();
        variables.extend(dotenvy::from_read_iter(own.as_bytes()).flatten());
    }
    for (name, value) in variables.into_iter().filter(|(name, _)| run.host.var(name).is_none()) {
        if launch.env.get(&name).is_none() {
            launch.env(&name, value);
        }
    }
    Ok(())
}

/// Escapes each `@word` in a prompt. Gemini reads any, such as `@param` or an email address, as a file name, and
/// rewrites the text around it.
fn without_mentions(prompt: String) -> String {
    if !prompt.contains('@') {
        return prompt;
    }
    format!("In this message each at sign has an extra backslash before it.\n\n{}", prompt.replace('@', "\\@"))
}

/// Builds the tool policy for a role. Plan mode is not enough for read-only roles, because the model can leave it when
/// there is no user to ask.
fn policy(shell: &Shell) -> String {
    let allow = |tools: &[&str]| rule(tools, "allow");
    let reading =
        "[[rule]]\ntoolName = \"*\"\ndecision = \"deny\"\npriority = 900\n".to_owned() + &allow(&READING_TOOLS);
    let limit = match shell {
        Shell::Nothing => return reading,
        Shell::Listed(prefixes) => format!("commandPrefix = {}\n", json!(prefixes)),
        Shell::Anything => String::new(),
    };
    let commands = "[[rule]]\ntoolName = \"run_shell_command\"\ndecision = \"allow\"\npriority = 950\n";
    format!("{reading}{}{commands}allowRedirection = true\n{limit}", allow(&EDITING_TOOLS))
}

fn rule(tools: &[&str], decision: &str) -> String {
    // JSON's strings and lists are TOML's too.
    format!("[[rule]]\ntoolName = {}\ndecision = \"{decision}\"\npriority = 950\n", json!(tools))
}

fn read_event(event: &Value, transcript: &mut Transcript) {
    if event["type"] == "message" && event["role"] == "assistant" {
        return transcript.saying(text(&event["content"]));
    }
    transcript.end_message();
    let (id, error) = (text(&event["tool_id"]), text(&event["error"]["message"]));
    match text(&event["type"]) {
        "init" => transcript.session = event["session_id"].as_str().map(str::to_owned),
        "tool_use" => {
            let (tool, input) = (text(&event["tool_name"]), &event["parameters"]);
            transcript.called(id, tool, input, input["file_path"].as_str().filter(|_| EDITING_TOOLS.contains(&tool)));
        }
        "tool_result" => match text(&event["error"]["type"]) {
            "policy_violation" | "tool_not_registered" => transcript.denied(id, error),
            _ => transcript.returned(id, event["output"].as_str().unwrap_or(error), event["status"] != "success"),
        },
        "error" if event["severity"] == "error" => transcript.failed(Cause::Other, text(&event["message"])),
        "error" => transcript.note(text(&event["message"])),
        "result" => {
            let (input, output) = (&event["stats"]["input_tokens"], &event["stats"]["output_tokens"]);
            transcript.usage = Usage { input_tokens: tokens([input]), output_tokens: tokens([output]), cost_usd: None };
            if event["status"] == "success" {
                return transcript.set_finished(true);
            }
            transcript.resets_at = reset_time(error);
            // Google refuses a wrong key with a 400.
            let cause = if error.contains("API key not valid") { Cause::LoggedOut } else { Cause::Other };
            transcript.failed(cause, error.lines().next().unwrap_or_default());
        }
        _ => {}
    }
}

fn read_noise(line: &str, transcript: &mut Transcript) -> bool {
    if let Some((attempt, _)) = line.split_once(". Retrying") {
        let status = attempt.rsplit(' ').next().and_then(|status| status.parse().ok());
        transcript.retrying(Cause::of_status(status), attempt);
        return false;
    }
    let idle = ["Warning: 256-color", "Warning: True color", "Ripgrep is not", "Error executing tool", "at "];
    !idle.iter().any(|start| line.trim_start().starts_with(start))
}
