//! The file that a user attaches to a bug report.
//!
//! It is built from what is known to be harmless, never by filtering: numbers, switches, error codes, and sentences
//! about the machine. Anything that a user, a ticket or an agent wrote stays out, since it may contain a secret.

use super::Api;
use crate::agents;
use crate::error::{Error, ErrorCode, Result};
use crate::host::Host;
use crate::model::{Check, Finding, FindingState, Timestamp};
use crate::process::platform;
use crate::secrets::{HIDDEN, hide_tokens};
use crate::store::{backups, projects, queue, settings, steps};
use serde::Serialize;
use serde_json::Value;

const ERRORS_SHOWN: u32 = 30;

impl Api {
    /// Writes the report in Markdown. `api` is None when the database can't be opened.
    pub fn bug_report(host: &Host, api: Option<&Self>, findings: &[Finding]) -> String {
        let agents: Vec<_> = agents::known_agents(host).into_iter().map(|agent| agent.command).collect();
        let versions = format!(
            "- Orchai {}\n- System: {} on {}\n- SQLite {}\n- Database backups: {}\n",
            env!("CARGO_PKG_VERSION"),
            std::env::consts::OS,
            std::env::consts::ARCH,
            rusqlite::version(),
            backups::list(&host.data_dir).len(),
        );
        let checks: String = findings.iter().map(|finding| describe_finding(finding, &agents)).collect();
        let stored = match api.map(|api| api.describe_stored(&agents)) {
            Some(Ok(stored)) => stored,
            Some(Err(_)) | None => "The database could not be read.\n".to_owned(),
        };
        let report = format!("# Orchai bug report\n\n## Versions\n\n{versions}\n## Checks\n\n{checks}\n{stored}");
        let home = platform::home(host).filter(|home| home.parent().is_some());
        hide_tokens(&home.map_or(report.clone(), |home| report.replace(&*home.to_string_lossy(), "~")))
    }

    fn describe_stored(&self, agents: &[String]) -> Result<String> {
        self.cx.store.read(|db| {
            let mut text = format!("## Settings\n\n{}", without_text(&settings::general(db)?, agents)?);
            for (number, project) in (1_u32..).zip(projects::list(db)?) {
                text += &format!("\n## Project {number}\n\n{}", without_text(&project.settings, agents)?);
            }
            text += "\n## Pauses\n\n";
            for pause in queue::pauses(db, Timestamp::now())? {
                let pause = serde_json::to_value(pause).map_err(Error::internal)?;
                let words = [&pause["reason"], &pause["error"]["code"]].map(|word| word.as_str().unwrap_or_default());
                text += &format!("- {}\n", words.join(" ").trim_end());
            }
            text += "\n## Recent errors\n\n";
            for step in steps::latest_errors(db, ERRORS_SHOWN)? {
                let Some(error) = &step.error else { continue };
                let agent = step.agent.as_ref().map(|agent| format!(", {}", agent_name(agent, agents)));
                let (at, kind, agent) = (step.started_at, step.kind, agent.unwrap_or_default());
                text += &format!("- {at}, {kind} step{agent}: {}\n", describe_error(error));
            }
            Ok(text)
        })
    }
}

fn agent_name<'a>(command: &'a str, known: &[String]) -> &'a str {
    if known.iter().any(|agent| agent == command) { command } else { "custom agent" }
}

fn describe_finding(Finding { check, subject, state, detail, .. }: &Finding, agents: &[String]) -> String {
    let agent = subject.as_deref().filter(|_| *check == Check::Agent);
    let is_about_the_machine = match agent {
        // A failure quotes what the program printed.
        Some(agent) => *state == FindingState::Ok && agents.iter().any(|known| known == agent),
        None => matches!(check, Check::Git | Check::Sandbox | Check::Notifications | Check::Database),
    };
    let name = agent.map_or_else(|| check.to_string(), |agent| agent_name(agent, agents).to_owned());
    format!("- {name}: {state}. {}\n", if is_about_the_machine { detail.english() } else { "" })
}

fn describe_error(error: &Error) -> String {
    let code = serde_json::to_value(error.code).unwrap_or_default();
    let is_about_the_machine = matches!(error.code, ErrorCode::Database | ErrorCode::GitUnavailable);
    format!(
        "{}. {}",
        code.as_str().unwrap_or_default(),
        if is_about_the_machine { error.message.english() } else { "" }
    )
}

/// `settings` as a block of JSON, with every text hidden but the names of known agents.
fn without_text(settings: &impl Serialize, agents: &[String]) -> Result<String> {
    fn hide(value: &mut Value, agents: &[String]) {
        match value {
            Value::String(text) if !text.is_empty() && !agents.contains(text) => *text = HIDDEN.to_owned(),
            Value::Array(items) => items.iter_mut().for_each(|item| hide(item, agents)),
            Value::Object(fields) => fields.values_mut().for_each(|field| hide(field, agents)),
            Value::String(_) | Value::Null | Value::Bool(_) | Value::Number(_) => {}
        }
    }
    let mut value = serde_json::to_value(settings).map_err(Error::internal)?;
    hide(&mut value, agents);
    Ok(format!("```json\n{value:#}\n```\n"))
}
