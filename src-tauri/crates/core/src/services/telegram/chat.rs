//! Where messages go: a chat's id or a channel's `@name`, and after a slash a topic's id.

use crate::error::{Error, Result};
use crate::message::msg;
use serde_json::{Value, json};
use std::fmt;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Chat {
    /// A number or a text.
    pub id: Value,
    pub topic: Option<i64>,
}

impl Chat {
    pub fn parse(typed: &str) -> Result<Self> {
        // A minus sign that was copied from a page may be a dash.
        let typed = typed.trim().replace(['\u{2212}', '\u{2013}'], "-");
        let (id, topic) = typed.split_once('/').map_or((&*typed, None), |(id, topic)| (id.trim(), Some(topic.trim())));
        let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let id =
            id.parse::<i64>().ok().map(Value::from).or(id.strip_prefix('@').is_some_and(is_name).then(|| json!(id)));
        match (id, topic.map(str::parse).transpose()) {
            (Some(id), Ok(topic)) => Ok(Self { id, topic }),
            _ => Err(Error::invalid(msg!("telegram-chat-invalid"), msg!("telegram-chat-invalid-hint"))),
        }
    }
}

impl fmt::Display for Chat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.id.as_str() {
            Some(name) => f.write_str(name)?,
            None => self.id.fmt(f)?,
        }
        self.topic.map_or(Ok(()), |topic| write!(f, "/{topic}"))
    }
}
