//! Computes diffs between commits. It uses git's plumbing commands, which the user's diff settings don't affect.

use super::Repository;
use super::command::{Call, Git, lossy, records};
use crate::error::Result;
use crate::model::{ChangeKind, ChangedFile};

const ABSENT: &str = "000000";

/// One path that differs, with renames seen as a deletion and an addition.
pub(super) struct RawChange {
    pub path: Vec<u8>,
    /// Each side is a mode and an object id, with a space between.
    pub old: Option<String>,
    pub new: Option<String>,
}

fn diff_tree(git: &Git) -> Call {
    git.call(["diff-tree", "-r", "--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules=none"])
}

/// Reads `:old-mode new-mode old-id new-id status`.
fn header(record: &[u8]) -> Option<[String; 5]> {
    let fields: Vec<_> = lossy(record.strip_prefix(b":")?).split(' ').map(String::from).collect();
    fields.try_into().ok()
}

fn present(mode: String) -> Option<String> {
    (mode != ABSENT).then_some(mode)
}

pub(super) async fn raw_changes(git: &Git, from: &str, to: &str) -> Result<Vec<RawChange>> {
    Ok(read_raw(&diff_tree(git).args(["-z", "--no-renames", from, to]).bytes().await?))
}

/// How the index differs from the commit `from`.
pub(super) async fn staged_changes(git: &Git, from: &str) -> Result<Vec<RawChange>> {
    let call = git.call(["diff-index", "--cached", "-z", "--no-renames", "--ignore-submodules=dirty", from, "--"]);
    Ok(read_raw(&call.bytes().await?))
}

fn read_raw(listed: &[u8]) -> Vec<RawChange> {
    let fields: Vec<_> = records(listed).collect();
    let change = |[head, path]: &[&[u8]; 2]| {
        let [old_mode, new_mode, old_id, id, _] = header(head)?;
        let old = present(old_mode).map(|mode| format!("{mode} {old_id}"));
        let new = present(new_mode).map(|mode| format!("{mode} {id}"));
        Some(RawChange { path: path.to_vec(), old, new })
    };
    fields.as_chunks().0.iter().filter_map(change).collect()
}

impl Repository {
    pub async fn changes(&self, from: &str, to: &str) -> Result<Vec<ChangedFile>> {
        Ok(read_changes(&diff_tree(&self.git).args(["-z", "-M", "--raw", "--numstat", from, to]).bytes().await?))
    }

    /// Returns a patch for display only: bytes that aren't UTF-8 are replaced.
    pub async fn patch(&self, from: &str, to: &str) -> Result<String> {
        Ok(lossy(&diff_tree(&self.git).args(["-M", "--patch", from, to]).bytes().await?))
    }

    /// Returns a patch that can be applied: the exact bytes, with the content of binary files.
    pub async fn exact_patch(&self, from: &str, to: &str) -> Result<Vec<u8>> {
        let git = self.git.clone().setting("core.quotePath=true");
        diff_tree(&git).args(["-M", "--stat", "--patch", "--binary", "--full-index", from, to]).bytes().await
    }

    /// The files that have more conflict markers at `to` than they had at `from`.
    pub async fn new_conflict_markers(&self, from: &str, to: &str) -> Result<Vec<String>> {
        const MARKER: &str = "^(<{7,}|>{7,}) ";
        let pickaxe = format!("-G{MARKER}");
        let touched = diff_tree(&self.git).args(["-z", "-M", "--text", "--raw", &pickaxe, from, to]).bytes().await?;
        let mut marked = Vec::new();
        for file in read_changes(&touched) {
            let mut counts = [0; 2];
            let sides = [(from, file.old_path.as_ref().unwrap_or(&file.path)), (to, &file.path)];
            for (count, (commit, path)) in counts.iter_mut().zip(sides) {
                let grep = self.git.call(["--literal-pathspecs", "grep", "--no-color", "--text", "--count", "-h"]);
                let found = grep.args(["--extended-regexp", "-e", MARKER, commit, "--", path]).optional().await?;
                *count = found.and_then(|number| number.parse::<u32>().ok()).unwrap_or(0);
            }
            if counts[1] > counts[0] {
                marked.push(file.path);
            }
        }
        Ok(marked)
    }
}

/// Reads `--raw` records, then the `--numstat` ones, which list the same files in the same order.
fn read_changes(output: &[u8]) -> Vec<ChangedFile> {
    let mut records = records(output).peekable();
    let mut files = Vec::new();
    while let Some([old_mode, new_mode, _, blob, status]) = records.peek().and_then(|record| header(record)) {
        records.next();
        let kind = match status.as_bytes().first() {
            Some(b'A') => ChangeKind::Added,
            Some(b'D') => ChangeKind::Deleted,
            Some(b'R') => ChangeKind::Renamed,
            _ => ChangeKind::Modified,
        };
        let old_path = if kind == ChangeKind::Renamed { records.next().map(lossy) } else { None };
        files.push(ChangedFile {
            path: records.next().map(lossy).unwrap_or_default(),
            old_path,
            kind,
            blob,
            additions: 0,
            deletions: 0,
            binary: false,
            old_mode: present(old_mode),
            new_mode: present(new_mode),
        });
    }
    for file in &mut files {
        let line = records.next().map(lossy).unwrap_or_default();
        let mut counts = line.split('\t').map(|count| count.parse().unwrap_or(0));
        (file.additions, file.deletions) = (counts.next().unwrap_or(0), counts.next().unwrap_or(0));
        file.binary = line.starts_with('-');
        if file.old_path.is_some() {
            records.nth(1);
        }
    }
    files
}
