//! Looks for the tests that fail without the fix and pass with it.

use super::old_tests::Edited;
use super::{Judge, Scope, Stop, list, only, tests_in, unproven};
use crate::evidence::load_failure::{only_fails_to_load, really_fails};
use crate::evidence::reports::{Status, TestResult};
use crate::evidence::run::Run;
use crate::evidence::source_reading::SourceReads;
use crate::model::{Doubt, EvidenceLevel, RunPurpose, WarningKind};
use std::collections::BTreeSet;

impl<'a> Judge<'a> {
    pub(super) fn find_proving_tests(&mut self, with_fix: &'a Run, edited: &Edited<'a>) -> Result<(), Stop> {
        let (base, change) = (self.facts.base, self.facts.change);
        if !change.has_code() {
            return unproven(Doubt::TestsAreWholeChange);
        }
        let mut likely: BTreeSet<_> = with_fix.tests.keys().filter(|id| !base.passes(id)).collect();
        likely.extend(change.test_side().flat_map(|file| tests_in(with_fix, file)).chain(edited.keys().copied()));
        likely.retain(|id| with_fix.passes(id));
        if likely.is_empty() && change.test_side().next().is_none() {
            return unproven(if self.proof.flaky.is_empty() { Doubt::NoTests } else { Doubt::Flaky });
        }
        // Run the likely tests first, which is quick. If they leave a doubt, the whole check decides.
        let scope = self.narrowest(with_fix, &likely);
        if !likely.is_empty() && scope != Scope::All {
            let without = self.run(RunPurpose::TestBase, scope)?;
            let failing = self.failing(with_fix, without);
            if without.defect.is_none()
                && !failing.is_empty()
                && edited.keys().all(|id| without.fails(id))
                && self.confirm(with_fix, without, failing, false)?
            {
                return self.judge_edited(without, edited);
            }
        }
        let without = self.run(RunPurpose::TestBase, Scope::All)?;
        for (id, test) in without.failures() {
            if self.without_fix.iter().any(|earlier| earlier.passes(id)) {
                self.note_flaky(id, &test.message);
            }
        }
        self.judge_edited(without, edited)?;
        let failing = self.failing(with_fix, without);
        if without.defect.is_none() && !failing.is_empty() {
            return if self.confirm(with_fix, without, failing, true)? { Ok(()) } else { unproven(Doubt::Flaky) };
        }
        self.explain(with_fix, without, &likely)
    }

    fn narrowest(&self, with_fix: &Run, ids: &BTreeSet<&String>) -> Scope {
        let files: Option<BTreeSet<_>> = ids.iter().map(|id| with_fix.tests[*id].file.clone()).collect();
        let is_chosen_by_hook = ids.iter().all(|id| !with_fix.tests[*id].runner.is_empty());
        match files {
            Some(files) if self.facts.has_test_command => Scope::Files(files.into_iter().collect()),
            _ if is_chosen_by_hook => only(with_fix, ids.iter().copied()),
            _ if self.facts.has_test_command => super::files_scope(self.facts.change),
            _ => Scope::All,
        }
    }

    /// The tests that pass with the fix, and whose failure without it would count.
    fn failing(&self, with_fix: &'a Run, without: &'a Run) -> BTreeSet<&'a String> {
        let reads = SourceReads::find(self.facts.change);
        let neighbours = self.facts.change.test_side().flat_map(|file| tests_in(with_fix, file));
        let neighbours: Vec<_> = neighbours.map(|id| &with_fix.tests[id]).collect();
        let counts = |(id, test): &(&String, &TestResult)| {
            with_fix.passes(id)
                && !self.is_flaky(id)
                && really_fails(test, self.facts.change)
                && !reads.taints(test, &neighbours)
        };
        without.failures().filter(counts).map(|(id, _)| id).collect()
    }

    /// Runs `failing` once more with the fix and once more without. The tests that give the same results again are
    /// recorded as fixed. Returns whether there are any.
    fn confirm(
        &mut self,
        with_fix: &'a Run,
        without: &'a Run,
        failing: BTreeSet<&'a String>,
        whole: bool,
    ) -> Result<bool, Stop> {
        let scope = if whole { Scope::All } else { self.narrowest(with_fix, &failing) };
        let with_again = self.run(RunPurpose::TestFix, scope.clone())?;
        let unsteady: Vec<_> = failing.iter().filter(|id| with_again.fails(id)).collect();
        if !unsteady.is_empty() {
            // A test that fails alone every time needs the others to run before it, and is not flaky.
            let third = if whole { with_fix } else { self.run(RunPurpose::TestFix, scope.clone())? };
            for id in unsteady.into_iter().filter(|id| third.passes(id)) {
                self.note_flaky(id, &with_again.tests[*id].message);
            }
        }
        if with_again.defect.is_some() || !failing.iter().any(|id| with_again.passes(id)) {
            return Ok(false);
        }
        let without_again = self.run(RunPurpose::TestBase, scope)?;
        for id in failing.into_iter().filter(|id| with_again.passes(id) && without_again.defect.is_none()) {
            let message = &without.tests[id].message;
            match without_again.tests.get(id) {
                Some(test) if really_fails(test, self.facts.change) => list(&mut self.proof.fixed, id, message),
                Some(test) if test.status == Status::Passed => self.note_flaky(id, message),
                Some(_) | None => {}
            }
        }
        Ok(!self.proof.fixed.is_empty())
    }

    /// Judges the tests that the fix edited. An edited test is valid if its new form needs the fix to pass, and
    /// weakened if it doesn't.
    fn judge_edited(&mut self, without: &Run, edited: &Edited) -> Result<(), Stop> {
        let mut doubt = None;
        for (id, old_form_ran) in edited {
            if without.fails(id) {
                self.warn(WarningKind::ExpectationChanged, id);
            } else if *old_form_ran {
                self.warn(WarningKind::TestWeakened, id);
                doubt = if without.passes(id) {
                    Some(Doubt::TestWeakened)
                } else {
                    doubt.or(Some(Doubt::TestsDontLoadOnBase))
                };
            } else {
                doubt = doubt.or(Some(if without.passes(id) {
                    Doubt::OldTestsDontRun
                } else {
                    Doubt::TestsDontLoadOnBase
                }));
            }
        }
        doubt.map_or(Ok(()), unproven)
    }

    /// Says why no test proves the fix, unless one that no runner reports does.
    fn explain(&mut self, with_fix: &'a Run, without: &'a Run, likely: &BTreeSet<&String>) -> Result<(), Stop> {
        let (base, change) = (self.facts.base, self.facts.change);
        let differing: Vec<_> = without.failures().filter(|(id, _)| with_fix.passes(id)).collect();
        if without.is_failed_setup() {
            return unproven(Doubt::CouldNotRun);
        }
        let does_not_load = only_fails_to_load(&without.record.output, &with_fix.record.output);
        if let Some(defect) = without.defect.filter(|_| !does_not_load) {
            return Err(Stop::Doubt(EvidenceLevel::ChecksPass, Doubt::BadReport, Some(defect.message())));
        }
        if differing.iter().any(|(id, test)| really_fails(test, change) && !self.is_flaky(id)) {
            return unproven(Doubt::TestReadsSource);
        }
        // A test that failed on the base, but now passes on the same code, doesn't pass because of the fix.
        let touched: BTreeSet<_> = change.test_side().flat_map(|file| tests_in(base, file)).collect();
        let is_isolated =
            change.test_side().all(|file| !file.configures_runner && !tests_in(with_fix, file).is_empty());
        for (id, test) in base.failures().filter(|(id, _)| is_isolated && without.passes(id) && !touched.contains(id)) {
            self.note_flaky(id, &test.message);
        }
        for (id, test) in differing.iter().filter(|(id, _)| self.facts.known_flaky.contains(*id)) {
            self.note_flaky(id, &test.message);
        }
        if self.proof.flaky.iter().any(|test| !base.passes(&test.id)) {
            return unproven(Doubt::Flaky);
        }
        if !differing.is_empty() || likely.iter().any(|id| !without.passes(id)) {
            return unproven(Doubt::TestsDontLoadOnBase);
        }
        if without.fails_outside_tests
            && !base.fails_outside_tests
            && with_fix.passing().all(|(id, _)| without.passes(id))
        {
            self.proof.coarse = true;
            return self.confirm_coarsely(with_fix, without, Scope::All);
        }
        unproven(Doubt::TestsPassOnBase)
    }
}
