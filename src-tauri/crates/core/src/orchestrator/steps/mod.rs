//! The steps. Each does its work, then concludes: it records its result and its own end in one transaction.

mod agent;
mod analyze;
mod bisect;
mod challenge;
mod check;
mod cross_check;
mod denials;
mod develop;
mod gather;
mod history;
mod import;
mod integrate;
mod label;
mod land;
mod parts;
mod plan;
mod publish;
mod reproduce;
mod resolve;
mod review;
mod set_up;
mod split;
mod sync;
mod trial;
mod write_tests;

pub use agent::{agent_task, briefed_prompt};

pub use resolve::finish_resolution;
pub use review::patch_for_prompt;
pub use set_up::open_worktree;

use super::log::StepLog;
use super::slow_service;
use crate::context::Context;
use crate::delivery::Target;
use crate::error::{Error, Result};
use crate::message::Message;
use crate::model::{Activity, ArchitectState, BranchName, Step, StepKind};
use crate::store::{Db, steps};
use crate::transitions;
use crate::workers::Jobs;
use crate::workflow::AttemptEvent;
use crate::workflow::{AttemptSnapshot, EngineEvent, StepEvent, StepFailure};
use denials::Denials;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use set_up::start_commit;
use std::panic::AssertUnwindSafe;
use tokio_util::sync::CancellationToken;

struct StepRun<'a> {
    cx: &'a Context,
    /// The attempt as it was when the step began.
    snapshot: &'a AttemptSnapshot,
    step: &'a Step,
    log: &'a StepLog<'a>,
    denials: &'a Denials,
    jobs: Jobs<'a>,
    cancel: &'a CancellationToken,
}

/// Runs a step that has begun. `note` opens the step's log.
pub async fn run(
    cx: &Context,
    snapshot: &AttemptSnapshot,
    step: &Step,
    note: Option<Message>,
    cancel: &CancellationToken,
) -> Result<(), StepFailure> {
    let log = &StepLog::new(&cx.store, step);
    if let Some(note) = note {
        log.note(note);
    }
    let denials = &Denials::default();
    let on_activity = &|activity: Activity| {
        denials.observe(&activity);
        log.push(activity);
    };
    let jobs = Jobs { cx, project: &snapshot.project, step: Some(step), on_activity, cancel };
    let run = &StepRun { cx, snapshot, step, log, denials, jobs, cancel };
    // A panic in one step fails only its ticket, and the other tickets continue.
    let outcome = log.during(AssertUnwindSafe(work_of(run)).catch_unwind()).await;
    if let Err(error) = denials.save(&cx.store, step) {
        tracing::warn!(?error, "could not save the hosts that were refused");
    }
    let outcome = outcome.unwrap_or_else(|_| Err(Error::internal(format!("the {} step panicked", step.kind)).into()));
    // Programs report a full disk in many ways, and none of them is the ticket's fault.
    outcome.map_err(|failure| run.require_free_space().map_or_else(StepFailure::from, |()| failure))
}

/// This is not part of [`run`], whose stack frame would otherwise have room for every kind of step at once.
fn work_of<'a>(run: &'a StepRun<'a>) -> BoxFuture<'a, Result<(), StepFailure>> {
    match run.step.kind {
        StepKind::Analyze => analyze::run(run).boxed(),
        StepKind::SetUp => set_up::run(run).boxed(),
        StepKind::Develop => develop::run(run).boxed(),
        StepKind::Resolve => resolve::run(run).boxed(),
        StepKind::Check => check::run(run).boxed(),
        StepKind::Review => review::run(run).boxed(),
        StepKind::Plan => plan::run(run).boxed(),
        StepKind::Split => split::run(run).boxed(),
        StepKind::Gather => gather::run(run).boxed(),
        StepKind::Integrate => integrate::run(run).boxed(),
        StepKind::Label => label::run(run).boxed(),
        StepKind::Publish => publish::run(run).boxed(),
        StepKind::Import => import::run(run).boxed(),
        StepKind::Sync => sync::run(run).boxed(),
        StepKind::Land => land::run(run).boxed(),
        StepKind::Challenge => challenge::run(run).boxed(),
        StepKind::CrossCheck => cross_check::run(run).boxed(),
        StepKind::TestParts => parts::run(run).boxed(),
        StepKind::Reproduce => reproduce::run(run).boxed(),
        StepKind::Retest => reproduce::retest(run).boxed(),
        StepKind::Bisect | StepKind::TestBranches => bisect::run(run).boxed(),
        StepKind::PrepareTrial => trial::prepare(run).boxed(),
        StepKind::Grade => trial::grade(run).boxed(),
        StepKind::Explain => async { Err(Error::internal("a question is answered outside the queue").into()) }.boxed(),
    }
}

impl StepRun<'_> {
    /// Fails if a disk that the step writes to is full.
    fn require_free_space(&self) -> Result<()> {
        let worktree = self.snapshot.worktree.as_ref().and_then(|worktree| worktree.path.parent());
        let folders = [self.snapshot.project.path.as_path(), self.cx.host.data_dir.as_path()];
        folders.into_iter().chain(worktree).try_for_each(crate::disk::require_free_space)
    }

    /// Runs `work` until the step is cancelled. Use it for network requests that are safe to abandon.
    async fn unless_cancelled<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let work = slow_service::watch(slow_service::SLOW_STEP, work);
        self.cancel.run_until_cancelled(work).await.unwrap_or_else(|| Err(Error::cancelled()))
    }

    /// Records something in a transaction of its own, before the step ends.
    fn record(&self, event: impl Into<AttemptEvent>) -> Result<()> {
        self.cx.store.write(|db| self.record_in(db, event))
    }

    fn record_in(&self, db: &Db, event: impl Into<AttemptEvent>) -> Result<()> {
        transitions::send(db, &self.step.attempt_id, event)
    }

    fn architect(&self) -> Result<&ArchitectState> {
        self.snapshot
            .attempt
            .policy
            .as_architect()
            .ok_or_else(|| Error::internal("the Architect doesn't have this ticket"))
    }

    fn feature_branch(&self) -> Result<&BranchName> {
        self.architect()?.feature_branch.as_ref().ok_or_else(|| Error::internal("the plan has no feature branch"))
    }

    async fn target(&self) -> Result<Target> {
        Target::of_fix(self.cx, self.snapshot).await
    }

    async fn target_of_subtasks(&self) -> Result<Target> {
        Target::of_subtasks(self.cx, self.snapshot).await
    }

    /// Records the step's results and its end, in one transaction.
    fn conclude(&self, results: impl IntoIterator<Item = StepEvent>) -> Result<(), StepFailure> {
        self.conclude_with(|db| results.into_iter().try_for_each(|event| self.record_in(db, event)))
    }

    /// Like [`Self::conclude`], for a step that also writes other rows.
    fn conclude_with(&self, record: impl FnOnce(&Db) -> Result<()>) -> Result<(), StepFailure> {
        self.log.flush();
        Ok(self.cx.store.write(|db| {
            record(db)?;
            steps::set_answer(db, &self.step.id, None)?;
            transitions::send(db, &self.step.attempt_id, EngineEvent::StepSucceeded(self.step.clone()))
        })?)
    }
}
