//! Finds the files in a folder that were written recently and are not staged.

use super::command::lossy;
use super::fix_limits::obstacle;
use super::output_folders::{is_cache, is_in_output};
use super::staging::{Exclusions, Staged};
use super::status::{GITLINK, index_entries};
use crate::error::Result;
use crate::model::{Generated, LeftOut, LeftOutReason};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;
use std::time::SystemTime;

/// If more files than this are left out in one folder, the folder is listed instead of its files.
const MOST_NAMED: usize = 100;
const MOST_NAMED_IN_OUTPUT: usize = 10;

type Found = BTreeMap<String, LeftOutReason>;

impl Staged {
    /// Lists the files in the folder that are not staged. Ignored and generated files are included if they were written
    /// after `since`.
    pub async fn left_out(&self, excluded: &[Generated], since: Option<SystemTime>) -> Result<Vec<LeftOut>> {
        let entries = index_entries(&self.git).await?;
        let paths = |submodules: bool| -> HashSet<_> {
            let chosen = entries.iter().filter(|entry| entry.content.starts_with(GITLINK) == submodules);
            chosen.map(|entry| lossy(&entry.path)).collect()
        };
        let search =
            Search { staged: paths(false), submodules: paths(true), exclusions: Exclusions::new(excluded), since };
        let (folder, refused) = (self.folder.clone(), self.refused.clone());
        Ok(tokio::task::spawn_blocking(move || {
            let mut found = search.run(&folder);
            found.extend(refused);
            summarize(found, &search.staged)
        })
        .await?)
    }
}

struct Search {
    staged: HashSet<String>,
    submodules: HashSet<String>,
    exclusions: Exclusions,
    since: Option<SystemTime>,
}

impl Search {
    fn run(&self, folder: &Path) -> Found {
        let relative = |path: &Path| {
            let names = path.strip_prefix(folder).unwrap_or(path).iter().map(|name| name.to_string_lossy());
            names.collect::<Vec<_>>().join("/")
        };
        let is_searched =
            |entry: &walkdir::DirEntry| entry.file_name() != ".git" && !is_cache(&entry.file_name().to_string_lossy());
        let mut found = Found::new();
        for entry in walkdir::WalkDir::new(folder).min_depth(1).into_iter().filter_entry(is_searched) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) => {
                    let path = relative(entry.path());
                    if !self.staged.contains(&path) && self.is_recent(&entry) {
                        let reason = self.reason(&path, entry.path());
                        found.insert(path, reason);
                    }
                }
                Err(error) => found.extend(error.path().map(|path| (relative(path) + "/", LeftOutReason::Unreadable))),
            }
        }
        found
    }

    /// Whether a file was modified or created recently. Creation counts because a copy or an archive can give a new
    /// file an old modification time.
    fn is_recent(&self, entry: &walkdir::DirEntry) -> bool {
        let (Some(since), Ok(found)) = (self.since, entry.metadata()) else { return false };
        [found.modified(), found.created()].into_iter().flatten().any(|time| time >= since)
    }

    fn reason(&self, path: &str, file: &Path) -> LeftOutReason {
        if parents(path).any(|parent| self.submodules.contains(parent.trim_end_matches('/'))) {
            LeftOutReason::Submodule
        } else if self.exclusions.covers(path.as_bytes()) {
            LeftOutReason::Generated
        } else if obstacle(file) == Some(LeftOutReason::Special) {
            LeftOutReason::Special
        } else {
            LeftOutReason::Ignored
        }
    }
}

/// Lists the parent folders of `path`, outermost first. Each ends in a slash.
fn parents(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(slash, _)| &path[..=slash])
}

/// Shortens the list by replacing many files with their folder, if that folder has no staged file.
fn summarize(found: Found, staged: &HashSet<String>) -> Vec<LeftOut> {
    let tracked: HashSet<_> = staged.iter().flat_map(|path| parents(path)).collect();
    let groups: Vec<_> = found.keys().map(|path| parents(path).find(|parent| !tracked.contains(parent))).collect();
    let mut counts: HashMap<&str, usize> = HashMap::new();
    groups.iter().flatten().for_each(|folder| *counts.entry(folder).or_default() += 1);
    let is_crowded =
        |folder: &&str| counts[folder] > if is_in_output(folder) { MOST_NAMED_IN_OUTPUT } else { MOST_NAMED };
    let name = |((path, reason), group): ((&String, &LeftOutReason), &Option<&str>)| LeftOut {
        path: group.filter(is_crowded).unwrap_or(path).to_owned(),
        reason: *reason,
    };
    let mut named: Vec<_> = found.iter().zip(&groups).map(name).collect();
    named.dedup_by(|next, previous| next.path == previous.path);
    named
}
