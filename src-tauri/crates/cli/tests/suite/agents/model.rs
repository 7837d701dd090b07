//! The scripted model server, and the steps that make each real CLI read, edit, run a command and answer.

use crate::world::World;
use orchai_core::model::AgentSpec;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

const SERVE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../agent-clis/serve.mjs");

pub struct Model {
    server: Child,
    replies: BufReader<ChildStdout>,
}

impl Model {
    /// Also gives `world` the environment in which the pinned CLI is found and talks to this server alone.
    pub fn start(world: &mut World, cli: Cli, script: &[Value]) -> Self {
        Self::start_with(world, json!({"cli": cli.spec().command, "script": script}))
    }

    /// The CLI has a subscription instead of a key, and must renew its login before it can work.
    pub fn with_expired_login(world: &mut World, cli: Cli, script: &[Value]) -> Self {
        Self::start_with(world, json!({"cli": cli.spec().command, "script": script, "subscription": true}))
    }

    pub fn start_with(world: &mut World, mut options: Value) -> Self {
        options["home"] = json!(world.path("home"));
        let mut node = Command::new("node");
        let mut server = node.arg(SERVE).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut model = Self { replies: BufReader::new(server.stdout.take().unwrap()), server };
        let env = model.ask(&options);
        for (name, value) in
            serde_json::from_str::<BTreeMap<String, String>>(&env).expect("run `npm install --no-save` in agent-clis")
        {
            world.set(&name, value);
        }
        model
    }

    /// The bodies of the requests so far, as JSON text.
    pub fn requests(&mut self) -> Vec<String> {
        self.state()["requests"].as_array().unwrap().iter().map(Value::to_string).collect()
    }

    /// How often the login was renewed, and whether it was revoked.
    pub fn login(&mut self) -> Value {
        self.state()["login"].take()
    }

    fn state(&mut self) -> Value {
        serde_json::from_str(&self.ask(&Value::Null)).unwrap()
    }

    pub fn heard(&mut self, text: &str) -> bool {
        self.requests().iter().any(|request| request.contains(text))
    }

    fn ask(&mut self, message: &Value) -> String {
        writeln!(self.server.stdin.as_ref().unwrap(), "{message}").unwrap();
        let mut line = String::new();
        self.replies.read_line(&mut line).unwrap();
        line
    }
}

impl Drop for Model {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cli {
    Claude,
    Codex,
    Gemini,
    OpenCode,
}

impl Cli {
    pub fn spec(self) -> AgentSpec {
        let (command, model) = match self {
            Self::Claude => ("claude", "claude-sonnet-4-5"),
            Self::Codex => ("codex", "gpt-5.5"),
            Self::Gemini => ("gemini", "gemini-2.5-pro"),
            Self::OpenCode => ("opencode", "anthropic/claude-sonnet-4-5"),
        };
        AgentSpec { model: Some(model.to_owned()), ..AgentSpec::named(command) }
    }

    pub fn read(self, path: &str) -> Value {
        match self {
            Self::Claude => json!({"tool": "Read", "input": {"file_path": path}}),
            Self::Codex => self.shell(&shell_words::join(["cat", path])),
            Self::Gemini => json!({"tool": "read_file", "input": {"file_path": path}}),
            Self::OpenCode => json!({"tool": "read", "input": {"filePath": path}}),
        }
    }

    /// Turns "bug" into "fixed" in `app.txt`, which must have been read.
    pub fn edit(self) -> Value {
        let replace = json!({"file_path": "app.txt", "old_string": "bug", "new_string": "fixed"});
        match self {
            Self::Claude => json!({"tool": "Edit", "input": replace}),
            Self::Codex => {
                let patch = "*** Begin Patch\n*** Update File: app.txt\n@@\n-bug\n+fixed\n*** End Patch\n";
                json!({"tool": "apply_patch", "input": patch})
            }
            Self::Gemini => {
                let mut input = replace;
                input["instruction"] = "Fix it".into();
                json!({"tool": "replace", "input": input})
            }
            Self::OpenCode => {
                json!({"tool": "edit", "input": {"filePath": "app.txt", "oldString": "bug", "newString": "fixed"}})
            }
        }
    }

    pub fn shell(self, command: &str) -> Value {
        match self {
            Self::Claude => json!({"tool": "Bash", "input": {"command": command}}),
            Self::Codex => json!({"tool": "exec_command", "input": {"cmd": command, "yield_time_ms": 30_000}}),
            Self::Gemini => json!({"tool": "run_shell_command", "input": {"command": command}}),
            Self::OpenCode => json!({"tool": "bash", "input": {"command": command}}),
        }
    }

    /// Ends the turn, through the CLI's structured output where it has one.
    pub fn answer(self, report: &str, verdict: &Value) -> Value {
        let mut whole = verdict.clone();
        whole["report"] = report.into();
        match self {
            Self::Claude => json!({"tool": "StructuredOutput", "input": whole}),
            Self::Codex => json!({"text": whole.to_string()}),
            Self::Gemini | Self::OpenCode => fenced(report, verdict),
        }
    }
}

pub fn fenced(report: &str, verdict: &Value) -> Value {
    json!({"text": format!("{report}\n\n```json\n{verdict}\n```")})
}

/// Makes four tests of each function, one for each CLI.
macro_rules! for_each_cli {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            use super::Cli;
            #[tokio::test] async fn claude() { super::$test(Cli::Claude).await }
            #[tokio::test] async fn codex() { super::$test(Cli::Codex).await }
            #[tokio::test] async fn gemini() { super::$test(Cli::Gemini).await }
            #[tokio::test] async fn opencode() { super::$test(Cli::OpenCode).await }
        }
    )*};
}
pub(super) use for_each_cli;
