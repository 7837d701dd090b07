//! How a ticket differs from what was analysed. Its status and assignees say nothing of the problem, and don't count.

use crate::model::{TicketComment, TicketContent};
use serde::Serialize;
use specta::Type;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum TicketChange {
    Title {
        before: String,
        after: String,
    },
    Description {
        before: String,
        after: String,
    },
    Field {
        label: String,
        before: String,
        after: String,
    },
    /// New or edited.
    Comment {
        comment: TicketComment,
    },
    Attachment {
        name: String,
    },
}

impl TicketContent {
    pub fn changes_since(&self, basis: &Self) -> Vec<TicketChange> {
        let mut changes = Vec::new();
        if self.title != basis.title {
            changes.push(TicketChange::Title { before: basis.title.clone(), after: self.title.clone() });
        }
        if self.description != basis.description {
            let (before, after) = (basis.description.clone(), self.description.clone());
            changes.push(TicketChange::Description { before, after });
        }
        let emptied = basis.fields.iter().filter(|field| self.field(&field.label).is_empty());
        for label in self.fields.iter().chain(emptied).map(|field| &field.label) {
            let (before, after) = (basis.field(label).to_owned(), self.field(label).to_owned());
            if before != after {
                changes.push(TicketChange::Field { label: label.clone(), before, after });
            }
        }
        let is_new =
            |new: &&TicketComment| !basis.comments.iter().any(|old| (old.at, &old.body) == (new.at, &new.body));
        changes.extend(self.comments.iter().filter(is_new).map(|new| TicketChange::Comment { comment: new.clone() }));
        let attached = self.attachments.iter().filter(|new| basis.attachments.iter().all(|old| old.id != new.id));
        changes.extend(attached.map(|new| TicketChange::Attachment { name: new.name.clone() }));
        changes
    }

    /// Whether the reporter has said more since `basis`. Trackers don't say who edited a description.
    pub fn is_answered_since(&self, basis: &Self) -> bool {
        self.changes_since(basis).iter().any(|change| match change {
            TicketChange::Comment { comment } => Some(&comment.author) == self.reporter.as_ref(),
            TicketChange::Description { .. } | TicketChange::Attachment { .. } => true,
            TicketChange::Title { .. } | TicketChange::Field { .. } => false,
        })
    }

    fn field(&self, label: &str) -> &str {
        self.fields.iter().find(|field| field.label == label).map_or("", |field| &field.value)
    }
}
