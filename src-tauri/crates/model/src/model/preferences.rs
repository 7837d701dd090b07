//! One person's desktop preferences. None of them affects how a ticket is handled.

use super::NotificationKind;
use crate::message::Language;
use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Preferences {
    /// The window's language. None follows the system, and the same goes for the theme.
    pub language: Option<Language>,
    pub theme: Option<Theme>,
    /// These are still listed in the window, but raise no alert on the desktop.
    pub muted: Vec<NotificationKind>,
    /// The editor's program and arguments, to which the folder is added. If empty, an installed editor is used.
    pub editor: Vec<String>,
    /// The terminal's program and arguments, started in the folder. If empty, an installed terminal is used.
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
