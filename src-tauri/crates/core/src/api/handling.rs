//! Says how a ticket is to be handled: as one fix or by the Architect, and with which options.

use super::Api;
use super::architect::approve;
use super::steering::{at_rest, refusal, start_over};
use crate::error::{Error, Result};
use crate::git;
use crate::model::{
    ArchitectOptions, Architecture, BranchChoice, Handling, Outcome, Progress, Question, Stage, Ticket, TicketId,
    TicketStatus,
};
use crate::orchestrator::{self, Situation};
use crate::store::{Db, attempts, subtasks, tickets};

impl Api {
    /// Says how a ticket that Orchai has is to be handled, such as by the Architect. One that is handled so already goes
    /// on from where it is.
    pub fn handle_ticket(&self, id: &TicketId, handling: Handling) -> Result<Ticket> {
        self.cx.store.write(|db| {
            handle(db, id, handling)?;
            tickets::get(db, id)
        })
    }
}

/// Sets how a ticket is to be handled, and sends it on if it had stopped for something that this settles.
pub(super) fn handle(db: &Db, id: &TicketId, handling: Handling) -> Result<()> {
    let situation = Situation::read(db, id)?;
    match handling {
        Handling::Fix { branch, pull_request } => as_fix(db, &situation, branch, pull_request)?,
        Handling::Architect { options } => to_architect(db, &situation, options.cleaned()?)?,
    }
    let ticket = tickets::get(db, id)?;
    if matches!(ticket.status, TicketStatus::Error | TicketStatus::Cancelled)
        || ticket.question == Some(Question::UntrustedReporter)
    {
        super::steering::go_on(db, &Situation::read(db, id)?)?;
    }
    for node in orchestrator::tree(db, id)?.nodes().into_iter().filter(|node| !node.ticket.by_hand) {
        tickets::mark_by_hand(db, &node.ticket.id)?;
    }
    Ok(())
}

fn as_fix(db: &Db, situation: &Situation, branch: BranchChoice, pull_request: bool) -> Result<()> {
    let (ticket, route) = (&situation.ticket, &situation.route);
    if pull_request && !ticket.is_on_github() {
        return Err(Error::invalid(
            "Only a GitHub issue ends in a pull request.",
            "Leave that option out: the fix stays local, for you to apply.",
        ));
    }
    let branch = match cleaned(branch)? {
        BranchChoice::Named { name } => Some(name),
        BranchChoice::OfIssue { or_default: false } if route.branch.is_none() => {
            return Err(refusal(
                ticket,
                "is no Architect's sub-issue, so it has no parent's branch",
                "Name a branch, or leave it to the project's base.",
            ));
        }
        BranchChoice::Default | BranchChoice::OfIssue { .. } => None,
    };
    if branch.is_some() && branch != route.branch && (situation.worktree.is_some() || situation.parent.is_some()) {
        return Err(refusal(
            ticket,
            &format!("has already begun from {}", situation.target_branch()),
            "Leave the branch out, and apply the fix where you want it.",
        ));
    }
    subtasks::update_route(db, &ticket.id, |route| {
        route.branch = branch.or(route.branch.take());
        route.wants_pull_request |= pull_request;
    })?;
    if pull_request && ticket.outcome == Some(Outcome::FixReady) {
        subtasks::reopen(db, &ticket.id)?;
    }
    subtasks::release(db, &ticket.id)
}

fn to_architect(db: &Db, situation: &Situation, mut options: ArchitectOptions) -> Result<()> {
    let (ticket, attempt) = (&situation.ticket, &situation.attempt);
    options.branch = cleaned(options.branch)?;
    if let BranchChoice::Named { name } = &options.branch {
        situation.project.refuse_trunk(name, None)?;
    }
    if options.minimum_approvals > 2 && !ticket.is_on_github() {
        return Err(Error::invalid(
            "Away from GitHub, only the reviewer agent and you can approve.",
            "Ask for 1 or 2 approvals.",
        ));
    }
    if situation.parent.is_some() {
        return Err(refusal(ticket, "is a subtask", "Have its parent plan again instead."));
    }
    subtasks::update_route(db, &ticket.id, |route| route.wants_pull_request = ticket.is_on_github())?;
    let Some(current) = &attempt.progress.architecture else {
        let architecture = Some(Architecture::new(options));
        if ticket.status.is_queued() && situation.steps.is_empty() {
            return attempts::update(db, &attempt.id, |attempt| attempt.progress.architecture = architecture);
        }
        return start_over(db, &at_rest(db, &ticket.id)?, Progress { architecture, ..Progress::default() });
    };
    let shape = |options: &ArchitectOptions| (options.depth, options.split_by, options.branch.clone());
    let unsplit = situation.subtasks.is_empty() && matches!(current.stage, Stage::Plan | Stage::Approve);
    if unsplit && !ticket.status.is_running() && shape(&options) != shape(&current.options) {
        attempts::update_architecture(db, &attempt.id, |architecture| *architecture = Architecture::new(options))?;
        return subtasks::reopen(db, &ticket.id);
    }
    adjust(db, &ticket.id, &options)?;
    if let (Stage::Approve, false, Some(plan)) = (current.stage, options.review_plan, &current.plan) {
        approve(db, situation, plan.subtasks.clone())?;
        subtasks::reopen(db, &ticket.id)?;
    }
    Ok(())
}

/// The shape of a tree stays as it was planned, but how it is run can change on the way.
fn adjust(db: &Db, id: &TicketId, new: &ArchitectOptions) -> Result<()> {
    for node in orchestrator::tree(db, id)?.nodes() {
        let is_root = node.ticket.id == *id;
        attempts::update_architecture(
            db,
            &attempts::current(db, &node.ticket.id)?.id,
            |Architecture { options, .. }| {
                options.orchestrate |= new.orchestrate;
                // Resuming without the option must not lower the bar.
                options.minimum_approvals = options.minimum_approvals.max(new.minimum_approvals);
                if is_root && !new.reviewers.is_empty() {
                    options.reviewers = new.reviewers.clone();
                }
            },
        )?;
        if new.orchestrate {
            subtasks::release(db, &node.ticket.id)?;
        }
    }
    Ok(())
}

fn cleaned(choice: BranchChoice) -> Result<BranchChoice> {
    let BranchChoice::Named { name } = choice else { return Ok(choice) };
    let name = name.trim().trim_start_matches("refs/heads/").trim_end_matches('/').to_owned();
    if !git::is_branch_name(&name) {
        return Err(Error::invalid(
            format!("\"{name}\" can't be a branch's name."),
            "Use letters, digits, dashes and slashes.",
        ));
    }
    Ok(BranchChoice::Named { name })
}
