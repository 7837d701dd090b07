//! The set-up step: creates the attempt's worktree and prepares it for building. Safe to repeat from any point.

use super::{StepFailure, StepRun};
use crate::context::Context;
use crate::delivery::Target;
use crate::error::{Error, Result};
use crate::evidence::problem;
use crate::evidence::{self, Fault, Run};
use crate::evidence::{Graft, Tester};
use crate::git::Repository;
use crate::message::msg;
use crate::model::{AttemptPurpose, Policy, TestSet, name_some};
use crate::model::{Base, FixStage, Project, Workspace, Worktree};
use crate::store::Db;
use crate::store::{self, attempts};
use crate::workflow::{AttemptSnapshot, StepEvent};
use crate::{transitions, worktrees};

pub async fn run(run: &StepRun<'_>) -> Result<(), StepFailure> {
    let (cx, project, snapshot) = (run.cx, &run.snapshot.project, run.snapshot);
    let (worktree, workspace) = open_worktree(cx, run.snapshot).await?;
    if let Some(note) = cx.store.read(|db| attempts::get(db, &run.step.attempt_id))?.facts.base_note {
        run.log.note(note);
    }
    if !snapshot.is_set_up() {
        if worktree.fix_commit.is_some() && !worktrees::is_checked_out(&worktree) {
            run.log.note(msg!("note-worktree-recreated"));
        }
        prepare(run, &worktree, &workspace).await?;
        let starts_a_fix = snapshot.attempt.policy == Policy::Fix(FixStage::Develop) && worktree.fix_commit.is_none();
        if let Some(tests) = snapshot.kept_tests().filter(|_| starts_a_fix) {
            give_tests(run, &worktree, tests).await?;
        }
        // From here on, whatever appears in the folder is work rather than the set-up's output.
        run.record(StepEvent::SetUp)?;
    }
    if snapshot.attempt.policy.fix_stage() == FixStage::Backport {
        return backport(run, &worktree).await;
    }
    let Some(conflict) = snapshot.attempt.open_conflict() else { return run.conclude([]) };
    // A folder that was made again has lost the markers, unless they were committed.
    if snapshot.attempt.policy.fix_stage() == FixStage::PrepareConflict || worktree.fix_commit.is_none() {
        let of = cx.store.read(|db| store::worktrees::get(db, &conflict.of_worktree))?;
        worktrees::stage_conflict(cx, project, &worktree.id, &of, &conflict.branch).await?;
        run.log.note(msg!("note-in-conflict", branch = conflict.branch, files = conflict.files.join(", ")));
    }
    run.conclude([StepEvent::ConflictPrepared])
}

/// Puts the test that the ticket's sweep kept in the worktree.
async fn give_tests(run: &StepRun<'_>, worktree: &Worktree, tests: &TestSet) -> Result<()> {
    let fork = &worktree.fork_commit;
    let tree = Tester::open(run.jobs.local_context()).await?.with_tests(tests, fork, Graft::Merge).await?.tree();
    run.log.note(msg!("note-starts-from-test", files = name_some(&tests.files)));
    let record = |db: &Db, _: Option<&_>| run.record_in(db, StepEvent::TestsGiven(tests.files.clone()));
    worktrees::reset_to(run.cx, &run.snapshot.project, &worktree.id, fork, &tree, record).await
}

/// Puts the fix that the attempt ports in the worktree. It was seen to apply without conflict.
async fn backport(run: &StepRun<'_>, worktree: &Worktree) -> Result<(), StepFailure> {
    let (cx, project, fork) = (run.cx, &run.snapshot.project, &worktree.fork_commit);
    let AttemptPurpose::Port { of_attempt, branch } = &run.snapshot.attempt.purpose else {
        return Err(Error::internal("only a port can be a backport").into());
    };
    let source = cx.store.read(|db| transitions::read(db, of_attempt))?;
    let (of, fix) = source.with_fix()?;
    let merge = Repository::of(&cx.host, project).await?.cherry_pick_tree(&of.fork_commit, fix, fork).await?;
    let tree = worktrees::merged_tree(merge, branch)?;
    worktrees::reset_to(cx, project, &worktree.id, fork, &tree, |db, _| run.record_in(db, StepEvent::Backported))
        .await?;
    run.conclude([])
}

/// The attempt's worktree, made from the freshly fetched base if it has none yet.
pub async fn open_worktree(cx: &Context, snapshot: &AttemptSnapshot) -> Result<(Worktree, Workspace)> {
    let project = &snapshot.project;
    let worktree = match &snapshot.worktree {
        Some(worktree) => worktree.clone(),
        None => {
            let base = start_commit(cx, snapshot).await?;
            worktrees::create(cx, project, &snapshot.ticket, &base.commit, |db, worktree| {
                let created = StepEvent::WorktreeCreated { id: worktree.id.clone(), base_note: base.note.clone() };
                transitions::send(db, &snapshot.attempt.id, created)
            })
            .await?
        }
    };
    let workspace = worktrees::open(cx, project, &worktree.id).await?;
    Ok((worktree, workspace))
}

/// The tip of the branch that the ticket's work is meant for. The candidates of a group all start from the same commit.
pub(super) async fn start_commit(cx: &Context, snapshot: &AttemptSnapshot) -> Result<Base> {
    let (ticket, branch, facts) = (&snapshot.ticket, snapshot.target_branch(), &snapshot.attempt.facts);
    if let Some(group) = &facts.group {
        return Ok(Base { commit: group.fork.clone(), note: facts.base_note.clone() });
    }
    // Work that will land on a branch must start from exactly that branch, and never from a local copy of it.
    if ticket.parent_id.is_some() || snapshot.attempt.delivery.wants_pull_request {
        return Ok(Base { commit: Target::of_fix(cx, snapshot).await?.tip(branch).await?, note: None });
    }
    worktrees::fresh_base(cx, &Project { base_branch: branch.to_owned(), ..snapshot.project.clone() }).await
}

async fn prepare(run: &StepRun<'_>, worktree: &Worktree, workspace: &Workspace) -> Result<()> {
    let stop_at = |failed: &Run| Err(problem(failed).unwrap_or_else(|| Error::internal("a failed run has no cause")));
    worktrees::copy_files(run.cx, &run.snapshot.project, workspace).await?;
    // The base is run first, since that may replace a kept setup that no longer works.
    if let Some(baseline) = run.jobs.baseline(&worktree.fork_commit).await? {
        // Don't pay for a fix that could not be judged. If a fix already exists, continue with it.
        let is_first_round = !run.snapshot.attempt.policy.fix_stage().is_developed();
        let runs_no_test = baseline.run.runs_no_test() || matches!(baseline.run.fault, Some(Fault::HostRefused(_)));
        if baseline.run.is_failed_setup() || (is_first_round && runs_no_test) {
            return stop_at(&baseline.run);
        }
        // The developer will run the checks too, and what they leave behind is not part of the fix.
        worktrees::exclude(run.cx, &worktree.id, &baseline.generated)?;
    }
    // A worker sets up its own checkout, and no command of the project runs on this machine.
    if run.jobs.are_remote()? {
        return Ok(());
    }
    match evidence::set_up_worktree(run.jobs.local_context(), &worktree.fork_commit, (&worktree.id, workspace)).await? {
        Ok(generated) => worktrees::exclude(run.cx, &worktree.id, &generated),
        Err(failed) => stop_at(&failed),
    }
}
