//! Commands that take a ticket's failing test, or its fix, to other commits.

use super::Api;
use crate::error::{Error, Result};
use crate::git::Repository;
use crate::message::msg;
use crate::model::{Action, BisectTask, Conflict, ProjectId, Ticket, TicketId};
use crate::workflow::{self, AttemptEvent, Command, actions};
use crate::{transitions, worktrees};

const MOST_BRANCHES: usize = 50;

impl Api {
    /// Queues a search for the commit that broke the ticket's test. With no `good` revision, it finds one by itself.
    pub async fn find_culprit(&self, id: &TicketId, good: Option<&str>) -> Result<Ticket> {
        let snapshot = self.snapshot_allowing(id, Action::FindCulprit)?;
        let tests = actions::require_failing_tests(&snapshot)?;
        let mut good_commit = None;
        if let Some(typed) = good.filter(|typed| !typed.trim().is_empty()) {
            let repository = Repository::of(&self.cx.host, &snapshot.project).await?;
            let commit = good_commit.insert(repository.commit_named(typed).await?);
            if *commit == tests.base || !repository.is_ancestor(commit, &tests.base).await? {
                let message = msg!("good-commit-not-earlier", good = typed.trim(), bad = format!("{:.10}", tests.base));
                return Err(Error::invalid(message, msg!("good-commit-not-earlier-hint")));
            }
        }
        self.command(id, Command::Bisect(tests, BisectTask::FindCulprit { good: good_commit, result: None }))
    }

    pub async fn list_release_branches(&self, project_id: &ProjectId) -> Result<Vec<String>> {
        worktrees::release_branches(&self.cx, &self.get_project(project_id)?).await
    }

    /// Queues a run of the ticket's test on each branch. With none, on the project's release branches.
    pub async fn test_branches(&self, id: &TicketId, branches: &[String]) -> Result<Ticket> {
        let snapshot = self.snapshot_allowing(id, Action::TestBranches)?;
        let names =
            if branches.is_empty() { &self.list_release_branches(&snapshot.project.id).await? } else { branches };
        if names.len() > MOST_BRANCHES {
            return Err(Error::invalid(
                msg!("too-many-branches", count = names.len()),
                msg!("too-many-branches-hint", limit = MOST_BRANCHES),
            ));
        }
        let waiting = worktrees::branch_tips(&self.cx, &snapshot.project, names).await?;
        if waiting.is_empty() {
            return Err(Error::wrong_state(msg!("no-release-branch"), msg!("no-release-branch-hint")));
        }
        let task = BisectTask::TestBranches { waiting, tested: Vec::new() };
        self.command(id, Command::Bisect(actions::require_failing_tests(&snapshot)?, task))
    }

    /// Queues a port of the ticket's fix to a branch, where it gets evidence of its own. No branch of the user's moves.
    pub async fn backport_fix(&self, id: &TicketId, branch: &str) -> Result<Ticket> {
        let chosen = self.snapshot_allowing(id, Action::Apply)?;
        let source =
            self.cx.store.read(|db| transitions::read(db, &workflow::candidate_of(&chosen, &chosen.attempt).id))?;
        let (project, of) = (&source.project, source.with_fix()?.0);
        let found = worktrees::conflict_on_any_branch(&self.cx, project, of, branch).await?;
        let conflict =
            Conflict { of_worktree: of.id.clone(), branch: found.branch, files: found.files, by_agent: true };
        worktrees::create(&self.cx, project, &source.ticket, &found.tip, |db, worktree| {
            let command = Command::Backport { conflict, worktree_id: worktree.id.clone() };
            transitions::send(db, &source.attempt.id, AttemptEvent::Command(self.actor, command))
        })
        .await?;
        self.get_ticket(id)
    }
}
