//! Projects: adding a repository, checking its settings, and finding the one that is meant.

mod add;
pub mod location;
mod settings;
mod suggest;

pub use add::add;
pub use settings::tidy as tidy_settings;
pub use suggest::suggest;

use crate::context::Context;
use crate::error::{Error, ErrorCode, Result};
use crate::git::Repository;
use crate::message::msg;
use crate::model::{Project, ProjectChanges, fold};
use crate::store::{Db, projects, worktrees};
use std::path::Path;

const LONGEST_NAME: usize = 100;

/// Returns the project with `changes` applied, checked but not saved. Git is asked only about what has changed, so a
/// project can be edited even if its repository is missing.
pub async fn changed(cx: &Context, project: &Project, changes: ProjectChanges) -> Result<Project> {
    let mut changed = project.clone();
    if let Some(name) = changes.name {
        changed.name = tidy_name(&name)?;
    }
    if let Some(settings) = changes.settings {
        changed.settings = settings::tidy(settings)?;
    }
    if let Some(path) = changes.path.filter(|path| Path::new(path) != project.path) {
        changed.path = location::repository(cx, &path).await?.path;
    }
    let base_branch = changes.base_branch.unwrap_or_else(|| project.base_branch.to_string());
    let remote = &changed.settings.remote;
    if project.base_branch != base_branch || changed.path != project.path || *remote != project.settings.remote {
        let repository = Repository::of(&cx.host, &changed).await?;
        location::check_remote(&repository, remote).await?;
        changed.base_branch = location::base_branch(&repository, remote, Some(&base_branch)).await?.into();
    }
    cx.store.read(|db| check_unique(db, &changed))?;
    Ok(changed)
}

pub fn save(db: &Db, project: &Project) -> Result<()> {
    check_unique(db, project)?;
    project.settings.workers.iter().try_for_each(|name| crate::store::workers::get(db, name).map(drop))?;
    projects::save(db, project)
}

/// The project called `name`; with none, the one that contains `folder`, or the only one.
pub fn find(db: &Db, name: Option<&str>, folder: &Path) -> Result<Project> {
    let mut all = projects::list(db)?;
    let names = all.iter().map(|project| project.name.clone()).collect::<Vec<_>>();
    if all.is_empty() {
        return Err(Error::new(ErrorCode::NotFound, msg!("no-project"), msg!("no-project-hint")));
    }
    if let Some(name) = name {
        let is_meant = |project: &Project| fold(&project.name) == fold(name) || project.id.0 == name.trim();
        return all.into_iter().find(is_meant).ok_or_else(|| {
            Error::new(
                ErrorCode::NotFound,
                msg!("project-unknown", name = format!("{:?}", name)),
                msg!("project-unknown-hint", names),
            )
        });
    }
    let folder = dunce::canonicalize(folder).unwrap_or_else(|_| folder.to_owned());
    for ancestor in folder.ancestors() {
        let owner = worktrees::at(db, ancestor)?.and_then(|worktree| worktree.project_id);
        if let Some(found) = all.iter().position(|it| it.path == ancestor || Some(&it.id) == owner.as_ref()) {
            return Ok(all.swap_remove(found));
        }
    }
    match <[Project; 1]>::try_from(all) {
        Ok([only]) => Ok(only),
        Err(_) => Err(Error::invalid(msg!("project-ambiguous"), msg!("project-ambiguous-hint", names))),
    }
}

fn tidy_name(name: &str) -> Result<String> {
    let name = name.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let name = name.collect::<Vec<_>>().join(" ");
    if name.is_empty() || name.chars().count() > LONGEST_NAME {
        let hint = msg!("project-name-invalid-hint", limit = LONGEST_NAME);
        return Err(Error::invalid(msg!("project-name-invalid"), hint));
    }
    Ok(name)
}

fn check_name(others: &[Project], name: &str) -> Result<()> {
    match others.iter().find(|other| fold(&other.name) == fold(name)) {
        Some(other) => {
            let message = msg!("project-name-taken", name = other.name);
            Err(Error::new(ErrorCode::AlreadyExists, message, msg!("project-name-taken-hint")))
        }
        None => Ok(()),
    }
}

fn check_unique(db: &Db, project: &Project) -> Result<()> {
    let mut others = projects::list(db)?;
    others.retain(|other| other.id != project.id);
    if let Some(other) = others.iter().find(|other| other.path == project.path) {
        let message = msg!("project-already-added", location = project.path, name = other.name);
        return Err(Error::new(ErrorCode::AlreadyExists, message, msg!("project-already-added-hint")));
    }
    check_name(&others, &project.name)
}
