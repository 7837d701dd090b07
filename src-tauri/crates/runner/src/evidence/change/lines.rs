//! How two texts differ, line by line.

use crate::git;
use std::ops::Range;

/// Lines of the old text, and the lines of the new text that replace them. Counted from 0.
pub struct Hunk {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// Like [`git::hunks`], as ranges. Texts that can't be compared differ as a whole.
pub fn hunks(old: &str, new: &str) -> Vec<Hunk> {
    let Ok(all) = git::hunks(old, new) else {
        return vec![Hunk { old: 0..old.lines().count(), new: 0..new.lines().count() }];
    };
    let range = |start: u32, end: u32| start as usize..end as usize;
    all.iter()
        .map(|it| Hunk { old: range(it.old_start, it.old_end()), new: range(it.new_start, it.new_end()) })
        .collect()
}

/// The lines of `new` that `old` doesn't have in that place, each with its number from 0.
pub fn added<'a>(old: &str, new: &'a str) -> Vec<(usize, &'a str)> {
    let lines: Vec<_> = new.lines().collect();
    hunks(old, new).into_iter().flat_map(|hunk| hunk.new).filter_map(|at| Some((at, *lines.get(at)?))).collect()
}

/// Applies to `old` only those changes towards `new` that `wanted` accepts. `wanted` gets a change's old and new lines
/// together.
pub fn apply_some(old: &str, new: &str, wanted: impl Fn(&str) -> bool) -> String {
    let [old_lines, new_lines] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let text = |lines: &[&str], range: Range<usize>| lines.get(range).unwrap_or_default().concat();
    let (mut result, mut copied) = (String::new(), 0);
    for hunk in hunks(old, new) {
        let (removed, inserted) = (text(&old_lines, hunk.old.clone()), text(&new_lines, hunk.new));
        if wanted(&format!("{removed}{inserted}")) {
            result += &(text(&old_lines, copied..hunk.old.start) + &inserted);
            copied = hunk.old.end;
        }
    }
    result + &text(&old_lines, copied..old_lines.len())
}

/// Replaces ranges of bytes in `text`. A range that overlaps an earlier one is ignored.
pub fn replace_ranges(text: &str, mut edits: Vec<(Range<usize>, String)>) -> String {
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut result, mut copied) = (String::new(), 0);
    for (range, replacement) in edits {
        if let Some(kept) = text.get(copied..range.start) {
            result += &(kept.to_owned() + &replacement);
            copied = range.end;
        }
    }
    result + text.get(copied..).unwrap_or_default()
}
