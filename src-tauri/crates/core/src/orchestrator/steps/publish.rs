//! The publish step: puts a ticket's work and its reviews on the forge. Every call is safe to repeat.

use super::sync::sync;
use super::{StepFailure, StepRun};
use crate::delivery::{PullText, Target};
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{Evidence, Head};
use crate::orchestrator::poll_pull_request;
use crate::store::attempts;
use crate::workflow::StepEvent;
use crate::{workflow, worktrees};

pub async fn run(run: &StepRun<'_>) -> Result<(), StepFailure> {
    let (snapshot, target) = (run.snapshot, run.target().await?);
    // Only what has been checked is pushed.
    let is_ours = snapshot.attempt.delivery.pull_request.as_ref().is_none_or(|pull| !pull.foreign);
    let evidence = snapshot.evidence().filter(|_| is_ours);
    if evidence.is_some() && leave_unpublished_commits_behind(run, &target).await? {
        return run.conclude([]);
    }
    run.unless_cancelled(async {
        if let Some(evidence) = evidence {
            push(run, &target, evidence).await?;
        }
        post_reviews(run, &target).await?;
        poll_pull_request(run.cx, &run.step.ticket_id).await
    })
    .await?;
    run.conclude([])
}

/// Keeps the user's unpushed commits out of a pull request. If the fix started on top of such commits, it is moved onto
/// the remote's branch, to be checked again. Returns whether it was moved.
async fn leave_unpublished_commits_behind(run: &StepRun<'_>, target: &Target) -> Result<bool> {
    let (snapshot, branch) = (run.snapshot, run.snapshot.target_branch());
    let fork = &snapshot.with_fix()?.0.fork_commit;
    if snapshot.attempt.delivery.pull_request.is_some()
        && snapshot.attempt.delivery.heads.iter().any(|head| head.fork == *fork)
    {
        return Ok(false);
    }
    let tip = run.unless_cancelled(target.tip(branch)).await?;
    if target.repository.is_ancestor(fork, &tip).await? {
        return Ok(false);
    }
    run.log.note(msg!("note-local-commits-not-pushed", branch));
    if sync(run, target, &tip).await? {
        return Ok(true);
    }
    Err(Error::wrong_state(msg!("nothing-to-push", branch), msg!("nothing-to-push-hint")))
}

async fn push(run: &StepRun<'_>, target: &Target, evidence: &Evidence) -> Result<()> {
    let (snapshot, publisher, id) = (run.snapshot, target.publisher()?, &run.step.ticket_id);
    let head = head_for_fix(run, target).await?;
    if snapshot.attempt.delivery.pull_request.as_ref().is_some_and(|pull| pull.head == head.commit) {
        return Ok(());
    }
    publisher.preflight().await?;
    let text = PullText::new(run.cx, snapshot, publisher.scrubber().await?)?;
    publisher.push(&head.commit, &head.branch).await?;
    let opened = match &snapshot.attempt.delivery.pull_request {
        // A comment, since people may have edited the description.
        Some(pull) if snapshot.parent.is_none() => {
            publisher.comment(&format!("{id}-{}", head.commit), pull.number, &text.summary(evidence)).await?;
            None
        }
        Some(_) => None,
        None => {
            let body = text.body(evidence, publisher.own_issue().await?);
            let pull =
                publisher.open_pull(&head.branch, snapshot.target_branch(), &snapshot.ticket.title, &body).await?;
            if let Some(architect) = snapshot.attempt.policy.as_architect() {
                publisher
                    .request_reviewers(pull.number, &architect.options.reviewers)
                    .await?
                    .into_iter()
                    .for_each(|warning| run.log.note(warning));
            }
            run.log.note(msg!("note-pull-request-opened", url = pull.url));
            Some(pull)
        }
    };
    run.record(StepEvent::Pushed { commit: head.commit, opened })
}

/// The commit to push for the fix. It is recorded before it is pushed, so that a second try pushes exactly the same
/// commit.
async fn head_for_fix(run: &StepRun<'_>, target: &Target) -> Result<Head> {
    let (worktree, fix) = run.snapshot.with_fix()?;
    let last = run.snapshot.attempt.delivery.heads.last();
    if let Some(last) = last.filter(|last| last.fix == fix) {
        return Ok(last.clone());
    }
    let fork = &worktree.fork_commit;
    // Check before recording the head, because every later head would have this one in its history.
    target.publisher()?.prepare_push(fork, fix).await?;
    let new_fork = last.is_none_or(|last| last.fork != fork).then_some(fork);
    let parents: Vec<_> = last.map(|last| &last.commit).into_iter().chain(new_fork).collect();
    let message = worktrees::commit_message(run.cx, &worktree.id)?;
    let message = PullText::new(run.cx, run.snapshot, target.publisher()?.scrubber().await?)?.commit_message(&message);
    let head = Head {
        branch: last.map_or_else(|| run.snapshot.ticket.pushed_name(&worktree.branch_name), |last| last.branch.clone()),
        commit: target.repository.shared_commit(&fix.tree(), &parents, &message).await?,
        fix: fix.to_owned(),
        fork: fork.to_owned(),
    };
    target
        .repository
        .update_refs(&[format!("update refs/orchai/heads/{} {}", run.step.ticket_id, head.commit)])
        .await?;
    run.record(StepEvent::HeadPrepared(head.clone()))?;
    Ok(head)
}

async fn post_reviews(run: &StepRun<'_>, target: &Target) -> Result<()> {
    let delivery = run.cx.store.read(|db| attempts::get(db, &run.step.attempt_id))?.delivery;
    for review in workflow::unposted_reviews(&delivery, &run.snapshot.reviews) {
        let Some((pull, head)) =
            delivery.pull_request.as_ref().zip(review.commit.as_ref().and_then(|fix| delivery.head_of(fix)))
        else {
            continue;
        };
        let publisher = target.publisher()?;
        let (body, comments) = PullText::new(run.cx, run.snapshot, publisher.scrubber().await?)?.review(review);
        publisher.post_review(&review.id.0, pull.number, &head.commit, review.verdict, body, comments).await?;
        run.record(StepEvent::ReviewPosted(review.id.clone()))?;
    }
    Ok(())
}
