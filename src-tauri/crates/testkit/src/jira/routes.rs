//! Jira's REST API. A request with a bad token is not refused: it is served as an anonymous one.

use super::jql::Query;
use super::site::{CUSTOMER, DEVELOPER, DONE, Issue, Jira, STATUSES, TEAMMATE};
use super::{TOKEN, adf, json};
use crate::wire::{Reply, Request, json_reply, reply, with_header};
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use chrono::Utc;
use serde_json::{Value, json};

const LONGEST_TEXT: usize = 32_767;

/// A status and a body.
type Refusal = (u16, Value);
type Answer = Result<Reply, Refusal>;

pub fn answer(jira: &mut Jira, request: &Request) -> Reply {
    let expected = match jira.is_cloud() {
        true => format!("Basic {}", BASE64_STANDARD.encode(format!("{}:{TOKEN}", DEVELOPER.email))),
        false => format!("Bearer {TOKEN}"),
    };
    let authorization = request.header("authorization");
    let logged_in = !jira.token_expired && authorization == Some(&expected);
    let path = if jira.is_cloud() { Some(request.path.as_str()) } else { request.path.strip_prefix("/jira") };
    let segments: Vec<_> = path.unwrap_or_default().split('/').skip(1).collect();
    let answer = match segments.as_slice() {
        ["rest", "api", version, route @ ..] => {
            jira.request_count += 1;
            match (jira.is_cloud(), *version, route) {
                (true, "2" | "3", ["search"]) => {
                    Err(error(410, "The requested API has been removed. Please migrate to /rest/api/3/search/jql."))
                }
                (true, "3", _) | (_, "2", ["serverInfo"]) | (false, "2", _) => api(jira, request, route, logged_in),
                _ => Err(error(404, "No such resource.")),
            }
        }
        ["_edge", "tenant_info"] if jira.is_cloud() => ok(json!({ "cloudId": "0a000000-0000-4000-8000-00000000000a" })),
        ["media", _] if jira.is_cloud() && authorization.is_some() => Ok(reply(400, "text/plain", "Unexpected token")),
        ["media", id] if jira.is_cloud() => file(jira, id),
        ["secure", "attachment", id, _] if !jira.is_cloud() && logged_in => file(jira, id),
        ["secure", ..] | ["browse", _] => Ok(reply(200, "text/html", "<html><title>Log in - Jira</title></html>")),
        _ => Ok(reply(404, "text/html", "<html><title>Oops, you've found a dead link.</title></html>")),
    };
    let reply = answer.unwrap_or_else(|(status, body)| json_reply(status, &body));
    match authorization {
        Some(_) if !logged_in => with_header(reply, "x-seraph-loginreason", "AUTHENTICATED_FAILED"),
        // Data Center sends this while there is quota left.
        Some(_) if !jira.is_cloud() => with_header(with_header(reply, "retry-after", 0), "x-ratelimit-remaining", 99),
        Some(_) | None => reply,
    }
}

fn api(jira: &mut Jira, request: &Request, route: &[&str], logged_in: bool) -> Answer {
    match (request.method.as_str(), route) {
        ("GET", ["myself" | "priority"]) if !logged_in => {
            Ok(reply(401, "text/plain", "Client must be authenticated to access this resource."))
        }
        ("GET", ["myself"]) => ok(json::user(jira, DEVELOPER)),
        ("GET", ["priority"]) => {
            let priority = |(name, id): (&str, u8)| json::named(jira, "priority", &id.to_string(), name);
            ok(json::PRIORITIES.into_iter().zip(1..).map(priority).collect())
        }
        ("GET", ["serverInfo"]) => {
            // Data Center calls itself "Server".
            let (kind, version) = if jira.is_cloud() { ("Cloud", "1001.0.0-SNAPSHOT") } else { ("Server", "10.3.0") };
            ok(json!({
                "baseUrl": jira.url, "deploymentType": kind, "version": version, "serverTitle": "Jira",
                "serverTime": json::time(Utc::now()),
            }))
        }
        ("GET", ["field"]) => ok(json::fields(jira, logged_in)),
        ("GET", ["project", key, ..]) if !logged_in || !jira.is_project(key) => {
            Err(error(404, &format!("No project could be found with key '{key}'.")))
        }
        ("GET", ["project", _]) => ok(json::project(jira)),
        ("GET", ["project", _, "statuses"]) => ok(json::project_statuses(jira)),
        ("GET", ["user", "search"]) => search_users(jira, request, logged_in),
        ("POST", ["search", "jql"]) if jira.is_cloud() => search_by_token(jira, request, logged_in),
        ("POST", ["search"]) => search_by_offset(jira, request, logged_in),
        ("GET", ["attachment", "content", id]) if jira.is_cloud() => match request.parameter("redirect") {
            _ if !logged_in => Err(error(403, "You do not have permission to view this attachment.")),
            Some("false") => file(jira, id),
            Some(_) | None => {
                Ok(with_header(reply(303, "text/plain", ""), "location", format!("{}/media/{id}", jira.url)))
            }
        },
        (_, ["issue", id, rest @ ..]) => match jira.find(id).filter(|_| logged_in) {
            Some(number) => issue_route(jira, request, id, number, rest),
            None => Err(error(404, "Issue does not exist or you do not have permission to see it.")),
        },
        _ => Err(error(404, "No such resource.")),
    }
}

fn issue_route(jira: &mut Jira, request: &Request, id: &str, number: u64, route: &[&str]) -> Answer {
    let (issue, expand) = (&jira.issues[&number], listed(request, "expand"));
    match (request.method.as_str(), route) {
        ("GET", []) => {
            let asked = Some(listed(request, "fields")).filter(|it| !it.is_empty()).unwrap_or(vec!["*all"]);
            ok(json::issue(jira, issue, &json::selected_fields(&asked), &expand))
        }
        ("GET", ["comment"]) => {
            let mut comments: Vec<_> = issue.comments.iter().collect();
            match request.parameter("orderBy") {
                None | Some("created" | "+created") => {}
                Some("-created") => comments.reverse(),
                Some(_) => return Err(error(400, "The field to order by should be one of [created].")),
            }
            let most = if jira.is_cloud() { 100 } else { 50 };
            let (start, size) = (count(request, "startAt", 0)?, count(request, "maxResults", most)?.min(most));
            let page: Vec<_> =
                comments.iter().skip(start).take(size).map(|it| json::comment(jira, issue, it, &expand)).collect();
            ok(json!({ "startAt": start, "maxResults": size, "total": comments.len(), "comments": page }))
        }
        ("POST", ["comment"]) => {
            post_comment(jira, request, id)?;
            let issue = &jira.issues[&number];
            Ok(json_reply(201, &json::comment(jira, issue, &issue.comments[issue.comments.len() - 1], &expand)))
        }
        ("GET", ["transitions"]) => {
            let open = STATUSES.into_iter().filter(|to| *to != issue.status);
            let open: Vec<_> =
                open.map(|to| json::transition(jira, to, expand.contains(&"transitions.fields"))).collect();
            ok(json!({ "expand": "transitions", "transitions": open }))
        }
        ("POST", ["transitions"]) => make_transition(jira, request, id),
        _ => Err(error(404, "No such resource.")),
    }
}

fn post_comment(jira: &mut Jira, request: &Request, issue: &str) -> Result<(), Refusal> {
    let posted = body(request, &["body", "properties", "visibility"])?;
    let text = match &posted["body"] {
        Value::String(markup) if !jira.is_cloud() => markup.clone(),
        document if jira.is_cloud() && adf::is_valid(document) => adf::plain_text(document),
        _ => return Err(field_error("comment", "Comment body is not valid!")),
    };
    if text.trim().is_empty() {
        return Err(field_error("comment", "Comment body can not be empty!"));
    }
    if text.encode_utf16().count() > LONGEST_TEXT {
        return Err(field_error("comment", "The entered text is too long. It exceeds the limit of 32,767 characters."));
    }
    let properties = match &posted["properties"] {
        Value::Null => Vec::new(),
        Value::Array(all) if all.iter().all(|it| it["key"].is_string() && !it["value"].is_null()) => all.clone(),
        _ => return Err(error(400, "Invalid request payload.")),
    };
    jira.posted.push(posted["body"].clone());
    let comment = jira.add_comment(issue, DEVELOPER, posted["body"].clone());
    comment.properties = properties;
    comment.visibility = posted.get("visibility").cloned();
    Ok(())
}

fn make_transition(jira: &mut Jira, request: &Request, issue: &str) -> Answer {
    let posted = body(request, &["transition", "fields", "update"])?;
    let (id, from) = (&posted["transition"]["id"], jira.issue(issue).status);
    let to = STATUSES.into_iter().find(|to| *to != from && id == to.transition.0);
    let to = to.ok_or_else(|| error(400, &format!("Transition id {id} is not valid for this issue.")))?;
    let has_screen = jira.requires_resolution && to == DONE;
    let mut fields = posted["fields"].as_object().into_iter().flat_map(|fields| fields.keys());
    if let Some(name) = fields.find(|name| !has_screen || *name != "resolution") {
        return Err(field_error(name, "The field cannot be set. It is not on the appropriate screen, or unknown."));
    }
    if has_screen && posted["fields"]["resolution"].is_null() {
        return Err(field_error("resolution", "Resolution is required."));
    }
    jira.touch(issue).status = to;
    Ok(reply(204, "application/json", ""))
}

fn search_by_token(jira: &Jira, request: &Request, logged_in: bool) -> Answer {
    let posted = body(request, &["jql", "nextPageToken", "maxResults", "fields", "expand", "reconcileIssues"])?;
    let expand: Option<String> = member(&posted, "expand")?;
    let expand: Vec<_> = expand.iter().flat_map(|list| list.split(',')).collect();
    let asked: Vec<String> = member(&posted, "fields")?.unwrap_or_default();
    let jql: String = member(&posted, "jql")?.unwrap_or_default();
    let query = Query::parse(jira, &jql).map_err(|message| error(400, &message))?;
    let mut found = if logged_in { query.run(jira) } else { Vec::new() };
    if let Some(token) = member::<String>(&posted, "nextPageToken")? {
        let read = BASE64_URL_SAFE_NO_PAD.decode(token).ok().and_then(|it| serde_json::from_slice(&it).ok());
        let (_, last): (String, (i64, i64)) = (read.filter(|(first_jql, _)| *first_jql == jql))
            .ok_or_else(|| error(400, "The provided next page token is invalid or expired."))?;
        found.drain(..found.partition_point(|issue| query.rank(issue) <= last));
    }
    let fields = json::selected_fields(&asked.iter().map(String::as_str).collect::<Vec<_>>());
    let size = match member::<usize>(&posted, "maxResults")?.unwrap_or(50) {
        size @ 1..=5000 => size.min(if fields.is_empty() { 5000 } else { 100 }),
        _ => return Err(error(400, "The max results parameter has to be between 1 and 5,000.")),
    };
    // A page may be shorter than was asked although more follow, so here it always is.
    let page = &found[..found.len().min((size - 1).max(1))];
    let show = |issue: &&Issue| match asked.is_empty() {
        true => json!({ "id": issue.id().to_string() }),
        false => json::issue(jira, issue, &fields, &expand),
    };
    let mut shown = json!({ "isLast": page.len() == found.len() });
    shown["issues"] = page.iter().map(show).collect();
    if let Some(last) = page.last().filter(|_| page.len() < found.len()) {
        shown["nextPageToken"] = json!(BASE64_URL_SAFE_NO_PAD.encode(json!([jql, query.rank(last)]).to_string()));
    }
    ok(shown)
}

fn search_by_offset(jira: &Jira, request: &Request, logged_in: bool) -> Answer {
    let posted = body(request, &["jql", "startAt", "maxResults", "fields", "expand", "validateQuery"])?;
    let expand: Vec<String> = member(&posted, "expand")?.unwrap_or_default();
    let expand: Vec<_> = expand.iter().map(String::as_str).collect();
    let asked: Vec<String> = member(&posted, "fields")?.unwrap_or(vec!["*navigable".to_owned()]);
    let fields = json::selected_fields(&asked.iter().map(String::as_str).collect::<Vec<_>>());
    let jql: String = member(&posted, "jql")?.unwrap_or_default();
    let query = Query::parse(jira, &jql).map_err(|message| error(400, &message))?;
    let found = if logged_in { query.run(jira) } else { Vec::new() };
    let start: usize = member(&posted, "startAt")?.unwrap_or(0);
    // Administrators choose the limit, and a larger request is cut without an error.
    let size = member::<usize>(&posted, "maxResults")?.unwrap_or(50).min(100);
    let mut shown = json!({ "expand": "schema,names", "startAt": start, "maxResults": size, "total": found.len() });
    shown["issues"] = found.iter().skip(start).take(size).map(|it| json::issue(jira, it, &fields, &expand)).collect();
    ok(shown)
}

fn search_users(jira: &Jira, request: &Request, logged_in: bool) -> Answer {
    let name = if jira.is_cloud() { "query" } else { "username" };
    let account = request.parameter("accountId").filter(|_| jira.is_cloud());
    let start = request.parameter(name).map(str::to_lowercase);
    if start.is_none() && account.is_none() {
        return Err(error(400, &format!("The {name} query parameter was not provided.")));
    }
    let found = [DEVELOPER, TEAMMATE, CUSTOMER].into_iter().filter(|user| {
        account == Some(user.account_id) || start.as_ref().is_some_and(|start| user.email.starts_with(start))
    });
    ok(found.filter(|_| logged_in).map(|user| json::user(jira, user)).collect())
}

fn file(jira: &Jira, id: &str) -> Answer {
    let found = jira.issues.values().flat_map(|issue| &issue.attachments).find(|file| file.id.to_string() == id);
    let found = found.ok_or_else(|| error(404, &format!("The attachment with id '{id}' does not exist")))?;
    Ok(reply(200, "application/octet-stream", found.bytes.clone()))
}

/// The request's JSON, which may have no members but the `known` ones.
fn body(request: &Request, known: &[&str]) -> Result<Value, Refusal> {
    let posted = request.json().ok_or_else(|| error(400, "Invalid request payload."))?;
    let unknown = posted.as_object().and_then(|members| members.keys().find(|name| !known.contains(&name.as_str())));
    match unknown {
        Some(name) => Err(error(400, &format!("Unrecognized field \"{name}\""))),
        None => Ok(posted),
    }
}

fn member<T: serde::de::DeserializeOwned>(posted: &Value, name: &str) -> Result<Option<T>, Refusal> {
    serde_json::from_value(posted[name].clone()).map_err(|_| error(400, &format!("Invalid request payload: {name}.")))
}

fn listed<'a>(request: &'a Request, name: &str) -> Vec<&'a str> {
    request.parameters(name).into_iter().flat_map(|list| list.split(',')).filter(|it| !it.is_empty()).collect()
}

fn count(request: &Request, name: &str, default: usize) -> Result<usize, Refusal> {
    request.parameter(name).map_or(Ok(default), str::parse).map_err(|_| error(400, &format!("Invalid {name}.")))
}

fn ok(body: Value) -> Answer {
    Ok(json_reply(200, &body))
}

fn error(status: u16, message: &str) -> Refusal {
    (status, json!({ "errorMessages": [message], "errors": {} }))
}

fn field_error(field: &str, message: &str) -> Refusal {
    (400, json!({ "errorMessages": [], "errors": { field: message } }))
}
