//! Creates the commit that goes on the user's branch: builds its message, and runs their commit hooks if they chose
//! that.

use crate::context::Context;
use crate::error::{Error, Result};
use crate::git::{Folder, Repository};
use crate::message::{Message, msg};
use crate::model::{
    CommitId, Project, TicketSource, Timestamp, TreeId, WorktreeId, cut, fill_commit_template, one_line,
};
use crate::store::tickets;

/// The same limit as for the title of a typed ticket. A tracker may have no limit.
const LONGEST_TITLE: usize = 500;

/// The project's template, filled in for the worktree's ticket.
pub fn commit_message(cx: &Context, id: &WorktreeId) -> Result<String> {
    cx.store.read(|db| {
        let (_, project, ticket) = super::with_owners(db, id)?;
        let reference = match ticket.source {
            TicketSource::Typed => ticket.artifact_id.clone(),
            // The form that Tuleap turns into a cross-reference.
            TicketSource::Tuleap { .. } => format!("art #{}", ticket.artifact_id),
            TicketSource::Github { .. } => format!("#{}", ticket.artifact_id),
        };
        let title = cut(&one_line(&ticket.title), LONGEST_TITLE);
        let url = tickets::content(db, &ticket.id)?.url.unwrap_or_default();
        let summary = ticket.summary.unwrap_or_default();
        let values = [&title, summary.trim(), &ticket.artifact_id, &reference, &url];
        Ok(clean_message(&fill_commit_template(&project.settings.commit_template, values)?))
    })
}

/// Drops control characters, spaces at the ends of lines, and runs of empty lines.
pub(super) fn clean_message(message: &str) -> String {
    let plain = message.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "");
    let mut lines: Vec<_> = plain.trim().lines().map(str::trim_end).collect();
    lines.dedup_by(|line, previous| line.is_empty() && previous.is_empty());
    lines.join("\n")
}

/// Creates the commit, after running the user's commit hooks if the project is set to.
pub(super) async fn create(
    cx: &Context,
    project: &Project,
    repository: &Repository,
    tree: &TreeId,
    parent: &CommitId,
    message: &str,
) -> Result<CommitId> {
    if project.settings.run_hooks != Some(true) {
        return repository.user_commit(tree, parent, message).await;
    }
    repository.require_identity().await?;
    let hooks = repository.commit_hooks().await?;
    if hooks.has_pre_commit() {
        let draft = repository.own_commit(tree, parent, message, Timestamp::now()).await?;
        let scratch = super::throwaway(&cx.host, project, &draft).await?;
        let ran =
            async { hooks.pre_commit(&Folder::at(&cx.host, scratch.workspace.clone()).await?, parent, tree).await };
        let ran = ran.await;
        scratch.release().await;
        ran?;
    }
    let message = clean_message(&hooks.edit_message(message).await?);
    if message.is_empty() {
        return Err(Error::wrong_state(msg!("commit-message-empty"), msg!("hook-refused-hint")));
    }
    repository.user_commit(tree, parent, &message).await
}

/// Offers to run the user's hooks, if they have some and have not yet said whether to.
pub(super) async fn offer_hooks(project: &Project, repository: &Repository) -> Result<Option<Message>> {
    if project.settings.run_hooks.is_some() {
        return Ok(None);
    }
    let names = repository.commit_hooks().await?.names;
    Ok((!names.is_empty()).then(|| msg!("hooks-not-run", names)))
}
