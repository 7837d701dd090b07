//! What comes next for a ticket, read from its rows alone. This is why a restart needs no memory.

use super::rows::{Decision, Rows};
use super::{architect, fix, landing};
use crate::model::{Outcome, Question, StepKind, StepStatus};

/// How often an agent run that a crash cut short is started again.
const TRIES_AFTER_CRASH: usize = 2;

pub fn decide(rows: &Rows) -> Decision {
    let decision = next(rows);
    let Decision::Run(kind) = decision else { return decision };
    if kind.role().is_none() {
        return decision;
    }
    let tries = rows.steps.iter().rev().filter(|step| step.kind == kind && step.status != StepStatus::Deferred);
    if tries.take_while(|step| step.status == StepStatus::Interrupted).count() > TRIES_AFTER_CRASH {
        return Decision::GiveUp;
    }
    if rows.budget_usd.is_some_and(|budget| budget <= 0.0) {
        return Decision::Ask(Question::CostCap);
    }
    decision
}

/// The policies have their say in turn: a subtask's start, the Architect, the fix, and where the fix goes.
fn next(rows: &Rows) -> Decision {
    if rows.route.landed {
        // A subtask's issue is closed by the step that lands it, even if someone else did the merging.
        return if rows.parent.is_some() && rows.route.landing {
            Decision::Run(StepKind::Land)
        } else {
            Decision::Finish(Outcome::Merged)
        };
    }
    architect::before_start(rows)
        .or_else(|| architect::next(rows))
        .or_else(|| landing::before_fix(rows))
        .unwrap_or_else(|| landing::after_fix(rows, fix::next(rows)))
}
