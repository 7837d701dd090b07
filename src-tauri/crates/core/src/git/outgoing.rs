//! Reads what a push would publish.

use super::Repository;
use super::command::{records, text};
use crate::error::Result;

impl Repository {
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
}
