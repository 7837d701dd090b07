//! Reads the digest, and stores when it was last read and sent.

use super::tickets::{self, SELECT};
use super::{Db, all, settings, steps};
use crate::error::{Error, Result};
use crate::model::{Digest, Outcome, ProjectId, Ticket, TicketFilter, TicketStatus, Timestamp};
use serde::{Deserialize, Serialize};

const KEY: &str = "digest";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DigestState {
    /// When the user last looked.
    pub seen_at: Option<Timestamp>,
    pub sent_at: Option<Timestamp>,
    /// When the time of day was chosen. No digest is due for an earlier time.
    pub scheduled_at: Option<Timestamp>,
    pub webhook: Option<StoredWebhook>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct StoredWebhook {
    pub site: String,

    /// The latest digest, until it has been delivered or refused.
    pub unsent: Option<String>,
    pub last_error: Option<Error>,
}

pub fn state(db: &Db) -> Result<DigestState> {
    Ok(settings::get(db, KEY)?.unwrap_or_default())
}

pub fn update(db: &Db, change: impl FnOnce(&mut DigestState)) -> Result<()> {
    let mut state = state(db)?;
    change(&mut state);
    settings::set(db, KEY, &state)
}

pub fn read(db: &Db, project_id: Option<&ProjectId>, since: Timestamp) -> Result<Digest> {
    // A held ticket has never been processed, so it counts from its arrival.
    let sql = format!(
        "{SELECT} WHERE t.parent_attempt_id IS NULL AND t.arrival IN (
            SELECT arrival FROM processed_tickets INDEXED BY tickets_for_lists
            WHERE status IN ('Done', 'NeedsInput', 'Error') AND coalesce(processed_at, detected_at) > ?1
            AND (?2 IS NULL OR project_id = ?2))
        ORDER BY t.priority_rank, t.arrival"
    );
    let ended = all(db, &sql, (since, project_id), tickets::read)?;
    let those = |wanted: &dyn Fn(&Ticket) -> bool| ended.iter().filter(|ticket| wanted(ticket)).cloned().collect();
    let open = [TicketStatus::QUEUED.as_slice(), &TicketStatus::RUNNING].concat();
    Ok(Digest {
        since,
        fixes: those(&|it| it.outcome == Some(Outcome::FixReady)),
        questions: those(&|it| it.status == TicketStatus::NeedsInput),
        no_change: those(&|it| it.outcome == Some(Outcome::NoChange)),
        errors: those(&|it| it.status == TicketStatus::Error),
        pull_requests: those(&|it| it.outcome == Some(Outcome::PullRequest)),
        finished: those(&|it| matches!(it.outcome, Some(Outcome::Applied | Outcome::Merged))),
        spend: match project_id {
            Some(project_id) => steps::project_spend_since(db, project_id, since)?,
            None => steps::spend_since(db, since)?,
        },
        in_inbox: tickets::count(db, project_id, &TicketFilter::inbox())?,
        in_queue: tickets::count(db, project_id, &TicketFilter::in_queue(&open))?,
    })
}
