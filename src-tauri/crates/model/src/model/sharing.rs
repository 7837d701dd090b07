//! What a settings file would do, for the user to read before they accept it.

use crate::message::{Message, ValueKeys};
use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct ImportPreview {
    /// Every shell line and agent that would run on this machine.
    pub commands: Vec<ImportedLine>,
    pub prompts: Vec<ImportedLine>,
    /// What those commands could reach: the sandbox, writable paths and copied files.
    pub access: Vec<ImportedLine>,
    pub trackers: Vec<ImportedLine>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct ImportedLine {
    pub key: String,
    #[serde(flatten, with = "ValueKeys")]
    #[specta(type = ValueKeys)]
    pub value: Message,
}
