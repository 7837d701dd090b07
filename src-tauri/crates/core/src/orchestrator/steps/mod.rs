//! The steps. Each does its work, then concludes: it records its result and its own end in one transaction.

mod agent;
mod analyze;
mod check;
mod denials;
mod develop;
mod gather;
mod import;
mod integrate;
mod label;
mod land;
mod plan;
mod publish;
mod resolve;
mod review;
mod set_up;
mod split;
mod sync;

pub use resolve::finish_resolution;
pub use set_up::open_worktree;

use super::commands::Runner;
use super::log::StepLog;
use super::situation::Situation;
use super::slow_service;
use crate::context::Context;
use crate::delivery::Target;
use crate::error::{Error, Result};
use crate::model::Route;
use crate::model::{Activity, Architecture, Attempt, Step, StepKind, StepStatus, Timestamp};
use crate::store::subtasks;
use crate::store::{Db, attempts, steps};
use denials::Denials;
use futures_util::FutureExt;
use set_up::start_commit;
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
    denials: &'a Denials,
    commands: Runner<'a>,
    cancel: &'a CancellationToken,
}

/// `note` opens the step's log.
pub async fn run(
    cx: &Context,
    situation: &Situation,
    step: &Step,
    note: Option<String>,
    cancel: &CancellationToken,
) -> Result<(), Failure> {
    let log = &StepLog::new(&cx.store, step);
    if let Some(note) = note {
        log.note(note);
    }
    let denials = &Denials::default();
    let on_activity = &|activity: Activity| {
        denials.hear(&activity);
        log.push(activity);
    };
    let commands = Runner { cx, project: &situation.project, on_activity, cancel };
    let run = &StepRun { cx, situation, step, log, denials, commands, cancel };
    let work = match step.kind {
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
    };
    // A fault in one step fails its ticket, and leaves the night's other tickets alone.
    let outcome = log.during(AssertUnwindSafe(work).catch_unwind()).await;
    if let Err(error) = denials.save(&cx.store, step) {
        tracing::warn!(%error, "could not save the hosts that were refused");
    }
    let outcome =
        outcome.unwrap_or_else(|_| Err(Error::internal(format_args!("the {} step panicked", step.kind)).into()));
    // Programs report a full disk in many ways, and none of them is the ticket's fault.
    outcome.map_err(|failure| run.require_room().map_or_else(Failure::from, |()| failure))
}

impl StepRun<'_> {
    /// Fails if a disk that the step writes to is full.
    fn require_room(&self) -> Result<()> {
        let worktree = self.situation.worktree.as_ref().and_then(|worktree| worktree.path.parent());
        let folders = [self.situation.project.path.as_path(), self.cx.host.data_dir.as_path()];
        folders.into_iter().chain(worktree).try_for_each(crate::disk::require_room)
    }

    /// For waits on the network, which are safe to abandon.
    async fn unless_cancelled<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let work = slow_service::watch(slow_service::SLOW_STEP, work);
        self.cancel.run_until_cancelled(work).await.unwrap_or_else(|| Err(Error::cancelled()))
    }

    fn update_attempt(&self, db: &Db, change: impl FnOnce(&mut Attempt)) -> Result<()> {
        attempts::update(db, &self.step.attempt_id, change)
    }

    fn update_architecture(&self, db: &Db, change: impl FnOnce(&mut Architecture)) -> Result<()> {
        attempts::update_architecture(db, &self.step.attempt_id, change)
    }

    fn update_route(&self, change: impl FnOnce(&mut Route)) -> Result<()> {
        self.cx.store.write(|db| subtasks::update_route(db, &self.step.ticket_id, change))
    }

    fn architecture(&self) -> Result<&Architecture> {
        self.situation
            .attempt
            .progress
            .architecture
            .as_ref()
            .ok_or_else(|| Error::internal("the Architect doesn't have this ticket"))
    }

    fn feature_branch(&self) -> Result<&str> {
        self.architecture()?.feature_branch.as_deref().ok_or_else(|| Error::internal("the plan has no feature branch"))
    }

    async fn target(&self) -> Result<Target> {
        Target::of(self.cx, &self.situation.project, &self.situation.ticket).await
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
