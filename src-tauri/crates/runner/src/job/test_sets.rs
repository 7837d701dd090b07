//! The tasks that run some of a change's tests on other commits.

use super::{Session, Task};
use crate::error::Result;
use crate::evidence::{self, NewTests, Run, grading, parts};
use crate::message::{DetailKeys, Message};
use crate::model::{AnswerKey, CommitId, FixPart, Grade, TestOutcome, TestSet, TestSetResult};
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// Takes each part of a proven fix out in turn. See [`parts::test`].
#[derive(Clone, Serialize, Deserialize)]
pub struct TestParts {
    pub proving: TestSet,
    pub budget_secs: u32,
}

impl Task for TestParts {
    type Output = Vec<FixPart>;

    fn commits(&self) -> Vec<CommitId> {
        vec![self.proving.commit.clone(), self.proving.base.clone()]
    }

    async fn perform(self, session: &mut Session<'_>) -> Result<Self::Output> {
        parts::test(session.context, &self.proving, Duration::from_secs(self.budget_secs.into())).await
    }
}

/// Runs tests on another fix of the same ticket.
#[derive(Clone, Serialize, Deserialize)]
pub struct TestFix {
    pub tests: TestSet,
    pub fix: CommitId,
    /// The tests that are known to pass on that fix.
    pub proven: Vec<String>,
}

impl Task for TestFix {
    type Output = TestSetResult;

    fn commits(&self) -> Vec<CommitId> {
        vec![self.fix.clone(), self.tests.commit.clone(), self.tests.base.clone()]
    }

    async fn perform(self, session: &mut Session<'_>) -> Result<Self::Output> {
        session.tester().await?.test_fix(&self.tests, &self.fix, &self.proven).await
    }
}

/// Runs tests on a commit of the history.
#[derive(Clone, Serialize, Deserialize)]
pub struct TestCommit {
    pub tests: TestSet,
    pub commit: CommitId,
    /// See [`evidence::Tester::share_setups`].
    pub shares_setups: bool,
}

impl Task for TestCommit {
    type Output = TestOutcome;

    fn commits(&self) -> Vec<CommitId> {
        vec![self.commit.clone(), self.tests.commit.clone(), self.tests.base.clone()]
    }

    async fn perform(self, session: &mut Session<'_>) -> Result<Self::Output> {
        let tester = session.tester().await?;
        if self.shares_setups {
            tester.share_setups();
        }
        tester.test_commit(&self.tests, &self.commit).await
    }
}

/// Runs the tests that an agent wrote without a fix. See [`evidence::run_new_tests`].
#[derive(Clone, Serialize, Deserialize)]
pub struct RunNewTests {
    pub base: CommitId,
    pub commit: CommitId,
    pub named: Vec<String>,
    pub baseline: Run,
}

impl Task for RunNewTests {
    type Output = NewTests;

    fn commits(&self) -> Vec<CommitId> {
        vec![self.commit.clone(), self.base.clone()]
    }

    async fn perform(self, session: &mut Session<'_>) -> Result<Self::Output> {
        evidence::run_new_tests(session.tester().await?, [&self.base, &self.commit], &self.named, &self.baseline).await
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum KeyOrReason {
    Key(AnswerKey),
    /// Why the commit can't be graded.
    Reason(#[serde(with = "DetailKeys")] Message),
}

/// Finds the tests that tell a person's fix from its parent.
#[derive(Clone, Serialize, Deserialize)]
pub struct FindAnswerKey {
    pub parent: CommitId,
    pub commit: CommitId,
}

impl Task for FindAnswerKey {
    type Output = KeyOrReason;

    fn commits(&self) -> Vec<CommitId> {
        vec![self.commit.clone(), self.parent.clone()]
    }

    async fn perform(self, session: &mut Session<'_>) -> Result<Self::Output> {
        let found = grading::answer_key(session.context, [&self.parent, &self.commit]).await?;
        Ok(found.map_or_else(KeyOrReason::Reason, KeyOrReason::Key))
    }
}

/// Runs a person's tests on an agent's fix.
#[derive(Clone, Serialize, Deserialize)]
pub struct GradeFix {
    pub key: AnswerKey,
    pub fix: CommitId,
    pub named_tests: Vec<String>,
}

impl Task for GradeFix {
    type Output = Grade;

    fn commits(&self) -> Vec<CommitId> {
        vec![self.fix.clone(), self.key.tests.commit.clone(), self.key.tests.base.clone()]
    }

    async fn perform(self, session: &mut Session<'_>) -> Result<Self::Output> {
        grading::grade(session.context, &self.key, &self.fix, &self.named_tests).await
    }
}
