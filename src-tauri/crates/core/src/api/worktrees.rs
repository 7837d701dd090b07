//! Commands on worktrees: reading a fix, applying it, undoing that, and cleaning up.

use super::Api;

use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{
    Application, ApplicationId, ApplyPreview, ApplyRequest, AttemptId, Diff, FileVersions, KeptWorktree, ProjectId,
    Resolution, Ticket, TicketId, UndoMethod, UnpushedFix, Worktree, WorktreeId, WorktreeState,
};
use crate::{store, worktrees};

impl Api {
    /// Lists the worktrees, oldest first, including deleted ones.
    pub fn list_worktrees(&self, project_id: &ProjectId) -> Result<Vec<Worktree>> {
        self.cx.store.read(|db| store::worktrees::of_project(db, project_id))
    }

    /// Newest first.
    pub fn list_kept_worktrees(&self, project_id: &ProjectId) -> Result<Vec<KeptWorktree>> {
        self.cx.store.read(|db| store::worktrees::kept(db, project_id))
    }

    /// The bytes in its folder, or None if that is gone. It starts no process.
    pub fn measure_worktree(&self, id: &WorktreeId) -> Result<Option<f64>> {
        let worktree = self.cx.store.read(|db| store::worktrees::get(db, id))?;
        Ok(worktrees::is_checked_out(&worktree).then(|| worktrees::size(&worktree.path) as f64))
    }

    /// The bytes that the project's kept setups take, with what its worktrees have written over them.
    pub fn measure_kept_setups(&self, project_id: &ProjectId) -> Result<f64> {
        let project = self.get_project(project_id)?;
        Ok(worktrees::size(&crate::evidence::setups::home(&self.cx.host, &project.id)) as f64)
    }

    pub async fn get_worktree_state(&self, id: &WorktreeId) -> Result<WorktreeState> {
        worktrees::state(&self.cx, id).await
    }

    /// The state of each of these worktrees, which are of one project.
    pub async fn get_worktree_states(&self, ids: &[WorktreeId]) -> Result<Vec<WorktreeState>> {
        worktrees::states(&self.cx, ids).await
    }

    /// The whole fix, or only what has changed in it since the commit `since`.
    pub async fn get_worktree_diff(&self, id: &WorktreeId, since: Option<String>) -> Result<Diff> {
        worktrees::diff(&self.cx, id, since.as_deref()).await
    }

    pub async fn get_worktree_patch(&self, id: &WorktreeId, since: Option<String>) -> Result<String> {
        worktrees::diff_patch(&self.cx, id, since.as_deref()).await
    }

    /// The fix with its commit message, as `git am` takes it.
    pub async fn export_patch(&self, id: &WorktreeId) -> Result<String> {
        worktrees::mail_patch(&self.cx, id).await
    }

    /// One file of a [`Diff`], on both sides. `old_path` is for a renamed file.
    pub async fn get_worktree_file(
        &self,
        id: &WorktreeId,
        from: &str,
        to: &str,
        path: &str,
        old_path: Option<&str>,
    ) -> Result<FileVersions> {
        worktrees::file_versions(&self.cx, id, (from, old_path.unwrap_or(path)), (to, path)).await
    }

    /// Every file of `diff`, on both sides and in the same order. The caller may leave files out of it.
    pub async fn get_worktree_files(&self, id: &WorktreeId, diff: &Diff) -> Result<Vec<FileVersions>> {
        worktrees::versions_of_files(&self.cx, id, diff).await
    }

    /// The message that the fix is applied with, unless the user gives another.
    pub fn get_commit_message(&self, id: &WorktreeId) -> Result<String> {
        worktrees::commit_message(&self.cx, id)
    }

    pub async fn preview_apply(&self, id: &WorktreeId, branch: &str) -> Result<ApplyPreview> {
        worktrees::preview(&self.cx, id, branch).await
    }

    pub async fn apply_fix_to_branch(&self, id: &WorktreeId, request: ApplyRequest) -> Result<Application> {
        self.require_person()?;
        worktrees::apply(&self.cx, id, &request, None).await
    }

    /// Oldest first, undone ones included.
    pub fn list_applications(&self, ticket_id: &TicketId) -> Result<Vec<Application>> {
        self.cx.store.read(|db| store::applications::of_ticket(db, ticket_id))
    }

    pub async fn undo_application(&self, id: &ApplicationId) -> Result<Application> {
        self.require_person()?;
        let undone = worktrees::undo(&self.cx, id, false).await?.pop();
        undone.ok_or_else(|| Error::internal("an undo concerned no application"))
    }

    /// Undoes an application and all that were made together with it.
    pub async fn undo_batch(&self, id: &ApplicationId) -> Result<Vec<Application>> {
        self.require_person()?;
        worktrees::undo(&self.cx, id, true).await
    }

    pub async fn preview_undo(&self, id: &ApplicationId, whole_batch: bool) -> Result<UndoMethod> {
        worktrees::preview_undo(&self.cx, id, whole_batch).await
    }

    /// The applied fixes that are on no remote branch, newest first.
    pub async fn list_unpushed_fixes(&self, project_id: &ProjectId) -> Result<Vec<UnpushedFix>> {
        worktrees::unpushed(&self.cx, &self.get_project(project_id)?).await
    }

    /// Both sides of the conflict that the attempt's fix resolves, and the result. None for any other fix.
    pub async fn get_resolution(&self, id: &AttemptId) -> Result<Option<Resolution>> {
        worktrees::resolution(&self.cx, id).await
    }

    /// Removes the folder and its branch. The row's `kept_ref` says where anything unsaved went.
    pub async fn delete_worktree(&self, id: &WorktreeId) -> Result<Worktree> {
        worktrees::remove(&self.cx, id).await
    }

    /// Closes the ticket and its sub-issues, and removes its worktrees. One whose fix is on a branch stays applied.
    pub async fn discard_ticket(&self, ticket_id: &TicketId) -> Result<Ticket> {
        let ticket = worktrees::discard(&self.cx, ticket_id).await?;
        self.withdraw_subtasks(&ticket).await.map_err(|error| {
            let hint = msg!("close-sub-issues-hint", hint = error.hint);
            error.with_hint(hint)
        })?;
        Ok(ticket)
    }
}
