//! How each edition of Jira writes what it stores as JSON.

use super::site::{Attachment, CUSTOMER, Comment, DEVELOPER, DONE, Issue, Jira, PROJECT_ID, STATUSES};
use super::site::{Status, TEAM_FIELD, TEAMMATE, User};
use crate::wire::merged;
use chrono::{DateTime, FixedOffset, Utc};
use serde_json::{Map, Value, json};

pub const PRIORITIES: [&str; 5] = ["Highest", "High", "Medium", "Low", "Lowest"];

/// Each field's id, name and type. An array's type is that of its items, then `[]`.
const FIELDS: [(&str, &str, &str); 20] = [
    ("summary", "Summary", "string"),
    ("description", "Description", "string"),
    ("issuetype", "Issue Type", "issuetype"),
    ("project", "Project", "project"),
    ("status", "Status", "status"),
    ("resolution", "Resolution", "resolution"),
    ("priority", "Priority", "priority"),
    ("labels", "Labels", "string[]"),
    ("components", "Components", "component[]"),
    ("fixVersions", "Fix versions", "version[]"),
    ("versions", "Affects versions", "version[]"),
    ("assignee", "Assignee", "user"),
    ("reporter", "Reporter", "user"),
    ("creator", "Creator", "user"),
    ("created", "Created", "datetime"),
    ("updated", "Updated", "datetime"),
    ("attachment", "Attachment", "attachment[]"),
    ("comment", "Comment", "comments-page"),
    ("worklog", "Log Work", "worklog[]"),
    (TEAM_FIELD, "Team", "option"),
];

/// Not RFC 3339, because the offset has no colon. It is not zero, so that a client can't ignore it.
pub fn time(time: DateTime<Utc>) -> String {
    let zone = FixedOffset::east_opt(9 * 3600).expect("the offset is less than a day");
    time.with_timezone(&zone).format("%Y-%m-%dT%H:%M:%S%.3f%z").to_string()
}

pub fn user(jira: &Jira, user: User) -> Value {
    let mut shown = json!({ "displayName": user.display_name, "active": true, "timeZone": "Asia/Tokyo" });
    // Cloud hides other people's addresses by default.
    if !jira.is_cloud() || user == DEVELOPER {
        shown["emailAddress"] = json!(user.email);
    }
    let identity = if jira.is_cloud() {
        json!({
            "self": format!("{}/user?accountId={}", jira.api(), user.account_id), "accountId": user.account_id,
            "accountType": if user == CUSTOMER { "customer" } else { "atlassian" },
        })
    } else {
        json!({ "self": format!("{}/user?username={}", jira.api(), user.name), "name": user.name, "key": user.key })
    };
    merged(shown, identity)
}

pub fn fields(jira: &Jira, with_custom: bool) -> Value {
    let describe = |(id, name, kind): (&str, &str, &str)| {
        let schema = match kind.strip_suffix("[]") {
            Some(items) => json!({ "type": "array", "items": items, "system": id }),
            None if id == TEAM_FIELD => json!({
                "type": kind, "custom": "com.atlassian.jira.plugin.system.customfieldtypes:select", "customId": 10031,
            }),
            None => json!({ "type": kind, "system": id }),
        };
        let field = json!({
            "id": id, "name": name, "custom": id == TEAM_FIELD, "orderable": true, "navigable": true,
            "searchable": true, "schema": schema,
            "clauseNames": if id == TEAM_FIELD { vec!["cf[10031]", name] } else { vec![id] },
        });
        if jira.is_cloud() { merged(field, json!({ "key": id })) } else { field }
    };
    FIELDS.into_iter().filter(|(id, ..)| with_custom || *id != TEAM_FIELD).map(describe).collect()
}

pub fn named(jira: &Jira, route: &str, id: &str, name: &str) -> Value {
    json!({ "self": format!("{}/{route}/{id}", jira.api()), "id": id, "name": name })
}

fn issue_types(jira: &Jira) -> [Value; 2] {
    [("10004", "Bug"), ("10005", "Task")]
        .map(|(id, name)| merged(named(jira, "issuetype", id, name), json!({ "subtask": false })))
}

fn project_summary(jira: &Jira) -> Value {
    let kind = if jira.is_service_desk { "service_desk" } else { "software" };
    merged(named(jira, "project", PROJECT_ID, "Shop"), json!({ "key": jira.key(), "projectTypeKey": kind }))
}

pub fn project(jira: &Jira) -> Value {
    let version = merged(named(jira, "version", "10200", "1.0"), json!({ "archived": false, "released": false }));
    let details = json!({
        "description": "", "lead": user(jira, TEAMMATE), "issueTypes": issue_types(jira), "versions": [version],
        "components": [named(jira, "component", "10100", "Cart"), named(jira, "component", "10101", "Checkout")],
    });
    merged(project_summary(jira), details)
}

/// Statuses are listed once for each issue type.
pub fn project_statuses(jira: &Jira) -> Value {
    let statuses = STATUSES.map(|it| status(jira, it));
    json!(issue_types(jira).map(|kind| merged(kind, json!({ "statuses": statuses }))))
}

fn status(jira: &Jira, status: Status) -> Value {
    let category = json!({ "id": status.category_id, "key": status.category, "name": status.name });
    merged(named(jira, "status", status.id, status.name), json!({ "description": "", "statusCategory": category }))
}

pub fn transition(jira: &Jira, to: Status, with_fields: bool) -> Value {
    let has_screen = jira.requires_resolution && to == DONE;
    let mut shown = json!({ "id": to.transition.0, "name": to.transition.1, "to": status(jira, to) });
    if jira.is_cloud() {
        shown = merged(shown, json!({ "hasScreen": has_screen, "isGlobal": true, "isAvailable": true }));
    }
    if with_fields {
        let resolution = json!({
            "required": true, "hasDefaultValue": false, "name": "Resolution", "key": "resolution",
            "schema": { "type": "resolution", "system": "resolution" }, "operations": ["set"],
            "allowedValues": [named(jira, "resolution", "10000", "Done")],
        });
        shown["fields"] = if has_screen { json!({ "resolution": resolution }) } else { json!({}) };
    }
    shown
}

pub fn comment(jira: &Jira, issue: &Issue, comment: &Comment, expand: &[&str]) -> Value {
    let (author, created) = (user(jira, comment.author), time(comment.created));
    let mut shown = json!({
        "self": format!("{}/issue/{}/comment/{}", jira.api(), issue.id(), comment.id), "id": comment.id.to_string(),
        "author": author, "updateAuthor": author, "body": comment.body, "created": created, "updated": created,
    });
    if jira.is_cloud() {
        shown["jsdPublic"] = json!(!(jira.is_service_desk && comment.is_internal()));
    }
    if let Some(visibility) = &comment.visibility {
        shown["visibility"] = visibility.clone();
    }
    if expand.contains(&"renderedBody") {
        shown["renderedBody"] = json!(jira.html(&comment.body));
    }
    if expand.contains(&"properties") {
        shown["properties"] = json!(comment.properties);
    }
    shown
}

fn attachment(jira: &Jira, file: &Attachment) -> Value {
    let content = if jira.is_cloud() {
        format!("{}/attachment/content/{}", jira.api(), file.id)
    } else {
        let name: String = url::form_urlencoded::byte_serialize(file.name.as_bytes()).collect();
        format!("{}/secure/attachment/{}/{name}", jira.url, file.id)
    };
    json!({
        "self": format!("{}/attachment/{}", jira.api(), file.id), "id": file.id.to_string(), "filename": file.name,
        "author": user(jira, TEAMMATE), "created": time(file.created), "size": file.bytes.len(), "content": content,
        "mimeType": if file.name.ends_with(".png") { "image/png" } else { "application/octet-stream" },
    })
}

/// The ids of the fields that a `fields` parameter selects. Jira ignores names that it doesn't know.
pub fn selected_fields(asked: &[&str]) -> Vec<&'static str> {
    let only_excludes = !asked.is_empty() && asked.iter().all(|name| name.starts_with('-'));
    let is_selected = |id: &&str| {
        let is_navigable = !matches!(*id, "comment" | "worklog" | "attachment");
        let by_group = asked.contains(&"*all") || (is_navigable && (only_excludes || asked.contains(&"*navigable")));
        (by_group || asked.contains(id)) && !asked.iter().any(|name| name.strip_prefix('-') == Some(id))
    };
    FIELDS.iter().map(|(id, ..)| *id).filter(is_selected).collect()
}

pub fn issue(jira: &Jira, issue: &Issue, fields: &[&str], expand: &[&str]) -> Value {
    let mut shown = json!({
        "id": issue.id().to_string(), "key": format!("{}-{}", jira.key(), issue.number),
        "self": format!("{}/issue/{}", jira.api(), issue.id()),
    });
    let each = |value: &dyn Fn(&str) -> Value| {
        Value::Object(fields.iter().map(|id| ((*id).to_owned(), value(id))).collect::<Map<_, _>>())
    };
    if !fields.is_empty() {
        shown["fields"] = each(&|id| field(jira, issue, id));
    }
    if expand.contains(&"renderedFields") {
        shown["renderedFields"] = each(&|id| match id {
            "description" => json!(jira.html(&issue.description)),
            "created" => json!(issue.created.format("%d/%b/%y %l:%M %p").to_string()),
            "updated" => json!(issue.updated.format("%d/%b/%y %l:%M %p").to_string()),
            _ => Value::Null,
        });
    }
    shown
}

fn field(jira: &Jira, issue: &Issue, id: &str) -> Value {
    match id {
        "summary" => json!(issue.summary),
        "description" => issue.description.clone(),
        "issuetype" => merged(named(jira, "issuetype", "10004", "Bug"), json!({ "subtask": false })),
        "project" => project_summary(jira),
        "status" => status(jira, issue.status),
        "resolution" if issue.status == DONE => named(jira, "resolution", "10000", "Done"),
        "priority" => named(jira, "priority", "3", "Medium"),
        "labels" => json!(["backend"]),
        "components" => json!([named(jira, "component", "10100", "Cart")]),
        "fixVersions" | "versions" => json!([]),
        "reporter" | "creator" => user(jira, issue.reporter),
        "created" => json!(time(issue.created)),
        "updated" => json!(time(issue.updated)),
        "attachment" => issue.attachments.iter().map(|file| attachment(jira, file)).collect(),
        "comment" => {
            let all: Vec<_> = issue.comments.iter().map(|it| comment(jira, issue, it, &[])).collect();
            json!({ "startAt": 0, "maxResults": all.len(), "total": all.len(), "comments": all })
        }
        "worklog" => json!({ "startAt": 0, "maxResults": 20, "total": 0, "worklogs": [] }),
        TEAM_FIELD => {
            let (id, value) = if issue.wanted { ("10020", "Platform") } else { ("10021", "Web") };
            json!({ "self": format!("{}/customFieldOption/{id}", jira.api()), "id": id, "value": value })
        }
        _ => Value::Null,
    }
}
