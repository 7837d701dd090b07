//! Gives a setup command a git directory of its own, which goes away with the run.
//!
//! A setup often installs hooks, as `pre-commit install`, `lefthook install` and husky do. In the user's git directory
//! that would fail in the sandbox, and without the sandbox it would change what their own commits run.

use super::{guard, platform};
use crate::model::Workspace;
use std::path::Path;
use std::{fs, io};

/// Fills `folder` with a copy of the files that git reads in `real`. `seen` is the same workspace, with the paths that
/// the run sees. Objects are shared, not copied.
pub fn make(folder: &Path, real: &Workspace, seen: &Workspace) -> io::Result<()> {
    ["hooks", "objects/info", "refs"].iter().try_for_each(|name| fs::create_dir_all(folder.join(name)))?;
    let copy = |from: &Path, name: &str| {
        if from.join(name).exists() { platform::copy_all(&from.join(name), &folder.join(name)) } else { Ok(()) }
    };
    for name in ["refs/heads", "refs/tags", "refs/remotes", "packed-refs", "shallow", "info"] {
        copy(&real.common_dir, name)?;
    }
    for entry in fs::read_dir(&real.git_dir)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if ["HEAD", "index", "info"].contains(&name.as_str()) || name.starts_with("sharedindex.") {
            copy(&real.git_dir, &name)?;
        }
    }
    fs::write(folder.join("objects/info/alternates"), seen.common_dir.join("objects").as_os_str().as_encoded_bytes())?;
    if real.git_dir.join("modules").exists() {
        // Where links are not allowed, git still finds each submodule by its own `.git` file.
        let _ = platform::make_link(&seen.git_dir.join("modules"), &folder.join("modules"));
    }

    let settings = [real.common_dir.join("config"), real.git_dir.join("config.worktree")];
    let settings = settings.map(|file| String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).into_owned());
    let is_about_users_checkout = |line: &&str| {
        let key = line.split('=').next().unwrap_or_default().trim().to_lowercase();
        ["hookspath", "worktree", "bare"].contains(&key.as_str())
    };
    let kept: Vec<_> =
        settings.iter().flat_map(|text| text.lines()).filter(|line| !is_about_users_checkout(line)).collect();
    let large_files = format!("[lfs]\nstorage = \"{}\"", guard::escape(&seen.common_dir.join("lfs"), &['\\', '"']));
    fs::write(folder.join("config"), [&large_files, &kept.join("\n"), guard::REFUSALS].join("\n"))
}

/// Whether [`make`] can copy the workspace's HEAD. It can't with reftable, where HEAD is not stored in a file.
pub fn is_possible(real: &Workspace) -> bool {
    !real.git_dir.join("reftable").exists()
}

/// The content of a `.git` file that leads to `git_dir`.
pub fn pointer(git_dir: &Path) -> Vec<u8> {
    [b"gitdir: ", git_dir.as_os_str().as_encoded_bytes(), b"\n"].concat()
}

/// Points the workspace's real `.git` file at the run's git directory while this value lives. It is used when there is
/// no sandbox.
pub struct Redirect<'a>(&'a Workspace);

impl<'a> Redirect<'a> {
    pub fn to(git_dir: &Path, workspace: &'a Workspace) -> io::Result<Self> {
        let redirect = Self(workspace);
        redirect.point_to(git_dir).map(|()| redirect)
    }

    fn point_to(&self, git_dir: &Path) -> io::Result<()> {
        let file = self.0.path.join(".git");
        platform::remove_all(&file).and_then(|()| fs::write(file, pointer(git_dir)))
    }
}

impl Drop for Redirect<'_> {
    fn drop(&mut self) {
        let _ = self.point_to(&self.0.git_dir);
    }
}
