//! Brings a database up to this version's schema. A backup is made first. A released migration is never edited.

use super::backups;
use crate::error::{Error, ErrorCode, Result};
use crate::message::msg;
use crate::model::BackupKind;
use rusqlite::{Connection, TransactionBehavior};
use std::fs::File;
use std::path::Path;

const MIGRATIONS: &[&str] = &[
    include_str!("../../../../../migrations/0001_initial.sql"),
    include_str!("../../../../../migrations/0002_project_checks.sql"),
    include_str!("../../../../../migrations/0003_attempts.sql"),
    include_str!("../../../../../migrations/0004_messages.sql"),
    include_str!("../../../../../migrations/0005_triage.sql"),
    include_str!("../../../../../migrations/0006_services.sql"),
    include_str!("../../../../../migrations/0007_investigations.sql"),
    include_str!("../../../../../migrations/0008_workers.sql"),
    include_str!("../../../../../migrations/0009_figures.sql"),
];

/// Takes the migration lock. Switching to WAL doesn't wait for other connections, so two processes that start together
/// must take turns.
pub fn take_turn(file: &Path) -> Result<File> {
    let turn = File::create(file.with_extension("lock")).and_then(|lock| lock.lock().map(|()| lock));
    turn.map_err(|cause| Error::io(msg!("action-prepare", path = file), cause))
}

/// Runs the missing migrations. `turn` is the lock from [`take_turn`], if the caller already has it.
pub fn run(connection: &mut Connection, file: &Path, turn: Option<File>) -> Result<()> {
    migrate(connection, file, turn, MIGRATIONS)
}

fn migrate(connection: &mut Connection, file: &Path, turn: Option<File>, migrations: &[&str]) -> Result<()> {
    // A restored backup is not in WAL mode yet.
    let is_wal = connection.pragma_query_value(None, "journal_mode", |row| row.get::<_, String>(0))? == "wal";
    if applied(connection, file)? == migrations.len() && is_wal {
        return Ok(());
    }
    let _turn = turn.map_or_else(|| take_turn(file), Ok)?;
    if (1..migrations.len()).contains(&applied(connection, file)?) {
        backups::make(file.parent().unwrap_or(file), BackupKind::Upgrade)?;
    }
    connection.pragma_update(None, "journal_mode", "WAL")?;
    super::functions::add(connection)?;
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for (version, sql) in (1_u32..).zip(migrations).skip(applied(&transaction, file)?) {
        transaction.execute_batch(sql)?;
        transaction.pragma_update(None, "user_version", version)?;
    }
    Ok(transaction.commit()?)
}

/// Fails if a newer version of Orchai has migrated the database since this process opened it.
pub fn require_known_schema(connection: &Connection) -> Result<()> {
    let version = super::first(connection, "PRAGMA user_version", (), |row| row.get::<_, u32>(0))?;
    if version.is_none_or(|version| version as usize <= MIGRATIONS.len()) {
        return Ok(());
    }
    Err(Error::new(ErrorCode::DatabaseTooNew, msg!("database-upgraded"), msg!("database-upgraded-hint")))
}

fn applied(connection: &Connection, file: &Path) -> Result<usize> {
    let version = connection.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))? as usize;
    if version > MIGRATIONS.len() {
        return Err(Error::new(
            ErrorCode::DatabaseTooNew,
            msg!("database-too-new", file),
            msg!("database-too-new-hint"),
        ));
    }
    Ok(version)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_old_schema_is_backed_up_before_a_migration() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join(crate::store::FILE_NAME);
        let mut db = Connection::open(&file).unwrap();
        run(&mut db, &file, None).unwrap();
        assert_eq!(backups::list(folder.path()), []);

        migrate(&mut db, &file, None, &[MIGRATIONS, &["CREATE TABLE later (value)"]].concat()).unwrap();
        let [backup] = &backups::list(folder.path())[..] else { panic!("there is not exactly one backup") };
        let version = applied(&Connection::open(&backup.file).unwrap(), &file).unwrap();
        assert_eq!((backup.kind, version), (BackupKind::Upgrade, MIGRATIONS.len()));
    }
}
