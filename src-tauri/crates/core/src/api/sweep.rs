//! Commands for a sweep, which has a failing test written for each ticket and no fix.

use super::Api;
use crate::error::{Error, ErrorCode, Result};
use crate::git::Repository;
use crate::message::msg;
use crate::model::{
    Action, BacklogTicket, Delivery, Handling, NewTicket, Project, ProjectId, Series, SweepRequest, Ticket, TicketId,
    TicketStatus, TrackerId,
};
use crate::store::{Db, series, tickets, trackers};
use crate::workflow::{Command, actions};
use crate::{orchestrator, poller, transitions};
use std::collections::BTreeMap;

/// A ticket to sweep, by how it is reached.
#[derive(PartialEq)]
pub(super) enum Target {
    Known(TicketId),
    Backlog(TrackerId, String),
    Address(String),
}

impl Api {
    /// Queues the sweep, and the kept tests whose base has moved. Returns the tickets of both. Nothing is written on a
    /// tracker, and the tickets stay in the backlog.
    pub async fn sweep_tickets(&self, project_id: &ProjectId, request: SweepRequest) -> Result<Vec<Ticket>> {
        let (project, series) = (self.get_project(project_id)?, Series::new(project_id, request.budget_usd)?);
        let targets = self.sweep_targets(&project, &request)?;
        let from_backlog = self.read_backlog_targets(&targets).await?;
        let series_id = series.budget_usd.map(|_| series.id.clone());
        let sweep = |db: &Db, id: &TicketId| self.command_in(db, id, Command::Sweep(series_id.clone()));
        let mut ids = self.cx.store.write(|db| {
            series_id.iter().try_for_each(|_| series::insert(db, &series))?;
            let mut ids = Vec::new();
            for target in &targets {
                let id = match target {
                    Target::Known(id) => Some(id.clone()),
                    Target::Backlog(tracker, number) => match from_backlog.get(&(tracker.clone(), number.clone())) {
                        Some((new, delivery)) => transitions::add_ticket(db, new, delivery.clone())?,
                        // It was closed since the last poll, or no longer matches the filter.
                        None => None,
                    },
                    Target::Address(_) => None,
                };
                id.iter().try_for_each(|id| sweep(db, id))?;
                ids.extend(id);
            }
            Ok(ids)
        })?;
        for target in &targets {
            if let Target::Address(url) = target {
                ids.push(poller::queue_url(&self.cx, project_id, url, sweep).await?);
            }
        }
        let mut retested = orchestrator::retest_project(&self.cx, &project).await?;
        retested.retain(|id| request.tickets.is_empty() && !ids.contains(id));
        self.cx.store.read(|db| ids.iter().chain(&retested).map(|id| tickets::get(db, id)).collect())
    }

    /// Queues a ticket that was only swept for a fix, which starts from its kept test.
    pub fn queue_fix(&self, id: &TicketId) -> Result<Ticket> {
        self.cx.store.write(|db| {
            actions::require(Action::QueueFix, &transitions::of_chosen(db, id)?)?;
            self.command_in(db, id, Command::Handle(Handling::default()))?;
            tickets::get(db, id)
        })
    }

    /// The test that the ticket's sweep kept, as a patch.
    pub async fn get_kept_test(&self, id: &TicketId) -> Result<Option<String>> {
        let snapshot = self.cx.store.read(|db| transitions::of_chosen(db, id))?;
        let Some(tests) = snapshot.kept_tests() else { return Ok(None) };
        Repository::of(&self.cx.host, &snapshot.project).await?.patch(&tests.base, &tests.commit).await.map(Some)
    }

    pub(super) fn sweep_targets(&self, project: &Project, request: &SweepRequest) -> Result<Vec<Target>> {
        actions::require_check(project)?;
        if request.limit == Some(0) {
            return Err(Error::invalid(msg!("sweep-limit-invalid"), msg!("sweep-limit-invalid-hint")));
        }
        let mut targets = Vec::new();
        for name in request.tickets.iter().filter(|name| !name.trim().is_empty()) {
            let target = self.sweep_target(project, name)?;
            targets.extend((!targets.contains(&target)).then_some(target));
        }
        if request.tickets.is_empty() {
            let unswept = |ticket: BacklogTicket| match ticket.sweep {
                None => Some(Target::Backlog(ticket.tracker_id, ticket.artifact_id)),
                Some(sweep) if sweep.finding.is_some() || sweep.progress.status == TicketStatus::NeedsInput => None,
                Some(sweep) => Some(Target::Known(sweep.progress.ticket_id)),
            };
            targets.extend(self.list_backlog(&project.id, "")?.into_iter().filter_map(unswept));
        }
        targets.truncate(request.limit.map_or(usize::MAX, |limit| limit as usize));
        Ok(targets)
    }

    fn sweep_target(&self, project: &Project, name: &str) -> Result<Target> {
        match self.find_ticket(name, Some(&project.id.0), &project.path) {
            Err(error) if error.code == ErrorCode::NotFound => {}
            found => return found.map(|ticket| Target::Known(ticket.id)),
        }
        match self.find_in_backlog(&project.id, &[name.to_owned()]).map(|mut found| found.pop()) {
            Ok(Some((tracker, number))) => Ok(Target::Backlog(tracker, number)),
            Err(error) if !name.contains("://") => Err(error),
            Ok(None) | Err(_) => Ok(Target::Address(name.to_owned())),
        }
    }

    async fn read_backlog_targets(
        &self,
        targets: &[Target],
    ) -> Result<BTreeMap<(TrackerId, String), (NewTicket, Delivery)>> {
        let (mut by_tracker, mut read) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::new());
        for target in targets {
            if let Target::Backlog(tracker, number) = target {
                by_tracker.entry(tracker).or_default().push(number.clone());
            }
        }
        for (id, numbers) in by_tracker {
            let tracker = self.cx.store.read(|db| trackers::get(db, id))?;
            let found = poller::read_from_backlog(&self.cx, &tracker, &numbers).await?;
            read.extend(
                found.into_iter().map(|(new, delivery)| ((id.clone(), new.artifact_id.clone()), (new, delivery))),
            );
        }
        Ok(read)
    }
}
