//! Reads the content of files in commits. libgit2 opens only the object database, which works even when it can't open
//! the repository, as with reftable.

use super::Repository;
use super::command::text;
use crate::error::{Error, Result};
use crate::image;
use crate::model::{FileVersions, Hunk};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use git2::{DiffOptions, ErrorCode, ObjectType, Odb, Oid, Patch};
use std::path::Path;

/// A file larger than this is not shown in the side-by-side diff.
const LARGEST: usize = 8 << 20;

enum Content {
    Absent,
    TooLarge,
    Bytes(Vec<u8>),
}

impl Content {
    fn bytes(&self) -> Option<&[u8]> {
        if let Self::Bytes(bytes) = self { Some(bytes) } else { None }
    }
}

impl Repository {
    /// Returns the old and the new content of a file. Each side is given as a commit id and a path in it.
    pub async fn file_versions(&self, old: (&str, &str), new: (&str, &str)) -> Result<FileVersions> {
        let sides = [self.content(old.0, old.1).await?, self.content(new.0, new.1).await?];
        let too_large = sides.iter().any(|side| matches!(side, Content::TooLarge));
        let binary = sides.iter().any(|side| matches!(side, Content::Bytes(bytes) if bytes.contains(&0)));
        let [old_image, new_image] =
            sides.each_ref().map(|side| side.bytes().filter(|_| binary).and_then(image::data_url));
        let [(old, old_encoding), (new, new_encoding)] =
            sides.map(|side| side.bytes().filter(|_| !too_large && !binary).map(decode).unzip());
        let [old_encoding, new_encoding] =
            [old_encoding, new_encoding].map(|name| name.filter(|name| *name != "UTF-8").map(String::from));
        let hunks = hunks(old.as_deref().unwrap_or_default(), new.as_deref().unwrap_or_default())?;
        Ok(FileVersions { old, new, binary, too_large, old_image, new_image, old_encoding, new_encoding, hunks })
    }

    /// The bytes of a file in a commit. None if it is absent or very large.
    pub async fn file_bytes(&self, commit: &str, path: &str) -> Result<Option<Vec<u8>>> {
        Ok(match self.content(commit, path).await? {
            Content::Bytes(bytes) => Some(bytes),
            Content::Absent | Content::TooLarge => None,
        })
    }

    async fn content(&self, commit: &str, path: &str) -> Result<Content> {
        let wanted = (self.common_dir.join("objects"), commit.to_owned(), path.to_owned());
        match tokio::task::spawn_blocking(move || read(&wanted.0, &wanted.1, &wanted.2)).await? {
            Ok(content) => Ok(content),
            Err(_) => self.content_through_git(commit, path).await,
        }
    }

    /// Reads a file with the git program. Unlike libgit2, it can fetch what a partial clone lacks, and read SHA-256
    /// objects.
    async fn content_through_git(&self, commit: &str, path: &str) -> Result<Content> {
        let call = self.git.call(["--literal-pathspecs", "ls-tree", "--long", commit, "--", path]);
        let entry = text(&call.bytes().await?);
        Ok(match entry.split_whitespace().take(4).collect::<Vec<_>>()[..] {
            [_, "commit", id, _] => submodule(id),
            [_, "blob", _, size] if size.parse().is_ok_and(|size: usize| size > LARGEST) => Content::TooLarge,
            [_, "blob", id, _] => Content::Bytes(self.git.call(["cat-file", "blob", id]).bytes().await?),
            _ => Content::Absent,
        })
    }
}

fn read(objects: &Path, commit: &str, path: &str) -> Result<Content, git2::Error> {
    let database = Odb::new()?;
    database.add_disk_alternate(&objects.to_string_lossy())?;
    let repository = git2::Repository::from_odb(database)?;
    let entry = match repository.find_commit(Oid::from_str(commit)?)?.tree()?.get_path(Path::new(path)) {
        Err(error) if error.code() == ErrorCode::NotFound && error.class() == git2::ErrorClass::Tree => {
            return Ok(Content::Absent);
        }
        entry => entry?,
    };
    Ok(match entry.kind() {
        Some(ObjectType::Commit) => submodule(entry.id()),
        Some(ObjectType::Blob) if repository.odb()?.read_header(entry.id())?.0 > LARGEST => Content::TooLarge,
        Some(ObjectType::Blob) => Content::Bytes(repository.find_blob(entry.id())?.content().to_vec()),
        _ => Content::Absent,
    })
}

/// The lines that differ between two texts.
pub fn hunks(old: &str, new: &str) -> Result<Vec<Hunk>> {
    let mut options = DiffOptions::new();
    options.context_lines(0).force_text(true).indent_heuristic(true);
    let patch = Patch::from_buffers(old.as_bytes(), None, new.as_bytes(), None, Some(&mut options));
    let patch = patch.map_err(Error::internal)?;
    // Git counts from 1, and names the line before an empty side.
    let index = |start: u32, count: u32| if count == 0 { start } else { start - 1 };
    let read = |number| {
        let (hunk, _) = patch.hunk(number).map_err(Error::internal)?;
        let (old_count, new_count) = (hunk.old_lines(), hunk.new_lines());
        Ok(Hunk {
            old_start: index(hunk.old_start(), old_count),
            old_count,
            new_start: index(hunk.new_start(), new_count),
            new_count,
        })
    };
    (0..patch.num_hunks()).map(read).collect()
}

/// The text, and the name of its encoding.
fn decode(bytes: &[u8]) -> (String, &'static str) {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let encoding = detector.guess(None, Utf8Detection::Allow);
    (encoding.decode_without_bom_handling(bytes).0.into_owned(), encoding.name())
}

fn submodule(commit: impl std::fmt::Display) -> Content {
    Content::Bytes(format!("Subproject commit {commit}\n").into_bytes())
}
