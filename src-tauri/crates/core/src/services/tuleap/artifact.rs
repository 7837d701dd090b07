//! An artifact, which is Tuleap's word for a ticket, with only the parts that Orchai uses. Email addresses and raw HTML
//! are dropped.

use super::json::{choice, choices, list, number, text, time};
use super::text::Text;
use super::value::{self, FieldValue};
use crate::model::{FieldContent, Semantics, TicketContent, Timestamp};
use crate::services::{Audience, Comment, Item, ItemField, labels};
use serde_json::Value;

/// Enough to tell whether an artifact has changed.
#[derive(Debug, Clone, Copy)]
pub struct Stamp {
    pub id: u32,
    pub modified: Option<Timestamp>,
}

impl Stamp {
    pub fn read(artifact: &Value) -> Option<Self> {
        Some(Self { id: number(&artifact["id"])?, modified: time(&artifact["last_modified_date"]) })
    }
}

pub fn read(site: &str, artifact: &Value, semantics: &Semantics) -> Option<Item> {
    let Stamp { id, modified } = Stamp::read(artifact)?;
    let entries = list(&artifact["values"]);
    let Semantics { title, description, status, assignee, .. } = semantics;
    let field = |value: FieldValue| ItemField {
        text: value.shown(),
        is_listed: !value.is_bookkeeping()
            && ![title, description, status, assignee].iter().any(|id| id.as_ref() == Some(&value.field)),
        id: value.field,
        label: value.label,
        content: value.field_content,
    };
    let fields: Vec<_> = entries.iter().filter_map(FieldValue::read).map(field).collect();
    let find = |id: &Option<String>| fields.iter().find(|field| Some(&field.id) == id.as_ref());
    // Tuleap 13 doesn't say whether an artifact is open.
    let has_open_status = || match find(status).map(|field| &field.content) {
        Some(FieldContent::Choices(statuses)) => {
            statuses.iter().any(|status| semantics.open_statuses.contains(&status.id))
        }
        _ => status.is_none(),
    };
    Some(Item {
        id: id.to_string(),
        modified,
        title: text(&artifact["title"]).or_else(|| text(&artifact["xref"])).unwrap_or_else(|| format!("#{id}")),
        description: find(description).map(|field| field.text.clone()).unwrap_or_default(),
        url: format!("{site}/plugins/tracker/?aid={id}"),
        status: text(&artifact["status"]),
        is_open: artifact["is_open"].as_bool().unwrap_or_else(has_open_status),
        reporter: choice(&artifact["submitted_by_user"]),
        assignees: labels(&choices(&artifact["assignees"])),
        status_field: status.clone(),
        priority_field: semantics.priority.clone(),
        files: entries.iter().flat_map(value::files).collect(),
        computed_fields: entries.iter().filter_map(value::computed_label).collect(),
        fields,
        ..Item::default()
    })
}

/// None if the changeset has no title, as when the tracker was given its title field later.
pub fn title_and_description(changeset: &Value, semantics: &Semantics) -> Option<TicketContent> {
    let values: Vec<_> = list(&changeset["values"]).iter().filter_map(FieldValue::read).collect();
    let shown = |id: &Option<String>| values.iter().find(|it| Some(&it.field) == id.as_ref()).map(FieldValue::shown);
    Some(TicketContent {
        title: shown(&semantics.title).filter(|title| !title.is_empty())?,
        description: shown(&semantics.description).unwrap_or_default(),
        ..TicketContent::default()
    })
}

pub fn comment(changeset: &Value) -> Option<Comment> {
    let comment = &changeset["last_comment"];
    Some(Comment {
        body: Text::read(&comment["body"], &comment["format"], &comment["commonmark"])?.into_markdown(),
        author: choice(&changeset["submitted_by_details"]),
        at: time(&changeset["submitted_on"]),
        audience: if comment["ugroups"].is_array() { Audience::Restricted } else { Audience::Everyone },
        ..Comment::default()
    })
}
