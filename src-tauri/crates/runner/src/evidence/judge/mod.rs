//! Decides what the runs so far show about a fix, and which run is needed next. Nothing here does I/O.
//!
//! [`judge`] starts from the beginning each time, and reads the runs in the order in which it asked for them. So the
//! rules read as one procedure, which stops at the first run that has not been made yet.
//!
//! A proof needs a test that ran and failed without the fix, and passed with it, twice each. If there is any doubt,
//! there is no proof.

mod coarse;
mod old_tests;
mod proving;
mod regressions;
#[cfg(test)]
mod tests;

pub use coarse::{files_scope, message as command_failure};

use super::change::{Change, File, paths};
use super::reports::TestResult;
use super::run::Run;
use crate::message::Message;
use crate::model::{Doubt, EvidenceLevel, NamedTest, Proof, RunPurpose, Warning, WarningKind};
use std::collections::{BTreeSet, HashSet};

/// How many tests of one list keep their message, and how many get a warning of one kind.
const MOST_MESSAGES: usize = 100;
const MOST_WARNINGS: usize = 10;

pub struct Facts<'a> {
    pub base: &'a Run,
    /// The base was run long enough ago for the machine or the date to have changed a result.
    pub base_is_old: bool,
    pub change: &'a Change,
    pub known_flaky: &'a BTreeSet<String>,
    pub has_test_command: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Scope {
    /// The check command.
    All,
    /// The check command, with its runners asked to run only these.
    Tests(Vec<TestResult>),
    /// The project's test command, on these files.
    Files(Vec<String>),
}

#[derive(Debug, PartialEq)]
pub enum Judgement {
    Run(RunPurpose, Scope),
    Done(Verdict),
}

#[derive(Debug, PartialEq)]
pub struct Verdict {
    pub level: EvidenceLevel,
    pub doubt: Option<Doubt>,
    pub detail: Option<Message>,
    pub proof: Option<Proof>,
}

/// A reason why the procedure stops before it reaches a proof.
enum Stop {
    Run(RunPurpose, Scope),
    Doubt(EvidenceLevel, Doubt, Option<Message>),
}

fn unproven<T>(doubt: Doubt) -> Result<T, Stop> {
    Err(Stop::Doubt(EvidenceLevel::ChecksPass, doubt, None))
}

fn failed<T>(doubt: Doubt) -> Result<T, Stop> {
    Err(Stop::Doubt(EvidenceLevel::ChecksFail, doubt, None))
}

pub fn judge(facts: &Facts, runs: &[Run]) -> Judgement {
    let mut judge = Judge { facts, runs: runs.iter(), without_fix: Vec::new(), proof: Proof::default() };
    let (level, doubt, detail) = match judge.prove() {
        Ok(()) => (EvidenceLevel::Proven, None, None),
        Err(Stop::Doubt(level, doubt, detail)) => (level, Some(doubt), detail),
        Err(Stop::Run(purpose, scope)) => return Judgement::Run(purpose, scope),
    };
    let mut proof = judge.proof;
    proof.warnings.extend(super::warnings::in_text(facts.change));
    Judgement::Done(Verdict { level, doubt, detail, proof: (level != EvidenceLevel::Unchecked).then_some(proof) })
}

struct Judge<'a> {
    facts: &'a Facts<'a>,
    runs: std::slice::Iter<'a, Run>,
    /// The runs read so far that had the new tests but not the fix.
    without_fix: Vec<&'a Run>,
    proof: Proof,
}

impl<'a> Judge<'a> {
    fn prove(&mut self) -> Result<(), Stop> {
        let base = without_fault(self.facts.base)?;
        let with_fix = self.run(RunPurpose::CheckFix, Scope::All)?;
        if [base, with_fix].iter().all(|run| run.tests.is_empty() && run.defect.is_none()) {
            return self.prove_coarsely(with_fix);
        }
        let with_fix = self.rule_out_regressions(with_fix)?;
        let edited = self.try_old_tests(with_fix)?;
        self.require_known_results(with_fix)?;
        self.find_proving_tests(with_fix, &edited)
    }

    /// Returns the next run, or asks for it if it has not been made. An existing run was made with exactly these
    /// arguments.
    fn run(&mut self, purpose: RunPurpose, scope: Scope) -> Result<&'a Run, Stop> {
        let run = without_fault(self.runs.next().ok_or(Stop::Run(purpose, scope))?)?;
        if purpose == RunPurpose::TestBase {
            self.without_fix.push(run);
        }
        Ok(run)
    }

    fn is_flaky(&self, id: &str) -> bool {
        self.facts.known_flaky.contains(id) || self.proof.flaky.iter().any(|test| test.id == id)
    }

    fn note_flaky(&mut self, id: &str, message: &str) {
        if !self.proof.flaky.iter().any(|test| test.id == id) {
            list(&mut self.proof.flaky, id, message);
        }
    }

    fn warn(&mut self, kind: WarningKind, subject: &str) {
        if self.proof.warnings.iter().filter(|warning| warning.kind == kind).count() < MOST_WARNINGS {
            self.proof.warnings.push(Warning::new(kind, subject));
        }
    }
}

fn without_fault(run: &Run) -> Result<&Run, Stop> {
    match &run.fault {
        Some(fault) => Err(Stop::Doubt(EvidenceLevel::Unchecked, fault.doubt(), Some(fault.message()))),
        None => Ok(run),
    }
}

fn list(tests: &mut Vec<NamedTest>, id: &str, message: &str) {
    let message = if tests.len() < MOST_MESSAGES { message.to_owned() } else { String::new() };
    tests.push(NamedTest { id: id.to_owned(), message });
}

/// Selects the tests of `run` that have these ids, and those whose id differs from them only by a number.
fn only<'a>(run: &Run, ids: impl IntoIterator<Item = &'a String>) -> Scope {
    let wanted: HashSet<_> = ids.into_iter().filter_map(|id| Some(&run.tests.get(id)?.id)).collect();
    let chosen: Vec<_> = run.tests.values().filter(|test| wanted.contains(&test.id)).cloned().collect();
    if chosen.len() == run.tests.len() { Scope::All } else { Scope::Tests(chosen) }
}

/// Lists the ids of the tests of `run` that are in `file`. If a runner reports no file, a test is found by its name.
pub(super) fn tests_in<'a>(run: &'a Run, file: &File) -> Vec<&'a String> {
    let texts = [&file.base, &file.fix].into_iter().filter(|_| paths::is_source(&file.path));
    let words: HashSet<_> = texts.flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_')).collect();
    let holds = |test: &TestResult| match &test.file {
        Some(path) => *path == file.path,
        // A test with no group, as CTest's or one in TAP, is not named after anything in its source.
        None => test.id != test.name && words.contains(test.short_name()),
    };
    run.tests.iter().filter(|(_, test)| holds(test)).map(|(id, _)| id).collect()
}
