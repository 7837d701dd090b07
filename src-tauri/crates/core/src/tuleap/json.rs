//! Lenient JSON parsing. Absent, null and empty all mean no value, and a number may be in quotes.

use crate::model::{Choice, Timestamp};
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

pub fn time(value: &Value) -> Option<Timestamp> {
    value.as_str()?.parse().ok()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A list value, a user or a group. Tuleap writes "none" as the id 100, or as a user with no id.
pub fn choice(value: &Value) -> Option<Choice> {
    let id = text(&value["id"]).filter(|id| id != "100")?;
    // Tuleap's own display name follows each user's preference, and may leave the login out.
    let user = text(&value["username"]).map(|login| match text(&value["real_name"]) {
        Some(name) if name.ends_with(&format!("({login})")) => name,
        Some(name) => format!("{name} ({login})"),
        None => login,
    });
    let label = user.or_else(|| text(&value["label"])).unwrap_or_else(|| id.clone());
    Some(Choice { id, label })
}

pub fn choices(value: &Value) -> Vec<Choice> {
    list(value).iter().filter_map(choice).collect()
}
