//! Reads Linear's issues and comments.

use crate::model::{Choice, FieldContent};
use crate::services::json::{list, named, number, text, time};
use crate::services::{Comment, Item, ItemField, LABELS};
use serde_json::Value;

/// A query's cost multiplies with each list inside it, so the labels are limited.
pub const ISSUE: &str = "id identifier title description url priority updatedAt archivedAt trashed
    team { id } state { id name type } project { id name } labels(first: 20) { nodes { id name } }
    creator { id name displayName app } assignee { id name displayName }";

pub const COMMENT: &str = "id body createdAt user { id name displayName app }";

pub const CLOSED_STATES: [&str; 3] = ["completed", "canceled", "duplicate"];

pub fn priorities() -> Vec<Choice> {
    (1..).zip(["Urgent", "High", "Medium", "Low"]).map(|(id, label)| Choice::new(id, label)).collect()
}

/// A user is labelled "Real Name (login)". The display name is unique in a workspace, so it serves as the login.
pub fn user(user: &Value) -> Option<Choice> {
    Some(Choice {
        id: text(&user["id"])?,
        label: format!("{} ({})", text(&user["name"])?, text(&user["displayName"])?),
    })
}

/// An integration has no user, or is an app. Anyone who can write to Slack or to a help desk may be behind it.
fn is_outsider(user: &Value) -> bool {
    !user.is_object() || user["app"] == true
}

pub fn item(issue: &Value) -> Option<Item> {
    let (title, assignee) = (text(&issue["title"]).unwrap_or_default(), user(&issue["assignee"]));
    let rank = number::<f64>(&issue["priority"]).unwrap_or(0.0).to_string();
    let fields = [
        ItemField::of_choices(LABELS, "Labels", list(&issue["labels"]["nodes"]).iter().filter_map(named))
            .map(ItemField::listed),
        ItemField::of_choices("project", "Project", named(&issue["project"])).map(ItemField::listed),
        ItemField::of_choices("priority", "Priority", priorities().into_iter().filter(|priority| priority.id == rank)),
        ItemField::of_choices("state", "Status", named(&issue["state"])),
        ItemField::of_choices("assignee", "Assignee", assignee),
        ItemField::of_choices("creator", "Creator", user(&issue["creator"])),
        ItemField::new("title", "Title", FieldContent::Text(title.clone())),
    ];
    let is_closed = issue["archivedAt"].is_string() || CLOSED_STATES.iter().any(|kind| issue["state"]["type"] == *kind);
    Some(Item {
        id: text(&issue["identifier"])?,
        remote_id: text(&issue["id"]),
        modified: time(&issue["updatedAt"]),
        title,
        description: text(&issue["description"]).unwrap_or_default(),
        url: text(&issue["url"])?,
        status: text(&issue["state"]["name"]),
        is_open: !is_closed && issue["trashed"] != true,
        reporter: user(&issue["creator"]),
        by_outsider: is_outsider(&issue["creator"]),
        assignees: Vec::from_iter(text(&issue["assignee"]["name"])),
        fields: fields.into_iter().flatten().collect(),
        priority_field: Some("priority".to_owned()),
        ..Item::default()
    })
}

pub fn comment(comment: &Value) -> Option<Comment> {
    Some(Comment {
        id: text(&comment["id"])?,
        author: user(&comment["user"]),
        by_outsider: is_outsider(&comment["user"]),
        at: time(&comment["createdAt"]),
        body: text(&comment["body"])?,
        ..Comment::default()
    })
}
