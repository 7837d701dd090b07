//! How a ticket differs from what was analysed. Its status and assignees say nothing of the problem, and don't count.

use crate::model::{TicketComment, TicketContent};
use serde::Serialize;
use specta::Type;
use std::collections::HashSet;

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
        let known: HashSet<_> = basis.comments.iter().map(|old| (old.at.map(|at| at.0), &old.body)).collect();
        let is_new = |new: &&TicketComment| !known.contains(&(new.at.map(|at| at.0), &new.body));
        changes.extend(self.comments.iter().filter(is_new).map(|new| TicketChange::Comment { comment: new.clone() }));
        let attached = self.attachments.iter().filter(|new| !basis.has_attachment(&new.id));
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

    /// Gives the fields with these labels the values that they have in `earlier`.
    pub fn keep_fields_of(&mut self, earlier: &Self, labels: &[String]) {
        self.fields.retain(|field| !labels.contains(&field.label));
        for (place, field) in earlier.fields.iter().enumerate().filter(|(_, field)| labels.contains(&field.label)) {
            self.fields.insert(place.min(self.fields.len()), field.clone());
        }
    }

    /// On some services an attachment is a link in a text, and its id is that link.
    fn has_attachment(&self, id: &str) -> bool {
        let mut texts = self.comments.iter().map(|comment| &comment.body).chain([&self.description]);
        self.attachments.iter().any(|known| known.id == id) || (id.contains('/') && texts.any(|text| text.contains(id)))
    }

    fn field(&self, label: &str) -> &str {
        self.fields.iter().find(|field| field.label == label).map_or("", |field| &field.value)
    }
}
