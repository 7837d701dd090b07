//! Remembers which subtasks wait for a sibling. The queue is searched after every change, and reading each of them in
//! full every time would make the Architect's cost grow with the square of their number.

use super::Situation;
use crate::error::Result;
use crate::model::{AttemptId, TicketId, TicketStatus, Wait};
use crate::store::subtasks::{self, Queued};
use crate::store::{Db, tickets};
use crate::workflow;
use std::collections::{HashMap, HashSet};

#[derive(Default)]
pub struct WaitingSubtasks(HashMap<TicketId, Waiting>);

struct Waiting {
    /// The route when the wait was decided. Any change to it may end the wait.
    route_json: Option<String>,
    /// None while it waits for its turn to land.
    dependency: Option<TicketId>,
}

impl WaitingSubtasks {
    pub fn remember(&mut self, queued: &Queued, situation: &Situation, wait: Wait) {
        let dependency = match (wait, situation.parent.as_ref().and_then(|parent| parent.awaited.clone())) {
            (Wait::Dependencies, Some(awaited)) => Some(awaited),
            (Wait::Turn, _) => None,
            _ => return,
        };
        self.0.insert(queued.id.clone(), Waiting { route_json: queued.route_json.clone(), dependency });
    }

    /// Takes out of `page` the subtasks whose reason to wait still holds, and forgets the others.
    pub fn remove_from(&mut self, db: &Db, page: Vec<Queued>) -> Result<Vec<Queued>> {
        let queued_ids: HashSet<_> = page.iter().map(|queued| queued.id.clone()).collect();
        let mut parents: HashMap<AttemptId, ParentState> = HashMap::new();
        let mut others = Vec::new();
        for queued in page {
            let known = self.0.get(&queued.id).filter(|known| known.route_json == queued.route_json);
            let still_waits = match (known, &queued.parent_attempt) {
                (Some(known), Some(attempt)) if queued.status == TicketStatus::Waiting => {
                    if !parents.contains_key(attempt) {
                        parents.insert(attempt.clone(), ParentState::read(db, attempt)?);
                    }
                    match (&parents[attempt], &known.dependency) {
                        (parent, _) if parent.abandoned => false,
                        (parent, None) => parent.turn_is_taken,
                        (_, Some(id)) => queued_ids.contains(id) || !workflow::is_settled(&tickets::get(db, id)?),
                    }
                }
                _ => false,
            };
            if !still_waits {
                self.0.remove(&queued.id);
                others.push(queued);
            }
        }
        Ok(others)
    }
}

struct ParentState {
    abandoned: bool,
    turn_is_taken: bool,
}

impl ParentState {
    fn read(db: &Db, attempt: &AttemptId) -> Result<Self> {
        Ok(Self {
            abandoned: subtasks::is_abandoned(db, attempt)?,
            turn_is_taken: subtasks::is_one_landing(db, attempt)?,
        })
    }
}
