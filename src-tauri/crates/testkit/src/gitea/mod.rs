//! A real Gitea. The tests of one process share the server, and each has a repository and tokens of its own.

mod process;
mod proxy;
mod services;

use crate::repository::Repository;
use crate::server::{Server, Transport};
use crate::services::Login;
use process::Process;
use serde_json::{Value, json};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

/// The account that tests log Orchai in with. It may write, and administers nothing.
pub const DEVELOPER: &str = "developer";
/// A second account that may write.
pub const REVIEWER: &str = "reviewer";
/// Owns every repository.
pub const TEAMMATE: &str = "teammate";
pub const STRANGER: &str = "stranger";
const ADMINISTRATOR: &str = "administrator";

/// One public repository, and the address at which Orchai reaches it. The address closes when this is dropped.
pub struct Gitea {
    process: &'static Process,
    proxy: Server,
    requests: Arc<AtomicUsize>,
    name: Mutex<String>,
    token: Token,
    reviewer_token: Token,
    /// The id of the label `bug`.
    label: i64,
}

struct Token {
    id: i64,
    secret: String,
}

impl Token {
    /// Has the fewest scopes that Orchai needs.
    fn create(process: &Process, login: &str, name: &str) -> Self {
        let wanted = json!({ "name": name, "scopes": ["write:issue", "write:repository", "read:user"] });
        let token = process.call(login, "POST", &format!("users/{login}/tokens"), wanted);
        Self { id: token["id"].as_i64().unwrap(), secret: text(&token["sha1"]) }
    }
}

impl Gitea {
    /// Hosts a copy of `local` as a new public repository, and makes that its `origin`.
    pub fn start(local: &Repository) -> Self {
        static STARTED: AtomicUsize = AtomicUsize::new(1);
        let (process, name) = (Process::shared(), format!("shop-{}", STARTED.fetch_add(1, Ordering::Relaxed)));
        let route = format!("repos/{TEAMMATE}/{name}");
        // Adopting a folder is finished when the call returns. Gitea would handle a first push later, in a queue.
        local.git(&["clone", "--bare", "--no-hardlinks", ".", folder(process, &name).to_str().unwrap()]);
        process.call(ADMINISTRATOR, "POST", &format!("admin/unadopted/{TEAMMATE}/{name}"), Value::Null);
        process.call(TEAMMATE, "PATCH", &route, json!({ "private": false }));
        for login in [DEVELOPER, REVIEWER] {
            process.call(TEAMMATE, "PUT", &format!("{route}/collaborators/{login}"), json!({ "permission": "write" }));
        }
        let label =
            process.call(TEAMMATE, "POST", &format!("{route}/labels"), json!({ "name": "bug", "color": "#ee0701" }));
        let requests = Arc::<AtomicUsize>::default();
        let gitea = Self {
            process,
            proxy: Server::start(proxy::routes(requests.clone()), Transport::Plain),
            requests,
            token: Token::create(process, DEVELOPER, &name),
            reviewer_token: Token::create(process, REVIEWER, &name),
            name: Mutex::new(name),
            label: label["id"].as_i64().unwrap(),
        };
        local.git(&["remote", "add", "origin", &format!("{}.git", gitea.repository_url())]);
        gitea
    }

    pub fn url(&self) -> &str {
        &self.proxy.url
    }

    pub fn repository_url(&self) -> String {
        format!("{}/{TEAMMATE}/{}", self.url(), self.name())
    }

    /// Logs in the second writer, as the account that reviews.
    pub fn reviewer_login(&self) -> Login {
        let mut login = self.login_with(&self.reviewer_token);
        login.arguments.push("--reviewer".to_owned());
        login
    }

    /// The states of a pull request's reviews, oldest first, such as `APPROVED`, `REQUEST_CHANGES` or `PENDING`.
    pub fn reviews(&self, number: u32) -> Vec<String> {
        // Only an administrator sees another account's pending review.
        let reviews = self.list(ADMINISTRATOR, &format!("pulls/{number}/reviews?"));
        reviews.iter().map(|review| text(&review["state"])).collect()
    }

    /// Asks for changes as a teammate. The text is both the review's and that of its comment on a line.
    pub fn request_changes(&self, number: u32, text: &str, path: &str, line: u32) {
        let comments = json!([{ "path": path, "new_position": line, "body": text }]);
        self.review(number, json!({ "event": "REQUEST_CHANGES", "body": text, "comments": comments }));
    }

    /// Edits a ticket's last comment as the repository's owner. The comment keeps its author.
    pub fn edit_last_comment(&self, id: &str, text: &str) {
        let comments = self.get(&format!("issues/{id}/comments"));
        let last = comments.as_array().and_then(|all| all.last()).expect("the ticket has a comment");
        self.call(TEAMMATE, "PATCH", &format!("issues/comments/{}", last["id"]), json!({ "body": text }));
    }

    /// Renames the repository, and the former name redirects. `name` has no owner, and no other test may use it.
    pub fn rename(&self, name: &str) {
        self.call(TEAMMATE, "PATCH", "", json!({ "name": name }));
        name.clone_into(&mut self.name.lock().unwrap());
    }

    fn name(&self) -> String {
        self.name.lock().unwrap().clone()
    }

    fn login_with(&self, token: &Token) -> Login {
        Login { arguments: vec!["gitea".to_owned(), self.url().to_owned()], secret: token.secret.clone() }
    }

    fn review(&self, number: u32, mut review: Value) {
        // Just after a push, Gitea's own idea of the head can be the commit before.
        review["commit_id"] = self.get(&format!("pulls/{number}"))["head"]["sha"].take();
        self.call(TEAMMATE, "POST", &format!("pulls/{number}/reviews"), review);
    }

    /// The API's route for a route inside the repository.
    fn route(&self, inside: &str) -> String {
        format!("repos/{TEAMMATE}/{}/{inside}", self.name()).trim_end_matches('/').to_owned()
    }

    #[track_caller]
    fn call(&self, login: &str, method: &str, inside: &str, body: Value) -> Value {
        self.process.call(login, method, &self.route(inside), body)
    }

    #[track_caller]
    fn get(&self, inside: &str) -> Value {
        self.call(TEAMMATE, "GET", inside, Value::Null)
    }

    /// Reads every page. `inside` ends with `?` or `&`.
    fn list(&self, login: &str, inside: &str) -> Vec<Value> {
        const PAGE_SIZE: usize = 50;
        let mut all = Vec::new();
        for page in 1.. {
            let items = self.call(login, "GET", &format!("{inside}limit={PAGE_SIZE}&page={page}"), Value::Null);
            all.extend(items.as_array().into_iter().flatten().cloned());
            if all.len() < page * PAGE_SIZE {
                break;
            }
        }
        all
    }
}

/// Where Gitea keeps a repository.
fn folder(process: &Process, name: &str) -> PathBuf {
    process.folder.join(format!("repositories/{TEAMMATE}/{}.git", name.to_lowercase()))
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}
