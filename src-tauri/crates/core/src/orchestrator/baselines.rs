//! Runs a project's checks on a base commit, and stores the results.

use crate::error::Result;
use crate::evidence::{Baseline, problem};
use crate::job::{MeasureBase, SetUpBase};
use crate::model::{CommandRun, CommitId};
use crate::store::baselines;
use crate::store::project_checks::{self, LastRun};
use crate::workers::Jobs;

impl Jobs<'_> {
    /// Returns the results of the checks on a base commit. None if the project has no checks.
    pub async fn baseline(&self, commit: &CommitId) -> Result<Option<Baseline>> {
        if self.project.settings.commands.check.is_none() {
            return Ok(None);
        }
        // Tickets that start together wait for the first one's run. That one may be waiting for a slot on a worker, so a
        // step that already has a slot must not wait.
        let _turn = if self.has_job()? { None } else { Some(self.local_context().take_turn("baseline").await?) };
        match self.cx.store.read(|db| baselines::get(db, self.project, commit))? {
            Some(known) => Ok(Some(known)),
            None => Ok(Some(
                self.measure(MeasureBase { commit: commit.clone(), is_fresh: false, is_untrusted: false }).await?.0,
            )),
        }
    }

    /// Runs the setup on a base commit without any cache, then runs the checks. Returns each command that ran.
    pub async fn try_base(&self, commit: &CommitId) -> Result<Vec<CommandRun>> {
        // The user is probably fixing something, so the stored results for this base may be out of date.
        self.cx.store.write(|db| baselines::forget(db, self.project, commit))?;

        if self.project.settings.commands.check.is_none() {
            return Ok(Vec::from_iter(self.run(SetUpBase { commit: commit.clone() }).await?.map(|run| run.record)));
        }
        let (baseline, setup) =
            self.measure(MeasureBase { commit: commit.clone(), is_fresh: true, is_untrusted: false }).await?;
        Ok(setup.into_iter().chain([baseline.run.record]).collect())
    }

    async fn measure(&self, task: MeasureBase) -> Result<(Baseline, Option<CommandRun>)> {
        let commit = &task.commit.clone();
        let (baseline, setup) = self.run(task).await?;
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
