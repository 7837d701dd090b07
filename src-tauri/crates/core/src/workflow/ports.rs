//! Chooses the right fix for a branch: a candidate's own, or its port to that branch.

use super::AttemptSnapshot;
use crate::model::FixStage;
use crate::model::{Attempt, AttemptPurpose, means_branch};

/// The attempt whose fix goes to `branch` when the user applies the snapshot's attempt there.
///
/// That is the port to this branch, if there is one and its conflict is resolved. Otherwise it is the candidate itself,
/// since a port to another branch contains changes that only suit that branch.
pub fn attempt_for_branch<'a>(snapshot: &'a AttemptSnapshot, branch: &str) -> &'a Attempt {
    let candidate = candidate_of(snapshot, &snapshot.attempt);
    let is_current = |port: &&Attempt| port.id == snapshot.attempt.id || port.replaced_by.is_none();
    let port = ports_of(snapshot, candidate).filter(|port| is_port_to(port, branch)).find(is_current);
    let mut with_its_sources = std::iter::successors(port, |port| source_of(snapshot, port));
    let has_fix = |port: &Attempt| port.open_conflict().is_none() && port.policy.fix_stage() != FixStage::Backport;
    with_its_sources.find(|port| is_port_to(port, branch) && has_fix(port)).unwrap_or(candidate)
}

/// The candidate that an attempt comes from, through any number of ports. A candidate comes from itself.
pub fn candidate_of<'a>(snapshot: &'a AttemptSnapshot, attempt: &'a Attempt) -> &'a Attempt {
    std::iter::successors(Some(attempt), |port| source_of(snapshot, port)).last().unwrap_or(attempt)
}

pub(super) fn ports_of<'a>(snapshot: &'a AttemptSnapshot, candidate: &Attempt) -> impl Iterator<Item = &'a Attempt> {
    snapshot
        .attempts()
        .filter(|attempt| attempt.id != candidate.id && candidate_of(snapshot, attempt).id == candidate.id)
}

pub(super) fn is_port_to(attempt: &Attempt, typed: &str) -> bool {
    matches!(&attempt.purpose, AttemptPurpose::Port { branch, .. } if means_branch(typed, branch))
}

/// The attempt whose fix a port adapts.
fn source_of<'a>(snapshot: &'a AttemptSnapshot, attempt: &Attempt) -> Option<&'a Attempt> {
    let AttemptPurpose::Port { of_attempt, .. } = &attempt.purpose else { return None };
    snapshot.attempts().find(|other| other.id == *of_attempt)
}
