//! Backups of the database, in `backups/` in the data folder. A backup gets its final name only once it is complete and
//! checked, so a damaged database never replaces a good backup.

use super::{FILE_NAME, health};
use crate::error::{Error, ErrorCode, Result};
use crate::message::msg;
use crate::model::{Backup, BackupKind, Restored, Timestamp};
use chrono::NaiveDateTime;
use rusqlite::{Connection, OpenFlags};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// How many copies of each kind are kept.
const KEPT: usize = 5;
const TIME_FORMAT: &str = "%Y%m%dT%H%M%S%.3fZ";

fn folder(data_dir: &Path) -> PathBuf {
    data_dir.join("backups")
}

/// Lists the backups, newest first.
pub fn list(data_dir: &Path) -> Vec<Backup> {
    let read = |file: PathBuf| {
        let (time, kind) = file.file_name()?.to_str()?.strip_prefix("orchai-")?.strip_suffix(".db")?.split_once('-')?;
        let made_at = Timestamp(NaiveDateTime::parse_from_str(time, TIME_FORMAT).ok()?.and_utc());
        Some(Backup { kind: kind.parse().ok()?, made_at, file: file.clone() })
    };
    let entries = fs::read_dir(folder(data_dir)).into_iter().flatten().flatten();
    let mut backups: Vec<_> = entries.filter_map(|entry| read(entry.path())).collect();
    backups.sort_by_key(|backup| std::cmp::Reverse(backup.made_at));
    backups
}

/// Makes the daily backup, unless the last one is less than a day old.
pub fn make_daily(data_dir: &Path) -> Result<()> {
    let last_day = Timestamp::days_ago(1)..=Timestamp::now();
    if !list(data_dir).iter().any(|it| it.kind == BackupKind::Daily && last_day.contains(&it.made_at)) {
        make(data_dir, BackupKind::Daily)?;
    }
    Ok(())
}

/// Makes a backup. It uses its own connection, so that it blocks nobody.
pub fn make(data_dir: &Path, kind: BackupKind) -> Result<Backup> {
    let folder = folder(data_dir);
    let failed = |cause| Error::io(msg!("action-write", path = folder), cause);
    fs::create_dir_all(&folder).map_err(failed)?;
    let turn = File::create(folder.join("lock")).map_err(failed)?;
    turn.lock().map_err(failed)?;

    let made_at = Timestamp::now();
    let file = folder.join(format!("orchai-{}-{kind}.db", made_at.0.format(TIME_FORMAT)));
    let (source, partial) = (data_dir.join(FILE_NAME), folder.join("partial"));
    let _ = fs::remove_file(partial.with_file_name("partial-journal"));
    let copy = || {
        File::create(&partial)
            .and_then(|empty| empty.set_permissions(source.metadata()?.permissions()))
            .map_err(failed)?;
        open(&source, OpenFlags::SQLITE_OPEN_READ_WRITE)?.execute("VACUUM INTO ?", [partial.to_string_lossy()])?;
        verify(&partial)?;
        put_in_place(&partial, &file).map_err(failed)
    };
    copy().inspect_err(|_| _ = fs::remove_file(&partial))?;
    for old in list(data_dir).into_iter().filter(|backup| backup.kind == kind && backup.file != file).skip(KEPT - 1) {
        fs::remove_file(old.file).map_err(failed)?;
    }
    Ok(Backup { file, kind, made_at })
}

/// Replaces the database with `chosen`, or else with the newest valid backup. The old files are renamed, never deleted.
/// No process may have the database open.
pub fn restore(data_dir: &Path, chosen: Option<&Path>) -> Result<Restored> {
    let from = match chosen {
        Some(file) => verify(file).map(|()| file.to_owned()).map_err(|cause| {
            Error::invalid(msg!("backup-invalid", file), msg!("backup-invalid-hint")).with_cause(cause)
        })?,
        None => {
            list(data_dir).into_iter().map(|backup| backup.file).find(|file| verify(file).is_ok()).ok_or_else(|| {
                Error::new(ErrorCode::NotFound, msg!("backup-none", path = folder(data_dir)), msg!("backup-none-hint"))
            })?
        }
    };
    let (database, partial) = (data_dir.join(FILE_NAME), data_dir.join("orchai.db.partial"));
    let old = data_dir.join(format!("{FILE_NAME}.replaced-{}", Timestamp::now().0.format(TIME_FORMAT)));
    let replaced = database.exists().then(|| old.clone());
    let swap = || {
        let mut copy = tempfile::NamedTempFile::new_in(data_dir)?;
        io::copy(&mut File::open(&from)?, &mut copy)?;
        copy.persist(&partial)?;
        for suffix in ["-wal", "-shm", ""] {
            let with_suffix = |path: &Path| {
                let mut name = path.as_os_str().to_owned();
                name.push(suffix);
                PathBuf::from(name)
            };
            if with_suffix(&database).exists() {
                fs::rename(with_suffix(&database), with_suffix(&old))?;
            }
        }
        put_in_place(&partial, &database)
    };
    swap().map_err(|cause| Error::io(msg!("action-write", path = database), cause))?;
    Ok(Restored { from, replaced })
}

fn open(file: &Path, flags: OpenFlags) -> Result<Connection> {
    let connection = Connection::open_with_flags(file, flags)?;
    connection.busy_timeout(super::BUSY_TIMEOUT)?;
    Ok(connection)
}

fn verify(file: &Path) -> Result<()> {
    let copy = open(file, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    health::check_integrity(&copy)?;
    // An empty file, or another program's database, passes that check.
    copy.prepare("SELECT 1 FROM processed_tickets")?;
    Ok(())
}

fn put_in_place(partial: &Path, file: &Path) -> io::Result<()> {
    File::options().write(true).open(partial)?.sync_all()?;
    fs::rename(partial, file)
}
