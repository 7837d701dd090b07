//! A site's fields, and what an issue has in them.

use crate::model::{Choice, FieldContent, FieldKind, TrackerField};
use crate::services::json::{list, named, number, text, time};
use crate::services::{Audience, Comment, Item, ItemField, RemoteFile, html};
use serde_json::Value;

/// Of Jira's own fields, those that a filter can use, each with whether it is listed among a ticket's other fields.
const SYSTEM_FIELDS: [(&str, bool); 12] = [
    ("summary", false),
    ("status", false),
    ("assignee", false),
    ("reporter", false),
    ("creator", false),
    ("priority", true),
    ("issuetype", true),
    ("labels", true),
    ("components", true),
    ("versions", true),
    ("fixVersions", true),
    ("environment", true),
];

/// Reads the definition of a field. None if filters can't use it.
pub fn definition(field: &Value) -> Option<TrackerField> {
    let (id, label, schema) = (text(&field["id"])?, text(&field["name"])?, &field["schema"]);
    if field["custom"] != true && !SYSTEM_FIELDS.iter().any(|(known, _)| *known == id) {
        return None;
    }
    let kind = match (schema["type"].as_str()?, schema["items"].as_str()) {
        ("user", _) | ("array", Some("user")) => FieldKind::Users,
        ("status" | "priority" | "issuetype" | "option" | "option-with-child" | "version", _)
        | ("array", Some("option" | "string" | "component" | "version")) => FieldKind::List,
        ("string", _) => FieldKind::Text,
        ("number", _) => FieldKind::Number,
        _ => return None,
    };
    // On Data Center, a sprint is a list of texts that are dumps of Java objects.
    let is_a_dump = schema["custom"].as_str().is_some_and(|kind| kind.ends_with("gh-sprint"));
    (!is_a_dump).then(|| TrackerField::new(&id, &label, kind, Vec::new()))
}

/// A user is labelled "Real Name (login)". Cloud has no logins, so there the account's id stands for one.
pub fn user(user: &Value) -> Option<Choice> {
    let id = text(&user["accountId"]).or_else(|| text(&user["key"])).or_else(|| text(&user["name"]))?;
    let login = text(&user["name"]).unwrap_or_else(|| id.clone());
    Some(Choice { id, label: format!("{} ({login})", text(&user["displayName"]).unwrap_or_else(|| login.clone())) })
}

/// Whether this is a service desk's customer, or nobody at all.
fn is_outsider(user: &Value) -> bool {
    !user.is_object() || user["accountType"] == "customer"
}

/// The values that stand for one entry of a list. A cascading list has two.
fn choices(value: &Value) -> Vec<Choice> {
    let option = |value: &Value| Some(Choice { id: text(&value["id"])?, label: text(&value["value"])? });
    match value {
        Value::Array(values) => values.iter().flat_map(choices).collect(),
        Value::String(label) => vec![Choice::text(label)],
        _ => [named(value).or_else(|| option(value)), option(&value["child"])].into_iter().flatten().collect(),
    }
}

/// Jira's two formats of text are both read through the HTML that it makes of them.
fn markdown(rendered: &Value) -> Option<String> {
    let html = text(rendered)?.replace("<tt>", "<code>").replace("</tt>", "</code>");
    Some(html::to_markdown(&html).unwrap_or_else(|| crate::model::fenced("html", &html)))
}

fn content(field: &TrackerField, issue: &Value) -> Option<ItemField> {
    let value = &issue["fields"][&field.id];
    let content = match field.kind {
        FieldKind::Users => FieldContent::Choices(list(value).iter().chain([value]).filter_map(user).collect()),
        FieldKind::List | FieldKind::Groups => FieldContent::Choices(choices(value)),
        FieldKind::Number => FieldContent::Number(number(value)?),
        FieldKind::Text => FieldContent::Text(text(value).or_else(|| markdown(&issue["renderedFields"][&field.id]))?),
    };
    let is_listed = SYSTEM_FIELDS.iter().all(|(id, is_listed)| *id != field.id || *is_listed);
    Some(ItemField { is_listed, ..ItemField::new(&field.id, &field.label, content)? })
}

pub fn item(site: &str, issue: &Value, definitions: &[TrackerField]) -> Option<Item> {
    let (key, fields) = (text(&issue["key"])?, &issue["fields"]);
    let file = |file: &Value| {
        Some(RemoteFile {
            id: text(&file["id"])?,
            name: text(&file["filename"])?,
            size: number(&file["size"]),
            address: text(&file["content"])?,
        })
    };
    Some(Item {
        remote_id: text(&issue["id"]),
        modified: time(&fields["updated"]),
        title: text(&fields["summary"]).unwrap_or_else(|| key.clone()),
        description: markdown(&issue["renderedFields"]["description"])
            .or_else(|| text(&fields["description"]))
            .unwrap_or_default(),
        url: format!("{site}/browse/{key}"),
        status: text(&fields["status"]["name"]),
        is_open: fields["status"]["statusCategory"]["key"] != "done",
        reporter: user(&fields["reporter"]),
        // A project may hide the reporter's field.
        by_outsider: is_outsider(fields.get("reporter").unwrap_or(&fields["creator"])),
        assignees: Vec::from_iter(text(&fields["assignee"]["displayName"])),
        fields: definitions.iter().filter_map(|field| content(field, issue)).collect(),
        status_field: Some("status".to_owned()),
        priority_field: Some("priority".to_owned()),
        files: list(&fields["attachment"]).iter().filter_map(file).collect(),
        is_confidential: fields["security"].is_object(),
        id: key,
        ..Item::default()
    })
}

pub fn comment(comment: &Value) -> Option<Comment> {
    let is_internal =
        |property: &Value| property["key"] == "sd.public.comment" && property["value"]["internal"] == true;
    let audience = if comment["visibility"].is_object() {
        Audience::Restricted
    } else if comment["jsdPublic"] == false || list(&comment["properties"]).iter().any(is_internal) {
        Audience::Team
    } else {
        Audience::Everyone
    };
    Some(Comment {
        id: text(&comment["id"])?,
        author: user(&comment["author"]),
        by_outsider: is_outsider(&comment["author"]),
        at: time(&comment["created"]),
        body: markdown(&comment["renderedBody"]).or_else(|| text(&comment["body"]))?,
        audience,
        ..Comment::default()
    })
}
