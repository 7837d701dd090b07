//! Files and folders.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// Deletes whatever is at `path`, without following links. A missing path is not an error.
pub fn remove_all(path: &Path) -> io::Result<()> {
    match std::fs::remove_dir_all(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(()),
        Err(cause) if cause.kind() == ErrorKind::NotADirectory => std::fs::remove_file(path),
        // Go leaves folders that can't be written to, and an overlay or a test may leave one that can't even be read.
        Err(cause) if cause.kind() == ErrorKind::PermissionDenied => {
            let mut pending = vec![path.to_owned()];
            while let Some(folder) = pending.pop() {
                super::make_private(&folder)?;
                let entries = std::fs::read_dir(&folder)?.flatten();
                let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
                pending.extend(folders.map(|entry| entry.path()));
            }
            std::fs::remove_dir_all(path)
        }
        result => result,
    }
}

/// Copies a file, a link or a whole folder.
pub fn copy_all(from: &Path, to: &Path) -> io::Result<()> {
    for entry in walkdir::WalkDir::new(from).follow_root_links(false) {
        let entry = entry?;
        let relative = entry.path().strip_prefix(from).map_err(io::Error::other)?;
        let target: PathBuf = to.join(relative).components().collect();
        if entry.file_type().is_dir() {
            std::fs::create_dir_all(target)?;
        } else if entry.file_type().is_file() {
            std::fs::copy(entry.path(), target)?;
        } else if entry.file_type().is_symlink() {
            make_link(&std::fs::read_link(entry.path())?, &target)?;
        }
    }
    Ok(())
}

#[cfg(unix)]
pub fn make_link(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

#[cfg(windows)]
pub fn make_link(target: &Path, link: &Path) -> io::Result<()> {
    std::os::windows::fs::symlink_file(target, link)
}

/// The bytes that this user can still write on the disk that contains `path`, if the system says.
#[cfg(unix)]
pub fn free_space(path: &Path) -> Option<u64> {
    rustix::fs::statvfs(path).ok().map(|disk| disk.f_bavail.saturating_mul(disk.f_frsize))
}

#[cfg(windows)]
pub fn free_space(_path: &Path) -> Option<u64> {
    None
}

/// Records which files any process opens in some folders.
#[cfg(target_os = "linux")]
pub struct OpenedFiles {
    events: rustix::fd::OwnedFd,
    folders: std::collections::HashMap<i32, PathBuf>,
    /// None once the system has dropped an event.
    opened: Option<std::collections::BTreeSet<PathBuf>>,
}

#[cfg(target_os = "linux")]
impl OpenedFiles {
    /// Starts watching `folders`, which are relative to `root`. Returns None if the system can't watch them all.
    pub fn watch<'a>(root: &Path, folders: impl Iterator<Item = &'a Path>) -> Option<Self> {
        use rustix::fs::inotify::{CreateFlags, WatchFlags, add_watch, init};
        let events = init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok()?;
        let watch =
            |folder: &Path| Some((add_watch(&events, root.join(folder), WatchFlags::OPEN).ok()?, folder.into()));
        let folders = folders.map(watch).collect::<Option<_>>()?;
        Some(Self { events, folders, opened: Some(Default::default()) })
    }

    /// Takes the events that are waiting. The system keeps only some thousands, so call it now and then.
    pub fn collect(&mut self) {
        use rustix::fs::inotify::{ReadFlags, Reader};
        let mut buffer = [std::mem::MaybeUninit::uninit(); 16 * 1024];
        let mut reader = Reader::new(&self.events, &mut buffer);
        while let Ok(event) = reader.next() {
            if event.events().contains(ReadFlags::QUEUE_OVERFLOW) {
                self.opened = None;
            }
            if let (Some(opened), Some(folder), Some(name)) =
                (&mut self.opened, self.folders.get(&event.wd()), event.file_name())
            {
                opened.insert(folder.join(super::path_from_bytes(name.to_bytes())));
            }
        }
    }

    /// Returns the opened paths, relative to the root. Returns None if the list may be incomplete.
    pub fn finish(mut self) -> Option<std::collections::BTreeSet<PathBuf>> {
        self.collect();
        self.opened
    }
}

#[cfg(not(target_os = "linux"))]
pub struct OpenedFiles;

#[cfg(not(target_os = "linux"))]
impl OpenedFiles {
    pub fn watch<'a>(_root: &Path, _folders: impl Iterator<Item = &'a Path>) -> Option<Self> {
        None
    }

    pub fn collect(&mut self) {}

    pub fn finish(self) -> Option<std::collections::BTreeSet<PathBuf>> {
        None
    }
}
