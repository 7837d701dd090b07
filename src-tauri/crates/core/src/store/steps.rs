//! The `steps` table.

use super::column::{Json, json};
use super::{Db, all, events, execute, first};
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{
    Answer, Attempt, AttemptId, ProjectId, Spend, Step, StepId, StepKind, StepStatus, TicketId, Timestamp, Usage,
};
use rusqlite::{Params, Row};

const SELECT: &str =
    "SELECT id, ticket_id, attempt_id, kind, status, agent, worker, input_tokens, output_tokens, cost_usd,
    error_json, started_at, ended_at FROM steps";

/// SQL for a step whose agent ran and reported no cost. A step counts as a run from the moment that it has a prompt,
/// unless its agent could not start.
pub(super) const HAS_UNKNOWN_COST: &str = "(cost_usd IS NULL AND steps.status != 'running' AND prompt IS NOT NULL
    AND (input_tokens IS NOT NULL OR coalesce(steps.error_json ->> 'code', '') NOT IN
        ('agent_missing', 'agent_cant_start', 'agent_too_old', 'agent_logged_out', 'sandbox_failed')))";

fn read(row: &Row) -> rusqlite::Result<Step> {
    Ok(Step {
        id: row.get("id")?,
        ticket_id: row.get("ticket_id")?,
        attempt_id: row.get("attempt_id")?,
        kind: row.get("kind")?,
        status: row.get("status")?,
        agent: row.get("agent")?,
        worker: row.get("worker")?,
        usage: Usage {
            input_tokens: row.get("input_tokens")?,
            output_tokens: row.get("output_tokens")?,
            cost_usd: row.get("cost_usd")?,
        },
        error: json(row, "error_json")?,
        started_at: row.get("started_at")?,
        ended_at: row.get("ended_at")?,
    })
}

pub fn insert(db: &Db, attempt: &Attempt, kind: StepKind, agent: Option<&str>) -> Result<Step> {
    let id = StepId::random();
    execute(
        db,
        "INSERT INTO steps (id, ticket_id, attempt_id, kind, status, agent, started_at) VALUES (?, ?, ?, ?, ?, ?, ?)",
        (&id, &attempt.ticket_id, &attempt.id, kind, StepStatus::Running, agent, Timestamp::now()),
    )?;
    get(db, &id)
}

/// Records a run that took place outside the queue and has ended.
pub fn insert_ended(db: &Db, step: &Step, prompt: &str) -> Result<()> {
    let Step { id, ticket_id, attempt_id, kind, status, agent, usage, error, started_at, ended_at, .. } = step;
    let sql =
        "INSERT INTO steps (id, ticket_id, attempt_id, kind, status, agent, error_json, started_at, ended_at, prompt)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
    execute(
        db,
        sql,
        (id, ticket_id, attempt_id, kind, status, agent, error.as_ref().map(Json), started_at, ended_at, prompt),
    )?;
    set_usage(db, id, *usage)?;
    events::ticket_changed(db, ticket_id)
}

pub fn get(db: &Db, id: &StepId) -> Result<Step> {
    first(db, &format!("{SELECT} WHERE id = ?"), [id], read)?.ok_or_else(|| Error::not_found(msg!("item-step", id)))
}

pub fn of_ticket(db: &Db, ticket_id: &TicketId) -> Result<Vec<Step>> {
    all(db, &format!("{SELECT} WHERE ticket_id = ? ORDER BY rowid"), [ticket_id], read)
}

/// The steps that the engine has taken. Answers to the user's questions are left out, since no decision depends on them.
pub fn of_attempt(db: &Db, attempt_id: &AttemptId) -> Result<Vec<Step>> {
    all(db, &format!("{SELECT} WHERE attempt_id = ? AND kind != 'explain' ORDER BY rowid"), [attempt_id], read)
}

pub fn running(db: &Db) -> Result<Vec<Step>> {
    all(db, &format!("{SELECT} WHERE status = 'running' ORDER BY rowid"), (), read)
}

/// The latest steps that ended with an error, newest first.
pub fn latest_errors(db: &Db, limit: u32) -> Result<Vec<Step>> {
    all(db, &format!("{SELECT} WHERE error_json IS NOT NULL ORDER BY rowid DESC LIMIT ?"), [limit], read)
}

pub fn set_status(db: &Db, step: &Step, status: StepStatus, error: Option<&Error>) -> Result<()> {
    let ended_at = (status != StepStatus::Running).then(Timestamp::now);
    execute(
        db,
        "UPDATE steps SET status = ?, error_json = ?, ended_at = ? WHERE id = ?",
        (status, error.map(Json), ended_at, &step.id),
    )?;
    events::ticket_changed(db, &step.ticket_id)
}

pub fn set_prompt(db: &Db, step: &Step, prompt: &str) -> Result<()> {
    execute(db, "UPDATE steps SET prompt = ? WHERE id = ?", (prompt, &step.id))?;
    events::ticket_changed(db, &step.ticket_id)
}

/// Forgets the prompt of an agent that never ran, so that the step doesn't count as a run.
pub fn clear_prompt(db: &Db, id: &StepId) -> Result<()> {
    execute(db, "UPDATE steps SET prompt = NULL WHERE id = ?", [id]).map(drop)
}

pub fn set_worker(db: &Db, step: &Step, worker: Option<&str>) -> Result<()> {
    execute(db, "UPDATE steps SET worker = ? WHERE id = ?", (worker, &step.id))?;
    events::ticket_changed(db, &step.ticket_id)
}

/// Starts a deferred step again from now, in the same row.
pub fn restart(db: &Db, step: &Step) -> Result<Step> {
    execute(db, "UPDATE steps SET started_at = ? WHERE id = ?", (Timestamp::now(), &step.id))?;
    set_status(db, step, StepStatus::Running, None)?;
    get(db, &step.id)
}

pub fn prompt(db: &Db, id: &StepId) -> Result<Option<String>> {
    first(db, "SELECT nullif(prompt, '') FROM steps WHERE id = ?", [id], |row| row.get(0))?
        .ok_or_else(|| Error::not_found(msg!("item-step", id)))
}

/// Empties old prompts. They are not set to NULL, since a step with a prompt counts as an agent run.
pub fn prune_prompts(db: &Db, before: Timestamp) -> Result<()> {
    execute(db, "UPDATE steps SET prompt = '' WHERE ended_at < ? AND octet_length(prompt) > 0", [before]).map(drop)
}

pub fn set_usage(db: &Db, id: &StepId, usage: Usage) -> Result<()> {
    let sql = "UPDATE steps SET input_tokens = ?, output_tokens = ?, cost_usd = ? WHERE id = ?";
    execute(db, sql, (usage.input_tokens, usage.output_tokens, usage.cost_usd, id))?;
    Ok(())
}

/// Stores or clears an agent's answer. It is kept from the end of the run until it has been handled.
pub fn set_answer(db: &Db, id: &StepId, answer: Option<&Answer>) -> Result<()> {
    execute(db, "UPDATE steps SET answer_json = ? WHERE id = ?", (answer.map(Json), id))?;
    Ok(())
}

pub fn answer(db: &Db, id: &StepId) -> Result<Option<Answer>> {
    Ok(first(db, "SELECT answer_json FROM steps WHERE id = ?", [id], |row| json(row, "answer_json"))?.flatten())
}

pub fn ticket_spend(db: &Db, ticket_id: &TicketId) -> Result<Spend> {
    spend(db, "ticket_id = ?", [ticket_id])
}

pub fn spend_since(db: &Db, since: Timestamp) -> Result<Spend> {
    spend(db, "started_at >= ?", [since])
}

/// What one project has spent since then.
pub fn project_spend_since(db: &Db, project_id: &ProjectId, since: Timestamp) -> Result<Spend> {
    spend(
        db,
        "started_at >= ? AND (SELECT project_id FROM processed_tickets t WHERE t.id = ticket_id) = ?",
        (since, project_id),
    )
}

fn spend(db: &Db, condition: &str, params: impl Params) -> Result<Spend> {
    let sql = format!("SELECT sum(cost_usd), count(*) FILTER (WHERE {HAS_UNKNOWN_COST}) FROM steps WHERE {condition}");
    let read = |row: &Row| Ok(Spend { cost_usd: row.get(0)?, unknown_runs: row.get(1)? });
    Ok(first(db, &sql, params, read)?.unwrap_or_default())
}

/// What a step of this kind has cost on average, over the project's latest ones that reported a cost.
pub fn usual_cost(db: &Db, project_id: &ProjectId, kind: StepKind) -> Result<Option<f64>> {
    let sql = "SELECT avg(cost_usd) FROM (
                   SELECT cost_usd FROM steps WHERE kind = ?2 AND status = 'succeeded' AND cost_usd IS NOT NULL
                      AND (SELECT project_id FROM processed_tickets t WHERE t.id = ticket_id) = ?1
                   ORDER BY rowid DESC LIMIT 50)";
    Ok(first(db, sql, (project_id, kind), |row| row.get(0))?.flatten())
}
