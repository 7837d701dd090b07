//! The digest: what happened while the user was away.

use super::{Spend, Ticket, Timestamp, cut, one_line, ticket_label};
use crate::error::Error;
use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use specta::Type;

/// Each list has the tickets that reached that state in the period and are still in it, most important first.
/// Subtasks are left out.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Digest {
    pub since: Timestamp,
    pub fixes: Vec<Ticket>,
    pub questions: Vec<Ticket>,
    pub no_change: Vec<Ticket>,
    pub errors: Vec<Ticket>,
    pub pull_requests: Vec<Ticket>,
    /// Applied or merged.
    pub finished: Vec<Ticket>,
    pub spend: Spend,
    /// How many tickets are in the inbox, however old they are.
    pub in_inbox: u32,
    /// How many tickets are queued or running.
    pub in_queue: u32,
}

/// A Slack-compatible incoming webhook. Its address is a secret, so only its site is shown.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct Webhook {
    pub site: String,
    /// Why the last digest was not delivered.
    pub last_error: Option<Error>,
}

/// It can be read from a front end, but never written back or printed.
#[derive(Clone, Deserialize, Type)]
pub struct WebhookLogin {
    #[specta(type = String)]
    pub url: SecretString,
}

impl Digest {
    fn sections(&self) -> [(&'static str, &[Ticket]); 6] {
        [
            ("Fixes to review", &self.fixes),
            ("Questions", &self.questions),
            ("No change needed", &self.no_change),
            ("Errors", &self.errors),
            ("Pull requests opened", &self.pull_requests),
            ("Applied or merged", &self.finished),
        ]
    }

    /// Whether nothing happened, and nothing waits for the user.
    pub fn is_empty(&self) -> bool {
        self.sections().iter().all(|(_, tickets)| tickets.is_empty()) && self.in_inbox == 0
    }

    /// The digest as plain text, with at most `most_tickets` named in each section.
    pub fn to_text(&self, most_tickets: usize) -> String {
        let since = self.since.0.with_timezone(&chrono::Local).format("%Y-%m-%d %H:%M");
        let mut text = format!("Orchai since {since}\nCost: {}.", self.spend);
        text += &format!(" Tickets that need you: {}. Queued or running: {}.", self.in_inbox, self.in_queue);
        for (title, tickets) in self.sections().into_iter().filter(|(_, tickets)| !tickets.is_empty()) {
            text += &format!("\n\n{title}: {}", tickets.len());
            text.extend(tickets.iter().take(most_tickets).map(line));
            if tickets.len() > most_tickets {
                text += &format!("\n- and {} more", tickets.len() - most_tickets);
            }
        }
        text
    }
}

fn line(ticket: &Ticket) -> String {
    let brief = |text: &str| cut(&one_line(text), 80);
    let result = match (&ticket.error, ticket.evidence) {
        (Some(error), _) => Some(brief(error.message.english())),
        (None, Some(level)) => Some(level.in_words().to_owned()),
        (None, None) => ticket.summary.as_deref().map(brief),
    };
    let priority = ticket.triage.priority.as_deref().map(|label| format!(" ({})", cut(&one_line(label), 20)));
    let result = result.map(|result| format!(": {result}"));
    format!(
        "\n- {} {}{}{}",
        ticket_label(&ticket.artifact_id),
        brief(&ticket.title),
        priority.unwrap_or_default(),
        result.unwrap_or_default()
    )
}
