//! Remembers why the tickets of an Architect's tree wait. The queue is searched after every change, and reading each of
//! them in full every time would make the Architect's cost grow with the square of their number.

use super::Situation;
use crate::error::Result;
use crate::model::{AttemptId, TicketId, TicketStatus, Wait};
use crate::store::subtasks::{self, Queued};
use crate::store::{Db, tickets};
use crate::workflow;
use std::collections::{HashMap, HashSet};

#[derive(Default)]
pub struct KnownWaits(HashMap<TicketId, KnownWait>);

struct KnownWait {
    /// The route when the wait was decided. Any change to it may end the wait.
    route_json: Option<String>,
    reason: Reason,
}

enum Reason {
    Dependency(TicketId),
    TurnToLand,
    /// The subtasks of this attempt.
    Subtasks(AttemptId),
}

impl KnownWaits {
    pub fn remember(&mut self, queued: &Queued, situation: &Situation, wait: Wait) {
        let reason = match (wait, situation.parent.as_ref().and_then(|parent| parent.awaited.clone())) {
            (Wait::Dependencies, Some(awaited)) => Reason::Dependency(awaited),
            (Wait::Turn, _) => Reason::TurnToLand,
            (Wait::Subtasks, _) => Reason::Subtasks(situation.attempt.id.clone()),
            _ => return,
        };
        self.0.insert(queued.id.clone(), KnownWait { route_json: queued.route_json.clone(), reason });
    }

    /// Takes out of `page` the tickets whose reason to wait still holds, and forgets the others.
    pub fn remove_from(&mut self, db: &Db, page: Vec<Queued>) -> Result<Vec<Queued>> {
        let queued_ids: HashSet<_> = page.iter().map(|queued| queued.id.clone()).collect();
        let mut parents: HashMap<AttemptId, ParentState> = HashMap::new();
        let mut others = Vec::new();
        for queued in page {
            let is_current =
                |known: &&KnownWait| queued.status == TicketStatus::Waiting && known.route_json == queued.route_json;
            let still_waits = match self.0.get(&queued.id).filter(is_current) {
                Some(known) => {
                    let parent = ParentState::of(db, &queued, &mut parents)?;
                    match &known.reason {
                        _ if parent.abandoned => false,
                        Reason::TurnToLand => parent.turn_is_taken,
                        Reason::Dependency(id) => {
                            queued_ids.contains(id) || !workflow::is_settled(&tickets::get(db, id)?)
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
