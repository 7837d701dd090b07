//! What a scripted agent does, as data.
//!
//! Every text and path may contain these placeholders:
//!
//! | Placeholder    | Stands for                                                        |
//! | -------------- | ----------------------------------------------------------------- |
//! | `<prompt>`     | All that the program read on its stdin                            |
//! | `<title>`      | The title of the ticket in the prompt                             |
//! | `<env:NAME>`   | An environment variable, or nothing if it is not set              |
//! | `<file:PATH>`  | A file's content                                                  |
//! | `<lines:PATH>` | How many lines a file has                                         |
//!
//! A path that starts with `notes/` is in the folder `$NOTES`. Any other is relative to the agent's working folder.

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Steps to perform in order.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Script(pub(super) Vec<Step>);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Step {
    Print(String),
    PrintError(String),
    Write {
        path: String,
        text: String,
    },
    Append {
        path: String,
        text: String,
    },
    Remove(String),
    WaitUntil(Condition),
    If {
        condition: Condition,
        then: Script,
        otherwise: Script,
    },
    Exit(i32),
    /// Removes the conflict markers from a file.
    KeepBothSides(String),
    /// Answers with a plan that splits "X" into "X-1", "X-2"… as many as the prompt asks for. With `$CHAIN` set, each
    /// depends on the one before.
    Split,
    /// Lines for `sh`, which find `$prompt` and `$title` set. If they fail, the agent exits with their code.
    Shell(String),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Condition {
    Contains { text: String, part: String },
    Equal(String, String),
    Exists(String),
    Not(Box<Condition>),
    All(Vec<Condition>),
}

impl Script {
    pub fn then(mut self, next: impl Into<Self>) -> Self {
        self.0.extend(next.into().0);
        self
    }

    pub(super) fn as_shell(&self) -> Option<&str> {
        if let [Step::Shell(lines)] = self.0.as_slice() { Some(lines) } else { None }
    }
}

impl From<Step> for Script {
    fn from(step: Step) -> Self {
        Self(vec![step])
    }
}

/// Text is shell lines. A test that uses them doesn't compile for Windows.
#[cfg(unix)]
impl<T: AsRef<str>> From<T> for Script {
    fn from(lines: T) -> Self {
        Step::Shell(lines.as_ref().to_owned()).into()
    }
}

impl Condition {
    pub fn and(self, other: Self) -> Self {
        Self::All(vec![self, other])
    }
}

impl std::ops::Not for Condition {
    type Output = Self;

    fn not(self) -> Self {
        Self::Not(Box::new(self))
    }
}

pub fn nothing() -> Script {
    Script::default()
}

pub fn say(line: &str) -> Script {
    Step::Print(format!("{line}\n")).into()
}

/// Prints a report and its verdict.
pub fn reply(report: &str, verdict: &Value) -> Script {
    say(&super::with_verdict(report, verdict))
}

pub fn write(path: &str, text: &str) -> Script {
    Step::Write { path: path.into(), text: text.into() }.into()
}

pub fn append(path: &str, text: &str) -> Script {
    Step::Append { path: path.into(), text: text.into() }.into()
}

pub fn wait_until(condition: Condition) -> Script {
    Step::WaitUntil(condition).into()
}

/// Waits until the agent is stopped.
pub fn hang() -> Script {
    wait_until(!Condition::All(Vec::new()))
}

pub fn exit(code: i32) -> Script {
    Step::Exit(code).into()
}

pub fn when(condition: Condition, then: Script) -> Script {
    either(condition, then, nothing())
}

pub fn either(condition: Condition, then: Script, otherwise: Script) -> Script {
    Step::If { condition, then, otherwise }.into()
}

pub fn contains(text: &str, part: &str) -> Condition {
    Condition::Contains { text: text.into(), part: part.into() }
}

pub fn prompt_has(part: &str) -> Condition {
    contains("<prompt>", part)
}

pub fn equal(left: &str, right: &str) -> Condition {
    Condition::Equal(left.into(), right.into())
}

pub fn title_is(title: &str) -> Condition {
    equal("<title>", title)
}

pub fn exists(path: &str) -> Condition {
    Condition::Exists(path.into())
}
