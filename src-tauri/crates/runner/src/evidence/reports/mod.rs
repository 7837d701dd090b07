//! The results of single tests, and the report formats that several runners share.
//!
//! A report is written by code that an agent may have changed, so every reader has limits and none can panic.

pub mod json;
pub mod junit;
pub mod tap;

use crate::message::{Message, msg};
use serde::{Deserialize, Serialize};

/// For all the reports of one run together.
pub const MOST_BYTES: usize = 50_000_000;
pub const MOST_TESTS: usize = 500_000;
pub const MOST_DEPTH: usize = 100;
const MESSAGE_BYTES: usize = 4000;
const NAME_BYTES: usize = 1000;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Passed,
    Failed,
    /// A file or a package of tests could not be compiled or imported. It stands in for the tests in it.
    NotLoaded,
    /// Also a test that is marked as expected to fail.
    #[default]
    Skipped,
}

impl Status {
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Failed | Self::NotLoaded)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct TestResult {
    pub id: String,
    pub status: Status,
    /// The name of the runner's adapter, which knows how to choose this test again.
    pub runner: String,
    /// What contains the test: a class, a package or a build target.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub group: String,
    /// The test's name within its file or its group.
    pub name: String,
    /// From the top of the repository, if the runner says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub message: String,
    /// The innermost file of the repository in the failure's stack.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<String>,
}

impl TestResult {
    /// A test whose id is its group and its name, with `separator` between them.
    pub fn new(group: &str, separator: &str, name: &str, status: Status) -> Self {
        let (group, name) = (shortened(group, NAME_BYTES), shortened(name, NAME_BYTES));
        let id = [group, name].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(separator);
        Self { id, status, group: group.to_owned(), name: name.to_owned(), ..Self::default() }
    }

    /// Appends to the message, up to its size limit.
    pub fn append_message(&mut self, text: &str) {
        self.message.push_str(shortened(text, MESSAGE_BYTES.saturating_sub(self.message.len())));
    }

    /// The name without its suites and its parameters, as the test's source has it.
    pub fn short_name(&self) -> &str {
        match self.name.rsplit_once(" > ") {
            Some((_, title)) => title,
            None if self.runner == "javascript" => &self.name,
            None => {
                let name = self.name.split(['[', '(', '/', ' ']).next().unwrap_or_default();
                name.rsplit("::").next().unwrap_or_default()
            }
        }
    }

    /// Whether `text` has the short name as a whole word.
    pub fn is_named_in(&self, text: &str) -> bool {
        let (name, continues) = (self.short_name(), |c: char| c.is_alphanumeric() || c == '_');
        let is_whole = |(at, _): (usize, &str)| {
            !text[..at].ends_with(continues) && !text[at + name.len()..].starts_with(continues)
        };
        !name.is_empty() && text.match_indices(name).any(is_whole)
    }

    /// The start of the message, where a runner puts the error itself rather than the code around it.
    pub fn headline(&self) -> impl Iterator<Item = &str> {
        self.message.lines().filter(|line| !line.trim().is_empty()).take(5)
    }
}

fn shortened(text: &str, most_bytes: usize) -> &str {
    &text[..text.floor_char_boundary(most_bytes)]
}

/// Why a run's reports can't be relied on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Defect {
    Missing,
    Stale,
    #[serde(rename = "cut_short")]
    Truncated,
    Malformed,
    TooLarge,
    TooDeep,
}

impl Defect {
    pub fn message(self) -> Message {
        match self {
            Self::Missing => msg!("report-missing"),
            Self::Stale => msg!("report-stale"),
            Self::Truncated => msg!("report-incomplete"),
            Self::Malformed => msg!("report-malformed"),
            Self::TooLarge => msg!("report-too-large"),
            Self::TooDeep => msg!("report-too-deep"),
        }
    }
}

pub type Parsed = Result<Vec<TestResult>, Defect>;

/// Adds a test to a report's list, within the limit.
pub fn push(tests: &mut Vec<TestResult>, test: TestResult) -> Result<(), Defect> {
    tests.push(test);
    if tests.len() > MOST_TESTS { Err(Defect::TooLarge) } else { Ok(()) }
}

/// Reads a report of a runner that Orchai doesn't know.
pub fn junit_or_tap(text: &str) -> Parsed {
    if text.trim_start().starts_with('<') { junit::read(text) } else { tap::read(text) }
}
