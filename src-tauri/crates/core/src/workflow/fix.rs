//! The policy for one fix: analyse, develop, check, repair and review.

use super::rows::{Decision, Rows, pending_reviews};
use crate::model::{AnalystVerdict, Doubt, Evidence, EvidenceLevel, Outcome, Question, ReviewAuthor, StepKind};

/// How often the reviewer agent may send a fix back before the user gets it as it is.
const REVIEWER_ROUNDS: usize = 2;
/// A subtask gets one more, since no person stands behind its reviewer.
const SUBTASK_ROUNDS: usize = 3;

pub(super) fn next(rows: &Rows) -> Decision {
    let progress = &rows.attempt.progress;
    if !progress.analyzed {
        return Decision::Run(StepKind::Analyze);
    }
    match progress.verdict {
        _ if progress.overruled => {}
        Some(AnalystVerdict::Fix) => {}
        Some(AnalystVerdict::NoChange) => return Decision::Finish(Outcome::NoChange),
        Some(AnalystVerdict::NeedInfo) => return Decision::Ask(Question::NeedInfo),
        Some(AnalystVerdict::TooBig) => return Decision::Ask(Question::TooBig),
        None => return Decision::Ask(Question::NoVerdict),
    }
    let in_worktree = |kind| Decision::Run(if progress.set_up { kind } else { StepKind::SetUp });
    if let Some(conflict) = progress.conflict() {
        return match (conflict.staged, conflict.by_agent) {
            (false, _) => Decision::Run(StepKind::SetUp),
            (true, true) => in_worktree(StepKind::Resolve),
            (true, false) => Decision::Ask(Question::Conflict),
        };
    }
    if !progress.developed || wants_another_round(rows) {
        return in_worktree(StepKind::Develop);
    }
    if rows.fix.is_none() {
        return if progress.blocked { Decision::Ask(Question::Blocked) } else { Decision::Finish(Outcome::NoChange) };
    }
    if rows.evidence().is_none() {
        return Decision::Run(StepKind::Check);
    }
    if let Some(failure) = failure_to_mend(rows)
        && agents_may_rework(rows)
        && rows.may_repair()
    {
        return Decision::Repair(Box::new(failure.clone()));
    }
    if rows.parent.is_none()
        && rows.settings.reviewer.is_some()
        && !is_gathered(rows)
        && rows.last_review(ReviewAuthor::Agent).is_none()
    {
        return Decision::Run(StepKind::Review);
    }
    Decision::Finish(Outcome::FixReady)
}

/// The evidence, if it shows a failure that the fix is to blame for.
pub(super) fn failure_to_mend<'a>(rows: &'a Rows) -> Option<&'a Evidence> {
    let evidence = rows.evidence().filter(|evidence| evidence.level == EvidenceLevel::ChecksFail)?;
    (!matches!(evidence.doubt, Some(Doubt::BaseFails | Doubt::Flaky))).then_some(evidence)
}

/// Nobody writes over the user's own edits unasked, and the integrator has had its say on gathered work.
fn agents_may_rework(rows: &Rows) -> bool {
    !rows.attempt.progress.edited_by_hand && (rows.parent.is_some() || !is_gathered(rows))
}

fn is_gathered(rows: &Rows) -> bool {
    rows.attempt
        .progress
        .architecture
        .as_ref()
        .is_some_and(|architecture| rows.stands_for_fix(architecture.gathered.as_deref()))
}

fn wants_another_round(rows: &Rows) -> bool {
    let rounds = if rows.parent.is_some() { SUBTASK_ROUNDS } else { REVIEWER_ROUNDS };
    let reviewer_may_ask = agents_may_rework(rows) && rows.rounds_asked(ReviewAuthor::Agent) <= rounds;
    pending_reviews(rows.reviews).any(|review| review.author != ReviewAuthor::Agent || reviewer_may_ask)
}
