//! Which route a request is for, the routes about users and the project itself, and paging.

use super::state::{ACCOUNTS, Account, DEVELOPER, PROJECT, PROJECT_ID, Pipeline, Project};
use super::{issues, json, merge_requests};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};
use url::form_urlencoded;

pub struct Request<'a> {
    pub method: &'a str,
    /// After `/api/v4/`, and still encoded.
    pub path: &'a str,
    pub query: Vec<(String, String)>,
    /// Those of the query and of the body.
    pub parameters: Value,
}

pub struct Answer {
    status: u16,
    headers: Vec<(&'static str, String)>,
    body: Vec<u8>,
}

impl Request<'_> {
    pub fn text(&self, name: &str) -> Option<&str> {
        self.parameters[name].as_str()
    }

    pub fn flag(&self, name: &str) -> bool {
        self.parameters[name] == true || self.text(name) == Some("true")
    }

    /// Whether a filter is absent or has this value.
    pub fn allows(&self, name: &str, value: &str) -> bool {
        self.text(name).is_none_or(|wanted| wanted == value)
    }

    /// A list that is given as an array, or as a text with commas.
    pub fn list(&self, name: &str) -> Option<Vec<String>> {
        let word = |item: &Value| item.as_str().map_or_else(|| item.to_string(), String::from);
        match self.parameters.get(name)? {
            Value::Array(items) => Some(items.iter().map(word).collect()),
            other => {
                Some(word(other).split(',').map(str::trim).filter(|it| !it.is_empty()).map(String::from).collect())
            }
        }
    }

    /// The members that a list of ids names. GitLab drops the other ids and says nothing.
    pub fn members(&self, name: &str) -> Option<Vec<Account>> {
        let ids = self.list(name)?;
        Some(members().filter(|account| ids.contains(&account.id.to_string())).collect())
    }
}

impl Answer {
    pub fn new(status: u16, body: Value) -> Self {
        Self { status, headers: vec![("content-type", "application/json".to_owned())], body: body.to_string().into() }
    }

    pub fn error(status: u16, message: impl Into<Value>) -> Self {
        Self::new(status, json!({ "message": message.into() }))
    }

    /// A bad parameter is reported under `error`, not `message`.
    pub fn bad_parameter(error: &str) -> Self {
        Self::new(400, json!({ "error": error }))
    }
}

impl IntoResponse for Answer {
    fn into_response(self) -> Response {
        let start = Response::builder().status(self.status);
        self.headers.into_iter().fold(start, |it, (name, value)| it.header(name, value)).body(self.body.into()).unwrap()
    }
}

fn members() -> impl Iterator<Item = Account> {
    ACCOUNTS.into_iter().filter(|account| account.access_level.is_some())
}

pub fn answer(project: &mut Project, request: &Request) -> Answer {
    let segments: Vec<_> = request.path.split('/').map(decode).collect();
    let segments: Vec<_> = segments.iter().map(String::as_str).collect();
    let found = match (request.method, &segments[..]) {
        ("GET", ["user"]) => Some(Answer::new(200, json::user(project, DEVELOPER))),
        ("GET", ["users"]) => Some(users(project, request, ACCOUNTS.into_iter(), json::user)),
        (_, ["projects", id, route @ ..]) if id.eq_ignore_ascii_case(PROJECT) || id.parse() == Ok(PROJECT_ID) => {
            match route {
                ["issues", route @ ..] => issues::answer(project, request, route),
                ["merge_requests", route @ ..] => merge_requests::answer(project, request, route),
                _ if request.method == "GET" => read_project(project, request, route),
                _ => None,
            }
        }
        (_, ["projects", ..]) => Some(Answer::error(404, "404 Project Not Found")),
        _ => None,
    };
    found.unwrap_or_else(|| Answer::new(404, json!({ "error": "404 Not Found" })))
}

/// Decodes a segment of a path, in which `+` is not a space.
fn decode(segment: &str) -> String {
    let field = format!("={}", segment.replace('+', "%2B").replace('&', "%26"));
    form_urlencoded::parse(field.as_bytes()).map(|(_, value)| value).collect()
}

fn read_project(project: &Project, request: &Request, route: &[&str]) -> Option<Answer> {
    Some(match route {
        [] => Answer::new(200, json::project(project)),
        ["labels"] => page(project, request, project.labels.iter().collect(), |name| json::label(name)),
        ["milestones"] => {
            let own = json::milestone(1, "1.0", "project_id");
            let inherited = request.flag("include_ancestors").then(|| json::milestone(2, "Roadmap", "group_id"));
            page(project, request, [own].into_iter().chain(inherited).collect(), Value::clone)
        }
        ["members"] => users(project, request, [DEVELOPER].into_iter(), json::member),
        ["members", "all"] => users(project, request, members(), json::member),
        ["members", "all", id] => match members().find(|account| id.parse() == Ok(account.id)) {
            Some(account) => Answer::new(200, json::member(project, account)),
            None => Answer::error(404, "404 Not found"),
        },
        ["uploads", secret, name] => {
            let body = project.uploads.get(&(secret.to_string(), name.to_string()))?.clone();
            Answer { status: 200, headers: vec![("content-type", "application/octet-stream".to_owned())], body }
        }
        ["pipelines"] => {
            pipelines(project, request, |it| request.allows("sha", &it.commit) && request.allows("ref", &it.branch))
        }
        ["repository", "commits", name, route @ ..] => return commit(project, request, name, route),
        _ => return None,
    })
}

fn users(
    project: &Project,
    request: &Request,
    accounts: impl Iterator<Item = Account>,
    render: fn(&Project, Account) -> Value,
) -> Answer {
    let part = request.text("search").or(request.text("query")).unwrap_or_default().to_lowercase();
    let is_wanted = |account: &Account| {
        account.username.contains(&part)
            && request.text("username").is_none_or(|name| name.eq_ignore_ascii_case(account.username))
    };
    page(project, request, accounts.filter(is_wanted).collect(), |account| render(project, *account))
}

/// Newest first.
pub fn pipelines(project: &Project, request: &Request, is_wanted: impl Fn(&Pipeline) -> bool) -> Answer {
    let found = project.pipelines.iter().rev().filter(|pipeline| is_wanted(pipeline));
    page(project, request, found.collect(), |pipeline| json::pipeline(project, pipeline))
}

/// `name` is a commit or a branch.
fn commit(project: &Project, request: &Request, name: &str, route: &[&str]) -> Option<Answer> {
    let revision = format!("{name}^{{commit}}");
    let Some(commit) = project.bare.ask(&["rev-parse", "--verify", "--quiet", "--end-of-options", &revision]) else {
        return Some(Answer::error(404, "404 Commit Not Found"));
    };
    let mut pipelines = project.pipelines.iter().filter(|pipeline| pipeline.commit == commit);
    match route {
        [] => Some(Answer::new(200, json::commit(project, &commit, pipelines.next_back()))),
        // Each pipeline of the commit has its status here, so an old failure comes before a new success.
        ["statuses"] => {
            let found = pipelines.filter(|pipeline| request.allows("pipeline_id", &pipeline.id.to_string()));
            Some(page(project, request, found.collect(), |pipeline| json::status(project, pipeline)))
        }
        _ => None,
    }
}

/// Renders only the items of the page. One that renders as null is hidden, which leaves the page short.
pub fn page<T>(project: &Project, request: &Request, items: Vec<T>, render: impl Fn(&T) -> Value) -> Answer {
    let number = |name, default| request.text(name).and_then(|text| text.parse().ok()).unwrap_or(default);
    let (size, page): (usize, usize) = (number("per_page", 20).clamp(1, 100), number("page", 1).max(1));
    let last = items.len().div_ceil(size).max(1);
    let shown = items.iter().skip((page - 1).saturating_mul(size)).take(size).map(render);
    let mut answer = Answer::new(200, shown.filter(|item| !item.is_null()).collect());

    let (previous, next) = ((page > 1).then(|| page - 1), (page < last).then(|| page + 1));
    let link = |(relation, page): (&str, Option<usize>)| {
        let mut query = form_urlencoded::Serializer::new(String::new());
        query.extend_pairs(request.query.iter().filter(|(name, _)| name != "page" && name != "per_page"));
        query.append_pair("page", &page?.to_string()).append_pair("per_page", &size.to_string());
        Some(format!("<{}/api/v4/{}?{}>; rel=\"{relation}\"", project.base, request.path, query.finish()))
    };
    let links = [("prev", previous), ("next", next), ("first", Some(1)), ("last", Some(last))];
    answer.headers.push(("link", links.into_iter().filter_map(link).collect::<Vec<_>>().join(", ")));
    let counts = [
        ("x-page", Some(page)),
        ("x-per-page", Some(size)),
        ("x-prev-page", previous),
        ("x-next-page", next),
        ("x-total", Some(items.len())),
        ("x-total-pages", Some(last)),
    ];
    answer.headers.extend(counts.map(|(name, count)| (name, count.map(|it| it.to_string()).unwrap_or_default())));
    answer
}
