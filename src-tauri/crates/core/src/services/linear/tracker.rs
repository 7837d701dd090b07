//! A Linear team's issues as tickets.

use super::issue::{self, CLOSED_STATES, COMMENT, ISSUE};
use super::{PUBLIC_API, ask, change};
use crate::error::{Error, Result};
use crate::message::{Message, msg};
use crate::model::{Choice, FieldKind, Semantics, TrackerField, TrackerStructure};
use crate::services::http::{self, Client, ListBudget, Token};
use crate::services::json::{list, named, text, time};
use crate::services::{
    Comment, Item, LABELS, Listing, Location, NewComment, Query, RemoteFile, Tracker, TrackerDetails,
};
use async_trait::async_trait;
use regex::{Captures, Regex};
use serde_json::{Value, json};
use std::sync::LazyLock;
use url::Url;

const PAGE_INFO: &str = "pageInfo { hasNextPage endCursor }";

/// A Markdown link or image. Its text is the only place where an upload has its name.
static LINK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\[([^\]]*)\]\(<?(https?://[^\s)>]+)").expect("a valid pattern"));

pub struct Team {
    client: Client,
    details: TrackerDetails,
    name: String,
}

impl Team {
    pub async fn open(client: Client, location: &Location) -> Result<Self> {
        let name = location.name.as_deref().unwrap_or_default();
        let filter =
            location.key.as_ref().map_or_else(|| json!({ "key": { "eq": name } }), |id| json!({ "id": { "eq": id } }));
        let query = "query($filter: TeamFilter) { teams(first: 1, filter: $filter) { nodes { id key name } } }";
        let (data, _) = ask(&client, &msg!("action-read", name), query, json!({ "filter": filter })).await?;
        let team = &data["teams"]["nodes"][0];
        let missing = || Error::not_found(msg!("linear-item-team", name)).with_hint(msg!("service-not-found-hint"));
        let (id, key) = text(&team["id"]).zip(text(&team["key"])).ok_or_else(missing)?;
        let url = format!("{}/team/{key}/active", client.site());
        Ok(Self {
            details: TrackerDetails::new(&client, id, Some(key), url),
            name: text(&team["name"]).unwrap_or_default(),
            client,
        })
    }

    /// Reads every page of the list at `path` in the answers to a query, which must have the variable `$after`.
    async fn all(
        &self,
        what: &Message,
        query: &str,
        mut variables: Value,
        path: &str,
        mut budget: ListBudget<'_>,
    ) -> Result<Vec<Value>> {
        let mut nodes = Vec::new();
        loop {
            let (data, bytes) = ask(&self.client, what, query, variables.clone()).await?;
            let page = data.pointer(path).ok_or_else(|| self.client.unreadable(what))?;
            budget.add_page(list(&page["nodes"]).len(), bytes)?;
            nodes.extend_from_slice(list(&page["nodes"]));
            if page["pageInfo"]["hasNextPage"] != true {
                return Ok(nodes);
            }
            variables["after"] = page["pageInfo"]["endCursor"].clone();
        }
    }

    fn budget(&self) -> ListBudget<'_> {
        ListBudget::new(self.client.site())
    }

    fn is_this_team(&self) -> Value {
        json!({ "id": { "eq": self.details.reference.key } })
    }

    /// Whether the address is where Linear keeps uploads. Only that place gets the key.
    fn is_upload(&self, url: &Url) -> bool {
        match self.client.connection().api_url.as_str() {
            PUBLIC_API => http::origin(url) == "https://uploads.linear.app",
            proxy => http::origin(url) == proxy && url.path().starts_with("/uploads/"),
        }
    }
}

#[async_trait]
impl Tracker for Team {
    fn client(&self) -> &Client {
        &self.client
    }

    fn details(&self) -> &TrackerDetails {
        &self.details
    }

    async fn structure(&self) -> Result<TrackerStructure> {
        let query = "query($id: String!) { team(id: $id) { states(first: 100) { nodes { id name type } }
            labels(first: 250) { nodes { id name } } projects(first: 250) { nodes { id name } }
            members(first: 250) { nodes { id name displayName } } } }";
        let (data, _) =
            ask(&self.client, &msg!("action-list-fields"), query, json!({ "id": self.details.reference.key })).await?;
        let nodes = |key: &str| list(&data["team"][key]["nodes"]).iter();
        let open: Vec<_> = nodes("states")
            .filter(|state| CLOSED_STATES.iter().all(|kind| state["type"] != *kind))
            .filter_map(named)
            .collect();
        let people: Vec<_> = nodes("members").filter_map(issue::user).collect();
        let id = |id: &str| Some(id.to_owned());
        Ok(TrackerStructure {
            label: self.name.clone(),
            project_label: "Linear".to_owned(),
            fields: vec![
                TrackerField::new("state", "Status", FieldKind::List, open.clone()),
                TrackerField::new(LABELS, "Label", FieldKind::List, nodes("labels").filter_map(named).collect()),
                TrackerField::new("priority", "Priority", FieldKind::List, issue::priorities()),
                TrackerField::new("project", "Project", FieldKind::List, nodes("projects").filter_map(named).collect()),
                TrackerField::new("assignee", "Assignee", FieldKind::Users, people.clone()),
                TrackerField::new("creator", "Creator", FieldKind::Users, people),
                TrackerField::new("title", "Title", FieldKind::Text, Vec::new()),
            ],
            statuses: nodes("states").filter_map(named).collect(),
            semantics: Semantics {
                title: id("title"),
                status: id("state"),
                open_statuses: open.into_iter().map(|state| state.id).collect(),
                assignee: id("assignee"),
                priority: id("priority"),
                ..Semantics::default()
            },
        })
    }

    async fn list(&self, query: &Query<'_>) -> Result<Listing> {
        let what = &msg!("action-list-issues");
        let issues = format!(
            "query($filter: IssueFilter, $archived: Boolean, $after: String) {{
               issues(first: 100, after: $after, filter: $filter, includeArchived: $archived) {{ nodes {{ {ISSUE} }} {PAGE_INFO} }} }}"
        );
        let filter = match query.since {
            Some(since) => json!({ "team": self.is_this_team(), "updatedAt": { "gte": since } }),
            None => json!({ "team": self.is_this_team(), "state": { "type": { "nin": CLOSED_STATES } } }),
        };
        let variables = json!({ "filter": filter, "archived": query.since.is_some() });
        let listed = self.all(what, &issues, variables, "/issues", self.budget()).await?;
        let mut listing = Listing::of(listed.iter().filter_map(issue::item).collect(), query);
        let Some(since) = query.since else { return Ok(listing) };
        // A comment may not date its issue.
        let comments = format!(
            "query($filter: CommentFilter, $after: String) {{
               comments(first: 250, after: $after, filter: $filter) {{ nodes {{ updatedAt issue {{ identifier }} }} {PAGE_INFO} }} }}"
        );
        let filter = json!({ "filter": { "issue": { "team": self.is_this_team() }, "updatedAt": { "gte": since } } });
        for comment in self.all(what, &comments, filter, "/comments", self.budget()).await? {
            if let Some((ticket, at)) = text(&comment["issue"]["identifier"]).zip(time(&comment["updatedAt"])) {
                listing.add_comment(ticket, at);
            }
        }
        Ok(listing)
    }

    /// An issue that went to another team still answers to its old identifier.
    async fn read(&self, id: &str) -> Result<Option<Item>> {
        let (what, query) =
            (msg!("action-read", name = id), format!("query($id: String!) {{ issue(id: $id) {{ {ISSUE} }} }}"));
        let found = match ask(&self.client, &what, &query, json!({ "id": id })).await {
            Err(failure) if failure.is_gone() => return Ok(None),
            found => found?.0["issue"].take(),
        };
        let item = issue::item(&found).ok_or_else(|| self.client.unreadable(&what))?;
        Ok((found["trashed"] != true)
            .then(|| Item { has_moved: found["team"]["id"] != *self.details.reference.key, ..item }))
    }

    /// Comments come newest first, and their ids have no order.
    async fn comments(&self, item: &Item) -> Result<Vec<Comment>> {
        let query = format!(
            "query($id: String!, $after: String) {{
               issue(id: $id) {{ comments(first: 100, after: $after) {{ nodes {{ {COMMENT} }} {PAGE_INFO} }} }} }}"
        );
        let (what, budget) =
            (msg!("action-read-comments", number = item.id), ListBudget::for_comments(self.client.site()));
        let nodes = self.all(&what, &query, json!({ "id": item.api_id() }), "/issue/comments", budget).await?;
        let mut comments: Vec<_> = nodes.iter().filter_map(issue::comment).collect();
        comments.sort_by(|a, b| (a.at, &a.id).cmp(&(b.at, &b.id)));
        Ok(comments)
    }

    /// Linear takes the comment's id from Orchai, and refuses a second comment with the same one.
    async fn post_comment(&self, item: &Item, comment: &NewComment<'_>) -> Result<()> {
        let hash = git2::Oid::hash_object(git2::ObjectType::Blob, comment.id.as_bytes()).map_err(Error::internal)?;
        let id = uuid::Builder::from_random_bytes(std::array::from_fn(|place| hash.as_bytes()[place]))
            .into_uuid()
            .to_string();
        let mutation = "mutation($input: CommentCreateInput!) { commentCreate(input: $input) { success } }";
        let input = json!({ "input": { "id": id, "issueId": item.api_id(), "body": comment.markdown } });
        match change(&self.client, &msg!("action-comment", number = item.id), mutation, input).await {
            Err(failure) if !failure.says("conflict on insert") => Err(failure.into()),
            Ok(()) | Err(_) => Ok(()),
        }
    }

    async fn set_status(&self, item: &Item, status: &Choice) -> Result<()> {
        let mutation =
            "mutation($id: String!, $input: IssueUpdateInput!) { issueUpdate(id: $id, input: $input) { success } }";
        let variables = json!({ "id": item.api_id(), "input": { "stateId": status.id } });
        Ok(change(&self.client, &msg!("action-set-status", ticket = item.id), mutation, variables).await?)
    }

    fn linked_files(&self, text: &str) -> Vec<RemoteFile> {
        let file = |link: Captures| {
            let url = Url::parse(&link[2]).ok().filter(|url| self.is_upload(url) && url.username().is_empty())?;
            let name =
                Some(link[1].to_owned()).filter(|name| !name.is_empty()).or_else(|| http::segments(&url).pop())?;
            Some(RemoteFile { id: link[2].to_owned(), name, size: None, address: url.into() })
        };
        LINK.captures_iter(text).filter_map(file).collect()
    }

    async fn download(&self, file: &RemoteFile, most: u64) -> Result<Option<Vec<u8>>> {
        self.client.download(&file.address, Token::Send, most).await
    }
}
