//! The candidates' grid, the challenger's result and the parts of a fix, as text.

use crate::output;
use orchai_core::model::{ChallengeView, Comparison, Evidence, FixPart, NamedTest, PartResult, TestTally, Ticket};

pub(super) fn comparison(Comparison { test_sets, candidates, message }: &Comparison, ticket: &Ticket) -> String {
    let columns =
        test_sets.iter().map(|set| set.of_attempt.map_or("CHALLENGER".to_owned(), |n| format!("TESTS OF {n}")));
    let header = ["N", "AGENT", "EVIDENCE"].map(String::from).into_iter().chain(columns);
    let rows = candidates.iter().map(|it| {
        let chosen = if it.attempt_id == ticket.chosen_attempt_id { " (chosen)" } else { "" };
        let start = [format!("{}{chosen}", it.number), it.agent.clone(), it.evidence.in_words().to_owned()];
        start.into_iter().chain(it.results.iter().map(tally)).chain([it.warnings, it.lines].map(|n| n.to_string()))
    });
    let table = output::wide_table(header.chain(["WARNINGS", "LINES"].map(String::from)), rows);
    format!("{table}\n\n{message}\nChoose another with `orchai ticket choose {} N`.", ticket.artifact_id)
}

fn tally(TestTally { passed, failed, not_run }: &TestTally) -> String {
    let not_run_note = if *not_run > 0 { format!(", {not_run} can't run") } else { String::new() };
    format!("{passed} of {} pass{not_run_note}", passed + failed + not_run)
}

pub(super) fn challenge(challenge: &ChallengeView) -> String {
    let result = challenge.tally.as_ref().map(|it| format!("Its tests with this fix: {}.", tally(it)));
    let lines = [challenge.summary.clone()].into_iter().chain(result).chain(failures(&challenge.failures));
    Vec::from_iter(lines.filter(|line| !line.is_empty())).join("\n")
}

/// Each test, with the start of its message.
pub(super) fn failures(tests: &[NamedTest]) -> impl Iterator<Item = String> {
    tests.iter().take(10).flat_map(|test| {
        let message = test.message.lines().filter(|line| !line.trim().is_empty()).take(3);
        [format!("  {}", test.id)].into_iter().chain(message.map(|line| format!("      {line}")))
    })
}

/// None if the parts were not taken out.
pub(super) fn parts(evidence: &Evidence) -> Option<String> {
    let budget = evidence.parts_budget_secs?;
    let those = |result| evidence.parts.iter().filter(move |part| part.result == result);
    let (all, needed, untried) =
        (evidence.parts.len(), those(PartResult::Needed).count(), those(PartResult::NotTried).count());
    let mut text = format!("The proof needs {needed} of {all} parts. Each was taken out in turn, within {budget} s.");
    if untried > 0 {
        text += &format!(" Not tried: {untried}.");
    }
    let places: String = those(PartResult::NoDifference).map(|part| format!("\n  {}", place(part))).collect();
    Some(if places.is_empty() { text } else { format!("{text}\nIt passes without these, so read them first:{places}") })
}

fn place(FixPart { path, line, lines, .. }: &FixPart) -> String {
    match (line, lines) {
        (None, _) => path.clone(),
        (Some(line), 0) => format!("{path}: what was deleted before line {line}"),
        (Some(line), 1) => format!("{path}:{line}"),
        (Some(line), lines) => format!("{path}:{line}-{}", line + lines - 1),
    }
}
