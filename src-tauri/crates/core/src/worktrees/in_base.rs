//! Compares the fixes that wait for review with the base branch. One may conflict with it by now, or be in it already
//! because someone cherry-picked it or made the same change.

use super::base::base_refs;
use crate::context::Context;
use crate::error::Result;
use crate::git::{Merge, Repository};
use crate::model::{ApplicationState, AttemptPurpose, CommitId, Outcome, Project, ProjectId, Ticket, TicketFilter};
use crate::store::{applications, attempts, inbox, projects, tickets, tracking};
use crate::transitions;
use crate::workflow::{AttemptSnapshot, FixEvent};

/// Checks each fix that waits for review against its base. A project whose repository is missing is skipped, since
/// other operations report that error.
pub async fn compare_fixes_with_base(cx: &Context, only: Option<&ProjectId>) -> Result<()> {
    let awaiting = TicketFilter { outcome: Some(Outcome::FixReady), ..TicketFilter::default() };
    for project in cx.store.read(projects::list)?.iter().filter(|project| only.is_none_or(|id| *id == project.id)) {
        let fixes = cx.store.read(|db| tickets::list(db, Some(&project.id), &awaiting))?;
        if !fixes.is_empty()
            && let Err(error) = compare_all(cx, project, &fixes).await
        {
            tracing::warn!(project = project.name, ?error, "could not compare fixes with their base");
        }
    }
    Ok(())
}

async fn compare_all(cx: &Context, project: &Project, fixes: &[Ticket]) -> Result<()> {
    let repository = Repository::of(&cx.host, project).await?;
    let names = base_refs(project);
    let mut tips: Vec<_> =
        repository.resolve(names.each_ref().map(String::as_str)).await?.into_iter().flatten().collect();
    tips.dedup();
    for ticket in fixes {
        compare(cx, &repository, ticket, &tips).await?;
    }
    Ok(())
}

/// Compares one fix with the tips of its base. The first is the one that it would be applied to.
async fn compare(cx: &Context, repository: &Repository, ticket: &Ticket, tips: &[CommitId]) -> Result<()> {
    let id = &ticket.id;
    let AttemptSnapshot { attempt, worktree, sync, project, .. } =
        cx.store.read(|db| transitions::of_chosen(db, id))?;
    let Some(worktree) = worktree.filter(|_| attempt.id == ticket.chosen_attempt_id) else { return Ok(()) };
    let is_for_base = ticket.parent_id.is_none() && attempt.delivery.branch.is_none();
    let is_port_elsewhere =
        matches!(&attempt.purpose, AttemptPurpose::Port { branch, .. } if *branch != project.base_branch);
    let Some(fix) = worktree.fix_commit.as_ref().filter(|_| is_for_base) else { return Ok(()) };
    let compared: Vec<_> = tips.iter().chain([fix]).cloned().collect();
    let is_base_unmoved = tips.iter().all(|tip| *tip == worktree.fork_commit) && !ticket.triage.conflicts_with_base;
    if is_base_unmoved || sync.compared == compared {
        return Ok(());
    }
    let (mut is_in_base, mut conflicts) = (false, false);
    for tip in tips.iter().filter(|tip| **tip != worktree.fork_commit) {
        match repository.cherry_pick_tree(&worktree.fork_commit, fix, tip).await? {
            Merge::Nothing => is_in_base = true,
            Merge::Conflict { .. } => conflicts |= tips.first() == Some(tip) && !is_port_elsewhere,
            Merge::Clean { .. } => {}
        }
    }
    cx.store.write(|db| {
        // Orchai itself may have been applying it meanwhile.
        let is_unapplied = applications::of_ticket(db, id)?.iter().all(|it| it.state == ApplicationState::Undone);
        let is_unchanged =
            attempts::chosen(db, id).map(|now| (now.id, now.ended_at))? == (attempt.id.clone(), ticket.processed_at);
        tracking::update(db, id, |tracking, sync| {
            tracking.in_base = false;
            sync.compared = compared;
        })?;
        if conflicts != ticket.triage.conflicts_with_base {
            inbox::set_conflicting_fix(db, id, conflicts.then_some(fix))?;
        }
        if is_in_base && is_unapplied && is_unchanged {
            transitions::send(db, &attempt.id, FixEvent::FoundInBase)?;
        }
        Ok(())
    })
}
