//! What an artifact contains in one field. A type that isn't known here is read as far as it can be, and never fails.

use super::json::{choice, choices, list, number, text};
use super::text::{Text, verbatim};
use crate::model::FieldContent;
use crate::services::RemoteFile;
use serde_json::Value;

#[derive(Debug, Clone)]
pub struct FieldValue {
    pub field: String,
    pub label: String,
    pub field_content: FieldContent,
    role: Role,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Role {
    Ordinary,
    /// Text of several lines that is not Markdown.
    PlainText,
    /// Ids, ranks and dates of change, which tell a reader nothing of the problem.
    Bookkeeping,
}

impl FieldValue {
    /// None for an empty field.
    pub fn read(entry: &Value) -> Option<Self> {
        let value = &entry["value"];
        let several = |choices: Vec<_>| (!choices.is_empty()).then_some(FieldContent::Choices(choices));
        let (field_content, role) = match entry["type"].as_str().unwrap_or_default() {
            "text" => match Text::read(value, &entry["format"], &entry["commonmark"])? {
                Text::Plain(text) => (FieldContent::Text(text), Role::PlainText),
                Text::Markdown(text) => (FieldContent::Text(text), Role::Ordinary),
            },
            "sb" | "rb" | "msb" | "cb" => (several(choices(&entry["values"]))?, Role::Ordinary),
            "tbl" => (several(choices(&entry["bind_value_objects"]))?, Role::Ordinary),
            "int" | "float" => (FieldContent::Number(number(value)?), Role::Ordinary),
            "computed" if entry["is_autocomputed"] == false => {
                (FieldContent::Number(number(&entry["manual_value"])?), Role::Ordinary)
            }
            "computed" => (FieldContent::Number(number(value)?), Role::Ordinary),
            "aid" | "atid" | "priority" => (FieldContent::Number(number(value)?), Role::Bookkeeping),
            "subby" | "luby" => (FieldContent::Choices(vec![choice(value)?]), Role::Bookkeeping),
            "art_link" => (joined(links(entry), ", ")?, Role::Ordinary),
            "cross" => (joined(list(value).iter().filter_map(|other| text(&other["ref"])), ", ")?, Role::Ordinary),
            "ttmstepdef" => (joined(list(value).iter().zip(1..).map(test_step), "\n\n")?, Role::Ordinary),
            "lud" | "Encrypted" => return None,
            _ => (FieldContent::Text(text(value)?), Role::Ordinary),
        };
        let label = text(&entry["label"]).unwrap_or_default();
        Some(Self { field: text(&entry["field_id"])?, label, field_content, role })
    }

    pub fn is_bookkeeping(&self) -> bool {
        self.role == Role::Bookkeeping
    }

    pub fn shown(&self) -> String {
        match &self.field_content {
            FieldContent::Choices(choices) => {
                choices.iter().map(|choice| &*choice.label).collect::<Vec<_>>().join(", ")
            }
            FieldContent::Text(text) if self.role == Role::PlainText => verbatim(text),
            FieldContent::Text(text) => text.clone(),
            FieldContent::Number(number) => number.to_string(),
        }
    }
}

/// The field's label, if Tuleap works its value out from other things. It then changes with no edit to the ticket, as
/// the cross-references do when a commit names the ticket.
pub fn computed_label(entry: &Value) -> Option<String> {
    let is_computed = entry["type"] == "cross" || (entry["type"] == "computed" && entry["is_autocomputed"] != false);
    text(&entry["label"]).filter(|_| is_computed)
}

pub fn files(entry: &Value) -> impl Iterator<Item = RemoteFile> {
    list(&entry["file_descriptions"]).iter().filter_map(|file| {
        let name = text(&file["name"]).unwrap_or_default();
        Some(RemoteFile {
            id: number::<u32>(&file["id"])?.to_string(),
            name,
            size: number(&file["size"]),
            ..RemoteFile::default()
        })
    })
}

fn joined(parts: impl Iterator<Item = String>, separator: &str) -> Option<FieldContent> {
    let text = parts.collect::<Vec<_>>().join(separator);
    (!text.is_empty()).then_some(FieldContent::Text(text))
}

fn links(entry: &Value) -> impl Iterator<Item = String> {
    [("links", "child"), ("reverse_links", "parent")].into_iter().flat_map(|(key, kin)| {
        list(&entry[key]).iter().filter_map(move |link| {
            let id = text(&link["id"])?;
            Some(if link["type"] == "_is_child" { format!("#{id} ({kin})") } else { format!("#{id}") })
        })
    })
}

fn test_step((step, rank): (&Value, u32)) -> String {
    let part = |name: &str| {
        let text = Text::read(&step[name], &step[format!("{name}_format")], &step[format!("commonmark_{name}")]);
        text.map(Text::into_markdown).unwrap_or_default()
    };
    format!("Step {rank}:\n{}\n\nExpected:\n{}", part("description"), part("expected_results"))
}
