//! Commands that find tickets and read them. None of them changes anything.

use super::Api;
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{
    Actions, AttemptView, LogBatch, ProjectId, StatusCount, StepId, Ticket, TicketFilter, TicketId, TicketResult,
    ticket_number,
};
use crate::model::{BisectView, BranchesView, ChallengeView, SweepView};
use crate::model::{Challenge, Comparison, TestSet};
use crate::services::sites;
use crate::store::{attempts, explanations, listing, step_logs, steps, tickets, tracking, worktrees};
use crate::workflow;
use crate::workflow::AttemptSnapshot;
use crate::workflow::actions;
use crate::{image, transitions};
use std::path::Path;

impl Api {
    pub fn list_processed_tickets(&self, project_id: Option<&ProjectId>, filter: &TicketFilter) -> Result<Vec<Ticket>> {
        let filter = self.by_address(filter)?;
        self.cx.store.read(|db| tickets::list(db, project_id, &filter))
    }

    pub fn count_tickets(&self, project_id: Option<&ProjectId>, filter: &TicketFilter) -> Result<u32> {
        let filter = self.by_address(filter)?;
        self.cx.store.read(|db| tickets::count(db, project_id, &filter))
    }

    /// Counts the unfinished tickets, by project and status. A ticket that is done counts only if it has a fix to
    /// review.
    pub fn count_unsettled_tickets(&self) -> Result<Vec<StatusCount>> {
        self.cx.store.read(listing::unfinished)
    }

    pub fn get_ticket(&self, id: &TicketId) -> Result<Ticket> {
        self.cx.store.read(|db| tickets::get(db, id))
    }

    /// Finds a ticket. `name` is an artifact id, alone or as in `art #12`, a ticket's address, or Orchai's own id. If
    /// several projects have that ticket, the current folder's project is used.
    pub fn find_ticket(&self, name: &str, project: Option<&str>, cwd: &Path) -> Result<Ticket> {
        let name = name.trim();
        let in_address = self.ticket_at(name)?;
        let name = in_address.as_deref().unwrap_or_else(|| ticket_number(name));
        let mut found = self.cx.store.read(|db| tickets::named(db, name))?;
        if project.is_some() || found.len() > 1 {
            let project = self.find_project(project, cwd)?;
            found.retain(|ticket| ticket.project_id == project.id);
        }
        match <[Ticket; 1]>::try_from(found) {
            Ok([ticket]) => Ok(ticket),
            Err(found) if found.is_empty() => {
                Err(Error::not_found(msg!("item-ticket", id = name)).with_hint(msg!("ticket-unknown-hint")))
            }
            Err(found) => {
                let ids = found.iter().map(|ticket| ticket.id.0.as_str()).collect::<Vec<_>>();
                Err(Error::invalid(msg!("ticket-ambiguous", name), msg!("ticket-ambiguous-hint", ids)))
            }
        }
    }

    pub fn get_ticket_result(&self, id: &TicketId) -> Result<TicketResult> {
        self.cx.store.read(|db| {
            let chosen = transitions::of_chosen(db, id)?;
            let (mut attempts, mut reviews) = (Vec::new(), Vec::new());
            let all = attempts::of_ticket(db, id)?;
            for attempt in &all {
                let snapshot = transitions::read(db, &attempt.id)?;
                attempts.push(AttemptView::new(attempt, &chosen.ticket, actions::of_attempt(&snapshot)));
                reviews.extend(snapshot.reviews);
            }
            let (content, facts) = (tickets::content(db, id)?, &chosen.attempt.facts);
            let bisect = all.iter().rev().find_map(BisectView::of);
            Ok(TicketResult {
                comparison: comparison(&chosen),
                challenge: challenge(&chosen),
                sweep: all.iter().find_map(SweepView::of),
                culprit: bisect.as_ref().and_then(|view| view.result.as_ref()?.culprit.clone()),
                bisect,
                branches: all.iter().rev().find_map(BranchesView::of),
                refused_hosts: super::network::still_refused(&chosen.project.settings.network, &facts.refused_hosts),
                proof: chosen.evidence().and_then(|evidence| evidence.proof.as_ref()).map(Into::into),
                left_out: facts.left_out.iter().map(|it| it.path.clone()).collect(),
                actions: actions::of_ticket(&chosen),
                explanations: explanations::of_attempt(db, &chosen.attempt.id)?,
                question_was_sent: chosen.question_was_sent(),
                changes: tracking::changes(db, id, &content)?,
                content,
                attempts,
                worktrees: worktrees::of_ticket(db, id)?,
                steps: steps::of_ticket(db, id)?,
                reviews,
                spend: steps::ticket_spend(db, id)?,
                ticket: chosen.ticket,
                analyst_report: chosen.attempt.reports.analyst_report,
                developer_report: chosen.attempt.reports.developer_report,
                route: chosen.attempt.delivery.into(),
            })
        })
    }

    /// Whether the ticket has words of an untrusted reporter that no agent may be given yet.
    pub fn has_unread_text(&self, id: &TicketId) -> Result<bool> {
        self.cx.store.read(|db| Ok(workflow::agent_access::has_unread_text(&transitions::of_chosen(db, id)?)))
    }

    /// The actions that each of these tickets offers now, in the same order.
    pub fn list_ticket_actions(&self, ids: &[TicketId]) -> Result<Vec<Actions>> {
        self.cx.store.read(|db| ids.iter().map(|id| Ok(actions::of_ticket(&transitions::of_chosen(db, id)?))).collect())
    }

    /// A downloaded attachment as a `data:` address. None if it is not a picture, or has been pruned.
    pub fn get_attachment_image(&self, id: &TicketId, attachment_id: &str) -> Result<Option<String>> {
        let attachments = self.cx.store.read(|db| tickets::content(db, id))?.attachments;
        let file =
            attachments.into_iter().find(|attachment| attachment.id == attachment_id).and_then(|found| found.file);
        Ok(file.and_then(|file| image::data_url(&std::fs::read(file).ok()?)))
    }

    pub fn get_step_log(&self, id: &StepId) -> Result<Vec<LogBatch>> {
        self.cx.store.read(|db| step_logs::of_step(db, id))
    }

    /// Exactly what the step's agent was given. None for a step that runs no agent, and once it is pruned.
    pub fn get_step_prompt(&self, id: &StepId) -> Result<Option<String>> {
        self.cx.store.read(|db| steps::prompt(db, id))
    }

    /// The artifact id in a ticket's address. None for any other text.
    pub(super) fn ticket_at(&self, typed: &str) -> Result<Option<String>> {
        Ok(if typed.contains("://") { sites::ticket_at(&self.list_connections()?, typed) } else { None })
    }

    /// An address pasted as the search finds its ticket.
    fn by_address(&self, filter: &TicketFilter) -> Result<TicketFilter> {
        Ok(match self.ticket_at(&filter.search)? {
            Some(id) => TicketFilter { artifact_id: Some(id), search: String::new(), ..filter.clone() },
            None => filter.clone(),
        })
    }
}

/// The comparison of the group that the chosen attempt, or the fix that it ports, belongs to.
fn comparison(chosen: &AttemptSnapshot) -> Option<Comparison> {
    let group = &workflow::candidate_of(chosen, &chosen.attempt).facts.group;
    let mut members = chosen.attempts().filter(|attempt| group.is_some() && attempt.facts.group == *group);
    members.find_map(|attempt| attempt.facts.comparison.clone())
}

fn challenge(chosen: &AttemptSnapshot) -> Option<ChallengeView> {
    let Challenge { summary, tests } = chosen.attempt.facts.challenge.as_ref()?;
    let result = tests.as_ref().zip(chosen.fix()).and_then(|(tests, fix)| chosen.test_result(tests, fix));
    Some(ChallengeView {
        summary: summary.clone(),
        tests: tests.iter().flat_map(TestSet::ids).collect(),
        tally: result.map(|result| result.tally),
        failures: result.map(|result| result.failures.clone()).unwrap_or_default(),
    })
}
