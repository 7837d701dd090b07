//! Gathers the evidence about a fix by running the project's own commands. `docs/review.md` explains the rules.
//!
//! Nothing here uses the store. The caller passes in the stored results of the base and the known flaky tests, and
//! stores what comes back.

mod change;
mod checkout;
mod context;
mod draft;
mod flags;
pub mod grading;
mod judge;
mod load_failure;
mod new_tests;
pub mod parts;
mod problem;
mod reports;
mod run;
mod runners;
pub mod search;
pub mod setups;
mod signature;
mod source_reading;
mod tester;
mod warnings;

pub use change::graft::Graft;
pub use change::paths::is_test;
pub use context::JobContext;
pub use draft::Draft;
pub use new_tests::{NewTests, run_new_tests};
pub use problem::problem;
pub use run::{Fault, Run};
pub use runners::run_helper_if_asked;
pub use tester::Tester;

use crate::error::{Error, Result};
use crate::git::{Folder, Repository};
use crate::message::msg;
use crate::model::TestRef;
use crate::model::{
    CommandRun, CommitId, DiffSize, Doubt, Evidence, EvidenceLevel, Generated, RunPurpose, Timestamp, Workspace,
    WorktreeId,
};
use crate::process::{self, SandboxPolicy, ShellExtras};
use change::Change;
use checkout::Checkout;
use judge::{Facts, Judgement, Scope, Verdict};
use serde::{Deserialize, Serialize};
use setups::{Author, Listing, Setup};
use std::collections::BTreeSet;
use std::path::Path;
use tokio::task::spawn_blocking;

/// After this long, a test that fails with a fix is also run on the base again before the fix is blamed.
const BASE_STAYS_FRESH: chrono::TimeDelta = chrono::TimeDelta::hours(1);

/// The results of the checks on a base commit.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Baseline {
    pub run: Run,
    /// What the checks leave behind, which must stay out of a fix when an agent runs them.
    pub generated: Vec<Generated>,
    pub measured_at: Timestamp,
}

impl Baseline {
    /// Whether the result is worth storing: it depends on the commit, and not on a temporary problem of the machine.
    pub fn is_worth_keeping(&self) -> bool {
        self.run.fault.is_none() && self.run.defect.is_none() && !self.run.runs_no_test()
    }
}

pub struct Fix<'a> {
    pub base: &'a CommitId,
    pub base_author: Author,
    pub commit: &'a CommitId,
    /// The tests that the developer named, and the folder that it worked in.
    pub named_tests: &'a [String],
    pub worktree: &'a Path,
}

/// Runs the checks on a base commit. Also returns the setup command's run, if it had to be run and passed.
pub async fn measure_base(job: JobContext<'_>, commit: &str, author: Author) -> Result<(Baseline, Option<CommandRun>)> {
    loop {
        let checkout = Checkout::open(job, commit, author).await?;
        let measured = async {
            let run = checkout.run(RunPurpose::CheckBase, &Scope::All).await?;
            let generated =
                checkout.leftovers(author == Author::User && run.fault.is_none() && !run.runs_no_test()).await?;
            Ok(Baseline { run, generated, measured_at: Timestamp::now() })
        };
        let measured: Result<_> = measured.await;
        let setup = checkout.setup.as_ref().filter(|run| !run.is_failed_setup()).map(|run| run.record.clone());
        // An old setup stops working when the machine changes, as when its Python is upgraded.
        let is_useless = measured.as_ref().is_ok_and(|baseline| baseline.run.runs_no_test());
        let reused = checkout.kept.as_ref().filter(|kept| checkout.setup.is_none() && kept.record.run.is_some());
        let tries_again = reused.filter(|kept| is_useless && !kept.is_new()).inspect(|kept| kept.retire()).is_some();
        checkout.release().await;
        if !tries_again {
            return Ok((measured?, setup));
        }
    }
}

/// Runs the setup and the checks on a commit that contains a fix. Returns the setup's run if it ran, and then the
/// check's.
pub async fn check_commit(job: JobContext<'_>, commit: &str) -> Result<(Option<CommandRun>, Run)> {
    let checkout = Checkout::open(job, commit, Author::Agent).await?;
    let setup = checkout.setup.as_ref().filter(|run| !run.is_failed_setup()).map(|run| run.record.clone());
    let run = checkout.run(RunPurpose::CheckFix, &Scope::All).await;
    checkout.release().await;
    Ok((setup, run?))
}

/// Runs the setup command on a base commit, unless its output is already cached. Returns its run.
pub async fn set_up_base(job: JobContext<'_>, commit: &str) -> Result<Option<Run>> {
    let checkout = Checkout::open(job, commit, Author::User).await?;
    let run = checkout.setup.clone();
    checkout.release().await;
    Ok(run)
}

/// Prepares a worktree whose base is `base` for building. Returns the generated files, or the setup command's failed
/// run.
pub async fn set_up_worktree(
    job: JobContext<'_>,
    base: &str,
    (id, workspace): (&WorktreeId, &Workspace),
) -> Result<Result<Vec<Generated>, Run>> {
    let JobContext { host, project, .. } = job;
    if project.settings.commands.setup.is_none() {
        return Ok(Ok(Vec::new()));
    }
    let failed = |cause| Error::io(msg!("action-prepare-checkout"), cause);
    let folder = setups::worktree_folder(host, &project.id, id);
    setups::detach(&folder).map_err(failed)?;
    if process::overlays_work(host, project).await? {
        let root = workspace.path.clone();
        let listing = spawn_blocking(move || Listing::of(&root)).await?;
        let mut kept = Setup::find(host, project, &listing, Author::User).await?;
        if kept.is_none() {
            if let Some(run) = set_up_base(job, base).await?.filter(Run::is_failed_setup) {
                return Ok(Err(run));
            }
            kept = Setup::find(host, project, &listing, Author::User).await?;
        }
        if let Some(kept) = kept {
            let attached = spawn_blocking(move || kept.attach(&listing.root, &folder).map(|()| kept.record.generated));
            return attached.await?.map(Ok).map_err(failed);
        }
    }
    let sandbox_policy = setups::sandbox_policy_for_worktree(host, project, id, workspace).await?;
    match run_setup(job, sandbox_policy, || ()).await?.filter(Run::is_failed_setup) {
        Some(run) => Ok(Err(run)),
        None => Folder::at(host, workspace.clone()).await?.generated().await.map(Ok),
    }
}

async fn run_setup(job: JobContext<'_>, sandbox_policy: SandboxPolicy, on_tick: impl FnMut()) -> Result<Option<Run>> {
    let Some(command) = &job.project.settings.commands.setup else { return Ok(None) };
    let sandbox_policy = SandboxPolicy { is_setup: true, ..sandbox_policy };
    let ended = job.shell(RunPurpose::Setup, (command, ShellExtras::default()), &sandbox_policy, on_tick).await?;
    job.conclude(ended, Default::default()).map(Some)
}

/// Gathers the evidence about one fix. `baseline` is None for a project with no check command. Also returns how to run
/// the proving tests alone, if that is how they were proven.
pub async fn gather(
    job: JobContext<'_>,
    fix: &Fix<'_>,
    baseline: Option<&Baseline>,
    known_flaky: &BTreeSet<String>,
) -> Result<(Evidence, Vec<TestRef>)> {
    let commands = &job.project.settings.commands;
    let repository = Repository::of(job.host, job.project).await?;
    let changed = repository.changes(fix.base, fix.commit).await?;
    let hints = (fix.named_tests, &[fix.worktree, &job.project.path][..]);
    let change = Change::read(&repository, [fix.base, fix.commit], &changed, commands, hints).await?;

    let (mut runs, mut ran_alone) = (Vec::new(), false);
    let Verdict { level, doubt, detail, proof } = match baseline {
        None => Verdict { level: EvidenceLevel::Unchecked, doubt: Some(Doubt::NoCommand), detail: None, proof: None },
        Some(Baseline { run: base, measured_at, .. }) => {
            let base_is_old = Timestamp::now().0 - measured_at.0 > BASE_STAYS_FRESH;
            let facts =
                Facts { base, base_is_old, change: &change, known_flaky, has_test_command: commands.test.is_some() };
            let mut versions =
                Versions { job, repository: &repository, fix, change: &change, open: Vec::new(), ran_alone };
            let verdict = versions.run_until_judged(&facts, &mut runs).await;
            ran_alone = versions.ran_alone;
            for (_, checkout) in versions.open {
                checkout.release().await;
            }
            verdict?
        }
    };
    let lines = [&commands.setup, &commands.check, &commands.test].into_iter().flatten();
    let flags = flags::flags(&changed, &lines.map(|command| command.line.as_str()).collect::<Vec<_>>());
    let fixed = proof.iter().flat_map(|proof| &proof.fixed).filter(|_| ran_alone);
    let find = |id: &str| runs.iter().find_map(|run| run.tests.get(id)).map(|test| tester::reference(id, test));
    let proving_tests = fixed.filter_map(|test| find(&test.id)).collect();
    let parts = if level == EvidenceLevel::Proven { parts::list(&repository, fix, &change).await? } else { Vec::new() };
    let runs =
        baseline.map(|baseline| baseline.run.record.clone()).into_iter().chain(runs.into_iter().map(|run| run.record));
    let (commit, tests) = (fix.commit.to_owned(), change.test_files());
    let (runs, size) = (runs.collect(), Some(DiffSize::of(&changed)));
    let evidence = Evidence {
        commit,
        level,
        doubt,
        detail,
        tests,
        runs,
        flags,
        proof,
        size,
        parts,
        parts_budget_secs: None,
        worker: None,
    };
    Ok((evidence, proving_tests))
}

#[derive(Clone, Copy, PartialEq)]
enum Version {
    Base,
    Fix,
    WithoutFix,
    OldTests,
}

/// The checkouts of one fix. Each is made when it is first needed.
struct Versions<'a> {
    job: JobContext<'a>,
    repository: &'a Repository,
    fix: &'a Fix<'a>,
    change: &'a Change,
    open: Vec<(Version, Checkout<'a>)>,
    /// The last run without the fix was of chosen tests, and not of the whole check.
    ran_alone: bool,
}

impl Versions<'_> {
    async fn run_until_judged(&mut self, facts: &Facts<'_>, runs: &mut Vec<Run>) -> Result<Verdict> {
        loop {
            match judge::judge(facts, runs) {
                Judgement::Done(verdict) => return Ok(verdict),
                Judgement::Run(purpose, scope) => runs.push(self.run(purpose, &scope).await?),
            }
        }
    }

    async fn run(&mut self, purpose: RunPurpose, scope: &Scope) -> Result<Run> {
        if purpose == RunPurpose::TestBase {
            self.ran_alone = *scope != Scope::All;
        }
        let version = match purpose {
            RunPurpose::Setup | RunPurpose::ChosenTests | RunPurpose::CheckBase => Version::Base,
            RunPurpose::CheckFix | RunPurpose::TestFix => Version::Fix,
            RunPurpose::TestBase | RunPurpose::Control => Version::WithoutFix,
            RunPurpose::OldTests => Version::OldTests,
        };
        // Only the versions with and without the fix are needed again.
        for (_, finished) in self
            .open
            .extract_if(.., |(open, _)| *open != version && matches!(open, Version::Base | Version::OldTests))
            .collect::<Vec<_>>()
        {
            finished.release().await;
        }
        let place = match self.open.iter().position(|(open, _)| *open == version) {
            Some(place) => place,
            None => {
                let author = if version == Version::Base { self.fix.base_author } else { Author::Agent };
                let checkout = Checkout::open(self.job, &self.commit(version).await?, author).await?;
                self.open.push((version, checkout));
                self.open.len() - 1
            }
        };
        let checkout = &mut self.open[place].1;
        if purpose == RunPurpose::Control {
            checkout.switch(self.fix.base).await?;
        }
        checkout.run(purpose, scope).await
    }

    async fn commit(&self, version: Version) -> Result<CommitId> {
        let Fix { base, commit: fix, .. } = *self.fix;
        match version {
            Version::Base => Ok(base.to_owned()),
            Version::Fix => Ok(fix.to_owned()),
            Version::WithoutFix => self.repository.edited_commit(base, fix, &self.change.edits_to_base()).await,
            Version::OldTests => self.repository.edited_commit(fix, base, &self.change.edits_to_fix()).await,
        }
    }
}
