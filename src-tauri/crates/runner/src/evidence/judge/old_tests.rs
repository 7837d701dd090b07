//! Runs the tests as the base has them against the fix, when the change could have edited one or switched it off.

use super::{Judge, Scope, Stop, failed, list, only, tests_in};
use crate::evidence::change::paths;
use crate::evidence::reports::Status;
use crate::evidence::run::Run;
use crate::model::{ChangeKind, Doubt, RunPurpose, WarningKind};
use std::collections::{BTreeMap, BTreeSet, HashSet};

/// The tests that pass with the fix only in their new form. The value says whether the old form ran at all.
pub(super) type Edited<'a> = BTreeMap<&'a String, bool>;

impl<'a> Judge<'a> {
    pub(super) fn try_old_tests(&mut self, with_fix: &'a Run) -> Result<Edited<'a>, Stop> {
        let (base, change) = (self.facts.base, self.facts.change);
        let is_off = |id: &str| !with_fix.passes(id) && !with_fix.fails(id);
        let mut wanted: BTreeSet<_> = base.passing().map(|(id, _)| id).filter(|id| is_off(id)).collect();
        for file in change.test_side() {
            let tests_of_file = tests_in(base, file);
            let is_new_test = !paths::is_source(&file.path) || !tests_in(with_fix, file).is_empty();
            if file.configures_runner || (tests_of_file.is_empty() && !(file.kind == ChangeKind::Added && is_new_test))
            {
                // A helper, a fixture or a setting may affect any test.
                wanted.extend(base.tests.keys());
            } else if file.kind != ChangeKind::Added {
                wanted.extend(tests_of_file);
            }
        }
        wanted.retain(|id| base.passes(id) && !with_fix.fails(id) && !self.is_flaky(id));
        let mut edited = Edited::new();
        if wanted.is_empty() {
            return Ok(edited);
        }

        // With no code side, the old tests on the fix are the base itself.
        let mut old =
            if change.has_code() { self.run(RunPurpose::OldTests, only(base, wanted.iter().copied()))? } else { base };
        let mut suspects: Vec<_> = wanted.iter().copied().filter(|id| !old.passes(id)).collect();
        if !suspects.is_empty() {
            old = self.run(RunPurpose::OldTests, Scope::All)?;
            suspects.retain(|id| !old.passes(id));
        }
        // Some ids contain a random value or a time. So each new id in a file can replace one that is gone from that
        // file.
        let mut replacements: BTreeMap<_, usize> = BTreeMap::new();
        for (_, test) in old.passing().filter(|(id, test)| !base.tests.contains_key(*id) && !test.name.is_empty()) {
            *replacements.entry((&test.file, &test.group)).or_default() += 1;
        }
        // A test that has moved to another file or module keeps its name.
        let new_names = with_fix.passing().filter(|(id, _)| !base.tests.contains_key(*id));
        let moved: HashSet<_> = new_names.map(|(_, test)| test.short_name()).collect();

        for id in wanted.iter().filter(|id| is_off(id) && old.passes(id)) {
            if with_fix.status(id).is_some() || !moved.contains(base.tests[*id].short_name()) {
                self.warn(WarningKind::TestRemoved, id);
            }
        }
        for id in suspects {
            let test = &base.tests[id];
            let replaced = replacements.get_mut(&(&test.file, &test.group)).filter(|left| **left > 0);
            if let Some(left) = replaced.filter(|_| old.status(id).is_none()) {
                *left -= 1;
            } else if !is_off(id) {
                edited.insert(id, old.status(id) == Some(Status::Failed));
            } else if let Some(failure) = old.tests.get(id).filter(|test| test.status.is_failure()) {
                list(&mut self.proof.broken, id, &failure.message);
            } else {
                list(
                    &mut self.proof.broken,
                    id,
                    "It passed on the base. With the fix it does not run, even in its old form.",
                );
            }
        }
        if self.proof.broken.is_empty() { Ok(edited) } else { failed(Doubt::TestSwitchedOff) }
    }
}
