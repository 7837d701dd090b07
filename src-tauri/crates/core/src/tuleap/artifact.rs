//! An artifact, which is Tuleap's word for a ticket, with only the parts that Orchai uses. Email addresses and raw HTML
//! are dropped.

use super::address;
use super::json::{choice, choices, list, number, text, time};
use super::text::Text;
use super::value::{self, FieldValue, RemoteFile};
use crate::model::{
    Attachment, Choice, FieldContent, Filterable, Semantics, TicketComment, TicketContent, TicketField, Timestamp,
};
use serde_json::Value;

/// Enough to tell whether an artifact has changed.
#[derive(Debug, Clone, Copy)]
pub struct Stamp {
    pub id: u32,
    pub modified: Option<Timestamp>,
}

#[derive(Debug, Clone)]
pub struct Artifact {
    pub stamp: Stamp,
    pub title: String,
    pub status: Option<String>,
    pub reporter: Option<Choice>,
    pub files: Vec<RemoteFile>,
    /// The labels of the fields that change with no edit to the ticket.
    pub computed_fields: Vec<String>,
    /// An administrator also gets the private comments that have no group, and they look like public ones.
    pub read_as_administrator: bool,
    is_open: bool,
    assignees: Vec<Choice>,
    values: Vec<FieldValue>,
}

impl Stamp {
    pub(super) fn read(artifact: &Value) -> Option<Self> {
        Some(Self { id: number(&artifact["id"])?, modified: time(&artifact["last_modified_date"]) })
    }
}

impl Artifact {
    pub(super) fn read(artifact: &Value, semantics: &Semantics) -> Option<Self> {
        let stamp = Stamp::read(artifact)?;
        let entries = list(&artifact["values"]);
        let values: Vec<_> = entries.iter().filter_map(FieldValue::read).collect();
        // Tuleap 13 doesn't say whether an artifact is open.
        let has_open_status = || match find(&values, semantics.status.as_deref()).map(|value| &value.field_content) {
            Some(FieldContent::Choices(statuses)) => {
                statuses.iter().any(|status| semantics.open_statuses.contains(&status.id))
            }
            _ => semantics.status.is_none(),
        };
        Some(Self {
            stamp,
            title: text(&artifact["title"])
                .or_else(|| text(&artifact["xref"]))
                .unwrap_or_else(|| format!("#{}", stamp.id)),
            status: text(&artifact["status"]),
            reporter: choice(&artifact["submitted_by_user"]),
            files: entries.iter().flat_map(value::files).collect(),
            computed_fields: entries.iter().filter_map(value::computed_label).collect(),
            read_as_administrator: false,
            is_open: artifact["is_open"].as_bool().unwrap_or_else(has_open_status),
            assignees: choices(&artifact["assignees"]),
            values,
        })
    }

    /// Comments and the attachments' files take requests of their own, and are not in it.
    pub fn content(&self, site: &str, semantics: &Semantics, priority_field: Option<&str>) -> TicketContent {
        let priority = priority_field.or(semantics.priority.as_deref());
        let Semantics { title, description, status, assignee, .. } = semantics;
        let shown_apart = [title.as_deref(), description.as_deref(), status.as_deref(), assignee.as_deref(), priority];
        let is_other = |value: &&FieldValue| !value.is_bookkeeping() && !shown_apart.contains(&Some(&value.field));
        let field = |value: &FieldValue| TicketField { label: value.label.clone(), value: value.shown() };
        let attachment = |file: &RemoteFile| Attachment {
            id: file.id.to_string(),
            name: file.name.clone(),
            file: None,
            skipped: None,
        };
        TicketContent {
            title: self.title.clone(),
            description: find(&self.values, description.as_deref()).map(FieldValue::shown).unwrap_or_default(),
            url: Some(address::artifact_url(site, self.stamp.id)),
            status: self.status.clone(),
            priority: find(&self.values, priority).map(FieldValue::shown),
            reporter: self.reporter.as_ref().map(|reporter| reporter.label.clone()),
            assignees: self.assignees.iter().map(|assignee| assignee.label.clone()).collect(),
            fields: self.values.iter().filter(is_other).map(field).collect(),
            comments: Vec::new(),
            attachments: self.files.iter().map(attachment).collect(),
        }
    }
}

impl Filterable for Artifact {
    fn field_content(&self, field: &str) -> Option<&FieldContent> {
        find(&self.values, Some(field)).map(|value| &value.field_content)
    }

    fn is_open(&self) -> bool {
        self.is_open
    }
}

fn find<'a>(values: &'a [FieldValue], field: Option<&str>) -> Option<&'a FieldValue> {
    values.iter().find(|value| Some(value.field.as_str()) == field)
}

pub(super) fn comment(changeset: &Value) -> Option<TicketComment> {
    let comment = &changeset["last_comment"];
    let author = choice(&changeset["submitted_by_details"]);
    Some(TicketComment {
        body: Text::read(&comment["body"], &comment["format"], &comment["commonmark"])?.into_markdown(),
        author: author.map_or_else(|| "Anonymous".to_owned(), |author| author.label),
        at: time(&changeset["submitted_on"]),
        private: comment["ugroups"].is_array(),
    })
}
