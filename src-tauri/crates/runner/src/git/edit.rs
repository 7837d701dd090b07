//! Creates a commit that differs from another in some files, without a checkout.

use super::Repository;
use super::diff::raw_changes;
use super::status::{Entry, set_entries};
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{CommitId, Timestamp, TreeId};
use std::collections::HashMap;

pub struct Edit {
    pub path: String,
    pub blob: Blob,
}

pub enum Blob {
    /// The file as the other commit has it, or no file if it has none.
    OfOther,
    Text(String),
}

impl Repository {
    /// Creates a copy of `commit` with `edits` applied. Each edit is for a path that differs in `other`. No ref points
    /// to the result.
    pub async fn edited_commit(&self, commit: &CommitId, other: &CommitId, edits: &[Edit]) -> Result<CommitId> {
        if edits.is_empty() {
            return Ok(commit.to_owned());
        }
        let edits: HashMap<_, _> = edits.iter().map(|edit| (edit.path.as_str(), &edit.blob)).collect();
        let (mut removed, mut written) = (Vec::new(), Vec::new());
        for change in raw_changes(&self.git, commit, other).await? {
            match (edits.get(&*String::from_utf8_lossy(&change.path)), change.new) {
                (None, _) => {}
                (Some(Blob::OfOther), Some(content)) => written.push(Entry { path: change.path, content }),
                (Some(Blob::OfOther), None) => {
                    removed.push(Entry { path: change.path, content: format!("0 {}", "0".repeat(commit.len())) });
                }
                (Some(Blob::Text(text)), _) => {
                    let id = self.git.call(["hash-object", "-w", "--stdin"]).input(text.as_bytes()).text().await?;
                    let mode = change.old.as_deref().and_then(|old| old.split(' ').next()).unwrap_or("100644");
                    written.push(Entry { path: change.path, content: format!("{mode} {id}") });
                }
            }
        }
        removed.append(&mut written);
        let tree = self.tree_with(&commit.tree(), &removed).await?;
        self.own_commit(&tree, commit, "Part of a fix, for its evidence", Timestamp(Default::default())).await
    }

    /// Returns a copy of `tree` with these entries set, in order.
    pub(super) async fn tree_with(&self, tree: &TreeId, entries: &[Entry]) -> Result<TreeId> {
        let folder = tempfile::tempdir_in(&self.host.data_dir)
            .map_err(|e| Error::io(msg!("action-make-temporary-folder"), e))?;
        let git = self.git.clone().var("GIT_INDEX_FILE", folder.path().join("index"));
        let git =
            git.setting("core.splitIndex=false").setting("index.sparse=false").setting("core.sparseCheckout=false");
        git.call(["read-tree", tree]).run().await?;
        set_entries(&git, entries).await?;
        Ok(git.call(["write-tree"]).text().await?.into())
    }
}
