//! The tasks that run a project's setup and its whole check.

use super::{Session, Task};
use crate::error::Result;
use crate::evidence::setups::Author;
use crate::evidence::{self, Baseline, Fix, Run};
use crate::model::{CommandRun, CommitId, Evidence, TestRef};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::Path;

/// Runs the checks on a base commit. See [`evidence::measure_base`].
#[derive(Clone, Serialize, Deserialize)]
pub struct MeasureBase {
    pub commit: CommitId,
    /// Runs the setup again, even if its output is cached.
    pub is_fresh: bool,
    /// The commit may be an agent's work, so its runs must not write to the caches that others use.
    #[serde(default)]
    pub is_untrusted: bool,
}

impl Task for MeasureBase {
    type Output = (Baseline, Option<CommandRun>);

    fn commits(&self) -> Vec<CommitId> {
        vec![self.commit.clone()]
    }

    async fn perform(self, session: &mut Session<'_>) -> Result<Self::Output> {
        if self.is_fresh {
            evidence::setups::retire_all(session.context.host, &session.context.project.id);
        }
        evidence::measure_base(session.context, &self.commit, Author::of_base(self.is_untrusted)).await
    }
}

/// Runs only the setup on a base commit, even if its output is cached.
#[derive(Clone, Serialize, Deserialize)]
pub struct SetUpBase {
    pub commit: CommitId,
}

impl Task for SetUpBase {
    type Output = Option<Run>;

    fn commits(&self) -> Vec<CommitId> {
        vec![self.commit.clone()]
    }

    async fn perform(self, session: &mut Session<'_>) -> Result<Self::Output> {
        evidence::setups::retire_all(session.context.host, &session.context.project.id);
        evidence::set_up_base(session.context, &self.commit).await
    }
}

/// Runs the checks on a commit that contains a fix. See [`evidence::check_commit`].
#[derive(Clone, Serialize, Deserialize)]
pub struct CheckCommit {
    pub commit: CommitId,
}

impl Task for CheckCommit {
    type Output = (Option<CommandRun>, Run);

    fn commits(&self) -> Vec<CommitId> {
        vec![self.commit.clone()]
    }

    async fn perform(self, session: &mut Session<'_>) -> Result<Self::Output> {
        evidence::check_commit(session.context, &self.commit).await
    }
}

/// Gathers the evidence about a fix. See [`evidence::gather`].
#[derive(Clone, Serialize, Deserialize)]
pub struct Gather {
    pub base: CommitId,
    pub commit: CommitId,
    /// See [`MeasureBase::is_untrusted`].
    #[serde(default)]
    pub base_is_untrusted: bool,
    /// The tests that the developer named, and the folder that it may have named them in.
    pub named_tests: Vec<String>,
    pub worktree: String,
    pub baseline: Option<Baseline>,
    pub known_flaky: BTreeSet<String>,
}

impl Task for Gather {
    type Output = (Evidence, Vec<TestRef>);

    fn commits(&self) -> Vec<CommitId> {
        vec![self.commit.clone(), self.base.clone()]
    }

    async fn perform(self, session: &mut Session<'_>) -> Result<Self::Output> {
        let Self { base, commit, base_is_untrusted, named_tests, worktree, baseline, known_flaky } = &self;
        let fix = Fix {
            base,
            base_author: Author::of_base(*base_is_untrusted),
            commit,
            named_tests,
            worktree: Path::new(worktree),
        };
        evidence::gather(session.context, &fix, baseline.as_ref(), known_flaky).await
    }
}
