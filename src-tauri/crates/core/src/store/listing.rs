//! Lists of tickets: filtered, searched, sorted and counted.
//!
//! A page is chosen from indexes alone, and only its own rows are then read. A row contains the ticket's whole text, so
//! reading every row would get slower as the history grows.

use super::projects::IS_NOT_TRIAL;
use super::tickets::{SELECT, read};
use super::{Db, all, first, search, settings};
use crate::error::Result;
use crate::model::{
    InboxPart, Priority, ProjectId, QueueOrder, StatusCount, Ticket, TicketFilter, TicketId, TicketOrder, Timestamp,
};
use rusqlite::params_from_iter;

pub fn list(db: &Db, project_id: Option<&ProjectId>, filter: &TicketFilter) -> Result<Vec<Ticket>> {
    let mut selection = Selection::new(project_id, filter)?;
    let (page, order) = selection.page(db, filter)?;
    let sql = format!("{SELECT} WHERE t.arrival IN ({page}) ORDER BY {order}");
    all(db, &sql, params_from_iter(selection.values), read)
}

/// Like [`list`], with each ticket's id and project alone.
pub fn ids(db: &Db, project_id: Option<&ProjectId>, filter: &TicketFilter) -> Result<Vec<(TicketId, ProjectId)>> {
    let mut selection = Selection::new(project_id, filter)?;
    let (page, order) = selection.page(db, filter)?;
    let sql = format!("SELECT id, project_id FROM processed_tickets t WHERE t.arrival IN ({page}) ORDER BY {order}");
    all(db, &sql, params_from_iter(selection.values), |row| row.try_into())
}

pub fn count(db: &Db, project_id: Option<&ProjectId>, filter: &TicketFilter) -> Result<u32> {
    let selection = Selection::new(project_id, filter)?;
    let unordered = TicketFilter { order: TicketOrder::Newest, ..filter.clone() };
    let sql = format!("SELECT count(*) {}", selection.source(&unordered));
    Ok(first(db, &sql, params_from_iter(selection.values), |row| row.get(0))?.unwrap_or(0))
}

/// Counts the tickets that are open or need the user, by project and status.
pub fn unfinished(db: &Db) -> Result<Vec<StatusCount>> {
    let sql = &format!(
        "
        SELECT project_id, status, count(*) FROM processed_tickets t INDEXED BY tickets_for_lists
        WHERE status IN ('Pending', 'Waiting', 'Analyzing', 'Planning', 'Developing', 'Checking', 'Reviewing',
          'NeedsInput', 'Error') AND {IS_NOT_TRIAL}
        GROUP BY 2, 1
        UNION ALL
        SELECT project_id, status, count(*) FROM processed_tickets INDEXED BY tickets_for_lists
        WHERE status = 'Done' AND outcome = 'fix_ready' GROUP BY 1"
    );
    all(db, sql, (), |row| Ok(StatusCount { project_id: row.get(0)?, status: row.get(1)?, count: row.get(2)? }))
}

/// SQL for what comes before the rank in the queue's order, for a ticket `t`. Subtasks come first, because their parent
/// has already started.
pub(super) const QUEUE_BY_PRIORITY: &str =
    "iif(t.queue_rank < 1 OR t.parent_attempt_id IS NOT NULL, -1, t.priority_rank)";

const BY_EVIDENCE: &str = "CASE t.evidence WHEN 'proven' THEN 0 WHEN 'checks_pass' THEN 1 WHEN 'unchecked' THEN 2 WHEN 'checks_fail' THEN 3 END";

/// The conditions of a filter, and the values of their parameters.
#[derive(Default)]
struct Selection {
    conditions: Vec<String>,
    values: Vec<String>,
    search: Option<String>,
}

impl Selection {
    /// Builds the SQL for a filter. It writes only the conditions that are used, because an optional condition can't
    /// use an index.
    fn new(project_id: Option<&ProjectId>, filter: &TicketFilter) -> Result<Self> {
        let mut selection = Self::default();
        selection.one_of("project_id", project_id);
        selection.conditions.extend(project_id.is_none().then(|| IS_NOT_TRIAL.to_owned()));
        selection.one_of("status", &filter.statuses);
        selection.one_of("outcome", filter.outcome);
        selection.one_of("evidence", filter.evidence);
        selection.one_of("tracker_id", &filter.tracker_id);
        selection.one_of("artifact_id", &filter.artifact_id);
        selection.one_of("inbox", filter.inbox_reason);
        selection.one_of("priority_rank", filter.priority.map(|level| Priority::rank(Some(level))));
        selection.require(filter.assignee.as_ref(), |name| {
            format!("t.assignees_json != '[]' AND has_person(t.assignees_json, {name})")
        });
        selection.require(filter.max_diff_lines, |lines| format!("t.diff_lines <= {lines}"));
        selection.require(filter.inbox.map(|_| Timestamp::now()), |now| {
            let is_snoozed = filter.inbox == Some(InboxPart::Snoozed);
            format!("t.inbox IS NOT NULL AND coalesce(t.snoozed_until > {now}, 0) = {is_snoozed}")
        });
        selection.conditions.extend(filter.unread_only.then(|| "t.unread".to_owned()));
        selection.search = search::query(&filter.search)?;
        if let Some(query) = selection.search.clone() {
            let found = selection.found_by(query);
            selection.conditions.push(found);
        }
        Ok(selection)
    }

    fn bind(&mut self, value: impl ToString) -> String {
        self.values.push(value.to_string());
        format!("?{}", self.values.len())
    }

    fn one_of(&mut self, column: &str, values: impl IntoIterator<Item = impl ToString>) {
        let parameters: Vec<_> = values.into_iter().map(|value| self.bind(value)).collect();
        if !parameters.is_empty() {
            self.conditions.push(format!("t.{column} IN ({})", parameters.join(", ")));
        }
    }

    /// Adds a condition on `value`, if there is one. `condition` is given the value's parameter.
    fn require(&mut self, value: Option<impl ToString>, condition: impl FnOnce(&str) -> String) {
        if let Some(parameter) = value.map(|value| self.bind(value)) {
            self.conditions.push(condition(&parameter));
        }
    }

    /// Returns the query for the rows of the filter's page, and their order.
    fn page(&mut self, db: &Db, filter: &TicketFilter) -> Result<(String, String)> {
        let mut order = self.order(filter);
        if filter.order == TicketOrder::Queue && settings::general(db)?.queue_order == QueueOrder::Priority {
            order = format!("{QUEUE_BY_PRIORITY} {}, {order}", if filter.reversed { "DESC" } else { "ASC" });
        }
        let (limit, offset) = (self.bind(filter.limit.map_or(-1, i64::from)), self.bind(filter.offset));
        Ok((format!("SELECT t.arrival {} ORDER BY {order} LIMIT {limit} OFFSET {offset}", self.source(filter)), order))
    }

    /// The condition for a text search. The `+` stops SQLite from reading the row of every ticket that matches.
    fn found_by(&mut self, query: String) -> String {
        format!("+t.arrival IN (SELECT rowid FROM ticket_search WHERE ticket_search MATCH {})", self.bind(query))
    }

    /// Chooses the index to read from. SQLite doesn't know that the rows are long, so it must be told which index
    /// avoids reading them.
    fn source(&self, filter: &TicketFilter) -> String {
        let TicketFilter { search, reversed, limit, offset, .. } = filter.clone();
        let by_arrival = *filter == TicketFilter { search, reversed, limit, offset, ..TicketFilter::default() };
        let index = match filter.order {
            _ if filter.artifact_id.is_some() => "tickets_by_artifact",
            _ if filter.inbox.is_some() => "tickets_in_inbox",
            TicketOrder::Queue if !filter.statuses.is_empty() => "tickets_by_status",
            _ if by_arrival => "tickets_by_project",
            _ => "tickets_for_lists",
        };
        let conditions = if self.conditions.is_empty() { "true".to_owned() } else { self.conditions.join(" AND ") };
        format!("FROM processed_tickets t INDEXED BY {index} WHERE {conditions}")
    }

    fn order(&mut self, filter: &TicketFilter) -> String {
        let (up, down) = if filter.reversed { ("DESC", "ASC") } else { ("ASC", "DESC") };
        let key = match (filter.order, self.search.clone()) {
            (TicketOrder::Newest, _) | (TicketOrder::Relevance, None) => return format!("t.arrival {down}"),
            (TicketOrder::Queue, _) => return format!("t.queue_rank {up}, t.arrival {up}"),
            (TicketOrder::Relevance, Some(query)) => format!("{} {down}", self.found_by(format!("title : ({query})"))),
            (TicketOrder::LastProcessed, _) => format!("coalesce(t.processed_at, t.detected_at) {down}"),
            (TicketOrder::Title, _) => format!("fold(t.artifact_title) {up}"),
            (TicketOrder::Evidence, _) => format!("{BY_EVIDENCE} {up} NULLS LAST"),
            (TicketOrder::Priority, _) => return format!("t.priority_rank {up}, {BY_EVIDENCE} NULLS LAST, t.arrival"),
            (TicketOrder::Assignee, _) => format!("t.assignees_json = '[]', fold(t.assignees_json) {up}"),
            (TicketOrder::Size, _) => format!("t.diff_lines {up} NULLS LAST"),
            (TicketOrder::Unread, _) => format!("t.unread {down}, t.priority_rank"),
            (TicketOrder::Status, _) => format!(
                "CASE t.status WHEN 'NeedsInput' THEN 1 WHEN 'Error' THEN 2 WHEN 'Waiting' THEN 4 WHEN 'Pending' THEN 5
                   WHEN 'Done' THEN iif(t.outcome = 'fix_ready', 0, 6) WHEN 'Cancelled' THEN 7 ELSE 3 END {up},
                 t.outcome {up}"
            ),
        };
        format!("{key}, t.arrival {down}")
    }
}
