//! Builds and runs every git command. Git runs without hooks, prompts or translated messages, and ignores any
//! repository named in the inherited environment.

use crate::disk;
use crate::error::{Error, ErrorCode, Result};
use crate::host::Host;
use crate::lock::Lock;
use crate::message::{Message, msg};
use crate::process::tool::{Input, InteractiveTool, Output, Tool};
use crate::process::{Environment, platform};
use regex::Regex;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;

const OLDEST: (u32, u32) = (2, 39);
const DEADLINE: Duration = Duration::from_secs(30 * 60);

/// Variables that would point git at another repository, change how it reads paths, or make it print credentials.
const CLEARED: [&str; 12] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_NAMESPACE",
    "GIT_PREFIX",
    "GIT_CONFIG",
    "GIT_DIFF_OPTS",
    "GIT_CURL_VERBOSE",
    "LANGUAGE",
];

const SETTINGS: [&str; 6] = [
    "core.fsmonitor=false",
    "submodule.recurse=false",
    "gc.auto=0",
    "maintenance.auto=false",
    "i18n.commitEncoding=UTF-8",
    "core.quotePath=false",
];

/// Where and how git runs.
#[derive(Clone)]
pub struct Git {
    folder: PathBuf,
    env: Environment,
    settings: Vec<String>,
}

impl Git {
    pub fn new(host: &Host, folder: &Path) -> Self {
        Self::with_hooks(host, folder).setting("core.hooksPath=/dev/null")
    }

    pub fn with_hooks(host: &Host, folder: &Path) -> Self {
        let mut env = host.env.clone();
        env.retain(|name| !(CLEARED.contains(&name) || name.starts_with("GIT_TRACE") || name.ends_with("_PATHSPECS")));
        // A relative entry would find programs in whatever folder git runs in.
        if let Some(path) = env.get("PATH") {
            let absolute = std::env::split_paths(path).filter(|entry| entry.is_absolute());
            let path = std::env::join_paths(absolute).unwrap_or_default();
            env.insert("PATH".into(), path);
        }
        Self { folder: folder.to_owned(), env, settings: SETTINGS.map(String::from).into() }
            .var("LC_ALL", "C")
            .var("GIT_TERMINAL_PROMPT", "0")
            .var("GIT_OPTIONAL_LOCKS", "0")
    }

    /// Creates a `Git` with an explicit git directory, so that the folder's `.git` is never read.
    pub fn pinned(host: &Host, folder: &Path, git_dir: &Path) -> Self {
        Self::new(host, folder).var("GIT_DIR", git_dir).var("GIT_WORK_TREE", folder)
    }

    pub fn var(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.env.insert(name.into(), value.as_ref().to_owned());
        self
    }

    pub fn setting(mut self, setting: impl Into<String>) -> Self {
        self.settings.push(setting.into());
        self
    }

    pub fn call<const N: usize>(&self, args: [&str; N]) -> Call {
        let search_path = self.env.get("PATH").map(|path| path.as_os_str());
        let mut command = Command::new(platform::name_to_start("git", search_path, &self.folder));
        command.current_dir(&self.folder).env_clear().envs(&self.env);
        command.args(self.settings.iter().flat_map(|setting| ["-c", setting])).args(args);
        let verb = args.iter().find(|arg| !arg.starts_with('-')).copied().unwrap_or_default().to_owned();
        Call { verb, command, input: Ok(Input::Bytes(Vec::new())), deadline: DEADLINE }
    }
}

pub struct Call {
    verb: String,
    command: Command,
    input: io::Result<Input>,
    deadline: Duration,
}

impl Call {
    pub fn arg(self, arg: impl AsRef<OsStr>) -> Self {
        self.args([arg])
    }

    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.command.args(args);
        self
    }

    pub fn input(self, bytes: impl Into<Vec<u8>>) -> Self {
        Self { input: Ok(Input::Bytes(bytes.into())), ..self }
    }

    /// Sets the NUL-separated input that `-z --stdin` reads.
    pub fn records(self, records: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        let terminated: Vec<_> = records.into_iter().map(|record| [record.as_ref(), b"\0"].concat()).collect();
        self.input(terminated.concat())
    }

    /// Keeps `lock` locked until git exits, even if Orchai is killed first.
    pub fn holding(self, lock: &Lock) -> Self {
        Self { input: lock.share().map(Input::File), ..self }
    }

    /// Like [`Self::holding`], in a helper that was itself given the lock.
    pub fn holding_inherited(self) -> Self {
        Self { input: Ok(Input::InheritedLock), ..self }
    }

    pub fn input_file(self, path: &Path) -> Self {
        Self { input: File::open(path).map(Input::File), ..self }
    }

    /// Writes the output to a new file, without holding it in memory.
    pub async fn into_file(self, path: &Path) -> Result<()> {
        let Self { verb, command, input, deadline } = self;
        let output = async { Tool { command, input: input?, deadline }.run_into(File::create(path)?).await }.await;
        let folder = path.parent().unwrap_or(path).to_owned();
        let output = output.map_err(|cause| not_run(&verb, &folder, cause))?;
        Ended { output, verb, folders: vec![folder] }.bytes().map(drop)
    }

    pub fn deadline(self, deadline: Duration) -> Self {
        Self { deadline, ..self }
    }

    /// Runs git and returns its output. A non-zero exit code is not an error here.
    pub async fn watch(self, on_stderr: &(dyn Fn(&str) + Send + Sync)) -> Result<Ended> {
        let Self { verb, command, input, deadline } = self;
        let folder = command.get_current_dir().map(Path::to_owned).unwrap_or_default();
        let git_dir = command.get_envs().find(|(name, _)| *name == "GIT_DIR").and_then(|(_, value)| value);
        let folders = git_dir.map(PathBuf::from).into_iter().chain([folder.clone()]).collect();
        // Unboxed, this future would be copied into that of every caller, and they would outgrow a thread's stack.
        let output = Box::pin(async { Tool { command, input: input?, deadline }.run(on_stderr).await }).await;
        Ok(Ended { output: output.map_err(|cause| not_run(&verb, &folder, cause))?, verb, folders })
    }

    pub async fn end(self) -> Result<Ended> {
        self.watch(&|_| ()).await
    }

    pub async fn bytes(self) -> Result<Vec<u8>> {
        self.end().await?.bytes()
    }

    /// The output without its last line break.
    pub async fn text(self) -> Result<String> {
        Ok(text(&self.bytes().await?))
    }

    pub async fn run(self) -> Result<()> {
        self.bytes().await.map(drop)
    }

    /// Runs a git query that may have no answer. Exit code 1 gives None.
    pub async fn optional(self) -> Result<Option<String>> {
        let ended = self.end().await?;
        if ended.output.code == Some(1) { Ok(None) } else { Ok(Some(text(&ended.bytes()?))) }
    }

    pub fn converse(self) -> io::Result<InteractiveTool> {
        InteractiveTool::start(self.command, self.deadline)
    }
}

pub struct Ended {
    pub verb: String,
    pub output: Output,
    /// Where git may have written.
    pub folders: Vec<PathBuf>,
}

impl Ended {
    pub fn succeeded(&self) -> bool {
        self.output.code == Some(0)
    }

    pub fn bytes(self) -> Result<Vec<u8>> {
        if self.succeeded() { Ok(self.output.stdout) } else { Err(self.error()) }
    }

    /// Git's final error message on one line, without progress reports or the credentials in a URL.
    pub fn reason(&self) -> Message {
        static CREDENTIALS: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(://)(?:[^\s/]*@)?([^\s?']*)(?:\?[^\s']*)?").expect("a valid pattern"));
        let lines = self.output.stderr.lines().map(str::trim);
        let said: Vec<_> = lines.filter(|line| !line.is_empty() && !line.contains('\r')).collect();
        let last = said[said.len().saturating_sub(8)..].join(" ").replace("fatal: ", "").replace("error: ", "");
        if last.is_empty() {
            return msg!("git-no-reason");
        }
        Message::verbatim(CREDENTIALS.replace_all(last.trim_end_matches('.'), "$1$2"))
    }

    pub fn error(&self) -> Error {
        // Git gives no cause when it can't write to the lock file of a ref that it has just made.
        let full = ["No space left on device", "Disk quota exceeded", "Out of diskspace", "couldn't write '"];
        // Many other git messages give no cause either, so check the free space too.
        if full.iter().any(|words| self.output.stderr.contains(words))
            || self.folders.iter().any(|it| disk::is_full(it))
        {
            return Error::disk_full(msg!("action-write-repository"));
        }
        let message = msg!("git-failed", command = self.verb, reason = self.reason());
        Error::new(ErrorCode::Git, message, msg!("git-failed-hint"))
    }
}

fn not_run(verb: &str, folder: &Path, cause: io::Error) -> Error {
    match cause.kind() {
        ErrorKind::NotFound if folder.is_dir() => unavailable(msg!("git-missing")),
        ErrorKind::Interrupted => Error::cancelled(),
        ErrorKind::TimedOut => {
            Error::new(ErrorCode::Timeout, msg!("git-timeout", command = verb), msg!("git-timeout-hint"))
        }
        ErrorKind::FileTooLarge => {
            Error::new(ErrorCode::Git, msg!("git-output-too-large", command = verb), msg!("git-output-too-large-hint"))
        }
        _ => Error::io(msg!("action-run-git", command = verb, folder), cause),
    }
}

fn unavailable(message: Message) -> Error {
    Error::new(ErrorCode::GitUnavailable, message, msg!("git-install-hint", major = OLDEST.0, minor = OLDEST.1))
}

/// Returns the version of the installed git. Fails if it is too old.
pub async fn version(host: &Host) -> Result<String> {
    let said = Git::new(host, &host.data_dir).call(["version"]).text().await?;
    let version = said.trim_start_matches("git version ");
    let mut numbers = version.split('.').map(|number| number.parse().unwrap_or(0));
    if (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0)) < OLDEST {
        return Err(unavailable(msg!("git-too-old", version)));
    }
    Ok(version.to_owned())
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes.strip_suffix(b"\n").unwrap_or(bytes)).into_owned()
}

/// Splits the output of a command run with `-z`.
pub fn records(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|byte| *byte == 0).filter(|record| !record.is_empty())
}

pub fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
