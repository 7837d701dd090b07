//! `orchai run`

use crate::exit::Exit;
use crate::live::Live;
use crate::session::Session;
use crate::{output, poll, queue};
use orchai_core::model::Pause;
use orchai_core::{Engine, Result, Scope};

#[derive(clap::Args)]
pub struct Arguments {
    /// Continue polling and working until stopped
    #[arg(long)]
    watch: bool,
    /// How many tickets and agents run at once [default: from the settings]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(orchai_core::model::MOST_AT_ONCE)))]
    jobs: Option<u32>,
}

pub async fn run(session: &Session, Arguments { watch, jobs }: Arguments) -> Result<Exit> {
    let api = &session.api;
    let project = session.options.project.as_ref().map(|_| session.project()).transpose()?;
    if api.get_queue_status()?.engine_running {
        output::progress(
            "Another Orchai is working through the queue, with its own limits. This one takes over when it exits.",
        );
    }
    let mut live = Live::start(session, None, watch)?;
    // The engine starts first: tickets that are already queued don't wait for a slow tracker.
    let engine = Engine::with_limits(api, if watch { Scope::Everything } else { Scope::Queue }, jobs, jobs);
    let polling = async {
        let polls = api.poll_trackers(project.as_ref().map(|project| &project.id)).await?;
        polls.iter().for_each(|report| output::progress(&poll::describe(report)));
        api.poll_pull_requests(None).await.unwrap_or_else(|error| output::error(&error));
        Ok(polls)
    };
    let (polls, finished) = match live.during(polling).await {
        Ok(Some(polls)) => (polls, live.work_until(engine, || Ok(!watch && !api.has_work()?)).await?),
        cut_short => {
            engine.shutdown().await;
            (cut_short?.unwrap_or_default(), false)
        }
    };

    let status = api.get_queue_status()?;
    session.print(&status, queue::describe);
    Ok(if watch {
        Exit::Done
    } else if polls.iter().any(|poll| poll.error.is_some()) {
        Exit::Failed
    } else if status.pauses.iter().any(Pause::needs_resuming)
        || !finished
        || (status.pending_count + status.unlisted_pending > 0 && !status.pauses.is_empty())
    {
        Exit::Waiting
    } else {
        Exit::Done
    })
}
