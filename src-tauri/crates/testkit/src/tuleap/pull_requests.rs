//! The REST routes of the git and pull request plugins.

use super::api::{Parameters, not_found};
use super::gate::error;
use super::git::{Entry, EntryKind, Hosting, PATH, Pull, REPOSITORY, Status};
use super::site::Shared;
use super::{LOGIN, sample, services};
use crate::services::Person;
use crate::wire::escape;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::{Value, json};

pub fn routes() -> Router<Shared> {
    Router::new()
        .route("/projects/{id}/git", get(repositories))
        .route("/git/{id}/pull_requests", get(list))
        .route("/pull_requests", post(create))
        .route("/pull_requests/{id}", get(show).patch(change))
        .route("/pull_requests/{id}/comments", post(add_comment))
        .route("/pull_requests/{id}/timeline", get(timeline))
        .route("/pull_requests/{id}/reviewers", get(reviewers).put(set_reviewers))
}

fn bad_request(detail: &str) -> Response {
    error(StatusCode::BAD_REQUEST, detail)
}

fn forbidden() -> Response {
    error(StatusCode::FORBIDDEN, "User is not able to WRITE the git repository")
}

/// Calls `answer` with a copy of the pull request, or answers 404.
fn with_pull(site: &Shared, id: u32, answer: impl FnOnce(&mut Hosting, Pull) -> Response) -> Response {
    let mut site = site.lock();
    let Some(git) = &mut site.git else { return not_found() };
    git.pulls.get(&id).cloned().map_or_else(not_found, |pull| answer(git, pull))
}

/// Ours comes last, past the first page of the largest size, and after others whose names end like its name.
async fn repositories(State(site): State<Shared>, Path(id): Path<u32>, Query(query): Query<Parameters>) -> Response {
    let site = site.lock();
    let Some(git) = site.git.as_ref().filter(|_| id == sample::PROJECT) else { return not_found() };
    let others =
        (1..=50).map(|number| format!("library-{number:02}")).chain(["old/shop", "workshop"].map(String::from));
    let repository = |(name, id): (String, u32)| {
        json!({
            "id": id, "uri": format!("git/{id}"), "path": format!("billing/{name}.git"), "description": "",
            "html_url": format!("/plugins/git/billing/{name}"), "name": name,
            "default_branch": git.bare.tip("main").map(|_| "main"),
        })
    };
    let all: Vec<_> = others.zip(100..).chain([("shop".to_owned(), REPOSITORY)]).collect();
    let shown = |page: &[(String, u32)]| page.iter().cloned().map(repository).collect::<Vec<_>>();
    query.page((10, 50), &all, |page| json!({"repositories": shown(page)}))
}

async fn list(State(site): State<Shared>, Path(id): Path<u32>, Query(parameters): Query<Parameters>) -> Response {
    let (site, criteria) = (site.lock(), parameters.criteria());
    let Some(git) = site.git.as_ref().filter(|_| id == REPOSITORY) else { return not_found() };
    let wants_open = match criteria["status"].as_str() {
        None => None,
        Some("open") => Some(true),
        Some("closed") => Some(false),
        Some(_) => return bad_request("The status must be open or closed"),
    };
    let is_wanted = |pull: &&Pull| {
        let targets = criteria["target_branches"].as_array().filter(|targets| !targets.is_empty());
        wants_open.is_none_or(|open| open == (pull.status == Status::Review))
            && targets.is_none_or(|targets| targets.iter().any(|target| target["name"] == pull.target))
    };
    collection(&parameters, 50, git.pulls.values().rev().filter(is_wanted).map(|pull| summary(git, pull)).collect())
}

fn collection(parameters: &Parameters, default_limit: usize, all: Vec<Value>) -> Response {
    parameters.page((default_limit, 50), &all, |page| json!({"collection": page, "total_size": all.len()}))
}

async fn create(State(site): State<Shared>, Json(body): Json<Value>) -> Response {
    let mut site = site.lock();
    let (Some(source), Some(target)) = (body["branch_src"].as_str(), body["branch_dest"].as_str()) else {
        return bad_request("`branch_src` and `branch_dest` are required");
    };
    let is_ours = body["repository_id"] == REPOSITORY && body["repository_dest_id"] == REPOSITORY;
    let Some(git) = site.git.as_mut().filter(|_| is_ours) else { return not_found() };
    let (Some(head), Some(_)) = (git.bare.tip(source), git.bare.tip(target)) else {
        let missing = if git.bare.tip(source).is_none() { source } else { target };
        return bad_request(&format!("Branch {missing} not found"));
    };
    if source == target {
        return bad_request("The source and the destination are the same branch");
    }
    // An abandoned or merged request counts too. An open one with an older head does not.
    if git.pulls.values().any(|pull| pull.source == source && pull.target == target && pull.head == head) {
        return bad_request("A pull request for these branches already exists");
    }
    let id = git.open(source, target, head);
    (StatusCode::CREATED, Json(json!({"id": id, "uri": format!("pull_requests/{id}")}))).into_response()
}

async fn show(State(site): State<Shared>, Path(id): Path<u32>) -> Response {
    with_pull(&site, id, |git, _| whole(git, id))
}

async fn change(State(site): State<Shared>, Path(id): Path<u32>, Json(body): Json<Value>) -> Response {
    with_pull(&site, id, |git, pull| match body["status"].as_str() {
        // Texts in the same call are ignored.
        Some(status) => change_status(git, &pull, status),
        None if body["title"].as_str().is_some_and(|title| title.trim().is_empty()) => {
            bad_request("Title cannot be empty")
        }
        None => {
            let Pull { title, description, format, .. } = git.pull_mut(id);
            for (name, stored) in [("title", title), ("description", description), ("description_format", format)] {
                if let Some(text) = body[name].as_str() {
                    text.clone_into(stored);
                }
            }
            whole(git, id)
        }
    })
}

fn change_status(git: &mut Hosting, pull: &Pull, status: &str) -> Response {
    match (status, pull.status) {
        ("merge", _) if git.protected.contains(&pull.target) => return forbidden(),
        ("merge", Status::Merged) | ("abandon", Status::Abandoned) | ("review", Status::Review) => {}
        ("merge", Status::Review) => {
            if let Some(files) = git.push_during_merge.take() {
                let files: Vec<_> = files.iter().map(|(path, content)| (path.as_str(), content.as_str())).collect();
                git.push(services::login(Person::Teammate), &pull.source, &files);
            }
            if git.merge(pull.id, LOGIN).is_none() {
                return bad_request("This Pull Request cannot be merged: Automatic merge failed; fix conflicts");
            }
        }
        ("abandon", Status::Review) => git.set_status(pull.id, LOGIN, Status::Abandoned),
        ("review", Status::Abandoned) => {
            git.set_status(pull.id, LOGIN, Status::Review);
            git.follow_branches(LOGIN);
        }
        ("merge", Status::Abandoned) => return bad_request("This pull request has already been abandoned"),
        ("abandon" | "review", Status::Merged) => return bad_request("This pull request has already been merged"),
        _ => return bad_request("Cannot deal with provided status"),
    }
    whole(git, pull.id)
}

async fn add_comment(State(site): State<Shared>, Path(id): Path<u32>, Json(body): Json<Value>) -> Response {
    let Some(text) = body["content"].as_str() else { return bad_request("`content` is required") };
    with_pull(&site, id, |git, _| {
        let entry = git.add_entry(id, LOGIN, EntryKind::Comment(text.to_owned()));
        (StatusCode::CREATED, Json(timeline_entry(&entry))).into_response()
    })
}

async fn timeline(State(site): State<Shared>, Path(id): Path<u32>, Query(parameters): Query<Parameters>) -> Response {
    with_pull(&site, id, |_, pull| collection(&parameters, 10, pull.timeline.iter().map(timeline_entry).collect()))
}

async fn reviewers(State(site): State<Shared>, Path(id): Path<u32>) -> Response {
    with_pull(&site, id, |_, pull| Json(json!({"users": users(&pull.reviewers)})).into_response())
}

/// Replaces the whole list.
async fn set_reviewers(State(site): State<Shared>, Path(id): Path<u32>, Json(body): Json<Value>) -> Response {
    let login = |given: &Value| {
        let found = sample::USERS.iter().find(|(id, login, _)| given["id"] == *id || given["username"] == *login);
        found.map(|user| user.1)
    };
    let logins = body["users"].as_array().and_then(|users| users.iter().map(login).collect::<Option<Vec<_>>>());
    with_pull(&site, id, |git, pull| match logins {
        _ if git.protected.contains(&pull.target) => forbidden(),
        None => bad_request("A user does not exist"),
        Some(logins) => {
            git.pull_mut(id).reviewers = logins;
            StatusCode::NO_CONTENT.into_response()
        }
    })
}

fn users(logins: &[&str]) -> Value {
    logins.iter().map(|login| sample::user(login)).collect()
}

/// An item of a list, which has no raw text, merge status or build status.
fn summary(git: &Hosting, pull: &Pull) -> Value {
    let repository = json!({
        "id": REPOSITORY, "uri": format!("git/{REPOSITORY}"), "name": PATH.trim_end_matches(".git").rsplit('/').next(),
        "project": sample::project(), "clone_http_url": git.clone_url, "clone_ssh_url": null,
    });
    let status = match pull.status {
        Status::Review => "review",
        Status::Merged => "merge",
        Status::Abandoned => "abandon",
    };
    let creator = sample::user(LOGIN);
    json!({
        "id": pull.id, "uri": format!("pull_requests/{}", pull.id), "title": escape(&pull.title), "status": status,
        "repository": repository, "repository_dest": repository, "user_id": creator["id"], "creator": creator,
        "branch_src": pull.source, "branch_dest": pull.target, "head": {"id": pull.head},
        "creation_date": sample::date(Some(pull.created)), "reviewers": users(&pull.reviewers),
    })
}

fn whole(git: &Hosting, id: u32) -> Response {
    let pull = &git.pulls[&id];
    let mut shown = summary(git, pull);
    let details = [
        ("raw_title", json!(pull.title)),
        ("description", json!(escape(&pull.description))),
        ("raw_description", json!(pull.description)),
        ("description_format", json!(pull.format)),
        ("reference_src", json!(pull.head)),
        ("reference_dest", json!(pull.target_commit)),
        ("head_reference", json!(format!("refs/tlpr/{id}/head"))),
        ("merge_status", json!(pull.merge_status)),
        ("last_build_status", json!(git.builds.get(&pull.head).unwrap_or(&"unknown"))),
        ("user_can_merge", json!(!git.protected.contains(&pull.target))),
    ];
    details.into_iter().for_each(|(name, value)| shown[name] = value);
    Json(shown).into_response()
}

fn timeline_entry(entry: &Entry) -> Value {
    let comment = |kind: &str, text: &str| {
        json!({
            "id": entry.id, "type": kind, "content": escape(text), "raw_content": text, "format": "commonmark",
            "parent_id": 0,
        })
    };
    let mut shown = match &entry.kind {
        EntryKind::Comment(text) => comment("comment", text),
        EntryKind::InlineComment { path, text } => {
            let mut shown = comment("inline-comment", text);
            (shown["file_path"], shown["unidiff_offset"], shown["position"]) = (json!(path), json!(1), json!("right"));
            shown
        }
        // An event is not a comment, so a client must not count on its having an id or a text.
        EntryKind::Event(event) => json!({"type": "timeline-event", "event_type": event}),
    };
    (shown["user"], shown["post_date"]) = (sample::user(entry.author), json!(sample::date(Some(entry.at))));
    shown
}
