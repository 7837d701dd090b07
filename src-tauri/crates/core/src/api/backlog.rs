//! Commands for the backlog: the tickets that match a tracker's filter and are not queued.

use super::Api;

use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{
    BacklogTicket, ProjectId, Ticket, TicketContent, TrackerId, name_some, ticket_number, within_limit,
};
use crate::poller;
use crate::store::{backlog, projects, tickets, trackers};
use std::collections::BTreeMap;

impl Api {
    /// Lists the backlog as of the last poll, most important first. `search` keeps those that have all its words.
    pub fn list_backlog(&self, project_id: &ProjectId, search: &str) -> Result<Vec<BacklogTicket>> {
        within_limit(msg!("subject-search"), search, 500)?;
        let search = self.ticket_at(search)?.unwrap_or_else(|| search.to_owned());
        self.cx.store.read(|db| backlog::list(db, &projects::get(db, project_id)?.id, &search))
    }

    pub fn get_backlog_ticket(&self, tracker_id: &TrackerId, artifact_id: &str) -> Result<TicketContent> {
        self.cx.store.read(|db| backlog::content(db, tracker_id, artifact_id))
    }

    /// Finds tickets of the backlog by number or by address.
    pub fn find_in_backlog(&self, project_id: &ProjectId, names: &[String]) -> Result<Vec<(TrackerId, String)>> {
        let listed = self.list_backlog(project_id, "")?;
        let find = |name: &String| {
            let number = self.ticket_at(name)?.unwrap_or_else(|| ticket_number(name).to_uppercase());
            let mut found: Vec<_> = listed.iter().filter(|ticket| ticket.artifact_id == number).collect();
            if found.len() > 1 {
                found.retain(|ticket| ticket.url.as_deref() == Some(name.trim().trim_end_matches('/')));
                if found.is_empty() {
                    return Err(Error::invalid(msg!("backlog-ambiguous", number), msg!("backlog-ambiguous-hint")));
                }
            }
            let missing =
                || Error::not_found(msg!("item-backlog-ticket", number)).with_hint(msg!("not-in-backlog-hint"));
            Ok((found.first().ok_or_else(missing)?.tracker_id.clone(), number.clone()))
        };
        names.iter().map(find).collect()
    }

    /// Queues tickets of the backlog, each named by its tracker and its number. If some no longer match the filter, the
    /// others are still queued, and the error names those.
    pub async fn queue_backlog(&self, chosen: Vec<(TrackerId, String)>) -> Result<Vec<Ticket>> {
        let mut by_tracker: BTreeMap<TrackerId, Vec<String>> = BTreeMap::new();
        chosen.into_iter().for_each(|(tracker, number)| by_tracker.entry(tracker).or_default().push(number));
        let (mut queued, mut refused) = (Vec::new(), Vec::new());
        for (id, artifact_ids) in by_tracker {
            let tracker = self.cx.store.read(|db| trackers::get(db, &id))?;

            poller::queue_from_backlog(&self.cx, &tracker, &artifact_ids).await?;
            let source = tracker.reference().source();
            for id in artifact_ids {
                match self.cx.store.read(|db| tickets::by_source(db, &tracker.project_id, &source, &id))? {
                    Some(ticket) => queued.push(ticket),
                    None => refused.push(id),
                }
            }
        }
        if refused.is_empty() {
            return Ok(queued);
        }
        let hint = msg!("backlog-no-longer-matches-hint", count = queued.len());
        Err(Error::wrong_state(msg!("backlog-no-longer-matches", tickets = name_some(&refused)), hint))
    }
}
