//! The `tuleap_credentials` table: one login per site.

use super::{Db, all, events, execute, first};
use crate::error::Result;
use crate::model::{Timestamp, TuleapSite};
use rusqlite::Row;

fn read(row: &Row) -> rusqlite::Result<TuleapSite> {
    Ok(TuleapSite {
        url: row.get("tuleap_url")?,
        username: Some(row.get::<_, String>("username")?).filter(|name| !name.is_empty()),
        ca_file: row.get::<_, Option<String>>("ca_file")?.map(Into::into),
        rejected_at: row.get("rejected_at")?,
        updated_at: row.get("updated_at")?,
    })
}

pub fn list(db: &Db) -> Result<Vec<TuleapSite>> {
    all(db, "SELECT * FROM tuleap_credentials ORDER BY tuleap_url", (), read)
}

/// The site, and its encrypted secret.
pub fn find(db: &Db, url: &str) -> Result<Option<(TuleapSite, String)>> {
    first(db, "SELECT * FROM tuleap_credentials WHERE tuleap_url = ?", [url], |row| {
        Ok((read(row)?, row.get("password_encrypted")?))
    })
}

pub fn save(db: &Db, site: &TuleapSite, sealed: &str) -> Result<()> {
    let ca_file = site.ca_file.as_ref().map(|path| path.to_string_lossy().into_owned());
    execute(
        db,
        "INSERT OR REPLACE INTO tuleap_credentials
           (id, tuleap_url, username, password_encrypted, ca_file, rejected_at, updated_at)
         VALUES (?, ?, coalesce(?, ''), ?, ?, ?, ?)",
        (
            uuid::Uuid::new_v4().to_string(),
            &site.url,
            &site.username,
            sealed,
            ca_file,
            site.rejected_at,
            site.updated_at,
        ),
    )?;
    events::logins_changed(db)
}

/// Records that the site refused the credential. Returns false if that was already recorded, or if `sealed` has been
/// replaced meanwhile.
pub fn mark_rejected(db: &Db, sealed: &str) -> Result<bool> {
    let sql = "UPDATE tuleap_credentials SET rejected_at = ? WHERE password_encrypted = ? AND rejected_at IS NULL";
    let marked = execute(db, sql, (Timestamp::now(), sealed))? > 0;
    events::logins_changed(db)?;
    Ok(marked)
}

pub fn mark_accepted(db: &Db, url: &str) -> Result<()> {
    let sql = "UPDATE tuleap_credentials SET rejected_at = NULL, updated_at = ?
               WHERE tuleap_url = ? AND rejected_at IS NOT NULL";
    execute(db, sql, (Timestamp::now(), url))?;
    events::logins_changed(db)
}

pub fn remove(db: &Db, url: &str) -> Result<bool> {
    let removed = execute(db, "DELETE FROM tuleap_credentials WHERE tuleap_url = ?", [url])? > 0;
    events::logins_changed(db)?;
    Ok(removed)
}

/// Lists every encrypted credential, of any service, each with the address that it belongs to.
pub fn all_sealed(db: &Db) -> Result<Vec<(String, String)>> {
    let sql = "SELECT api_url, token_encrypted FROM github_credentials WHERE token_encrypted IS NOT NULL";
    let mut sealed = all(db, sql, (), |row| row.try_into())?;
    for site in list(db)? {
        sealed.extend(find(db, &site.url)?.map(|(site, secret)| (site.url, secret)));
    }
    sealed.extend(super::telegram::setup(db)?.map(|setup| (setup.api_url, setup.token_encrypted)));
    sealed.extend(super::digest::state(db)?.webhook.map(|webhook| (webhook.site, webhook.url_encrypted)));
    Ok(sealed)
}
