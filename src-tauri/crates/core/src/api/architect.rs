//! Commands for the Architect: hand it a ticket, approve its plan, and steer its subtasks.

use super::Api;
use super::steering::{at_rest, refusal, start_over};
use super::tickets::within_limit;
use crate::error::{Error, Result};
use crate::model::{
    ArchitectOptions, Architecture, BranchChoice, Handling, Outcome, PlannedSubtask, Progress, Question, Review,
    ReviewAuthor, ReviewVerdict, Stage, Ticket, TicketId, TicketStatus, TicketTree, Timestamp, Wait,
};
use crate::orchestrator::{self, Situation};
use crate::store::tickets::Standing;
use crate::store::{Db, attempts, queue, reviews, subtasks, tickets};
use crate::{git, workflow};
use chrono::TimeDelta;

const PATIENCE_WITH_CI: TimeDelta = TimeDelta::minutes(30);

impl Api {
    /// Says how a ticket that Orchai has is to be handled, such as by the Architect. One that is handled so already goes
    /// on from where it is.
    pub fn handle_ticket(&self, id: &TicketId, handling: Handling) -> Result<Ticket> {
        self.cx.store.write(|db| {
            handle(db, id, handling)?;
            tickets::get(db, id)
        })
    }

    /// Has the plan carried out, with these subtasks: the planner's, as the user edited them. Fewer than two has the
    /// ticket solved whole.
    pub fn approve_plan(&self, id: &TicketId, subtasks: Vec<PlannedSubtask>) -> Result<Ticket> {
        if let Some(fault) = workflow::plan_fault(&subtasks) {
            return Err(Error::invalid(fault, "Mend the plan, and approve it again."));
        }
        subtasks.iter().try_for_each(|subtask| within_limit("A subtask's title", &subtask.title, 256))?;
        self.requeue(id, |db, situation| approve(db, situation, subtasks))
    }

    /// Counts the user among those who approve a local subtask.
    pub fn approve_subtask(&self, id: &TicketId) -> Result<Ticket> {
        self.requeue(id, |db, situation| {
            if situation.ticket.question != Some(Question::Approval) {
                return Err(refusal(
                    &situation.ticket,
                    "is not waiting for your approval",
                    "Only a plan, or a subtask that asks for it, is approved.",
                ));
            }
            let review = Review::requesting_changes(
                &situation.attempt.id,
                ReviewAuthor::User,
                situation.fix().map(str::to_owned),
                String::new(),
            );
            reviews::insert(db, &Review { verdict: ReviewVerdict::Approve, handled: true, ..review })
        })
    }

    /// Goes on without a subtask. Those that depend on it start.
    pub fn skip_subtask(&self, id: &TicketId) -> Result<Ticket> {
        self.cx.store.write(|db| {
            let ticket = tickets::get(db, id)?;
            if ticket.parent_id.is_none() || ticket.outcome == Some(Outcome::Merged) {
                return Err(refusal(
                    &ticket,
                    "is not a subtask that has yet to land",
                    "Discard a ticket that you don't want.",
                ));
            }
            skip(db, id)?;
            subtasks::wake_parents(db, id)?;
            tickets::get(db, id)
        })
    }

    /// Skips every subtask that hasn't landed, and asks the planner again, with `advice` if there is any.
    pub fn plan_again(&self, id: &TicketId, advice: &str) -> Result<Ticket> {
        within_limit("The advice", advice, 100_000)?;
        self.requeue(id, |db, Situation { ticket, attempt, subtasks, route, .. }| {
            if attempt.progress.architecture.is_none() || route.landed {
                return Err(refusal(ticket, "has no plan to make again", "Hand it to the Architect first."));
            }
            subtasks
                .iter()
                .filter(|(subtask, _)| !workflow::is_settled(subtask))
                .try_for_each(|(subtask, _)| skip(db, &subtask.id))?;
            if !advice.trim().is_empty() {
                reviews::insert(
                    db,
                    &Review::requesting_changes(&attempt.id, ReviewAuthor::User, None, advice.trim().to_owned()),
                )?;
            }
            attempts::update_architecture(db, &attempt.id, |architecture| {
                (architecture.stage, architecture.corrections) = (Stage::Plan, 0)
            })
        })
    }

    pub fn get_ticket_tree(&self, id: &TicketId) -> Result<TicketTree> {
        self.cx.store.read(|db| orchestrator::tree(db, id))
    }

    /// Whether something in the ticket's tree runs, could start, or needs only CI to finish.
    pub fn is_moving(&self, id: &TicketId) -> Result<bool> {
        self.cx.store.read(|db| {
            let (now, tree) = (Timestamp::now(), orchestrator::tree(db, id)?);
            let pauses = queue::pauses(db, now)?;
            for node in tree.nodes().into_iter().filter(|node| node.ticket.status.is_open()) {
                let situation = Situation::read(db, &node.ticket.id)?;
                let moving = match node.waits_for {
                    // A driver has yet to mark it as waiting.
                    Some(_) if node.ticket.status == TicketStatus::Pending => pauses.is_empty(),
                    Some(wait) => {
                        wait == Wait::Ci
                            && situation.steps.last().is_some_and(|step| now.0 - step.started_at.0 < PATIENCE_WITH_CI)
                    }
                    None => node.ticket.status.is_running() || situation.held_by(&pauses).is_none(),
                };
                if moving {
                    return Ok(true);
                }
            }
            Ok(false)
        })
    }

    /// Looks at every pull request that a ticket has or waits for, now rather than when its time comes.
    pub async fn look_at_pull_requests(&self) -> Result<()> {
        for id in self.cx.store.read(subtasks::watched)? {
            orchestrator::look(&self.cx, &id).await?;
        }
        Ok(())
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

fn approve(db: &Db, situation: &Situation, subtasks: Vec<PlannedSubtask>) -> Result<()> {
    let waiting =
        situation.attempt.progress.architecture.as_ref().filter(|architecture| architecture.stage == Stage::Approve);
    let waiting = waiting.ok_or_else(|| {
        refusal(&situation.ticket, "has no plan waiting for approval", "Have it plan again to get one.")
    })?;
    waiting.options.check_leaves(subtasks.len())?;
    attempts::update_architecture(db, &situation.attempt.id, |architecture| {
        architecture.plan.iter_mut().for_each(|plan| plan.subtasks = subtasks.clone());
        if subtasks.len() > 1 || !situation.subtasks.is_empty() {
            (architecture.stage, architecture.to_create) = (Stage::Split, subtasks);
        } else {
            architecture.stage = Stage::Finished;
        }
    })
}

fn skip(db: &Db, id: &TicketId) -> Result<()> {
    let tree = orchestrator::tree(db, id)?;
    let unsettled = tree.nodes().into_iter().filter(|node| !workflow::is_settled(&node.ticket));
    unsettled
        .into_iter()
        .try_for_each(|node| tickets::set_standing(db, &node.ticket.id, &Standing::Done(Outcome::Discarded)))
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
