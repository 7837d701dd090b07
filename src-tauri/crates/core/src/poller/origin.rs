//! Recognises the issues that an Architect made for its subtasks, and queues each kind of ticket in its own way.

use crate::context::Context;
use crate::error::Result;
use crate::model::{BranchName, Delivery, NewTicket, ProjectId, TicketId, TrackerOptions, TrackerRef};
use crate::services::{Item, Tracker};
use crate::store::{Db, remote_writes, tickets};
use crate::transitions;
use crate::workflow::TrackerEvent;

/// Which Architect, if any, made an issue as one of its subtasks.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum SubIssueOrigin {
    Unrelated,
    /// A sub-issue that this database created.
    Ours,
    /// A sub-issue of another copy of Orchai, whose pull request goes into this branch.
    Theirs(BranchName),
}

/// Finds out which Architect created an issue. Anyone can paste a marker, so it counts only if the author has write
/// access.
pub async fn origin(cx: &Context, tracker: &dyn Tracker, item: &Item) -> Result<SubIssueOrigin> {
    let Some(marker) = &item.marker else { return Ok(SubIssueOrigin::Unrelated) };
    Ok(if !tracker.is_member(item.reporter.as_ref()).await? {
        SubIssueOrigin::Unrelated
    } else if cx.store.read(|db| remote_writes::is_ours(db, &marker.id))? {
        SubIssueOrigin::Ours
    } else {
        marker.branch.clone().map_or(SubIssueOrigin::Unrelated, SubIssueOrigin::Theirs)
    })
}

impl SubIssueOrigin {
    /// Queues the ticket, and returns its id if it is new. A subtask of this database is started instead.
    pub fn enqueue(&self, db: &Db, new: &NewTicket, item: &Item, options: &TrackerOptions) -> Result<Option<TicketId>> {
        if *self != Self::Ours {
            return transitions::add_ticket(db, new, self.delivery(item, options));
        }
        if let Some(subtask) = tickets::by_source(db, &new.project_id, &new.source, &new.artifact_id)? {
            transitions::send(db, &subtask.chosen_attempt_id, TrackerEvent::SubIssueMatched)?;
        }
        Ok(None)
    }

    /// Where the fix of a new ticket goes.
    pub fn delivery(&self, item: &Item, options: &TrackerOptions) -> Delivery {
        match self {
            Self::Theirs(branch) => {
                Delivery { branch: Some(branch.clone()), wants_pull_request: true, ..Delivery::default() }
            }
            // A pull request shows the ticket's title, and may have more readers than a confidential ticket.
            Self::Unrelated | Self::Ours => {
                Delivery { wants_pull_request: options.pull_request && !item.is_confidential, ..Delivery::default() }
            }
        }
    }

    /// A subtask gets its issue's number only after the issue is created, and can't be found by it until then.
    pub fn awaits_issue_number(
        &self,
        db: &Db,
        project: &ProjectId,
        tracker: &TrackerRef,
        number: &str,
    ) -> Result<bool> {
        Ok(*self == Self::Ours && tickets::by_source(db, project, &tracker.source(), number)?.is_none())
    }
}
