//! Reads what a push would publish: commits, blobs, and the content of files in Git LFS. A commit has only a pointer to each LFS
//! file, and the content is uploaded separately.

use super::command::{records, text};
use super::{Repository, head_ref};
use crate::error::Result;
use crate::model::CommitId;
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

/// The content that an LFS pointer refers to.
pub struct LfsObject {
    pub id: String,
    pub file: PathBuf,
}

/// What a commit keeps through a rebase: its author's date and its subject.
pub type CommitMark = String;

impl Repository {
    /// The mark of each of these commits that git still has.
    pub async fn commit_marks(
        &self,
        commits: impl Iterator<Item = &CommitId>,
    ) -> Result<HashMap<CommitId, CommitMark>> {
        let input: String = commits.map(|commit| format!("{commit}\n")).collect();
        Ok(self.marks(input, &["--no-walk"]).await?.into_iter().collect())
    }

    /// The marks of the latest commits that are on a branch and on no remote-tracking branch.
    pub async fn unpushed_marks(&self, branch: &str) -> Result<HashSet<CommitMark>> {
        let marks = self.marks(format!("{}\n", head_ref(branch)), &["--max-count=5000", "--not", "--remotes"]).await?;
        Ok(marks.into_iter().map(|(_, mark)| mark).collect())
    }

    async fn marks(&self, revisions: String, options: &[&str]) -> Result<Vec<(CommitId, CommitMark)>> {
        let call =
            self.git.call(["rev-list", "--ignore-missing", "--no-commit-header", "--format=%H %at %s", "--stdin"]);
        let listed = text(&call.args(options).input(revisions).bytes().await?);
        Ok(listed.lines().filter_map(|line| line.split_once(' ')).map(|(id, mark)| (id.into(), mark.into())).collect())
    }

    /// The content of a blob. For a file in LFS, that is its pointer.
    pub async fn blob(&self, id: &str) -> Result<Vec<u8>> {
        self.git.call(["cat-file", "blob", id]).bytes().await
    }

    /// Whether some file of `commit` has exactly this content.
    pub async fn has_blob(&self, commit: &str, id: &str) -> Result<bool> {
        let listed = self.git.call(["ls-tree", "-r", "-z", commit]).bytes().await?;
        Ok(records(&listed).any(|entry| text(entry).split([' ', '\t']).nth(2) == Some(id)))
    }

    /// Whether any file of `commit` contains `words`. They are passed to git on stdin, because they may be a secret.
    pub async fn has_text(&self, commit: &str, words: &str) -> Result<bool> {
        let search = self.git.call(["grep", "--quiet", "--fixed-strings", "-f", "-", commit, "--"]);
        Ok(search.input(words).optional().await?.is_some())
    }

    /// Returns the local content that the LFS pointer `blob` refers to. Returns None if `blob` is not a pointer, or if
    /// the content is not on this machine, which means that it came from a remote.
    pub async fn lfs_object(&self, blob: &[u8]) -> Result<Option<LfsObject>> {
        let Some(id) = pointed_id(blob) else { return Ok(None) };
        // Without git-lfs, nothing can have been put in LFS here.
        let settings = self.git.call(["lfs", "env"]).optional().await?.unwrap_or_default();
        let Some(store) = settings.lines().find_map(|line| line.strip_prefix("LocalMediaDir=")) else {
            return Ok(None);
        };
        let file = self.path.join(store).join(&id[..2]).join(&id[2..4]).join(id);
        Ok(file.is_file().then(|| LfsObject { id: id.to_owned(), file }))
    }
}

fn pointed_id(blob: &[u8]) -> Option<&str> {
    let pointer = str::from_utf8(blob.strip_prefix(b"version https://git-lfs.github.com/spec/v1\n")?).ok()?;
    let id = pointer.lines().find_map(|line| line.strip_prefix("oid sha256:"))?;
    (id.len() == 64 && id.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some(id)
}
