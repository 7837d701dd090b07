//! Commands that take a fix further: comments, edits by hand and conflicts.

use super::Api;
use super::steering::{at_rest, refusal, send_on};
use crate::error::{Error, Result};
use crate::model::within_limit;
use crate::model::{
    LineComment, Progress, Resolution, Review, ReviewAuthor, Stage, Ticket, TicketId, Worktree, WorktreeId,
};
use crate::orchestrator::{self, Situation};
use crate::store::{self, attempts, baselines, reviews};
use crate::{workflow, worktrees};

const REVIEW_CHARS: usize = 100_000;

impl Api {
    /// Sends a review to the developer. Before there is a fix, it answers the analyst, who reads the ticket again, or
    /// has the Architect plan again.
    pub async fn send_feedback(&self, id: &TicketId, body: &str, mut comments: Vec<LineComment>) -> Result<Ticket> {
        comments.retain(|comment| !comment.body.trim().is_empty());
        if body.trim().is_empty() && comments.is_empty() {
            return Err(Error::invalid("The review is empty.", "Write a comment, on a line or on the whole."));
        }
        within_limit(
            "The review",
            &comments.iter().fold(body.to_owned(), |text, comment| text + &comment.body),
            REVIEW_CHARS,
        )?;
        let before = self.cx.store.read(|db| at_rest(db, id))?;
        if before.attempt.progress.conflict().is_some() {
            return Err(refusal(
                &before.ticket,
                "has a conflict to resolve",
                "Resolve it first, then comment on the result.",
            ));
        }
        if before
            .attempt
            .progress
            .architecture
            .as_ref()
            .is_some_and(|architecture| architecture.stage != Stage::Finished)
        {
            return self.plan_again(id, body);
        }
        if before.route.landed {
            return Err(refusal(&before.ticket, "has been merged", "Make a new ticket for what is left to do."));
        }
        // Edits by hand become part of the fix now, so that a crash in the next round can't set them aside.
        if let Some(worktree) = before.editable_worktree() {
            worktrees::snapshot(&self.cx, &before.project, &worktree.id).await?;
        }
        self.requeue(id, |db, Situation { attempt, .. }| {
            let read = before.fix().map(str::to_owned);
            reviews::insert(
                db,
                &Review {
                    comments,
                    ..Review::requesting_changes(&attempt.id, ReviewAuthor::User, read, body.trim().to_owned())
                },
            )?;
            attempts::update(db, &attempt.id, |attempt| attempt.progress.analyzed &= attempt.progress.calls_for_fix())
        })
    }

    /// The fix as it was when the user last sent a review.
    pub fn get_last_reviewed_commit(&self, id: &TicketId) -> Result<String> {
        let situation = self.cx.store.read(|db| Situation::read(db, id))?;
        let last = situation
            .reviews
            .into_iter()
            .rev()
            .filter(|review| review.author == ReviewAuthor::User)
            .find_map(|review| review.commit);
        last.ok_or_else(|| refusal(&situation.ticket, "has had no review from you", "Read the whole diff instead."))
    }

    /// Makes the worktree's files, as the user left them, the fix, and has that checked. Also ends a conflict that was
    /// resolved by hand.
    pub async fn include_worktree_edits(&self, id: &TicketId) -> Result<Ticket> {
        let before = self.cx.store.read(|db| at_rest(db, id))?;
        let progress = &before.attempt.progress;
        let Some(worktree) = before.editable_worktree() else {
            return Err(refusal(
                &before.ticket,
                "has no worktree to take edits from",
                "If its folder was deleted, the last fix is safe and can still be applied. Feedback brings the folder back.",
            ));
        };
        if progress.conflict().is_some() {
            orchestrator::finish_resolution(&self.cx, &before.project, &worktree.id).await?;
        } else if worktrees::snapshot(&self.cx, &before.project, &worktree.id).await?.as_deref() == before.fix() {
            let hint =
                format!("Edit files in {} first. Ignored and generated files don't count.", worktree.path.display());
            return Err(refusal(&before.ticket, "has no new edits in its worktree", &hint));
        }
        self.requeue(id, |db, situation| {
            workflow::pending_reviews(&situation.reviews)
                .try_for_each(|review| reviews::mark_handled(db, &review.id))?;
            attempts::update(db, &situation.attempt.id, |attempt| {
                attempt.progress.developed = true;
                attempt.progress.edited_by_hand = true;
                attempt.progress.conflict_mut().into_iter().for_each(|conflict| conflict.resolved = true);
            })
        })
    }

    /// Gathers the fix's evidence again, the base's result included.
    pub fn recheck_ticket(&self, id: &TicketId) -> Result<Ticket> {
        self.requeue(id, |db, situation| {
            baselines::forget(db, &situation.project, &situation.with_fix()?.0.fork_commit)?;
            attempts::update(db, &situation.attempt.id, |attempt| attempt.evidence = None)
        })
    }

    /// Carries a fix onto a branch that it conflicts with, in a new attempt. The fix itself stays as it is, for other
    /// branches. Asking again for a conflict that is still open only changes who resolves it.
    pub async fn resolve_conflict(&self, worktree_id: &WorktreeId, branch: &str, by_agent: bool) -> Result<Ticket> {
        let branch = branch.trim();
        let of = self.cx.store.read(|db| store::worktrees::get(db, worktree_id))?;
        let id = of.ticket_id.as_ref().ok_or_else(|| Error::not_found("ticket for this worktree"))?;
        let situation = self.cx.store.read(|db| at_rest(db, id))?;
        if situation
            .attempt
            .progress
            .conflict()
            .is_some_and(|conflict| worktrees::means_branch(branch, &conflict.branch))
        {
            return self.requeue(id, |db, situation| {
                attempts::update(db, &situation.attempt.id, |attempt| {
                    attempt.progress.conflict_mut().into_iter().for_each(|conflict| conflict.by_agent = by_agent);
                })
            });
        }
        let Some(conflict) = worktrees::conflict_with(&self.cx, &situation.project, &of, branch).await? else {
            return Err(refusal(
                &situation.ticket,
                &format!("has no conflict with {branch}"),
                "Apply the fix as it is.",
            ));
        };
        let resolution = Resolution {
            of_worktree: of.id.clone(),
            branch: conflict.branch,
            files: conflict.files,
            by_agent,
            staged: false,
            resolved: false,
        };
        worktrees::create(&self.cx, &situation.project, &situation.ticket, &conflict.tip, |db, worktree| {
            let current = at_rest(db, id)?.attempt;
            let source = attempts::of_worktree(db, &of.id)?.map(|attempt| attempt.progress).unwrap_or_default();
            let progress = Progress {
                developed: true,
                edited_by_hand: false,
                set_up: false,
                base_note: None,
                conversation: None,
                resolution: Some(resolution),
                cost_allowed_usd: current.progress.cost_allowed_usd,
                ..source
            };
            let attempt = attempts::insert(db, id, &progress)?;
            attempts::update(db, &attempt.id, |attempt| attempt.worktree_id = Some(worktree.id.clone()))?;
            send_on(db, id)
        })
        .await?;
        self.get_ticket(id)
    }

    /// Makes the ticket's worktree ahead of the engine, or again after it was removed.
    pub async fn create_worktree(&self, id: &TicketId) -> Result<Worktree> {
        let situation = self.cx.store.read(|db| at_rest(db, id))?;
        let missing = !situation.worktree.as_ref().is_some_and(worktrees::is_checked_out);
        let (worktree, _) = orchestrator::open_worktree(&self.cx, &situation).await?;
        self.cx.store.write(|db| {
            attempts::update(db, &situation.attempt.id, |attempt| attempt.progress.set_up &= !missing)?;
            store::worktrees::get(db, &worktree.id)
        })
    }
}
