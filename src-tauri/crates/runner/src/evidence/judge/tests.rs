//! Gives random results to the judge, and checks each verdict against the runs that it was given.

use super::*;
use crate::evidence::reports::{Defect, Status};
use crate::evidence::run::Fault;
use crate::evidence::runners::Collected;
use crate::model::{CommandRun, RunResult};

const TESTS: [(&str, &str); 3] = [("tests/old.py", "a"), ("tests/old.py", "b"), ("tests/new.py", "c")];

/// Mostly what an honest fix would give, so that many histories reach the last rules.
fn random_run(random: &mut fastrand::Rng, purpose: RunPurpose, has_report: bool) -> Run {
    let mut found = Collected { has_report, ..Collected::default() };
    let has_new_test = !matches!(purpose, RunPurpose::CheckBase | RunPurpose::OldTests | RunPurpose::Control);
    for (file, name) in TESTS.into_iter().filter(|(_, name)| has_report && (has_new_test || *name != "c")) {
        let usual = if name == "c" && purpose == RunPurpose::TestBase { Status::Failed } else { Status::Passed };
        let unusual =
            [Some(Status::Passed), Some(Status::Failed), Some(Status::NotLoaded), Some(Status::Skipped), None];
        if let Some(status) = if random.u8(..8) == 0 { random.choice(unusual).unwrap() } else { Some(usual) } {
            let test = TestResult {
                file: Some(file.into()),
                runner: "python".into(),
                ..TestResult::new(file, "::", name, status)
            };
            found.tests.insert(test.id.clone(), test);
        }
    }
    found.defect = (has_report && random.u8(..30) == 0).then_some(Defect::Truncated);
    let fails = (!has_report && purpose == RunPurpose::TestBase) != (random.u8(..12) == 0);
    let result = if random.u8(..40) == 0 {
        RunResult::TimedOut
    } else if fails {
        RunResult::Failed
    } else {
        RunResult::Passed
    };
    let (command, output) = (String::new(), String::new());
    Run::new(CommandRun { purpose, command, result, exit_code: None, output, duration_ms: 0, tests: None }, found)
}

#[test]
fn a_proof_always_rests_on_what_was_seen_and_every_history_ends() {
    let mut random = fastrand::Rng::with_seed(12);
    let files = [("shop.py", "1", "2"), ("tests/new.py", "", "c"), ("tests/old.py", "a b", "a b 2")];
    let changes = [Change::of_texts(&files[..2]), Change::of_texts(&files)];
    let mut levels = Vec::new();
    for round in 0..6000 {
        let has_report = round % 3 > 0;
        let base = random_run(&mut random, RunPurpose::CheckBase, has_report);
        let known_flaky = BTreeSet::from_iter((round % 7 == 0).then(|| "tests/new.py::c".to_owned()));
        let facts = Facts {
            base: &base,
            base_is_old: false,
            change: &changes[round % 2],
            known_flaky: &known_flaky,
            has_test_command: round % 5 == 0,
        };
        let mut runs = Vec::new();
        let verdict = loop {
            match judge(&facts, &runs) {
                Judgement::Run(purpose, _) => runs.push(random_run(&mut random, purpose, has_report)),
                Judgement::Done(verdict) => break verdict,
            }
            assert!(runs.len() <= 14, "{runs:#?}");
        };
        let of = |wanted: &'static [RunPurpose]| runs.iter().filter(|run| wanted.contains(&run.record.purpose));
        let with_fix = || of(&[RunPurpose::CheckFix, RunPurpose::TestFix]);
        let has_fault = runs.iter().chain([&base]).any(|run| run.fault == Some(Fault::Timeout));
        assert!(!has_fault || verdict.level == EvidenceLevel::Unchecked, "{verdict:?}");
        assert_eq!(verdict.doubt.is_none(), verdict.level == EvidenceLevel::Proven);
        levels.push(verdict.level);
        let Some(proof) = verdict.proof.filter(|_| verdict.level == EvidenceLevel::Proven) else { continue };

        assert!(!proof.fixed.is_empty() && proof.broken.is_empty());
        if proof.coarse {
            assert!(with_fix().filter(|run| !run.fails_outside_tests).count() >= 2);
            assert!(of(&[RunPurpose::TestBase]).filter(|run| run.result() == RunResult::Failed).count() >= 2);
            assert!(
                runs.last().is_some_and(|run| run.record.purpose == RunPurpose::Control && !run.fails_outside_tests)
            );
        }
        for NamedTest { id, .. } in proof.fixed.iter().filter(|_| !proof.coarse) {
            assert!(with_fix().filter(|run| run.passes(id)).count() >= 2 && !known_flaky.contains(id), "{runs:#?}");
            assert!(of(&[RunPurpose::TestBase]).filter(|run| run.status(id) == Some(Status::Failed)).count() >= 2);
            assert!(!of(&[RunPurpose::TestBase]).any(|run| run.passes(id)), "{runs:#?}");
        }
        for (id, _) in base.passing() {
            assert!(with_fix().chain(of(&[RunPurpose::OldTests])).any(|run| run.passes(id)), "{id} {runs:#?}");
        }
    }
    for level in [EvidenceLevel::Proven, EvidenceLevel::ChecksPass, EvidenceLevel::ChecksFail, EvidenceLevel::Unchecked]
    {
        assert!(levels.iter().filter(|found| **found == level).count() > 100, "{level}");
    }
}
