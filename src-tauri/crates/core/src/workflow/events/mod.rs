//! Everything that can happen to an attempt, a file for each source, and what it does to the attempt.

mod candidates;
mod command;
mod engine;
mod fix;
mod handling;
mod investigation;
mod port;
mod pull_request;
mod relative;
mod step;
mod tracker;

pub use command::Command;
pub use engine::{EngineEvent, StepFailure};
pub use fix::FixEvent;
pub use investigation::InvestigationEvent;
pub use pull_request::PullRequestEvent;
pub use relative::RelativeEvent;
pub use step::StepEvent;
pub use tracker::TrackerEvent;

use super::{AttemptSnapshot, Transition};
use crate::error::Result;
use crate::model::Actor;

#[derive(Debug, Clone)]
pub enum AttemptEvent {
    Command(Actor, Command),
    Engine(EngineEvent),
    Step(StepEvent),
    Fix(FixEvent),
    Tracker(TrackerEvent),
    PullRequest(PullRequestEvent),
    Relative(RelativeEvent),
    Investigation(InvestigationEvent),
}

/// Works out what an event does to an attempt. An event that its state doesn't allow is refused, and changes nothing.
pub fn apply(snapshot: &AttemptSnapshot, event: AttemptEvent) -> Result<Transition<'_>> {
    let mut transition = Transition::new(snapshot);
    match event {
        AttemptEvent::Command(actor, command) => command::apply(&mut transition, actor, command)?,
        AttemptEvent::Engine(event) => engine::apply(&mut transition, event),
        AttemptEvent::Step(event) => step::apply(&mut transition, event),
        AttemptEvent::Fix(event) => fix::apply(&mut transition, event)?,
        AttemptEvent::Tracker(event) => tracker::apply(&mut transition, event),
        AttemptEvent::PullRequest(event) => pull_request::apply(&mut transition, event),
        AttemptEvent::Investigation(event) => investigation::apply(&mut transition, event),
        AttemptEvent::Relative(event) => relative::apply(&mut transition, event),
    }
    Ok(transition)
}

macro_rules! into_attempt_event {
    ($($variant:ident($event:ty)),*) => {$(
        impl From<$event> for AttemptEvent {
            fn from(event: $event) -> Self {
                Self::$variant(event)
            }
        }
    )*};
}

into_attempt_event!(
    Engine(EngineEvent),
    Step(StepEvent),
    Fix(FixEvent),
    Tracker(TrackerEvent),
    PullRequest(PullRequestEvent),
    Relative(RelativeEvent),
    Investigation(InvestigationEvent)
);
