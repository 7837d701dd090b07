//! Attachments, saved in the data folder so that they can never enter a commit. Their names and sizes come from
//! strangers.

use crate::error::{Error, Result};
use crate::host::Host;
use crate::model::{Attachment, TicketId};
use crate::tuleap::{Client, RemoteFile};
use bytesize::{ByteSize, MIB};
use std::path::{Path, PathBuf};

const LARGEST_FILE: u64 = 20 * MIB;
const LARGEST_TOTAL: u64 = 100 * MIB;
const MOST_FILES: usize = 50;

pub fn attachments_root(host: &Host) -> PathBuf {
    host.data_dir.join("attachments")
}

pub fn attachments_dir(host: &Host, ticket: &TicketId) -> PathBuf {
    attachments_root(host).join(&ticket.0)
}

/// A file that can't be had is skipped with a note. Only a failure of this machine's disk is an error.
pub(super) async fn download(client: &Client, files: &[RemoteFile], folder: &Path) -> Result<Vec<Attachment>> {
    let (mut attachments, mut room) = (Vec::new(), LARGEST_TOTAL);
    for (index, remote) in files.iter().enumerate() {
        let path = folder.join(safe_name(remote));
        let fetched = if index < MOST_FILES {
            fetch(client, remote, &path, room).await?
        } else {
            Err(format!("Only the first {MOST_FILES} attachments of a ticket are downloaded."))
        };
        room -= fetched.as_ref().unwrap_or(&0);
        let (file, skipped) = (fetched.is_ok().then_some(path), fetched.err());
        attachments.push(Attachment { id: remote.id.to_string(), name: remote.name.clone(), file, skipped });
    }
    Ok(attachments)
}

/// The size of the copy, or why there is none.
async fn fetch(client: &Client, remote: &RemoteFile, path: &Path, room: u64) -> Result<Result<u64, String>> {
    let most = room.min(LARGEST_FILE);
    let too_large = format!(
        "It is too large: a file may take {}, and a ticket's files {} together.",
        ByteSize(LARGEST_FILE),
        ByteSize(LARGEST_TOTAL)
    );
    if remote.size > most {
        return Ok(Err(too_large));
    }
    // An attachment never changes, so a whole copy from an earlier reading will do.
    if tokio::fs::metadata(path).await.is_ok_and(|copy| copy.len() == remote.size) {
        return Ok(Ok(remote.size));
    }
    let bytes = match client.file(remote.id, most).await {
        Ok(Some(bytes)) => bytes,
        Ok(None) => return Ok(Err(too_large)),
        Err(error) => return Ok(Err(error.message)),
    };
    let failed = |cause| Error::io(format_args!("write {}", path.display()), &cause);
    tokio::fs::create_dir_all(path.with_file_name("")).await.map_err(failed)?;
    tokio::fs::write(path, &bytes).await.map_err(failed)?;
    Ok(Ok(bytes.len() as u64))
}

/// Safe in a path on any system, in a shell and in a prompt. The id keeps names apart, and keeps a file from being one
/// that an agent reads by itself, such as `CLAUDE.md`. A long name keeps its end, where the extension is.
fn safe_name(file: &RemoteFile) -> String {
    const LONGEST: usize = 80;
    let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '.' | '-' | '_');
    let name = deunicode::deunicode(&file.name).replace(|c| !is_plain(c), "_");
    format!("{}-{}", file.id, name[name.len().saturating_sub(LONGEST)..].trim_end_matches('.'))
}
