//! What differs between operating systems.

mod desktop;
mod environment;
mod files;
mod keyring;
#[cfg(target_os = "linux")]
mod linux;
mod locks;
#[cfg(not(target_os = "linux"))]
mod not_linux;
#[cfg(unix)]
mod unix;
mod watchdog;
#[cfg(windows)]
mod windows;

pub use desktop::*;
pub use environment::Environment;
pub use files::*;
pub use keyring::connect_to_keyring;
#[cfg(target_os = "linux")]
pub use linux::*;
pub use locks::*;
#[cfg(not(target_os = "linux"))]
pub use not_linux::*;
#[cfg(unix)]
pub use unix::*;
pub use watchdog::Watched;
#[cfg(windows)]
pub use windows::*;

use crate::host::Host;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

/// Finds `program` in the host's PATH. If it is a path, it is used as it is, relative to `folder`.
pub fn find_program(host: &Host, program: &str, folder: &Path) -> Option<PathBuf> {
    which::which_in(expand_home(host, program), search_path(host), folder).ok()
}

/// The name by which to start a program that is on `search_path`. On Unix that is its full path, because a bare name
/// would make each start a fork.
pub fn name_to_start(program: &str, search_path: Option<&OsStr>, folder: &Path) -> PathBuf {
    let search_path = search_path.filter(|path| cfg!(unix) && !path.is_empty());
    search_path.and_then(|path| which::which_in(program, Some(path), folder).ok()).unwrap_or_else(|| program.into())
}

/// Whether git would run this file as a hook. Git for Windows runs any script.
pub fn is_runnable_hook(file: &Path) -> bool {
    if cfg!(windows) { file.is_file() } else { which::which(file).is_ok() }
}

pub fn search_path(host: &Host) -> Option<&OsStr> {
    host.var("PATH")
}

pub fn home(host: &Host) -> Option<PathBuf> {
    host.var(HOME_VARIABLE).map(PathBuf::from).filter(|path| path.is_absolute())
}

/// Returns freed memory to the system. Otherwise the GNU allocator keeps what a large poll or a long log has freed,
/// until the process exits.
pub fn return_freed_memory() {
    // SAFETY: it takes no pointer, and locks the arenas that it trims.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Expands a leading `~` as a shell would.
pub fn expand_home(host: &Host, path: &str) -> PathBuf {
    let path = Path::new(path.trim());
    match (path.strip_prefix("~"), home(host)) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.to_owned(),
    }
}
