//! Numbers about a project's tickets.

use super::Api;
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::one_line;
use crate::model::{Period, ProjectId, Stats, TicketId, Timestamp};
use crate::store::{projects, stats, tickets};

const LONGEST_REASON: usize = 200;

impl Api {
    pub fn get_stats(&self, project_id: &ProjectId, period: &Period) -> Result<Stats> {
        let now = Timestamp::now();
        let (since, until) = period.bounds(now)?;
        // The figures are the same without the cache, so a database that can't be written is no obstacle.
        if let Err(error) = stats::fill_cache(&self.cx.store, project_id) {
            tracing::warn!(?error, "could not cache the statistics");
        }
        let figures = self.cx.store.read(|db| stats::figures(db, &projects::get(db, project_id)?.id, since, until))?;
        Ok(Stats::of(&figures, since, until, now))
    }

    /// The same numbers as CSV.
    pub fn export_stats(&self, project_id: &ProjectId, period: &Period) -> Result<String> {
        self.get_stats(project_id, period)?.to_csv()
    }

    /// Says why a ticket is discarded, just before or at any time after. An empty reason clears it.
    pub fn explain_discard(&self, id: &TicketId, reason: &str) -> Result<()> {
        let reason = one_line(reason);
        if reason.chars().count() > LONGEST_REASON {
            let hint = msg!("discard-reason-too-long-hint", limit = LONGEST_REASON);
            return Err(Error::invalid(msg!("discard-reason-too-long"), hint));
        }
        let reason = Some(reason.as_str()).filter(|reason| !reason.is_empty());
        self.cx.store.write(|db| stats::set_discard_reason(db, &tickets::get(db, id)?.id, reason))
    }
}
