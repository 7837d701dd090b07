//! Decides what the runs of a project's commands show about a fix, and which run is needed next.
//!
//! `proven` needs all of: the checks pass on the base alone and with the fix; the new tests pass twice with the fix;
//! without it they fail twice, for a reason other than not loading.

use super::load_failure::only_fails_to_load;
use crate::model::{ChangeKind, ChangedFile, CommandRun, Doubt, EvidenceLevel, RunPurpose, RunResult};
use std::path::Path;

/// The runs so far, by purpose. A failed set-up stands in for the run that it prevented.
#[derive(Debug, Default)]
pub struct Observations {
    pub check_base: Vec<CommandRun>,
    pub check_fix: Vec<CommandRun>,
    pub test_fix: Vec<CommandRun>,
    pub test_base: Vec<CommandRun>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Judgement {
    Run(RunPurpose),
    Settled(EvidenceLevel, Option<Doubt>),
}

/// `tests` is what [`tests_to_try`] gave. Without a command for chosen files, the check command runs the new tests.
pub fn judge(seen: &Observations, tests: Result<&[String], Doubt>, has_test_command: bool) -> Judgement {
    match prove(seen, tests, has_test_command) {
        Ok(()) => Judgement::Settled(EvidenceLevel::Proven, None),
        Err(judgement) => judgement,
    }
}

fn prove(seen: &Observations, tests: Result<&[String], Doubt>, has_test_command: bool) -> Result<(), Judgement> {
    use EvidenceLevel::{ChecksFail, ChecksPass, Unchecked};
    use RunResult::{CouldNotRun, Failed, Passed, TimedOut};
    let settle = |level, doubt| Err(Judgement::Settled(level, Some(doubt)));

    let base = nth(&seen.check_base, 0, RunPurpose::CheckBase)?;
    let fix = nth(&seen.check_fix, 0, RunPurpose::CheckFix)?;
    match (result(base), result(fix)) {
        (Passed, Passed) => {}
        (Passed, Failed) if result(nth(&seen.check_fix, 1, RunPurpose::CheckFix)?) == Passed => {
            return settle(ChecksFail, Doubt::Flaky);
        }
        (Passed, Failed | CouldNotRun) => return settle(ChecksFail, Doubt::FixFails),
        (Passed, TimedOut) => return settle(ChecksFail, Doubt::Timeout),
        (Failed, Passed) => return settle(ChecksPass, Doubt::BaseFails),
        (TimedOut, Passed) => return settle(ChecksPass, Doubt::Timeout),
        (CouldNotRun, Passed) => return settle(ChecksPass, Doubt::CouldNotRun),
        (Failed | TimedOut | CouldNotRun, Failed) => return settle(ChecksFail, Doubt::BaseFails),
        (Failed | TimedOut | CouldNotRun, TimedOut) => return settle(Unchecked, Doubt::Timeout),
        (Failed | TimedOut | CouldNotRun, CouldNotRun) => return settle(Unchecked, Doubt::CouldNotRun),
    }
    if let Err(doubt) = tests {
        return settle(ChecksPass, doubt);
    }

    let with_fix = if has_test_command { nth(&seen.test_fix, 0, RunPurpose::TestFix)? } else { fix };
    match twice(with_fix, || nth(&seen.test_fix, usize::from(has_test_command), RunPurpose::TestFix))? {
        Passed => {}
        Failed => return settle(ChecksPass, Doubt::TestsFailWithFix),
        TimedOut => return settle(ChecksPass, Doubt::Timeout),
        CouldNotRun => return settle(ChecksPass, Doubt::CouldNotRun),
    }

    let without_fix = nth(&seen.test_base, 0, RunPurpose::TestBase)?;
    match twice(without_fix, || nth(&seen.test_base, 1, RunPurpose::TestBase))? {
        Passed => settle(ChecksPass, Doubt::TestsPassOnBase),
        TimedOut => settle(ChecksPass, Doubt::Timeout),
        CouldNotRun if without_fix.purpose == RunPurpose::Setup => settle(ChecksPass, Doubt::CouldNotRun),
        CouldNotRun => settle(ChecksPass, Doubt::TestsDontLoadOnBase),
        Failed if only_fails_to_load(&without_fix.output, &with_fix.output) => {
            settle(ChecksPass, Doubt::TestsDontLoadOnBase)
        }
        Failed => Ok(()),
    }
}

fn nth(runs: &[CommandRun], index: usize, purpose: RunPurpose) -> Result<&CommandRun, Judgement> {
    runs.get(index).ok_or(Judgement::Run(purpose))
}

fn result(run: &CommandRun) -> RunResult {
    if run.purpose == RunPurpose::Setup && run.result == RunResult::Failed {
        RunResult::CouldNotRun
    } else {
        run.result
    }
}

/// A pass or a failure counts only when a second run agrees.
fn twice<'a>(
    first: &CommandRun,
    second: impl FnOnce() -> Result<&'a CommandRun, Judgement>,
) -> Result<RunResult, Judgement> {
    let first = result(first);
    if matches!(first, RunResult::TimedOut | RunResult::CouldNotRun) {
        return Ok(first);
    }
    match result(second()?) {
        second if second == first || second == RunResult::TimedOut => Ok(second),
        _ => Err(Judgement::Settled(EvidenceLevel::ChecksPass, Some(Doubt::Flaky))),
    }
}

/// The files of the change that the developer named as tests, or why they can't prove anything.
///
/// Agents name a file as `./a`, by its absolute path, by its folder or with a test in it, as in `a.py::test_total`.
pub fn tests_to_try(named: &[String], changes: &[ChangedFile], worktree: &Path) -> Result<Vec<String>, Doubt> {
    let named: Vec<_> =
        named.iter().filter_map(|name| name.trim().split("::").next()).filter(|name| !name.is_empty()).collect();
    let is_named =
        |file: &&ChangedFile| named.iter().any(|name| worktree.join(&file.path).starts_with(worktree.join(name)));
    let tests: Vec<_> = changes
        .iter()
        .filter(|file| file.kind != ChangeKind::Deleted)
        .filter(is_named)
        .map(|file| file.path.clone())
        .collect();
    if tests.is_empty() {
        Err(Doubt::NoTests)
    } else if changes.iter().all(|file| is_named(&file)) {
        Err(Doubt::TestsAreWholeChange)
    } else {
        Ok(tests)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RESULTS: [RunResult; 4] = [RunResult::Passed, RunResult::Failed, RunResult::TimedOut, RunResult::CouldNotRun];

    /// Answers each run that is asked for with every result in turn, and collects the histories that end as proven.
    fn proofs(
        history: &mut Vec<(RunPurpose, RunResult)>,
        has_test_command: bool,
        found: &mut Vec<Vec<(RunPurpose, RunResult)>>,
    ) {
        let runs = |wanted| {
            let of_purpose = history.iter().filter(|(purpose, _)| *purpose == wanted);
            of_purpose
                .map(|&(purpose, result)| CommandRun {
                    purpose,
                    result,
                    command: String::new(),
                    exit_code: None,
                    output: String::new(),
                    duration_ms: 0,
                    tests: None,
                })
                .collect()
        };
        let seen = Observations {
            check_base: runs(RunPurpose::CheckBase),
            check_fix: runs(RunPurpose::CheckFix),
            test_fix: runs(RunPurpose::TestFix),
            test_base: runs(RunPurpose::TestBase),
        };
        match judge(&seen, Ok(&["test".to_owned()]), has_test_command) {
            Judgement::Settled(EvidenceLevel::Proven, _) => found.push(history.clone()),
            Judgement::Settled(_, doubt) => assert!(doubt.is_some(), "{history:?} gives no reason"),
            Judgement::Run(purpose) => {
                for result in RESULTS {
                    history.push((purpose, result));
                    proofs(history, has_test_command, found);
                    history.pop();
                }
            }
        }
    }

    #[test]
    fn of_all_possible_histories_one_is_proven_and_every_other_says_why_not() {
        use RunPurpose::*;
        use RunResult::*;
        for (has_test_command, test_fix_runs) in [(true, 2), (false, 1)] {
            let mut found = Vec::new();
            proofs(&mut Vec::new(), has_test_command, &mut found);
            let proof = [
                vec![(CheckBase, Passed), (CheckFix, Passed)],
                vec![(TestFix, Passed); test_fix_runs],
                vec![(TestBase, Failed); 2],
            ];
            assert_eq!(found, [proof.concat()]);
        }
    }
}
