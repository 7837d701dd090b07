//! Turns a folder's files into a git tree, using a copy of its index.
//!
//! `git add` is never used: it runs git inside nested repositories, whose configuration an agent may have written.

use super::command::{Git, lossy, records};
use super::diff::{RawChange, staged_changes};
use super::fix_limits::{check_limits, obstacle, remove_blocking_pipes};
use super::output_folders::is_in_output;
use super::status::{Entry, Untracked, index_entries, set_entries, status};
use super::{Folder, WORKTREES};
use crate::error::{Error, Result};
use crate::lock::Lock;
use crate::message::msg;
use crate::model::{Generated, LeftOutReason, TreeId};
use crate::process::platform::path_from_bytes;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::io::ErrorKind;
use std::path::PathBuf;
use tempfile::TempDir;

/// An ignored file up to this size may be someone's work. A larger one counts as build output.
const LARGEST_IGNORED: u64 = 1 << 20;
/// If the project's commands create a folder with more files than this, the whole folder counts as generated, whatever
/// its name.
const MOST_GENERATED_FILES: usize = 100;

pub struct Staged {
    pub(super) git: Git,
    pub(super) folder: PathBuf,
    /// The changed files that can't be in a fix.
    pub(super) refused: BTreeMap<String, LeftOutReason>,
    copy: TempDir,
    original: PathBuf,
}

/// The new paths that are left out of the fix, each with everything under it.
pub(super) struct Exclusions(HashSet<Vec<u8>>);

impl Exclusions {
    pub fn new(excluded: &[Generated]) -> Self {
        let new = excluded.iter().filter(|item| matches!(item, Generated::New { .. })).map(Generated::path);
        Self(new.map(|path| path.trim_end_matches('/').into()).collect())
    }

    pub fn covers(&self, path: &[u8]) -> bool {
        self.0.contains(path) || (0..path.len()).any(|end| path[end] == b'/' && self.0.contains(&path[..end]))
    }
}

impl Folder {
    /// Stages every change since the commit `base`, except ignored files, `excluded` files, and files that can't be in
    /// a fix. Fails if the change exceeds the limits of a fix. The folder's own index doesn't change.
    pub async fn stage(&self, base: &str, excluded: &[Generated]) -> Result<Staged> {
        self.copy_index().await?.with_changes(base, excluded).await
    }

    /// Whether the folder is plainly a checkout of `commit`. It is quicker than [`Self::stage`], which may still find no
    /// change where this says false.
    pub async fn is_untouched(&self, commit: &str, excluded: &[Generated]) -> Result<bool> {
        let folder = self.workspace.path.clone();
        tokio::task::spawn_blocking(move || remove_blocking_pipes(&folder)).await?;
        let (found, exclusions) = (status(&self.git, Untracked::Files).await?, Exclusions::new(excluded));
        let has_new_work = found.untracked.iter().any(|path| !exclusions.covers(path) && !is_never_work(path));
        Ok(found.head.as_deref() == Some(commit) && found.tracked.is_empty() && !has_new_work)
    }

    /// Lists the files that differ from the index.
    pub async fn generated(&self) -> Result<Vec<Generated>> {
        let mut staged = self.copy_index().await?;
        let found = status(&staged.git, Untracked::Files).await?;
        let mut generated = Vec::new();
        if !found.untracked.is_empty() {
            for new in status(&staged.git, Untracked::Folders).await?.untracked {
                let inside = found.untracked.iter().filter(|path| new.ends_with(b"/") && path.starts_with(&new));
                let paths = generated_paths(&new, &inside.map(Vec::as_slice).collect::<Vec<_>>());
                generated.extend(paths.into_iter().map(|path| Generated::New { path }));
            }
        }
        let changed: HashSet<_> = found.tracked.iter().filter(|it| it.unstaged).map(|it| &it.path).collect();
        if !changed.is_empty() {
            let before = index_entries(&staged.git).await?;
            let new = generated.clone();
            staged.add_all(&Exclusions::new(&new), Limits::None).await?;
            let mut after: HashMap<_, _> =
                index_entries(&staged.git).await?.into_iter().map(|entry| (entry.path, entry.content)).collect();
            generated.extend(before.into_iter().filter(|entry| changed.contains(&entry.path)).map(|entry| {
                Generated::Changed {
                    path: lossy(&entry.path),
                    blob: after.remove(&entry.path),
                    original: entry.content,
                }
            }));
        }
        Ok(generated)
    }

    async fn copy_index(&self) -> Result<Staged> {
        let folder = self.workspace.path.clone();
        tokio::task::spawn_blocking(move || remove_blocking_pipes(&folder)).await?;
        self.copy_index_only().await
    }

    /// Copies the index, and changes nothing in the folder.
    pub(super) async fn copy_index_only(&self) -> Result<Staged> {
        let folder = self.workspace.path.clone();
        let original = self.workspace.git_dir.join("index");
        let failed = |cause| Error::io(msg!("action-copy", path = original), cause);
        let copy = TempDir::with_prefix_in("orchai-", &self.workspace.git_dir).map_err(failed)?;
        let file = copy.path().join("index");
        let git = self.git.clone().var("GIT_INDEX_FILE", &file).var("GIT_OPTIONAL_LOCKS", "1");
        // Git reads again the files that are as recent as the index, so the copy must be no newer than the original.
        let copied = original.metadata().and_then(|found| {
            std::fs::copy(&original, &file)?;
            std::fs::File::options().write(true).open(&file)?.set_modified(found.modified()?)
        });
        match copied {
            Err(cause) if cause.kind() == ErrorKind::NotFound => git.call(["read-tree", "HEAD"]).run().await?,
            copied => copied.map_err(failed)?,
        }
        Ok(Staged { git, folder, refused: BTreeMap::new(), copy, original })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Limits {
    OfFix,
    None,
}

impl Staged {
    /// See [`Folder::stage`].
    pub(super) async fn with_changes(mut self, base: &str, excluded: &[Generated]) -> Result<Self> {
        let exclusions = Exclusions::new(excluded);
        self.add_all(&exclusions, Limits::OfFix).await?;
        if !excluded.is_empty() {
            self.take_out(excluded, &exclusions).await?;
        }
        self.vet_changes(base).await?;
        Ok(self)
    }

    pub async fn tree(&self) -> Result<TreeId> {
        self.git.call(["write-tree"]).text().await.map(Into::into)
    }

    /// Makes this the folder's own index.
    pub fn install(self) -> Result<()> {
        // This lock file may remain from a git that was killed together with its agent.
        let _ = std::fs::remove_file(self.original.with_extension("lock"));
        std::fs::rename(self.copy.path().join("index"), &self.original)
            .map_err(|cause| Error::io(msg!("action-write", path = self.original), cause))
    }

    /// Changes the folder's files to those of `tree`. What was not staged stays, unless `tree` needs its place.
    pub async fn change_files_to(self, tree: &str, folder: &Folder, lock: &Lock) -> Result<()> {
        let current = self.tree().await?;
        self.git.call(["read-tree", "--reset", "-u", &current, tree]).holding(lock).run().await?;
        self.install()?;
        folder.follow_submodules(lock).await
    }

    async fn add_all(&mut self, exclusions: &Exclusions, limits: Limits) -> Result<()> {
        let mut entered = HashSet::new();
        loop {
            let found = status(&self.git, Untracked::Files).await?;
            let (mut present, mut deleted, mut nested) = (Vec::new(), Vec::new(), Vec::new());
            for file in found.tracked.into_iter().filter(|file| file.unstaged) {
                match (file.deleted, file.became_repository) {
                    (true, _) => deleted.push(file.path),
                    (false, true) => nested.push([&file.path, &b"/"[..]].concat()),
                    (false, false) => present.push(file.path),
                }
            }
            for path in found.untracked.into_iter().filter(|path| !exclusions.covers(path) && !is_never_work(path)) {
                if path.ends_with(b"/") { nested.push(path) } else { present.push(path) }
            }
            present.retain(|path| !self.refuses(path));
            if limits == Limits::OfFix {
                // Check the limits before git copies the files into the user's repository.
                check_limits(&self.folder, &present)?;
            }
            self.remove(&deleted).await?;
            self.add(&present).await?;
            nested.retain(|path| entered.insert(path.clone()));
            if nested.is_empty() {
                return Ok(());
            }
            // Git lists the files of a nested repository as ordinary ones once the index has an entry under it. The
            // next round finds that this entry has no file, and drops it.
            let empty = self.git.call(["hash-object", "--stdin"]).text().await?;
            let placeholder = |folder: &Vec<u8>| Entry {
                path: [folder, &b".orchai-placeholder"[..]].concat(),
                content: format!("100644 {empty}"),
            };
            set_entries(&self.git, &nested.iter().map(placeholder).collect::<Vec<_>>()).await?;
        }
    }

    /// Whether the file can't be in a fix. If so, it is added to the refused files.
    fn refuses(&mut self, path: &[u8]) -> bool {
        let reason = obstacle(&self.folder.join(path_from_bytes(path)));
        self.refused.extend(reason.map(|reason| (lossy(path), reason)));
        reason.is_some()
    }

    /// Undoes the changes since `base` that don't belong in a fix, even where the agent staged or committed them.
    async fn vet_changes(&mut self, base: &str) -> Result<()> {
        let changes = staged_changes(&self.git, base).await?;
        let untouched = self.only_normalized(&changes).await?;
        let (mut restored, mut removed, mut written) = (Vec::new(), Vec::new(), Vec::new());
        for RawChange { path, old, .. } in changes.into_iter().filter(|change| change.new.is_some()) {
            match (untouched.contains(&path) || self.refuses(&path), old) {
                (true, Some(content)) => restored.push(Entry { path, content }),
                (true, None) => removed.push(path),
                (false, _) => written.push(path),
            }
        }
        check_limits(&self.folder, &written)?;
        self.remove(&removed).await?;
        set_entries(&self.git, &restored).await
    }

    /// Undoes what is excluded, even where the agent staged or committed it.
    async fn take_out(&self, excluded: &[Generated], exclusions: &Exclusions) -> Result<()> {
        let entries = index_entries(&self.git).await?;
        let contents: HashMap<_, _> = entries.iter().map(|entry| (entry.path.as_slice(), &entry.content)).collect();
        let restored = excluded.iter().filter_map(|item| match item {
            Generated::Changed { path, blob, original } if contents.get(path.as_bytes()).copied() == blob.as_ref() => {
                Some(Entry { path: path.clone().into_bytes(), content: original.clone() })
            }
            Generated::Changed { .. } | Generated::New { .. } => None,
        });
        set_entries(&self.git, &restored.collect::<Vec<_>>()).await?;
        let unwanted: Vec<_> = entries.into_iter().map(|entry| entry.path).filter(|it| exclusions.covers(it)).collect();
        self.remove(&unwanted).await
    }

    /// Also stages the ignored files that may be someone's work: small ones, outside ignored folders.
    pub(super) async fn add_loose_ignored(&self, folder: &Folder, excluded: &[Generated]) -> Result<()> {
        let exclusions = Exclusions::new(excluded);
        let call = self.git.call(["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]);
        let listed = call.bytes().await?;
        let is_small = |path: &[u8]| {
            let found = folder.workspace.path.join(path_from_bytes(path)).symlink_metadata();
            found.is_ok_and(|found| found.is_file() && found.len() <= LARGEST_IGNORED)
        };
        let loose = records(&listed).filter(|path| !exclusions.covers(path) && is_small(path));
        self.add(&loose.map(Vec::from).collect::<Vec<_>>()).await
    }

    pub(super) async fn add(&self, paths: &[Vec<u8>]) -> Result<()> {
        self.update(&["--add", "--replace", "--remove"], paths).await
    }

    async fn remove(&self, paths: &[Vec<u8>]) -> Result<()> {
        self.update(&["--force-remove"], paths).await
    }

    async fn update(&self, flags: &[&str], paths: &[Vec<u8>]) -> Result<()> {
        if paths.is_empty() {
            return Ok(());
        }
        self.git.call(["update-index"]).args(flags).args(["-z", "--stdin"]).records(paths).run().await
    }
}

/// Whether a path is always generated, such as Python's cache. Python writes one beside each module that an agent runs,
/// so a run on the base can't find them all in advance.
fn is_never_work(path: &[u8]) -> bool {
    path.starts_with(WORKTREES.as_bytes()) || path.split(|byte| *byte == b'/').any(|name| name == b"__pycache__")
}

/// Chooses the paths to exclude for a new file or folder that contains the generated `files`. A folder of build output
/// is excluded entirely, because its files have different names on each run. In any other folder only those files are
/// excluded, because the agent may add its work beside them.
fn generated_paths(new: &[u8], files: &[&[u8]]) -> Vec<String> {
    let Some(narrowest) = files.iter().map(|path| common_folder(path, path)).reduce(common_folder) else {
        return vec![lossy(new)];
    };
    if files.len() > MOST_GENERATED_FILES || is_in_output(&lossy(narrowest)) {
        return vec![lossy(narrowest)];
    }
    let file_or_output_folder = |file: &&[u8]| {
        let file = lossy(file);
        let mut folders = file.match_indices('/').map(|(slash, _)| &file[..=slash]);
        folders.find(|folder| is_in_output(folder)).unwrap_or(&file).to_owned()
    };
    let mut paths: Vec<_> = files.iter().map(file_or_output_folder).collect();
    paths.dedup();
    paths
}

/// The deepest folder that contains both paths, with its slash.
fn common_folder<'a>(one: &'a [u8], other: &'a [u8]) -> &'a [u8] {
    let shared = one.iter().zip(other).take_while(|(a, b)| a == b).count();
    &one[..one[..shared].iter().rposition(|byte| *byte == b'/').map_or(0, |slash| slash + 1)]
}
