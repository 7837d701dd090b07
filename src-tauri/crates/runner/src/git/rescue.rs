//! Saves a folder's content before it is deleted.

use super::Folder;
use super::merge::own_commit;
use crate::error::Result;
use crate::model::{CommitId, Generated, Timestamp, TreeId};

impl Folder {
    /// Creates a commit of everything that deleting the folder would lose: its files, with its HEAD and `tips` as
    /// parents. Returns None if the commit `saved` already has all of that. The files in `also` are included even if
    /// they are ignored or excluded.
    pub async fn rescue(
        &self,
        saved: &str,
        tips: &[CommitId],
        excluded: &[Generated],
        also: &[String],
        message: &str,
    ) -> Result<Option<CommitId>> {
        let [head, head_tree, saved_tree] = self.resolve(["HEAD", "HEAD^{tree}", &format!("{saved}^{{tree}}")]).await?;
        let [head_tree, saved_tree] = [head_tree, saved_tree].map(|id| id.map(|id| TreeId::from(id.as_str())));
        let tree = if Self::exists(&self.workspace.path) {
            let staged = self.stage(if saved_tree.is_some() { saved } else { "HEAD" }, excluded).await?;
            staged.add_loose_ignored(self, excluded).await?;
            staged.add(&also.iter().map(|path| path.clone().into_bytes()).collect::<Vec<_>>()).await?;
            Some(staged.tree().await?)
        } else {
            head_tree
        };
        let mut parents: Vec<&CommitId> = Vec::new();
        for commit in head.iter().chain(tips) {
            if !parents.contains(&commit) {
                parents.push(commit);
            }
        }
        let is_saved = tree == saved_tree && parents.iter().all(|parent| parent.as_str() == saved);
        match tree.or(saved_tree).filter(|_| !is_saved) {
            Some(tree) => Ok(Some(own_commit(&self.refs(), &tree, &parents, message, Timestamp::now()).await?)),
            None => Ok(None),
        }
    }
}
