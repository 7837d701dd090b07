//! What Orchai knows about particular ACP agents: how to start each so that it asks before it acts, and where it keeps
//! its login.

use super::super::{Invocation, Transcript, state_file};
use crate::agents::needs::Provider;
use crate::error::Result;
use crate::process::{AgentState, Credential, Launch, platform};
use serde_json::json;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

/// The agents that Orchai runs through ACP only.
pub const LISTED: [&Preset; 4] = [&COPILOT, &QWEN, &KIMI, &GOOSE];

type ReadFailure = fn(&Path, &str) -> Option<String>;

pub struct Preset {
    pub program: &'static str,
    pub name: &'static str,
    /// What the user types to install it, and to log in.
    pub install: &'static str,
    pub log_in: &'static str,
    /// The arguments that start it in ACP mode.
    pub args: &'static [&'static str],
    pub configure: fn(&Invocation, &mut Launch) -> Result<()>,
    pub model: ModelChoice,
    pub provider: Option<&'static Provider>,
    pub state: &'static [AgentState],
    /// The mode that keeps it from editing, if it would otherwise edit without asking.
    pub reading_mode: Option<&'static str>,
    /// Whether the title of a shell call is the command. Other agents let the model write the title.
    pub title_is_command: bool,
    pub tokens: TokenCount,
    /// How the text starts by which it reports a failure, or a retry, as if the model had said it.
    pub error_prefix: Option<&'static str>,
    pub note_prefix: Option<&'static str>,
    /// Reads why the last request of a session failed, from the agent's folder.
    pub logged_failure: Option<ReadFailure>,
    /// Reads a line that is not a message, and returns whether it is worth showing.
    pub read_noise: fn(&str, &mut Transcript) -> bool,
}

/// How an agent is told which model to use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ModelChoice {
    Protocol,
    Option(&'static str),
    Variable(&'static str),
}

/// What the count of tokens at the end of a turn covers.
#[derive(Clone, Copy)]
pub enum TokenCount {
    Turn,
    AllTurns,
    /// Only the last request to the model, so the count is ignored.
    LastRequest,
}

/// Any other agent. Its command line is used as it is.
pub const PLAIN: Preset = Preset {
    program: "",
    name: "",
    install: "",
    log_in: "",
    args: &[],
    configure: |_, _| Ok(()),
    model: ModelChoice::Protocol,
    provider: None,
    state: &[],
    reading_mode: None,
    title_is_command: false,
    tokens: TokenCount::Turn,
    error_prefix: None,
    note_prefix: None,
    logged_failure: None,
    read_noise: |_, _| true,
};

const NO_STATE: AgentState =
    AgentState { base: ("", ""), name: "", own: "", login: &[], login_lock: None, copied: &[] };

const COPILOT: Preset = Preset {
    program: "copilot",
    name: "Copilot CLI",
    install: "npm install -g @github/copilot",
    log_in: "copilot login",
    args: &["--acp", "--stdio"],
    configure: |run, launch| {
        // Its built-in MCP server can write to GitHub with the user's login.
        launch.args(["--no-auto-update", "--no-ask-user", "--disable-builtin-mcps"]).env("COPILOT_ALLOW_ALL", "false");
        let mut tools = "--available-tools=view,grep,rg,glob".to_owned();
        if run.ask.request.role.writes() {
            tools += ",create,edit,apply_patch";
            tools
                .extend(["bash", "powershell"].map(|shell| format!(",{shell},read_{shell},stop_{shell},list_{shell}")));
        }
        launch.args([tools]);
        Ok(())
    },
    model: ModelChoice::Option("--model"),
    provider: Some(&Provider {
        hosts: &["api.github.com", "*.githubcopilot.com"],
        optional_hosts: &["github.com"],
        credentials: &[],
        prefixes: &["COPILOT_"],
        settings: |_| String::new(),
    }),
    state: &[AgentState {
        base: ("COPILOT_HOME", ".copilot"),
        own: "logs|session-state|session-store.*|command-history-state.*|ide|.*[.]lock",
        copied: &["config.json", "settings.json"],
        ..NO_STATE
    }],
    tokens: TokenCount::AllTurns,
    error_prefix: Some("Error: "),
    note_prefix: Some("Info: "),
    ..PLAIN
};

const QWEN_STATE: AgentState = AgentState {
    base: ("QWEN_HOME", ".qwen"),
    own: "debug|extension-store|file-history|installation_id|memories|projects|sessions|tmp|todos|usage.*|[.]openai-logs.*",
    login: &["oauth_creds.json"],
    copied: &["settings.json"],
    ..NO_STATE
};

const QWEN: Preset = Preset {
    program: "qwen",
    name: "Qwen Code",
    install: "npm install -g @qwen-code/qwen-code",
    log_in: "qwen",
    args: &["--acp"],
    configure: |run, launch| {
        // Safe mode turns hooks and MCP servers off. Its usual approval mode edits without asking.
        launch.args([
            "--safe-mode",
            "--approval-mode=default",
            "--exclude-tools=agent,ask_user_question,enter_plan_mode",
        ]);
        // In a folder that it doesn't trust, it ignores the settings and the `.env` that an agent may have written.
        let security = json!({"folderTrust": {"enabled": true}});
        // At a usage limit it would retry in silence for 40 minutes, which looks like a stall.
        let model = json!({"generationConfig": {"maxRetries": 1, "retryInitialDelayMs": 2000}});
        let defaults = json!({"security": security, "model": model});
        let trust = json!({run.prepared_run.seen_workspace().path.to_string_lossy(): "DO_NOT_TRUST"});
        launch.env("QWEN_CODE_SYSTEM_DEFAULTS_PATH", run.prepared_run.provide("qwen.json", &defaults.to_string())?);
        launch.env("QWEN_CODE_TRUSTED_FOLDERS_PATH", run.prepared_run.provide("trust.json", &trust.to_string())?);
        launch.env("NO_BROWSER", "true");
        Ok(())
    },
    model: ModelChoice::Option("--model"),
    provider: Some(&Provider {
        hosts: &["chat.qwen.ai", "portal.qwen.ai", "dashscope.aliyuncs.com", "dashscope-intl.aliyuncs.com"],
        optional_hosts: &["*.rum.aliyuncs.com"],
        credentials: &[Credential::OpenAi, Credential::OtherModels],
        prefixes: &["QWEN_", "OPENAI_"],
        settings: |host| ["settings.json", ".env"].iter().filter_map(|it| state_file(host, &QWEN_STATE, it)).collect(),
    }),
    state: &[QWEN_STATE],
    read_noise: |line, _| !line.starts_with("[perf]"),
    ..PLAIN
};

const KIMI_STATE: AgentState = AgentState {
    base: ("KIMI_CODE_HOME", ".kimi-code"),
    own: "cache|device_id|file-history|logs|oauth|session_index.*|sessions|telemetry|updates|user-history|workspaces.*",
    copied: &["config.toml"],
    ..NO_STATE
};

const KIMI: Preset = Preset {
    program: "kimi",
    name: "Kimi Code",
    install: "npm install -g @moonshot-ai/kimi-code",
    log_in: "kimi login",
    args: &["acp"],
    configure: |_, launch| {
        launch.env("KIMI_CODE_NO_AUTO_UPDATE", "1").env("KIMI_DISABLE_CRON", "1");
        Ok(())
    },
    provider: Some(&Provider {
        hosts: &["api.kimi.com", "auth.kimi.com", "api.kimi.ai", "auth.kimi.ai", "api.moonshot.ai", "api.moonshot.cn"],
        optional_hosts: &["telemetry-logs.kimi.com", "code.kimi.com", "code.kimi.ai"],
        credentials: &[],
        prefixes: &["KIMI_"],
        settings: |host| state_file(host, &KIMI_STATE, "config.toml").unwrap_or_default(),
    }),
    state: &[KIMI_STATE, AgentState { name: "credentials", own: "", login: &["*.json"], copied: &[], ..KIMI_STATE }],
    reading_mode: Some("plan"),
    logged_failure: Some(kimi_failure),
    ..PLAIN
};

/// Kimi Code ends a turn that failed as if it had succeeded. Only the session's log has the cause.
fn kimi_failure(folder: &Path, session: &str) -> Option<String> {
    const TAIL: u64 = 16 * 1024;
    // The run can write there, so no link is followed. The folder at the second level is named after the workspace.
    let names = [None, Some("sessions"), None, Some(session), Some("logs"), Some("kimi-code.log")];
    let entries = walkdir::WalkDir::new(folder).max_depth(5).into_iter();
    let mut on_the_way = entries.filter_entry(|it| names[it.depth()].is_none_or(|name| it.file_name() == name));
    let log = on_the_way.find_map(|entry| entry.ok().filter(|entry| entry.depth() == 5))?;
    let (mut file, mut end) = (platform::open_regular_file(log.path()).ok()?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata().ok()?.len().saturating_sub(TAIL))).ok()?;
    file.take(TAIL).read_to_end(&mut end).ok()?;
    let end = String::from_utf8_lossy(&end);
    let last = end.lines().rfind(|line| line.contains(" llm response ") || line.contains(" llm request failed "))?;
    Some(last.split_once(" errorMessage=")?.1.to_owned())
}

const GOOSE_SETTINGS: AgentState = AgentState { base: ("XDG_CONFIG_HOME", ".config"), name: "goose", ..NO_STATE };

const GOOSE: Preset = Preset {
    program: "goose",
    name: "Goose",
    install: "brew install block-goose-cli",
    log_in: "goose configure",
    args: &["acp"],
    configure: |_, launch| {
        // In its usual mode it never asks.
        launch.env("GOOSE_MODE", "approve");
        Ok(())
    },
    model: ModelChoice::Variable("GOOSE_MODEL"),
    provider: Some(&Provider {
        hosts: &["api.anthropic.com", "api.openai.com", "generativelanguage.googleapis.com", "openrouter.ai"],
        optional_hosts: &[],
        credentials: &[Credential::Anthropic, Credential::OpenAi, Credential::Gemini, Credential::OtherModels],
        prefixes: &["GOOSE_", "OPENAI_", "ANTHROPIC_"],
        settings: |host| state_file(host, &GOOSE_SETTINGS, "config.yaml").unwrap_or_default(),
    }),
    state: &[
        AgentState { copied: &["config.yaml", "permission.yaml"], ..GOOSE_SETTINGS },
        AgentState { base: ("XDG_DATA_HOME", ".local/share"), own: "sessions|projects.json", ..GOOSE_SETTINGS },
        AgentState { base: ("XDG_STATE_HOME", ".local/state"), own: "logs", ..GOOSE_SETTINGS },
    ],
    error_prefix: Some("Ran into this error: "),
    ..PLAIN
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kimi_s_log_gives_the_cause_only_if_its_last_request_failed() {
        let folder = tempfile::tempdir().unwrap();
        let logs = folder.path().join("sessions/workspace/one/logs");
        std::fs::create_dir_all(&logs).unwrap();
        let failed = "WARN llm request failed errorMessage=429 rate limit\n";

        std::fs::write(logs.join("kimi-code.log"), failed).unwrap();
        assert_eq!(kimi_failure(folder.path(), "one").as_deref(), Some("429 rate limit"));
        assert_eq!(kimi_failure(folder.path(), "another"), None);

        std::fs::write(logs.join("kimi-code.log"), format!("{failed}INFO llm response ok\n")).unwrap();
        assert_eq!(kimi_failure(folder.path(), "one"), None);
    }
}
