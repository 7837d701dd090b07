//! Whether the database is sound and can be written.

use super::{Db, Store, settings};
use crate::error::{Error, ErrorCode, Result};
use std::fmt::Display;
use std::path::Path;

pub(super) fn damaged(cause: impl Display) -> Error {
    Error::new(
        ErrorCode::Database,
        format!("Orchai's database is damaged: {cause}."),
        "Restore the latest backup with `orchai backup restore`. \
         Your repositories, and the fixes on their orchai/ branches, are not affected.",
    )
}

pub(super) fn read_only() -> Error {
    Error::new(
        ErrorCode::Database,
        "Orchai's database is read-only.",
        "Give yourself the right to write to the data folder, and to orchai.db with its -wal and -shm files.",
    )
}

/// SQLite takes an empty file for a new database. In a data folder that has been used, it is a lost one.
pub(super) fn refuse_emptied(file: &Path) -> Result<()> {
    let was_used = ["logs", "backups", "secret.key"].iter().any(|name| file.with_file_name(name).exists());
    if was_used && file.metadata().is_ok_and(|found| found.len() == 0) {
        return Err(damaged("the file is empty"));
    }
    Ok(())
}

/// Reads the whole file.
pub(super) fn check_integrity(db: &Db) -> Result<()> {
    let verdict: String = db.query_row("PRAGMA integrity_check(1)", (), |row| row.get(0))?;
    if verdict == "ok" { Ok(()) } else { Err(damaged(verdict.lines().last().unwrap_or_default())) }
}

impl Store {
    /// Changes nothing.
    pub fn check_health(&self) -> Result<()> {
        self.read(check_integrity)?;
        let mut connection = self.lock();
        // The transaction is never committed.
        let transaction = connection.transaction_with_behavior(rusqlite::TransactionBehavior::Immediate)?;
        settings::set(&transaction, "write_test", &true)
    }
}
