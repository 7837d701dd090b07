//! The analyze step: the analyst reads the ticket and the code at the base's tip, and says whether a fix is needed.

use super::{StepFailure, StepRun, start_commit};
use crate::error::Result;
use crate::model::{Role, Verdict};
use crate::workflow::StepEvent;

pub async fn run(run: &StepRun<'_>) -> Result<(), StepFailure> {
    let answer = match run.recorded_answer()? {
        Some(answer) => answer,
        None => {
            let fetch = run.unless_cancelled(start_commit(run.cx, run.snapshot));
            let (base, ()) = tokio::join!(fetch, Box::pin(run.jobs.prepare()));
            let base = base?;
            if let Some(note) = base.note {
                run.log.note(note);
            }
            run.ask_about(Role::Analyst, &base.commit, None).await?
        }
    };
    let analysis = if let Some(Verdict::Analyst(analysis)) = answer.verdict { Some(analysis) } else { None };
    run.conclude([run.requests_handled(), StepEvent::Analyzed { report: answer.report, analysis }])
}
