//! Commands on projects.

use super::Api;
use crate::error::{Error, Result};
use crate::git::{Repository, remove_tree};
use crate::model::{
    Branch, CancellableTask, CloneProgress, NewProject, Project, ProjectChanges, ProjectCommands, ProjectId,
    TicketFilter,
};
use crate::services::remotes;
use crate::store::{self, Db, tickets};
use crate::workers;
use crate::{evidence, projects, tracker_sync, worktrees};
use std::path::Path;

impl Api {
    /// Adds a folder, or clones a URL and tells `progress` how that goes.
    pub async fn create_project(
        &self,
        new: NewProject,
        progress: impl Fn(CloneProgress) + Send + Sync,
    ) -> Result<Project> {
        self.require_person()?;
        let cancel = self.cancellation.token(CancellableTask::NewProject);
        // Dropping the future stops git and removes the unfinished clone.
        let added = cancel.run_until_cancelled(projects::add(&self.cx, new, &progress)).await;
        Ok(self.with_forge(added.unwrap_or_else(|| Err(Error::cancelled()))?).await)
    }

    /// Changes a project. If its repository has moved, a new path also repairs its worktrees.
    pub async fn update_project(&self, id: &ProjectId, changes: ProjectChanges) -> Result<Project> {
        self.require_person()?;
        let before = self.get_project(id)?;
        let after = projects::changed(&self.cx, &before, changes).await?;
        let save = |db: &Db| store::projects::get(db, id).and_then(|_| projects::save(db, &after));
        if after.path == before.path {
            self.cx.store.write(save)?;
        } else {
            worktrees::relocate(&self.cx, &before, &after, save).await?;
        }
        Ok(self.with_forge(after).await)
    }

    async fn with_forge(&self, project: Project) -> Project {
        Project { forge: remotes::refresh(&self.cx, &project).await.ok(), ..project }
    }

    /// Removes the project, its tickets and its worktrees, and never its repository. Without `force`, fixes that are
    /// not applied yet stop it.
    pub async fn delete_project(&self, id: &ProjectId, force: bool) -> Result<()> {
        self.require_person()?;
        let project = self.get_project(id)?;
        let tickets = self.cx.store.read(|db| tickets::list(db, Some(id), &TicketFilter::default()))?;
        worktrees::clear_project(&self.cx, &project, force).await?;
        self.cx.store.write(|db| store::projects::delete(db, id))?;
        remove_tree(&evidence::setups::home(&self.cx.host, id)).await?;
        workers::forget_deleted(&self.cx, &project).await;
        for ticket in tickets {
            remove_tree(&tracker_sync::attachments_dir(&self.cx.host, &ticket.id)).await?;
        }
        Ok(())
    }

    pub fn list_projects(&self) -> Result<Vec<Project>> {
        self.cx.store.read(store::projects::list)
    }

    pub fn get_project(&self, id: &ProjectId) -> Result<Project> {
        self.cx.store.read(|db| store::projects::get(db, id))
    }

    /// The project called `name`; with none, the one that contains `folder`, or the only one.
    pub fn find_project(&self, name: Option<&str>, folder: &Path) -> Result<Project> {
        self.cx.store.read(|db| projects::find(db, name, folder))
    }

    /// Guesses from the repository's files, for the user to confirm. Nothing is saved.
    pub async fn suggest_project_commands(&self, id: &ProjectId) -> Result<ProjectCommands> {
        projects::suggest(&Repository::of(&self.cx.host, &self.get_project(id)?).await?).await
    }

    pub async fn list_local_branches(&self, project_id: &ProjectId) -> Result<Vec<Branch>> {
        worktrees::local_branches(&self.cx, &self.get_project(project_id)?).await
    }
}
