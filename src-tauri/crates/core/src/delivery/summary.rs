//! What Orchai writes about finished work: the Architect's summary, and the bodies of sub-issues and pull requests.

use super::Scrubber;
use crate::model::{Evidence, EvidenceLevel, NamedTest, Outcome, Proof, TicketTree, cut, fenced, ticket_label};
use crate::services::text::make_inert;

/// How many tests of one list a pull request names.
const MOST_TESTS: usize = 15;

/// Summarizes a ticket and all its subtasks for the person who reviews them. `report` is the integrator's report.
pub fn of_tree(tree: &TicketTree, report: &str) -> String {
    let mut summary = format!("{}\n\n## Subtasks\n\n", report.trim());
    let mut pending: Vec<_> = tree.subtasks.iter().rev().map(|subtask| (0, subtask)).collect();
    while let Some((level, node)) = pending.pop() {
        let ticket = &node.ticket;
        let result = match (ticket.outcome, ticket.evidence) {
            (Some(Outcome::Merged), evidence) => evidence.unwrap_or(EvidenceLevel::Unchecked).in_words(),
            _ => "skipped",
        };
        let pull = node.pull_request_url.as_ref().map(|url| format!(", {url}")).unwrap_or_default();
        let label = ticket_label(&ticket.artifact_id);
        summary += &format!("{}- {label} {} ({result}{pull})\n", "  ".repeat(level), ticket.title);
        pending.extend(node.subtasks.iter().rev().map(|subtask| (level + 1, subtask)));
    }
    summary + &format!("\nCost: {}.", tree.spend)
}

/// A report with its evidence, safe to post: it closes no issue and mentions nobody.
pub fn of_fix(report: &str, evidence: &Evidence, scrubber: &Scrubber) -> String {
    make_inert(&format!("{}\n\n## Evidence\n\n{}", report.trim(), describe_evidence(evidence, scrubber)))
}

/// Writes the body of a sub-issue, with the context that a worker needs besides the subtask itself.
pub fn of_subtask(body: &str, parent_heading: &str, goal: &str, siblings: &[&str]) -> String {
    let mut text =
        format!("{}\n\n## The whole\n\nThis is one part of {parent_heading}.\n\n{}\n", body.trim(), goal.trim());
    if !siblings.is_empty() {
        text += "\n## Other parts\n\nThese are done apart, so leave them be:\n\n";
        text.extend(siblings.iter().map(|title| format!("- {title}\n")));
    }
    text.trim().to_owned()
}

/// Describes the evidence in Markdown. Command output is left out, except for the start of each test's message. Every
/// text from a test is in a code block, so that it is not read as Markdown.
fn describe_evidence(evidence: &Evidence, scrubber: &Scrubber) -> String {
    let mut text = format!("Result: {}. {}", evidence.level.in_words(), evidence.reason());
    for (title, tests) in evidence.proof.iter().filter(|proof| !proof.coarse).flat_map(Proof::lists) {
        let line = |test: &NamedTest| {
            // A secret that is cut in two would no longer be recognised, so secrets are hidden first.
            let (id, message) = (scrubber.hide(&test.id), scrubber.hide(&test.message));
            let message = message.lines().filter(|line| !line.trim().is_empty()).take(3);
            message.fold(cut(&id, 200), |text, line| format!("{text}\n    {}", cut(line.trim(), 160)))
        };
        let mut lines: Vec<_> = tests.iter().take(MOST_TESTS).map(line).collect();
        lines.extend((tests.len() > MOST_TESTS).then(|| format!("and {} more", tests.len() - MOST_TESTS)));
        text += &format!("\n\n{title}:\n\n{}", fenced("", &lines.join("\n")));
    }
    match evidence.warnings() {
        warnings if warnings.is_empty() => text,
        warnings => format!("{text}\n\nWarnings:\n\n{}", fenced("", &warnings.join("\n"))),
    }
}
