//! The `credentials` table: every secret that Orchai keeps, encrypted.

use super::{Db, all, events, execute, first};
use crate::error::Result;
use crate::model::{AccountRole, Connection, ServiceId, Timestamp};
use rusqlite::{Row, params};

/// These only receive Orchai's news. Each has one secret, and no account.
pub const TELEGRAM: &str = "telegram";
pub const WEBHOOK: &str = "webhook";

#[derive(Clone, PartialEq, Eq)]
pub struct Stored {
    pub connection: Connection,
    pub user_id: String,
    /// The encrypted secret. None if `gh` has it.
    pub sealed: Option<String>,
}

fn read(row: &Row) -> rusqlite::Result<Stored> {
    let sealed: Option<String> = row.get("secret_encrypted")?;
    let connection = Connection {
        service: ServiceId(row.get("service")?),
        site_url: row.get("site_url")?,
        api_url: row.get("api_url")?,
        role: row.get("role")?,
        login: row.get("login")?,
        username: row.get("username")?,
        from_gh: sealed.is_none(),
        ca_file: row.get::<_, Option<String>>("ca_file")?.map(Into::into),
        rejected_at: row.get("rejected_at")?,
        updated_at: row.get("updated_at")?,
    };
    Ok(Stored { connection, user_id: row.get("user_id")?, sealed })
}

/// Lists the connections to trackers and forges, in the order in which their sites were added.
pub fn list(db: &Db) -> Result<Vec<Connection>> {
    let sql = "SELECT * FROM credentials WHERE service NOT IN (?, ?)
               ORDER BY min(rowid) OVER (PARTITION BY site_url), role";
    all(db, sql, [TELEGRAM, WEBHOOK], |row| Ok(read(row)?.connection))
}

pub fn find(db: &Db, service: &ServiceId, site: &str, role: AccountRole) -> Result<Option<Stored>> {
    first(
        db,
        "SELECT * FROM credentials WHERE service = ? AND site_url = ? AND role = ?",
        (&service.0, site, role),
        read,
    )
}

pub fn save(db: &Db, Stored { connection, user_id, sealed }: &Stored) -> Result<()> {
    let Connection { service, site_url, api_url, role, login, username, rejected_at, updated_at, .. } = connection;
    let ca_file = connection.ca_file.as_ref().map(|path| path.to_string_lossy().into_owned());
    execute(
        db,
        "INSERT INTO credentials
           (service, site_url, role, api_url, username, login, user_id, secret_encrypted, ca_file, rejected_at, updated_at)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)
         ON CONFLICT DO UPDATE SET api_url = ?4, username = ?5, login = ?6, user_id = ?7, secret_encrypted = ?8,
           ca_file = ?9, rejected_at = ?10, updated_at = ?11",
        params![service.0, site_url, role, api_url, username, login, user_id, sealed, ca_file, rejected_at, updated_at],
    )?;
    events::logins_changed(db)
}

/// Records that the site refused the secret. Does nothing if `sealed` has been replaced meanwhile.
pub fn mark_rejected(db: &Db, sealed: &str) -> Result<()> {
    let sql = "UPDATE credentials SET rejected_at = ? WHERE secret_encrypted = ? AND rejected_at IS NULL";
    execute(db, sql, (Timestamp::now(), sealed))?;
    events::logins_changed(db)
}

/// Removes an account, and the cached answers that were read with it.
pub fn remove(db: &Db, stored: &Stored) -> Result<()> {
    let Connection { service, site_url, role, .. } = &stored.connection;
    execute(
        db,
        "DELETE FROM credentials WHERE service = ? AND site_url = ? AND role = ?",
        (&service.0, site_url, role),
    )?;
    execute(db, "DELETE FROM cached_answers WHERE user_id = ?", [&stored.user_id])?;
    events::logins_changed(db)
}

/// The encrypted secret of [`TELEGRAM`] or of the [`WEBHOOK`].
pub fn only_secret(db: &Db, service: &str) -> Result<Option<String>> {
    first(db, "SELECT secret_encrypted FROM credentials WHERE service = ?", [service], |row| row.get(0))
}

/// Replaces or removes the secret of [`TELEGRAM`] or of the [`WEBHOOK`]. It comes after the address that it is for.
pub fn set_only_secret(db: &Db, service: &str, secret: Option<(&str, &str)>) -> Result<()> {
    execute(db, "DELETE FROM credentials WHERE service = ?", [service])?;
    let Some((address, sealed)) = secret else { return Ok(()) };
    let sql = "INSERT INTO credentials (service, site_url, api_url, secret_encrypted) VALUES (?1, ?2, ?2, ?3)";
    execute(db, sql, (service, address, sealed)).map(drop)
}

/// Lists every encrypted secret, each after the address that it is for.
pub fn all_sealed(db: &Db) -> Result<Vec<(String, String)>> {
    let sql = "SELECT api_url, secret_encrypted FROM credentials WHERE secret_encrypted IS NOT NULL";
    all(db, sql, (), |row| row.try_into())
}
