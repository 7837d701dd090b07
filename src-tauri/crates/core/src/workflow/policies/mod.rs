//! The policies, a file each. A policy decides an attempt's steps until it has a fix that is ready for delivery.

pub mod architect;
mod bisect;
pub mod candidates;
pub mod fix;
mod reproduce;
mod trial;

use super::{AttemptSnapshot, Decision};
use crate::model::Policy;

/// What the attempt's policy wants first. None leaves the attempt to the fix policy, and then to its delivery.
pub fn before_fix(snapshot: &AttemptSnapshot) -> Option<Decision> {
    match &snapshot.attempt.policy {
        Policy::Fix(_) => None,
        Policy::Architect(state) => architect::decide(snapshot, state),
        Policy::Reproduce(state) => Some(reproduce::decide(state)),
        Policy::Bisect(state) => Some(bisect::decide(state)),
        Policy::Trial(state) => Some(trial::decide(snapshot, state)),
    }
}
