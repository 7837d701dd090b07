//! How a conflict was resolved, for the person who reviews that.

use crate::model::BranchName;
use serde::Serialize;
use specta::Type;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct Resolution {
    /// The branch that the fix conflicted with.
    pub branch: BranchName,
    /// The resolver agent's report. None for a conflict that was resolved by hand.
    pub reason: Option<String>,
    pub files: Vec<ResolvedFile>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct ResolvedFile {
    pub path: String,
    /// The places that both sides changed, and those where a change was dropped. None are known for a binary file.
    pub regions: Vec<ResolvedRegion>,
}

/// Some lines of a file, in each of its versions.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct ResolvedRegion {
    /// Where it starts in the result, counted from 1.
    pub line: u32,
    pub on_branch: String,
    pub in_fix: String,
    pub result: String,
    /// The result has nothing of what the branch changed here.
    pub drops_branch: bool,
    pub drops_fix: bool,
}
