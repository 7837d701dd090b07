//! Compares the resolution of a conflict with its two sides, and finds the changes that it dropped.

use crate::context::Context;
use crate::error::Result;
use crate::git::{self, Repository};
use crate::model::{AttemptId, Hunk, Resolution, ResolvedFile, ResolvedRegion};
use crate::store::worktrees;
use crate::transitions;
use regex::Regex;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

/// None unless the attempt's fix is the resolution of a conflict.
pub async fn resolution(cx: &Context, id: &AttemptId) -> Result<Option<Resolution>> {
    let snapshot = cx.store.read(|db| transitions::read(db, id))?;
    let facts = &snapshot.attempt.facts;
    let conflict = facts.conflict.as_ref().filter(|_| snapshot.attempt.open_conflict().is_none());
    let (Some(conflict), Ok((worktree, result))) = (conflict, snapshot.with_fix()) else { return Ok(None) };
    // A sync resolves its conflict in the fix's own worktree, and remembers the fix that it started from.
    let original = match conflict.of_worktree == worktree.id {
        true => facts.synced_commits.first().cloned(),
        false => cx.store.read(|db| worktrees::get(db, &conflict.of_worktree))?.fix_commit,
    };
    let Some(original) = original else { return Ok(None) };
    let repository = Repository::of(&cx.host, &snapshot.project).await?;
    let [Some(fork)] = repository.resolve([&format!("{original}^")]).await? else { return Ok(None) };
    let mut files = Vec::new();
    for path in &conflict.files {
        let before = repository.file_versions((&fork, path), (&worktree.fork_commit, path)).await?;
        let after = repository.file_versions((&original, path), (result, path)).await?;
        let texts = [before.old, before.new, after.old, after.new].map(Option::unwrap_or_default);
        let is_text = !(before.binary || before.too_large || after.binary || after.too_large);
        let regions = if is_text { regions(texts.each_ref().map(String::as_str))? } else { Vec::new() };
        files.push(ResolvedFile { path: path.clone(), regions });
    }
    let reason = facts.resolver_report.clone().filter(|_| conflict.by_agent);
    Ok(Some(Resolution { branch: conflict.branch.clone(), reason, files }))
}

/// A version of a file, and how it differs from the one that both sides started from.
struct Version<'a> {
    lines: Vec<&'a str>,
    hunks: Vec<Hunk>,
}

impl Version<'_> {
    /// Where these lines of the common version are in this one. The range must not cut through a hunk.
    fn range_of(&self, common: &Range<u32>) -> Range<usize> {
        let place =
            |line: u32, hunk: Option<&Hunk>| hunk.map_or(line, |it| it.new_end() + line - it.old_end()) as usize;
        let before = &self.hunks[..self.hunks.partition_point(|hunk| hunk.old_end() < common.start)];
        let up_to_end = &self.hunks[..self.hunks.partition_point(|hunk| hunk.old_start <= common.end)];
        place(common.start, before.last())..place(common.end, up_to_end.last())
    }

    fn text_of(&self, common: &Range<u32>) -> String {
        self.lines[self.range_of(common)].concat()
    }
}

fn regions([common, branch, fix, result]: [&str; 4]) -> Result<Vec<ResolvedRegion>> {
    let version = |text| {
        git::hunks(common, text).map(|hunks| Version { lines: str::split_inclusive(text, '\n').collect(), hunks })
    };
    let [common, branch, fix, result] = [version(common)?, version(branch)?, version(fix)?, version(result)?];
    let mut changed: Vec<_> = [&branch, &fix, &result].into_iter().flat_map(|version| &version.hunks).collect();
    changed.sort_by_key(|hunk| hunk.old_start);
    // Changes that touch are one region, as they are for git.
    let mut ranges: Vec<Range<u32>> = Vec::new();
    for hunk in changed {
        match ranges.last_mut().filter(|last| hunk.old_start <= last.end) {
            Some(last) => last.end = last.end.max(hunk.old_end()),
            None => ranges.push(hunk.old_start..hunk.old_end()),
        }
    }
    let region = |range: &Range<u32>| {
        let [before, on_branch, in_fix, now] = [&common, &branch, &fix, &result].map(|version| version.text_of(range));
        let is_conflict = on_branch != before && in_fix != before && on_branch != in_fix;
        let drops_branch = is_dropped(&on_branch, &in_fix, &before, &now);
        let drops_fix = is_dropped(&in_fix, &on_branch, &before, &now);
        let line = result.range_of(range).start as u32 + 1;
        let region = ResolvedRegion { line, on_branch, in_fix, result: now, drops_branch, drops_fix };
        (is_conflict || drops_branch || drops_fix).then_some(region)
    };
    Ok(ranges.iter().filter_map(region).collect())
}

/// Whether `result` has nothing of what `side` changed. A resolution often rewrites a line so that it does what both
/// sides meant, so this compares words and signs rather than lines.
fn is_dropped(side: &str, other_side: &str, before: &str, result: &str) -> bool {
    let [side, other_side, before, result] = [side, other_side, before, result].map(count_tokens);
    let count = |tokens: &HashMap<&str, usize>, token: &str| tokens.get(token).copied().unwrap_or(0);
    let elsewhere = |token: &str| count(&before, token).max(count(&other_side, token));
    let added: Vec<_> = side.keys().filter(|token| count(&side, token) > elsewhere(token)).collect();
    if added.is_empty() {
        // The side only deleted, or added what the other side did too.
        let is_deleted = |token: &&&str| count(&side, token) < count(&before, token).min(count(&other_side, token));
        let deleted: Vec<_> = before.keys().filter(is_deleted).collect();
        let is_back = |token: &&&str| count(&result, token) >= count(&other_side, token);
        return (side != before && result == before) || (!deleted.is_empty() && deleted.iter().all(is_back));
    }
    added.iter().all(|token| count(&result, token) <= elsewhere(token))
}

fn count_tokens(text: &str) -> HashMap<&str, usize> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\w+|\S").expect("a valid pattern"));
    let mut counts = HashMap::new();
    TOKEN.find_iter(text).for_each(|token| *counts.entry(token.as_str()).or_default() += 1);
    counts
}

#[cfg(test)]
mod tests {
    use super::*;

    const COMMON: &str = "import a\n\nlet b\ntotal = sum(items)\nlet c\n\nend\n";
    const BRANCH: &str = "import a\n\nlet b\ntotal = sum(items) * tax\nlet c\n\nend\n";
    const FIX: &str = "import a\nimport round\n\nlet b\ntotal = round(sum(items))\nlet c\n\nend\n";

    /// The line of each region, and whether the branch's and the fix's changes were dropped there.
    fn dropped(texts: [&str; 4]) -> Vec<(u32, bool, bool)> {
        regions(texts).unwrap().iter().map(|region| (region.line, region.drops_branch, region.drops_fix)).collect()
    }

    #[test]
    fn a_line_that_combines_both_sides_drops_nothing() {
        let result = FIX.replace("sum(items)", "sum(items) * tax");
        let expected = ResolvedRegion {
            line: 5,
            on_branch: "total = sum(items) * tax\n".into(),
            in_fix: "total = round(sum(items))\n".into(),
            result: "total = round(sum(items) * tax)\n".into(),
            drops_branch: false,
            drops_fix: false,
        };
        assert_eq!(regions([COMMON, BRANCH, FIX, &result]).unwrap(), [expected]);
    }

    #[test]
    fn taking_one_side_drops_the_other_even_where_they_did_not_conflict() {
        assert_eq!(dropped([COMMON, BRANCH, FIX, FIX]), [(5, true, false)]);
        assert_eq!(dropped([COMMON, BRANCH, FIX, BRANCH]), [(2, false, true), (4, false, true)]);
    }

    #[test]
    fn a_deletion_is_dropped_when_the_lines_come_back() {
        let without = COMMON.replace("total = sum(items)\n", "");
        assert_eq!(dropped([COMMON, BRANCH, &without, BRANCH]), [(4, false, true)]);
        assert_eq!(dropped([COMMON, BRANCH, &without, &without]), [(4, true, false)]);
    }

    #[test]
    fn lines_that_both_sides_add_at_one_place_are_one_region() {
        assert_eq!(dropped(["a\n", "a\nb\n", "a\nc\n", "a\nb\nc\n"]), [(2, false, false)]);
        assert_eq!(dropped(["", "b\n", "c\n", "c\n"]), [(1, true, false)]);
    }
}
