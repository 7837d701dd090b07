//! Creates a project from a folder, or from a new clone.

use super::{check_name, location, save, settings, suggest, tidy_name};
use crate::context::Context;
use crate::error::{Error, ErrorCode, Result};
use crate::git::{self, CloneUrl, Repository};
use crate::message::msg;
use crate::model::{CloneProgress, NewProject, Project, ProjectId, ProjectSettings, Timestamp};
use crate::store::projects;
use std::path::PathBuf;

pub async fn add(cx: &Context, new: NewProject, progress: &(dyn Fn(CloneProgress) + Send + Sync)) -> Result<Project> {
    let given = |text: &Option<String>| text.clone().filter(|text| !text.trim().is_empty());
    let settings = settings::tidy(new.settings.clone().unwrap_or_default())?;
    let name = given(&new.name).as_deref().map(tidy_name).transpose()?;
    let base = given(&new.base_branch);
    let url = CloneUrl::parse(location::unquote(&new.path_or_url))?;
    git::version(&cx.host).await?;
    let describe = async |repository: &Repository| {
        location::check_remote(repository, &settings.remote).await?;
        let base_branch = location::base_branch(repository, &settings.remote, base.as_deref()).await?;
        Ok::<_, Error>((base_branch, with_suggestions(repository, &new, settings.clone()).await?))
    };
    let (path, (base_branch, settings)) = match &url {
        None => {
            let repository = location::repository(cx, &new.path_or_url).await?;
            let described = describe(&repository).await?;
            (repository.path, described)
        }
        Some(url) => {
            refuse_before_cloning(cx, url, name.as_deref())?;
            let parent = clone_parent(cx, &new)?;
            let failed = |cause| Error::io(msg!("action-clone-into", path = parent), cause);
            // A clone that fails or is refused goes with this folder, and never shows under its final name.
            let aside = tempfile::TempDir::with_prefix_in(".orchai-clone-", &parent).map_err(failed)?;
            url.clone_to(&cx.host, aside.path(), progress).await?;
            let described = describe(&Repository::around(&cx.host, aside.path()).await?).await?;
            let stem = Some(sanitize_filename::sanitize(url.name())).filter(|stem| !stem.is_empty());
            let is_free = |name: &str| parent.join(name).symlink_metadata().is_err();
            let path = parent.join(first_free(stem.as_deref().unwrap_or("repository"), is_free));
            std::fs::rename(aside.path(), &path).map_err(failed)?;
            (path, described)
        }
    };
    cx.store.write(|db| {
        let others = projects::list(db)?;
        let name = match name {
            Some(name) => name,
            None => {
                let folder = path.file_name().unwrap_or_default().to_string_lossy();
                first_free(&tidy_name(&format!("{folder:.90}"))?, |name| check_name(&others, name).is_ok())
            }
        };
        let cloned_from = url.map(|url| url.address);
        let project = Project {
            id: ProjectId::random(),
            name,
            path,
            cloned_from,
            base_branch: base_branch.into(),
            settings,
            forge: None,
            stand_in: None,
            created_at: Timestamp::now(),
        };
        save(db, &project)?;
        Ok(project)
    })
}

/// Fills in what the user left open. Files to copy are never filled in, since they often contain secrets.
async fn with_suggestions(
    repository: &Repository,
    new: &NewProject,
    mut settings: ProjectSettings,
) -> Result<ProjectSettings> {
    let typed = new.settings.as_ref().map(|settings| &settings.commands);
    if typed.is_none_or(|typed| typed.setup.is_none() && typed.check.is_none() && typed.test.is_none()) {
        let suggested = suggest(repository).await?;
        // With no check, a setup would only slow every ticket down.
        if suggested.check.is_some() {
            settings.commands.setup = suggested.setup;
            settings.commands.check = suggested.check;
        }
    }
    if !new.worktrees_chosen && suggest::finds_tests_in_worktrees(&repository.path) {
        settings.worktrees_outside = true;
    }
    Ok(settings)
}

fn refuse_before_cloning(cx: &Context, url: &CloneUrl, name: Option<&str>) -> Result<()> {
    let others = cx.store.read(projects::list)?;
    let same = |address: &String| address.trim_end_matches(".git") == url.address.trim_end_matches(".git");
    match (name, others.iter().find(|other| other.cloned_from.as_ref().is_some_and(same))) {
        (Some(name), _) => check_name(&others, name),
        (None, Some(other)) => Err(Error::new(
            ErrorCode::AlreadyExists,
            msg!("project-already-added", location = url.address, name = other.name),
            msg!("project-already-cloned-hint"),
        )),
        (None, None) => Ok(()),
    }
}

fn clone_parent(cx: &Context, new: &NewProject) -> Result<PathBuf> {
    let chosen = new.clone_into.as_ref().map(|folder| folder.to_string_lossy()).filter(|it| !it.trim().is_empty());
    let parent =
        chosen.map_or_else(|| cx.host.data_dir.join("repositories"), |folder| location::path(&cx.host, &folder));
    let real = std::fs::create_dir_all(&parent).and_then(|()| dunce::canonicalize(&parent));
    real.map_err(|cause| Error::io(msg!("action-create", path = parent), cause))
}

/// `stem`, or failing that `stem-2`, `stem-3`…
fn first_free(stem: &str, is_free: impl Fn(&str) -> bool) -> String {
    let mut names = (1..).map(|number| if number == 1 { stem.to_owned() } else { format!("{stem}-{number}") });
    names.find(|name| is_free(name)).expect("the names never run out")
}
