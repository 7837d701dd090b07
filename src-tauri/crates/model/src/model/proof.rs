//! What the evidence says test by test.

use crate::message::{Message, msg};
use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Proof {
    /// The command left no report, so it counts as the one test.
    pub coarse: bool,
    /// The tests that fail without the fix and pass with it. Each message is from a run without the fix.
    pub fixed: Vec<NamedTest>,
    /// The tests that fail with the fix, and did not fail on the base.
    pub broken: Vec<NamedTest>,
    /// The tests that fail on the base and with the fix.
    pub already_failing: Vec<NamedTest>,
    /// The tests that gave different results on the same code.
    pub flaky: Vec<NamedTest>,
    /// How many tests passed on the base and pass with the fix.
    pub still_passing: u32,
    pub warnings: Vec<Warning>,
}

impl Proof {
    /// As in "Fixes 2 tests. 1,412 still pass. 3 already failed."
    pub fn headline(&self) -> Message {
        let [fixed, broken, failing, flaky] =
            [&self.fixed, &self.broken, &self.already_failing, &self.flaky].map(Vec::len);
        let passing = self.still_passing as usize;
        let sentences = [
            (fixed > 0).then(|| msg!("proof-fixed", count = fixed, number = grouped(fixed))),
            (broken > 0).then(|| msg!("proof-broken", count = broken, number = grouped(broken))),
            Some(msg!("proof-still-passing", count = passing, number = grouped(passing))),
            (failing > 0).then(|| msg!("proof-already-failing", count = failing, number = grouped(failing))),
            (flaky > 0).then(|| msg!("proof-flaky", count = flaky, number = grouped(flaky))),
        ];
        Message::sentences(sentences.into_iter().flatten())
    }

    /// The lists that have a test in them, each with its title.
    pub fn lists(&self) -> impl Iterator<Item = (&'static str, &[NamedTest])> {
        let lists = [
            ("Broken", &self.broken),
            ("Fixed", &self.fixed),
            ("Flaky", &self.flaky),
            ("Already failing", &self.already_failing),
        ];
        lists.into_iter().filter(|(_, tests)| !tests.is_empty()).map(|(title, tests)| (title, tests.as_slice()))
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct NamedTest {
    pub id: String,
    /// What the runner printed when the test failed. Only the first tests of a long list have it.
    pub message: String,
}

/// Something that the reviewer should look at, whatever the level.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Warning {
    pub kind: WarningKind,
    /// The test, the literal or the file that it is about.
    pub subject: String,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum WarningKind {
    ExpectationChanged,
    TestWeakened,
    TestRemoved,
    LiteralInCondition,
    CodeDetectsTests,
    RunnerConfigChanged,
    CiChanged,
    ChallengerTestFails,
}

impl Warning {
    pub fn new(kind: WarningKind, subject: impl Into<String>) -> Self {
        let subject = subject.into();
        let message = match kind {
            WarningKind::ExpectationChanged => format!("The fix changes what this test expects: {subject}"),
            WarningKind::TestWeakened => format!("The old form of this test fails with the fix: {subject}"),
            WarningKind::TestRemoved => format!("This test no longer runs: {subject}"),
            WarningKind::LiteralInCondition => format!("A new condition uses a value from the new test: {subject}"),
            WarningKind::CodeDetectsTests => format!("New code asks whether it runs under a test: {subject}"),
            WarningKind::RunnerConfigChanged => format!("The fix changes how the tests are run: {subject}"),
            WarningKind::ChallengerTestFails => format!("The challenger's test fails with the fix: {subject}"),
            WarningKind::CiChanged => format!("The fix changes the CI configuration: {subject}"),
        };
        Self { kind, subject, message }
    }
}

/// A proof with only the ids of its tests, for scripts.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct ProofSummary {
    pub fixed: Vec<String>,
    pub broken: Vec<String>,
    pub already_failing: Vec<String>,
    pub flaky: Vec<String>,
    pub warnings: Vec<Warning>,
}

impl From<&Proof> for ProofSummary {
    fn from(proof: &Proof) -> Self {
        let ids = |tests: &[NamedTest]| tests.iter().map(|test| test.id.clone()).collect();
        Self {
            fixed: ids(&proof.fixed),
            broken: ids(&proof.broken),
            already_failing: ids(&proof.already_failing),
            flaky: ids(&proof.flaky),
            warnings: proof.warnings.clone(),
        }
    }
}

/// The tests that one run reported.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct TestCounts {
    pub passed: u32,
    pub failed: u32,
    pub skipped: u32,
}

impl TestCounts {
    /// As in "1,412 tests found, 3 fail".
    pub fn message(self) -> Message {
        let [found, failed, skipped] =
            [self.passed + self.failed + self.skipped, self.failed, self.skipped].map(|count| count as usize);
        let counts = [
            Some(msg!("tests-found", count = found, number = grouped(found))),
            (failed > 0).then(|| msg!("tests-failing", count = failed, number = grouped(failed))),
            (skipped > 0).then(|| msg!("tests-skipped", count = skipped, number = grouped(skipped))),
        ];
        msg!("list", names = Vec::from_iter(counts.into_iter().flatten()))
    }
}

/// Writes a number with the language's separator between thousands.
fn grouped(number: usize) -> Message {
    match (number / 1000, number % 1000) {
        (0, units) => Message::verbatim(units.to_string()),
        (thousands, units) => {
            msg!("number-with-thousands", thousands = grouped(thousands), units = format!("{units:03}"))
        }
    }
}
