//! A key-value table for single settings.

use super::column::{Json, json};
use super::{Db, execute, first};
use crate::error::Result;
use crate::model::{Preferences, Settings};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub const GENERAL: &str = "general";
pub const PREFERENCES: &str = "preferences";

pub fn get<T: DeserializeOwned>(db: &Db, key: &str) -> Result<Option<T>> {
    first(db, "SELECT value_json FROM settings WHERE key = ?", [key], |row| json(row, "value_json"))
}

pub fn set(db: &Db, key: &str, value: &impl Serialize) -> Result<()> {
    execute(db, "INSERT OR REPLACE INTO settings (key, value_json) VALUES (?, ?)", (key, Json(value)))?;
    Ok(())
}

pub fn general(db: &Db) -> Result<Settings> {
    Ok(get(db, GENERAL)?.unwrap_or_default())
}

pub fn preferences(db: &Db) -> Result<Preferences> {
    Ok(get(db, PREFERENCES)?.unwrap_or_default())
}
