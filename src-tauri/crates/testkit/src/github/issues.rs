//! The routes under `issues`.

use super::hub::{Hub, Issue};
use super::json;
use super::routes::{Answer, Request, is_listed, lagging_page, page, rendered_page};
use chrono::DateTime;

pub fn answer(hub: &mut Hub, request: &Request, route: &[&str]) -> Option<Answer> {
    let [number, route @ ..] = route else { return Some(collection(hub, request)) };
    if let ("PATCH", "comments", [id]) = (request.method, *number, route) {
        let mut comments = hub.issues.iter_mut().flat_map(|issue| &mut issue.comments);
        let comment = comments.find(|comment| id.parse() == Ok(comment.id))?;
        comment.body = request.text("body").to_owned();
        let comment = comment.clone();
        return Some(Answer::new(200, json::comment(hub, &comment)));
    }
    let issue = hub.find(number)?.clone();
    let number = issue.number;
    if hub.issues[number as usize - 1].deleted {
        return Some(Answer::error(410, "This issue was deleted"));
    }
    let by_id = |field: &str| hub.issues.iter().find(|other| request.body[field] == other.id()).cloned();
    let shown = |hub: &Hub, status| Answer::new(status, json::issue(hub, &hub.issues[number as usize - 1]));
    Some(match (request.method, route) {
        ("GET", []) => shown(hub, 200),
        ("GET", ["comments"]) => {
            let comments = issue.comments.iter().map(|comment| json::comment(hub, comment)).collect();
            lagging_page(hub, request, comments)
        }
        ("POST", ["comments"]) => {
            let comment = hub.add_comment(number, request.account, request.text("body"));
            Answer::new(201, json::comment(hub, &comment))
        }
        (_, ["sub_issues"] | ["dependencies", _]) if hub.settings.no_sub_issues => return None,
        ("GET", ["sub_issues"]) => {
            let children = hub.issues.iter().filter(|child| child.parent == Some(number));
            page(hub, request, children.map(|child| json::issue(hub, child)).collect())
        }
        _ if !request.account.writes => Answer::error(403, "Must have admin rights to Repository."),
        ("PATCH", []) => {
            hub.touch(number).closed =
                (request.text("state") == "closed").then(|| request.text("state_reason").to_owned());
            shown(hub, 200)
        }
        ("POST", ["labels"]) => {
            let added = request.body["labels"].as_array()?.iter().filter_map(|name| name.as_str());
            hub.touch(number).labels.extend(added.map(String::from).filter(|name| !issue.labels.contains(name)));
            Answer::new(200, shown(hub, 200).body["labels"].take())
        }
        ("POST", ["sub_issues"]) => match by_id("sub_issue_id")? {
            Issue { parent: Some(_), .. } => Answer::custom("Issue may not contain duplicate sub-issues"),
            child => {
                hub.touch(child.number).parent = Some(number);
                shown(hub, 201)
            }
        },
        ("POST", ["dependencies", "blocked_by"]) => match by_id("issue_id")?.number {
            blocker if issue.blocked_by.contains(&blocker) => Answer::custom("Target issue has already been taken"),
            blocker => {
                hub.touch(number).blocked_by.push(blocker);
                shown(hub, 201)
            }
        },
        _ => return None,
    })
}

fn collection(hub: &mut Hub, request: &Request) -> Answer {
    if request.method == "POST" {
        let issue = hub.add_issue(request.account, request.text("title"), request.text("body")).clone();
        return Answer::new(201, json::issue(hub, &issue));
    }
    let since = request.parameter("since").and_then(|since| DateTime::parse_from_rfc3339(since).ok());
    let wanted = |issue: &&Issue| {
        request.parameter("creator").is_none_or(|login| login == issue.author.login)
            && since.is_none_or(|since| issue.updated_at >= since)
    };
    let mut issues: Vec<_> = listed(hub, request).into_iter().filter(wanted).map(|it| (it.id(), it.number)).collect();
    issues.retain(|&(id, _)| is_listed(hub, request, id));
    rendered_page(hub, request, issues, |(_, number)| json::issue(hub, &hub.issues[number as usize - 1]))
}

/// Issues and pull requests, in the state and the order that are asked for.
pub fn listed<'a>(hub: &'a Hub, request: &Request) -> Vec<&'a Issue> {
    let state = request.parameter("state").unwrap_or("open");
    let in_state = |issue: &&Issue| state == "all" || (state == "closed") == issue.closed.is_some();
    let mut issues: Vec<_> = hub.issues.iter().filter(in_state).filter(|issue| !issue.deleted).collect();
    if request.parameter("sort") == Some("updated") {
        issues.sort_by_key(|issue| issue.updated_at);
    }
    if request.parameter("direction") != Some("asc") {
        issues.reverse();
    }
    issues
}
