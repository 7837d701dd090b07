//! What comes next for a ticket, read from its current attempt's rows alone. This is why a restart needs no memory.

use crate::model::{
    AnalystVerdict, Attempt, CommandRun, Doubt, EvidenceLevel, Outcome, ProjectSettings, Question, Review,
    ReviewAuthor, ReviewVerdict, RunResult, Step, StepKind, StepStatus,
};

/// How often an agent run that a crash cut short is started again.
const TRIES_AFTER_CRASH: usize = 2;
/// How often the reviewer agent may send a fix back before the user gets it as it is.
const REVIEWER_ROUNDS: usize = 2;

pub struct Rows<'a> {
    pub attempt: &'a Attempt,
    /// The attempt's fix commit. None while nothing differs from the fork.
    pub fix: Option<&'a str>,
    pub steps: &'a [Step],
    pub reviews: &'a [Review],
    pub settings: &'a ProjectSettings,
    /// What the ticket may still spend, if it has a cap.
    pub budget_usd: Option<f64>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Decision {
    Run(StepKind),
    /// Send this failing run back to the developer.
    Repair(CommandRun),
    Ask(Question),
    Finish(Outcome),
    /// The same agent run was cut short too many times.
    GiveUp,
}

pub fn decide(rows: &Rows) -> Decision {
    let decision = next(rows);
    let Decision::Run(kind) = decision else { return decision };
    if kind.role().is_none() {
        return decision;
    }
    let cut_short = rows.steps.iter().rev().filter(|step| step.kind == kind && step.status != StepStatus::Deferred);
    if cut_short.take_while(|step| step.status == StepStatus::Interrupted).count() > TRIES_AFTER_CRASH {
        return Decision::GiveUp;
    }
    if rows.budget_usd.is_some_and(|budget| budget <= 0.0) {
        return Decision::Ask(Question::CostCap);
    }
    decision
}

fn next(rows: &Rows) -> Decision {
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
    if let Some(resolution) = progress.conflict() {
        return match (resolution.staged, resolution.by_agent) {
            (false, _) => Decision::Run(StepKind::SetUp),
            (true, true) => in_worktree(StepKind::Resolve),
            (true, false) => Decision::Ask(Question::Conflict),
        };
    }
    if !progress.developed || wants_another_round(rows) {
        return in_worktree(StepKind::Develop);
    }
    let Some(fix) = rows.fix else { return Decision::Finish(Outcome::NoChange) };
    let Some(evidence) = rows.attempt.evidence.as_ref().filter(|evidence| evidence.commit == fix) else {
        return Decision::Run(StepKind::Check);
    };
    if evidence.level == EvidenceLevel::ChecksFail
        && !progress.edited_by_hand
        && matches!(evidence.doubt, Some(Doubt::FixFails | Doubt::Timeout))
        && rounds_asked(rows.reviews, ReviewAuthor::Checks) < rows.settings.repair_rounds as usize
        && let Some(failure) = evidence.runs.iter().rfind(|run| run.result != RunResult::Passed)
    {
        return Decision::Repair(failure.clone());
    }
    let reviewed = |review: &Review| review.author == ReviewAuthor::Agent && review.commit.as_deref() == Some(fix);
    if rows.settings.reviewer.is_some() && !rows.reviews.iter().any(reviewed) {
        return Decision::Run(StepKind::Review);
    }
    Decision::Finish(Outcome::FixReady)
}

/// The requests that no agent has acted on yet.
pub fn pending_reviews(reviews: &[Review]) -> impl Iterator<Item = &Review> {
    reviews.iter().filter(|review| !review.handled && review.verdict == ReviewVerdict::RequestChanges)
}

fn wants_another_round(Rows { attempt, reviews, .. }: &Rows) -> bool {
    let reviewer_may_ask =
        !attempt.progress.edited_by_hand && rounds_asked(reviews, ReviewAuthor::Agent) <= REVIEWER_ROUNDS;
    pending_reviews(reviews).any(|review| review.author != ReviewAuthor::Agent || reviewer_may_ask)
}

/// Each review by the user gives the checks and the reviewer their rounds anew.
fn rounds_asked(reviews: &[Review], author: ReviewAuthor) -> usize {
    let since_user = reviews.iter().rev().take_while(|review| review.author != ReviewAuthor::User);
    since_user.filter(|review| review.author == author && review.verdict == ReviewVerdict::RequestChanges).count()
}
