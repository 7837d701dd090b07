//! A job's own process on a worker. It runs to its end or to its deadline, whether or not the engine is there.

use super::cache::Cache;
use super::folder::{BEGAN, CANCEL, FILES, JobFolder, LOG, REQUEST, RESULT, RESULT_PACK};
use super::log::JobLog;
use super::protocol::{ATTACHMENTS, CODE_PACK, COPIED, JobResult, Request};
use crate::error::{Error, ErrorCode, Result};
use crate::evidence::JobContext;
use crate::git::{Repository, remove_tree};
use crate::host::Host;
use crate::job::{AnyTask, Session};
use crate::message::msg;
use crate::process::{OnActivity, tool, try_sandbox_early};
use serde_json::Value;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio_util::sync::CancellationToken;

pub const ARGUMENT: &str = "--run-job";

const TICK: Duration = Duration::from_millis(200);
/// How long a job that was told to stop may take to clean up.
const GRACE: Duration = Duration::from_secs(60);

pub async fn run(host: &Arc<Host>, folder: &JobFolder) -> Result<()> {
    folder.mark(BEGAN)?;
    let request: Request = folder.read(REQUEST)?;
    let path = folder.path.join(LOG);
    let log = JobLog::create(&path).map_err(|cause| Error::io(msg!("action-write", path), cause))?;
    let (cancel, began, deadline) =
        (CancellationToken::new(), Instant::now(), Duration::from_secs(request.deadline_secs));
    let stop = async {
        while !folder.has(CANCEL) && folder.path.exists() && began.elapsed() < deadline {
            tokio::time::sleep(TICK).await;
        }
        cancel.cancel();
        tokio::time::sleep(GRACE).await;
    };
    let on_activity = |activity| log.push(&activity);
    let mut output = tokio::select! {
        output = tool::cancellable(cancel.clone(), perform(host, folder, request, &on_activity, &cancel)) => output,
        () = stop => Err(Error::cancelled()),
    };
    if cancel.is_cancelled() && !folder.has(CANCEL) {
        let deadline = humantime::format_duration(deadline).to_string();
        output = Err(Error::new(ErrorCode::Timeout, msg!("job-deadline", deadline), msg!("job-deadline-hint")));
    }
    log.finish();
    // The copied files may be secrets. If they can't be deleted now, they go with the folder.
    let _ = remove_tree(&folder.path.join(FILES)).await;
    let pack_size = folder.path.join(RESULT_PACK).metadata().map_or(0, |found| found.len());
    folder.write(RESULT, &JobResult { output, pack_size })
}

async fn perform(
    host: &Arc<Host>,
    folder: &JobFolder,
    request: Request,
    on_activity: OnActivity<'_>,
    cancel: &CancellationToken,
) -> Result<Value> {
    let files = folder.path.join(FILES);
    let (cache, pack) = (Cache::named(host, &request.cache)?, files.join(CODE_PACK));
    let (received, ()) = tokio::join!(cache.receive(&request, &pack), try_sandbox_early(host, &request.settings));
    let (project, _in_use) = received?;
    let (mut task, copied) = (request.task, files.join(COPIED));
    if let AnyTask::RunAgent(agent) = &mut task {
        agent.move_attachments(&files.join(ATTACHMENTS));
    }
    let sent = task.commits();
    let mut session =
        Session::new(JobContext { host, project: &project, sent_files: Some(&copied), on_activity, cancel });
    let performed = task.perform(&mut session).await;
    session.close().await;
    let (output, commit) = performed?;
    if let Some(commit) = commit {
        let (repository, pack) = (Repository::of(host, &project).await?, folder.path.join(RESULT_PACK));
        repository.write_pack((&[commit], None), (&sent, &Default::default()), &pack).await?;
    }
    Ok(output)
}
