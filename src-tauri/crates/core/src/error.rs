//! The one error type. Callers branch on the code; people read what failed and what to do next.

use serde::{Deserialize, Serialize};
use specta::Type;
use std::fmt;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Scripts rely on these names: add to them, never rename one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    InvalidInput,
    NotFound,
    AlreadyExists,
    /// The ticket or worktree is in a state that doesn't allow the request.
    WrongState,
    Cancelled,
    Interrupted,
    Internal,

    Io,
    DiskFull,
    Database,
    DatabaseTooNew,
    KeyringLocked,
    KeyUnavailable,

    NotLoggedIn,
    BadCredential,
    AnonymousAnswer,
    LoginPage,
    UntrustedCertificate,
    Unreachable,
    Forbidden,
    TrackerFailed,
    RateLimited,
    RemoteMismatch,
    TelegramFailed,
    /// A service sent more than Orchai reads.
    AnswerTooLarge,

    Git,
    GitUnavailable,
    UnusableRepository,
    RepositoryMissing,
    WorktreeMissing,
    UnappliedFixes,
    /// The target branch is in the middle of a rebase, merge or bisection.
    BranchBusy,
    /// The user's uncommitted files stand in the way.
    LocalChanges,
    Conflict,
    ConflictMarkers,
    AlreadyApplied,
    /// The worktree holds something other than the commit that was reviewed.
    FixChanged,

    AgentMissing,
    AgentLoggedOut,
    AgentTooOld,
    /// Its program is there, but ended before it began to work.
    AgentCantStart,
    AgentFailed,
    UsageLimit,
    InvalidVerdict,
    Timeout,
    Stalled,
    SandboxFailed,
    /// A project's limited network refused a host without which its base can't be built.
    HostRefused,
    /// The base could not be set up, for want of memory, a port or the network.
    MachineFault,
    SetupFailed,
    ChecksFailed,
    CostCap,
    /// A reviewer, a person or GitHub would not let a subtask land.
    Rejected,
}

/// What the engine does about an error.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Recovery {
    /// The cause ends by itself, so the work is tried again later.
    Retry,
    /// The machine or an account has to be fixed. The queue pauses, and no ticket is used up.
    Pause,
    /// The cause is in this ticket or request. It stops, and the user decides.
    Ask,
}

impl ErrorCode {
    pub fn recovery(self) -> Recovery {
        use ErrorCode::*;
        match self {
            Unreachable | RateLimited | UsageLimit => Recovery::Retry,
            DiskFull | DatabaseTooNew | GitUnavailable | RepositoryMissing | AgentMissing | AgentLoggedOut
            | AgentTooOld | AgentCantStart | SandboxFailed | HostRefused | MachineFault => Recovery::Pause,
            InvalidInput | NotFound | AlreadyExists | WrongState | Cancelled | Interrupted | Internal | Io
            | Database | KeyringLocked | KeyUnavailable | NotLoggedIn | BadCredential | AnonymousAnswer | LoginPage
            | UntrustedCertificate | Forbidden | TrackerFailed | RemoteMismatch | TelegramFailed | AnswerTooLarge
            | Git | UnusableRepository | WorktreeMissing | UnappliedFixes | BranchBusy | LocalChanges | Conflict
            | ConflictMarkers | AlreadyApplied | FixChanged | AgentFailed | InvalidVerdict | Timeout | Stalled
            | SetupFailed | ChecksFailed | CostCap | Rejected => Recovery::Ask,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename = "OrchaiError")]
pub struct Error {
    pub code: ErrorCode,
    /// What failed, as a sentence.
    pub message: String,
    /// What to do next, as a sentence.
    pub hint: String,
}

impl Error {
    pub fn new(code: ErrorCode, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { code, message: message.into(), hint: hint.into() }
    }

    pub fn invalid(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(ErrorCode::InvalidInput, message, hint)
    }

    pub fn wrong_state(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(ErrorCode::WrongState, message, hint)
    }

    /// `what` names the thing, as in "ticket 1234".
    pub fn not_found(what: impl fmt::Display) -> Self {
        Self::new(
            ErrorCode::NotFound,
            format!("There is no {what}."),
            "It may have been deleted. Pick one from the list.",
        )
    }

    pub fn internal(cause: impl fmt::Display) -> Self {
        Self::new(
            ErrorCode::Internal,
            format!("Orchai ran into a fault of its own: {cause}."),
            "Try again. If it comes back, report it with the log file from Orchai's data folder.",
        )
    }

    pub fn cancelled() -> Self {
        Self::new(ErrorCode::Cancelled, "The work was cancelled.", "Start it again when you want it.")
    }

    pub fn disk_full(action: impl fmt::Display) -> Self {
        Self::new(
            ErrorCode::DiskFull,
            format!("Could not {action}: the disk is full."),
            "Free some space and try again. Nothing was lost.",
        )
    }

    /// `action` completes "Could not …", as in "read /some/file".
    pub fn io(action: impl fmt::Display, cause: &std::io::Error) -> Self {
        use std::io::ErrorKind::{QuotaExceeded, StorageFull};
        if matches!(cause.kind(), StorageFull | QuotaExceeded) {
            return Self::disk_full(action);
        }
        Self::new(
            ErrorCode::Io,
            format!("Could not {action}: {cause}."),
            "Check that the path exists and that you have the right to use it.",
        )
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.message, self.hint)
    }
}

impl std::error::Error for Error {}

impl From<tokio::task::JoinError> for Error {
    fn from(cause: tokio::task::JoinError) -> Self {
        Self::internal(cause)
    }
}
