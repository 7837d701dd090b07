//! How the model's types are written to SQLite's columns, and what SQLite's errors mean.

use crate::error::{Error, ErrorCode};
use crate::message::{Message, msg};
use crate::model::*;

/// Stores each type as the text of its `Display`, and reads it with its `FromStr`.
macro_rules! text_columns {
    ($($name:ty),* $(,)?) => {$(
        impl rusqlite::types::ToSql for $name {
            fn to_sql(&self, column: rusqlite::types::Assign) -> rusqlite::Result<()> {
                column.assign_transient_text(self.to_string())
            }
        }

        impl rusqlite::types::FromSql for $name {
            fn column_result(value: rusqlite::types::ValueRef<'_>) -> rusqlite::types::FromSqlResult<Self> {
                value.as_str()?.parse().map_err(rusqlite::types::FromSqlError::other)
            }
        }
    )*};
}

text_columns!(ProjectId, TrackerId, TicketId, AttemptId, StepId, ReviewId, WorktreeId, ApplicationId, NotificationId);
text_columns!(Timestamp, TicketStatus, Outcome, Question, EvidenceLevel, StepKind, StepStatus);
text_columns!(BatchId, InboxReason, Reproduction, SeriesId);
text_columns!(CommitId, BranchName, ReviewAuthor, ReviewVerdict, NotificationKind, WorktreeStatus);
text_columns!(AccountRole, ApplicationState, JobId);

impl From<rusqlite::Error> for Error {
    fn from(cause: rusqlite::Error) -> Self {
        use rusqlite::ErrorCode::{DatabaseCorrupt, DiskFull, NotADatabase, ReadOnly};
        // The first connection creates the shared-memory file, which fails on a full disk.
        let cannot_share =
            cause.sqlite_error().is_some_and(|error| error.extended_code.get() == rusqlite::ffi::SQLITE_IOERR_SHMSIZE);
        let error = match cause.sqlite_error_code() {
            code if cannot_share || code == Some(DiskFull) => Self::disk_full(msg!("action-write-database")),
            Some(DatabaseCorrupt | NotADatabase) => Self::damaged_database(Message::verbatim(cause.to_string())),
            Some(ReadOnly) => Self::read_only_database(),
            _ => Self::new(
                ErrorCode::Database,
                msg!("database-failed", cause = cause.to_string()),
                msg!("database-failed-hint"),
            ),
        };
        error.with_cause(cause)
    }
}

impl Error {
    pub fn damaged_database(cause: Message) -> Self {
        Self::new(ErrorCode::Database, msg!("database-damaged", cause), msg!("database-damaged-hint"))
    }

    pub fn read_only_database() -> Self {
        Self::new(ErrorCode::Database, msg!("database-read-only"), msg!("database-read-only-hint"))
    }
}
