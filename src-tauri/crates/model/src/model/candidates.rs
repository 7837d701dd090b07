//! Best of several: a ticket gets several candidate fixes from one analysis, and Orchai chooses one.

use super::{AgentSpec, AttemptId, CommitId, EvidenceLevel, TestTally};
use crate::error::{Error, Result};
use crate::message::{Message, MessageKeys, msg};
use serde::{Deserialize, Serialize};
use specta::Type;

pub const MOST_CANDIDATES: u32 = 8;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct CandidateSettings {
    pub count: u32,
    /// Starts a further candidate only if none so far is proven. Otherwise they all run in parallel.
    pub thrifty: bool,
    /// The candidates' developers, used in turn. Empty means the usual developer.
    pub agents: Vec<AgentSpec>,
}

impl Default for CandidateSettings {
    fn default() -> Self {
        Self { count: 1, thrifty: false, agents: Vec::new() }
    }
}

impl CandidateSettings {
    pub fn validate(&self) -> Result<()> {
        if !(1..=MOST_CANDIDATES).contains(&self.count) {
            let hint = msg!("limit-out-of-range-hint", limit = MOST_CANDIDATES);
            return Err(Error::invalid(msg!("candidates-out-of-range", count = self.count), hint));
        }
        self.agents.iter().try_for_each(AgentSpec::validate)
    }

    /// The developer of a candidate, counted from 0.
    pub fn agent(&self, index: usize) -> Option<&AgentSpec> {
        self.agents.iter().cycle().nth(index)
    }
}

/// Ties together the candidates that share an analysis.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CandidateGroup {
    /// The attempt that made the analysis.
    pub first: AttemptId,
    /// The commit that all of them start from.
    pub fork: CommitId,
    /// Orchai or the user has chosen one.
    pub is_decided: bool,
}

/// Every candidate against every set of tests, as it was when Orchai chose.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Comparison {
    pub test_sets: Vec<ComparedTests>,
    /// The candidates that have a fix, best first.
    pub candidates: Vec<CandidateScore>,
    /// Why the first one won.
    #[serde(flatten, with = "MessageKeys")]
    #[specta(type = MessageKeys)]
    pub message: Message,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct ComparedTests {
    /// The number of the attempt that these tests prove. None for the challenger's tests.
    pub of_attempt: Option<u32>,
    pub tests: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct CandidateScore {
    pub attempt_id: AttemptId,
    pub number: u32,
    /// The developer's program, with its model if one is set.
    pub agent: String,
    pub commit: CommitId,
    pub evidence: EvidenceLevel,
    /// One for each of the comparison's `test_sets`, in the same order.
    pub results: Vec<TestTally>,
    /// The sum of the tests that pass in `results`.
    pub passed: u32,
    pub warnings: u32,
    /// The lines that the fix adds and deletes.
    pub lines: u32,
}
