//! Polls the pull request that a ticket has or waits for, and passes the result to the state machine.
//!
//! It needs no lock. A poll first schedules the next one, and each comment or review is recorded once, by its id.

use crate::context::Context;
use crate::delivery::Publisher;
use crate::error::Result;
use crate::model::TicketId;
use crate::store::schedule;
use crate::transitions;
use crate::workflow::{self, PullRequestEvent};

pub async fn poll_pull_request(cx: &Context, id: &TicketId) -> Result<()> {
    let wanted = cx.store.write(|db| {
        let snapshot = transitions::of_chosen(db, id)?;
        let next_poll = workflow::next_poll(&snapshot);
        schedule::poll_pull_request_at(db, id, next_poll)?;
        Ok(next_poll.map(|_| snapshot))
    })?;
    let Some(snapshot) = wanted else { return Ok(()) };
    let publisher = Publisher::new(cx, &snapshot.project, &snapshot.ticket);
    let delivery = &snapshot.attempt.delivery;
    let mut found = None;
    let number = match &delivery.pull_request {
        Some(pull) => pull.number,
        // Others can find a subtask only by its issue.
        None if !delivery.has_sub_issues() => return Ok(()),
        None => {
            let pulls = publisher.pulls_for_issue(snapshot.ticket.issue_number()?, delivery.branch.as_deref()).await?;
            // A stranger's code is never run, so their pull request is left to people.
            let Some(theirs) = pulls.into_iter().find(|pull| pull.trusted) else { return Ok(()) };
            found.insert(theirs.pull).number
        }
    };
    let state = publisher.pull_state(number).await?;
    cx.store.write(|db| {
        if let Some(pull) = found {
            transitions::send_to_chosen(db, id, PullRequestEvent::Found { pull, head: state.head.clone() })?;
        }
        transitions::send_to_chosen(db, id, PullRequestEvent::Polled { number, state })
    })
}
