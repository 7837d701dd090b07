//! The steps of a sweep: the reproducer writes a test and Orchai runs it, then runs it again when the base has moved.

use super::history::{Found, History, short};
use super::{StepFailure, StepRun, start_commit};
use crate::error::{Error, Result};
use crate::evidence::NewTests;
use crate::message::{Message, msg};
use crate::model::{
    CommitId, OtherTicket, ReproduceStage, ReproduceState, ReproducerVerdict, Reproduction, Role, SweepFinding,
    TestOutcome, TestSet, Verdict, ticket_label,
};
use crate::store::{Db, sweeps, tickets};
use crate::workflow::InvestigationEvent;

pub async fn run(run: &StepRun<'_>) -> Result<(), StepFailure> {
    let answer = match run.recorded_answer()? {
        Some(answer) => answer,
        None => {
            let base = run.unless_cancelled(start_commit(run.cx, run.snapshot)).await?;
            base.note.into_iter().for_each(|note| run.log.note(note));
            run.write_tests(Role::Reproducer, &base.commit).await?
        }
    };
    let (verdict, summary) = match &answer.verdict {
        Some(Verdict::Reproducer(report)) => (report.verdict, report.summary.trim().to_owned()),
        // Its tests can be run all the same.
        Some(_) | None => (ReproducerVerdict::Test, String::new()),
    };
    let [_, commit] = run.written_tests().await?;
    let (reproduction, message) = (Reproduction::NeedInfo, msg!("sweep-need-info"));
    let mut finding = SweepFinding {
        reproduction,
        message,
        summary,
        commit,
        failures: Vec::new(),
        same_as: None,
        passes_since: None,
    };
    let (mut tests, mut signature) = (None, None);
    match verdict {
        ReproducerVerdict::NeedInfo => {}
        ReproducerVerdict::NotTestable => not_reproduced(&mut finding, msg!("sweep-not-testable")),
        ReproducerVerdict::Test => match run.run_written_tests(&answer).await? {
            NewTests { why_none_fails: Some(why), .. } => not_reproduced(&mut finding, why),
            found => {
                (finding.reproduction, finding.failures) = (Reproduction::Reproduces, found.failures);
                finding.message = still_fails(&finding);
                (tests, signature) = (Some(found.failing), found.signature);
            }
        },
    }
    run.log.note(finding.message.clone());
    run.conclude_with(|db| {
        finding.same_as = signature.as_deref().map(|it| same_failure(db, run, it)).transpose()?.flatten();
        if finding.same_as.is_some() {
            (finding.reproduction, finding.message) = (Reproduction::SameFailure, still_fails(&finding));
        }
        run.record_in(db, run.requests_handled())?;
        let (report, finding) = (answer.report, Box::new(finding));
        run.record_in(db, InvestigationEvent::Reproduced { report, finding, tests, signature })
    })
}

pub async fn retest(run: &StepRun<'_>) -> Result<(), StepFailure> {
    let Some(ReproduceState { stage: ReproduceStage::Retest(tip), finding: Some(finding), tests: Some(tests), .. }) =
        run.snapshot.attempt.policy.as_reproduce()
    else {
        return Err(Error::internal("the sweep has no test to run again").into());
    };
    let mut history = History::open(run, tests).await?;
    history.share_setups();
    let finding = run_on_tip(&mut history, tests, tip, finding.clone()).await;
    history.close().await;
    let finding = finding?;
    run.log.note(finding.message.clone());
    run.conclude_with(|db| run.record_in(db, InvestigationEvent::Retested(Box::new(finding))))
}

async fn run_on_tip(
    history: &mut History<'_>,
    tests: &TestSet,
    tip: &CommitId,
    mut finding: SweepFinding,
) -> Result<SweepFinding> {
    finding.commit = tip.clone();
    match history.outcome(tip, 0).await? {
        TestOutcome::Fails => return Ok(SweepFinding { message: still_fails(&finding), ..finding }),
        TestOutcome::CantRun => {
            return Ok(SweepFinding { message: msg!("kept-test-cant-run", commit = short(tip)), ..finding });
        }
        TestOutcome::Passes => {}
    }
    // After a force push, the commit that the test was written on is not in the base's history.
    let is_ancestor = history.repository.is_ancestor(&tests.base, tip).await? && tests.base != *tip;
    finding.message = match history.search(tip, is_ancestor.then_some(&tests.base)).await? {
        Found::Flaky(commit) => {
            return Ok(SweepFinding { message: msg!("kept-test-flaky", commit = short(&commit)), ..finding });
        }
        Found::Among(commits) if commits.len() == 1 => {
            let since = finding.passes_since.insert(history.repository.summary(&commits[0]).await?);
            msg!("kept-test-passes-since", commit = short(&since.commit), title = since.title)
        }
        Found::Among(_) | Found::NeverDiffers { .. } => msg!("kept-test-passes", commit = short(tip)),
    };
    Ok(SweepFinding { reproduction: Reproduction::NotReproduced, same_as: None, failures: Vec::new(), ..finding })
}

fn not_reproduced(finding: &mut SweepFinding, why: Message) {
    finding.reproduction = Reproduction::NotReproduced;
    finding.message = why.followed_by(&msg!("sweep-not-reproduced"));
}

fn still_fails(finding: &SweepFinding) -> Message {
    let commit = short(&finding.commit);
    match &finding.same_as {
        Some(other) => msg!("sweep-same-failure", commit, ticket = ticket_label(&other.artifact_id)),
        None => msg!("sweep-reproduces", commit),
    }
}

/// The oldest other ticket whose kept test fails with this signature.
fn same_failure(db: &Db, run: &StepRun<'_>, signature: &str) -> Result<Option<OtherTicket>> {
    let is_first_of_its_kind = |state: &ReproduceState| {
        state.signature.as_deref() == Some(signature) && state.finding.as_ref().is_some_and(|it| it.same_as.is_none())
    };
    let mut others = sweeps::with_kept_test(db, &run.snapshot.project.id)?.into_iter();
    let other =
        others.find(|it| it.id != run.step.attempt_id && it.policy.as_reproduce().is_some_and(is_first_of_its_kind));
    let ticket = other.map(|attempt| tickets::get(db, &attempt.ticket_id)).transpose()?;
    Ok(ticket.map(|ticket| OtherTicket { ticket_id: ticket.id, artifact_id: ticket.artifact_id }))
}
