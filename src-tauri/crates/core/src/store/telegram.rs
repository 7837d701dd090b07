//! The Telegram chat, and the `telegram_outbox` table of messages that have not been sent yet.

use super::credentials::{self, TELEGRAM};
use super::{Db, events, execute, first, settings};
use crate::error::{Error, Result};
use crate::model::{Changed, Timestamp};
use serde::{Deserialize, Serialize};

const KEY: &str = "telegram";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub api_url: String,
    /// It is stored in the `credentials` table.
    #[serde(skip)]
    pub token_encrypted: String,
    pub bot: String,
    pub chat: String,
    pub last_error: Option<Error>,
}

pub struct Message {
    pub id: i64,
    pub text: String,
    pub tries: u32,
    pub due_at: Timestamp,
    pub created_at: Timestamp,
}

pub fn setup(db: &Db) -> Result<Option<Setup>> {
    let stored = settings::get::<Option<Setup>>(db, KEY)?.flatten().zip(credentials::only_secret(db, TELEGRAM)?);
    Ok(stored.map(|(setup, token_encrypted)| Setup { token_encrypted, ..setup }))
}

/// Stores the Telegram setup. Waiting messages are tried again at once, or dropped if there is no longer a chat.
pub fn set_setup(db: &Db, setup: Option<&Setup>) -> Result<()> {
    settings::set(db, KEY, &setup)?;
    credentials::set_only_secret(db, TELEGRAM, setup.map(|setup| (&*setup.api_url, &*setup.token_encrypted)))?;
    match setup {
        Some(_) => execute(db, "UPDATE telegram_outbox SET due_at = created_at", ())?,
        None => execute(db, "DELETE FROM telegram_outbox", ())?,
    };
    events::changed(db, Changed::Credentials)
}

/// Records the result of sending with the setup `used`, unless the user has replaced that setup meanwhile.
pub fn record(db: &Db, used: &Setup, chat: &str, last_error: Option<Error>) -> Result<()> {
    let now = Setup { chat: chat.to_owned(), last_error, ..used.clone() };
    if setup(db)?.is_some_and(|stored| stored.token_encrypted == used.token_encrypted && stored != now) {
        settings::set(db, KEY, &now)?;
        events::changed(db, Changed::Credentials)?;
    }
    Ok(())
}

pub fn push(db: &Db, text: &str) -> Result<()> {
    let sql = "INSERT INTO telegram_outbox (text, due_at, created_at) VALUES (?1, ?2, ?2)";
    execute(db, sql, (text, Timestamp::now())).map(drop)
}

/// Returns the oldest waiting message. Messages are sent in order, so it is the next one.
pub fn oldest(db: &Db) -> Result<Option<Message>> {
    first(db, "SELECT id, text, tries, due_at, created_at FROM telegram_outbox ORDER BY id LIMIT 1", (), |row| {
        let (id, text, tries, due_at, created_at) = row.try_into()?;
        Ok(Message { id, text, tries, due_at, created_at })
    })
}

/// Reserves a message for this process until the given time. Returns false if another process reserved it first.
pub fn reserve(db: &Db, message: &Message, until: Timestamp) -> Result<bool> {
    let sql = "UPDATE telegram_outbox SET due_at = ?, tries = tries + 1 WHERE id = ? AND tries = ?";
    Ok(execute(db, sql, (until, message.id, message.tries))? > 0)
}

pub fn postpone(db: &Db, id: i64, until: Timestamp) -> Result<()> {
    execute(db, "UPDATE telegram_outbox SET due_at = ? WHERE id = ?", (until, id)).map(drop)
}

pub fn remove(db: &Db, id: i64) -> Result<()> {
    execute(db, "DELETE FROM telegram_outbox WHERE id = ?", [id]).map(drop)
}

pub fn waiting(db: &Db) -> Result<u32> {
    Ok(first(db, "SELECT count(*) FROM telegram_outbox", (), |row| row.get(0))?.unwrap_or(0))
}
