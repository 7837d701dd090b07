//! The one error type. Callers branch on the code; people read what failed and what to do next.

use crate::message::{HintKeys, Message, MessageKeys, msg};
use serde::{Deserialize, Serialize};
use specta::Type;
use std::error::Error as StdError;
use std::fmt;
use std::sync::Arc;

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
    /// The user's uncommitted files are in the way.
    LocalChanges,
    Conflict,
    ConflictMarkers,
    AlreadyApplied,
    /// The worktree contains something other than the commit that was reviewed.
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
    /// The base could not be set up, because memory, a port or the network was not available.
    MachineFault,
    /// A worker can't be reached, or can't start a job now.
    WorkerUnavailable,
    /// The repository or a setting needs something that workers can't do.
    WorkerUnsupported,
    /// A job ended with no result, because its process, its pod or its host was lost.
    JobLost,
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
            Unreachable | RateLimited | UsageLimit | WorkerUnavailable | JobLost => Recovery::Retry,
            DiskFull | DatabaseTooNew | GitUnavailable | RepositoryMissing | AgentMissing | AgentLoggedOut
            | AgentTooOld | AgentCantStart | SandboxFailed | HostRefused | MachineFault | WorkerUnsupported => {
                Recovery::Pause
            }
            InvalidInput | NotFound | AlreadyExists | WrongState | Cancelled | Interrupted | Internal | Io
            | Database | KeyringLocked | KeyUnavailable | NotLoggedIn | BadCredential | AnonymousAnswer | LoginPage
            | UntrustedCertificate | Forbidden | TrackerFailed | RemoteMismatch | TelegramFailed | AnswerTooLarge
            | Git | UnusableRepository | WorktreeMissing | UnappliedFixes | BranchBusy | LocalChanges | Conflict
            | ConflictMarkers | AlreadyApplied | FixChanged | AgentFailed | InvalidVerdict | Timeout | Stalled
            | SetupFailed | ChecksFailed | CostCap | Rejected => Recovery::Ask,
        }
    }
}

/// Log it with `?error`: `Debug` adds the causes, which `Display` leaves out.
#[derive(Clone, Serialize, Deserialize, Type)]
#[serde(rename = "OrchaiError")]
pub struct Error {
    pub code: ErrorCode,
    /// What failed, as a sentence.
    #[serde(flatten, with = "MessageKeys")]
    #[specta(type = MessageKeys)]
    pub message: Message,
    /// What to do next, as a sentence.
    #[serde(flatten, with = "HintKeys")]
    #[specta(type = HintKeys)]
    pub hint: Message,
    /// The lower-level error behind this one. It is never stored, and never sent to the window.
    #[serde(skip)]
    #[specta(skip)]
    cause: Option<Arc<dyn StdError + Send + Sync>>,
}

/// An error of any type, or a plain text.
pub type Cause = Box<dyn StdError + Send + Sync>;

impl Error {
    pub fn new(code: ErrorCode, message: Message, hint: Message) -> Self {
        Self { code, message, hint, cause: None }
    }

    pub fn invalid(message: Message, hint: Message) -> Self {
        Self::new(ErrorCode::InvalidInput, message, hint)
    }

    pub fn wrong_state(message: Message, hint: Message) -> Self {
        Self::new(ErrorCode::WrongState, message, hint)
    }

    /// `what` names the thing, as in "ticket 1234".
    pub fn not_found(what: Message) -> Self {
        Self::new(ErrorCode::NotFound, msg!("not-found", what), msg!("not-found-hint"))
    }

    /// Reports a bug in Orchai. The cause is for its developers, so it is not translated.
    pub fn internal(cause: impl Into<Cause>) -> Self {
        let cause = cause.into();
        let message = msg!("internal-error", cause = cause.to_string());
        Self::new(ErrorCode::Internal, message, msg!("internal-error-hint")).with_cause(cause)
    }

    pub fn cancelled() -> Self {
        Self::new(ErrorCode::Cancelled, msg!("cancelled"), msg!("cancelled-hint"))
    }

    pub fn disk_full(action: Message) -> Self {
        Self::new(ErrorCode::DiskFull, msg!("disk-full", action), msg!("disk-full-hint"))
    }

    /// `action` completes "Could not …", as in "read /some/file".
    pub fn io(action: Message, cause: std::io::Error) -> Self {
        use std::io::ErrorKind::{QuotaExceeded, StorageFull};
        let error = if matches!(cause.kind(), StorageFull | QuotaExceeded) {
            Self::disk_full(action)
        } else {
            let message = msg!("action-failed", action, cause = cause.to_string());
            Self::new(ErrorCode::Io, message, msg!("action-failed-hint"))
        };
        error.with_cause(cause)
    }

    /// Records the error behind this one. It goes to the log, so it must contain no secret, and no URL that could.
    pub fn with_cause(self, cause: impl Into<Cause>) -> Self {
        Self { cause: Some(cause.into().into()), ..self }
    }

    pub fn with_code(self, code: ErrorCode) -> Self {
        Self { code, ..self }
    }

    pub fn with_message(self, message: Message) -> Self {
        Self { message, ..self }
    }

    pub fn with_hint(self, hint: Message) -> Self {
        Self { hint, ..self }
    }

    /// Describes the cause, the cause of that, and so on, in one line. None if there is no cause.
    pub fn causes(&self) -> Option<String> {
        let causes = std::iter::successors(self.source(), |&cause| cause.source());
        causes.map(ToString::to_string).reduce(|outer, inner| format!("{outer}: {inner}"))
    }

    /// Joins what failed and what to do next, for a place that takes a single text.
    pub fn to_message(&self) -> Message {
        self.message.followed_by(&self.hint)
    }
}

/// The cause is not compared, so an error equals its stored copy.
impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        (self.code, &self.message, &self.hint) == (other.code, &other.message, &other.hint)
    }
}

impl Eq for Error {}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.message, self.hint)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.code)?;
        self.causes().map_or(Ok(()), |causes| write!(f, " Caused by: {causes}"))
    }
}

impl StdError for Error {
    fn source(&self) -> Option<&(dyn StdError + 'static)> {
        Some(self.cause.as_deref()?)
    }
}

impl From<tokio::task::JoinError> for Error {
    fn from(cause: tokio::task::JoinError) -> Self {
        Self::internal(cause)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io;

    #[test]
    fn the_cause_is_kept_for_the_log_and_left_out_of_json() {
        let cause = io::Error::new(io::ErrorKind::StorageFull, "device 7 has no room");
        let error = Error::io(msg!("action-write", path = "a.txt"), cause).with_hint(Message::verbatim("Retry."));
        let source = error.source().and_then(|source| source.downcast_ref::<io::Error>());
        assert_eq!(source.map(io::Error::kind), Some(io::ErrorKind::StorageFull));
        assert_eq!(
            format!("{error:?}"),
            "DiskFull: Could not write a.txt: the disk is full. Retry. Caused by: device 7 has no room"
        );
        assert!(!serde_json::to_string(&error).unwrap().contains("device 7"));
    }
}
