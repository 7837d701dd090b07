//! The two steps around a trial's fix: preparing a repository that lacks the answer, and grading.

use super::{StepFailure, StepRun};
use crate::error::{Error, Result};
use crate::git::Repository;
use crate::job::{FindAnswerKey, GradeFix, KeyOrReason};
use crate::message::{Message, msg};
use crate::model::{Activity, AnswerKey, Grade, Project, StandIn, TrialState, cut};
use crate::poller;
use crate::store::{projects, series, tickets};
use crate::workers::Jobs;
use crate::workflow::InvestigationEvent;

/// The stand-in's repository is deleted after the run, so this much of the agent's fix is kept in the log.
const PATCH_CHARS: usize = 50_000;

/// Finds the person's tests first, so that no agent is paid for a commit that can't be graded.
pub async fn prepare(run: &StepRun<'_>) -> Result<(), StepFailure> {
    let (state, stand_in, project) = context(run)?;
    let (repository, commit) = (Repository::of(&run.cx.host, &project).await?, &state.original.commit);
    let key = match (known_key(run, state)?, repository.parents(commit).await?.first()) {
        (Some(key), _) => Ok(key),
        (None, Some(parent)) => {
            let task = FindAnswerKey { parent: parent.clone(), commit: commit.clone() };
            match (Jobs { project: &project, ..run.jobs }).run(task).await? {
                KeyOrReason::Key(key) => Ok(key),
                KeyOrReason::Reason(why) => Err(why),
            }
        }
        (None, None) if repository.is_shallow() => {
            Err(msg!("ungradable-shallow").followed_by(&msg!("shallow-clone-hint")))
        }
        (None, None) => Err(msg!("ungradable-first-commit")),
    };
    let key = match key {
        Ok(key) => key,
        Err(why) => return conclude(run, None, why),
    };
    repository.copy_up_to(&key.tests.base, &project.base_branch, &stand_in.repository).await?;
    let message = format!("{}\n{}", state.original.title, repository.body(commit).await?);
    let linked = match run.unless_cancelled(poller::linked_ticket(run.cx, &project.id, &message)).await {
        Err(error) if !run.cancel.is_cancelled() => {
            run.log.note(error.message);
            None
        }
        linked => linked?,
    };
    run.log.note(match &linked {
        Some(ticket) if ticket.is_as_filed => msg!("note-trial-from-filed-ticket"),
        Some(_) => msg!("note-trial-from-current-ticket"),
        None => msg!("note-trial-from-message"),
    });
    run.conclude_with(|db| {
        linked.iter().try_for_each(|it| tickets::set_content(db, &run.step.ticket_id, &it.content))?;
        run.record_in(db, InvestigationEvent::TrialPrepared(Box::new(key)))
    })
}

/// No agent runs after this step, so the person's commit may now enter the stand-in's repository.
pub async fn grade(run: &StepRun<'_>) -> Result<(), StepFailure> {
    let (state, _, project) = context(run)?;
    let (Some(key), Some(fix)) = (&state.answer_key, run.snapshot.fix()) else {
        return conclude(run, Some(false), msg!("grade-no-fix"));
    };
    let copy = Repository::of(&run.cx.host, &run.snapshot.project).await?;
    run.log.push(Activity::Output { text: cut(&copy.patch(&key.tests.base, fix).await?, PATCH_CHARS) });
    Repository::of(&run.cx.host, &project).await?.copy_commit(&state.original.commit, &copy).await?;
    let task = GradeFix { key: key.clone(), fix: fix.clone(), named_tests: run.snapshot.attempt.facts.tests.clone() };
    let Grade { solved, message } = run.jobs.run(task).await?;
    conclude(run, solved, message)
}

fn conclude(run: &StepRun<'_>, solved: Option<bool>, message: Message) -> Result<(), StepFailure> {
    run.log.note(message.clone());
    run.conclude_with(|db| run.record_in(db, InvestigationEvent::Graded(Grade { solved, message })))
}

/// The run's state, its stand-in, and the real project.
fn context<'a>(run: &'a StepRun<'_>) -> Result<(&'a TrialState, &'a StandIn, Project)> {
    let found = run.snapshot.attempt.policy.as_trial().zip(run.snapshot.project.stand_in.as_ref());
    let (state, stand_in) = found.ok_or_else(|| Error::internal("the attempt is no run of a trial"))?;
    Ok((state, stand_in, run.cx.store.read(|db| projects::get(db, &stand_in.of_project))?))
}

/// The answer key that another agent's run has found for the same commit.
fn known_key(run: &StepRun<'_>, own: &TrialState) -> Result<Option<AnswerKey>> {
    let Some(id) = &run.snapshot.attempt.series_id else { return Ok(None) };
    let others = run.cx.store.read(|db| series::attempts(db, id))?;
    let mut same = others.iter().filter_map(|it| it.policy.as_trial()).filter(|it| it.original == own.original);
    Ok(same.find_map(|state| state.answer_key.clone()))
}
