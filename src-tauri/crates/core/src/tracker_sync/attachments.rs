//! Attachments, saved in the data folder so that they can never enter a commit. Their names, types and sizes come from
//! strangers.

use crate::error::{Error, Result};

use crate::host::Host;
use crate::message::{Message, msg};
use crate::model::{Attachment, TicketId};
use crate::services::{RemoteFile, Tracker};
use bytesize::{ByteSize, MIB};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;
use tokio::time::{Instant, timeout_at};

const LARGEST_FILE: u64 = 20 * MIB;
const LARGEST_TOTAL: u64 = 100 * MIB;
const MOST_FILES: usize = 50;
const LONGEST_TOTAL: Duration = Duration::from_secs(10 * 60);
/// Agents send files with these extensions to their model as pictures or documents, which fails if they are not.
const MEDIA: [&str; 6] = ["png", "jpg", "jpeg", "gif", "webp", "pdf"];

pub fn attachments_root(host: &Host) -> PathBuf {
    host.data_dir.join("attachments")
}

pub fn attachments_dir(host: &Host, ticket: &TicketId) -> PathBuf {
    attachments_root(host).join(&ticket.0)
}

/// The start of a copy's name. It keeps names apart, and keeps a file from being one that an agent reads by itself,
/// such as `CLAUDE.md`.
fn prefix(file: &RemoteFile) -> Result<String> {
    if let Ok(number) = file.id.parse::<u64>() {
        return Ok(format!("{number}-"));
    }
    let hash = git2::Oid::hash_object(git2::ObjectType::Blob, file.id.as_bytes()).map_err(Error::internal)?;
    Ok(format!("{:.12}-", hash.to_string()))
}

/// Downloads the attachments. A file that can't be fetched is skipped with a note. Only a failure of this machine's
/// disk is an error.
pub(super) async fn download(tracker: &dyn Tracker, sources: &[RemoteFile], folder: &Path) -> Result<Vec<Attachment>> {
    let (mut attachments, mut room, deadline) = (Vec::new(), LARGEST_TOTAL, Instant::now() + LONGEST_TOTAL);
    for (index, source) in sources.iter().enumerate() {
        let copy = if index < MOST_FILES {
            let copied = timeout_at(deadline, copy(tracker, source, folder, room.min(LARGEST_FILE))).await;
            copied.unwrap_or_else(|_| Ok(Err(msg!("attachments-too-slow"))))?
        } else {
            Err(msg!("attachments-too-many", limit = MOST_FILES))
        };
        room = room.saturating_sub(copy.as_ref().map_or(0, |(_, size)| *size));
        let (id, name) = (source.id.clone(), source.name.clone());
        let file = copy.as_ref().ok().map(|(path, _)| path.clone());
        attachments.push(Attachment { id, name, file, skipped: copy.err() });
    }
    Ok(attachments)
}

/// The path and the size of the copy, or why there is none.
async fn copy(
    tracker: &dyn Tracker,
    source: &RemoteFile,
    folder: &Path,
    most: u64,
) -> Result<Result<(PathBuf, u64), Message>> {
    let prefix = prefix(source)?;
    // An attachment never changes, so a copy from an earlier reading will do.
    if let Some(earlier) = earlier_copy(folder, &prefix) {
        return Ok(Ok(earlier));
    }
    let is_too_large = source.size.is_some_and(|size| size > most);
    let downloaded = if is_too_large { Ok(None) } else { tracker.download(source, most).await };
    let bytes = match downloaded {
        Ok(Some(bytes)) => bytes,
        Ok(None) => {
            let (one, all) = (ByteSize(LARGEST_FILE), ByteSize(LARGEST_TOTAL));
            return Ok(Err(msg!("attachment-too-large", file_limit = one.to_string(), ticket_limit = all.to_string())));
        }
        Err(error) => return Ok(Err(error.message)),
    };
    let path = folder.join(prefix + &with_true_extension(&safe_name(&source.name), &bytes));
    write_atomically(&path, folder, &bytes).map_err(|cause| Error::io(msg!("action-write", path), cause))?;
    Ok(Ok((path, bytes.len() as u64)))
}

fn earlier_copy(folder: &Path, prefix: &str) -> Option<(PathBuf, u64)> {
    let mut entries = std::fs::read_dir(folder).ok()?.flatten();
    let entry = entries.find(|entry| entry.file_name().to_string_lossy().starts_with(prefix))?;
    Some((entry.path(), entry.metadata().ok()?.len()))
}

/// The file gets its name only once it is complete.
fn write_atomically(path: &Path, folder: &Path, bytes: &[u8]) -> std::io::Result<()> {
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    Ok(file.persist(path).map(drop)?)
}

/// Returns a file name that is safe on any system, in a shell and in a prompt. A long name keeps its end, where the
/// extension is.
fn safe_name(name: &str) -> String {
    const LONGEST: usize = 80;
    let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '.' | '-' | '_');
    let name = deunicode::deunicode(name).replace(|c| !is_plain(c), "_");
    name[name.len().saturating_sub(LONGEST)..].trim_end_matches('.').to_owned()
}

/// Adds the extension that the content calls for, where the name would mislead an agent.
fn with_true_extension(name: &str, bytes: &[u8]) -> String {
    let claimed = name.rsplit_once('.').map(|(_, extension)| extension.to_lowercase().replace("jpeg", "jpg"));
    let claims_media = claimed.as_deref().is_some_and(|claimed| MEDIA.contains(&claimed));
    match infer::get(bytes).map(|kind| kind.extension()) {
        Some(real) if claimed.as_deref() == Some(real) => name.to_owned(),
        Some(real) if claims_media || MEDIA.contains(&real) => format!("{name}.{real}"),
        None if claims_media => format!("{name}.{}", if str::from_utf8(bytes).is_ok() { "txt" } else { "bin" }),
        Some(_) | None => name.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_is_named_after_its_content() {
        let (gif, jpeg): (&[u8], &[u8]) = (b"GIF89a....", b"\xff\xd8\xff\xe0");
        for (name, bytes, expected) in [
            ("shot.png", gif, "shot.png.gif"),
            ("2f4c", gif, "2f4c.gif"),
            ("photo.JPEG", jpeg, "photo.JPEG"),
            ("log.pdf", b"plain words", "log.pdf.txt"),
            ("noise.png", b"\x00\xfe\xfe", "noise.png.bin"),
            ("app.jar", b"PK\x03\x04", "app.jar"),
        ] {
            assert_eq!(with_true_extension(name, bytes), expected);
        }
    }
}
