//! A trial replays fixes from the project's history, and grades each agent with the tests that people wrote.

use super::{
    AgentSpec, CommitId, CommitSummary, EvidenceLevel, FixStage, ProjectId, SeriesId, Spend, TestSet, TicketId,
    TicketStatus, Timestamp,
};
use crate::message::{Message, MessageKeys, OptionalDetailKeys, msg};
use serde::{Deserialize, Serialize};
use specta::Type;
use std::path::PathBuf;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct TrialRequest {
    /// How many of the base branch's latest fixes to replay. It counts only if `commits` is empty.
    pub last: u32,
    pub commits: Vec<String>,
    /// Empty means the project's agent.
    pub agents: Vec<AgentSpec>,
    pub budget_usd: Option<f64>,
}

/// Makes a project a stand-in for another, for one run of a trial. The stand-in has the other's name and path, so
/// commands find what they expect there. But its repository is a copy that contains nothing later than the run's start.
#[derive(Debug, Clone, PartialEq)]
pub struct StandIn {
    pub of_project: ProjectId,
    pub repository: PathBuf,
    /// The other places on this machine that contain the project's history. The sandbox hides them.
    pub hidden: Vec<PathBuf>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TrialState {
    /// The person's fix.
    pub original: CommitSummary,
    /// None until the run is prepared.
    pub answer_key: Option<AnswerKey>,
    /// How far the agent's fix has got.
    pub fix: FixStage,
    pub grade: Option<Grade>,
}

/// The person's tests, and what a fix has to do to them.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct AnswerKey {
    /// They fail without the person's fix, and must pass.
    pub tests: TestSet,
    /// These may fail: they fail with the person's fix too, or they need a name that only that fix has.
    pub ignored: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grade {
    /// None if the commit can't be graded.
    pub solved: Option<bool>,
    #[serde(flatten, with = "MessageKeys")]
    pub message: Message,
}

/// How well a trial's agents are kept from the answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Isolation {
    NoSandbox,
    OpenNetwork,
    Full,
}

impl Isolation {
    pub fn message(self) -> Message {
        match self {
            Self::NoSandbox => msg!("trial-no-sandbox"),
            Self::OpenNetwork => msg!("trial-open-network"),
            Self::Full => msg!("trial-isolated"),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Trial {
    pub id: SeriesId,
    pub project_id: ProjectId,
    pub created_at: Timestamp,
    pub budget_usd: Option<f64>,
    pub isolation: Isolation,
    /// The isolation, in words.
    #[serde(flatten, with = "MessageKeys")]
    #[specta(type = MessageKeys)]
    pub message: Message,
    pub runs: Vec<TrialRun>,
    pub agents: Vec<AgentScore>,
}

/// One agent on one commit.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct TrialRun {
    /// The run's own ticket, which no list shows. It has the reports and the logs.
    pub ticket_id: TicketId,
    pub commit: CommitId,
    pub title: String,
    /// The agent's command line, with its model if one is set.
    pub agent: String,
    pub status: TicketStatus,
    /// None for a commit that can't be graded, and for a run that has not ended.
    pub solved: Option<bool>,
    /// What Orchai's own evidence said of the agent's fix.
    pub evidence: Option<EvidenceLevel>,
    /// Why it has this grade.
    #[serde(flatten, with = "OptionalDetailKeys")]
    #[specta(type = OptionalDetailKeys)]
    pub detail: Option<Message>,
    pub spend: Spend,
    /// The time of the agent's steps and of the checks, without the grading.
    pub secs: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct AgentScore {
    pub agent: String,
    pub solved: Proportion,
    /// Of the graded fixes that Orchai called proven, those that pass the person's tests.
    pub proven_and_solved: Proportion,
    /// The graded runs in which "proven" and "solved" were both true or both false.
    pub agreement: Proportion,
    pub spend: Spend,
    /// The mean over the graded runs.
    pub secs: Option<f64>,
}

/// `count` out of `total`, with the range in which the true share lies with 95% confidence.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Type)]
pub struct Proportion {
    pub count: u32,
    pub total: u32,
    pub low: f64,
    pub high: f64,
}

impl Proportion {
    /// The range is Wilson's score interval, which also holds for a few runs, and for none or all of them.
    pub fn new(count: u32, total: u32) -> Self {
        const Z: f64 = 1.96;
        let (yes, all) = (f64::from(count), f64::from(total));
        let centre = (yes + Z * Z / 2.0) / (all + Z * Z);
        let margin = Z / (all + Z * Z) * (yes * (all - yes) / all.max(1.0) + Z * Z / 4.0).sqrt();
        Self { count, total, low: (centre - margin).max(0.0), high: (centre + margin).min(1.0) }
    }
}

impl AgentScore {
    /// One score for each agent, in the order of their first runs.
    pub fn of(runs: &[TrialRun]) -> Vec<Self> {
        let mut scores: Vec<Self> = Vec::new();
        for TrialRun { agent, .. } in runs {
            if scores.iter().all(|score| score.agent != *agent) {
                scores.push(Self::of_agent(agent, runs));
            }
        }
        scores
    }

    fn of_agent(agent: &str, runs: &[TrialRun]) -> Self {
        let own = || runs.iter().filter(|run| run.agent == agent);
        let graded = || own().filter(|run| run.solved.is_some());
        let count = |holds: fn(bool, bool) -> bool| {
            let results = graded().map(|run| (run.evidence == Some(EvidenceLevel::Proven), run.solved == Some(true)));
            results.filter(|(proven, solved)| holds(*proven, *solved)).count() as u32
        };
        let total = count(|_, _| true);
        Self {
            agent: agent.to_owned(),
            solved: Proportion::new(count(|_, solved| solved), total),
            proven_and_solved: Proportion::new(count(|proven, solved| proven && solved), count(|proven, _| proven)),
            agreement: Proportion::new(count(|proven, solved| proven == solved), total),
            spend: own().fold(Spend::default(), |sum, run| sum + run.spend),
            secs: (total > 0).then(|| graded().map(|run| run.secs).sum::<f64>() / f64::from(total)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_has_wilson_s_interval() {
        let percent = |Proportion { low, high, .. }| [low, high].map(|bound| (bound * 100.0).round());
        assert_eq!(percent(Proportion::new(7, 10)), [40.0, 89.0]);
        assert_eq!(percent(Proportion::new(0, 5)), [0.0, 43.0]);
        assert_eq!(percent(Proportion::new(20, 20)), [84.0, 100.0]);
        assert_eq!(percent(Proportion::new(0, 0)), [0.0, 100.0]);
    }
}
