//! Creates the commit for the user's branch, and runs their commit hooks if they chose that.

use super::message::tidy;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::git::{Folder, Repository};
use crate::message::{Message, msg};
use crate::model::{CommitId, Project, Timestamp, TreeId};

pub(super) async fn commit(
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
    let message = tidy(&hooks.edit_message(message).await?);
    if message.is_empty() {
        return Err(Error::wrong_state(msg!("commit-message-empty"), msg!("hook-refused-hint")));
    }
    repository.user_commit(tree, parent, &message).await
}

/// Offers to run the user's hooks, if they have some and have not yet said whether to.
pub(super) async fn offer(project: &Project, repository: &Repository) -> Result<Option<Message>> {
    if project.settings.run_hooks.is_some() {
        return Ok(None);
    }
    let names = repository.commit_hooks().await?.names;
    Ok((!names.is_empty()).then(|| msg!("hooks-not-run", names)))
}
