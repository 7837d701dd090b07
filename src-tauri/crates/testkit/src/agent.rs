//! A scripted agent: a real program that speaks the protocol of custom agents, with a few shell lines per role.

use serde_json::{Value, json};
use std::collections::BTreeMap;

pub struct ScriptedAgent {
    roles: BTreeMap<&'static str, String>,
}

impl ScriptedAgent {
    /// An analyst that asks for a fix, and a developer that runs `script`.
    pub fn developing(script: impl Into<String>) -> Self {
        let analyst = answer("The bug is in app.txt.", &json!({"verdict": "fix", "summary": "It needs a fix."}));
        Self { roles: BTreeMap::new() }.role("analyst", analyst).role("developer", script)
    }

    /// `script` finds the prompt in `$prompt`.
    pub fn role(mut self, role: &'static str, script: impl Into<String>) -> Self {
        self.roles.insert(role, script.into());
        self
    }

    /// The whole script is in the line, so it needs no file that a sandbox could hide.
    pub fn command_line(&self) -> String {
        let cases: String = self.roles.iter().map(|(role, script)| format!("{role})\n{script}\n;;\n")).collect();
        shell_words::join(["sh", "-c", &format!("prompt=$(cat)\ncase $ORCHAI_ROLE in\n{cases}*) exit 64;;\nesac")])
    }
}

/// The shell line that prints a report and its verdict.
pub fn answer(report: &str, verdict: &Value) -> String {
    shell_words::join(["printf", "%s\\n", &format!("{report}\n\n```json\n{verdict}\n```")])
}
