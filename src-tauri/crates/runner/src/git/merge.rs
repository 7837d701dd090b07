//! Builds trees and commits in the object database only. Nothing here changes a ref, an index or a file.

use super::Repository;
use super::command::{Git, lossy, records};
use crate::error::{Error, ErrorCode, Result};
use crate::message::msg;
use crate::model::{CommitId, Timestamp, TreeId};

const OWN_NAME: &str = "Orchai";
const OWN_ADDRESS: &str = "orchai@localhost";

/// What the conflict markers of a merge call its two sides.
pub(super) const SIDE_LABELS: [&str; 2] = ["target branch", "fix"];

pub enum Merge {
    Clean {
        tree: TreeId,
    },
    /// The target already contains the change.
    Nothing,
    /// `tree` has conflict markers in it.
    Conflict {
        tree: TreeId,
        files: Vec<String>,
    },
}

/// Creates a commit for Orchai's internal use. It needs no user identity and is never signed. The same arguments give
/// the same id.
pub(super) async fn own_commit(
    git: &Git,
    tree: &TreeId,
    parents: &[&CommitId],
    message: &str,
    at: Timestamp,
) -> Result<CommitId> {
    let mut git = git.clone();
    for role in ["AUTHOR", "COMMITTER"] {
        git = git
            .var(&format!("GIT_{role}_NAME"), OWN_NAME)
            .var(&format!("GIT_{role}_EMAIL"), OWN_ADDRESS)
            .var(&format!("GIT_{role}_DATE"), format!("@{} +0000", at.0.timestamp()));
    }
    let call = git.call(["commit-tree", "--no-gpg-sign", tree]).input(format!("{message}\n"));
    call.args(parents.iter().flat_map(|parent| ["-p", parent.as_str()])).text().await.map(Into::into)
}

impl Repository {
    pub async fn own_commit(&self, tree: &TreeId, parent: &CommitId, message: &str, at: Timestamp) -> Result<CommitId> {
        own_commit(&self.git, tree, &[parent], message, at).await
    }

    /// Applies the change between the commits `from` and `to` on top of the commit `target`. The commits need no common
    /// history.
    pub async fn cherry_pick_tree(&self, from: &CommitId, to: &CommitId, target: &CommitId) -> Result<Merge> {
        // Git 2.39 can't be told the merge base, so both sides are given `from` as their parent.
        let mut sides = Vec::new();
        for (commit, label) in [target, to].into_iter().zip(SIDE_LABELS) {
            let side = self.own_commit(&commit.tree(), from, label, Timestamp(Default::default())).await?;
            // Conflict markers show the revision name of each side, so use a name that contains the side's label.
            sides.push(format!("{side}^{{/{label}}}"));
        }
        let call = self.git.call(["merge-tree", "--write-tree", "-z", "--name-only", "--no-messages"]);
        let ended = call.args(&sides).end().await?;
        let mut fields = records(&ended.output.stdout).map(lossy);
        match (ended.output.code, fields.next().map(TreeId::from)) {
            (Some(1), Some(tree)) => Ok(Merge::Conflict { tree, files: fields.collect() }),
            (Some(0), Some(tree)) => {
                let [current] = self.resolve_trees([&target.tree()]).await?;
                Ok(if current.as_ref() == Some(&tree) { Merge::Nothing } else { Merge::Clean { tree } })
            }
            _ => Err(ended.error()),
        }
    }

    async fn has_identity(&self) -> Result<bool> {
        // Without the setting, git would make one up from the machine's name.
        let git = self.git.clone().setting("user.useConfigOnly=true");
        Ok(git.call(["var", "GIT_COMMITTER_IDENT"]).end().await?.succeeded())
    }

    /// The user as `Name <address>`, or Orchai if git doesn't know them.
    pub async fn author(&self) -> Result<String> {
        let git = self.git.clone().setting("user.useConfigOnly=true");
        let identity = lossy(&git.call(["var", "GIT_AUTHOR_IDENT"]).end().await?.output.stdout);
        Ok(identity.rfind('>').map_or_else(|| format!("{OWN_NAME} <{OWN_ADDRESS}>"), |end| identity[..=end].to_owned()))
    }

    pub async fn user_name(&self) -> Result<Option<String>> {
        let author = self.author().await?;
        Ok(author.split_once(" <").map(|(name, _)| name.to_owned()).filter(|name| name != OWN_NAME))
    }

    pub async fn require_identity(&self) -> Result<()> {
        if self.has_identity().await? {
            return Ok(());
        }
        Err(Error::new(ErrorCode::Git, msg!("git-no-identity"), msg!("git-no-identity-hint")))
    }

    /// Creates a commit as the user would: in their name, and signed if they sign their commits.
    pub async fn user_commit(&self, tree: &TreeId, parent: &CommitId, message: &str) -> Result<CommitId> {
        self.require_identity().await?;
        self.commit_as_user(tree, &[parent], message).await
    }

    /// Creates a commit that other people will see. Its author is the user, or Orchai if git has no user identity.
    pub async fn shared_commit(&self, tree: &TreeId, parents: &[&CommitId], message: &str) -> Result<CommitId> {
        if self.has_identity().await? {
            self.commit_as_user(tree, parents, message).await
        } else {
            own_commit(&self.git, tree, parents, message, Timestamp::now()).await
        }
    }

    async fn commit_as_user(&self, tree: &TreeId, parents: &[&CommitId], message: &str) -> Result<CommitId> {
        let sign = self.git.call(["config", "--type=bool", "commit.gpgSign"]).optional().await?;
        let sign = sign.is_some_and(|value| value == "true");
        let call = self.git.call(["commit-tree", tree]).args(sign.then_some("-S"));
        let call = call.args(parents.iter().flat_map(|parent| ["-p", parent.as_str()]));
        call.input(format!("{message}\n")).text().await.map(Into::into).map_err(|error| match error.code {
            ErrorCode::Git if sign => error.with_hint(msg!("git-signing-hint")),
            _ => error,
        })
    }

    pub async fn subject(&self, commit: &str) -> Result<String> {
        self.git
            .call(["rev-list", "--max-count=1", "--no-commit-header", "--encoding=UTF-8", "--format=%s", commit])
            .text()
            .await
    }
}
