//! How one person likes their desktop. None of it changes what becomes of a ticket.

use super::NotificationKind;
use crate::message::Language;
use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Preferences {
    /// None follows the system, as does no theme.
    pub language: Option<Language>,
    pub theme: Option<Theme>,
    /// These are still listed in the window, but raise no alert on the desktop.
    pub muted: Vec<NotificationKind>,
    /// A program and its arguments, to which the folder is added. Empty takes one that is installed.
    pub editor: Vec<String>,
    /// A program and its arguments, started in the folder. Empty takes one that is installed.
    pub terminal: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    Light,
    Dark,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Tool {
    Editor,
    Terminal,
}
