//! Reads what a push would publish: blobs, and the content of files in Git LFS. A commit has only a pointer to each LFS
//! file, and the content is uploaded separately.

use super::Repository;
use super::command::{records, text};
use crate::error::Result;
use std::path::PathBuf;

/// The content that an LFS pointer refers to.
pub struct LfsObject {
    pub id: String,
    pub file: PathBuf,
}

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
