//! Reads the values of Tuleap's lists.

use crate::model::Choice;
pub use crate::services::json::{flag, list, number, text, time};
use serde_json::Value;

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
