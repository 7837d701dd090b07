//! How a checkout differs from its index and its HEAD. Paths are bytes, as git has them.

use super::command::{Git, records};
use crate::error::Result;
use std::time::Duration;

/// The timeout for `git status`. It needs no network, so it only takes this long when reading a file blocks.
const DEADLINE: Duration = Duration::from_secs(5 * 60);

pub const GITLINK: &str = "160000";

#[derive(Default)]
pub struct Status {
    /// The id of HEAD's commit.
    pub head: Option<String>,
    pub tracked: Vec<Tracked>,
    /// A path that ends in a slash is a whole folder: with [`Untracked::Files`], a repository of its own.
    pub untracked: Vec<Vec<u8>>,
}

pub struct Tracked {
    pub path: Vec<u8>,
    pub unmerged: bool,
    /// The file differs from the index.
    pub unstaged: bool,
    pub deleted: bool,
    /// A file was replaced by a nested repository.
    pub became_repository: bool,
}

#[derive(Clone, Copy)]
pub enum Untracked {
    None,
    Folders,
    Files,
}

pub async fn status(git: &Git, untracked: Untracked) -> Result<Status> {
    let untracked = match untracked {
        Untracked::None => "--untracked-files=no",
        Untracked::Folders => "--untracked-files=normal",
        Untracked::Files => "--untracked-files=all",
    };
    // To see if a submodule is dirty, git would run inside it, under that repository's own configuration.
    let call = git.call(["status", "--porcelain=v2", "-z", "--no-renames", "--ignore-submodules=dirty", untracked]);
    let call = call.args(["--branch", "--no-ahead-behind"]);
    let mut status = Status::default();
    for record in records(&call.deadline(DEADLINE).bytes().await?) {
        let fields = |count| record.splitn(count, |byte| *byte == b' ').collect::<Vec<_>>();
        match record {
            [b'#', ..] => {
                status.head = status.head.or(record.strip_prefix(b"# branch.oid ").map(super::command::lossy))
            }
            [b'?', b' ', path @ ..] => status.untracked.push(path.to_vec()),
            [b'1', ..] => {
                if let [_, [_, change], _, _, in_index, on_disk, _, _, path] = fields(9)[..] {
                    status.tracked.push(Tracked {
                        path: path.to_vec(),
                        unmerged: false,
                        unstaged: *change != b'.',
                        deleted: *change == b'D',
                        became_repository: *change == b'T' && on_disk == GITLINK.as_bytes() && in_index != on_disk,
                    });
                }
            }
            [b'u', ..] => {
                if let [_, _, _, _, _, _, on_disk, _, _, _, path] = fields(11)[..] {
                    status.tracked.push(Tracked {
                        path: path.to_vec(),
                        unmerged: true,
                        unstaged: true,
                        deleted: on_disk == b"000000",
                        became_repository: false,
                    });
                }
            }
            _ => {}
        }
    }
    Ok(status)
}

/// One line of the index.
pub struct Entry {
    pub path: Vec<u8>,
    /// The mode and the object id, with a space between.
    pub content: String,
}

pub async fn index_entries(git: &Git) -> Result<Vec<Entry>> {
    let listed = git.call(["ls-files", "-z", "--stage"]).bytes().await?;
    let entry = |record: &[u8]| {
        let tab = record.iter().position(|byte| *byte == b'\t')?;
        let (content, _stage) = std::str::from_utf8(&record[..tab]).ok()?.rsplit_once(' ')?;
        Some(Entry { path: record[tab + 1..].to_vec(), content: content.to_owned() })
    };
    Ok(records(&listed).filter_map(entry).collect())
}

/// Sets each path's mode and object id in the index, replacing whatever is in its way.
pub async fn set_entries(git: &Git, entries: &[Entry]) -> Result<()> {
    if entries.is_empty() {
        return Ok(());
    }
    let lines = entries.iter().map(|entry| [entry.content.as_bytes(), b"\t", &entry.path].concat());
    git.call(["update-index", "-z", "--index-info"]).records(lines).run().await
}
