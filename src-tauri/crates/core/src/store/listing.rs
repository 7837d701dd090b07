//! Lists of tickets: filtered, searched, sorted and counted.
//!
//! A page is chosen from indexes alone, and only its own rows are then read. A row contains the ticket's whole text, so
//! reading every row would get slower as the history grows.

use super::tickets::{SELECT, read};
use super::{Db, all, first, search};
use crate::error::Result;
use crate::model::{ProjectId, StatusCount, Ticket, TicketFilter, TicketOrder, fold};
use rusqlite::functions::FunctionFlags;
use rusqlite::params_from_iter;

pub(super) fn add_functions(db: &Db) -> Result<()> {
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
    Ok(db.create_scalar_function("fold", 1, flags, |call| Ok(fold(&call.get::<String>(0)?)))?)
}

pub fn list(db: &Db, project_id: Option<&ProjectId>, filter: &TicketFilter) -> Result<Vec<Ticket>> {
    let mut selection = Selection::new(project_id, filter)?;
    let order = selection.order(filter);
    let limit = selection.bind(filter.limit.map_or(-1, i64::from));
    let offset = selection.bind(filter.offset);
    let page = format!("SELECT t.arrival {} ORDER BY {order} LIMIT {limit} OFFSET {offset}", selection.source(filter));
    let sql = format!("{SELECT} WHERE t.arrival IN ({page}) ORDER BY {order}");
    all(db, &sql, params_from_iter(selection.values), read)
}

pub fn count(db: &Db, project_id: Option<&ProjectId>, filter: &TicketFilter) -> Result<u32> {
    let selection = Selection::new(project_id, filter)?;
    let unordered = TicketFilter { order: TicketOrder::Newest, ..filter.clone() };
    let sql = format!("SELECT count(*) {}", selection.source(&unordered));
    Ok(first(db, &sql, params_from_iter(selection.values), |row| row.get(0))?.unwrap_or(0))
}

/// Counts the tickets that are open or need the user, by project and status.
pub fn unfinished(db: &Db) -> Result<Vec<StatusCount>> {
    let sql = "
        SELECT project_id, status, count(*) FROM processed_tickets INDEXED BY tickets_for_lists
        WHERE status IN ('Pending', 'Waiting', 'Analyzing', 'Planning', 'Developing', 'Checking', 'Reviewing',
          'NeedsInput', 'Error')
        GROUP BY 2, 1
        UNION ALL
        SELECT project_id, status, count(*) FROM processed_tickets INDEXED BY tickets_for_lists
        WHERE status = 'Done' AND outcome = 'fix_ready' GROUP BY 1";
    all(db, sql, (), |row| Ok(StatusCount { project_id: row.get(0)?, status: row.get(1)?, count: row.get(2)? }))
}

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
        selection.one_of("status", &filter.statuses);
        selection.one_of("outcome", filter.outcome);
        selection.one_of("evidence", filter.evidence);
        selection.one_of("tracker_id", &filter.tracker_id);
        selection.one_of("artifact_id", &filter.artifact_id);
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

    /// The condition for a text search. The `+` stops SQLite from reading the row of every ticket that matches.
    fn found_by(&mut self, query: String) -> String {
        format!("+t.arrival IN (SELECT rowid FROM ticket_search WHERE ticket_search MATCH {})", self.bind(query))
    }

    /// Chooses the index to read from. SQLite doesn't know that the rows are long, so it must be told which index
    /// avoids reading them.
    fn source(&self, filter: &TicketFilter) -> String {
        let by_arrival = filter.order == TicketOrder::Newest
            && filter.statuses.is_empty()
            && (filter.outcome, filter.evidence, &filter.tracker_id) == (None, None, &None);
        let index = match filter.order {
            _ if filter.artifact_id.is_some() => "tickets_by_artifact",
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
            (TicketOrder::Evidence, _) => format!(
                "CASE t.evidence WHEN 'proven' THEN 0 WHEN 'checks_pass' THEN 1 WHEN 'unchecked' THEN 2
                   WHEN 'checks_fail' THEN 3 END {up} NULLS LAST"
            ),
            (TicketOrder::Status, _) => format!(
                "CASE t.status WHEN 'NeedsInput' THEN 1 WHEN 'Error' THEN 2 WHEN 'Waiting' THEN 4 WHEN 'Pending' THEN 5
                   WHEN 'Done' THEN iif(t.outcome = 'fix_ready', 0, 6) WHEN 'Cancelled' THEN 7 ELSE 3 END {up},
                 t.outcome {up}"
            ),
        };
        format!("{key}, t.arrival {down}")
    }
}
