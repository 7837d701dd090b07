//! Mounts an agent CLI's own folder, such as `~/.claude`, in the sandbox.
//!
//! That folder also contains hooks, plugins and settings, which the CLI runs the next time that the user starts it. So
//! each workspace gets a separate folder in its place. The user's settings are visible there read-only, and only the
//! login is shared.

use super::mounts::{Mount, Mounts, resolve};
use super::places::located;
use crate::disk::entries;
use crate::host::Host;
use crate::process::login::SharedLogin;
use crate::process::platform::{expand_home, remove_all};
use crate::process::run_folders::conversations_folder;
use git2::{ObjectType, Oid};
use regex::Regex;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, io};

const KEEP_CONVERSATIONS: Duration = Duration::from_secs(30 * 24 * 60 * 60);

#[derive(Debug, Clone, Copy)]
pub struct AgentState {
    /// The variable that moves the folder's parent, and that parent's usual place in the home folder.
    pub base: (&'static str, &'static str),
    pub name: &'static str,
    /// A pattern for the names of the entries that the CLI writes. Each workspace has its own, which are kept so that a
    /// conversation can be resumed.
    pub own: &'static str,
    /// The login files, by name or as `*.extension`. They are kept in sync with the user's, because a renewal makes the
    /// old login invalid.
    pub login: &'static [&'static str],
    /// A folder that the CLI makes while it renews its login, and that makes other copies of it wait.
    pub login_lock: Option<&'static str>,
    /// Files that the CLI must be able to write, but that can name programs to run, so the run gets a copy. They are
    /// relative to the CLI's folder or to the home folder.
    pub copied: &'static [&'static str],
}

impl AgentState {
    pub fn folder(&self, host: &Host) -> Option<PathBuf> {
        Some(located(host, self.base.0, self.base.1)?.join(self.name).components().collect())
    }

    /// The folder that a sandboxed run in `workspace` sees in place of the CLI's.
    pub fn replacement(&self, host: &Host, workspace: &Path) -> Option<PathBuf> {
        let folder = resolve(&self.folder(host)?);
        Some(conversations_folder(host).join(folder_name(workspace)).join(folder_name(&folder)))
    }

    fn is_login(&self, entry: &Path) -> bool {
        self.login.iter().any(|file| match file.strip_prefix("*.") {
            Some(extension) => entry.extension().is_some_and(|found| found == extension),
            None => entry.ends_with(file),
        })
    }

    /// Mounts the CLI's folder. Returns the login that the run's supervisor must copy in, if the user has one there.
    pub(super) fn mount(&self, host: &Host, workspace: &Path, mounts: &mut Mounts) -> io::Result<Option<SharedLogin>> {
        let Some(folder) = self.folder(host).map(|folder| resolve(&folder)) else { return Ok(None) };
        let own = Regex::new(&format!("^(?:{})$", self.own)).map_err(io::Error::other)?;
        let is_own = |entry: &Path| entry.file_name().is_some_and(|name| own.is_match(&name.to_string_lossy()));
        let all = conversations_folder(host);
        let kept = all.join(folder_name(workspace));
        // The worktrees that analysts share are always in use, so their folder is judged by its age.
        if kept.metadata().and_then(|kept| kept.created()).is_ok_and(|made| is_older(made, KEEP_CONVERSATIONS)) {
            let _ = fs::remove_dir_all(&kept);
        }
        fs::create_dir_all(&kept)?;
        fs::File::open(&kept)?.set_modified(SystemTime::now())?;
        remove_older(&all, KEEP_CONVERSATIONS);

        // Whatever else an earlier run left could be read as settings, or be a link where a mount is about to go.
        let kept = kept.join(folder_name(&folder));
        for entry in entries(&kept).iter().filter(|entry| !is_own(entry)) {
            remove_all(entry)?;
        }
        fs::create_dir_all(&kept)?;
        mounts.reveal(&folder);
        mounts.folder(&folder, Mount::Replaced(kept.clone()));
        for entry in entries(&folder).iter().filter(|entry| !is_own(entry) && !self.is_login(entry)) {
            // A link may lead to a file of settings that is hidden from other runs.
            if entry.is_file() {
                mounts.reveal(entry);
            }
            mounts.show(entry);
        }
        for file in self.copied {
            mounts.existing(&folder.join(expand_home(host, file)), Mount::Copied);
        }

        let logins = entries(&folder).into_iter().filter(|entry| self.is_login(entry) && entry.is_file());
        let files: Vec<_> = logins.filter_map(|file| Some(file.file_name()?.to_str()?.to_owned())).collect();
        let lock = self.login_lock.map(String::from);
        Ok((!files.is_empty()).then_some(SharedLogin { users_folder: folder, runs_folder: kept, files, lock }))
    }
}

/// A folder name that is unique to `path`.
pub fn folder_name(path: &Path) -> String {
    let hash = Oid::hash_object(ObjectType::Blob, path.as_os_str().as_encoded_bytes()).map(|id| id.to_string());
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    format!("{}-{:.12}", name.trim_start_matches('.'), hash.unwrap_or_default())
}

pub fn remove_older(parent: &Path, age: Duration) {
    for folder in entries(parent) {
        if folder.metadata().and_then(|folder| folder.modified()).is_ok_and(|used| is_older(used, age)) {
            let _ = remove_all(&folder);
        }
    }
}

fn is_older(time: SystemTime, age: Duration) -> bool {
    time.elapsed().is_ok_and(|elapsed| elapsed > age)
}
