//! The `jobs` table: the handle of each job that is, or may be, on a worker.

use super::column::{Json, json};
use super::{Db, all, events, execute, first};
use crate::error::Result;
use crate::model::{AttemptId, Changed, CommitId, JobId, StepId, Timestamp};
use chrono::TimeDelta;
use rusqlite::Row;
use strum::{Display, EnumString};

/// How long a job with no step stays wanted after the last sign of the command that waits for it.
const LEASE: TimeDelta = TimeDelta::minutes(2);

#[derive(Debug, Clone)]
pub struct Job {
    pub id: JobId,
    pub worker: String,
    pub step_id: Option<StepId>,
    pub task_key: String,
    pub stage: Stage,
    /// The commit that it starts from. If it was sent again with another, either may be the one that arrived.
    pub bases: Vec<CommitId>,
    pub log_offset: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Stage {
    /// It has a slot, and nothing of it is on the worker.
    Placed,
    /// Something of it may be on the worker.
    Sent,
    /// The worker has confirmed its start. If it is missing there now, it was lost.
    Started,
    /// Its result is no longer wanted, and it only has to be removed from the worker.
    Released,
}

const NOT_RELEASED: &str = "stage != 'released'";

/// The job's step is running or will continue, because it is the last one of an attempt that is still open.
const STEP_CONTINUES: &str = "EXISTS (SELECT 1 FROM steps s JOIN attempts a ON a.id = s.attempt_id
    WHERE s.id = jobs.step_id AND s.status IN ('running', 'deferred')
    AND a.status NOT IN ('NeedsInput', 'Done', 'Error', 'Cancelled')
    AND s.rowid = (SELECT max(rowid) FROM steps WHERE attempt_id = a.id AND kind != 'explain'))";

fn read(row: &Row) -> rusqlite::Result<Job> {
    Ok(Job {
        id: row.get("id")?,
        worker: row.get("worker")?,
        step_id: row.get("step_id")?,
        task_key: row.get("task_key")?,
        stage: row.get::<_, String>("stage")?.parse().unwrap_or(Stage::Released),
        bases: json(row, "bases_json")?,
        log_offset: row.get::<_, i64>("log_offset")?.unsigned_abs(),
    })
}

fn lease(job: &Job) -> Option<Timestamp> {
    job.step_id.is_none().then(|| Timestamp(Timestamp::now().0 + LEASE))
}

pub fn insert(db: &Db, job: &Job) -> Result<()> {
    let sql = "INSERT INTO jobs (id, worker, step_id, task_key, stage, bases_json, wanted_until)
        VALUES (?, ?, ?, ?, ?, ?, ?)";
    let Job { id, worker, step_id, task_key, stage, bases, .. } = job;
    execute(db, sql, (id, worker, step_id, task_key, stage.to_string(), Json(bases), lease(job)))?;
    events::changed(db, Changed::Workers)
}

/// Stores the job's stage and its place in the log, and renews its lease. A released job stays released.
pub fn update(db: &Db, job: &Job) -> Result<()> {
    let sql = format!(
        "UPDATE jobs SET stage = ?, bases_json = ?, log_offset = ?, wanted_until = ? WHERE id = ? AND {NOT_RELEASED}"
    );
    execute(db, &sql, (job.stage.to_string(), Json(&job.bases), job.log_offset.cast_signed(), lease(job), &job.id))
        .map(drop)
}

pub fn renew_lease(db: &Db, job: &Job) -> Result<()> {
    execute(db, "UPDATE jobs SET wanted_until = ? WHERE id = ?", (lease(job), &job.id)).map(drop)
}

pub fn delete(db: &Db, id: &JobId) -> Result<()> {
    execute(db, "DELETE FROM jobs WHERE id = ?", [id])?;
    events::changed(db, Changed::Workers)
}

/// The step's jobs that are not released.
pub fn of_step(db: &Db, step: &StepId) -> Result<Vec<Job>> {
    all(db, &format!("SELECT * FROM jobs WHERE step_id = ? AND {NOT_RELEASED}"), [step], read)
}

pub fn of_worker(db: &Db, worker: &str) -> Result<Vec<Job>> {
    all(db, "SELECT * FROM jobs WHERE worker = ?", [worker], read)
}

/// How many of a worker's slots are in use. The jobs of the step `except` are not counted.
pub fn count_active(db: &Db, worker: &str, except: Option<&StepId>) -> Result<u32> {
    let sql =
        format!("SELECT count(*) FROM jobs WHERE worker = ?1 AND {NOT_RELEASED} AND (?2 IS NULL OR step_id IS NOT ?2)");
    Ok(first(db, &sql, (worker, except), |row| row.get(0))?.unwrap_or(0))
}

/// The attempts that have a job on a worker, and that no driver has taken up since the engine or the link stopped.
pub fn detached_attempts(db: &Db) -> Result<Vec<AttemptId>> {
    // `CROSS` makes SQLite start from the few jobs, and not from every step of the history.
    let sql = format!(
        "SELECT DISTINCT attempt_id FROM jobs CROSS JOIN steps ON steps.id = step_id
         WHERE steps.status = 'deferred' AND {NOT_RELEASED} AND {STEP_CONTINUES}"
    );
    all(db, &sql, (), |row| row.get(0))
}

/// Gives up a job's slot. Its row stays until the job has been removed from the worker.
pub fn release(db: &Db, id: &JobId) -> Result<()> {
    execute(db, "DELETE FROM jobs WHERE id = ? AND stage = 'placed'", [id])?;
    execute(db, "UPDATE jobs SET stage = ? WHERE id = ?", (Stage::Released.to_string(), id))?;
    events::changed(db, Changed::Workers)
}

pub fn release_all_of(db: &Db, step: &StepId) -> Result<()> {
    of_step(db, step)?.iter().try_for_each(|job| release(db, &job.id))
}

/// The jobs that nothing will collect, and that are not released yet. If `has_engine`, a step that is marked as running
/// has a driver, which stops its own job.
pub fn abandoned(db: &Db, has_engine: bool) -> Result<Vec<JobId>> {
    let sql = format!(
        "SELECT id FROM jobs WHERE {NOT_RELEASED} AND coalesce(wanted_until, '') < ? AND NOT {STEP_CONTINUES}
         AND NOT (? AND EXISTS (SELECT 1 FROM steps WHERE id = step_id AND status = 'running'))"
    );
    all(db, &sql, (Timestamp::now(), has_engine), |row| row.get(0))
}

pub fn released(db: &Db) -> Result<Vec<Job>> {
    all(db, &format!("SELECT * FROM jobs WHERE NOT {NOT_RELEASED}"), (), read)
}
