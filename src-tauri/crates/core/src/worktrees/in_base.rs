//! Finds the fixes that await review, and that the base has already: someone picked them, or made the same change.

use super::base::base_refs;
use crate::context::Context;
use crate::error::Result;
use crate::git::{Merge, Repository};
use crate::model::{ApplicationState, Outcome, Project, ProjectId, Ticket, TicketFilter};
use crate::store::tickets::Standing;
use crate::store::{applications, projects, subtasks, tickets, tracking, worktrees};

/// A project whose repository has gone is passed over. It says so wherever it is used.
pub async fn find_fixes_in_base(cx: &Context, only: Option<&ProjectId>) -> Result<()> {
    let awaiting = TicketFilter { outcome: Some(Outcome::FixReady), ..TicketFilter::default() };
    for project in cx.store.read(projects::list)?.iter().filter(|project| only.is_none_or(|id| *id == project.id)) {
        let fixes = cx.store.read(|db| tickets::list(db, Some(&project.id), &awaiting))?;
        if !fixes.is_empty()
            && let Err(error) = compare_all(cx, project, &fixes).await
        {
            tracing::warn!(project = project.name, %error, "could not compare fixes with their base");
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

async fn compare(cx: &Context, repository: &Repository, ticket: &Ticket, tips: &[String]) -> Result<()> {
    let (id, Some(worktree_id)) = (&ticket.id, &ticket.worktree_id) else { return Ok(()) };
    let (worktree, route, dealings) = cx
        .store
        .read(|db| Ok((worktrees::get(db, worktree_id)?, subtasks::route(db, id)?, tracking::dealings(db, id)?)))?;
    let is_for_base = ticket.parent_id.is_none() && route.branch.is_none();
    let Some(fix) = worktree.fix_commit.as_ref().filter(|_| is_for_base) else { return Ok(()) };
    let known = if dealings.compared.contains(fix) { dealings.compared.as_slice() } else { &[] };
    let unseen: Vec<_> = tips.iter().filter(|tip| **tip != worktree.fork_commit && !known.contains(tip)).collect();
    if unseen.is_empty() {
        return Ok(());
    }
    let mut is_in_base = false;
    for tip in unseen {
        is_in_base =
            is_in_base || matches!(repository.cherry_pick_tree(&worktree.fork_commit, fix, tip).await?, Merge::Nothing);
    }
    cx.store.write(|db| {
        // Orchai itself may have been applying it meanwhile.
        let is_unapplied = applications::of_ticket(db, id)?.iter().all(|it| it.state == ApplicationState::Undone);
        let has_landed = is_in_base && is_unapplied && tickets::get(db, id)?.processed_at == ticket.processed_at;
        tracking::update(db, id, |tracking, dealings| {
            tracking.in_base = has_landed;
            dealings.compared = tips.iter().chain([fix]).cloned().collect();
        })?;
        if has_landed { tickets::set_standing(db, id, &Standing::Done(Outcome::Merged)) } else { Ok(()) }
    })
}
