//! A repository as a tracker: its issues, in the terms that filters and tickets use.

use super::wire::{self, Issue, Named, User};
use super::{Marker, Repo};
use crate::error::Result;
use crate::model::{
    Choice, FieldContent, FieldKind, FilterGroup, FilterOp, Filterable, Note, Semantics, Signature, TicketComment,
    TicketContent, TicketField, TrackerField, TrackerStructure,
};
use regex::Regex;
use std::sync::LazyLock;

const LABELS: &str = "labels";

/// Each field's name, label and kind.
const FIELDS: [(&str, &str, FieldKind); 7] = [
    (LABELS, "Label", FieldKind::List),
    ("assignees", "Assignee", FieldKind::Users),
    ("author", "Author", FieldKind::Users),
    ("milestone", "Milestone", FieldKind::List),
    ("type", "Type", FieldKind::List),
    ("state", "State", FieldKind::List),
    ("title", "Title", FieldKind::Text),
];

static PRIORITY_LABEL: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?i)\bprio|^p\d\b").expect("a valid pattern"));

pub struct Tracked {
    pub issue: Issue,
    /// Set on an Architect's sub-issue, and on whatever imitates one.
    pub marker: Option<Marker>,
    field_content: Vec<(&'static str, FieldContent)>,
}

impl From<Issue> for Tracked {
    fn from(issue: Issue) -> Self {
        let lists = [
            (LABELS, choices(&issue.labels)),
            ("assignees", choices(issue.assignees.iter().flatten())),
            ("author", choices(&issue.user)),
            ("milestone", choices(&issue.milestone)),
            ("type", choices(&issue.kind)),
            ("state", vec![Choice::text(&issue.state)]),
        ];
        let filled = lists
            .into_iter()
            .filter(|(_, list)| !list.is_empty())
            .map(|(field, list)| (field, FieldContent::Choices(list)));
        let field_content = filled.chain([("title", FieldContent::Text(issue.title.clone()))]).collect();
        let marker = Marker::split(issue.body.as_deref()).0.filter(|marker| marker.branch.is_some());
        Self { issue, marker, field_content }
    }
}

impl Filterable for Tracked {
    fn field_content(&self, field: &str) -> Option<&FieldContent> {
        self.field_content.iter().find(|(name, _)| *name == field).map(|(_, field_content)| field_content)
    }

    fn is_open(&self) -> bool {
        self.issue.state == "open"
    }
}

impl Tracked {
    /// Whether this is a sub-issue that is not ready to start. An Architect labels it once its branch exists and its
    /// dependencies have landed.
    pub fn is_premature(&self) -> bool {
        self.marker.is_some() && self.issue.labels.is_empty()
    }

    /// The issue's content, without its comments, which need a separate request.
    pub fn content(&self, priority_field: Option<&str>) -> TicketContent {
        let issue = &self.issue;
        let names = |field: &str| self.listed(field).iter().map(|choice| choice.label.clone()).collect::<Vec<_>>();
        let shown = |field: &str| Some(names(field).join(", ")).filter(|text| !text.is_empty());
        let field = |(name, label): (&str, &str)| Some(TicketField { label: label.to_owned(), value: shown(name)? });
        TicketContent {
            title: issue.title.clone(),
            description: Marker::split(issue.body.as_deref()).1.to_owned(),
            url: Some(issue.html_url.clone()),
            status: Some(issue.state.clone()),
            priority: priority_field
                .map_or_else(|| names(LABELS).into_iter().find(|name| PRIORITY_LABEL.is_match(name)), shown),
            reporter: shown("author"),
            assignees: names("assignees"),
            fields: [(LABELS, "Labels"), ("milestone", "Milestone"), ("type", "Type")]
                .into_iter()
                .filter_map(field)
                .collect(),
            ..TicketContent::default()
        }
    }

    fn listed(&self, field: &str) -> &[Choice] {
        if let Some(FieldContent::Choices(choices)) = self.field_content(field) { choices } else { &[] }
    }
}

impl Repo {
    /// Lists the fields with their possible values: those that the repository offers, and any others that `issues` use.
    pub async fn structure(&self, issues: &[Tracked]) -> Result<TrackerStructure> {
        let people = choices(&self.assignees().await?);
        let offered = [
            choices(&self.labels().await?),
            people.clone(),
            people,
            choices(&self.milestones().await?),
            choices(&self.issue_types().await?),
            vec![Choice::text("open")],
            Vec::new(),
        ];
        let field = |((name, label, kind), mut choices): ((&str, &str, FieldKind), Vec<Choice>)| {
            choices.extend(issues.iter().flat_map(|issue| issue.listed(name)).cloned());
            choices.sort_by_cached_key(|choice| (choice.label.to_lowercase(), choice.id.clone()));
            choices.dedup();
            TrackerField { id: name.to_owned(), name: name.to_owned(), label: label.to_owned(), kind, choices }
        };
        Ok(TrackerStructure {
            label: self.details.full_name.clone(),
            project_label: "GitHub".to_owned(),
            fields: FIELDS.into_iter().zip(offered).map(field).collect(),
            statuses: vec![Choice::text("closed")],
            semantics: semantics(),
        })
    }

    /// Reads an issue's comments: the notes of any copy of Orchai, and what its author and people with write access
    /// wrote.
    pub async fn thread(&self, issue: &Issue) -> Result<(Vec<Note>, Vec<TicketComment>)> {
        let (mut notes, mut heard) = (Vec::new(), Vec::new());
        for comment in self.comments(issue.number).await? {
            let (None, body) = Marker::split(comment.body.as_deref()) else { continue };
            let (user, at) = (comment.user.as_ref(), comment.created_at);
            if let Some(signature) = Signature::of(body) {
                // Anyone can comment in a public repository, so a stranger's claim must not block the ticket.
                if user.is_some_and(|user| user.id == self.client.user_id()) || self.can_write(user).await? {
                    notes.push(Note { signature, at });
                }
            } else if self.is_readable_by_agents(user, issue.user.as_ref()).await? {
                let author = wire::login(user).to_owned();
                heard.push(TicketComment { author, at: Some(at), body: body.to_owned(), private: false });
            }
        }
        Ok((notes, heard))
    }
}

pub fn semantics() -> Semantics {
    let named = |name: &str| Some(name.to_owned());
    Semantics {
        title: named("title"),
        status: named("state"),
        open_statuses: vec!["open".to_owned()],
        assignee: named("assignees"),
        ..Semantics::default()
    }
}

/// Whether an issue can only match once somebody has given it a label.
pub fn requires_label(filters: &[FilterGroup]) -> bool {
    filters.iter().any(|group| {
        group.conditions.iter().all(|filter| {
            filter.field == LABELS
                && matches!(filter.operator, FilterOp::Equals | FilterOp::In)
                && filter.value.iter().all(|value| !value.id.is_empty())
        })
    })
}

impl From<&User> for Choice {
    fn from(user: &User) -> Self {
        Self { id: user.id.to_string(), label: user.login.clone() }
    }
}

impl From<&Named> for Choice {
    fn from(named: &Named) -> Self {
        Self { id: named.id.to_string(), label: named.name.clone() }
    }
}

fn choices(items: impl IntoIterator<Item = impl Into<Choice>>) -> Vec<Choice> {
    items.into_iter().map(Into::into).collect()
}
