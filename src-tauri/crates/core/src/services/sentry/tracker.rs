//! A Sentry project's issues as tickets. An issue has no date of change, and every new event changes its count, its
//! last sighting and perhaps its title. None of those counts as a change to the ticket.

use super::personal::Redactor;
use super::{event, issues_page};
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{Choice, FieldContent, FieldKind, Semantics, TrackerField, TrackerStructure, fenced};
use crate::services::http::{Client, encoded};
use crate::services::json::{number, text, time};
use crate::services::{Comment, Item, ItemField, Listing, Location, NewComment, Query, Tracker, TrackerDetails};
use async_trait::async_trait;
use reqwest::Method;
use serde_json::{Value, json};

/// The most issues that one request can name.
const MOST_FOLLOWED: usize = 100;

/// Each list's key in an issue, its label and its usual values.
const LISTS: [(&str, &str, &[&str]); 5] = [
    ("level", "Level", &["fatal", "error", "warning", "info", "debug"]),
    ("priority", "Priority", &["high", "medium", "low"]),
    ("substatus", "State", &["new", "ongoing", "escalating", "regressed"]),
    ("issueCategory", "Category", &["error"]),
    ("platform", "Platform", &[]),
];

pub struct Project {
    client: Client,
    details: TrackerDetails,
    organization: String,
}

impl Project {
    pub async fn open(client: Client, location: &Location) -> Result<Self> {
        let name = location.name.as_deref().unwrap_or_default();
        let (what, (organization, project)) = (msg!("action-read", name), name.split_once('/').unwrap_or((name, "")));
        let found = match &location.ticket {
            Some(id) => client
                .get::<Value>(&what, &format!("/organizations/{organization}/issues/{}/", encoded(id)))
                .await?["project"]
                .take(),
            // The list of issues is simply empty for a project that the token may not read, so this is asked first.
            None => {
                client
                    .get(
                        &what,
                        &format!("/projects/{organization}/{}/", encoded(location.key.as_deref().unwrap_or(project))),
                    )
                    .await?
            }
        };
        let (id, slug) =
            number::<u64>(&found["id"]).zip(text(&found["slug"])).ok_or_else(|| client.unreadable(&what))?;
        let url = format!("{}?project={id}", issues_page(client.site(), organization));
        let details = TrackerDetails::new(&client, id, Some(format!("{organization}/{slug}")), url);
        Ok(Self { client, details, organization: organization.to_owned() })
    }

    async fn search(&self, criteria: &str) -> Result<Vec<Item>> {
        let path = format!("{}?project={}&{criteria}", self.path(""), self.details.reference.key);
        let issues: Vec<Value> = self.client.list(&msg!("action-list-issues"), &path).await?;
        Ok(issues.iter().filter_map(|issue| self.item(issue, &Redactor::default())).collect())
    }

    fn item(&self, issue: &Value, redactor: &Redactor) -> Option<Item> {
        let (id, clean) =
            (number::<u64>(&issue["id"])?, |key: &str| text(&issue[key]).map(|text| redactor.clean(&text)));
        let title = clean("title").unwrap_or_else(|| id.to_string());
        let assignee = &issue["assignedTo"];
        let assignee = text(&assignee["id"])
            .zip(text(&assignee["name"]))
            .map(|(id, name)| Choice { id, label: redactor.clean(&name) });
        let lists = LISTS
            .iter()
            .filter_map(|(key, label, _)| ItemField::of_choices(key, label, clean(key).as_deref().map(Choice::text)));
        let mut fields: Vec<_> = lists.chain(ItemField::of_choices("assignee", "Assignee", assignee.clone())).collect();
        let state: Vec<_> = fields.iter().map(|field| &*field.text).chain(issue["status"].as_str()).collect();
        let fingerprint = Some(state.join("|"));
        fields.extend(ItemField::new("title", "Title", FieldContent::Text(title.clone())));
        let place = clean("culprit").map(|culprit| format!("\nin {culprit}")).unwrap_or_default();
        let short_id = clean("shortId").unwrap_or_else(|| id.to_string());
        Some(Item {
            id: id.to_string(),
            modified: time(&issue["lastSeen"]),
            fingerprint,
            description: format!(
                "Sentry recorded this error as {short_id}:\n\n{}",
                fenced("text", &format!("{title}{place}"))
            ),
            title,
            url: format!("{}{id}/", issues_page(self.client.site(), &self.organization)),
            status: text(&issue["status"]),
            is_open: matches!(issue["status"].as_str(), Some("unresolved" | "reprocessing")),
            priority: text(&issue["priority"]),
            assignees: Vec::from_iter(assignee.map(|assignee| assignee.label)),
            fields,
            has_computed_text: true,
            has_regressed: issue["substatus"] == "regressed",
            ..Item::default()
        })
    }

    fn path(&self, route: &str) -> String {
        format!("/organizations/{}/issues/{route}", self.organization)
    }
}

#[async_trait]
impl Tracker for Project {
    fn client(&self) -> &Client {
        &self.client
    }

    fn details(&self) -> &TrackerDetails {
        &self.details
    }

    async fn structure(&self) -> Result<TrackerStructure> {
        let list = |(key, label, values): (&str, &str, &[&str])| {
            TrackerField::new(key, label, FieldKind::List, values.iter().map(|value| Choice::text(value)).collect())
        };
        let others = [("assignee", "Assignee", FieldKind::List), ("title", "Title", FieldKind::Text)];
        let others = others.map(|(id, label, kind)| TrackerField::new(id, label, kind, Vec::new()));
        let id = |id: &str| Some(id.to_owned());
        Ok(TrackerStructure {
            label: self.details.reference.name.clone().unwrap_or_default(),
            project_label: "Sentry".to_owned(),
            fields: LISTS.map(list).into_iter().chain(others).collect(),
            statuses: vec![
                Choice::new("resolvedInNextRelease", "Resolved in the next release"),
                Choice::new("resolved", "Resolved"),
            ],
            semantics: Semantics {
                title: id("title"),
                assignee: id("assignee"),
                priority: id("priority"),
                ..Semantics::default()
            },
        })
    }

    /// Asks for the issues that had an event lately, and by id for those that Orchai follows, since resolving one
    /// makes no event.
    async fn list(&self, query: &Query<'_>) -> Result<Listing> {
        let minutes_ago = query.minutes_ago(self.client.server_time());
        let lately = minutes_ago.map(|minutes| format!(" lastSeen:-{minutes}m")).unwrap_or_default();
        let mut items = self.search(&format!("sort=new&query={}", encoded(&format!("is:unresolved{lately}")))).await?;
        let ids: String =
            query.followed.iter().take(MOST_FOLLOWED).map(|id| format!("&group={}", encoded(id))).collect();
        if !ids.is_empty() {
            items.extend(self.search(&format!("query={ids}")).await?);
        }
        Ok(Listing::of(items, query))
    }

    async fn read(&self, id: &str) -> Result<Option<Item>> {
        let (what, path) = (&msg!("action-read", name = id), self.path(&format!("{}/", encoded(id))));
        let Some(issue) = self.client.find::<Value>(what, &path).await? else { return Ok(None) };
        let number = text(&issue["id"]).ok_or_else(|| self.client.unreadable(what))?;
        // An issue that was merged into another answers as that one.
        let is_merged = id.parse::<u64>().is_ok() && number != id;
        // Events expire before their issue does.
        let latest: Value = self
            .client
            .find(what, &self.path(&format!("{}/events/latest/", encoded(&number))))
            .await?
            .unwrap_or_default();
        let redactor = Redactor::of_event(&latest);
        let mut item = self.item(&issue, &redactor).ok_or_else(|| self.client.unreadable(what))?;
        let release = text(&latest["release"]["version"]).map(|version| FieldContent::Text(redactor.clean(&version)));
        item.fields
            .extend(release.and_then(|release| ItemField::new("release", "Release", release)).map(ItemField::listed));
        let computed_fields = vec!["Release".to_owned()];
        Ok(Some(Item {
            exceptions: event::exceptions(&latest, &redactor),
            computed_fields,
            has_moved: is_merged,
            ..item
        }))
    }

    async fn comments(&self, item: &Item) -> Result<Vec<Comment>> {
        let (what, path) = (msg!("action-read-comments", number = item.id), self.path(&format!("{}/notes/", item.id)));
        let comment = |note: &Value| {
            // Someone who has given no name is shown by their email address.
            let name = Redactor::default().clean(&text(&note["user"]["name"]).unwrap_or_default());
            Some(Comment {
                id: text(&note["id"])?,
                author: text(&note["user"]["id"]).map(|id| Choice { id, label: name }),
                at: time(&note["dateCreated"]),
                body: text(&note["data"]["text"])?,
                ..Comment::default()
            })
        };
        let mut comments: Vec<_> = self.client.list_comments(&what, &path).await?.iter().filter_map(comment).collect();
        comments.sort_by_key(|comment| comment.id.parse::<u64>().ok());
        Ok(comments)
    }

    async fn post_comment(&self, item: &Item, comment: &NewComment<'_>) -> Result<()> {
        let (what, path) = (msg!("action-comment", number = item.id), self.path(&format!("{}/notes/", item.id)));
        match self.client.write::<Value>(&what, Method::POST, &path, &json!({ "text": comment.markdown })).await {
            Err(failure) if !failure.says("already posted") => Err(failure.into()),
            Ok(_) | Err(_) => Ok(()),
        }
    }

    async fn set_status(&self, item: &Item, status: &Choice) -> Result<()> {
        // Without an id, this route changes every issue of the organisation.
        let id: u64 = item.id.parse().map_err(Error::internal)?;
        let (what, path) = (msg!("action-set-status", ticket = item.id), self.path(&format!("{id}/")));
        Ok(self.client.write::<Value>(&what, Method::PUT, &path, &json!({ "status": status.id })).await.map(drop)?)
    }
}
