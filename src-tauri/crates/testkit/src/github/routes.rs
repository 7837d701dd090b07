//! Which route a request is for, the routes about the repository itself, and paging.

use super::hub::{Account, Ci, Hub};
use super::{ACCOUNTS, REPOSITORY_ID, issues, json, pulls};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

pub struct Request<'a> {
    pub account: Account,
    pub method: &'a str,
    pub path: &'a str,
    pub query: BTreeMap<String, String>,
    pub body: Value,
}

pub struct Answer {
    pub status: u16,
    pub body: Value,
    pub headers: Vec<(&'static str, String)>,
}

impl Request<'_> {
    pub fn parameter(&self, name: &str) -> Option<&str> {
        self.query.get(name).map(String::as_str)
    }

    pub fn text(&self, field: &str) -> &str {
        self.body[field].as_str().unwrap_or_default()
    }

    /// The route inside the repository.
    fn route(&self) -> &str {
        self.path.splitn(if self.path.starts_with("repos/") { 4 } else { 3 }, '/').last().unwrap_or_default()
    }
}

impl Answer {
    pub fn new(status: u16, body: Value) -> Self {
        Self { status, body, headers: Vec::new() }
    }

    pub fn error(status: u16, message: &str) -> Self {
        Self::new(status, json!({ "message": message, "documentation_url": "https://docs.example.test/rest" }))
    }

    /// `detail` is an object on most routes, and a string on that of reviews.
    pub fn invalid(detail: Value) -> Self {
        let mut answer = Self::error(422, "Validation Failed");
        answer.body["errors"] = json!([detail]);
        answer
    }

    pub fn custom(message: &str) -> Self {
        Self::invalid(json!({ "code": "custom", "message": message }))
    }
}

pub fn answer(hub: &mut Hub, request: &Request) -> Answer {
    let segments: Vec<_> = request.path.split('/').collect();
    let found = match &segments[..] {
        ["user"] => Some(Answer::new(200, json::profile(hub, request.account))),
        ["users", login] => named(login).map(|account| Answer::new(200, json::profile(hub, account))),
        ["orgs", _, "issue-types"] => Some(Answer::new(200, ["Bug", "Feature", "Task"].map(json::issue_type).into())),
        ["repos", owner, name, route @ ..] => {
            let is_it = |known: &str| known.eq_ignore_ascii_case(&format!("{owner}/{name}"));
            if is_it(hub.name()) {
                in_repository(hub, request, route)
            } else {
                hub.names.iter().any(|former| is_it(former)).then(|| moved(hub, request, route))
            }
        }
        ["repositories", id, route @ ..] if id.parse() == Ok(REPOSITORY_ID) => in_repository(hub, request, route),
        _ => None,
    };
    found.unwrap_or_else(|| Answer::error(404, "Not Found"))
}

fn in_repository(hub: &mut Hub, request: &Request, route: &[&str]) -> Option<Answer> {
    if hub.settings.private && !request.account.writes {
        return None;
    }
    if request.text("body").chars().count() > 65_536 || request.text("title").chars().count() > 256 {
        return Some(Answer::custom("body is too long (maximum is 65536 characters)"));
    }
    let denied = || Answer::error(403, "Resource not accessible by personal access token");
    Some(match (request.method, route) {
        ("GET", []) => Answer::new(200, json::repository(hub, Some(request.account))),
        (method, _) if method != "GET" && hub.settings.archived => Answer::error(403, "Repository was archived"),
        (_, ["issues", ..]) => return issues::answer(hub, request, &route[1..]),
        (_, ["pulls", ..]) => return pulls::answer(hub, request, &route[1..]),
        ("GET", ["labels"]) => {
            let names: BTreeSet<_> =
                hub.labels.iter().chain(hub.issues.iter().flat_map(|issue| &issue.labels)).collect();
            page(hub, request, names.into_iter().map(|name| json::label(hub, name)).collect())
        }
        ("POST", ["labels"]) if hub.labels.iter().any(|name| name.eq_ignore_ascii_case(request.text("name"))) => {
            Answer::invalid(json!({ "resource": "Label", "code": "already_exists", "field": "name" }))
        }
        ("POST", ["labels"]) if request.account.writes => {
            hub.labels.push(request.text("name").to_owned());
            Answer::new(201, json::label(hub, request.text("name")))
        }
        ("GET", ["milestones"]) => {
            let titles: BTreeSet<_> = hub.issues.iter().filter_map(|issue| issue.milestone.as_ref()).collect();
            page(hub, request, titles.into_iter().map(|title| json::milestone(hub, title)).collect())
        }
        ("GET", ["assignees"]) => {
            let writers = ACCOUNTS.into_iter().filter(|account| account.writes);
            page(hub, request, writers.map(|account| json::user(hub, account)).collect())
        }
        ("GET", ["collaborators", _, "permission"]) if !request.account.writes => denied(),
        ("GET", ["collaborators", login, "permission"]) => {
            let permission = if named(login)?.writes { "write" } else { "read" };
            Answer::new(200, json!({ "permission": permission, "role_name": permission, "user": null }))
        }
        ("GET", ["commits", _, "check-runs"]) if hub.settings.checks_unreadable => denied(),
        ("GET", ["commits", commit, "check-runs"]) => json::runs(hub, "check_runs", commit, ci(hub, commit)),
        ("GET", ["actions", "runs"]) if hub.settings.actions_unreadable => denied(),
        ("GET", ["actions", "runs"]) => match request.parameter("head_sha") {
            // Unlike the routes under `commits`, this filter doesn't take a branch's name.
            Some(commit) => json::runs(hub, "workflow_runs", commit, ci(hub, commit).filter(|_| commit.len() == 40)),
            None => {
                let has_runs = |ci: &&Ci| !matches!(ci, Ci::Status(_));
                json::runs(hub, "workflow_runs", "", hub.ci.values().chain(&hub.settings.ci).find(has_runs))
            }
        },
        ("GET", ["commits", name, "status"]) => {
            let commit = resolved(hub, name);
            Answer::new(200, json::combined_status(hub, &commit, ci(hub, &commit)))
        }
        _ => return None,
    })
}

pub fn named(login: &str) -> Option<Account> {
    ACCOUNTS.into_iter().find(|account| account.login.eq_ignore_ascii_case(login))
}

/// `commit` may be a branch's name.
fn ci<'a>(hub: &'a Hub, commit: &str) -> Option<&'a Ci> {
    hub.ci.get(&resolved(hub, commit)).or(hub.settings.ci.as_ref())
}

fn resolved(hub: &Hub, name: &str) -> String {
    (name.len() < 40).then(|| hub.bare.tip(name)).flatten().unwrap_or_else(|| name.to_owned())
}

fn moved(hub: &Hub, request: &Request, route: &[&str]) -> Answer {
    let path: String = route.iter().map(|segment| format!("/{segment}")).collect();
    let location = format!("{}/repositories/{REPOSITORY_ID}{path}?{}", hub.api(), query(&request.query));
    let status = if request.method == "GET" { 301 } else { 307 };
    Answer { headers: vec![("location", location)], ..Answer::error(status, "Moved Permanently") }
}

/// A list from which the newest items may still be missing.
pub fn lagging_page(hub: &mut Hub, request: &Request, mut items: Vec<Value>) -> Answer {
    items.retain(|item| item["id"].as_u64().is_none_or(|id| is_listed(hub, request, id)));
    page(hub, request, items)
}

/// Whether a list shows this item yet. Reading the first page counts as one reading of the list.
pub fn is_listed(hub: &mut Hub, request: &Request, id: u64) -> bool {
    let lag = hub.lagging.get_mut(&id).filter(|lag| **lag > 0);
    lag.map(|lag| *lag -= u32::from(request.parameter("page").is_none())).is_none()
}

pub fn page(hub: &Hub, request: &Request, items: Vec<Value>) -> Answer {
    rendered_page(hub, request, items, |item| item)
}

/// Renders only the items of the page, which keeps a long list fast.
pub fn rendered_page<T>(hub: &Hub, request: &Request, items: Vec<T>, render: impl Fn(T) -> Value) -> Answer {
    let number = |name, default| request.parameter(name).and_then(|text| text.parse().ok()).unwrap_or(default);
    let (size, page): (usize, usize) = (number("per_page", 30).min(hub.settings.page_size), number("page", 1));
    let has_next = items.len() > page * size;
    let mut answer = Answer::new(200, items.into_iter().skip((page - 1) * size).take(size).map(render).collect());
    if has_next {
        let mut next = request.query.clone();
        next.insert("page".to_owned(), (page + 1).to_string());
        let site = hub.settings.links_to.as_ref().unwrap_or(&hub.site);
        let url = format!("{site}/api/v3/repositories/{REPOSITORY_ID}/{}?{}", request.route(), query(&next));
        answer.headers.push(("link", format!("<{site}/first>; rel=\"first\", <{url}>; rel=\"next\"")));
    }
    answer
}

fn query(parameters: &BTreeMap<String, String>) -> String {
    url::form_urlencoded::Serializer::new(String::new()).extend_pairs(parameters).finish()
}
