//! What Orchai writes about finished work: the Architect's summary, and the bodies of sub-issues and pull requests.

use super::defuse;
use crate::model::{Evidence, EvidenceLevel, Outcome, TicketTree};

/// The whole of a tree, for the person who reviews it. `report` is the integrator's.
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
        summary += &format!("{}- #{} {} ({result}{pull})\n", "  ".repeat(level), ticket.artifact_id, ticket.title);
        pending.extend(node.subtasks.iter().rev().map(|subtask| (level + 1, subtask)));
    }
    summary + &format!("\nCost: {}.", tree.spend)
}

/// A report with its evidence, safe to post: it closes no issue and mentions nobody.
pub fn of_fix(report: &str, evidence: &Evidence) -> String {
    defuse(&format!("{}\n\n## Evidence\n\n{}", report.trim(), describe_evidence(evidence)))
}

/// What a worker needs besides its own part.
pub fn of_subtask(body: &str, parent_heading: &str, goal: &str, siblings: &[&str]) -> String {
    let mut text =
        format!("{}\n\n## The whole\n\nThis is one part of {parent_heading}.\n\n{}\n", body.trim(), goal.trim());
    if !siblings.is_empty() {
        text += "\n## Other parts\n\nThese are done apart, so leave them be:\n\n";
        text.extend(siblings.iter().map(|title| format!("- {title}\n")));
    }
    text.trim().to_owned()
}

/// The commands' output stays out of it: it may hold local paths, or what a copied file holds.
fn describe_evidence(evidence: &Evidence) -> String {
    let reason = evidence.doubt.map_or_else(
        || format!("These tests fail without the change and pass with it: {}.", evidence.tests.join(", ")),
        |doubt| doubt.to_string(),
    );
    let flags: String = evidence.flags.iter().map(|flag| format!("\n- {}: {}", flag.kind, flag.path)).collect();
    format!("Result: {}. {reason}{flags}", evidence.level.in_words())
}
