//! The policies, a file each. A policy decides an attempt's steps until it has a fix that is ready for delivery.

pub mod architect;
pub mod fix;

use super::{AttemptSnapshot, Decision};
use crate::model::Policy;

/// What the attempt's policy wants first. None leaves the attempt to the fix policy, in which the others end.
pub fn before_fix(snapshot: &AttemptSnapshot) -> Option<Decision> {
    match &snapshot.attempt.policy {
        Policy::Fix(_) => None,
        Policy::Architect(state) => architect::decide(snapshot, state),
    }
}
