//! Mounts a run's workspace at the path of the user's own checkout.
//!
//! An editable install, a `../lib` sibling, direnv's trust list and the scripts of a virtual environment all refer to
//! that path. With this mount, they lead to the code under test. The workspace hides the user's git directory, so that
//! is mounted elsewhere.

use super::mounts::{Mount, Mounts};
use crate::disk::entries;
use crate::model::Workspace;
use crate::process::{Launch, SandboxPolicy, own_git_dir};
use std::path::{Path, PathBuf};
use std::{fs, io};

/// The workspace as a run sees it at the user's path. `run` is the run's own folder.
pub fn at_users_path(workspace: &Workspace, run: &Path) -> Workspace {
    let moved = |path: &Path| match path.strip_prefix(&workspace.common_dir) {
        Ok(rest) if workspace.common_dir.starts_with(&workspace.repository) => {
            run.join("git").join(rest).components().collect()
        }
        _ => path.to_owned(),
    };
    Workspace {
        path: workspace.repository.clone(),
        git_dir: moved(&workspace.git_dir),
        common_dir: moved(&workspace.common_dir),
        repository: workspace.repository.clone(),
    }
}

/// Mounts the workspace. Call it last, because it also adapts the rules for paths inside the user's checkout to the
/// workspace that is mounted there.
pub fn mount(sandbox_policy: &SandboxPolicy, run: &Path, launch: &mut Launch, mounts: &mut Mounts) -> io::Result<()> {
    let real = &sandbox_policy.workspace;
    let seen = at_users_path(real, run);
    if !sandbox_policy.is_setup {
        borrowed(sandbox_policy, launch).iter().for_each(|path| mounts.by_default(path, Mount::ReadOnly));
    }
    let whole = sandbox_policy.overlays.iter().find(|overlay| overlay.at.as_os_str().is_empty());
    // Where writes are thrown away, the sandbox can make any mount point by itself.
    mounts.retain_inside(&real.repository, |relative, is_folder| {
        whole.is_some() || has_mount_point(&real.path, relative, is_folder)
    });
    mounts.at(&seen.path, Mount::Bound { source: real.path.clone(), writable: sandbox_policy.writable });
    for overlay in &sandbox_policy.overlays {
        if has_mount_point(&real.path, &overlay.at, true) {
            let (layers, changes) = (overlay.layers.clone(), overlay.changes.clone());
            mounts.at(&seen.path.join(&overlay.at), Mount::Overlay { layers, changes });
        }
    }

    mounts.at(&seen.common_dir, Mount::Bound { source: real.common_dir.clone(), writable: false });
    for (number, (folder, git_dir)) in git_dirs(&real.git_dir).into_iter().enumerate() {
        let (file, stand_in) = (folder.join(".git"), run.join(format!("git-file-{number}")));
        if has_mount_point(&real.path, &file, false) {
            let git_dir: PathBuf = seen.git_dir.join(git_dir).components().collect();
            fs::write(&stand_in, own_git_dir::pointer(&git_dir))?;
            mounts.at(&seen.path.join(file), Mount::Bound { source: stand_in, writable: false });
        }
    }
    keep_users_program(sandbox_policy, run, launch, mounts);
    Ok(())
}

/// If the agent's program is inside the user's checkout, makes sure that their file runs, and never the workspace's
/// copy of it.
fn keep_users_program(sandbox_policy: &SandboxPolicy, run: &Path, launch: &mut Launch, mounts: &mut Mounts) {
    let (repository, alias) = (&sandbox_policy.workspace.repository, run.join("checkout"));
    let mut moved = |path: &Path| {
        let relative = path.strip_prefix(repository).ok().filter(|_| path.is_file())?;
        // In a trial the checkout contains the answer, so only the entry that the program is in is shown.
        let (source, target) = match relative.iter().next().filter(|_| sandbox_policy.hidden_history.is_some()) {
            Some(entry) => (repository.join(entry), alias.join(entry)),
            None => (repository.clone(), alias.clone()),
        };
        mounts.at(&target, Mount::Bound { source, writable: false });
        Some(alias.join(relative))
    };
    if let Some(program) = moved(&launch.program) {
        launch.program = program;
    }
    for argument in &mut launch.args {
        if let Some(path) = moved(Path::new(argument)) {
            *argument = path.into();
        }
    }
}

/// Lists the top-level entries of the user's checkout that the workspace lacks and that the run mentions by their full
/// path.
fn borrowed(sandbox_policy: &SandboxPolicy, launch: &Launch) -> Vec<PathBuf> {
    let workspace = &sandbox_policy.workspace;
    let variables: String = launch.env.values().map(|value| value.to_string_lossy() + "\n").collect();
    let is_environment = |path: &Path| {
        path.ends_with("node_modules") || ["pyvenv.cfg", "conda-meta"].iter().any(|sign| path.join(sign).exists())
    };
    let is_named = |path: &Path| {
        // A path with a space in it may be quoted in part, so quotes don't count.
        super::rules::names(&launch.settings_text.replace(['\'', '"', '\\'], ""), path)
            || (super::rules::names(&variables, path) && is_environment(path))
    };
    let is_lacking = |name: &Path| {
        let has = |root: &Path| root.join(name).is_file() || !entries(&root.join(name)).is_empty();
        let overlaid = sandbox_policy.overlays.iter().any(|overlay| {
            overlay.at == name || (overlay.at.as_os_str().is_empty() && overlay.layers.iter().any(|layer| has(layer)))
        });
        !has(&workspace.path) && !overlaid && name != Path::new(".orchai")
    };
    let mut found = entries(&workspace.repository);
    found.retain(|path| is_named(path) && path.file_name().is_some_and(|name| is_lacking(Path::new(name))));
    found
}

/// Whether something can be mounted at `relative`. A missing folder is made, which git doesn't see while it is empty.
/// No link is followed, since an agent may have put it there.
fn has_mount_point(root: &Path, relative: &Path, is_folder: bool) -> bool {
    let mut path = root.to_owned();
    let count = relative.components().count();
    relative.components().enumerate().all(|(index, part)| {
        path.push(part);
        let wants_folder = is_folder || index + 1 < count;
        match path.symlink_metadata() {
            Ok(found) if wants_folder => found.is_dir(),
            Ok(found) => found.is_file(),
            Err(_) => is_folder && fs::create_dir(&path).is_ok(),
        }
    })
}

/// The workspace and each of its submodules: its folder in the workspace, and its git directory under `git_dir`.
fn git_dirs(git_dir: &Path) -> Vec<(PathBuf, PathBuf)> {
    let mut found = vec![(PathBuf::new(), PathBuf::new())];
    let mut pending = vec![(PathBuf::new(), PathBuf::from("modules"))];
    while let Some((folder, holder)) = pending.pop() {
        for name in entries(&git_dir.join(&holder)).iter().filter_map(|entry| entry.file_name()) {
            let (folder, holder) = (folder.join(name), holder.join(name));
            if git_dir.join(&holder).join("HEAD").exists() {
                found.push((folder.clone(), holder.clone()));
                pending.push((folder, holder.join("modules")));
            } else {
                pending.push((folder, holder));
            }
        }
    }
    found
}
