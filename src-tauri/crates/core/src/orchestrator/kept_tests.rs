//! Queues the tests that sweeps have kept, when their base has moved.

use crate::context::Context;
use crate::error::Result;
use crate::model::{Project, ProjectId, TicketId};
use crate::store::{attempts, projects, sweeps};
use crate::workflow::InvestigationEvent;
use crate::{transitions, worktrees};
use std::collections::BTreeMap;

/// Like [`retest_project`], for every project or for one. A project that has a problem doesn't block the others.
pub async fn retest_all(cx: &Context, only: Option<&ProjectId>) -> Result<()> {
    for project in cx.store.read(projects::list)?.iter().filter(|project| only.is_none_or(|id| *id == project.id)) {
        if let Err(error) = retest_project(cx, project).await {
            tracing::warn!(project = project.name, ?error, "could not see whether the base has moved");
        }
    }
    Ok(())
}

/// Fetches the base if the project has kept tests. Returns the tickets whose test is now queued or running.
pub async fn retest_project(cx: &Context, project: &Project) -> Result<Vec<TicketId>> {
    let (mut tips, mut queued) = (BTreeMap::new(), Vec::new());
    for sweep in cx.store.read(|db| sweeps::with_kept_test(db, &project.id))? {
        let branch = sweep.delivery.branch.as_ref().unwrap_or(&project.base_branch);
        if !tips.contains_key(branch) {
            let tip = match worktrees::fresh_base(cx, &Project { base_branch: branch.clone(), ..project.clone() }).await
            {
                Ok(base) => Some(base.commit),
                // One ticket's branch may have been deleted, which must not stop the other tickets' tests.
                Err(error) if *branch != project.base_branch => {
                    tracing::warn!(%branch, ?error, "could not see whether a ticket's branch has moved");
                    None
                }
                Err(error) => return Err(error),
            };
            tips.insert(branch.clone(), tip);
        }
        let Some(tip) = tips[branch].clone() else { continue };
        let is_open = cx.store.write(|db| {
            transitions::send(db, &sweep.id, InvestigationEvent::BaseMoved(tip))?;
            Ok(attempts::get(db, &sweep.id)?.state.is_open())
        })?;
        queued.extend(is_open.then_some(sweep.ticket_id));
    }
    Ok(queued)
}
