//! A test fixture: the official MCP client, connected to `orchai mcp`.

use crate::world::World;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

const CLIENT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../testkit/src/mcp/client.mjs");

pub const WITH_HANDSHAKE: &str = "2025-11-25";
pub const WITHOUT_HANDSHAKE: &str = "2026-07-28";

pub struct Client {
    node: Child,
    replies: BufReader<ChildStdout>,
    /// The server's `instructions` and `tools`.
    pub about: Value,
}

impl Client {
    pub fn start(world: &World, folder: &Path, revision: &str) -> Self {
        let mut node = Command::new("node").arg(CLIENT).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut client = Self { replies: BufReader::new(node.stdout.take().unwrap()), node, about: Value::Null };
        let env: BTreeMap<_, _> =
            world.env.iter().map(|(name, value)| (name.to_str().unwrap(), value.to_str())).collect();
        let negotiates = revision == WITHOUT_HANDSHAKE;
        let server =
            json!({"command": world.program, "args": ["mcp"], "env": env, "cwd": folder, "negotiates": negotiates});
        client.about = client.ask(&server);
        assert_eq!(client.about["revision"], revision);
        client
    }

    /// Calls a tool that must succeed.
    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        self.result(tool, arguments, false)
    }

    /// Calls a tool that must fail, and returns the error's code.
    #[track_caller]
    pub fn refusal(&mut self, tool: &str, arguments: Value) -> Value {
        self.result(tool, arguments, true)["error"]["code"].take()
    }

    #[track_caller]
    pub fn wait(&mut self, ticket: &str) -> Value {
        self.call("wait_for_ticket", json!({"ticket": ticket, "wait_seconds": 120}))
    }

    #[track_caller]
    fn result(&mut self, tool: &str, arguments: Value, is_error: bool) -> Value {
        let mut result = self.ask(&json!({"name": tool, "arguments": arguments}));
        assert_eq!(result["isError"], is_error, "{result:#}");
        let text = result["content"][0]["text"].as_str().unwrap();
        assert!(text.len() <= 40_000, "{tool} returned {} bytes", text.len());
        assert_eq!(serde_json::from_str::<Value>(text).unwrap(), result["structuredContent"]);
        result["structuredContent"].take()
    }

    pub fn ask(&mut self, message: &Value) -> Value {
        writeln!(self.node.stdin.as_ref().unwrap(), "{message}").unwrap();
        let mut line = String::new();
        self.replies.read_line(&mut line).unwrap();
        serde_json::from_str(&line).expect("the client has ended; `npm ci` in the test kit installs it")
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let status = self.node.wait().unwrap();
        assert!(status.success() || std::thread::panicking(), "the client saw a protocol error");
    }
}
