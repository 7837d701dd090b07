//! How Sentry writes organisations, projects, issues and notes as JSON.

use super::event::exception_value;
use super::project::{Author, Issue, Note, ORGANIZATION_ID, PROJECT_ID};
use crate::wire::merged;
use chrono::{DateTime, SecondsFormat, Utc};
use serde_json::{Value, json};

const FOUNDED: &str = "2024-01-01T00:00:00Z";

pub fn time(time: DateTime<Utc>) -> String {
    time.to_rfc3339_opts(SecondsFormat::Micros, true)
}

pub fn organization(site: &str) -> Value {
    json!({
        "id": ORGANIZATION_ID, "slug": "acme", "name": "Acme", "dateCreated": FOUNDED, "features": [],
        "status": { "id": "active", "name": "active" }, "links": { "organizationUrl": site, "regionUrl": site },
    })
}

fn project_summary() -> Value {
    json!({ "id": PROJECT_ID.to_string(), "slug": "shop", "name": "Shop", "platform": "python" })
}

pub fn project(site: &str) -> Value {
    let details = json!({
        "organization": organization(site), "status": "active", "dateCreated": FOUNDED, "hasAccess": true,
        "isMember": true, "features": [], "teams": [],
    });
    merged(project_summary(), details)
}

pub fn metadata(issue: &Issue) -> Value {
    json!({ "type": "ValueError", "value": exception_value(issue), "filename": "shop/cart.py", "function": "total" })
}

pub fn issue(site: &str, issue: &Issue) -> Value {
    json!({
        "id": issue.id.to_string(), "shortId": issue.short_id(), "shareId": null, "title": issue.title,
        "culprit": "shop.cart in total", "permalink": format!("{site}/organizations/acme/issues/{}/", issue.id),
        "logger": null, "level": issue.level, "status": issue.status, "substatus": issue.substatus,
        "statusDetails": {}, "isPublic": false, "platform": "python", "project": project_summary(), "type": "error",
        "metadata": metadata(issue), "numComments": issue.notes.len(), "assignedTo": null, "isBookmarked": false,
        "isSubscribed": false, "hasSeen": false, "annotations": [], "issueType": "error", "issueCategory": "error",
        "priority": if issue.level == "error" { "high" } else { "medium" }, "isUnhandled": true,
        "count": issue.count.to_string(), "userCount": 1, "firstSeen": time(issue.first_seen),
        "lastSeen": time(issue.last_seen),
    })
}

pub fn user(author: Author) -> Value {
    let (id, name, email) = match author {
        Author::Developer => ("101", "Developer", "developer@example.com"),
        Author::Teammate => ("102", "Teammate", "teammate@example.com"),
        Author::Integration => return Value::Null,
    };
    json!({ "id": id, "name": name, "username": email, "email": email, "isActive": true })
}

pub fn note(note: &Note) -> Value {
    json!({
        "id": note.id.to_string(), "type": "note", "user": user(note.author), "data": { "text": note.text },
        "dateCreated": time(note.created),
    })
}
