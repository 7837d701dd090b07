//! Lenient reading of JSON. Absent, null and empty all mean no value, and a number may be in quotes.

use crate::model::{Choice, Timestamp};
use chrono::DateTime;
use serde_json::Value;

pub fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) if !text.trim().is_empty() => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

pub fn number<T: std::str::FromStr>(value: &Value) -> Option<T> {
    text(value)?.parse().ok()
}

/// A boolean may also come as 0 or 1.
pub fn flag(value: &Value) -> bool {
    value.as_bool().unwrap_or_else(|| number::<u8>(value) == Some(1))
}

/// Reads a time in ISO 8601. Its offset may lack the colon.
pub fn time(value: &Value) -> Option<Timestamp> {
    Some(Timestamp(DateTime::parse_from_str(value.as_str()?, "%+").ok()?.to_utc()))
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Reads an object that has an `id` and a `name`.
pub fn named(value: &Value) -> Option<Choice> {
    Some(Choice { id: text(&value["id"])?, label: text(&value["name"])? })
}
