//! Tests that need to be another user, or to mount a disk. Such a test runs itself again in a namespace of its own.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

const INSIDE: &str = "ORCHAI_TEST_IN_NAMESPACE";
/// The options of `unshare` for a user with no privilege.
pub const ORDINARY_USER: [&str; 3] = ["--user", "--map-user=1000", "--map-group=1000"];

/// True if the test should continue, as a user whom file modes bind. Otherwise it has just passed as such a user.
pub fn as_ordinary_user() -> bool {
    !rustix::process::geteuid().is_root() || enter(&ORDINARY_USER)
}

/// True if the test should continue, and may make a [`SmallDisk`]. Otherwise it has just passed where it may.
pub fn with_own_mounts() -> bool {
    enter(&["--user", "--map-root-user", "--mount"])
}

fn enter(options: &[&str]) -> bool {
    if std::env::var_os(INSIDE).is_some() {
        return true;
    }
    let mut again = Command::new("unshare");
    again.args(options).arg(std::env::current_exe().unwrap()).env(INSIDE, "1");
    again.args(["--exact", std::thread::current().name().unwrap(), "--include-ignored", "--nocapture"]);
    let output = again.output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(printed.contains("ok. 1 passed"), "{printed}\n{}", String::from_utf8_lossy(&output.stderr));
    print!("{printed}");
    false
}

/// A disk of 16 MiB, mounted on a folder whose content it takes over.
pub struct SmallDisk {
    folder: PathBuf,
    /// It has no name, so no program sees it.
    filler: File,
}

impl SmallDisk {
    pub fn under(folder: &Path) -> Self {
        // The shell's current folder is still the old one after the mount.
        let script = r#"mount -t tmpfs -o size=16m tmpfs "$0" && cp -a . "$0""#;
        std::fs::create_dir_all(folder).unwrap();
        assert!(Command::new("sh").args(["-c", script]).arg(folder).current_dir(folder).status().unwrap().success());
        Self { folder: folder.to_owned(), filler: tempfile::tempfile_in(folder).unwrap() }
    }

    /// Fills the disk, except for `free` bytes.
    pub fn fill(&mut self, free: u64) {
        while self.filler.write_all(&[1; 1 << 16]).is_ok() {}
        self.filler.set_len(self.filler.metadata().unwrap().len().saturating_sub(free)).unwrap();
    }

    pub fn empty(&mut self) {
        self.filler = tempfile::tempfile_in(&self.folder).unwrap();
    }
}

impl Drop for SmallDisk {
    fn drop(&mut self) {
        let _ = Command::new("umount").arg("--lazy").arg(&self.folder).status();
    }
}
