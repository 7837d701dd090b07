//! Places the comments of earlier rounds on the fix as it is now.

use super::relocate::has_commit;
use crate::context::Context;
use crate::error::Result;
use crate::git::Repository;
use crate::model::{AttemptId, CommentThread, CommitId, Hunk, numbered_comments};
use crate::store::comments;
use crate::transitions;
use std::collections::HashMap;
use std::collections::hash_map::Entry;

pub async fn comment_threads(cx: &Context, id: &AttemptId) -> Result<Vec<CommentThread>> {
    let (snapshot, states) = cx.store.read(|db| Ok((transitions::read(db, id)?, comments::of_attempt(db, id)?)))?;
    let (mut threads, mut changes) = (Vec::new(), HashMap::new());
    for (number, review, comment) in numbered_comments(&snapshot.reviews) {
        let (mut comment, mut outdated) = (comment.clone(), false);
        if let Some((reviewed, fix)) = review.commit.as_ref().zip(snapshot.fix()).filter(|(then, now)| then != now) {
            let change = match changes.entry((reviewed, comment.path.clone())) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(unknown) => {
                    let repository = Repository::of(&cx.host, &snapshot.project).await?;
                    unknown.insert(change_to_file(&repository, [reviewed, fix], &comment.path).await?)
                }
            };
            if let Some((path, hunks)) = change {
                comment.path.clone_from(path);
                outdated = comment.follow(hunks);
            }
        }
        let state = states.get(&number).cloned().unwrap_or_default();
        threads.push(CommentThread {
            number,
            review_id: review.id.clone(),
            author: review.author,
            comment,
            outdated,
            reply: state.reply,
            resolved: state.resolved,
            created_at: review.created_at,
        });
    }
    Ok(threads)
}

/// The file's new path and its changed lines. None if it has not changed, or if git no longer has the old commit.
async fn change_to_file(
    repository: &Repository,
    [from, to]: [&CommitId; 2],
    path: &str,
) -> Result<Option<(String, Vec<Hunk>)>> {
    if !has_commit(repository, from).await? {
        return Ok(None);
    }
    let files = repository.changes(from, to).await?;
    let Some(file) = files.into_iter().find(|file| file.old_path.as_ref().unwrap_or(&file.path) == path) else {
        return Ok(None);
    };
    let hunks = repository.file_versions((from, path), (to, &file.path)).await?.hunks;
    Ok(Some((file.path, hunks)))
}
