//! A tracker's fields, as far as filters and settings need them.

use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::fold;
use serde::{Deserialize, Serialize};
use specta::Type;

/// A list value, a user or a group. The id is what matches; the label is for people.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Choice {
    pub id: String,
    pub label: String,
}

impl Choice {
    /// Stands for an empty field. Its id is the empty string.
    pub fn none() -> Self {
        Self { id: String::new(), label: "None".to_owned() }
    }

    pub fn new(id: impl ToString, label: &str) -> Self {
        Self { id: id.to_string(), label: label.to_owned() }
    }

    /// A text or a number is its own id.
    pub fn text(text: &str) -> Self {
        Self { id: text.to_owned(), label: text.to_owned() }
    }

    /// Whether a typed name means this choice. A user also matches by real name and by login.
    pub fn is_named(&self, name: &str) -> bool {
        let parts = self.user_parts().into_iter().flat_map(<[&str; 2]>::from);
        parts.chain([&*self.label]).any(|own| fold(own) == fold(name))
    }

    pub fn login(&self) -> &str {
        self.user_parts().map_or(&self.label, |(_, login)| login)
    }

    /// Users are labelled "Real Name (login)".
    fn user_parts(&self) -> Option<(&str, &str)> {
        self.label.trim_end().strip_suffix(')')?.rsplit_once(" (")
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum FieldKind {
    List,
    /// Its choices may be incomplete or empty: others are found by searching the site's users.
    Users,
    Groups,
    Text,
    Number,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct TrackerField {
    pub id: String,
    pub name: String,
    pub label: String,
    pub kind: FieldKind,
    pub choices: Vec<Choice>,
}

impl TrackerField {
    /// A field whose id is also its short name.
    pub fn new(id: &str, label: &str, kind: FieldKind, choices: Vec<Choice>) -> Self {
        Self { id: id.to_owned(), name: id.to_owned(), label: label.to_owned(), kind, choices }
    }
}

/// Which field plays each standard part, by id.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Semantics {
    pub title: Option<String>,
    pub description: Option<String>,
    pub status: Option<String>,
    /// The ids of the status values that count as open.
    pub open_statuses: Vec<String>,
    pub assignee: Option<String>,
    pub last_update: Option<String>,
    /// A guess from the fields' names, since trackers don't say.
    pub priority: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct TrackerStructure {
    pub label: String,
    pub project_label: String,
    /// The fields that a filter can name, by label.
    pub fields: Vec<TrackerField>,
    /// The statuses that a ticket can be given.
    pub statuses: Vec<Choice>,
    pub semantics: Semantics,
}

impl TrackerStructure {
    pub fn field(&self, id: &str) -> Option<&TrackerField> {
        self.fields.iter().find(|field| field.id == id)
    }

    pub fn status_named(&self, name: &str) -> Result<Choice> {
        self.statuses.iter().find(|status| status.is_named(name)).cloned().ok_or_else(|| {
            let known: Vec<_> = self.statuses.iter().map(|status| status.label.as_str()).collect();
            Error::invalid(
                msg!("status-unknown", tracker = self.label, status = name.trim()),
                if known.is_empty() { msg!("leave-out-hint") } else { msg!("use-one-of-hint", names = known) },
            )
        })
    }
}
