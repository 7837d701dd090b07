//! Where runs keep their temporary files and their conversations. The folders of a worker's job are named after it, so
//! that they can be deleted with it.

use super::platform;
use crate::disk::entries;
use crate::host::{Host, JOB_VARIABLE};
use std::path::PathBuf;

pub fn home(host: &Host) -> PathBuf {
    host.data_dir.join("runs")
}

/// How the names of this process's folders begin.
pub fn prefix(host: &Host) -> String {
    prefix_of(job_of(host).unwrap_or("run"))
}

/// Where agents keep their conversations.
pub fn conversations_folder(host: &Host) -> PathBuf {
    match job_of(host) {
        None => host.data_dir.join("conversations"),
        Some(job) => home(host).join(prefix_of(job) + "conversations"),
    }
}

/// Deletes a job's conversations, and the run folders that are left if it was lost together with its supervisors.
pub fn remove_runs_of_job(host: &Host, job: &str) {
    for folder in entries(&home(host)) {
        if folder.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&prefix_of(job))) {
            let _ = platform::remove_all(&folder);
        }
    }
}

fn job_of(host: &Host) -> Option<&str> {
    host.var(JOB_VARIABLE)?.to_str()
}

fn prefix_of(job: &str) -> String {
    format!("{job:.8}-")
}
