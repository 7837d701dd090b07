//! A git repository on Tuleap, and its pull requests.

use super::Site;
use super::json::{choice, list, number, text, time};
use crate::error::{Error, Result};
use crate::message::{Message, msg};
use crate::model::{Choice, Ci, CommitId, LineComment, PullStatus};
use crate::services::http::{Answered, Client, ListBudget};
use crate::services::{Comment, Forge, ForgeDetails, MergeAnswer, Pull, failed_job};
use async_trait::async_trait;
use reqwest::Method;
use serde_json::{Value, json};
use tokio::sync::OnceCell;

const PAGE: usize = 50;

pub struct GitRepository {
    site: Site,
    id: u32,
    project: u32,
    details: ForgeDetails,
    members: OnceCell<Vec<Choice>>,
}

impl GitRepository {
    /// `path` is the project's short name, then the repository's name, which may have slashes of its own.
    pub async fn open(site: Site, path: &str) -> Result<Self> {
        let (identity, what) = (site.identify().await?, msg!("item-repository", name = path));
        let missing = || Error::not_found(what.clone()).with_hint(msg!("tuleap-not-shown-hint"));
        let query = [("query", json!({ "shortname": path.split('/').next() }).to_string())];
        let project = number(&site.get(&what, "projects", &query).await?.body[0]["id"]).ok_or_else(missing)?;
        // The list has no address to clone from.
        let is_it = |found: &Value| {
            text(&found["path"])
                .is_some_and(|it| it.eq_ignore_ascii_case(&format!("{path}.git")))
                .then(|| found.clone())
        };
        let found = site.get_all(&what, &format!("projects/{project}/git"), &[], PAGE, site.budget(), is_it).await?;
        let found = found.first().ok_or_else(missing)?;
        let id: u32 = number(&found["id"]).ok_or_else(missing)?;
        let details = ForgeDetails {
            key: format!("git-{id}"),
            name: path.to_owned(),
            default_branch: text(&found["default_branch"]).unwrap_or_default().into(),
            is_public: false,
            is_archived: false,
            // Tuleap has rights by branch, and only a push shows them.
            can_push: true,
            account: Choice::new(identity.user_id, &identity.login),
            git_username: identity.login,
        };
        Ok(Self { site, id, project, details, members: OnceCell::new() })
    }

    async fn read(&self, number: u32) -> Result<Value> {
        Ok(self.site.get(&item(number), &format!("pull_requests/{number}"), &[]).await?.body)
    }

    async fn patch(&self, number: u32, change: Value) -> Answered<()> {
        self.site.change(&item(number), Method::PATCH, &format!("pull_requests/{number}"), &change).await.map(drop)
    }

    /// Lists all the open pull requests, and the newest closed ones. Their items lack their texts and their state.
    async fn listed(&self, base: Option<&str>) -> Result<Vec<Value>> {
        let (site, what, path) = (&self.site, msg!("item-pull-requests"), format!("git/{}/pull_requests", self.id));
        let query = |status: &str| {
            let mut criteria = json!({ "status": status });
            base.inspect(|name| criteria["target_branches"] = json!([{ "name": name }]));
            ("query", criteria.to_string())
        };
        let open = site.get_all(&what, &path, &[query("open")], PAGE, site.budget(), |it| Some(it.clone())).await?;
        let closed = site.get(&what, &path, &[query("closed"), ("limit", PAGE.to_string())]).await?.body;
        Ok([list(&closed["collection"]), &open].concat())
    }

    fn to_pull(&self, pull: &Value) -> Option<Pull> {
        let id: u32 = number(&pull["id"])?;
        let page =
            format!("action=pull-requests&repo_id={}&group_id={}#/pull-requests/{id}/overview", self.id, self.project);
        Some(Pull {
            number: id,
            url: format!("{}/plugins/git/?{page}", self.site.url()),
            title: text(&pull["raw_title"]).unwrap_or_default(),
            body: text(&pull["raw_description"]).unwrap_or_default(),
            author: choice(&pull["creator"]),
            status: match pull["status"].as_str()? {
                "merge" => PullStatus::Merged,
                "abandon" => PullStatus::Closed,
                _ => PullStatus::Open,
            },
            head: text(&pull["head"]["id"]).or_else(|| text(&pull["reference_src"]))?.into(),
            head_branch: text(&pull["branch_src"])?.into(),
            base_branch: text(&pull["branch_dest"])?.into(),
            is_from_fork: number(&pull["repository"]["id"]).is_some_and(|source: u32| source != self.id),
            conflicts: pull["merge_status"].as_str().filter(|it| !it.starts_with("unknown")).map(|it| it == "conflict"),
            updated_at: None,
        })
    }
}

#[async_trait]
impl Forge for GitRepository {
    fn client(&self) -> &Client {
        &self.site.client
    }

    fn details(&self) -> &ForgeDetails {
        &self.details
    }

    fn pull_ref(&self, number: u32) -> String {
        format!("refs/tlpr/{number}/head")
    }

    /// Tuleap doesn't say who may push, so the project's members stand for them.
    async fn can_write(&self, user: &Choice) -> Result<bool> {
        let (site, what, path) = (&self.site, msg!("item-user-list"), format!("user_groups/{}_3/users", self.project));
        let members = self.members.get_or_try_init(|| site.get_all(&what, &path, &[], PAGE, site.budget(), choice));
        Ok(user.id == self.details.account.id || members.await?.iter().any(|member| member.id == user.id))
    }

    async fn pull(&self, number: u32) -> Answered<Pull> {
        Ok(self.to_pull(&self.read(number).await?).ok_or_else(|| self.site.not_tuleap())?)
    }

    async fn pulls(&self, head: Option<&str>, base: Option<&str>) -> Answered<Vec<Pull>> {
        let mut pulls = Vec::new();
        for found in
            self.listed(base).await?.iter().filter(|found| head.is_some_and(|head| found["branch_src"] == head))
        {
            pulls.push(self.pull(number(&found["id"]).ok_or_else(|| self.site.not_tuleap())?).await?);
        }
        Ok(pulls)
    }

    /// Tuleap takes the title and the description from the commit, so they are set afterwards.
    async fn create_pull(&self, head: &str, base: &str, title: &str, body: &str) -> Answered<Pull> {
        let new =
            json!({ "repository_id": self.id, "branch_src": head, "repository_dest_id": self.id, "branch_dest": base });
        let id = match self.site.change(&msg!("item-pull-requests"), Method::POST, "pull_requests", &new).await {
            Ok(created) => number(&created["id"]).ok_or_else(|| self.site.not_tuleap())?,
            // An abandoned pull request at the same commit blocks a new one.
            Err(failure) if failure.says("already exists") => {
                let pulls = self.pulls(Some(head), Some(base)).await?;
                let abandoned = pulls.iter().find(|pull| pull.status == PullStatus::Closed).ok_or(failure)?.number;
                self.patch(abandoned, json!({ "status": "review" })).await?;
                abandoned
            }
            Err(failure) => return Err(failure),
        };
        self.patch(id, json!({ "title": title, "description": body, "description_format": "commonmark" })).await?;
        self.pull(id).await
    }

    async fn close_pull(&self, number: u32) -> Answered<()> {
        self.patch(number, json!({ "status": "abandon" })).await
    }

    /// The route replaces the whole list.
    async fn request_review(&self, number: u32, login: &str) -> Answered<()> {
        let path = format!("pull_requests/{number}/reviewers");
        let current = self.site.get(&item(number), &path, &[]).await?.body;
        let mut users: Vec<_> = list(&current["users"]).iter().map(|user| json!({ "id": user["id"] })).collect();
        users.push(json!({ "username": login }));
        self.site.change(&item(number), Method::PUT, &path, &json!({ "users": users })).await.map(drop)
    }

    /// Only the timeline has the comments on lines too.
    async fn pull_comments(&self, number: u32) -> Answered<Vec<Comment>> {
        let (path, budget) = (format!("pull_requests/{number}/timeline"), ListBudget::for_comments(self.site.url()));
        let mut comments = self.site.get_all(&item(number), &path, &[], PAGE, budget, comment).await?;
        comments.sort_by_key(|comment| comment.at);
        Ok(comments)
    }

    async fn comment_on_pull(&self, number: u32, body: &str) -> Answered<()> {
        let (path, comment) =
            (format!("pull_requests/{number}/comments"), json!({ "content": body, "format": "commonmark" }));
        self.site.change(&item(number), Method::POST, &path, &comment).await.map(drop)
    }

    /// Statuses have no names, and Tuleap shows only the last one that was posted.
    async fn ci(&self, pull: &Pull) -> Result<Vec<Ci>> {
        let now = self.read(pull.number).await?;
        Ok(match now["last_build_status"].as_str() {
            _ if now["head"]["id"] != pull.head.as_str() => vec![Ci::Pending],
            Some("success") => vec![Ci::Passed],
            Some("pending") => vec![Ci::Pending],
            Some("fail") => vec![failed_job("The build", "failure", [])],
            _ => Vec::new(),
        })
    }

    async fn has_ci(&self) -> Result<bool> {
        const LOOKED_AT: usize = 3;
        for id in self.listed(None).await?.iter().filter_map(|pull| number(&pull["id"])).take(LOOKED_AT) {
            if self.read(id).await?["last_build_status"] != "unknown" {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Tuleap can't be told which commit to merge, so the head is read just before and just after.
    async fn merge(&self, number: u32, commit: &CommitId) -> Answered<MergeAnswer> {
        if self.pull(number).await?.head != commit {
            return Ok(MergeAnswer::HeadMoved);
        }
        match self.patch(number, json!({ "status": "merge" })).await {
            Err(failure) if failure.is(400) || failure.is(403) => return Ok(MergeAnswer::Refused(failure.said)),
            sent => sent?,
        }
        let merged = self.pull(number).await?.head;
        Ok(if merged == commit { MergeAnswer::Merged(None) } else { MergeAnswer::MergedAnother(merged) })
    }
}

fn item(number: u32) -> Message {
    msg!("item-pull-request", number)
}

/// None for an event, such as a push.
fn comment(entry: &Value) -> Option<Comment> {
    let body = text(&entry["raw_content"])?;
    // A comment's place is an offset in a diff, and not a line of the file.
    let on_file = |path| LineComment {
        path,
        line: None,
        start_line: None,
        old_side: entry["position"] == "left",
        body: body.clone(),
    };
    Some(Comment {
        id: format!("{}-{}", text(&entry["type"])?, text(&entry["id"])?),
        author: choice(&entry["user"])
            .map(|user| Choice { label: text(&entry["user"]["display_name"]).unwrap_or(user.label), ..user }),
        at: time(&entry["post_date"]),
        on_line: text(&entry["file_path"]).map(on_file),
        body,
        ..Comment::default()
    })
}
