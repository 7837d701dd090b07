//! Copies of the database.

use super::Timestamp;
use serde::Serialize;
use std::path::PathBuf;
use strum::{Display, EnumString};

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Backup {
    pub file: PathBuf,
    pub kind: BackupKind,
    pub made_at: Timestamp,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Display, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum BackupKind {
    Daily,
    /// Made before a newer version of Orchai changed the schema.
    Upgrade,
    Manual,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Restored {
    pub from: PathBuf,
    /// Where the database that was there before has been moved.
    pub replaced: Option<PathBuf>,
}
