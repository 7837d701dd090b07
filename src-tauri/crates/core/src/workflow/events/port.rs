//! Adds an attempt that adapts a fix to another branch.

use super::RelativeEvent;
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{Attempt, AttemptId, AttemptPurpose, Conflict, Facts, FixStage, WorktreeId};
use crate::workflow::{Effect, Transition, actions, ports};

pub(super) fn add(
    t: &mut Transition,
    of_attempt: &AttemptId,
    conflict: Conflict,
    worktree_id: WorktreeId,
) -> Result<()> {
    let before = t.before;
    let source = before.attempts().find(|attempt| attempt.id == *of_attempt);
    let source = source.ok_or_else(|| Error::not_found(msg!("item-attempt", id = of_attempt)))?;
    actions::require_not_open(&before.ticket, &t.attempt)?;
    actions::require_not_open(&before.ticket, source)?;
    let port = Attempt { delivery: t.take_delivery(), ..new_port(t, source, conflict, worktree_id) };
    t.add_and_choose(port.clone());
    replace_earlier_ports(t, source, &port);
    Ok(())
}

pub(super) fn add_backport(t: &mut Transition, conflict: Conflict, worktree_id: WorktreeId) -> Result<()> {
    let source = &t.before.attempt;
    t.before.with_fix()?;
    let port = new_port(t, source, conflict, worktree_id);
    t.effects.push(Effect::AddAttempt(Box::new(port.clone())));
    replace_earlier_ports(t, source, &port);
    Ok(())
}

/// An attempt that adapts the fix of `source` to a branch. `conflict` has no files if the fix applies there cleanly.
fn new_port(t: &Transition, source: &Attempt, conflict: Conflict, worktree_id: WorktreeId) -> Attempt {
    let (fresh, is_clean) = (t.new_attempt(source.policy.clone()), conflict.files.is_empty());
    let mut port = Attempt {
        purpose: AttemptPurpose::Port { of_attempt: source.id.clone(), branch: conflict.branch.clone() },
        facts: Facts {
            agents: source.facts.agents.clone(),
            verdict: source.facts.verdict,
            analysis: source.facts.analysis.clone(),
            overruled: source.facts.overruled,
            tests: source.facts.tests.clone(),
            conflict: (!is_clean).then_some(conflict),
            ..fresh.facts
        },
        worktree_id: Some(worktree_id),
        summary: source.summary.clone(),
        reports: source.reports.clone(),
        ..fresh
    };
    port.policy.set_fix_stage(if is_clean { FixStage::Backport } else { FixStage::PrepareConflict });
    port
}

fn replace_earlier_ports(t: &mut Transition, source: &Attempt, port: &Attempt) {
    let AttemptPurpose::Port { branch, .. } = &port.purpose else { return };
    for earlier in ports::ports_of(t.before, ports::candidate_of(t.before, source)) {
        if ports::is_port_to(earlier, branch) {
            t.send(&earlier.id, RelativeEvent::Replaced { by: port.id.clone() });
        }
    }
    t.effects.push(Effect::MarkByHand);
}
