//! Chooses a worker for a job and takes one of its slots, and records that a worker can't be used for now.

use super::Jobs;
use crate::error::{Error, Result};
use crate::follower::Follower;
use crate::message::msg;
use crate::model::{JobId, Pause, Timestamp, Worker};
use crate::store::jobs::{self, Job, Stage};
use crate::store::{Db, queue, steps, workers};
use crate::transitions;
use chrono::TimeDelta;
use std::time::Duration;

/// For how long a worker is left alone after it has failed.
const WORKER_PAUSE: TimeDelta = TimeDelta::seconds(30);

/// Waits for a slot on one of `names`, and stores the job's row.
pub async fn place(jobs: Jobs<'_>, names: &[String], task_key: &str) -> Result<Job> {
    let (store, mut has_said) = (&jobs.cx.store, false);
    let mut follower = Follower::new(store)?;
    let take_slot = |db: &Db| {
        let Some(worker) = choose(db, jobs, names)? else { return Ok(None) };
        let job = Job {
            id: JobId::random(),
            worker: worker.name,
            step_id: jobs.step.map(|step| step.id.clone()),
            task_key: task_key.to_owned(),
            stage: Stage::Placed,
            bases: Vec::new(),
            log_offset: 0,
        };
        jobs::insert(db, &job)?;
        jobs.step.map(|step| steps::set_worker(db, step, Some(&job.worker))).transpose()?;
        Ok(Some(job))
    };
    loop {
        if store.read(|db| choose(db, jobs, names))?.is_some()
            && let Some(job) = store.write(take_slot)?
        {
            return Ok(job);
        }
        if !std::mem::replace(&mut has_said, true) {
            jobs.local_context().note(msg!("note-workers-full", workers = names));
        }
        // The end of a pause has no event.
        let changed = tokio::time::timeout(Duration::from_secs(5), follower.changed());
        jobs.cancel.run_until_cancelled(changed).await.ok_or_else(Error::cancelled)?.unwrap_or(Ok(()))?;
    }
}

/// The worker that would get a job now. None while any worker is away.
pub fn likely_worker(jobs: Jobs<'_>) -> Result<Option<Worker>> {
    jobs.cx.store.read(|db| {
        let is_any_away = queue::pauses(db, Timestamp::now())?.iter().any(|it| matches!(it, Pause::Worker { .. }));
        if is_any_away { Ok(None) } else { choose(db, jobs, &jobs.project.settings.workers) }
    })
}

/// The worker with the smallest share of its slots in use. One that is paused counts only if they all are.
fn choose(db: &Db, jobs: Jobs<'_>, names: &[String]) -> Result<Option<Worker>> {
    let pauses = queue::pauses(db, Timestamp::now())?;
    let is_paused = |worker: &str| pauses.iter().any(|it| matches!(it, Pause::Worker { name, .. } if name == worker));
    let (are_all_paused, mut free) = (names.iter().all(|name| is_paused(name)), Vec::new());
    for name in names.iter().filter(|name| are_all_paused || !is_paused(name)) {
        // A step never waits for the slot of a job that only it can collect.
        let (worker, used) = (workers::get(db, name)?, jobs::count_active(db, name, jobs.step.map(|step| &step.id))?);
        free.extend((used < worker.slots).then(|| (used * 1000 / worker.slots, worker)));
    }
    Ok(free.into_iter().min_by_key(|(share, _)| *share).map(|(_, worker)| worker))
}

/// Makes the tickets that need the worker wait. The user is told once, until a job starts there again.
pub fn pause_worker(jobs: Jobs<'_>, name: &str, error: &Error) -> Result<()> {
    let until = Timestamp(Timestamp::now().0 + WORKER_PAUSE);
    let pause = Pause::Worker { name: name.to_owned(), error: error.clone(), until };
    jobs.cx.store.write(|db| match jobs.step {
        Some(_) => transitions::pause_queue(db, jobs.project, pause),
        // The user is there, and reads the error.
        None => queue::update(db, |state| _ = state.add_pause(pause)),
    })
}

pub fn resume_worker(db: &Db, worker: &str) -> Result<()> {
    queue::update(db, |state| state.pauses.retain(|it| !matches!(it, Pause::Worker { name, .. } if name == worker)))
}
