//! Runs a project's own commands through `evidence`, and remembers what they showed of a base.

use crate::context::Context;
use crate::error::{Error, ErrorCode, Result};
use crate::evidence::{self, Baseline, Fault, Job, Run};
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

    /// How the checks do on a base commit. None if the project has none.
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

    /// Sets a base commit up from nothing, and runs the checks there. Returns each command that ran.
    pub async fn try_base(&self, commit: &str) -> Result<Vec<CommandRun>> {
        // The user is likely fixing something, so what was known of this base may no longer hold.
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
    let last_words = last_line.map_or_else(|| ".".to_owned(), |line| format!(": {:.300}", line.trim()));
    let try_it = "Run `orchai project try` to see its output, and correct the commands in the project's settings.";
    if let Some(Fault::HostRefused(host)) = &base.fault {
        return Some(Error::new(
            ErrorCode::HostRefused,
            format!("The project's commands failed on the base after its network limit refused {host}."),
            format!("If the project needs that host, run `orchai project allow {host}`."),
        ));
    }
    if let Some(fault) =
        base.fault.as_ref().filter(|fault| base.is_failed_setup() && fault.doubt() == Doubt::MachineFault)
    {
        let message = format!("{fault} The setup command {result}{last_words}");
        return Some(Error::new(
            ErrorCode::MachineFault,
            message,
            "See to the machine, then run `orchai project try`.",
        ));
    }
    if base.is_failed_setup() {
        return Some(Error::new(ErrorCode::SetupFailed, format!("The setup command {result}{last_words}"), try_it));
    }
    let message = match (&base.fault, base.defect) {
        (Some(fault), _) => format!("{} {fault}", fault.doubt()),
        _ if base.runs_no_test() => format!("No test can run on the base. The check command {result}{last_words}"),
        (None, Some(defect)) => defect.to_string(),
        (None, None) if base.fails_outside_tests => "The checks already fail on the base, without the fix.".to_owned(),
        (None, None) => return None,
    };
    Some(Error::new(ErrorCode::ChecksFailed, message, try_it))
}
