//! Finds the applied fixes that have not been pushed.

use super::with_owners;
use crate::context::Context;
use crate::error::Result;
use crate::git::Repository;
use crate::model::{Application, Project, UnpushedFix};
use crate::store::applications;
use std::collections::{BTreeSet, HashMap};

/// How many of the latest applications are looked at.
const MOST_APPLICATIONS: u32 = 500;

/// Newest first, as of the user's last fetch or push. A project with no remote has none.
pub async fn unpushed(cx: &Context, project: &Project) -> Result<Vec<UnpushedFix>> {
    let mut applied = cx.store.read(|db| applications::latest(db, &project.id, MOST_APPLICATIONS))?;
    if applied.is_empty() {
        return Ok(Vec::new());
    }
    let repository = Repository::of(&cx.host, project).await?;
    if !repository.has_remote(&project.settings.remote).await? {
        return Ok(Vec::new());
    }
    let marks = repository.commit_marks(applied.iter().map(|application| &application.new_commit)).await?;
    let mut local_only = HashMap::new();
    for branch in applied.iter().map(|application| application.branch.clone()).collect::<BTreeSet<_>>() {
        let commits = repository.unpushed_marks(&branch).await?;
        local_only.insert(branch, commits);
    }
    applied.retain(|it| marks.get(&it.new_commit).is_some_and(|mark| local_only[&it.branch].contains(mark)));
    cx.store.read(|db| {
        let with_ticket = |application: Application| {
            Ok(UnpushedFix { ticket: with_owners(db, &application.worktree_id)?.2, application })
        };
        applied.into_iter().map(with_ticket).collect()
    })
}
