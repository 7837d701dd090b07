//! Sentry's web API, as a self-hosted site serves it.

use super::project::{Author, Issue, ORGANIZATION_ID, PROJECT_ID, Project};
use super::{TOKEN, event, json};
use crate::wire::{Reply, Request, ago, json_reply, reply, with_header};
use chrono::{TimeDelta, Utc};
use serde_json::{Value, json};
use std::cmp::Reverse;

/// A status and a body.
type Refusal = (u16, Value);
type Answer = Result<Reply, Refusal>;
type Condition = Box<dyn Fn(&Issue) -> bool>;

pub fn answer(project: &mut Project, request: &Request) -> Reply {
    let Some(path) = request.path.strip_prefix("/api/0/") else {
        return reply(200, "text/html", "<html><title>Sentry</title></html>");
    };
    project.request_count += 1;
    let answer = match (path.strip_suffix('/'), request.header("authorization")) {
        (None, _) if !path.is_empty() => Err(error(404, "Route not found, did you forget a trailing slash?")),
        (_, None) => Err(error(401, "Authentication credentials were not provided.")),
        (_, Some(given)) if given.strip_prefix("Bearer ") != Some(TOKEN) => Err(error(401, "Invalid token")),
        _ if project.token_expired => Err(error(401, "Token expired")),
        (path, _) => api(project, request, &path.unwrap_or_default().split('/').collect::<Vec<_>>()),
    };
    let reply = answer.unwrap_or_else(|(status, body)| json_reply(status, &body));
    let reply = with_header(with_header(reply, "x-sentry-rate-limit-limit", 40), "x-sentry-rate-limit-remaining", 39);
    with_header(reply, "x-sentry-rate-limit-reset", Utc::now().timestamp() + 1)
}

fn api(project: &mut Project, request: &Request, route: &[&str]) -> Answer {
    let is_ours = |id: &str| id == "shop" || id.parse() == Ok(PROJECT_ID);
    match (request.method.as_str(), route) {
        ("GET", [""]) => ok(json!({
            "version": "0", "user": json::user(Author::Developer),
            "auth": { "scopes": ["event:read", "event:write", "org:read", "project:read"] },
        })),
        ("GET", ["organizations"]) => page(project, request, &[project.url.as_str()], |url| json::organization(url)),
        (_, ["organizations" | "projects", slug, ..]) if !["acme", ORGANIZATION_ID].contains(slug) => Err(not_found()),
        ("GET", ["organizations", _]) => ok(json::organization(&project.url)),
        ("GET", ["projects", _, id]) if is_ours(id) => ok(json::project(&project.url)),
        ("GET", ["organizations", _, "issues"]) => list_issues(project, request),
        (method @ ("PUT" | "DELETE"), ["organizations", _, "issues"] | ["projects", _, _, "issues"]) => {
            project.bulk_changes.push(format!("{method} {}", request.path));
            Err(error(400, "This fake refuses bulk changes."))
        }
        (_, ["organizations", _, "issues", id, rest @ ..]) => issue_route(project, request, id, rest),
        _ => Err(not_found()),
    }
}

fn issue_route(project: &mut Project, request: &Request, id: &str, route: &[&str]) -> Answer {
    let issue = &project.issues[&project.find(id).ok_or_else(not_found)?];
    let posted = || request.json().ok_or_else(|| error(400, "JSON parse error"));
    match (request.method.as_str(), route) {
        ("GET", []) => ok(json::issue(&project.url, issue)),
        ("PUT", []) => {
            let status = match posted()?["status"].as_str() {
                Some("resolved" | "resolvedInNextRelease") => "resolved",
                Some("unresolved") => "unresolved",
                Some("ignored" | "muted") => "ignored",
                Some(_) | None => return Err((400, json!({ "status": ["This is not a valid choice."] }))),
            };
            let site = project.url.clone();
            let issue = project.issue(id);
            issue.set_status(status);
            ok(json::issue(&site, issue))
        }
        ("GET", ["events", "latest" | "recommended"]) if issue.events_expired => Err(error(404, "Event not found")),
        ("GET", ["events", "latest" | "recommended"]) => ok(event::latest(issue)),
        ("GET", ["notes" | "comments"]) => {
            page(project, request, &issue.notes.iter().rev().collect::<Vec<_>>(), |note| json::note(note))
        }
        ("POST", ["notes" | "comments"]) => {
            let posted = posted()?;
            let text = posted["text"].as_str().map(str::trim).filter(|text| !text.is_empty());
            let text = text.ok_or_else(|| (400, json!({ "text": ["This field is required."] })))?;
            let mut recent = issue.notes.iter().filter(|note| Utc::now() - note.created < TimeDelta::hours(1));
            if recent.any(|note| note.author == Author::Developer && note.text == text) {
                return Err(error(400, "You have already posted that comment."));
            }
            Ok(json_reply(201, &json::note(project.add_note(id, Author::Developer, text))))
        }
        _ => Err(not_found()),
    }
}

fn list_issues(project: &Project, request: &Request) -> Answer {
    const KNOWN: [&str; 9] =
        ["project", "query", "sort", "limit", "statsPeriod", "group", "cursor", "environment", "collapse"];
    if let Some((name, _)) = request.query.iter().find(|(name, _)| !KNOWN.contains(&name.as_str())) {
        return Err(error(400, &format!("Unknown parameter {name}.")));
    }
    for id in request.parameters("project") {
        match id.parse::<i64>() {
            Ok(id) if id == -1 || id == PROJECT_ID as i64 => {}
            Ok(_) => return Err(error(403, "You do not have permission to perform this action.")),
            Err(_) => return Err(error(400, "Invalid project parameter. Values must be numbers.")),
        }
    }
    let start =
        ago(request.parameter("statsPeriod").unwrap_or("90d")).ok_or_else(|| error(400, "Invalid statsPeriod"))?;
    // Asking for issues by id ignores the query, and gives no pages.
    let ids: Result<Vec<u64>, _> = request.parameters("group").into_iter().map(str::parse).collect();
    let ids = ids.map_err(|_| error(400, "Group ids must be integers"))?;
    if !ids.is_empty() {
        return ok(ids
            .iter()
            .filter_map(|id| project.issues.get(id))
            .map(|it| json::issue(&project.url, it))
            .collect());
    }
    let terms = request.parameter("query").unwrap_or("is:unresolved").split_whitespace();
    let conditions: Option<Vec<_>> = terms.map(condition).collect();
    let conditions = conditions.ok_or_else(|| error(400, "Error parsing search query"))?;
    let is_seen_there = request.parameters("environment").iter().all(|name| *name == "production");
    let matches = |issue: &&Issue| is_seen_there && issue.last_seen >= start && conditions.iter().all(|it| it(issue));
    let mut found: Vec<_> = project.issues.values().rev().filter(matches).collect();
    match request.parameter("sort").unwrap_or("date") {
        "date" => found.sort_by_key(|issue| Reverse(issue.last_seen)),
        "new" => found.sort_by_key(|issue| Reverse(issue.first_seen)),
        "freq" => found.sort_by_key(|issue| Reverse(issue.count)),
        other => return Err(error(400, &format!("Sort key '{other}' not supported."))),
    }
    page(project, request, &found, |issue| json::issue(&project.url, issue))
}

fn condition(term: &str) -> Option<Condition> {
    let (key, value) = term.split_once(':')?;
    let (since, value) = (value.strip_prefix('-').and_then(ago), value.to_owned());
    Some(match (key, value.as_str(), since) {
        ("is", "unresolved" | "resolved" | "ignored", _) => Box::new(move |issue| issue.status == value),
        ("is", "new" | "ongoing" | "regressed", _) => Box::new(move |issue| issue.substatus == Some(&value)),
        ("level", ..) => Box::new(move |issue| issue.level == value),
        ("issue.category", ..) => Box::new(move |_| value == "error"),
        ("lastSeen", _, Some(since)) => Box::new(move |issue| issue.last_seen >= since),
        ("firstSeen", _, Some(since)) => Box::new(move |issue| issue.first_seen >= since),
        _ => return None,
    })
}

/// One page of `all`. It always links to a next page, and only `results` says whether that one has anything.
fn page<T>(project: &Project, request: &Request, all: &[T], show: impl Fn(&T) -> Value) -> Answer {
    let size = request.parameter("limit").or(request.parameter("per_page")).map_or(Some(100), |it| it.parse().ok());
    let size: usize = size.filter(|size| (1..=100).contains(size)).ok_or_else(|| error(400, "Invalid limit."))?;
    let start = request.parameter("cursor").map_or(Some(0), |cursor| cursor.split(':').nth(1)?.parse::<u32>().ok());
    let start = start.ok_or_else(|| error(400, "Invalid cursor parameter."))? as usize;
    let link = |relation: &str, cursor: String, has_results: bool| {
        let mut query = url::form_urlencoded::Serializer::new(String::new());
        query.extend_pairs(request.query.iter().filter(|(name, _)| name != "cursor")).append_pair("cursor", &cursor);
        let address = format!("{}{}?{}", project.url, request.path, query.finish());
        format!("<{address}>; rel=\"{relation}\"; results=\"{has_results}\"; cursor=\"{cursor}\"")
    };
    let previous = link("previous", format!("0:{}:1", start.saturating_sub(size)), start > 0);
    let next = link("next", format!("0:{}:0", start + size), start + size < all.len());
    let reply = json_reply(200, &all.iter().skip(start).take(size).map(show).collect());
    Ok(with_header(reply, "link", format!("{previous}, {next}")))
}

fn ok(body: Value) -> Answer {
    Ok(json_reply(200, &body))
}

fn error(status: u16, detail: &str) -> Refusal {
    (status, json!({ "detail": detail }))
}

fn not_found() -> Refusal {
    error(404, "The requested resource does not exist")
}
