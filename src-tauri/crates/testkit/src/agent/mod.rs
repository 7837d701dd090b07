//! A scripted agent: a real program that speaks the protocol of custom agents, with a script for each role.
//!
//! A [`Script`] is data, which the program `scripted-agent` performs in the same way on every system. A test that only
//! runs on Unix may give shell lines instead.

mod perform;
mod script;

pub use perform::perform;
pub use script::*;

use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// The exit code for a role that has no script.
const NO_SCRIPT: i32 = 64;

pub struct ScriptedAgent {
    roles: BTreeMap<&'static str, Script>,
}

impl ScriptedAgent {
    /// An analyst that asks for a fix, and a developer that runs `script`.
    pub fn developing(script: impl Into<Script>) -> Self {
        let script = script.into();
        let (report, verdict) = ("The bug is in app.txt.", json!({"verdict": "fix", "summary": "It needs a fix."}));
        let analyst = match script.as_shell() {
            Some(_) => Step::Shell(answer(report, &verdict)).into(),
            None => reply(report, &verdict),
        };
        Self { roles: BTreeMap::new() }.role("analyst", analyst).role("developer", script)
    }

    pub fn role(mut self, role: &'static str, script: impl Into<Script>) -> Self {
        self.roles.insert(role, script.into());
        self
    }

    /// The scripts are in the line, so they need no file that a sandbox could hide. If all of them are shell lines, the
    /// shell itself is the agent.
    pub fn command_line(&self) -> String {
        let case = |(role, script): (_, &Script)| Some(format!("{role})\n{}\n;;\n", script.as_shell()?));
        match self.roles.iter().map(case).collect::<Option<String>>() {
            Some(cases) => {
                let script = format!("prompt=$(cat)\ncase $ORCHAI_ROLE in\n{cases}*) exit {NO_SCRIPT};;\nesac");
                shell_words::join(["sh", "-c", &script])
            }
            None => command_line(&json!(self.roles)),
        }
    }
}

impl Script {
    /// The command line that performs this script whatever the role, for example as a filter of git's.
    pub fn command_line(&self) -> String {
        command_line(&json!({ ANY_ROLE: self }))
    }
}

const ANY_ROLE: &str = "*";

fn command_line(scripts: &Value) -> String {
    shell_words::join([program().to_str().unwrap(), &scripts.to_string()])
}

/// The path of `scripted-agent`. Cargo puts programs one folder above the tests.
pub fn program() -> PathBuf {
    let test = std::env::current_exe().unwrap();
    let path = test.ancestors().nth(2).unwrap().join("scripted-agent").with_extension(std::env::consts::EXE_EXTENSION);
    assert!(path.exists(), "{} is missing: run `cargo build` first", path.display());
    path
}

/// The shell line that prints a report and its verdict.
pub fn answer(report: &str, verdict: &Value) -> String {
    shell_words::join(["printf", "%s\\n", &with_verdict(report, verdict)])
}

fn with_verdict(report: &str, verdict: &Value) -> String {
    format!("{report}\n\n```json\n{verdict}\n```")
}
