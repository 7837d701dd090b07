//! What an agent wrote that is not in its fix, and the limits of a fix.

use serde::{Deserialize, Serialize};
use specta::Type;
use strum::Display;

/// A larger file stays out of a fix.
pub const LARGEST_FILE_IN_FIX: u64 = 50 << 20;
/// The most bytes that the files of one fix may take together.
pub const LARGEST_FIX: u64 = 100 << 20;
pub const MOST_FILES_IN_FIX: usize = 10_000;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct LeftOut {
    /// A path that ends in a slash is a folder. It stands for many files.
    pub path: String,
    pub reason: LeftOutReason,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type, Display)]
#[serde(rename_all = "snake_case")]
pub enum LeftOutReason {
    #[strum(to_string = "git ignores it")]
    Ignored,
    #[strum(to_string = "it was copied in, or the project's commands make it")]
    Generated,
    #[strum(to_string = "it is over 50 MiB")]
    TooLarge,
    #[strum(to_string = "it can't be read")]
    Unreadable,
    #[strum(to_string = "it is a pipe, a socket or a device")]
    Special,
    #[strum(to_string = "it is in a submodule")]
    Submodule,
}
