//! Runs one of a project's commands, and distinguishes a full disk from a failure of the command.

use super::run::{Fault, Run};
use super::runners::Collected;
use crate::error::{Error, Result};
use crate::host::Host;
use crate::lock::Lock;
use crate::message::{Message, msg};
use crate::model::{Activity, CommandRun, Project, RunPurpose, RunResult, ShellCommand};
use crate::process::platform::free_space;
use crate::process::{self, OnActivity, SandboxPolicy, ShellExtras};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use tokio_util::sync::CancellationToken;

const TICK: Duration = Duration::from_millis(100);
/// With less free space than this, any failure is blamed on the disk.
const NO_ROOM: u64 = 256 << 10;
/// With more free space than this, a "disk full" message must be about another disk.
const LITTLE_ROOM: u64 = 2 << 30;

/// The machine and the project that a job runs for, and how it is watched and stopped.
#[derive(Clone, Copy)]
pub struct JobContext<'a> {
    pub host: &'a Arc<Host>,
    pub project: &'a Project,
    /// On a worker, the folder that has the project's copied files. Elsewhere they come from the user's checkout.
    pub sent_files: Option<&'a Path>,
    pub on_activity: OnActivity<'a>,
    pub cancel: &'a CancellationToken,
}

/// A command that has ended, before its reports are read.
pub(super) struct Ended {
    record: CommandRun,
    least_room: u64,
    /// The last host that the project's limited network refused it.
    refused_host: Option<String>,
}

impl JobContext<'_> {
    pub fn note(&self, text: Message) {
        (self.on_activity)(Activity::Note { text });
    }

    /// Waits until no other ticket of the project is doing `what`.
    pub async fn take_turn(&self, what: &str) -> Result<Lock> {
        let name = format!("{what}-{}", self.project.id);
        self.cancel.run_until_cancelled(Lock::exclusive(self.host, &name)).await.ok_or_else(Error::cancelled)?
    }

    /// Runs a command line, and calls `on_tick` regularly while it runs.
    pub(super) async fn shell(
        &self,
        purpose: RunPurpose,
        (command, extras): (&ShellCommand, ShellExtras<'_>),
        sandbox_policy: &SandboxPolicy,
        mut on_tick: impl FnMut(),
    ) -> Result<Ended> {
        self.note(msg!("run-started", purpose = purpose.message(), command = command.line));
        let refused = Mutex::new(None);
        let on_activity = |activity: Activity| {
            if let (Activity::HostRefused { host }, Ok(mut refused)) = (&activity, refused.lock()) {
                *refused = Some(host.clone());
            }
            (self.on_activity)(activity);
        };
        let running = process::shell_with(self.host, command, extras, sandbox_policy, &on_activity, self.cancel);
        let mut running = std::pin::pin!(running);
        // A tool that runs out of space often deletes what it wrote, so check the free space during the run.
        let mut least_room = u64::MAX;
        let outcome = loop {
            let ended = tokio::time::timeout(TICK, &mut running).await;
            let folders = [&self.host.data_dir, &sandbox_policy.workspace.path];
            least_room = folders.into_iter().filter_map(|folder| free_space(folder)).fold(least_room, u64::min);
            on_tick();
            if let Ok(outcome) = ended {
                break outcome?;
            }
        };
        let process::ShellOutcome { line, result, exit_code, output, duration_ms } = outcome;
        let record = CommandRun { purpose, command: line, result, exit_code, output, duration_ms, tests: None };
        let refused_host = refused.lock().ok().and_then(|mut host| host.take());
        Ok(Ended { record, least_room, refused_host })
    }

    /// Turns an ended command into a run. Fails if the disk was full, which pauses the queue.
    pub(super) fn conclude(&self, Ended { record, least_room, refused_host }: Ended, found: Collected) -> Result<Run> {
        let mut run = Run::new(record, found);
        // A test may ask for a host and be refused. A build that can't download says nothing about the code.
        let is_base_stopped =
            run.record.purpose == RunPurpose::CheckBase && run.fails_outside_tests && run.tests.is_empty();
        if let Some(host) = refused_host.filter(|_| run.is_failed_setup() || is_base_stopped) {
            run.fault = Some(Fault::HostRefused(host));
        }
        let CommandRun { purpose, result, tests, .. } = &run.record;
        self.note(msg!("run-ended", purpose = purpose.message(), result = result.message()));
        tests.inspect(|counts| self.note(msg!("test-counts", counts = counts.message())));
        let room_needed = if run.fault == Some(Fault::DiskFull) { LITTLE_ROOM } else { NO_ROOM };
        if *result != RunResult::Passed && least_room < room_needed {
            return Err(Error::disk_full(msg!("action-run-commands")));
        }
        Ok(run)
    }
}
