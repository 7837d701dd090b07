//! Caches why the subtasks of an Architect are waiting. The queue is searched after every change. Reading each subtask
//! in full every time would take time proportional to the square of their number.

use crate::error::Result;
use crate::model::{AttemptId, TicketId, TicketStatus, Wait};
use crate::store::attempts::Queued;
use crate::store::{Db, subtasks, tickets};
use crate::workflow::AttemptSnapshot;
use std::collections::{HashMap, HashSet};

#[derive(Default)]
pub struct KnownWaits(HashMap<AttemptId, KnownWait>);

struct KnownWait {
    /// The delivery when the wait was decided. Any change to it may end the wait.
    delivery_json: String,
    reason: Reason,
}

enum Reason {
    Dependency(TicketId),
    TurnToLand,
    /// The subtasks of this attempt.
    Subtasks(AttemptId),
}

impl KnownWaits {
    pub fn remember(&mut self, queued: &Queued, snapshot: &AttemptSnapshot, wait: Wait) {
        let reason = match (wait, snapshot.parent.as_ref().and_then(|parent| parent.awaited.clone())) {
            (Wait::Dependencies, Some(awaited)) => Reason::Dependency(awaited),
            (Wait::Turn, _) => Reason::TurnToLand,
            (Wait::Subtasks, _) => Reason::Subtasks(snapshot.attempt.id.clone()),
            _ => return,
        };
        self.0.insert(queued.id.clone(), KnownWait { delivery_json: queued.delivery_json.clone(), reason });
    }

    /// Removes from `page` the tickets whose reason to wait is still true, and drops the others from the cache.
    pub fn remove_from(&mut self, db: &Db, page: Vec<Queued>) -> Result<Vec<Queued>> {
        let queued_ids: HashSet<_> = page.iter().map(|queued| queued.ticket_id.clone()).collect();
        let mut parents: HashMap<AttemptId, ParentState> = HashMap::new();
        let mut others = Vec::new();
        for queued in page {
            let is_current = |known: &&KnownWait| {
                queued.status == TicketStatus::Waiting && known.delivery_json == queued.delivery_json
            };
            let still_waits = match self.0.get(&queued.id).filter(is_current) {
                Some(known) => {
                    let parent = ParentState::of(db, &queued, &mut parents)?;
                    match &known.reason {
                        _ if parent.abandoned => false,
                        Reason::TurnToLand => parent.turn_is_taken,
                        Reason::Dependency(id) => {
                            queued_ids.contains(id) || !tickets::get(db, id)?.is_landed_or_skipped()
                        }
                        Reason::Subtasks(attempt) => subtasks::is_one_active(db, attempt)?,
                    }
                }
                None => false,
            };
            if !still_waits {
                self.0.remove(&queued.id);
                others.push(queued);
            }
        }
        Ok(others)
    }
}

#[derive(Clone, Copy, Default)]
struct ParentState {
    abandoned: bool,
    turn_is_taken: bool,
}

impl ParentState {
    /// Reads each parent once, and keeps it in `known`. A ticket with no parent gets the default.
    fn of(db: &Db, queued: &Queued, known: &mut HashMap<AttemptId, Self>) -> Result<Self> {
        let Some(attempt) = &queued.parent_attempt else { return Ok(Self::default()) };
        if let Some(state) = known.get(attempt) {
            return Ok(*state);
        }
        let state = Self {
            abandoned: subtasks::is_abandoned(db, attempt)?,
            turn_is_taken: subtasks::is_one_landing(db, attempt)?,
        };
        known.insert(attempt.clone(), state);
        Ok(state)
    }
}
