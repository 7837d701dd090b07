//! The `watched_trackers` table.

use super::column::{Json, json};
use super::{Db, all, events, execute, first};
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{
    Changed, FilterGroup, PollCursor, ProjectId, Ticket, Timestamp, TrackerConfig, TrackerId, TrackerOptions,
    TrackerRef, WatchedTracker,
};
use rusqlite::{Params, Row, params};

/// SQL for the logins of both Tuleap sites and GitHub sites.
macro_rules! logins {
    () => {
        "(SELECT tuleap_url AS url, 0 AS github, rejected_at, updated_at FROM tuleap_credentials
          UNION ALL SELECT site_url, 1, rejected_at, updated_at FROM github_credentials WHERE role = 'main')
         c ON c.url = t.site_url AND c.github = (t.repository IS NOT NULL)"
    };
}

const SELECT: &str = concat!(
    "SELECT t.*, c.url IS NULL OR c.rejected_at IS NOT NULL AS needs_login,
            (SELECT count(*) FROM processed_tickets WHERE tracker_id = t.id) AS ticket_count
     FROM watched_trackers t LEFT JOIN ",
    logins!()
);

fn read(row: &Row) -> rusqlite::Result<WatchedTracker> {
    let reference = TrackerRef {
        site_url: row.get("site_url")?,
        tracker_id: row.get("tracker_id")?,
        repository: row.get("repository")?,
    };
    Ok(WatchedTracker {
        id: row.get("id")?,
        project_id: row.get("project_id")?,
        url: reference.url(),
        site_url: reference.site_url,
        tracker_id: reference.tracker_id,
        repository: reference.repository,
        tracker_label: row.get("tracker_label")?,
        polling_interval: row.get("polling_interval")?,
        filters: json(row, "filters_json")?,
        agent_config: json(row, "agent_config_json")?,
        options: json(row, "options_json")?,
        last_polled_at: row.get("last_polled_at")?,
        last_error: json(row, "last_error_json")?,
        needs_login: row.get("needs_login")?,
        ticket_count: row.get("ticket_count")?,
        created_at: row.get("created_at")?,
    })
}

pub fn get(db: &Db, id: &TrackerId) -> Result<WatchedTracker> {
    first(db, &format!("{SELECT} WHERE t.id = ?"), [id], read)?.ok_or_else(|| missing(id))
}

pub fn find(db: &Db, project_id: &ProjectId, tracker: &TrackerRef) -> Result<Option<WatchedTracker>> {
    let sql = format!("{SELECT} WHERE t.project_id = ? AND t.site_url = ? AND t.tracker_id = ?");
    first(db, &sql, (project_id, &tracker.site_url, tracker.tracker_id), read)
}

pub fn list(db: &Db, project_id: Option<&ProjectId>) -> Result<Vec<WatchedTracker>> {
    all(db, &format!("{SELECT} WHERE ?1 IS NULL OR t.project_id = ?1 ORDER BY t.rowid"), [project_id], read)
}

/// The trackers to poll now, longest waiting first, each with its site. A new credential makes a failed one due at
/// once, and so does a clock that was set back.
pub fn due(db: &Db, now: Timestamp) -> Result<Vec<(TrackerId, String)>> {
    let sql = concat!(
        "SELECT t.id, t.site_url FROM watched_trackers t JOIN ",
        logins!(),
        " AND c.rejected_at IS NULL
        WHERE t.last_polled_at IS NULL
           OR unixepoch(?1) - unixepoch(t.last_polled_at) NOT BETWEEN -60 AND t.polling_interval * 60 - 1
           OR (t.last_error_json IS NOT NULL AND c.updated_at BETWEEN t.last_polled_at AND ?1)
        ORDER BY t.last_polled_at"
    );
    all(db, sql, [now], |row| row.try_into())
}

pub fn insert(
    db: &Db,
    project_id: &ProjectId,
    tracker: &TrackerRef,
    label: &str,
    config: &TrackerConfig,
) -> Result<TrackerId> {
    let id = TrackerId::random();
    execute(
        db,
        "INSERT INTO watched_trackers (id, project_id, site_url, tracker_id, repository, tracker_label, polling_interval,
           agent_config_json, filters_json, options_json, created_at)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        params![
            id,
            project_id,
            tracker.site_url,
            tracker.tracker_id,
            tracker.repository,
            label,
            config.polling_interval,
            Json(&config.agent_config),
            Json(&config.filters),
            Json(&config.options),
            Timestamp::now()
        ],
    )?;
    events::changed(db, Changed::Trackers)?;
    Ok(id)
}

/// Updates a tracker's row. `params` starts with the tracker's id, as `?1`.
fn update(db: &Db, id: &TrackerId, assignments: &str, params: impl Params) -> Result<()> {
    if execute(db, &format!("UPDATE watched_trackers SET {assignments} WHERE id = ?1"), params)? == 0 {
        return Err(missing(id));
    }
    events::changed(db, Changed::Trackers)
}

pub fn set_config(db: &Db, id: &TrackerId, config: &TrackerConfig) -> Result<()> {
    update(
        db,
        id,
        "polling_interval = ?2, agent_config_json = ?3, filters_json = ?4, options_json = ?5",
        (id, config.polling_interval, Json(&config.agent_config), Json(&config.filters), Json(&config.options)),
    )
}

/// A GitHub tracker's label is its repository's present name.
pub fn set_labels(db: &Db, id: &TrackerId, label: &str, filters: &[FilterGroup]) -> Result<()> {
    update(
        db,
        id,
        "tracker_label = ?2, repository = iif(repository IS NULL, NULL, ?2), filters_json = ?3",
        (id, label, Json(filters)),
    )
}

pub fn cursor(db: &Db, id: &TrackerId) -> Result<PollCursor> {
    first(db, "SELECT poll_state_json FROM watched_trackers WHERE id = ?", [id], |row| json(row, "poll_state_json"))?
        .ok_or_else(|| missing(id))
}

pub fn record_poll(db: &Db, id: &TrackerId, cursor: &PollCursor) -> Result<()> {
    let assignments = "poll_state_json = ?2, last_polled_at = ?3, last_error_json = NULL";
    update(db, id, assignments, (id, Json(cursor), Timestamp::now()))
}

pub fn record_failure(db: &Db, id: &TrackerId, error: &Error) -> Result<()> {
    update(db, id, "last_error_json = ?2, last_polled_at = ?3", (id, Json(error), Timestamp::now()))
}

pub fn remove(db: &Db, id: &TrackerId) -> Result<()> {
    if execute(db, "DELETE FROM watched_trackers WHERE id = ?", [id])? == 0 {
        return Err(missing(id));
    }
    events::changed(db, Changed::Trackers)
}

fn missing(id: &TrackerId) -> Error {
    Error::not_found(msg!("item-watched-tracker", id))
}

/// Returns the options of the ticket's tracker, if its project watches that tracker.
pub fn options_for(db: &Db, ticket: &Ticket) -> Result<TrackerOptions> {
    let watched = ticket.source.tracker().map(|tracker| find(db, &ticket.project_id, &tracker)).transpose()?;
    Ok(watched.flatten().map(|watched| watched.options).unwrap_or_default())
}
