//! The routes under `issues`, and what merge requests have in common with them: lists, changes and notes.

use super::json;
use super::routes::{Answer, Request, page};
use super::state::{DEVELOPER, Item, Key, NoteKind, Project};
use chrono::DateTime;
use serde_json::{Value, json};

const LONGEST_TITLE: usize = 255;
const LONGEST_NOTE: usize = 1_000_000;

pub fn answer(project: &mut Project, request: &Request, route: &[&str]) -> Option<Answer> {
    let [iid, route @ ..] = route else {
        return (request.method == "GET").then(|| list_issues(project, request));
    };
    let key = Key::Issue(iid.parse().ok()?);
    if project.find(key).is_none() {
        return Some(Answer::error(404, "404 Not found"));
    }
    let shown = |project: &Project| Answer::new(200, json::issue(project, project.item(key)));
    match (request.method, route) {
        ("GET", []) => Some(shown(project)),
        ("PUT", []) => Some(update(project, request, key).map_or_else(|refusal| refusal, |()| shown(project))),
        (_, ["notes", route @ ..]) => notes(project, request, key, route),
        _ => None,
    }
}

fn list_issues(project: &Project, request: &Request) -> Answer {
    if !["opened", "closed", "all"].iter().any(|state| request.allows("state", state)) {
        return Answer::bad_parameter("state does not have a valid value");
    }
    let is_wanted = |issue: &&Item| {
        request.allows("issue_type", "issue") && request.allows("confidential", &issue.confidential.to_string())
    };
    list(project, request, project.issues.iter().filter(is_wanted), |issue| {
        let mut shown = json::issue(project, issue);
        if request.flag("with_labels_details") {
            shown["labels"] = issue.labels.iter().map(|name| json::label(name)).collect();
        }
        shown
    })
}

/// Filters, sorts and pages. Without parameters it gives every state, newest first.
pub fn list<'a>(
    project: &Project,
    request: &Request,
    items: impl Iterator<Item = &'a Item>,
    render: impl Fn(&Item) -> Value,
) -> Answer {
    // A `+` that was not encoded arrives as a space, and is refused here.
    let Ok(since) = request.text("updated_after").map(DateTime::parse_from_rfc3339).transpose() else {
        return Answer::bad_parameter("updated_after is invalid");
    };
    let labels = request.list("labels").unwrap_or_default();
    let iids: Vec<_> = request.query.iter().filter(|(name, _)| name == "iids[]").map(|(_, iid)| iid.parse()).collect();
    let is_wanted = |item: &&Item| {
        !item.deleted
            && (request.allows("state", "all") || request.allows("state", item.state.name()))
            && since.is_none_or(|since| item.updated_at >= since)
            && labels.iter().all(|label| item.labels.contains(label))
            && (iids.is_empty() || iids.contains(&Ok(item.key.iid())))
            && request.allows("author_username", item.author.username)
            && request.allows("author_id", &item.author.id.to_string())
    };
    let mut items: Vec<_> = items.filter(is_wanted).collect();
    match request.text("order_by") {
        None | Some("created_at") => items.sort_by_key(|item| item.created_at),
        Some("updated_at") => items.sort_by_key(|item| item.updated_at),
        Some(_) => return Answer::bad_parameter("order_by does not have a valid value"),
    }
    if request.text("sort") != Some("asc") {
        items.reverse();
    }
    page(project, request, items, |item| render(item))
}

pub fn title<'a>(request: &'a Request) -> Result<&'a str, Answer> {
    let refuse = |reason: &str| Err(Answer::error(400, json!({ "title": [reason] })));
    match request.text("title") {
        None => Err(Answer::bad_parameter("title is missing")),
        Some(title) if title.trim().is_empty() => refuse("can't be blank"),
        Some(title) if title.chars().count() > LONGEST_TITLE => refuse("is too long (maximum is 255 characters)"),
        Some(title) => Ok(title.trim()),
    }
}

pub fn update(project: &mut Project, request: &Request, key: Key) -> Result<(), Answer> {
    const FIELDS: &str =
        "title description state_event labels add_labels remove_labels assignee_ids reviewer_ids confidential";
    if !FIELDS.split(' ').any(|field| request.parameters.get(field).is_some()) {
        return Err(Answer::bad_parameter("at least one parameter must be provided"));
    }
    let title = request.text("title").map(|_| title(request)).transpose()?;
    match request.text("state_event") {
        None => {}
        Some(event @ ("close" | "reopen")) => project.item_mut(key).set_open(event == "reopen"),
        Some(_) => return Err(Answer::bad_parameter("state_event does not have a valid value")),
    }
    if let Some(title) = title {
        title.clone_into(&mut project.item_mut(key).title);
    }
    apply_fields(project, request, key);
    Ok(())
}

/// Applies the fields that creating and updating both take. A label that does not exist is created.
pub fn apply_fields(project: &mut Project, request: &Request, key: Key) {
    let item = project.touch(key);
    if let Some(labels) = request.list("labels") {
        item.labels = labels.into_iter().collect();
    }
    item.labels.extend(request.list("add_labels").unwrap_or_default());
    for label in request.list("remove_labels").unwrap_or_default() {
        item.labels.remove(&label);
    }
    if let Some(assignees) = request.members("assignee_ids") {
        item.assignees = assignees;
    }
    if let Some(reviewers) = request.members("reviewer_ids") {
        item.change.reviewers = reviewers;
    }
    if request.parameters.get("confidential").is_some() {
        item.confidential = request.flag("confidential");
    }
    let labels = item.labels.clone();
    project.labels.extend(labels);
    if let Some(description) = request.text("description") {
        project.describe(key, DEVELOPER, description);
    }
}

pub fn notes(project: &mut Project, request: &Request, key: Key, route: &[&str]) -> Option<Answer> {
    if let ("GET", []) = (request.method, route) {
        return Some(list_notes(project, request, key));
    }
    let Some(body) = request.text("body").filter(|body| !body.trim().is_empty()) else {
        return Some(Answer::bad_parameter("body is missing"));
    };
    if body.chars().count() > LONGEST_NOTE {
        return Some(Answer::error(400, "400 Bad request - Note is too long (maximum is 1000000 characters)"));
    }
    Some(match (request.method, route) {
        ("POST", []) => {
            let kind = if request.flag("internal") { NoteKind::Internal } else { NoteKind::Comment };
            match project.write_note(key, DEVELOPER, kind, body) {
                Some(note) => Answer::new(201, json::note(project, key, &note)),
                None => Answer::new(202, json!({ "commands_changes": {}, "summary": ["Commands applied"] })),
            }
        }
        _ => return None,
    })
}

fn list_notes(project: &Project, request: &Request, key: Key) -> Answer {
    let mut notes: Vec<_> = project.item(key).notes.iter().collect();
    if request.text("order_by") == Some("updated_at") {
        notes.sort_by_key(|note| note.updated_at);
    }
    if request.text("sort") != Some("asc") {
        notes.reverse();
    }
    page(project, request, notes, |note| json!((note.kind != NoteKind::Hidden).then(|| json::note(project, key, note))))
}
