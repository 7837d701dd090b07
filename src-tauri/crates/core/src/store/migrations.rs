//! Brings a database up to this version's schema. A released migration is never edited.

use crate::error::{Error, ErrorCode, Result};
use rusqlite::{Connection, TransactionBehavior};
use std::fs::File;
use std::path::Path;

const MIGRATIONS: &[&str] = &[
    include_str!("../../../../../migrations/0001_initial.sql"),
    include_str!("../../../../../migrations/0002_project_checks.sql"),
];

pub fn run(connection: &mut Connection, file: &Path) -> Result<()> {
    if applied(connection, file)? == MIGRATIONS.len() {
        return Ok(());
    }
    // Switching to WAL doesn't wait for other connections, so two first starts take turns.
    let turn = File::create(file.with_extension("lock")).and_then(|lock| lock.lock().map(|()| lock));
    let _turn = turn.map_err(|cause| Error::io(format_args!("prepare {}", file.display()), &cause))?;
    connection.pragma_update(None, "journal_mode", "WAL")?;
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for (version, sql) in (1_u32..).zip(MIGRATIONS).skip(applied(&transaction, file)?) {
        transaction.execute_batch(sql)?;
        transaction.pragma_update(None, "user_version", version)?;
    }
    Ok(transaction.commit()?)
}

fn applied(connection: &Connection, file: &Path) -> Result<usize> {
    let version = connection.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))? as usize;
    if version > MIGRATIONS.len() {
        return Err(Error::new(
            ErrorCode::DatabaseTooNew,
            format!("{} was written by a newer version of Orchai.", file.display()),
            "Update Orchai to open it. It was left untouched.",
        ));
    }
    Ok(version)
}
