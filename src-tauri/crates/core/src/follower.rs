//! Follows the `events` table, and so sees what every process does.

use crate::error::{Error, Result};
use crate::model::{Changed, Event};
use crate::store::{Db, Store, events, step_logs};
use tokio::sync::watch;

pub struct Follower {
    store: Store,
    writes: watch::Receiver<Option<Error>>,
    unwritable: bool,
    last_id: i64,
}

impl Follower {
    /// Creates a follower that sees only the events from now on.
    pub fn new(store: &Store) -> Result<Self> {
        Ok(Self {
            store: store.clone(),
            writes: store.writes(),
            unwritable: false,
            last_id: store.read(events::last_id)?,
        })
    }

    /// Waits for the next events, in the order that they happened. Dropping the future loses none.
    pub async fn next(&mut self) -> Result<Vec<Event>> {
        let events = self.wait().await?;
        self.store.read(|db| events.into_iter().filter_map(|event| with_output(db, event).transpose()).collect())
    }

    /// Waits for anything other than a step's output.
    pub async fn changed(&mut self) -> Result<()> {
        while self.wait().await?.iter().all(|event| matches!(event, Event::TicketProcessingProgress(_))) {}
        Ok(())
    }

    async fn wait(&mut self) -> Result<Vec<Event>> {
        loop {
            let unwritable = self.writes.borrow_and_update().is_some();
            if std::mem::replace(&mut self.unwritable, unwritable) != unwritable {
                return Ok(vec![Event::Changed(Changed::Queue)]);
            }
            let (ids, events): (Vec<_>, Vec<_>) =
                self.store.read(|db| events::after(db, self.last_id))?.into_iter().unzip();
            if let Some(id) = ids.last() {
                self.last_id = *id;
                return Ok(events);
            }
            self.writes.changed().await.map_err(Error::internal)?;
        }
    }
}

/// None for output that the log's cap has already pushed out.
fn with_output(db: &Db, event: Event) -> Result<Option<Event>> {
    let Event::TicketProcessingProgress(mut progress) = event else { return Ok(Some(event)) };
    Ok(step_logs::batch(db, progress.batch.id)?.map(|batch| {
        progress.output_chunk = batch.activities.iter().map(|activity| format!("{activity}\n")).collect();
        progress.batch = batch;
        Event::TicketProcessingProgress(progress)
    }))
}
