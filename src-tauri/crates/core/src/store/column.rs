//! How the model's types are written to columns and read back.

use crate::model::{
    ApplicationId, AttemptId, BatchId, BranchName, CommitId, EvidenceLevel, InboxReason, NotificationId,
    NotificationKind, Outcome, ProjectId, Question, ReviewAuthor, ReviewId, ReviewVerdict, StepId, StepKind,
    StepStatus, TicketId, TicketStatus, Timestamp, TrackerId, WorktreeId, WorktreeStatus,
};
use crate::model::{Reproduction, SeriesId};
use rusqlite::Row;
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ToSql, ValueRef};
use serde::Serialize;
use serde::de::DeserializeOwned;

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
pub(super) use text_columns;

text_columns!(ProjectId, TrackerId, TicketId, AttemptId, StepId, ReviewId, WorktreeId, ApplicationId, NotificationId);
text_columns!(Timestamp, TicketStatus, Outcome, Question, EvidenceLevel, StepKind, StepStatus);
text_columns!(BatchId, InboxReason, Reproduction, SeriesId);
text_columns!(CommitId, BranchName, ReviewAuthor, ReviewVerdict, NotificationKind, WorktreeStatus);

/// Stores a value as JSON text.
pub struct Json<T>(pub T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
        let text =
            serde_json::to_string(&self.0).map_err(|cause| rusqlite::Error::ToSqlConversionFailure(cause.into()))?;
        column.assign_transient_text(text)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Self).map_err(FromSqlError::other)
    }
}

/// Reads a JSON column. NULL reads as JSON's null, so it suits an `Option`.
pub fn json<T: DeserializeOwned>(row: &Row, column: &str) -> rusqlite::Result<T> {
    let value = match row.get_ref(column)? {
        ValueRef::Null => ValueRef::Text(b"null"),
        value => value,
    };
    Ok(Json::column_result(value)?.0)
}
