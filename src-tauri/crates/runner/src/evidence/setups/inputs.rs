//! Finds the inputs of a setup command, which decide which checkouts can share its output.
//!
//! The manifests and lock files are always inputs. A setup that also builds, such as `npm ci && npm run build` or `pip
//! install .`, also depends on the sources that it opened. Sharing its output with other sources would test the wrong
//! code.

use crate::evidence::change::paths;
use git2::{ObjectType, Oid};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use walkdir::WalkDir;

/// The files and folders of a checkout before any command has run in it.
pub struct Listing {
    pub root: PathBuf,
    /// Relative paths. A file has its size and its time, and a folder has None.
    entries: BTreeMap<PathBuf, Option<(u64, Option<SystemTime>)>>,
}

/// What a command did to a checkout. Paths are relative.
#[derive(Default)]
pub struct Output {
    /// New files and folders, without what is inside those folders.
    pub new: Vec<PathBuf>,
    pub changed: Vec<PathBuf>,
    pub deleted: Vec<PathBuf>,
}

impl Listing {
    pub fn of(root: &Path) -> Self {
        let mut entries = BTreeMap::new();
        walk(root, |path, stamp| entries.insert(path, stamp).is_none());
        Self { root: root.to_owned(), entries }
    }

    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        self.entries.iter().filter(|(_, stamp)| stamp.is_none()).map(|(path, _)| path.as_path()).chain([Path::new("")])
    }

    fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.entries.iter().filter(|(_, stamp)| stamp.is_some()).map(|(path, _)| path)
    }

    pub fn has(&self, path: &Path) -> bool {
        self.entries.contains_key(path)
    }

    /// How the checkout differs now from what was listed.
    pub fn output(&self) -> Output {
        let mut output = Output::default();
        walk(&self.root, |path, stamp| {
            let known = self.entries.get(&path);
            match known {
                // Python would use its cached bytecode for a later version of the source with the same size.
                None if path.ends_with("__pycache__") => {}
                None => output.new.push(path),
                Some(old) if *old != stamp => output.changed.push(path),
                Some(_) => {}
            }
            known == Some(&None)
        });
        output.deleted =
            self.files().filter(|path| self.root.join(path).symlink_metadata().is_err()).cloned().collect();
        output
    }

    /// The content of every file. It has to be taken before the setup, which may change some.
    pub fn contents(&self) -> BTreeMap<PathBuf, String> {
        self.files().map(|path| (path.clone(), hash(&self.root.join(path)))).collect()
    }
}

/// Calls `enter` on each entry, and goes into a folder only if it returns true.
fn walk(root: &Path, mut enter: impl FnMut(PathBuf, Option<(u64, Option<SystemTime>)>) -> bool) {
    let mut entries = WalkDir::new(root).min_depth(1).into_iter();
    while let Some(entry) = entries.next() {
        let Ok(entry) = entry else { continue };
        let is_folder = entry.file_type().is_dir();
        let stamp = entry.metadata().ok().filter(|_| !is_folder).map(|found| (found.len(), found.modified().ok()));
        let relative = entry.path().strip_prefix(root).unwrap_or(entry.path()).to_owned();
        if (entry.file_name() == ".git" || !enter(relative, stamp)) && is_folder {
            entries.skip_current_dir();
        }
    }
}

fn hash(file: &Path) -> String {
    match file.symlink_metadata() {
        Ok(found) if found.is_file() => {
            Oid::hash_file(ObjectType::Blob, file).map(|id| id.to_string()).unwrap_or_default()
        }
        _ => std::fs::read_link(file).map(|target| target.display().to_string()).unwrap_or_default(),
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Inputs {
    /// The content of each file that counts.
    files: BTreeMap<String, String>,
    /// The kinds of file that the setup read, each as a top-level folder and an extension. A build finds its sources by
    /// a pattern, so a new file of such a kind counts too.
    kinds: BTreeSet<(String, String)>,
    /// The other files of those kinds.
    unread: BTreeSet<String>,
}

impl Inputs {
    /// Works out a setup's inputs. If `opened` is None, the opened files are unknown, and every file counts. The
    /// checkout must still contain `output`.
    pub fn of(
        listing: &Listing,
        contents: BTreeMap<PathBuf, String>,
        opened: Option<BTreeSet<PathBuf>>,
        output: &Output,
        command: &str,
    ) -> Self {
        let installs = Installs::find(&listing.root, &output.new);
        let mut inputs = Self::default();
        let mut others = Vec::new();
        for (path, content) in contents {
            let name = slashed(&path);
            let was_opened = opened.as_ref().is_none_or(|opened| opened.contains(&path));
            let is_metadata = (paths::is_prose(&name) || installs.reads_in_place(&path, &content))
                && !paths::is_named_by(&name, &[command]);
            if is_manifest(&name) || output.changed.contains(&path) || output.deleted.contains(&path) {
                inputs.files.insert(name, content);
            } else if was_opened && !is_metadata && !paths::file_name(&name).starts_with(".git") {
                inputs.kinds.insert(kind(&name));
                inputs.files.insert(name, content);
            } else {
                others.push(name);
            }
        }
        inputs.unread = others.into_iter().filter(|name| inputs.kinds.contains(&kind(name))).collect();
        inputs
    }

    pub fn are_those_of(&self, listing: &Listing) -> bool {
        let is_known = |name: String| {
            self.files.contains_key(&name)
                || (!is_manifest(&name) && (!self.kinds.contains(&kind(&name)) || self.unread.contains(&name)))
        };
        listing.files().all(|path| is_known(slashed(path)))
            && self.files.iter().all(|(name, content)| hash(&listing.root.join(name)) == *content)
    }
}

fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Whether a path is a manifest. A manifest that is a test fixture counts only if the setup opens it.
fn is_manifest(name: &str) -> bool {
    paths::is_manifest(name) && !name.rsplit_once('/').is_some_and(|(folder, _)| paths::is_test(&format!("{folder}/")))
}

fn kind(name: &str) -> (String, String) {
    let extension = Path::new(name).extension().unwrap_or_default().to_string_lossy().into_owned();
    (name.split_once('/').map_or("", |(top, _)| top).to_owned(), extension)
}

/// What a setup installed for Python.
#[derive(Default)]
struct Installs {
    is_editable: bool,
    /// Every Python file that it made, by name.
    modules: BTreeMap<std::ffi::OsString, Vec<PathBuf>>,
}

impl Installs {
    fn find(root: &Path, new: &[PathBuf]) -> Self {
        let mut installs = Self::default();
        let entries = new.iter().flat_map(|path| WalkDir::new(root.join(path)).follow_root_links(false)).flatten();
        for entry in entries.filter(|entry| entry.file_type().is_file()) {
            let (name, path) = (entry.file_name().to_owned(), entry.into_path());
            if name == "direct_url.json" {
                let record = std::fs::read_to_string(path).unwrap_or_default();
                installs.is_editable |= record.replace(' ', "").contains("\"editable\":true");
            } else if path.extension().is_some_and(|extension| extension == "egg-link") {
                installs.is_editable = true;
            } else if path.extension().is_some_and(|extension| extension == "py") {
                installs.modules.entry(name).or_default().push(path);
            }
        }
        installs
    }

    /// An editable install opens a module for its version or its description, and runs it from where it is.
    fn reads_in_place(&self, path: &Path, content: &str) -> bool {
        let copies = path.file_name().and_then(|name| self.modules.get(name));
        let is_empty = content == Oid::hash_object(ObjectType::Blob, b"").map(|id| id.to_string()).unwrap_or_default();
        self.is_editable
            && path.extension().is_some_and(|extension| extension == "py")
            && (is_empty || !copies.into_iter().flatten().any(|copy| hash(copy) == content))
    }
}
