//! Keeps a run's copy of an agent's login in sync with the user's own.
//!
//! A subscription's refresh token works only once. So a renewal must happen once, and be seen by every run and by the
//! user's terminal. The CLIs save a login by renaming a new file over it, which needs a writable folder. That can't be
//! the user's folder, because a run could add hooks there.
//!
//! So the run has a copy, and its supervisor copies each change in both directions. It mirrors the CLI's lock too, and
//! always copies the login before it lets the other side take the lock.

use super::platform::{self, Watch};
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

const LARGEST_LOGIN: u64 = 1 << 20;
const TICK: Duration = Duration::from_millis(50);
/// A lock folder that nobody has touched for this long was left by a program that died.
const STALE: Duration = Duration::from_secs(60);

#[derive(Serialize, Deserialize)]
pub struct SharedLogin {
    pub users_folder: PathBuf,
    /// The run's copy of the folder. The run can change anything in it, so no link in it is followed.
    pub runs_folder: PathBuf,
    /// The files of the login that the user has.
    pub files: Vec<String>,
    /// The name of the folder that the CLI makes while it renews, if it makes one.
    pub lock: Option<String>,
}

/// Keeps the two copies of the login in sync while this value lives, and syncs them once more when it is dropped.
pub struct Keeper {
    stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Keeper {
    pub fn start(login: &SharedLogin) -> io::Result<Self> {
        let watch = Watch::new(&[&login.users_folder, &login.runs_folder]);
        let pair = |name: &str| Pair { users: login.users_folder.join(name), runs: login.runs_folder.join(name) };
        let mut files = login.files.iter().map(|name| LoginFile::new(pair(name))).collect::<io::Result<Vec<_>>>()?;
        let mut lock = login.lock.as_deref().map(|name| FolderLock::new(pair(name))).transpose()?;
        let stop = Arc::new(AtomicBool::new(false));
        let is_stopping = stop.clone();
        let mut step = move || {
            let mut copy = || files.iter_mut().for_each(LoginFile::copy_changes);
            lock.iter_mut().for_each(|lock| lock.step(&mut copy));
            copy();
        };
        step();
        let thread = thread::spawn(move || {
            while !is_stopping.load(Ordering::Acquire) {
                watch.wait(TICK);
                step();
            }
            step();
        });
        Ok(Self { stop, thread: Some(thread) })
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Release);
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

/// The path of one entry in the user's folder and in the run's folder.
struct Pair {
    users: PathBuf,
    runs: PathBuf,
}

struct LoginFile {
    pair: Pair,
    /// The content that both sides had at the last sync. None once the user has logged out.
    agreed: Option<Vec<u8>>,
}

impl LoginFile {
    fn new(pair: Pair) -> io::Result<Self> {
        // The user's file may be a link into a folder of settings.
        let pair = Pair { users: pair.users.canonicalize()?, ..pair };
        let agreed = read(&pair.users)?;
        platform::remove_all(&pair.runs).and_then(|()| replace(&pair.runs, &agreed))?;
        Ok(Self { pair, agreed: Some(agreed) })
    }

    /// Copies a changed login to the other side. If both sides have changed, the user's wins. A failed copy is tried
    /// again next time.
    fn copy_changes(&mut self) {
        let Pair { users, runs } = &self.pair;
        let is_json = |bytes: &[u8]| serde_json::from_slice::<serde::de::IgnoredAny>(bytes).is_ok();
        // A file that is written in place is incomplete for a moment.
        let is_complete =
            |new: &[u8]| !new.is_empty() && (is_json(new) || !self.agreed.as_deref().is_some_and(is_json));
        let changed = |path: &Path| read(path).ok().filter(|new| Some(new) != self.agreed.as_ref() && is_complete(new));
        if !users.exists() {
            let _ = fs::remove_file(runs);
            self.agreed = None;
        } else if let Some(new) = changed(users) {
            self.agreed = replace(runs, &new).map_or(self.agreed.take(), |()| Some(new));
        } else if let Some(new) = changed(runs) {
            let saved = replace(users, &new).or_else(|_| overwrite(users, &new));
            self.agreed = saved.map_or(self.agreed.take(), |()| Some(new));
        }
    }
}

impl Drop for LoginFile {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.pair.runs);
    }
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    platform::open_regular_file(path)?.take(LARGEST_LOGIN + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > LARGEST_LOGIN { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(bytes) }
}

/// Replaces a file atomically. Only its owner can read the new file.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut new = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    new.write_all(bytes).and_then(|()| new.as_file().sync_all())?;
    new.persist(path).map(drop).map_err(|failure| failure.error)
}

/// Overwrites a file in place, which works on a full disk. The old login is no longer valid, so nothing is lost.
fn overwrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::options().write(true).open(path)?;
    file.write_all(bytes).and_then(|()| file.set_len(bytes.len() as u64))
}

/// Mirrors the CLI's lock, which is a folder. The keeper can't see that a program is waiting for the lock, so whenever
/// one side creates the folder, it creates one on the other side too.
struct FolderLock {
    pair: Pair,
    holder: Option<Holder>,
}

#[derive(Clone, Copy)]
enum Holder {
    User,
    Run,
}

impl FolderLock {
    fn new(pair: Pair) -> io::Result<Self> {
        platform::remove_all(&pair.runs).map(|()| Self { pair, holder: None })
    }

    /// The holder's own folder, and the one that the keeper makes for it.
    fn folders(&self, holder: Holder) -> (&Path, &Path) {
        match holder {
            Holder::User => (&self.pair.users, &self.pair.runs),
            Holder::Run => (&self.pair.runs, &self.pair.users),
        }
    }

    fn step(&mut self, copy: &mut dyn FnMut()) {
        let is_held = |folder: &Path| {
            let touched = folder.symlink_metadata().and_then(|found| found.modified());
            touched.is_ok_and(|time| time.elapsed().unwrap_or_default() < STALE)
        };
        if let Some((own, made)) = self.holder.map(|holder| self.folders(holder)) {
            if is_held(own) {
                let _ = platform::touch(made);
                return;
            }
            copy();
            let _ = fs::remove_dir(made);
        }
        self.holder = [Holder::Run, Holder::User].into_iter().find(|holder| {
            let (own, made) = self.folders(*holder);
            is_held(own) && fs::create_dir(made).is_ok()
        });
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        let _ = self.holder.map(|holder| fs::remove_dir(self.folders(holder).1));
    }
}
