//! Workers: other machines that run a project's jobs.

use super::{Finding, fold};
use crate::error::Error;
use serde::{Deserialize, Serialize};
use specta::Type;
use std::path::PathBuf;

pub const DEFAULT_WORKER_SLOTS: u32 = 4;
/// The most agents, tickets or jobs of one worker that may run at once.
pub const MOST_AT_ONCE: u32 = 1000;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Worker {
    pub name: String,
    /// How many jobs it runs at once.
    pub slots: u32,
    pub access: WorkerAccess,
}

/// How a worker is reached.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum WorkerAccess {
    Ssh(SshAccess),
    Kubernetes(KubernetesAccess),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct SshAccess {
    /// What `ssh` takes as its destination, such as `user@host`.
    pub destination: String,
    /// A file to read in place of `~/.ssh/config`.
    pub config: Option<PathBuf>,
    /// Where `orchai` is on the worker, if it is not on the PATH.
    pub program: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct KubernetesAccess {
    pub context: String,
    pub image: String,
    /// None means the context's.
    pub namespace: Option<String>,
    pub kubeconfig: Option<PathBuf>,
    /// The Secret whose keys become variables in the pods of agents.
    pub secret: Option<String>,
    /// A YAML file with the `metadata` and `spec` that each pod starts from.
    pub pod_template: Option<PathBuf>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct WorkerStatus {
    #[serde(flatten)]
    pub worker: Worker,
    /// How many of its slots are in use.
    pub running_jobs: u32,
    /// The names of the projects that use it.
    pub projects: Vec<String>,
    /// Why its last job could not start or be reached. None once a job has started there since.
    pub problem: Option<Error>,
}

/// What a test of a worker found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct WorkerTest {
    pub worker: String,
    /// The project whose agents and commands were tried. None if there is no project yet.
    pub project: Option<String>,
    pub findings: Vec<Finding>,
}

impl WorkerAccess {
    /// Where the worker is, in a few words.
    pub fn address(&self) -> String {
        match self {
            Self::Ssh(ssh) => format!("ssh {}", ssh.destination),
            Self::Kubernetes(KubernetesAccess { context, namespace: None, .. }) => format!("kubernetes {context}"),
            Self::Kubernetes(KubernetesAccess { context, namespace: Some(namespace), .. }) => {
                format!("kubernetes {context}/{namespace}")
            }
        }
    }
}

/// A worker's name in its stored form: lower case, with no accent and no space.
pub fn worker_name(typed: &str) -> String {
    fold(typed).replace(' ', "-")
}
