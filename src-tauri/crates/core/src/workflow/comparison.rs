//! Which tests have to be run on which fix, and how the results rank the candidates.

use super::AttemptSnapshot;
use super::policies::candidates::wants_another;
use crate::message::{Message, msg};
use crate::model::{
    Attempt, AttemptState, CandidateScore, CommitId, ComparedTests, Comparison, Evidence, EvidenceLevel, Outcome, Role,
    TestSet, TestTally,
};
use std::cmp::Reverse;

/// A set of tests to run on a fix.
#[derive(Debug, Clone, PartialEq)]
pub struct TestRun {
    pub tests: TestSet,
    pub fix: CommitId,
    /// The tests that this fix's own evidence saw passing.
    pub proven: Vec<String>,
}

/// The runs that the attempt has to make now: the challenger's tests on its own fix, and then, once no candidate is
/// left to wait for, every candidate's proving tests on the others.
pub fn missing_test_runs(snapshot: &AttemptSnapshot) -> Vec<TestRun> {
    let is_comparing = snapshot.is_chosen()
        && snapshot.attempt.facts.group.as_ref().is_some_and(|group| !group.is_decided)
        && !snapshot.rivals().any(|rival| rival.state.is_open())
        && !wants_another(snapshot);
    let own = &snapshot.attempt;
    let mut runs = Vec::new();
    for (author, tests) in test_sets(snapshot).filter(|(author, _)| is_comparing || author.is_none()) {
        for (attempt, evidence) in contenders(snapshot).filter(|(it, _)| is_comparing || it.id == own.id) {
            let proven = evidence.proof.iter().flat_map(|proof| &proof.fixed).map(|test| test.id.clone()).collect();
            let run = TestRun { tests: tests.clone(), fix: evidence.commit.clone(), proven };
            // An attempt runs the challenger's tests itself, even if a rival has the same fix, so that it acts on them.
            let is_known = match author.is_none() && attempt.id == own.id {
                true => own.test_result(&tests, &run.fix).is_some(),
                false => author == Some(attempt.number) || snapshot.test_result(&tests, &run.fix).is_some(),
            };
            // The project's commands did not run for an unchecked fix, and would not now.
            if !is_known && !runs.contains(&run) && evidence.level != EvidenceLevel::Unchecked {
                runs.push(run);
            }
        }
    }
    runs
}

/// The attempt and its rivals, if they have a checked fix, each with its evidence.
pub(super) fn contenders(snapshot: &AttemptSnapshot) -> impl Iterator<Item = (&Attempt, &Evidence)> {
    let ready = snapshot.rivals().filter(|rival| rival.state == AttemptState::Done(Outcome::FixReady));
    let own = snapshot.evidence().map(|evidence| (&snapshot.attempt, evidence));
    own.into_iter().chain(ready.filter_map(|rival| Some((rival, rival.evidence.as_ref()?))))
}

/// Each proven candidate's tests with that candidate's number, in order, and then the challenger's.
fn test_sets(snapshot: &AttemptSnapshot) -> impl Iterator<Item = (Option<u32>, TestSet)> {
    let facts = &snapshot.attempt.facts;
    let of_attempt = |(attempt, evidence): (&Attempt, &Evidence)| {
        Some((Some(attempt.number), evidence.proving_tests(&facts.group.as_ref()?.fork, &attempt.facts.proving_tests)?))
    };
    let mut sets: Vec<_> = contenders(snapshot).filter_map(of_attempt).collect();
    sets.sort_by_key(|(number, _)| *number);
    let challengers = facts.challenge.as_ref().and_then(|challenge| challenge.tests.clone());
    sets.into_iter().chain(challengers.map(|tests| (None, tests)))
}

/// Ranks the candidates: by evidence, then by the tests that they pass, then by fewer warnings, then by smaller size.
pub(super) fn compare(snapshot: &AttemptSnapshot) -> Comparison {
    let sets: Vec<_> = test_sets(snapshot).collect();
    let mut candidates: Vec<_> = contenders(snapshot).map(|contender| score(snapshot, contender, &sets)).collect();
    candidates.sort_by_key(|it| (rank_of(it.evidence), Reverse(it.passed), it.warnings, it.lines, it.number));
    let total = sets.iter().map(|(_, set)| set.tests.len()).sum();
    Comparison {
        message: why_first_wins(&candidates, total),
        test_sets: sets.iter().map(|(number, set)| ComparedTests { of_attempt: *number, tests: set.ids() }).collect(),
        candidates,
    }
}

fn score(
    snapshot: &AttemptSnapshot,
    (attempt, evidence): (&Attempt, &Evidence),
    sets: &[(Option<u32>, TestSet)],
) -> CandidateScore {
    let tally = |(author, set): &(Option<u32>, TestSet)| {
        let count = set.tests.len() as u32;
        match snapshot.test_result(set, &evidence.commit) {
            _ if *author == Some(attempt.number) => TestTally { passed: count, ..TestTally::default() },
            Some(result) => result.tally,
            None => TestTally { not_run: count, ..TestTally::default() },
        }
    };
    let results: Vec<_> = sets.iter().map(tally).collect();
    let developer = attempt.facts.fallback_developer.as_ref();
    CandidateScore {
        attempt_id: attempt.id.clone(),
        number: attempt.number,
        agent: developer.unwrap_or_else(|| snapshot.agent_for(attempt, Role::Developer)).short_name(),
        commit: evidence.commit.clone(),
        evidence: evidence.level,
        passed: results.iter().map(|tally| tally.passed).sum(),
        results,
        warnings: evidence.warnings().len() as u32,
        lines: evidence.size.map_or(0, |size| size.additions + size.deletions),
    }
}

fn rank_of(level: EvidenceLevel) -> u8 {
    match level {
        EvidenceLevel::Proven => 0,
        EvidenceLevel::ChecksPass => 1,
        EvidenceLevel::Unchecked => 2,
        EvidenceLevel::ChecksFail => 3,
    }
}

/// Names the first rule that separates the winner from the runner-up.
fn why_first_wins(ranked: &[CandidateScore], total: usize) -> Message {
    let Some(first @ CandidateScore { number, .. }) = ranked.first() else { return Message::sentences([]) };
    let why = match ranked.get(1) {
        None => msg!("winner-only-fix", number),
        Some(second) if first.evidence != second.evidence => match first.evidence {
            EvidenceLevel::Proven => msg!("winner-only-proven", number),
            _ => msg!("winner-best-evidence", number),
        },
        Some(second) if first.passed != second.passed => {
            msg!("winner-most-tests", number, passed = first.passed, total, next = second.passed)
        }
        Some(second) if first.warnings != second.warnings => msg!("winner-fewest-warnings", number),
        Some(second) if first.lines != second.lines => msg!("winner-smallest", number),
        Some(_) => msg!("winner-first", number),
    };
    let caveat = (first.evidence != EvidenceLevel::Proven).then(|| msg!("no-candidate-proven"));
    Message::sentences(caveat.into_iter().chain([why]))
}
