//! A step's log, batched and capped. However much a program prints, its start and its end are kept, and neither
//! memory nor the database holds more than about 512 KB of it.

use crate::error::Result;
use crate::message::{Message, msg};
use crate::model::{Activity, Step};
use crate::store::{Db, Store, step_logs};
use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

const HEAD_BYTES: usize = 256 * 1024;
const TAIL_BYTES: usize = 256 * 1024;
const PERIOD: Duration = Duration::from_millis(150);

pub struct StepLog<'a> {
    store: &'a Store,
    step: &'a Step,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    head: Vec<Activity>,
    head_bytes: usize,
    tail: VecDeque<Activity>,
    tail_bytes: usize,
    tail_overflowed: bool,
    /// The id and size of each batch of the tail that is in the database.
    stored: VecDeque<(u32, usize)>,
    gap_noted: bool,
}

impl<'a> StepLog<'a> {
    pub fn new(store: &'a Store, step: &'a Step) -> Self {
        Self { store, step, state: Mutex::default() }
    }

    pub fn push(&self, activity: Activity) {
        let mut state = self.state();
        if state.head_bytes < HEAD_BYTES {
            state.head_bytes += weight(&activity);
            return state.head.push(activity);
        }
        state.tail_bytes += weight(&activity);
        state.tail.push_back(activity);
        while state.tail_bytes > TAIL_BYTES
            && let Some(oldest) = state.tail.pop_front()
        {
            state.tail_bytes -= weight(&oldest);
            state.tail_overflowed = true;
        }
    }

    pub fn note(&self, text: Message) {
        self.push(Activity::Note { text });
    }

    /// Runs `work`, and saves the log as it grows.
    pub async fn during<T>(&self, work: impl Future<Output = T>) -> T {
        let mut work = std::pin::pin!(work);
        loop {
            let ended = tokio::time::timeout(PERIOD, &mut work).await;
            self.flush();
            if let Ok(value) = ended {
                return value;
            }
        }
    }

    /// A log that can't be saved is not a reason to stop an agent.
    pub fn flush(&self) {
        let mut state = self.state();
        if (!state.head.is_empty() || !state.tail.is_empty())
            && let Err(error) = self.store.write(|db| state.save(db, self.step))
        {
            tracing::warn!(?error, "could not save a step's log");
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn save(&mut self, db: &Db, step: &Step) -> Result<()> {
        let gap = [Activity::Note { text: msg!("note-output-shortened") }];
        if !self.head.is_empty() {
            step_logs::append(db, step, &std::mem::take(&mut self.head))?;
        }
        if self.tail.is_empty() {
            return Ok(());
        }
        let overflowed = std::mem::take(&mut self.tail_overflowed);
        let size = std::mem::take(&mut self.tail_bytes);
        while (overflowed || self.stored.iter().map(|(_, size)| size).sum::<usize>() + size > TAIL_BYTES)
            && let Some((oldest, _)) = self.stored.pop_front()
        {
            if std::mem::replace(&mut self.gap_noted, true) {
                step_logs::delete(db, oldest)?
            } else {
                step_logs::replace(db, oldest, &gap)?
            }
        }
        if overflowed && !std::mem::replace(&mut self.gap_noted, true) {
            step_logs::append(db, step, &gap)?;
        }
        let id = step_logs::append(db, step, std::mem::take(&mut self.tail).make_contiguous())?;
        self.stored.push_back((id, size));
        Ok(())
    }
}

/// The size that an activity counts for. It is never zero, so that a flood of empty lines is capped too.
fn weight(activity: &Activity) -> usize {
    size_of::<Activity>()
        + match activity {
            Activity::Text { text } | Activity::Output { text } | Activity::ToolResult { text, .. } => text.len(),
            Activity::Note { text } => text.english().len(),
            Activity::ToolCall { tool, input: detail } | Activity::Denial { tool, reason: detail } => {
                tool.len() + detail.len()
            }
            Activity::Edit { path: name } | Activity::HostRefused { host: name } => name.len(),
        }
}
