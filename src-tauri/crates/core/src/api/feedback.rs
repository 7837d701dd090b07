//! Commands that take a fix further: comments, edits by hand and conflicts.

use super::Api;
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{
    Action, Actor, AttemptId, CommitId, Conflict, LineComment, ReviewAuthor, Ticket, TicketId, Worktree, WorktreeId,
    means_branch, within_limit,
};
use crate::workflow::{self, AttemptSnapshot, Command, FixEvent};
use crate::workflow::{actions, agent_access};
use crate::{orchestrator, store, transitions, worktrees};

const REVIEW_CHARS: usize = 100_000;

impl Api {
    /// Sends a review to the developer. Before there is a fix, it answers the analyst, who reads the ticket again, or
    /// has the Architect plan again.
    pub async fn send_feedback(&self, id: &TicketId, body: &str, mut comments: Vec<LineComment>) -> Result<Ticket> {
        comments.retain(|comment| !comment.body.trim().is_empty());
        for comment in &mut comments {
            if let Some((start, end)) = comment.start_line.take().zip(comment.line).filter(|(start, end)| start != end)
            {
                (comment.start_line, comment.line) = (Some(start.min(end)), Some(start.max(end)));
            }
        }
        if body.trim().is_empty() && comments.is_empty() {
            return Err(Error::invalid(msg!("review-empty"), msg!("review-empty-hint")));
        }
        within_limit(
            msg!("subject-review"),
            &comments.iter().fold(body.to_owned(), |text, comment| text + &comment.body),
            REVIEW_CHARS,
        )?;
        let before = self.snapshot_allowing(id, Action::SendFeedback)?;
        if self.actor == Actor::Agent {
            agent_access::check_ticket(&before)?;
        }
        // Edits by hand become part of the fix now, so that a crash in the next round can't set them aside.
        if let Some(worktree) = before.editable_worktree() {
            worktrees::snapshot(&self.cx, &before.project, &worktree.id).await?;
        }
        self.command(id, Command::Feedback { body: body.trim().to_owned(), comments, commit: before.fix().cloned() })
    }

    /// The fix as it was when the user last sent a review.
    pub fn get_last_reviewed_commit(&self, id: &TicketId) -> Result<CommitId> {
        let AttemptSnapshot { ticket, reviews, .. } = self.cx.store.read(|db| transitions::of_chosen(db, id))?;
        let last = reviews.into_iter().rev().filter(|it| it.author == ReviewAuthor::User).find_map(|it| it.commit);
        last.ok_or_else(|| Error::wrong_state(msg!("ticket-not-reviewed", ticket), msg!("ticket-not-reviewed-hint")))
    }

    /// Makes the worktree's files, as the user left them, the fix, and has that checked. Also ends a conflict that was
    /// resolved by hand.
    pub async fn include_worktree_edits(&self, id: &TicketId) -> Result<Ticket> {
        let before = self.snapshot_allowing(id, Action::IncludeEdits)?;
        let worktree = before.editable_worktree().ok_or_else(|| Error::internal("edits need a worktree"))?;
        if before.attempt.open_conflict().is_some() {
            orchestrator::finish_resolution(&self.cx, &before.project, &worktree.id).await?;
        } else if worktrees::snapshot(&self.cx, &before.project, &worktree.id).await?.as_ref() == before.fix() {
            let hint = msg!("ticket-no-edits-hint", path = worktree.path);
            return Err(Error::wrong_state(msg!("ticket-no-edits", ticket = before.ticket), hint));
        }
        self.command(id, Command::IncludeEdits)
    }

    /// Gathers the fix's evidence again, the base's result included.
    pub fn recheck_ticket(&self, id: &TicketId) -> Result<Ticket> {
        self.command(id, Command::Recheck)
    }

    /// The worktree whose fix goes to `branch` when this attempt is applied there: its port to that branch, or else the
    /// original fix.
    pub fn get_fix_for_branch(&self, id: &AttemptId, branch: &str) -> Result<Worktree> {
        self.cx.store.read(|db| {
            let snapshot = transitions::read(db, id)?;
            actions::require_idle(&snapshot)?;
            let suitable = transitions::read(db, &workflow::attempt_for_branch(&snapshot, branch).id)?;
            Ok(suitable.with_fix()?.0.clone())
        })
    }

    /// Ports a fix to a branch that it conflicts with, in a new attempt. The fix itself stays as it is, for other
    /// branches. Asking again for a conflict that is still open only changes who resolves it.
    pub async fn resolve_conflict(&self, worktree_id: &WorktreeId, branch: &str, by_agent: bool) -> Result<Ticket> {
        let source = self.cx.store.read(|db| transitions::of_worktree(db, worktree_id))?;
        let (ticket, branch) = (&source.ticket, branch.trim());
        actions::require_idle(&source)?;
        if source.chosen_attempt().open_conflict().is_some_and(|conflict| means_branch(branch, &conflict.branch)) {
            return self.command(&ticket.id, Command::Resolve { by_agent });
        }
        let Some(found) = worktrees::conflict_with(&self.cx, &source.project, source.with_fix()?.0, branch).await?
        else {
            return Err(Error::wrong_state(
                msg!("ticket-no-conflict", ticket, branch),
                msg!("ticket-no-conflict-hint"),
            ));
        };
        let conflict =
            Conflict { of_worktree: worktree_id.clone(), branch: found.branch, files: found.files, by_agent };
        worktrees::create(&self.cx, &source.project, ticket, &found.tip, |db, worktree| {
            let port =
                Command::Port { of_attempt: source.attempt.id.clone(), conflict, worktree_id: worktree.id.clone() };
            self.command_in(db, &ticket.id, port)
        })
        .await?;
        self.get_ticket(&ticket.id)
    }

    /// Makes the ticket's worktree ahead of the engine, or again after it was removed.
    pub async fn create_worktree(&self, id: &TicketId) -> Result<Worktree> {
        let snapshot = self.snapshot_allowing(id, Action::RestoreWorktree)?;
        if !snapshot.is_checked_out {
            self.cx.store.write(|db| transitions::send(db, &snapshot.attempt.id, FixEvent::SetupLost))?;
        }
        let (worktree, _) = orchestrator::open_worktree(&self.cx, &snapshot).await?;
        self.cx.store.read(|db| store::worktrees::get(db, &worktree.id))
    }

    /// Reads the ticket's chosen attempt, and refuses at once if it doesn't allow `action`.
    pub(super) fn snapshot_allowing(&self, id: &TicketId, action: Action) -> Result<AttemptSnapshot> {
        let snapshot = self.cx.store.read(|db| transitions::of_chosen(db, id))?;
        actions::require(action, &snapshot).map(|()| snapshot)
    }
}
