//! The analyst reads the whole ticket against the base's tip, and says whether it calls for a fix.

use super::{Failure, StepRun, start_commit};
use crate::error::Result;
use crate::model::{AnalystVerdict, Role, Verdict};
use crate::notifier;
use crate::store::tickets;

pub async fn run(run: &StepRun<'_>) -> Result<(), Failure> {
    let answer = match run.recorded_answer()? {
        Some(answer) => answer,
        None => {
            let base = run.unless_cancelled(start_commit(run.cx, run.situation)).await?;
            if let Some(note) = base.note {
                run.log.note(note);
            }
            run.ask_about(Role::Analyst, &base.commit, None).await?
        }
    };
    let analysis = if let Some(Verdict::Analyst(analysis)) = &answer.verdict { Some(analysis) } else { None };
    let verdict = analysis.map(|analysis| analysis.verdict);
    let id = &run.step.ticket_id;
    run.conclude(|db| {
        tickets::set_reports(db, id, Some(&answer.report), None)?;
        tickets::set_summary(db, id, analysis.map(|analysis| analysis.summary.as_str()))?;
        run.mark_requests_handled(db)?;
        run.update_attempt(db, |attempt| {
            attempt.progress.analyzed = true;
            attempt.progress.verdict = verdict;
            attempt.progress.analysis = analysis.map(|analysis| analysis.summary.clone());
        })?;
        if verdict == Some(AnalystVerdict::Fix) { notifier::analysis_done(db, id) } else { Ok(()) }
    })
}
