//! What the issues of GitHub, GitLab and Gitea have in common: the same fields, and an author who may be a stranger.

use super::http::{Marker, encoded};
use super::{Item, ItemField, LABELS, Location, labels};
use crate::error::Error;
use crate::message::msg;
use crate::model::{Choice, FieldContent, FieldKind, Semantics, Timestamp, TrackerField, TrackerStructure};
use chrono::SecondsFormat;
use regex::Regex;
use std::sync::LazyLock;

static PRIORITY_LABEL: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?i)\bprio|^p\d\b").expect("a valid pattern"));

pub struct Issue {
    pub number: u32,
    pub url: String,
    pub title: String,
    pub body: Option<String>,
    pub is_open: bool,
    pub updated_at: Timestamp,
    pub author: Option<Choice>,
    pub labels: Vec<Choice>,
    pub assignees: Vec<Choice>,
    pub milestone: Option<Choice>,
    pub kind: Option<Choice>,
}

/// The values that a repository offers for its issues.
pub struct Offered {
    pub labels: Vec<Choice>,
    pub people: Vec<Choice>,
    pub milestones: Vec<Choice>,
    /// None where issues have no type.
    pub kinds: Option<Vec<Choice>>,
}

impl From<Issue> for Item {
    fn from(issue: Issue) -> Self {
        let state = if issue.is_open { "open" } else { "closed" };
        let (marker, description) = Marker::split(issue.body.as_deref().unwrap_or_default());
        let fields = [
            ItemField::of_choices(LABELS, "Labels", issue.labels.clone()).map(ItemField::listed),
            ItemField::of_choices("milestone", "Milestone", issue.milestone).map(ItemField::listed),
            ItemField::of_choices("type", "Type", issue.kind).map(ItemField::listed),
            ItemField::of_choices("assignees", "Assignees", issue.assignees.clone()),
            ItemField::of_choices("author", "Author", issue.author.clone()),
            ItemField::of_choices("state", "State", [Choice::text(state)]),
            ItemField::new("title", "Title", FieldContent::Text(issue.title.clone())),
        ];
        Self {
            id: issue.number.to_string(),
            modified: Some(issue.updated_at),
            title: issue.title,
            description: description.to_owned(),
            url: issue.url,
            status: Some(state.to_owned()),
            is_open: issue.is_open,
            priority: labels(&issue.labels).into_iter().find(|name| PRIORITY_LABEL.is_match(name)),
            reporter: issue.author,
            assignees: labels(&issue.assignees),
            fields: fields.into_iter().flatten().collect(),
            status_field: Some("state".to_owned()),
            marker: marker.filter(|marker| marker.branch.is_some()),
            ..Self::default()
        }
    }
}

pub fn structure(service: &str, repository: &str, offered: Offered) -> TrackerStructure {
    let mut fields = vec![
        TrackerField::new(LABELS, "Label", FieldKind::List, offered.labels),
        TrackerField::new("assignees", "Assignee", FieldKind::Users, offered.people.clone()),
        TrackerField::new("author", "Author", FieldKind::Users, offered.people),
        TrackerField::new("milestone", "Milestone", FieldKind::List, offered.milestones),
    ];
    fields.extend(offered.kinds.map(|kinds| TrackerField::new("type", "Type", FieldKind::List, kinds)));
    fields.push(TrackerField::new("state", "State", FieldKind::List, vec![Choice::text("open")]));
    fields.push(TrackerField::new("title", "Title", FieldKind::Text, Vec::new()));
    let named = |name: &str| Some(name.to_owned());
    TrackerStructure {
        label: repository.to_owned(),
        project_label: service.to_owned(),
        fields,
        statuses: vec![Choice::text("closed")],
        semantics: Semantics {
            title: named("title"),
            status: named("state"),
            open_statuses: vec!["open".to_owned()],
            assignee: named("assignees"),
            ..Semantics::default()
        },
    }
}

pub fn choices(items: impl IntoIterator<Item = impl Into<Choice>>) -> Vec<Choice> {
    items.into_iter().map(Into::into).collect()
}

/// A time as a parameter of a query. It has no plus sign, so it needs no encoding.
pub fn in_query(time: Timestamp) -> String {
    time.0.to_rfc3339_opts(SecondsFormat::Secs, true)
}

/// The issue that a path such as `issues/12` names.
pub fn number_after(kinds: &[&str], path: &[&str]) -> Option<String> {
    let [kind, number, ..] = path else { return None };
    number.parse::<u32>().ok().filter(|_| kinds.contains(kind)).map(|number| number.to_string())
}

/// Reads a path such as `owner/name/issues/12`. A pull request's number counts too, so that it can be named as such.
pub fn locate(path: &[&str]) -> Option<Location> {
    let [owner, name, rest @ ..] = path else { return None };
    let repository = format!("{owner}/{}", name.strip_suffix(".git").unwrap_or(name));
    Some(Location::named(repository, number_after(&["issues", "pull", "pulls"], rest)))
}

/// A repository's name as part of a route.
pub fn in_route(repository: &str) -> String {
    repository.split('/').map(|part| encoded(part).replace("%2E", ".")).collect::<Vec<_>>().join("/")
}

pub fn turned_off(repository: &str) -> Error {
    Error::invalid(msg!("issues-off", repository), msg!("issues-off-hint"))
}

pub fn is_a_pull_request(number: u32, repository: &str) -> Error {
    Error::invalid(msg!("issue-is-pull-request", number, repository), msg!("issue-is-pull-request-hint"))
}

pub fn number(item: &Item) -> Result<u32, Error> {
    item.id.parse().map_err(Error::internal)
}
