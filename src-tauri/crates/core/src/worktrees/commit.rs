//! Creates the commit that goes on the user's branch: builds its message, and runs their commit hooks if they chose
//! that.

use crate::context::Context;
use crate::error::{Error, Result};
use crate::git::{Folder, Repository};
use crate::message::{Message, msg};
use crate::model::{CommitId, Project, Ticket, Timestamp, TreeId, WorktreeId, cut, fill_commit_template, one_line};
use crate::services;
use crate::store::tickets;

/// The same limit as for the title of a typed ticket. A tracker may have no limit.
const LONGEST_TITLE: usize = 500;

/// The project's template, filled in for the worktree's ticket.
pub fn commit_message(cx: &Context, id: &WorktreeId) -> Result<String> {
    cx.store.read(|db| {
        let (_, project, ticket) = super::with_owners(db, id)?;
        let url = tickets::content(db, &ticket.id)?.url.unwrap_or_default();
        let reference = reference(&project, &ticket, &url)?;
        let title = cut(&one_line(&ticket.title), LONGEST_TITLE);
        let summary = ticket.summary.unwrap_or_default();
        let values = [&title, summary.trim(), &ticket.artifact_id, &reference, &url];
        Ok(clean_message(&fill_commit_template(&project.settings.commit_template, values)?))
    })
}

/// How a commit names a ticket, in the form that its tracker turns into a link.
fn reference(project: &Project, ticket: &Ticket, url: &str) -> Result<String> {
    let Some(tracker) = ticket.source.tracker() else { return Ok(ticket.artifact_id.clone()) };
    let prefix = services::named(&tracker.service)?.info().reference_prefix;
    // On another repository, the same number is another issue.
    let is_ambiguous =
        prefix == "#" && !url.is_empty() && project.forge.as_ref().is_some_and(|forge| !forge.hosts(tracker));
    Ok(if is_ambiguous { url.to_owned() } else { format!("{prefix}{}", ticket.artifact_id) })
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
        let scratch = crate::scratch::throwaway(&cx.host, project, &draft).await?;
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
