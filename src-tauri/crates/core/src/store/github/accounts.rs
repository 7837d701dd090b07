//! The `github_credentials` table: one account per site and role.

use crate::error::Result;
use crate::model::{GithubAccount, GithubRole, Timestamp};
use crate::store::column::text_columns;
use crate::store::{Db, all, events, execute, first};
use rusqlite::Row;

text_columns!(GithubRole);

#[derive(Clone, PartialEq, Eq)]
pub struct Stored {
    pub account: GithubAccount,
    pub user_id: i64,
    pub sealed: Option<String>,
}

fn read(row: &Row) -> rusqlite::Result<Stored> {
    let sealed: Option<String> = row.get("token_encrypted")?;
    let account = GithubAccount {
        site_url: row.get("site_url")?,
        api_url: row.get("api_url")?,
        role: row.get("role")?,
        login: row.get("login")?,
        from_gh: sealed.is_none(),
        ca_file: row.get::<_, Option<String>>("ca_file")?.map(Into::into),
        rejected_at: row.get("rejected_at")?,
        updated_at: row.get("updated_at")?,
    };
    Ok(Stored { account, user_id: row.get("user_id")?, sealed })
}

pub fn list(db: &Db) -> Result<Vec<GithubAccount>> {
    all(db, "SELECT * FROM github_credentials ORDER BY site_url, role", (), |row| Ok(read(row)?.account))
}

/// Finds an account. `origin` is that of the site or of its API.
pub fn find(db: &Db, origin: &str, role: GithubRole) -> Result<Option<Stored>> {
    let sql = "SELECT * FROM github_credentials
               WHERE role = ?2 AND (site_url = ?1 OR instr(api_url || '/', ?1 || '/') = 1)";
    first(db, sql, (origin, role), read)
}

pub fn save(db: &Db, stored: &Stored) -> Result<()> {
    let GithubAccount { site_url, api_url, role, login, rejected_at, updated_at, .. } = &stored.account;
    let ca_file = stored.account.ca_file.as_ref().map(|path| path.to_string_lossy().into_owned());
    execute(
        db,
        "INSERT OR REPLACE INTO github_credentials
           (site_url, role, api_url, login, user_id, token_encrypted, rejected_at, updated_at, ca_file)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (site_url, role, api_url, login, stored.user_id, &stored.sealed, rejected_at, updated_at, ca_file),
    )?;
    events::logins_changed(db)
}

/// Records that GitHub refused the token. Does nothing if `sealed` has been replaced meanwhile.
pub fn mark_rejected(db: &Db, sealed: &str) -> Result<()> {
    let sql = "UPDATE github_credentials SET rejected_at = ? WHERE token_encrypted = ? AND rejected_at IS NULL";
    execute(db, sql, (Timestamp::now(), sealed))?;
    events::logins_changed(db)
}

/// Removes an account, and the cached answers that were read with it.
pub fn remove(db: &Db, stored: &Stored) -> Result<()> {
    let GithubAccount { site_url, role, .. } = &stored.account;
    execute(db, "DELETE FROM github_credentials WHERE site_url = ? AND role = ?", (site_url, role))?;
    execute(db, "DELETE FROM github_answers WHERE user_id = ?", [stored.user_id])?;
    events::logins_changed(db)
}
