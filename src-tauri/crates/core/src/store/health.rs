//! Checks that the database is undamaged and can be written.

use super::{Db, Store, settings};
use crate::error::{Error, Result};
use crate::message::{Message, msg};

use std::path::Path;

/// Fails if the database file is empty in a data folder that has been used. SQLite would treat it as a new database,
/// but it is a lost one.
pub(super) fn refuse_emptied(file: &Path) -> Result<()> {
    let was_used = ["logs", "backups", "secret.key"].iter().any(|name| file.with_file_name(name).exists());
    if was_used && file.metadata().is_ok_and(|found| found.len() == 0) {
        return Err(Error::damaged_database(msg!("database-file-empty")));
    }
    Ok(())
}

/// Checks the database for damage. This reads the whole file.
pub(super) fn check_integrity(db: &Db) -> Result<()> {
    let verdict: String = db.query_row("PRAGMA integrity_check(1)", (), |row| row.get(0))?;
    if verdict == "ok" {
        Ok(())
    } else {
        Err(Error::damaged_database(Message::verbatim(verdict.lines().last().unwrap_or_default())))
    }
}

impl Store {
    /// Checks that the database can be read and written, without changing it.
    pub fn check_health(&self) -> Result<()> {
        self.read(check_integrity)?;
        let mut connection = self.lock();
        // The transaction is never committed.
        let transaction = connection.transaction_with_behavior(rusqlite::TransactionBehavior::Immediate)?;
        settings::set(&transaction, "write_test", &true)
    }
}
