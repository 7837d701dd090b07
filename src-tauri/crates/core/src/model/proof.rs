//! What the evidence says test by test.

use serde::{Deserialize, Serialize};
use specta::Type;
use std::fmt;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Proof {
    /// The command left no report, so it counts as the one test.
    pub coarse: bool,
    /// They fail without the fix and pass with it. Each message is from a run without the fix.
    pub fixed: Vec<NamedTest>,
    /// They fail with the fix, and did not fail on the base.
    pub broken: Vec<NamedTest>,
    /// They fail on the base and with the fix.
    pub already_failing: Vec<NamedTest>,
    /// They gave different results on the same code.
    pub flaky: Vec<NamedTest>,
    /// How many tests passed on the base and pass with the fix.
    pub still_passing: u32,
    pub warnings: Vec<Warning>,
}

impl Proof {
    /// As in "Fixes 2 tests. 1,412 still pass. 3 already failed."
    pub fn headline(&self) -> String {
        let tests = |count: usize| if count == 1 { "1 test".to_owned() } else { format!("{} tests", grouped(count)) };
        let passing = self.still_passing as usize;
        let sentences = [
            (self.fixed.len(), format!("Fixes {}.", tests(self.fixed.len()))),
            (self.broken.len(), format!("Breaks {}.", tests(self.broken.len()))),
            (1, format!("{} still {}.", grouped(passing), if passing == 1 { "passes" } else { "pass" })),
            (self.already_failing.len(), format!("{} already failed.", grouped(self.already_failing.len()))),
            (self.flaky.len(), format!("{} flaky.", grouped(self.flaky.len()))),
        ];
        sentences.into_iter().filter(|(count, _)| *count > 0).map(|(_, text)| text).collect::<Vec<_>>().join(" ")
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
    /// What the runner said when it failed. Empty far down a long list.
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

/// As in "1,412 tests found, 3 fail".
impl fmt::Display for TestCounts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [found, failed, skipped] =
            [self.passed + self.failed + self.skipped, self.failed, self.skipped].map(|count| count as usize);
        write!(f, "{} {} found", grouped(found), if found == 1 { "test" } else { "tests" })?;
        if failed > 0 {
            write!(f, ", {} {}", grouped(failed), if failed == 1 { "fails" } else { "fail" })?;
        }
        if skipped > 0 {
            write!(f, ", {} skipped", grouped(skipped))?;
        }
        Ok(())
    }
}

fn grouped(number: usize) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}
