//! What Orchai writes on a pull request and in the commits that it pushes.

use super::{Scrubber, summary};
use crate::context::Context;
use crate::error::Result;
use crate::model::{Evidence, LineComment, Review, ReviewAuthor};
use crate::services::text::make_inert;
use crate::store::{subtasks, tickets, tracking};
use crate::workflow::AttemptSnapshot;

const WITHHELD: &str =
    "The agent's words are left out, because the ticket has private parts. They can be read in Orchai.";

pub struct PullText<'a> {
    snapshot: &'a AttemptSnapshot,
    scrubber: &'a Scrubber,
    /// The address of the ticket, or of the one at the top of its tree.
    url: Option<String>,
    /// An agent may put a private comment into its own words, which no filter would recognise.
    hides_agents_words: bool,
}

impl<'a> PullText<'a> {
    pub fn new(cx: &Context, snapshot: &'a AttemptSnapshot, scrubber: &'a Scrubber) -> Result<Self> {
        cx.store.read(|db| {
            let root = subtasks::root(db, &snapshot.ticket.id)?.id;
            let hides_agents_words = tracking::sync_state(db, &root)?.had_private_comment;
            Ok(Self { snapshot, scrubber, url: tickets::content(db, &root)?.url, hides_agents_words })
        })
    }

    /// The description of a new pull request. `own_issue` is the ticket's number, if it is one of the repository's own
    /// issues: only such a ticket is closed by a merge.
    pub fn body(&self, evidence: &Evidence, own_issue: Option<u32>) -> String {
        let ticket = &self.snapshot.ticket;
        let link = match (own_issue, &self.url) {
            (Some(number), _) => format!("Closes #{number}"),
            (None, Some(url)) if ticket.parent_id.is_some() => format!("Part of {url}"),
            (None, Some(url)) => format!("Ticket: {url}"),
            (None, None) => format!("Ticket: {}, typed in Orchai", ticket.artifact_id),
        };
        format!("{link}\n\n{}", self.summary(evidence))
    }

    /// The developer's report, with the evidence.
    pub fn summary(&self, evidence: &Evidence) -> String {
        let report = self.snapshot.attempt.reports.developer_report.as_deref().unwrap_or_default();
        summary::of_fix(
            &self.scrubber.hide(if self.hides_agents_words { WITHHELD } else { report }),
            evidence,
            self.scrubber,
        )
    }

    pub fn commit_message(&self, message: &str) -> String {
        let withheld = self.snapshot.ticket.summary.as_deref().map(str::trim).filter(|_| self.hides_agents_words);
        let lines = withheld.into_iter().flat_map(str::lines).map(str::trim_end).filter(|line| !line.is_empty());
        make_inert(&self.scrubber.hide(&lines.fold(message.to_owned(), |message, line| message.replace(line, ""))))
    }

    pub fn review<'r>(&self, review: &'r Review) -> (&'r str, &'r [LineComment]) {
        match review.author {
            // The output of the checks may contain local paths, or the content of a copied file.
            ReviewAuthor::Checks => ("The project's checks fail with this change, and pass without it.", &[]),
            _ if self.hides_agents_words => (WITHHELD, &[]),
            _ => (&review.body, &review.comments),
        }
    }
}
