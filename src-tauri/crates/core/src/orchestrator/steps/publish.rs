//! Puts a ticket's work and its reviews on GitHub. Every call is safe to repeat.

use super::sync::sync;
use super::{Failure, StepRun};
use crate::delivery::{Target, defuse, summary};
use crate::error::{Error, Result};
use crate::model::{Evidence, Head, Pull, ReviewAuthor};
use crate::orchestrator::watcher;
use crate::store::{subtasks, tickets};
use crate::{workflow, worktrees};

pub async fn run(run: &StepRun<'_>) -> Result<(), Failure> {
    let (situation, target) = (run.situation, run.target().await?);
    // Only what has been checked is pushed.
    let evidence =
        situation.attempt.evidence.as_ref().filter(|evidence| Some(evidence.commit.as_str()) == situation.fix());
    let is_ours = situation.route.pull.as_ref().is_none_or(|pull| !pull.foreign);
    let evidence = evidence.filter(|_| is_ours);
    if evidence.is_some() && leave_unpublished_commits_behind(run, &target).await? {
        return run.conclude(|_| Ok(()));
    }
    run.unless_cancelled(async {
        if let Some(evidence) = evidence {
            push(run, &target, evidence).await?;
        }
        post_reviews(run, &target).await?;
        watcher::look(run.cx, &run.step.ticket_id).await
    })
    .await?;
    run.conclude(|_| Ok(()))
}

/// A fix may have started from a local branch, on top of commits that the user has not pushed. It is then moved onto
/// the remote's branch, to be checked again. Returns whether it was moved.
async fn leave_unpublished_commits_behind(run: &StepRun<'_>, target: &Target) -> Result<bool> {
    let (situation, branch) = (run.situation, run.situation.target_branch());
    let fork = &situation.with_fix()?.0.fork_commit;
    if situation.route.pull.is_some() && situation.route.heads.iter().any(|head| head.fork == *fork) {
        return Ok(false);
    }
    let tip = run.unless_cancelled(target.tip(branch)).await?;
    if target.repository.is_ancestor(fork, &tip).await? {
        return Ok(false);
    }
    run.log.note(format!("The fix started from commits that {branch} on GitHub doesn't have. They are not pushed."));
    if sync(run, target, &tip).await? {
        return Ok(true);
    }
    Err(Error::wrong_state(
        format!("{branch} on GitHub needs none of the fix, which only changes commits that you have not pushed."),
        "Push those commits and retry the ticket, or apply the fix to your own branch.",
    ))
}

async fn push(run: &StepRun<'_>, target: &Target, evidence: &Evidence) -> Result<()> {
    let (situation, forge, id) = (run.situation, target.forge()?, &run.step.ticket_id);
    let head = head_for_fix(run, target).await?;
    if situation.route.pull.as_ref().is_some_and(|pull| pull.head == head.commit) {
        return Ok(());
    }
    forge.preflight().await?;
    forge.push(&head.commit, &head.branch).await?;
    let (_, report) = run.cx.store.read(|db| tickets::reports(db, id))?;
    let summary = summary::of_fix(&report.unwrap_or_default(), evidence, forge.scrubber().await?);
    let pull = match &situation.route.pull {
        // A comment, since people may have edited the description.
        Some(pull) if situation.parent.is_none() => {
            forge.comment(&format!("{id}-{}", head.commit), pull.number, &summary).await?;
            None
        }
        Some(_) => None,
        None => {
            let body = format!("Closes #{}\n\n{summary}", situation.ticket.artifact_id);
            let pull = forge.open_pull(&head.branch, situation.target_branch(), &situation.ticket.title, &body).await?;
            if let Some(architecture) = &situation.attempt.progress.architecture {
                forge
                    .request_reviewers(pull.number, &architecture.options.reviewers)
                    .await?
                    .into_iter()
                    .for_each(|warning| run.log.note(warning));
            }
            run.log.note(format!("Opened {}", pull.url));
            Some(Pull::new(pull, head.commit.clone(), false))
        }
    };
    run.update_route(|route| {
        route.pull = route.pull.take().map(|pull| Pull { head: head.commit, standing: None, ..pull }).or(pull);
    })
}

/// It is on record before it is pushed, so that a second try pushes the very same commit.
async fn head_for_fix(run: &StepRun<'_>, target: &Target) -> Result<Head> {
    let (worktree, fix) = run.situation.with_fix()?;
    let last = run.situation.route.heads.last();
    if let Some(last) = last.filter(|last| last.fix == fix) {
        return Ok(last.clone());
    }
    let fork = worktree.fork_commit.as_str();
    // Before the head is recorded, since every later head would have it in its history.
    target.forge()?.prepare_push(fork, fix).await?;
    let new_fork = last.is_none_or(|last| last.fork != fork).then_some(fork);
    let parents: Vec<_> = last.map(|last| last.commit.as_str()).into_iter().chain(new_fork).collect();
    let message = worktrees::commit_message(run.cx, &worktree.id)?;
    let message = defuse(&target.forge()?.scrubber().await?.hide(&message));
    let head = Head {
        branch: last.map_or(&worktree.branch_name, |last| &last.branch).clone(),
        commit: target.repository.shared_commit(fix, &parents, &message).await?,
        fix: fix.to_owned(),
        fork: fork.to_owned(),
    };
    target
        .repository
        .update_refs(&[format!("update refs/orchai/heads/{} {}", run.step.ticket_id, head.commit)])
        .await?;
    run.update_route(|route| route.heads.push(head.clone()))?;
    Ok(head)
}

async fn post_reviews(run: &StepRun<'_>, target: &Target) -> Result<()> {
    let route = run.cx.store.read(|db| subtasks::route(db, &run.step.ticket_id))?;
    for review in workflow::unposted(&route, &run.situation.reviews) {
        let Some((pull, head)) = route.pull.as_ref().zip(review.commit.as_ref().and_then(|fix| route.head_of(fix)))
        else {
            continue;
        };
        // What the checks printed may hold local paths, or what a copied file holds.
        let body = if review.author == ReviewAuthor::Checks {
            "The project's checks fail with this change, and pass without it."
        } else {
            &review.body
        };
        target
            .forge()?
            .post_review(&review.id.0, pull.number, &head.commit, review.verdict, body, &review.comments)
            .await?;
        run.update_route(|route| route.pull.iter_mut().for_each(|pull| pull.posted.push(review.id.clone())))?;
    }
    Ok(())
}
