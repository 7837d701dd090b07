//! Checks whether the fix makes anything fail that did not fail on the base.

use super::{Judge, Scope, Stop, failed, list, only, unproven};
use crate::evidence::reports::{Defect, Status, TestResult};
use crate::evidence::run::Run;
use crate::model::{Doubt, EvidenceLevel, RunPurpose, RunResult};
use std::collections::HashSet;

/// How many more tries a test that is known to be flaky gets, after two failures.
const FLAKY_TRIES: usize = 2;

impl<'a> Judge<'a> {
    /// Checks that the fix breaks no test. Returns the run of the check that counts as the fix's result.
    pub(super) fn rule_out_regressions(&mut self, first: &'a Run) -> Result<&'a Run, Stop> {
        self.require_reports(first)?;
        let mut base = self.facts.base;
        let has_new_failure = |base: &Run, run: &Run| {
            run.defect.is_some()
                || (run.fails_outside_tests && !base.fails_outside_tests)
                || !newly_failing(base, run).is_empty()
        };
        if !has_new_failure(base, first) {
            self.count(base, first);
            return Ok(first);
        }
        // Run the whole check again. A test that fails only after another test would pass alone, and seem flaky.
        let second = self.run(RunPurpose::CheckFix, Scope::All)?;
        if self.facts.base_is_old && has_new_failure(base, second) {
            base = self.run(RunPurpose::CheckBase, Scope::All)?;
        }
        let is_complete = |run: &Run| run.defect.is_none() && (!run.fails_outside_tests || base.fails_outside_tests);
        let (with_fix, other) =
            if is_complete(second) || !is_complete(first) { (second, first) } else { (first, second) };
        self.count(base, with_fix);
        let mut unsure = Vec::new();
        for (id, test) in newly_failing(base, other).into_iter().filter(|(id, _)| with_fix.passes(id)) {
            self.note_flaky(id, &test.message);
        }
        for (id, test) in newly_failing(base, with_fix) {
            if other.passes(id) {
                self.note_flaky(id, &test.message);
            } else if self.facts.known_flaky.contains(id) {
                self.note_flaky(id, &test.message);
                unsure.push(id);
            } else {
                list(&mut self.proof.broken, id, &test.message);
            }
        }
        if let Some(defect) = with_fix.defect {
            return Err(Stop::Doubt(EvidenceLevel::ChecksFail, Doubt::BadReport, Some(defect.message())));
        }
        if !self.proof.broken.is_empty() || !is_complete(with_fix) {
            return failed(Doubt::FixFails);
        }
        for _ in 0..FLAKY_TRIES {
            if !unsure.is_empty() {
                let again = self.run(RunPurpose::CheckFix, only(with_fix, unsure.iter().copied()))?;
                unsure.retain(|id| !again.passes(id));
            }
        }
        if unsure.is_empty() { Ok(with_fix) } else { unproven(Doubt::Flaky) }
    }

    /// Stops where the base and the fix can't be compared at all.
    fn require_reports(&self, with_fix: &Run) -> Result<(), Stop> {
        let base = self.facts.base;
        let level =
            if with_fix.result() == RunResult::Passed { EvidenceLevel::ChecksPass } else { EvidenceLevel::Unchecked };
        match (base.defect, with_fix.defect) {
            (Some(defect), _) | (_, Some(defect @ (Defect::TooLarge | Defect::TooDeep))) => {
                Err(Stop::Doubt(level, Doubt::BadReport, Some(defect.message())))
            }
            _ if base.result() == RunResult::CouldNotRun => Err(Stop::Doubt(level, Doubt::CouldNotRun, None)),
            // Whatever fails with the fix may have been hidden on the base by what stopped it there.
            _ if base.tests.is_empty() && base.fails_outside_tests && level == EvidenceLevel::Unchecked => {
                failed(Doubt::BaseFails)
            }
            _ => Ok(()),
        }
    }

    /// A failure outside any test can't be compared with the base's, and may be a new one.
    pub(super) fn require_known_results(&self, with_fix: &Run) -> Result<(), Stop> {
        if with_fix.fails_outside_tests { failed(Doubt::BaseFails) } else { Ok(()) }
    }

    fn count(&mut self, base: &Run, with_fix: &Run) {
        let still_passing = base.passing().filter(|(id, _)| with_fix.passes(id)).count();
        self.proof.still_passing = still_passing.try_into().unwrap_or(u32::MAX);
        let new: HashSet<_> = newly_failing(base, with_fix).into_iter().map(|(id, _)| id).collect();
        for (id, test) in with_fix.failures().filter(|(id, _)| !new.contains(id)) {
            list(&mut self.proof.already_failing, id, &test.message);
        }
    }
}

/// The failing tests of `run` that did not fail on the base, alone or with their whole file.
fn newly_failing<'a>(base: &Run, run: &'a Run) -> Vec<(&'a String, &'a TestResult)> {
    let unloaded = base.tests.values().filter(|test| test.status == Status::NotLoaded && test.name.is_empty());
    let unloaded: HashSet<_> = unloaded.map(|test| (&test.file, &test.group)).collect();
    let is_new = |id: &str, test: &TestResult| match base.status(id) {
        Some(status) => !status.is_failure(),
        None => !unloaded.contains(&(&test.file, &test.group)),
    };
    run.failures().filter(|(id, test)| is_new(id, test)).collect()
}
