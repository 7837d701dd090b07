//! The rules for a command that writes no test report, and so counts as a single test.
//!
//! Its failure without the fix could have any cause. So a proof also needs a control run: right after the checkout
//! failed with the new tests, it must pass without them.

use super::{Judge, Scope, Stop, failed, list, unproven};
use crate::evidence::change::Change;
use crate::evidence::change::paths;
use crate::evidence::load_failure::only_fails_to_load;
use crate::evidence::run::Run;
use crate::evidence::source_reading::SourceReads;
use crate::model::RunResult::{CouldNotRun, Failed, Passed, TimedOut};
use crate::model::{ChangeKind, Doubt, EvidenceLevel, RunPurpose, WarningKind};

/// How many of the last lines of the command's output are used as its failure message.
const LAST_LINES: usize = 40;

impl<'a> Judge<'a> {
    pub(super) fn prove_coarsely(&mut self, with_fix: &'a Run) -> Result<(), Stop> {
        self.proof.coarse = true;
        let (base, change) = (self.facts.base, self.facts.change);
        let command = &base.record.command;
        match (base.result(), with_fix.result()) {
            (Passed, Passed) => {}
            (Passed, _) if self.run(RunPurpose::CheckFix, Scope::All)?.result() == Passed => {
                self.note_flaky(command, &message(with_fix));
                return unproven(Doubt::Flaky);
            }
            (Passed, _) => {
                list(&mut self.proof.broken, command, &message(with_fix));
                return failed(Doubt::FixFails);
            }
            (Failed, Passed) => return unproven(Doubt::BaseFails),
            (CouldNotRun | TimedOut, Passed) => return unproven(Doubt::CouldNotRun),
            (_, Failed) => {
                list(&mut self.proof.already_failing, command, &message(with_fix));
                return failed(Doubt::BaseFails);
            }
            (_, CouldNotRun | TimedOut) => return Err(Stop::Doubt(EvidenceLevel::Unchecked, Doubt::CouldNotRun, None)),
        }
        for file in change.test_side().filter(|file| file.kind == ChangeKind::Deleted) {
            self.warn(WarningKind::TestRemoved, &file.path);
        }
        if !change.has_code() {
            return unproven(Doubt::TestsAreWholeChange);
        }
        let edited = self.try_old_command()?;
        if change.test_files().is_empty() {
            return unproven(Doubt::NoTests);
        }
        let scope = if self.facts.has_test_command { files_scope(self.facts.change) } else { Scope::All };
        let without = self.run(RunPurpose::TestBase, scope.clone())?;
        match edited {
            Some(file) if without.result() == Passed => {
                self.warn(WarningKind::TestWeakened, file);
                return unproven(Doubt::TestWeakened);
            }
            Some(file) => self.warn(WarningKind::ExpectationChanged, file),
            None => {}
        }
        self.confirm_coarsely(with_fix, without, scope)
    }

    /// Runs the check with the base's tests against the fix. Returns the one edited file, if its old form fails.
    fn try_old_command(&mut self) -> Result<Option<&'a str>, Stop> {
        let change = self.facts.change;
        let touched: Vec<_> =
            change.test_side().filter(|it| it.kind != ChangeKind::Added || it.configures_runner).collect();
        if touched.is_empty() {
            return Ok(None);
        }
        let old = self.run(RunPurpose::OldTests, Scope::All)?;
        if old.result() == Passed {
            return Ok(None);
        }
        if touched.iter().any(|file| file.kind == ChangeKind::Deleted || file.configures_runner) {
            list(&mut self.proof.broken, &self.facts.base.record.command, &message(old));
            return failed(Doubt::TestSwitchedOff);
        }
        // With several files, one could fail without the fix while another has been emptied.
        if change.test_side().count() > 1 {
            touched.iter().for_each(|file| self.warn(WarningKind::TestWeakened, &file.path));
            return unproven(Doubt::TestWeakened);
        }
        Ok(Some(&touched[0].path))
    }

    /// Confirms the proof with more runs, after the first run without the fix.
    pub(super) fn confirm_coarsely(&mut self, with_fix: &Run, without: &Run, scope: Scope) -> Result<(), Stop> {
        let require_failure = |run: &Run, passing: &Run, if_it_passes| match run.result() {
            Passed => unproven(if_it_passes),
            _ if run.is_failed_setup() => unproven(Doubt::CouldNotRun),
            Failed if !only_fails_to_load(&run.record.output, &passing.record.output) => Ok(()),
            Failed | CouldNotRun | TimedOut => unproven(Doubt::TestsDontLoadOnBase),
        };
        require_failure(without, with_fix, Doubt::TestsPassOnBase)?;
        if SourceReads::find(self.facts.change).any() {
            return unproven(Doubt::TestReadsSource);
        }
        let with_again = self.run(RunPurpose::TestFix, scope.clone())?;
        if with_again.result() != Passed {
            return unproven(if scope == Scope::All { Doubt::Flaky } else { Doubt::TestsFailWithFix });
        }
        require_failure(self.run(RunPurpose::TestBase, scope)?, with_again, Doubt::Flaky)?;
        if self.run(RunPurpose::Control, Scope::All)?.fails_outside_tests {
            return unproven(Doubt::ControlFails);
        }
        list(&mut self.proof.fixed, &self.facts.base.record.command, &message(without));
        Ok(())
    }
}

/// The files for the project's test command: those that the agent named, or else the changed tests.
pub fn files_scope(change: &Change) -> Scope {
    let runnable = change.test_side().filter(|file| file.kind != ChangeKind::Deleted && !file.configures_runner);
    let (named, others): (Vec<_>, Vec<_>) =
        runnable.map(|file| file.path.clone()).partition(|it| change.named.contains(it));
    let files =
        if named.is_empty() { others.into_iter().filter(|path| paths::is_source(path)).collect() } else { named };
    if files.is_empty() { Scope::All } else { Scope::Files(files) }
}

/// The failure of a command that counts as one test.
pub fn message(run: &Run) -> String {
    let lines: Vec<_> = run.record.output.lines().collect();
    format!("{:.4000}", lines[lines.len().saturating_sub(LAST_LINES)..].join("\n").trim())
}
