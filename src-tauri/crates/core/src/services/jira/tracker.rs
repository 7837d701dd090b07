//! A Jira project's issues as tickets.

use super::{fields, is_cloud, markup};
use crate::error::{Error, ErrorCode, Result};
use crate::message::msg;
use crate::model::{Choice, Semantics, TrackerField, TrackerStructure, number_in};
use crate::services::http::{Client, ListBudget, Request, Token, encoded};
use crate::services::json::{list, named, number, text, time};
use crate::services::{Comment, Item, Listing, Location, NewComment, Query, RemoteFile, Tracker, TrackerDetails};
use async_trait::async_trait;
use reqwest::Method;
use serde_json::{Value, json};
use tokio::sync::OnceCell;

const PAGE_SIZE: usize = 100;

pub struct Project {
    client: Client,
    details: TrackerDetails,
    found: Value,
    definitions: OnceCell<Vec<TrackerField>>,
}

impl Project {
    pub async fn open(client: Client, location: &Location) -> Result<Self> {
        let what = msg!("action-read", name = location.name.clone().unwrap_or_default());
        let found: Value = client.get(&what, &format!("/project/{}", encoded(location.key_or_name()))).await?;
        let (id, key) = number::<u64>(&found["id"]).zip(text(&found["key"])).ok_or_else(|| client.unreadable(&what))?;
        let url = format!("{}/browse/{key}", client.site());
        Ok(Self {
            details: TrackerDetails::new(&client, id, Some(key), url),
            client,
            found,
            definitions: OnceCell::new(),
        })
    }

    async fn definitions(&self) -> Result<&Vec<TrackerField>> {
        let read = || async {
            let all = self.client.get(&msg!("action-list-fields"), "/field").await?;
            Ok(list(&all).iter().filter_map(fields::definition).collect())
        };
        self.definitions.get_or_try_init(read).await
    }

    /// The request for the page after `last`, or for the first. None at the end. Pages may be short.
    fn page_after(&self, last: Option<&Value>, jql: &str) -> Option<(&'static str, Value)> {
        let mut search = json!({ "jql": jql, "maxResults": PAGE_SIZE, "fields": ["*all", "-comment", "-worklog"] });
        if is_cloud(&self.client) {
            search["expand"] = "renderedFields".into();
            if let Some(last) = last {
                search["nextPageToken"] = text(&last["nextPageToken"])?.into();
            }
            return Some(("/search/jql", search));
        }
        search["expand"] = json!(["renderedFields"]);
        if let Some(last) = last {
            search["startAt"] = next_start(last, "issues")?.into();
        }
        Some(("/search", search))
    }
}

/// Where the next page starts, in a list that is paged by offset.
fn next_start(page: &Value, items: &str) -> Option<usize> {
    let count = list(&page[items]).len();
    Some(number::<usize>(&page["startAt"])? + count).filter(|next| count > 0 && Some(*next) < number(&page["total"]))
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
        let what = &msg!("action-list-fields");
        let by_type: Value =
            self.client.get(what, &format!("/project/{}/statuses", self.details.reference.key)).await?;
        let mut statuses: Vec<_> = list(&by_type).iter().flat_map(|kind| list(&kind["statuses"])).collect();
        statuses.sort_by_key(|status| number::<u64>(&status["id"]));
        statuses.dedup_by_key(|status| &status["id"]);
        let open: Vec<_> = statuses
            .iter()
            .filter(|status| status["statusCategory"]["key"] != "done")
            .filter_map(|status| named(status))
            .collect();
        let priorities: Value = self.client.get_if_allowed(what, "/priority").await?.unwrap_or_default();
        let all = |values: &Value| list(values).iter().filter_map(named).collect();
        let with_choices = |field: &TrackerField| {
            let choices = match &*field.id {
                "status" => open.clone(),
                "priority" => all(&priorities),
                "issuetype" => all(&self.found["issueTypes"]),
                "components" => all(&self.found["components"]),
                "versions" | "fixVersions" => all(&self.found["versions"]),
                _ => Vec::new(),
            };
            TrackerField { choices, ..field.clone() }
        };
        let mut fields: Vec<_> = self.definitions().await?.iter().map(with_choices).collect();
        fields.sort_by_cached_key(|field| crate::model::fold(&field.label));
        let id = |id: &str| Some(id.to_owned());
        Ok(TrackerStructure {
            label: text(&self.found["name"]).unwrap_or_default(),
            project_label: "Jira".to_owned(),
            fields,
            statuses: statuses.into_iter().filter_map(named).collect(),
            semantics: Semantics {
                title: id("summary"),
                status: id("status"),
                open_statuses: open.into_iter().map(|status| status.id).collect(),
                assignee: id("assignee"),
                priority: id("priority"),
                ..Semantics::default()
            },
        })
    }

    async fn list(&self, query: &Query<'_>) -> Result<Listing> {
        // A date in a search is in the account's time zone, and stops at minutes. A time ago has no zone.
        let minutes_ago = query.minutes_ago(self.client.server_time());
        let wanted = minutes_ago
            .map_or_else(|| "statusCategory != Done".to_owned(), |minutes| format!("updated >= \"-{minutes}m\""));
        // In this order, an issue that changes meanwhile keeps its place among the pages.
        let jql = format!("project = {} AND {wanted} ORDER BY created ASC", self.details.reference.key);
        let is_known = |issue: &Value| {
            let version = time(&issue["fields"]["updated"]).map(|date| date.to_string());
            let known = issue["key"].as_str().and_then(|key| query.known.get(number_in(key)));
            query.since.is_some() && known.is_some() && known.copied() == version.as_deref()
        };
        let (what, mut budget) = (msg!("action-list-issues"), ListBudget::new(self.client.site()));
        let (mut items, mut last) = (Vec::new(), None);
        while let Some((path, search)) = self.page_after(last.as_ref(), &jql) {
            let (page, bytes) = self.client.query(&what, &Request::with_body(Method::POST, path, &search)).await?;
            let issues = page["issues"].as_array().ok_or_else(|| self.client.unreadable(&what))?;
            budget.add_page(issues.len(), bytes)?;
            for issue in issues.iter().filter(|issue| !is_known(issue)) {
                items.extend(fields::item(self.client.site(), issue, self.definitions().await?));
            }
            last = Some(page);
        }
        Ok(Listing::of(items, query))
    }

    /// An issue that was moved still answers to its old key.
    async fn read(&self, id: &str) -> Result<Option<Item>> {
        let (what, path) = (msg!("action-read", name = id), format!("/issue/{}?expand=renderedFields", encoded(id)));
        let Some(issue) = self.client.find::<Value>(&what, &path).await? else { return Ok(None) };
        let item = fields::item(self.client.site(), &issue, self.definitions().await?)
            .ok_or_else(|| self.client.unreadable(&what))?;
        let has_moved =
            text(&issue["fields"]["project"]["id"]).is_some_and(|project| project != self.details.reference.key);
        Ok(Some(Item { has_moved, ..item }))
    }

    async fn comments(&self, item: &Item) -> Result<Vec<Comment>> {
        let (what, mut budget) =
            (msg!("action-read-comments", number = item.id), ListBudget::for_comments(self.client.site()));
        let (mut comments, mut start) = (Vec::new(), Some(0));
        while let Some(at) = start {
            let path =
                format!("/issue/{}/comment?orderBy=created&expand=renderedBody,properties&startAt={at}", item.api_id());
            let (page, bytes) = self.client.query(&what, &Request::get(&path)).await?;
            budget.add_page(list(&page["comments"]).len(), bytes)?;
            comments.extend(list(&page["comments"]).iter().filter_map(fields::comment));
            start = next_start(&page, "comments");
        }
        comments.sort_by_key(|comment| comment.id.parse::<u64>().ok());
        Ok(comments)
    }

    async fn post_comment(&self, item: &Item, comment: &NewComment<'_>) -> Result<()> {
        let body = if is_cloud(&self.client) {
            markup::to_document(comment.markdown)
        } else {
            markup::to_wiki(comment.markdown).into()
        };
        let mut new = json!({ "body": body });
        // On a service desk, a comment goes to the customer unless it says otherwise.
        if self.found["projectTypeKey"] == "service_desk" && !comment.is_for_reporter {
            new["properties"] = json!([{ "key": "sd.public.comment", "value": { "internal": true } }]);
        }
        let (what, path) = (msg!("action-comment", number = item.id), format!("/issue/{}/comment", item.api_id()));
        Ok(self.client.write::<Value>(&what, Method::POST, &path, &new).await.map(drop)?)
    }

    /// A status changes only by a transition of the workflow.
    async fn set_status(&self, item: &Item, status: &Choice) -> Result<()> {
        if item.fields.iter().any(|field| field.id == "status" && field.text == status.label) {
            return Ok(());
        }
        let (what, path) =
            (&msg!("action-set-status", ticket = item.id), format!("/issue/{}/transitions", item.api_id()));
        let open_now: Value = self.client.get(what, &format!("{path}?expand=transitions.fields")).await?;
        let refused = |message| Error::new(ErrorCode::Rejected, message, msg!("no-transition-hint"));
        let leads_there = |transition: &&Value| text(&transition["to"]["id"]).as_ref() == Some(&status.id);
        let Some(transition) = list(&open_now["transitions"]).iter().find(leads_there) else {
            return Err(refused(msg!(
                "no-transition",
                from = item.status.clone().unwrap_or_default(),
                to = status.label
            )));
        };
        match self
            .client
            .write::<Value>(what, Method::POST, &path, &json!({ "transition": { "id": transition["id"] } }))
            .await
        {
            Err(failure) if failure.is(400) => {
                let screen = transition["fields"].as_object().into_iter().flat_map(|fields| fields.values());
                let required: Vec<_> =
                    screen.filter(|field| field["required"] == true).filter_map(|field| text(&field["name"])).collect();
                let message = msg!("jira-transition-needs-fields", status = status.label, fields = required);
                Err(if required.is_empty() { failure.into() } else { refused(message) })
            }
            sent => Ok(sent.map(drop)?),
        }
    }

    async fn download(&self, file: &RemoteFile, most: u64) -> Result<Option<Vec<u8>>> {
        // A token with scopes works only at the API's own address.
        let in_api = format!("{}/attachment/content/{}", self.client.connection().api_url, encoded(&file.id));
        self.client.download(if is_cloud(&self.client) { &in_api } else { &file.address }, Token::OnSite, most).await
    }
}
