//! What a sweep, a bisect or a test of branches found, as text.

use crate::output;
use orchai_core::model::{
    AffectedBranch, BisectView, BranchesView, InvestigationProgress, SweepFinding, SweepView, Ticket, TicketStatus,
    ticket_label,
};

/// A few words, for a table.
pub fn sweep_result(sweep: &SweepView) -> String {
    match &sweep.finding {
        _ if sweep.progress.status != TicketStatus::Done => progress(&sweep.progress),
        Some(SweepFinding { same_as: Some(other), .. }) => {
            format!("same failure as {}", ticket_label(&other.artifact_id))
        }
        Some(SweepFinding { passes_since: Some(since), .. }) => {
            format!("not reproduced: its test passes since {:.10}", since.commit)
        }
        Some(finding) => finding.reproduction.in_words().to_owned(),
        None => "not swept: the budget was spent".to_owned(),
    }
}

pub(super) fn sweep(sweep: &SweepView) -> String {
    let Some(finding) = &sweep.finding else { return sweep_result(sweep) };
    let files = (!sweep.test_files.is_empty()).then(|| format!("Kept test: {}", sweep.test_files.join(", ")));
    let lines = [finding.message.to_string()].into_iter().chain(files);
    Vec::from_iter(lines.chain(super::proof::failures(&finding.failures))).join("\n")
}

pub(super) fn bisect(BisectView { progress: state, runs, result }: &BisectView) -> String {
    let Some(result) = result else { return format!("{}, after {runs} runs of the test.", progress(state)) };
    let suspects = result.suspects.iter().map(|it| format!("\n  {:.10}  {}", it.commit, it.title));
    format!("{} Runs of the test: {runs}.{}", result.message, suspects.collect::<String>())
}

pub fn branches(view: &BranchesView, ticket: &Ticket) -> String {
    let tested = view.tested.iter().map(|AffectedBranch { branch, affected, .. }| {
        let words = match affected {
            Some(true) => "yes: the test fails there",
            Some(false) => "no: the test passes there",
            None => "unknown: the test can't run there, or is flaky",
        };
        [branch.to_string(), words.to_owned()]
    });
    let waiting = view.waiting.iter().map(|branch| [branch.to_string(), progress(&view.progress)]);
    let table = output::table(["BRANCH", "AFFECTED"], tested.chain(waiting));
    let affected: Vec<_> =
        view.tested.iter().filter(|it| it.affected == Some(true)).map(|it| it.branch.as_str()).collect();
    if affected.is_empty() || ticket.evidence.is_none() {
        return table;
    }
    format!(
        "{table}\n\nProve the fix there with `orchai ticket backport {} {}`.",
        ticket.artifact_id,
        shell_words::join(affected)
    )
}

fn progress(progress: &InvestigationProgress) -> String {
    match (&progress.error, progress.status) {
        (Some(error), _) => format!("error: {}", error.message),
        (None, TicketStatus::Cancelled) => "cancelled".to_owned(),
        (None, TicketStatus::NeedsInput) => "held: start it with `orchai ticket start`".to_owned(),
        (None, status) if status.is_running() => "running".to_owned(),
        (None, _) => "queued".to_owned(),
    }
}
