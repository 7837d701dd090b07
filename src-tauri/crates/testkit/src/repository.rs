//! Real git repositories, cut off from the machine's own configuration.

use axum::http::header::{AUTHORIZATION, WWW_AUTHENTICATE};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::IntoResponse;
use base64::prelude::{BASE64_STANDARD, Engine};
use std::ffi::OsString;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

pub struct Repository {
    pub path: PathBuf,
}

impl Repository {
    /// A repository on `main` whose one commit contains `files`.
    pub fn new(path: impl Into<PathBuf>, files: &[(&str, &str)]) -> Self {
        Self::with_options(path, &[], files)
    }

    /// `options` are those of `git init`.
    pub fn with_options(path: impl Into<PathBuf>, options: &[&str], files: &[(&str, &str)]) -> Self {
        let repository = Self { path: path.into() };
        std::fs::create_dir_all(&repository.path).unwrap();
        repository.git(&[&["init", "--initial-branch=main"], options].concat());
        repository.set_identity();
        repository.commit("Start", files);
        repository
    }

    pub fn at(path: impl AsRef<Path>) -> Self {
        Self { path: path.as_ref().to_owned() }
    }

    pub fn set_identity(&self) {
        self.git(&["config", "user.name", "Test"]);
        self.git(&["config", "user.email", "test@example.test"]);
    }

    pub fn url(&self) -> String {
        format!("file://{}", self.path.display())
    }

    /// `options` are those of `git clone`.
    pub fn clone_to(&self, path: PathBuf, options: &[&str]) -> Self {
        self.git(&[&["clone"], options, &[&self.url(), path.to_str().unwrap()]].concat());
        let clone = Self { path };
        clone.set_identity();
        clone
    }

    /// A linked worktree on a new branch.
    pub fn add_worktree(&self, path: PathBuf, branch: &str) -> Self {
        self.git(&["worktree", "add", "-b", branch, path.to_str().unwrap()]);
        Self { path }
    }

    /// Commits `other` as a submodule, checked out with its own.
    pub fn add_submodule(&self, other: &Self, at: &str) {
        let local = ["-c", "protocol.file.allow=always", "submodule"];
        self.git(&[&local[..], &["add", &other.url(), at]].concat());
        self.git(&[&local[..], &["update", "--init", "--recursive"]].concat());
        self.commit("Add a submodule", &[]);
    }

    /// Runs git, which must succeed, and returns its output without the last line break.
    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        let output = self.output(args);
        assert!(output.status.success(), "git {args:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).trim_end_matches('\n').to_owned()
    }

    /// Runs git, and says whether it succeeded.
    pub fn attempt(&self, args: &[&str]) -> bool {
        self.output(args).status.success()
    }

    fn output(&self, args: &[&str]) -> Output {
        self.command(args).output().unwrap()
    }

    pub(crate) fn command(&self, args: &[&str]) -> Command {
        let path = std::env::var_os("PATH").unwrap();
        // With a bare name, Rust would fork, which is slow in a process that runs many tests.
        let mut git = Command::new(which::which_in("git", Some(&path), &self.path).unwrap());
        git.args(args).current_dir(&self.path).env_clear().envs(system_variables()).env("GIT_CONFIG_NOSYSTEM", "1");
        git
    }

    /// Serves the repository as `/app.git` on loopback, to those who give `user:password`, until the runtime ends.
    pub async fn serve(&self, credential: &str) -> SocketAddr {
        self.git(&["update-server-info"]);
        let (git_dir, expected) = (self.path.join(".git"), format!("Basic {}", BASE64_STANDARD.encode(credential)));
        let answer = async move |uri: Uri, headers: HeaderMap| {
            if headers.get(AUTHORIZATION).is_none_or(|given| *given != expected) {
                return (StatusCode::UNAUTHORIZED, [(WWW_AUTHENTICATE, "Basic realm=\"git\"")]).into_response();
            }
            let file = git_dir.join(uri.path().trim_start_matches("/app.git/"));
            std::fs::read(file).map_err(|_| StatusCode::NOT_FOUND).into_response()
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        tokio::spawn(axum::serve(listener, axum::Router::new().fallback(answer)).into_future());
        address
    }

    pub fn branches(&self) -> Vec<String> {
        self.git(&["for-each-ref", "--format=%(refname:short)", "refs/heads"]).lines().map(String::from).collect()
    }

    /// All that a user would miss if it changed: HEAD, branches, stashes, the index, and every file outside `.orchai`.
    pub fn state(&self) -> Vec<String> {
        let mut state = vec![
            self.git(&["rev-parse", "HEAD", "--symbolic-full-name", "HEAD"]),
            self.git(&["for-each-ref", "refs/heads", "refs/remotes", "refs/tags", "refs/stash"]),
            self.git(&["ls-files", "--stage"]),
        ];
        describe_files(&self.path, &mut state);
        state
    }

    pub fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        let path = self.path.join(file);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    pub fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.path.join(file)).unwrap()
    }

    /// Writes `files`, commits them and returns the commit's id.
    pub fn commit(&self, message: &str, files: &[(&str, &str)]) -> String {
        let mut add = vec!["add", "--force", "--"];
        for &(file, content) in files {
            self.write(file, content);
            add.push(file);
        }
        if !files.is_empty() {
            self.git(&add);
        }
        self.git(&["commit", "--allow-empty", "--message", message]);
        self.git(&["rev-parse", "HEAD"])
    }
}

/// The variables of this process that a program needs in order to run. They hold nothing personal.
pub fn system_variables() -> impl Iterator<Item = (OsString, OsString)> {
    let of_windows = ["SystemRoot", "SystemDrive", "ComSpec", "PATHEXT", "TEMP", "TMP"].into_iter();
    let names = of_windows.filter(|_| cfg!(windows)).chain(["PATH"]);
    names.filter_map(|name| Some((name.into(), std::env::var_os(name)?)))
}

fn describe_files(folder: &Path, into: &mut Vec<String>) {
    let mut paths: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    for path in paths.iter().filter(|path| !path.ends_with(".git") && !path.ends_with(".orchai")) {
        match std::fs::read_link(path) {
            Ok(target) => into.push(format!("{} -> {}", path.display(), target.display())),
            Err(_) if path.is_dir() => describe_files(path, into),
            Err(_) => into.push(format!("{}: {}", path.display(), std::fs::read(path).unwrap().escape_ascii())),
        }
    }
}
