//! The repository that a fake forge hosts, and serves to git over HTTP.

use crate::repository::Repository;
use axum::http::{HeaderMap, Method, Uri};
use axum::response::Response;
use base64::prelude::{BASE64_STANDARD, Engine};
use std::io::Write;
use std::path::Path;
use std::process::{Output, Stdio};

pub struct Bare {
    pub repository: Repository,
}

/// The `user:password` of a request, if it has Basic authentication.
pub fn basic_credential(headers: &HeaderMap) -> Option<String> {
    let encoded = headers.get("authorization")?.to_str().ok()?.strip_prefix("Basic ")?;
    String::from_utf8(BASE64_STANDARD.decode(encoded).ok()?).ok()
}

impl Bare {
    pub fn copy(local: &Repository, folder: &Path) -> Self {
        local.git(&["clone", "--bare", "--no-hardlinks", ".", folder.to_str().unwrap()]);
        let repository = Repository::at(folder);
        for (name, value) in
            [("user.name", "Forge"), ("user.email", "forge@example.test"), ("http.receivepack", "true")]
        {
            repository.git(&["config", name, value]);
        }
        Self { repository }
    }

    pub fn tip(&self, branch: &str) -> Option<String> {
        self.ask(&["rev-parse", "--verify", "--quiet", &format!("refs/heads/{branch}")])
    }

    pub fn holds(&self, commit: &str, ancestor: &str) -> bool {
        self.ask(&["merge-base", "--is-ancestor", ancestor, commit]).is_some()
    }

    /// None on a conflict.
    pub fn merged_tree(&self, base: &str, head: &str) -> Option<String> {
        self.ask(&["merge-tree", "--write-tree", base, head])
    }

    /// Whether a review can comment on that line: the change touches the file, which is that long.
    pub fn shows_line(&self, base: &str, head: &str, path: &str, line: u32) -> bool {
        let changed = self.repository.git(&["diff", "--name-only", &format!("{base}...{head}")]);
        let content = self.ask(&["show", &format!("{head}:{path}")]).unwrap_or_default();
        changed.lines().any(|name| name == path) && (1..=content.lines().count()).contains(&(line as usize))
    }

    pub fn set(&self, name: &str, commit: &str) {
        self.repository.git(&["update-ref", name, commit]);
    }

    pub fn commit(&self, branch: &str, from: &str, files: &[(&str, &str)]) -> String {
        let folder = tempfile::tempdir().unwrap();
        let start = self.tip(branch).unwrap_or_else(|| from.to_owned());
        self.repository.git(&["worktree", "add", "--detach", folder.path().to_str().unwrap(), &start]);
        let commit = Repository::at(folder.path()).commit("A person's change", files);
        self.set(&format!("refs/heads/{branch}"), &commit);
        commit
    }

    /// Makes a commit that no branch holds yet.
    pub fn commit_tree(&self, tree: &str, message: &str, parents: &[&str]) -> String {
        let mut arguments = vec!["commit-tree", tree, "-m", message];
        arguments.extend(parents.iter().flat_map(|parent| ["-p", parent]));
        self.repository.git(&arguments)
    }

    /// Answers a request of git's HTTP protocol. The caller has checked who sent it.
    pub fn serve(&self, method: &Method, uri: &Uri, headers: &HeaderMap, body: &[u8]) -> Response {
        let header = |name| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
        let route = uri.path().split_once(".git/").map(|(_, route)| route).unwrap_or_default();
        let variables = [
            ("REQUEST_METHOD", method.as_str()),
            ("PATH_INFO", &format!("/{route}")),
            ("QUERY_STRING", uri.query().unwrap_or_default()),
            ("CONTENT_TYPE", header("content-type")),
            ("HTTP_CONTENT_ENCODING", header("content-encoding")),
            ("GIT_PROTOCOL", header("git-protocol")),
        ];
        let output = self.run_backend(&variables, body);
        let end = output.windows(4).position(|bytes| bytes == b"\r\n\r\n").expect("git answers with headers");
        let head = String::from_utf8_lossy(&output[..end]);
        let kind = head.lines().find_map(|line| line.strip_prefix("Content-Type: ")).unwrap_or_default();
        Response::builder().header("content-type", kind).body(output[end + 4..].to_vec().into()).unwrap()
    }

    /// Runs git as a CGI program.
    fn run_backend(&self, variables: &[(&str, &str)], body: &[u8]) -> Vec<u8> {
        let mut backend = self.repository.command(&["http-backend"]);
        backend
            .envs(variables.iter().copied())
            .env("GIT_HTTP_EXPORT_ALL", "1")
            .env("GIT_PROJECT_ROOT", &self.repository.path);
        let mut backend = backend.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut stdin = backend.stdin.take().unwrap();
        std::thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(body));
            backend.wait_with_output().unwrap().stdout
        })
    }

    /// None if git says no.
    pub fn ask(&self, args: &[&str]) -> Option<String> {
        let Output { status, stdout, .. } = self.repository.command(args).output().unwrap();
        status.success().then(|| String::from_utf8_lossy(&stdout).trim_end().to_owned())
    }
}
