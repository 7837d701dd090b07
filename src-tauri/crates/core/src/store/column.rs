//! Columns that contain JSON.

use rusqlite::Row;
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ToSql, ValueRef};
use serde::Serialize;
use serde::de::DeserializeOwned;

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
