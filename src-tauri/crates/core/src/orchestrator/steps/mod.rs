//! The steps. Each does its work, then concludes: it records its result and its own end in one transaction.

mod agent;
mod analyze;
mod check;
mod develop;
mod resolve;
mod review;
mod set_up;

pub use resolve::finish_resolution;
pub use set_up::open_worktree;

use super::commands::Runner;
use super::log::StepLog;
use super::situation::Situation;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::model::{Activity, Attempt, Step, StepKind, StepStatus, Timestamp};
use crate::store::{Db, attempts, steps};
use futures_util::FutureExt;
use std::panic::AssertUnwindSafe;
use tokio_util::sync::CancellationToken;

pub struct Failure {
    pub error: Error,
    /// When the usage limit that caused it ends.
    pub resets_at: Option<Timestamp>,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { error, resets_at: None }
    }
}

struct StepRun<'a> {
    cx: &'a Context,
    situation: &'a Situation,
    step: &'a Step,
    log: &'a StepLog<'a>,
    commands: Runner<'a>,
    cancel: &'a CancellationToken,
}

pub async fn run(cx: &Context, situation: &Situation, step: &Step, cancel: &CancellationToken) -> Result<(), Failure> {
    let log = &StepLog::new(&cx.store, step);
    let on_activity = &|activity: Activity| log.push(activity);
    let commands = Runner { cx, project: &situation.project, on_activity, cancel };
    let run = &StepRun { cx, situation, step, log, commands, cancel };
    let work = match step.kind {
        StepKind::Analyze => analyze::run(run).boxed(),
        StepKind::SetUp => set_up::run(run).boxed(),
        StepKind::Develop => develop::run(run).boxed(),
        StepKind::Resolve => resolve::run(run).boxed(),
        StepKind::Check => check::run(run).boxed(),
        StepKind::Review => review::run(run).boxed(),
    };
    // A fault in one step fails its ticket, and leaves the night's other tickets alone.
    let outcome = log.during(AssertUnwindSafe(work).catch_unwind()).await;
    outcome.unwrap_or_else(|_| Err(Error::internal(format_args!("the {} step panicked", step.kind)).into()))
}

impl StepRun<'_> {
    /// For waits on the network, which are safe to abandon.
    async fn unless_cancelled<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        self.cancel.run_until_cancelled(work).await.unwrap_or_else(|| Err(Error::cancelled()))
    }

    fn update_attempt(&self, db: &Db, change: impl FnOnce(&mut Attempt)) -> Result<()> {
        attempts::update(db, &self.step.attempt_id, change)
    }

    fn conclude(&self, record: impl FnOnce(&Db) -> Result<()>) -> Result<(), Failure> {
        self.log.flush();
        Ok(self.cx.store.write(|db| {
            record(db)?;
            steps::set_answer(db, &self.step.id, None)?;
            steps::set_status(db, self.step, StepStatus::Succeeded, None)
        })?)
    }
}
