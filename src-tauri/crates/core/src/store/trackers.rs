//! The `watched_trackers` table.

use super::column::{Json, json};
use super::{Db, all, events, execute, first};
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{
    Changed, FilterGroup, PollCursor, ProjectId, ServiceId, Ticket, Timestamp, TrackerConfig, TrackerId,
    TrackerOptions, TrackerRef, WatchedTracker,
};
use rusqlite::{Params, Row, params};

/// Joins a tracker `t` to the credential `c` that it is polled with.
macro_rules! credential {
    () => {
        "credentials c ON c.service = t.service AND c.site_url = t.site_url AND c.role = 'main'"
    };
}

const SELECT: &str = concat!(
    "SELECT t.*, c.site_url IS NULL OR c.rejected_at IS NOT NULL AS needs_login,
       (SELECT count(*) FROM processed_tickets WHERE tracker_id = t.id) AS ticket_count
     FROM watched_trackers t LEFT JOIN ",
    credential!()
);

fn read(row: &Row) -> rusqlite::Result<WatchedTracker> {
    Ok(WatchedTracker {
        id: row.get("id")?,
        project_id: row.get("project_id")?,
        service: ServiceId(row.get("service")?),
        site_url: row.get("site_url")?,
        key: row.get("tracker_key")?,
        tracker_id: row.get("tracker_id")?,
        repository: row.get("repository")?,
        url: row.get("url")?,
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
    let sql = format!("{SELECT} WHERE t.project_id = ? AND t.site_url = ? AND t.tracker_key = ?");
    first(db, &sql, (project_id, &tracker.site_url, &tracker.key), read)
}

pub fn list(db: &Db, project_id: Option<&ProjectId>) -> Result<Vec<WatchedTracker>> {
    all(db, &format!("{SELECT} WHERE ?1 IS NULL OR t.project_id = ?1 ORDER BY t.rowid"), [project_id], read)
}

/// The trackers to poll now, longest waiting first, each with its site. A new credential makes a failed one due at
/// once, and so does a clock that was set back. One whose credential was refused is due once, to report that.
pub fn due(db: &Db, now: Timestamp) -> Result<Vec<(TrackerId, String)>> {
    let sql = concat!(
        "SELECT t.id, t.site_url FROM watched_trackers t JOIN ",
        credential!(),
        " WHERE iif(c.rejected_at IS NOT NULL, t.last_error_json ->> 'code' IS NOT 'bad_credential',
            t.last_polled_at IS NULL
            OR unixepoch(?1) - unixepoch(t.last_polled_at) NOT BETWEEN -60 AND t.polling_interval * 60 - 1
            OR (t.last_error_json IS NOT NULL AND c.updated_at BETWEEN t.last_polled_at AND ?1))
          ORDER BY t.last_polled_at"
    );
    all(db, sql, [now], |row| row.try_into())
}

pub fn insert(db: &Db, project_id: &ProjectId, tracker: &TrackerRef, config: &TrackerConfig) -> Result<TrackerId> {
    let id = TrackerId::random();
    execute(
        db,
        "INSERT INTO watched_trackers (id, project_id, service, site_url, tracker_key, tracker_id, tracker_label,
           polling_interval, agent_config_json, filters_json, options_json, created_at)
         VALUES (?, ?, ?, ?, ?, ?, '', ?, ?, ?, ?, ?)",
        params![
            id,
            project_id,
            tracker.service.0,
            tracker.site_url,
            tracker.key,
            tracker.tracker_id,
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

/// Stores what the tracker is called now.
pub fn set_names(db: &Db, id: &TrackerId, tracker: &TrackerRef, label: &str, url: &str) -> Result<()> {
    update(db, id, "repository = ?2, tracker_label = ?3, url = ?4", (id, &tracker.name, label, url))
}

pub fn set_filters(db: &Db, id: &TrackerId, filters: &[FilterGroup]) -> Result<()> {
    update(db, id, "filters_json = ?2", (id, Json(filters)))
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
    let watched = ticket.source.tracker().map(|tracker| find(db, &ticket.project_id, tracker)).transpose()?;
    Ok(watched.flatten().map(|watched| watched.options).unwrap_or_default())
}
