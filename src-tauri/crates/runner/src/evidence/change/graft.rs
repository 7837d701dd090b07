//! Puts the test side of one change on another commit.

use super::{Change, lines, manifests, paths, python, rust};
use crate::error::Result;
use crate::git::{Blob, Edit, Merge, Repository};
use crate::model::{CommitId, TestSet, Timestamp};

#[derive(Clone, Copy, PartialEq)]
pub enum Graft {
    /// The change's test files replace the commit's. This suits another fix of the same ticket, whose own new tests may
    /// have the same names.
    Replace,
    /// Only the change to each test file is applied, where that is possible. This suits another point of the history,
    /// whose code the other tests of that file were not written for.
    Merge,
}

/// Creates a copy of `target` with the tests of `set`, whose change is `change`. No ref points to the result.
pub async fn onto(
    repository: &Repository,
    (set, change): (&TestSet, &Change),
    target: &CommitId,
    graft: Graft,
) -> Result<CommitId> {
    let mut edits = change.test_edits();
    let mut start = target.clone();
    if graft == Graft::Merge || *target == set.base {
        let only_tests = repository.edited_commit(&set.base, &set.commit, &edits).await?;
        if *target == set.base {
            return Ok(only_tests);
        }
        let commit =
            async |tree| repository.own_commit(&tree, target, "Tests to run", Timestamp(Default::default())).await;
        match repository.cherry_pick_tree(&set.base, &only_tests, target).await? {
            Merge::Nothing => return Ok(start),
            Merge::Clean { tree } => return commit(tree).await,
            Merge::Conflict { tree, files } => {
                start = commit(tree).await?;
                edits.retain(|edit| files.contains(&edit.path));
            }
        }
    }
    for Edit { path, blob } in &mut edits {
        if let Some(file) = change.files.iter().find(|file| file.is_mixed && file.path == *path)
            && let Some(own) = repository.file_bytes(target, path).await?
            && let Some(text) = with_tests_of(path, &String::from_utf8_lossy(&own), &file.fix, true)
        {
            *blob = Blob::Text(text);
        }
    }
    repository.edited_commit(&start, &set.commit, &edits).await
}

/// Returns `text` with the tests of `other`. None for a kind of file that can't contain both code and tests.
pub(super) fn with_tests_of(path: &str, text: &str, other: &str, with_dependencies: bool) -> Option<String> {
    if let Some(keys) = manifests::keys(path) {
        let keys = [keys.runner, if with_dependencies { keys.test_dependencies } else { &[] }].concat();
        Some(manifests::with_keys_of(path, text, other, &keys))
    } else if paths::is_build_script(path) {
        // Build scripts can't be understood without running them, so a change is classified by the words in it.
        let is_about_tests =
            |lines: &str| ["test", "check", "junit", "surefire"].iter().any(|word| lines.to_lowercase().contains(word));
        Some(lines::apply_some(text, other, is_about_tests))
    } else if path.ends_with(".rs") {
        Some(rust::with_tests_of(text, other))
    } else {
        path.ends_with(".py").then(|| python::with_tests_of(text, other))
    }
}
