//! Commands for the queue as a whole, and its settings.

use super::Api;
use crate::error::{Error, Result};
use crate::lock::RoleLock;
use crate::model::{Changed, Pause, QueueStatus, Settings, TicketFilter, TicketId, TicketStatus, Timestamp};
use crate::model::{Ticket, TicketWait, parse_time_of_day};
use crate::store::attempts;
use crate::store::{digest, events, queue, schedule, settings, tickets};
use crate::workflow::{self, QueueState};
use crate::{orchestrator, transitions};

const PENDING_SHOWN: u32 = 100;

impl Api {
    pub fn get_queue_status(&self) -> Result<QueueStatus> {
        let engine_running = RoleLock::Engine.is_held(&self.cx.host)?;
        let unwritable = self.get_storage_failure().map(|error| Pause::Blocked { error });
        self.cx.store.read(|db| {
            let now = Timestamp::now();
            let queued = TicketFilter { limit: Some(PENDING_SHOWN), ..TicketFilter::in_queue(&TicketStatus::QUEUED) };
            let (pending, mut waits) = (tickets::list(db, None, &queued)?, Vec::new());
            for Ticket { id, .. } in pending.iter().filter(|ticket| ticket.status == TicketStatus::Waiting) {
                let wait = workflow::waits_for(&transitions::of_chosen(db, id)?);
                waits.extend(wait.map(|waits_for| TicketWait { ticket_id: id.clone(), waits_for }));
            }
            Ok(QueueStatus {
                running: tickets::list(db, None, &TicketFilter::in_queue(&TicketStatus::RUNNING))?,
                pending,
                waits,
                pending_count: tickets::count(db, None, &queued)?,
                unlisted_running: attempts::count_unlisted(db, &TicketStatus::RUNNING)?,
                unlisted_pending: attempts::count_unlisted(db, &TicketStatus::QUEUED)?,
                pauses: unwritable.into_iter().chain(queue::pauses(db, now)?).collect(),
                spend_today: queue::spend_today(db, now)?,
                engine_running,
            })
        })
    }

    /// Pauses the queue. Running steps continue to their end, and no other step starts.
    pub fn pause_queue(&self) -> Result<()> {
        self.cx.store.write(|db| {
            queue::update(db, |state| {
                if !state.pauses.contains(&Pause::User) {
                    state.pauses.push(Pause::User);
                }
            })
        })
    }

    /// Ends every pause except those caused by a cap. If the cause is still there, the queue pauses again, and no
    /// ticket fails.
    pub fn resume_queue(&self) -> Result<()> {
        self.cx.store.write(|db| queue::update(db, |state| *state = QueueState::default()))
    }

    /// Whether a ticket is running, could start now, or is due to be read on its tracker.
    pub fn has_work(&self) -> Result<bool> {
        self.cx.store.read(|db| Ok(orchestrator::has_work(db, false)? || schedule::is_a_sync_due(db)?))
    }

    /// The pause that keeps this ticket in the queue, if one does.
    pub fn get_blocking_pause(&self, id: &TicketId) -> Result<Option<Pause>> {
        self.cx.store.read(|db| {
            let snapshot = transitions::of_chosen(db, id)?;
            let pauses = queue::pauses(db, Timestamp::now())?;
            Ok(workflow::blocking_pause(&snapshot, &pauses).filter(|_| snapshot.ticket.status.is_queued()).cloned())
        })
    }

    /// Why this process can't write to the database, if it can't.
    pub fn get_storage_failure(&self) -> Option<Error> {
        self.cx.store.failure()
    }

    pub fn get_settings(&self) -> Result<Settings> {
        self.cx.store.read(settings::general)
    }

    pub fn update_settings(&self, mut new: Settings) -> Result<Settings> {
        self.require_person()?;
        new.validate()?;
        let digest_at = new.digest_at.as_deref().filter(|typed| !typed.trim().is_empty()).map(parse_time_of_day);
        new.digest_at = digest_at.transpose()?.map(|time| time.format("%H:%M").to_string());
        self.cx.store.write(|db| {
            if settings::general(db)?.digest_at != new.digest_at {
                digest::update(db, |state| state.scheduled_at = Some(Timestamp::now()))?;
            }
            settings::set(db, settings::GENERAL, &new)?;
            events::changed(db, Changed::Settings)?;
            events::changed(db, Changed::Queue)
        })?;
        Ok(new)
    }
}
