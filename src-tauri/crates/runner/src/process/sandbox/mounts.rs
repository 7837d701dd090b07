//! A plan of mounts over a read-only system, and bubblewrap's arguments for it.
//!
//! A deeper path overrides the one that contains it, and a later rule for one path replaces an earlier one.

use crate::disk::entries;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// The most entries in a layer. Each needs a mount, and bubblewrap limits their number.
const LARGEST_LAYER: usize = 400;

pub enum Mount {
    ReadOnly,
    Writable,
    /// An empty folder or file in place of the real one.
    Hidden,
    /// A copy of the file. The run's changes to it don't reach the real file.
    Copied,
    /// A read-only file with this content in its place.
    Text(Vec<u8>),
    /// Another folder in its place, writable.
    Replaced(PathBuf),
    /// A folder whose entries are read-only, and where new ones go away with the run.
    Layer,
    Link(PathBuf),
    /// Another file or folder in its place.
    Bound {
        source: PathBuf,
        writable: bool,
    },
    /// `layers` in its place, with writes going to `changes`.
    Overlay {
        layers: Vec<PathBuf>,
        changes: PathBuf,
    },
}

pub struct Mounts {
    rules: BTreeMap<PathBuf, Mount>,
    home: Option<PathBuf>,
    /// The run's own folder, for the files that are mounted in place of real ones.
    run: PathBuf,
    /// The folders that bubblewrap must create in a layer, to mount on or below them.
    missing: BTreeSet<PathBuf>,
}

impl Mounts {
    pub fn new(home: Option<&Path>, run: &Path) -> Self {
        let home = home.map(resolve).filter(|home| home.is_dir() && home.parent().is_some());
        Self { rules: BTreeMap::new(), home, run: run.to_owned(), missing: BTreeSet::new() }
    }

    /// Adds a rule for a path. Does nothing if the path doesn't exist.
    pub fn existing(&mut self, path: &Path, mount: Mount) {
        if let Ok(path) = path.canonicalize() {
            self.rules.insert(path, mount);
        }
    }

    /// Adds a rule for a path as the run sees it, which need not exist outside the sandbox.
    pub fn at(&mut self, path: &Path, mount: Mount) {
        self.rules.insert(path.components().collect(), mount);
    }

    /// Drops the rules for paths inside `folder` that `keep` refuses. It gets the rest of the path, and whether that is
    /// a folder.
    pub fn retain_inside(&mut self, folder: &Path, keep: impl Fn(&Path, bool) -> bool) {
        self.rules.retain(|path, _| path.strip_prefix(folder).map_or(true, |rest| keep(rest, !path.is_file())));
    }

    /// Drops the rules that hide `path`, or something inside it.
    pub fn reveal(&mut self, path: &Path) {
        let path = resolve(path);
        self.rules
            .retain(|other, mount| !(other.starts_with(&path) && matches!(mount, Mount::Hidden | Mount::Text(_))));
    }

    /// Like `existing`, but keeps any rule that the path already has.
    pub fn by_default(&mut self, path: &Path, mount: Mount) {
        if let Ok(path) = path.canonicalize() {
            self.rules.entry(path).or_insert(mount);
        }
    }

    /// Mounts on a folder that may not exist, without leaving it behind in the user's home.
    pub fn folder(&mut self, path: &Path, mount: Mount) {
        let path = resolve(path);
        let holder = path.ancestors().find(|folder| folder.exists()).unwrap_or(&path).to_owned();
        // Nothing can be mounted through a link that leads nowhere.
        if path.ancestors().any(|folder| folder.is_symlink() && !folder.exists()) {
            return;
        }
        let at_home = self.home.as_ref().is_some_and(|home| holder.starts_with(home));
        if holder != path && at_home && holder.is_dir() && entries(&holder).len() <= LARGEST_LAYER {
            self.missing.extend(path.ancestors().take_while(|folder| *folder != holder).map(Path::to_owned));
            self.rules.entry(holder).or_insert(Mount::Layer);
        } else if fs::create_dir_all(&path).is_err() {
            return;
        }
        self.rules.insert(path, mount);
    }

    /// Shows an entry of a folder that was replaced: read-only, or as the link that it is.
    pub fn show(&mut self, entry: &Path) {
        let mount = match fs::read_link(entry) {
            Ok(target) => Mount::Link(target),
            Err(_) if entry.is_dir() || entry.is_file() => Mount::ReadOnly,
            // A socket or a pipe leads to something outside.
            Err(_) => return,
        };
        self.rules.entry(entry.to_owned()).or_insert(mount);
    }

    pub fn into_arguments(mut self) -> io::Result<Vec<OsString>> {
        let layers = self.rules.iter().filter(|(_, mount)| matches!(mount, Mount::Layer));
        for (layer, mut entries) in layers.map(|(path, _)| (path.clone(), entries(path))).collect::<Vec<_>>() {
            if entries.len() > LARGEST_LAYER {
                self.rules.insert(layer, Mount::ReadOnly);
            } else {
                // Another program may have created one meanwhile. If it were read-only, the mounts below it would fail.
                entries.retain(|entry| !self.missing.contains(entry));
                entries.iter().for_each(|entry| self.show(entry));
            }
        }
        let mut arguments: Vec<OsString> = Vec::new();
        for (number, (path, mount)) in self.rules.into_iter().enumerate() {
            let stand_in = self.run.join(format!("stand-in-{number}"));
            let (option, source) = match mount {
                Mount::ReadOnly => ("--ro-bind-try", Some(path.clone())),
                Mount::Writable => ("--bind-try", Some(path.clone())),
                Mount::Replaced(folder) => ("--bind", Some(fs::create_dir_all(&folder).map(|()| folder)?)),
                Mount::Copied => ("--bind", Some(fs::copy(&path, &stand_in).map(|_| stand_in)?)),
                Mount::Text(content) => ("--ro-bind", Some(fs::write(&stand_in, content).map(|()| stand_in)?)),
                Mount::Hidden if !path.is_dir() => ("--ro-bind", Some(fs::write(&stand_in, "").map(|()| stand_in)?)),
                Mount::Hidden | Mount::Layer => ("--tmpfs", None),
                Mount::Link(target) => ("--symlink", Some(target)),
                Mount::Bound { source, writable } => (if writable { "--bind" } else { "--ro-bind" }, Some(source)),
                Mount::Overlay { layers, changes } => {
                    let work = self.run.join(format!("overlay-{number}"));
                    fs::create_dir_all(&changes).and_then(|()| fs::create_dir(&work))?;
                    arguments.extend(layers.into_iter().flat_map(|layer| ["--overlay-src".into(), layer.into()]));
                    arguments.extend(["--overlay".into(), changes.into(), work.into(), path.into()]);
                    continue;
                }
            };
            arguments.extend([option.into()].into_iter().chain(source).chain([path]).map(PathBuf::into_os_string));
        }
        Ok(arguments)
    }
}

/// Resolves the symbolic links in the part of the path that exists.
pub fn resolve(path: &Path) -> PathBuf {
    match (path.canonicalize(), path.parent(), path.file_name()) {
        (Ok(real), _, _) => real,
        (Err(_), Some(parent), Some(name)) => resolve(parent).join(name),
        (Err(_), _, _) => path.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_that_appears_during_the_plan_does_not_block_a_mount_below_it() {
        let (home, run) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let home = resolve(home.path());
        let mut mounts = Mounts::new(Some(&home), run.path());
        mounts.folder(&home.join(".cache").join("pip"), Mount::Hidden);
        [".cache", "other"].iter().for_each(|name| fs::create_dir(home.join(name)).unwrap());
        let arguments = mounts.into_arguments().unwrap();
        let is_mounted = |name: &str| arguments.contains(&home.join(name).into_os_string());
        assert_eq!([is_mounted(".cache"), is_mounted("other")], [false, true]);
    }
}
