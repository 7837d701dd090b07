//! Runs a project's own commands through `evidence`, and stores their results for a base.

use crate::context::Context;
use crate::error::{Error, ErrorCode, Result};
use crate::evidence::{self, Baseline, Fault, Job, Run};
use crate::message::msg;
use crate::model::{Activity, CommandRun, Doubt, Project};
use crate::store::baselines;
use crate::store::project_checks::{self, LastRun};
use tokio_util::sync::CancellationToken;

pub struct Runner<'a> {
    pub cx: &'a Context,
    pub project: &'a Project,
    pub on_activity: &'a (dyn Fn(Activity) + Send + Sync),
    pub cancel: &'a CancellationToken,
}

impl Runner<'_> {
    pub fn job(&self) -> Job<'_> {
        Job { host: &self.cx.host, project: self.project, on_activity: self.on_activity, cancel: self.cancel }
    }

    /// Returns the results of the checks on a base commit. None if the project has no checks.
    pub async fn baseline(&self, commit: &str) -> Result<Option<Baseline>> {
        if self.project.settings.commands.check.is_none() {
            return Ok(None);
        }
        // Tickets that start together wait for the first one's run.
        let _turn = self.job().take_turn("baseline").await?;
        match self.cx.store.read(|db| baselines::get(db, self.project, commit))? {
            Some(known) => Ok(Some(known)),
            None => Ok(Some(self.measure(commit).await?.0)),
        }
    }

    /// Runs the setup on a base commit without any cache, then runs the checks. Returns each command that ran.
    pub async fn try_base(&self, commit: &str) -> Result<Vec<CommandRun>> {
        // The user is probably fixing something, so the stored results for this base may be out of date.
        self.cx.store.write(|db| baselines::forget(db, self.project, commit))?;
        evidence::setups::retire_all(&self.cx.host, &self.project.id);
        if self.project.settings.commands.check.is_none() {
            return Ok(Vec::from_iter(evidence::set_up_base(self.job(), commit).await?.map(|run| run.record)));
        }
        let (baseline, setup) = self.measure(commit).await?;
        Ok(setup.into_iter().chain([baseline.run.record]).collect())
    }

    async fn measure(&self, commit: &str) -> Result<(Baseline, Option<CommandRun>)> {
        let (baseline, setup) = evidence::measure_base(self.job(), commit).await?;
        let (commands, tests) = (self.project.settings.commands.clone(), baseline.run.record.tests);
        self.cx.store.write(|db| {
            project_checks::set_last_run(
                db,
                self.project,
                LastRun { commands, tests, problem: problem(&baseline.run) },
            )?;
            if baseline.is_worth_keeping() { baselines::set(db, self.project, commit, &baseline) } else { Ok(()) }
        })?;
        Ok((baseline, setup))
    }
}

/// Why no fix can be proven on a base that gave this run.
pub fn problem(base: &Run) -> Option<Error> {
    let CommandRun { result, output, .. } = &base.record;
    let last_line = output.lines().rfind(|line| !line.trim().is_empty());
    let outcome = match last_line {
        Some(line) => {
            msg!("run-outcome-with-output", result = result.message(), output = format!("{:.300}", line.trim()))
        }
        None => msg!("run-outcome", result = result.message()),
    };
    let try_it = msg!("base-commands-fail-hint");
    if let Some(Fault::HostRefused(host)) = &base.fault {
        return Some(Error::new(
            ErrorCode::HostRefused,
            msg!("base-host-refused", host),
            msg!("base-host-refused-hint", host),
        ));
    }
    if let Some(fault) =
        base.fault.as_ref().filter(|fault| base.is_failed_setup() && fault.doubt() == Doubt::MachineFault)
    {
        let message = fault.message().followed_by(&msg!("base-setup-ended", outcome));
        return Some(Error::new(ErrorCode::MachineFault, message, msg!("machine-fault-hint")));
    }
    if base.is_failed_setup() {
        return Some(Error::new(ErrorCode::SetupFailed, msg!("base-setup-ended", outcome), try_it));
    }
    let message = match (&base.fault, base.defect) {
        (Some(fault), _) => fault.doubt().message().followed_by(&fault.message()),
        _ if base.runs_no_test() => msg!("base-runs-no-test", outcome),
        (None, Some(defect)) => defect.message(),
        (None, None) if base.fails_outside_tests => msg!("doubt-base-fails"),
        (None, None) => return None,
    };
    Some(Error::new(ErrorCode::ChecksFailed, message, try_it))
}
