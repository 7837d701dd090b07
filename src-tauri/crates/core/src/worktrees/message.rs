//! Builds the commit message that a fix is applied with.

use crate::context::Context;
use crate::error::Result;
use crate::model::{TicketSource, WorktreeId, cut, fill_commit_template, one_line};
use crate::store::tickets;

/// The same limit as for the title of a typed ticket. A tracker may have no limit.
const LONGEST_TITLE: usize = 500;

/// The project's template, filled in for the worktree's ticket.
pub fn commit_message(cx: &Context, id: &WorktreeId) -> Result<String> {
    cx.store.read(|db| {
        let (_, project, ticket) = super::with_owners(db, id)?;
        let reference = match ticket.source {
            TicketSource::Typed => ticket.artifact_id.clone(),
            // The form that Tuleap turns into a cross-reference.
            TicketSource::Tuleap { .. } => format!("art #{}", ticket.artifact_id),
            TicketSource::Github { .. } => format!("#{}", ticket.artifact_id),
        };
        let title = cut(&one_line(&ticket.title), LONGEST_TITLE);
        let url = tickets::content(db, &ticket.id)?.url.unwrap_or_default();
        let summary = ticket.summary.unwrap_or_default();
        let values = [&title, summary.trim(), &ticket.artifact_id, &reference, &url];
        Ok(tidy(&fill_commit_template(&project.settings.commit_template, values)?))
    })
}

/// Drops control characters, spaces at the ends of lines, and runs of empty lines.
pub(super) fn tidy(message: &str) -> String {
    let plain = message.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "");
    let mut lines: Vec<_> = plain.trim().lines().map(str::trim_end).collect();
    lines.dedup_by(|line, previous| line.is_empty() && previous.is_empty());
    lines.join("\n")
}
