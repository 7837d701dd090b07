//! Answers, with every field that GitHub's OpenAPI description requires.

use super::hub::{Account, Ci, Comment, Hub, Issue, Pull, Review};
use super::routes::Answer;
use super::{MAINTAINER, REPOSITORY_ID};
use chrono::{DateTime, TimeDelta, Utc};
use serde_json::{Value, json};
use std::hash::{DefaultHasher, Hash, Hasher};

const LONG_AGO: DateTime<Utc> = DateTime::UNIX_EPOCH;

/// Fills in the fields that have no meaning here, given as lists of names.
trait Padded {
    fn pad(self, names: &str, value: impl Into<Value>) -> Value;
    fn links(self, hub: &Hub, names: &str) -> Value;
    fn with(self, more: Value) -> Value;
}

impl Padded for Value {
    fn pad(mut self, names: &str, value: impl Into<Value>) -> Value {
        let value = value.into();
        names.split_whitespace().for_each(|name| self[name] = value.clone());
        self
    }

    fn links(self, hub: &Hub, names: &str) -> Value {
        let names: String = names.split_whitespace().map(|name| format!(" {name}_url")).collect();
        self.pad(&format!("url{names}"), hub.api())
    }

    fn with(self, more: Value) -> Value {
        crate::wire::merged(self, more)
    }
}

fn node(id: u64, at: DateTime<Utc>) -> Value {
    json!({ "id": id, "node_id": format!("N{id}"), "created_at": LONG_AGO, "updated_at": at })
}

fn named(name: &str) -> Value {
    let mut hasher = DefaultHasher::new();
    name.to_lowercase().hash(&mut hasher);
    node(hasher.finish() >> 24, LONG_AGO).with(json!({ "description": "" }))
}

fn hrefs(hub: &Hub, names: &str) -> Value {
    json!({}).pad(names, json!({ "href": hub.api() }))
}

pub fn user(hub: &Hub, account: Account) -> Value {
    json!({
        "id": account.id, "node_id": account.login, "login": account.login, "type": "User", "site_admin": false,
        "html_url": format!("{}/{}", hub.site, account.login), "gravatar_id": null,
    })
    .links(hub, "avatar events followers following gists organizations received_events repos starred subscriptions")
}

pub fn profile(hub: &Hub, account: Account) -> Value {
    (user(hub, account).with(json!({ "user_view_type": "public", "created_at": LONG_AGO, "updated_at": LONG_AGO })))
        .pad("bio blog company email hireable location name", ())
        .pad("followers following public_gists public_repos", 0)
}

/// Only the repository's own route tells the viewer's permissions.
pub fn repository(hub: &Hub, viewer: Option<Account>) -> Value {
    let settings = &hub.settings;
    let mut repository = node(REPOSITORY_ID, LONG_AGO).with(json!({
        "name": hub.name().split('/').next_back(), "full_name": hub.name(), "owner": user(hub, MAINTAINER),
        "html_url": hub.page(), "clone_url": format!("{}.git", hub.page()), "default_branch": "main",
        "private": settings.private, "archived": settings.archived, "allow_merge_commit": !settings.squash_only,
        "pushed_at": LONG_AGO + TimeDelta::seconds(hub.pushes as i64),
    }));
    if let Some(viewer) = viewer {
        repository["permissions"] = json!({ "admin": false, "push": viewer.writes, "pull": true });
    }
    let links = "archive assignees blobs branches collaborators comments commits compare contents contributors deployments \
        downloads events forks git_commits git_refs git_tags hooks issue_comment issue_events issues keys labels languages \
        merges milestones notifications pulls releases stargazers statuses subscribers subscription tags teams trees git ssh svn";
    let counts = "forks forks_count open_issues open_issues_count size stargazers_count watchers watchers_count \
        network_count subscribers_count";
    (repository.links(hub, links).pad(counts, 0))
        .pad("description homepage language mirror_url license", ())
        .pad("fork disabled has_projects has_wiki has_pages has_discussions has_downloads", false)
        .pad("has_issues allow_squash_merge", true)
}

pub fn label(hub: &Hub, name: &str) -> Value {
    named(name)
        .with(json!({ "name": name, "color": "ededed", "default": false }))
        .links(hub, "")
        .pad("archived_at archived_by", ())
}

pub fn milestone(hub: &Hub, title: &str) -> Value {
    (named(title).with(json!({ "title": title, "state": "open" })).links(hub, "labels html"))
        .pad("number open_issues closed_issues", 1)
        .pad("creator due_on closed_at", ())
}

pub fn issue_type(name: &str) -> Value {
    named(name).pad("name", name)
}

pub fn issue(hub: &Hub, issue: &Issue) -> Value {
    let shown = topic(hub, issue).with(json!({
        "type": issue.kind.as_deref().map(issue_type), "state_reason": issue.closed, "comments": issue.comments.len(),
    }));
    let shown = shown.links(hub, "comments events labels repository");
    match issue.pull {
        Some(_) => shown.pad("pull_request", json!({}).links(hub, "diff html patch")),
        None => shown,
    }
}

/// What issues and pull requests have in common.
fn topic(hub: &Hub, issue: &Issue) -> Value {
    let kind = if issue.pull.is_some() { "pull" } else { "issues" };
    node(issue.id(), issue.updated_at).with(json!({
        "number": issue.number, "title": issue.title, "body": Some(&issue.body).filter(|body| !body.is_empty()),
        "html_url": format!("{}/{kind}/{}", hub.page(), issue.number), "user": user(hub, issue.author),
        "state": if issue.closed.is_some() { "closed" } else { "open" }, "locked": false,
        "closed_at": issue.closed.as_ref().map(|_| issue.updated_at), "author_association": "CONTRIBUTOR",
        "labels": issue.labels.iter().map(|name| label(hub, name)).collect::<Vec<_>>(),
        "assignees": issue.assignees.iter().map(|account| user(hub, *account)).collect::<Vec<_>>(), "assignee": null,
        "milestone": issue.milestone.as_ref().map(|title| milestone(hub, title)),
    }))
}

pub fn comment(hub: &Hub, comment: &Comment) -> Value {
    let said = json!({ "body": comment.body, "user": user(hub, comment.author), "created_at": comment.at });
    node(comment.id, comment.at).with(said).links(hub, "html issue")
}

pub fn pull(hub: &Hub, issue: &Issue, pull: &Pull) -> Value {
    let tip = |branch: &str, commit: &str, id: u64| {
        let repository = repository(hub, None).pad("id", id);
        json!({ "label": branch, "ref": branch, "sha": commit, "repo": repository, "user": user(hub, MAINTAINER) })
    };
    let shown = topic(hub, issue).with(json!({
        "head": tip(&pull.head, &pull.head_commit, REPOSITORY_ID + u64::from(pull.from_fork)),
        "base": tip(&pull.base, &pull.base_commit, REPOSITORY_ID),
        "merged_at": pull.merged.as_ref().map(|_| issue.updated_at), "merge_commit_sha": null, "auto_merge": null,
        "_links": hrefs(hub, "comments commits statuses html issue review_comments review_comment self"),
    }));
    shown.links(hub, "comments commits diff issue patch review_comment review_comments statuses")
}

pub fn whole_pull(hub: &Hub, issue: &Issue, of: &Pull) -> Value {
    let merging = json!({
        "merged": of.merged.is_some(), "mergeable": issue.closed.is_none().then_some(!of.conflicts), "merged_by": null,
        "mergeable_state": if of.conflicts { "dirty" } else { "clean" }, "maintainer_can_modify": false,
    });
    pull(hub, issue, of).with(merging).pad("additions changed_files comments commits deletions review_comments", 1)
}

pub fn review(hub: &Hub, review: &Review) -> Value {
    let shown = node(review.id, review.at).links(hub, "html pull_request").with(json!({
        "user": user(hub, review.author), "body": review.body, "state": review.state, "commit_id": review.commit,
        "author_association": "CONTRIBUTOR", "_links": hrefs(hub, "self html pull_request"),
    }));
    if review.state == "PENDING" { shown } else { shown.with(json!({ "submitted_at": review.at })) }
}

pub fn review_comments(hub: &Hub, of: &Review) -> Vec<Value> {
    let shown = |(path, line, body): &(String, u32, String)| {
        review(hub, of).with(json!({
            "pull_request_review_id": of.id, "path": path, "line": line, "original_line": line, "side": "RIGHT",
            "body": body, "diff_hunk": "", "original_commit_id": of.commit,
        }))
    };
    of.comments.iter().map(shown).collect()
}

/// `list` is `check_runs` or `workflow_runs`.
pub fn runs(hub: &Hub, list: &str, commit: &str, ci: Option<&Ci>) -> Answer {
    let outcomes = match ci {
        Some(Ci::Running) => vec![(1, None, None)],
        Some(Ci::Passes) => vec![(1, Some("success"), None)],
        Some(Ci::Fails(summary)) => vec![(1, Some("failure"), Some(summary))],
        Some(Ci::Runs(runs)) => runs.iter().map(|&(workflow, conclusion)| (workflow, Some(conclusion), None)).collect(),
        Some(Ci::Status(_)) | None => Vec::new(),
    };
    let runs = outcomes.into_iter().zip(1..).map(|((workflow, conclusion, summary), id): (_, u32)| {
        let status = if conclusion.is_some() { "completed" } else { "in_progress" };
        let run = named("tests").links(hub, "html").with(json!({
            "id": id, "name": "tests", "head_sha": commit, "status": status, "conclusion": conclusion, "pull_requests": [],
        }));
        if list == "check_runs" {
            let output =
                json!({ "summary": summary, "annotations_count": 0 }).links(hub, "annotations").pad("title text", ());
            (run.pad("output", output).pad("details_url started_at completed_at external_id app", ()))
                .pad("check_suite", json!({ "id": 100 + id }))
        } else {
            (run.links(hub, "jobs logs check_suite cancel rerun artifacts workflow").pad("head_branch head_commit", ()))
                .with(json!({ "run_number": id, "workflow_id": workflow, "check_suite_id": 100 + id }))
                .pad("display_title event path", "tests")
                .pad("repository head_repository", repository(hub, None))
        }
    });
    let runs: Vec<_> = runs.collect();
    Answer::new(200, json!({ "total_count": runs.len(), list: runs }))
}

/// With no status at all, the state is `pending`.
pub fn combined_status(hub: &Hub, commit: &str, ci: Option<&Ci>) -> Value {
    let state = if let Some(Ci::Status(state)) = ci { Some(*state) } else { None };
    let status = state.map(|state| {
        named("build")
            .with(json!({ "state": state, "context": "build" }))
            .links(hub, "target avatar")
            .pad("description", ())
    });
    json!({
        "state": state.unwrap_or("pending"), "sha": commit, "total_count": status.iter().len(), "statuses": status.as_slice(),
        "repository": repository(hub, None).pad("pushed_at", ()),
    })
    .links(hub, "commit")
}
