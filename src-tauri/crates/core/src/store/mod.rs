//! SQLite, the queue and the only store. Several processes share the file.
//!
//! A row changes and its event is recorded in one [`Store::write`]. The closures are synchronous, so nothing can
//! wait on a process or the network inside a transaction.

pub mod applications;
pub mod artifacts;
pub mod attempts;
pub mod backlog;
pub mod backups;
pub mod baselines;
pub mod cached_answers;
mod change_watcher;
pub mod column;
pub mod comments;
pub mod credentials;
pub mod digest;
pub mod events;
pub mod explanations;
mod functions;

mod health;
pub mod inbox;
pub mod jobs;
pub mod listing;
mod migrations;
pub mod notifications;
pub mod project_checks;
pub mod projects;
pub mod queue;
pub mod remote_writes;
pub mod reviews;
pub mod schedule;
mod search;
pub mod series;
pub mod settings;
pub mod stats;
pub mod step_logs;
pub mod steps;
pub mod subtasks;
pub mod sweeps;
pub mod telegram;
pub mod tickets;
pub mod trackers;
pub mod tracking;
pub mod workers;
pub mod worktrees;

use crate::error::{Error, ErrorCode, Result};
use crate::message::msg;
use rusqlite::{Connection, Params, Row, TransactionBehavior};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;
use tokio::sync::watch;

pub type Db = Connection;

/// The database's name in the data folder.
pub const FILE_NAME: &str = "orchai.db";
const BUSY_TIMEOUT: Duration = Duration::from_secs(15);

#[derive(Clone)]
pub struct Store {
    connection: Arc<Mutex<Connection>>,
    /// Why the last write could not be saved, if it couldn't.
    writes: watch::Sender<Option<Error>>,
    change_watcher: Arc<Once>,
}

impl Store {
    pub fn open(file: &Path) -> Result<Self> {
        Self::connect(file).map_err(|error| match error.code {
            ErrorCode::Database => {
                let message = msg!("database-error-with-path", error = error.message, file);
                error.with_message(message)
            }
            _ => error,
        })
    }

    fn connect(file: &Path) -> Result<Self> {
        // Another process that is creating the file leaves it empty for a moment.
        let is_new = !file.metadata().is_ok_and(|found| found.len() > 0);
        let turn = is_new.then(|| migrations::take_turn(file)).transpose()?;
        health::refuse_emptied(file)?;
        let mut connection = Connection::open(file)?;
        connection.busy_timeout(BUSY_TIMEOUT)?;
        connection.set_prepared_statement_cache_capacity(128);
        migrations::run(&mut connection, file, turn).inspect_err(|_| {
            // The next start must not mistake the empty file for a lost database.
            if is_new && file.metadata().is_ok_and(|found| found.len() == 0) {
                let _ = std::fs::remove_file(file);
            }
        })?;
        connection.pragma_update(None, "foreign_keys", true)?;
        functions::add(&connection)?;
        Ok(Self {
            connection: Arc::new(Mutex::new(connection)),
            writes: watch::Sender::new(None),
            change_watcher: Arc::new(Once::new()),
        })
    }

    /// Reads from one consistent snapshot.
    pub fn read<T>(&self, query: impl FnOnce(&Db) -> Result<T>) -> Result<T> {
        let mut connection = self.lock();
        let transaction = connection.transaction()?;
        // A query that a newer schema breaks must name that as the cause.
        query(&transaction).or_else(|error| migrations::require_known_schema(&transaction).and(Err(error)))
    }

    /// Commits if `change` succeeds, and otherwise changes nothing.
    pub fn write<T>(&self, change: impl FnOnce(&Db) -> Result<T>) -> Result<T> {
        let outcome: Result<T> = (|| {
            let mut connection = self.lock();
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            migrations::require_known_schema(&transaction)?;
            let value = change(&transaction)?;
            transaction.commit()?;
            Ok(value)
        })();
        let failure = outcome.as_ref().err().filter(|error| {
            matches!(error.code, ErrorCode::DiskFull | ErrorCode::Database | ErrorCode::DatabaseTooNew)
        });
        self.writes.send_replace(failure.cloned());
        outcome
    }

    /// Why the database can't be written. This is kept in memory, since it can't be stored.
    pub fn failure(&self) -> Option<Error> {
        self.writes.borrow().clone()
    }

    /// A channel that wakes on the writes of every process. Its value is the [`Self::failure`].
    pub fn writes(&self) -> watch::Receiver<Option<Error>> {
        self.change_watcher.call_once(|| {
            let (connection, writes) = (Arc::downgrade(&self.connection), self.writes.clone());
            std::thread::spawn(move || change_watcher::run(&connection, &writes));
        });
        self.writes.subscribe()
    }

    /// Returns once a newer version of Orchai has upgraded the database.
    pub async fn outdated(&self) {
        let is_outdated =
            |failure: &Option<Error>| failure.as_ref().is_some_and(|it| it.code == ErrorCode::DatabaseTooNew);
        // The sender lives as long as `self`, so the wait can't fail.
        drop(self.writes().wait_for(is_outdated).await);
    }

    fn lock(&self) -> MutexGuard<'_, Connection> {
        // A panic rolls its transaction back, so the connection is still usable.
        self.connection.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn all<T>(db: &Db, sql: &str, params: impl Params, read: impl FnMut(&Row) -> rusqlite::Result<T>) -> Result<Vec<T>> {
    Ok(db.prepare_cached(sql)?.query_map(params, read)?.collect::<Result<_, _>>()?)
}

fn first<T>(
    db: &Db,
    sql: &str,
    params: impl Params,
    read: impl FnMut(&Row) -> rusqlite::Result<T>,
) -> Result<Option<T>> {
    Ok(db.prepare_cached(sql)?.query_map(params, read)?.next().transpose()?)
}

/// Runs a statement, and returns how many rows changed.
fn execute(db: &Db, sql: &str, params: impl Params) -> Result<usize> {
    Ok(db.prepare_cached(sql)?.execute(params)?)
}
