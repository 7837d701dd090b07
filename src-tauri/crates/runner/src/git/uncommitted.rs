//! Reads the change in one of the user's own checkouts. Nothing here writes to its files, its index or a ref.

use super::command::lossy;
use super::status::{Untracked, status};
use super::{Folder, Repository};
use crate::error::Result;
use crate::model::{CommitId, Generated, LeftOut, LeftOutReason, Timestamp};

impl Repository {
    /// Whether `other` is a checkout of this repository. Git's registry decides, since any folder can have a `.git`
    /// file that points here.
    pub async fn has_checkout(&self, other: &Self) -> Result<bool> {
        if self.common_dir != other.common_dir {
            return Ok(false);
        }
        if self.path == other.path || self.registered(&other.path).as_ref() == Some(&other.git_dir) {
            return Ok(true);
        }
        let is_main = self.checkouts().await?.first().is_some_and(|main| main.path == other.path);
        Ok(is_main && other.git_dir == other.common_dir)
    }

    /// The parents that the commit itself names. Git's other commands hide them at the end of a shallow clone.
    pub async fn recorded_parents(&self, commit: &CommitId) -> Result<Vec<CommitId>> {
        let text = self.git.call(["cat-file", "commit", commit]).text().await?;
        let headers = text.lines().take_while(|line| !line.is_empty());
        Ok(headers.filter_map(|line| line.strip_prefix("parent ")).map(Into::into).collect())
    }

    /// Commits the files of `checkout`, untracked ones included, on top of its `head`. No ref points to the result,
    /// which is `head` itself if nothing differs. The untracked files in `private` stay out.
    pub async fn commit_files_of(
        &self,
        checkout: &Self,
        head: &CommitId,
        private: &[String],
    ) -> Result<(CommitId, Vec<LeftOut>)> {
        let folder = Folder::at(&self.host, self.workspace(&checkout.path, checkout.git_dir.clone())).await?;
        let staged = folder.copy_index_only().await?;
        let untracked = status(&staged.git, Untracked::Files).await?.untracked.into_iter().map(|path| lossy(&path));
        let left_out = untracked.filter(|path| !path.starts_with(super::WORKTREES)).filter_map(|path| {
            // Editors keep their own worktrees in the checkout, and those are no part of the change.
            let nested = path.ends_with('/').then_some(LeftOutReason::Submodule);
            let reason = nested.or(private.contains(&path).then_some(LeftOutReason::Generated))?;
            Some(LeftOut { path, reason })
        });
        let mut left_out: Vec<_> = left_out.collect();
        let excluded: Vec<_> = left_out.iter().map(|it| Generated::New { path: it.path.clone() }).collect();
        let staged = staged.with_changes(head, &excluded).await?;
        left_out.extend(staged.refused.iter().map(|(path, reason)| LeftOut { path: path.clone(), reason: *reason }));

        let tree = staged.tree().await?;
        if self.resolve_trees([&head.tree()]).await? == [Some(tree.clone())] {
            return Ok((head.clone(), left_out));
        }
        // With a fixed time, the same files always give the same commit.
        Ok((self.own_commit(&tree, head, "Uncommitted work", Timestamp(Default::default())).await?, left_out))
    }
}
