//! What copies of Orchai tell each other on a ticket. A note is an ordinary comment whose last line is a signature.
//!
//! Copies of different versions read each other's notes, so a signature's form never changes.

use crate::model::Timestamp;
use serde::{Deserialize, Serialize};
use specta::Type;
use strum::{Display, EnumString};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum NoteKind {
    /// From the holder, it renews the claim.
    Claim,
    Takeover,
    Release,
    Outcome,
    /// A question for the reporter. It has no effect on claims.
    Question,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Signature {
    pub kind: NoteKind,
    /// Tells copies apart where they share an account.
    pub copy: String,
    /// Lets a copy find its note again after a crash or a lost reply.
    pub id: String,
    /// The person whose copy it is.
    pub name: String,
}

impl Signature {
    /// Reads the signature of a comment. One that is quoted, or has text after it, doesn't count.
    pub fn of(comment: &str) -> Option<Self> {
        let line = comment.trim_end().lines().next_back()?.strip_prefix("`Orchai ")?.strip_suffix('`')?;
        let (kind, rest) = line.split_once(' ')?;
        let (ids, name) = rest.split_once(" for ")?;
        let (copy, id) = ids.split_once('.')?;
        Some(Self { kind: kind.parse().ok()?, copy: copy.to_owned(), id: id.to_owned(), name: plain_name(name) })
    }

    pub fn below(&self, text: &str) -> String {
        let Self { kind, copy, id, name } = self;
        format!("{}\n\n`Orchai {kind} {copy}.{id} for {}`", text.trim_end(), plain_name(name))
    }
}

/// A name that contains no markup, mention or address.
pub fn plain_name(name: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || matches!(c, '-' | '\'' | '’' | '.');
    let words: Vec<_> = name.split(|c| !is_plain(c)).filter(|word| !word.is_empty()).collect();
    words.join(" ").chars().take(60).collect()
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Note {
    pub signature: Signature,
    /// By the server's clock.
    pub at: Timestamp,
}

/// A ticket's notes in the server's order, and the server's clock when they were read.
#[derive(Debug, Clone)]
pub struct Thread {
    pub notes: Vec<Note>,
    pub now: Timestamp,
}

impl Thread {
    pub fn has(&self, id: &str) -> bool {
        self.notes.iter().any(|note| note.signature.id == id)
    }
}

/// Who has a ticket.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Claim {
    pub name: String,
    /// The claim belongs to this copy of Orchai.
    pub mine: bool,
    /// When it expires, by the server's clock. None once its holder has reported an outcome.
    pub until: Option<Timestamp>,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn signature(name: &str) -> Signature {
        Signature { kind: NoteKind::Claim, copy: "a1".into(), id: "b2".into(), name: name.into() }
    }

    #[test]
    fn a_signature_is_read_back_whatever_the_name_and_the_line_ends() {
        let comment = signature("Équipe `un`\n@all").below("Text").replace('\n', "\r\n") + "\r\n";
        assert_eq!(Signature::of(&comment), Some(signature("Équipe un all")));
    }

    #[test]
    fn a_reply_that_quotes_a_note_is_no_note() {
        let note = signature("Team").below("Text");
        assert_eq!(Signature::of(&format!("{note}\n\nThanks")), None);
        assert_eq!(Signature::of(&note.replace('\n', "\n> ")), None);
    }
}
