//! What agents conclude, in the shapes that custom agents write.

use super::{Conversation, Integration, LineComment, Plan, ReviewVerdict};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum AnalystVerdict {
    Fix,
    NoChange,
    NeedInfo,
    TooBig,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Analysis {
    pub verdict: AnalystVerdict,
    pub summary: String,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Development {
    pub summary: String,
    /// The test files that show the bug.
    pub tests: Vec<String>,
    /// Something kept the developer from its work, and the summary says what.
    pub blocked: bool,
    /// One for each numbered comment of the reviews to act on.
    pub replies: Vec<CommentReply>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct CommentReply {
    /// The comment's number.
    pub comment: u32,
    pub body: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Assessment {
    pub verdict: ReviewVerdict,
    pub summary: String,
    #[serde(default)]
    pub comments: Vec<LineComment>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ReproducerVerdict {
    Test,
    NeedInfo,
    NotTestable,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ReproducerReport {
    pub verdict: ReproducerVerdict,
    pub summary: String,
    /// The test files that show the bug.
    #[serde(default)]
    pub tests: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ChallengerReport {
    pub summary: String,
    /// The test files that it wrote.
    pub tests: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Analyst(Analysis),
    Developer(Development),
    Reviewer(Assessment),
    Planner(Plan),
    Integrator(Integration),
    Reproducer(ReproducerReport),
    Challenger(ChallengerReport),
}

/// What a successful agent run gave back.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    /// Markdown, without the verdict's block.
    pub report: String,
    /// None when the role has none, or the agent gave no valid one.
    pub verdict: Option<Verdict>,
    pub conversation: Option<Conversation>,
}

impl Answer {
    /// The test files that a reproducer or a challenger named.
    pub fn named_tests(&self) -> &[String] {
        match &self.verdict {
            Some(Verdict::Reproducer(report)) => &report.tests,
            Some(Verdict::Challenger(report)) => &report.tests,
            Some(_) | None => &[],
        }
    }
}
