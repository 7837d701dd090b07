//! What the engine and a worker say to each other.
//!
//! The worker first prints its [`greeting`]. The engine then sends one [`Call`] at a time, as a line of JSON, and the
//! worker answers each with a line that contains a `Result`. Files follow the line that gives their sizes, as raw bytes.
//! Every call can be repeated safely, because the engine can't know whether a call that got no answer has arrived.

use crate::error::Result;
use crate::git::Tag;
use crate::job::AnyTask;
use crate::model::{Activity, BranchName, CommitId, JobId, ProjectId, ProjectSettings};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::time::Duration;

/// The argument that makes the program answer calls on its stdin.
pub const SERVE: &str = "--serve-jobs";
/// The argument that makes the program the first process of a pod.
pub const KEEP_POD: &str = "--keep-pod";

pub const GREETING_PREFIX: &str = "orchai-worker ";
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
/// Raise it when a call, a task or an output changes between two releases.
const PROTOCOL: u32 = 1;

/// How long a worker keeps a result that nobody collects. It covers a long weekend.
pub const KEEP_RESULT: Duration = Duration::from_secs(4 * 24 * 60 * 60);

/// Where a pod has the volume that pods share, if there is one. Only the pod's `cache` container may write to it.
pub const SHARED_CACHE: &str = "/orchai-cache";

/// The names of a job's files. The last two are folders.
pub const CODE_PACK: &str = "code.pack";
pub const COPIED: &str = "copied";
pub const ATTACHMENTS: &str = "attachments";

/// Both sides must have the same one, since two versions may judge a fix differently.
pub fn greeting() -> String {
    format!("{GREETING_PREFIX}{VERSION} (protocol {PROTOCOL})")
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Call {
    /// Answered with the commits that this cache has.
    ListCommits { cache: String },
    /// Adds a pack to the cache that pods share. The pack follows.
    Store { request: Box<Request>, pack_size: u64 },
    /// Starts the job, unless it has been started before.
    Start { id: JobId, request: Box<Request>, files: Vec<SentFile> },
    /// Answered with [`Progress`], as soon as there is any or after a second.
    Follow { id: JobId, log_offset: u64 },
    /// Answered with a [`JobResult`], which its pack follows.
    Collect { id: JobId },
    /// Stops the job. It still gives a result.
    Cancel { id: JobId },
    /// Stops the job and deletes its folder.
    Remove { id: JobId },
    /// Deletes the caches of these projects.
    Forget { projects: Vec<ProjectId> },
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Request {
    /// Names the worker's copy of the repository, and the setups that it keeps. It starts with the project's id.
    pub cache: String,
    /// The cache is deleted with the job.
    pub is_cache_temporary: bool,
    /// The code is in the cache that pods share, and is not sent with the job.
    pub uses_shared_cache: bool,
    pub project_name: String,
    pub base_branch: BranchName,
    /// The commands, the limits and the sandbox policy.
    pub settings: ProjectSettings,
    pub task: AnyTask,
    /// The commits at which the history that is sent ends.
    pub shallow: BTreeSet<CommitId>,
    pub tag: Option<Tag>,
    /// The job is stopped after this long, whether or not the engine is there.
    pub deadline_secs: u64,
}

#[derive(Serialize, Deserialize)]
pub struct SentFile {
    /// Relative to the job's files, with `/` on every system.
    pub name: String,
    pub size: u64,
    pub is_executable: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Progress {
    pub state: JobState,
    pub activities: Vec<Activity>,
    /// Where to continue reading the log.
    pub log_offset: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum JobState {
    /// Nothing of it has run here.
    Unknown,
    /// It runs, or some of its log is still to be read.
    Running,
    Finished,
    /// It began, and its process ended with no result.
    Lost,
}

#[derive(Serialize, Deserialize)]
pub struct JobResult {
    /// The task's output.
    pub output: Result<serde_json::Value>,
    /// The size of the pack that has the commit which the task made. 0 if it made none.
    pub pack_size: u64,
}
