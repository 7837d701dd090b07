//! Removes from the workers the jobs that are collected, cancelled or abandoned. A worker that can't be reached is
//! tried again later, which is how a cancel arrives once the link returns.

use super::kubernetes::Cluster;
use super::ssh;
use crate::context::Context;
use crate::error::{ErrorCode, Result};
use crate::follower::Follower;
use crate::lock::RoleLock;
use crate::model::{Project, ProjectId, SshAccess, Worker, WorkerAccess};
use crate::store::{jobs, workers};
use futures_util::future::join_all;
use orchai_runner::worker::protocol::Call;
use std::collections::HashMap;
use std::time::{Duration, Instant};
use tokio::time::{sleep, timeout};

/// The folder in the data folder for packs on their way to a worker or back.
pub const PACKS: &str = "packs";

const RETRY: Duration = Duration::from_secs(15);
const BRIEF: Duration = Duration::from_secs(10);

/// Cleans up after every change, forever. It doesn't need the engine's lock.
pub async fn clean_up_forever(cx: Context) {
    remove_old_packs(&cx);
    let mut failed_at = HashMap::new();
    while let Err(error) = follow(&cx, &mut failed_at).await {
        tracing::warn!(?error, "could not read which jobs to remove");
        sleep(RETRY).await;
    }
}

async fn follow(cx: &Context, failed_at: &mut HashMap<String, Instant>) -> Result<()> {
    let mut follower = Follower::new(&cx.store)?;
    loop {
        failed_at.retain(|_, time| time.elapsed() < RETRY);
        let failed = clean_up_each(cx, |worker| !failed_at.contains_key(&worker.name)).await?;
        failed_at.extend(failed.into_iter().map(|worker| (worker, Instant::now())));
        // A lease ends with no event.
        timeout(if failed_at.is_empty() { 4 * RETRY } else { RETRY }, follower.changed()).await.unwrap_or(Ok(()))?;
    }
}

/// Cleans up once, for a few seconds at most. What is left is for the next engine.
pub async fn clean_up_briefly(cx: &Context) {
    if let Ok(Err(error)) = timeout(BRIEF, clean_up_each(cx, |_| true)).await {
        tracing::warn!(?error, "could not read which jobs to remove");
    }
}

/// Returns the names of the workers on which it failed.
async fn clean_up_each(cx: &Context, is_due: impl Fn(&Worker) -> bool) -> Result<Vec<String>> {
    let all = cx.store.read(workers::list)?;
    if all.is_empty() {
        return Ok(Vec::new());
    }
    release_abandoned(cx)?;
    let try_one = |worker: Worker| async move {
        let error = remove_released(cx, &worker).await.err()?;
        tracing::warn!(worker = worker.name, ?error, "jobs are left on a worker for now");
        Some(worker.name)
    };
    Ok(join_all(all.into_iter().filter(is_due).map(try_one)).await.into_iter().flatten().collect())
}

/// Removes from one worker the jobs that nothing waits for.
pub async fn clean_up(cx: &Context, worker: &Worker) -> Result<()> {
    release_abandoned(cx)?;
    remove_released(cx, worker).await
}

fn release_abandoned(cx: &Context) -> Result<()> {
    if cx.store.read(|db| jobs::abandoned(db, false))?.is_empty() {
        return Ok(());
    }
    let has_engine = RoleLock::Engine.is_held(&cx.host)?;
    cx.store.write(|db| jobs::abandoned(db, has_engine)?.iter().try_for_each(|id| jobs::release(db, id)))
}

async fn remove_released(cx: &Context, worker: &Worker) -> Result<()> {
    let released = cx.store.read(jobs::released)?;
    let ids: Vec<_> = released.iter().filter(|job| job.worker == worker.name).map(|job| &job.id).collect();
    match &worker.access {
        WorkerAccess::Kubernetes(access) => {
            for ids in ids.chunks(20) {
                Cluster { host: &cx.host, worker: &worker.name, access }.delete(ids).await?;
                cx.store.write(|db| ids.iter().try_for_each(|id| jobs::delete(db, id)))?;
            }
        }
        WorkerAccess::Ssh(access) => {
            for id in ids {
                call(cx, &worker.name, access, &Call::Remove { id: id.clone() }).await?;
                cx.store.write(|db| jobs::delete(db, id))?;
            }
        }
    }
    Ok(())
}

/// Removes a deleted project's jobs and cache from its workers. One that is away deletes the cache after a month.
pub async fn forget_deleted(cx: &Context, project: &Project) {
    let forget = |name: String| async move {
        let worker = cx.store.read(|db| workers::get(db, &name))?;
        clean_up(cx, &worker).await?;
        forget_projects(cx, &worker, vec![project.id.clone()]).await
    };
    let _ = timeout(BRIEF, join_all(project.settings.workers.iter().cloned().map(forget))).await;
}

/// Deletes what a worker keeps of these projects. The volume that pods share is left to its owner.
pub async fn forget_projects(cx: &Context, worker: &Worker, projects: Vec<ProjectId>) -> Result<()> {
    match &worker.access {
        WorkerAccess::Ssh(access) => call(cx, &worker.name, access, &Call::Forget { projects }).await,
        WorkerAccess::Kubernetes(_) => Ok(()),
    }
}

async fn call(cx: &Context, worker: &str, access: &SshAccess, call: &Call) -> Result<()> {
    let mut may_retry = true;
    loop {
        let mut link = ssh::connect(&cx.host, worker, access).await?;
        let answer = link.call::<()>(call).await;
        ssh::put_back(access, link);
        // An idle link may have dropped since its last use.
        if !(std::mem::take(&mut may_retry) && answer.as_ref().is_err_and(|error| error.code == ErrorCode::Unreachable))
        {
            return answer;
        }
    }
}

/// Deletes the packs that a killed engine has left.
fn remove_old_packs(cx: &Context) {
    for pack in std::fs::read_dir(cx.host.data_dir.join(PACKS)).into_iter().flatten().flatten() {
        let age = pack.metadata().and_then(|found| found.modified()).ok().and_then(|time| time.elapsed().ok());
        if age > Some(Duration::from_secs(24 * 60 * 60)) {
            let _ = std::fs::remove_file(pack.path());
        }
    }
}
