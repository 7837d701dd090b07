//! What the engine says to people: a message id with named arguments, which can be shown in any language.
//!
//! The texts are Fluent files in `locales/`, and `locales/README.md` says how to add one. A [`Message`] also keeps its
//! English text. The command line prints that, and it is the fallback for a stored id that this version doesn't know.

mod argument;
mod catalogue;
mod keys;
#[cfg(test)]
mod tests;

pub use crate::msg;
pub(crate) use argument::text_arguments;
pub use argument::{Argument, ToArgument};
pub use catalogue::Language;
pub use keys::*;

use serde::{Deserialize, Serialize};
use specta::Type;
use std::collections::BTreeMap;
use std::fmt;

/// Makes a [`Message`] from an id in `locales/en` and its arguments: `msg!("already-applied", branch = name)`.
///
/// `branch` alone is short for `branch = branch`. Arguments are borrowed, and implement [`ToArgument`].
#[macro_export]
macro_rules! msg {
    ($id:literal $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        $crate::message::Message::new($id, vec![$((stringify!($name), $crate::msg!(@argument $name $($value)?))),*])
    };
    (@argument $name:ident $value:expr) => {
        $crate::message::ToArgument::to_argument(&$value)
    };
    (@argument $name:ident) => {
        $crate::message::ToArgument::to_argument(&$name)
    };
}

/// A text for people. `Display` gives its English.
///
/// It has no JSON form of its own. A struct writes it as two keys, with one of the types such as [`DetailKeys`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Message {
    english: Box<str>,
    /// None for verbatim text.
    translatable: Option<Box<Translatable>>,
}

/// A message's id and arguments, from which its text in any language is made.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Translatable {
    pub id: String,
    pub args: BTreeMap<String, Argument>,
}

impl Message {
    /// Call [`msg!`] instead: the tests check the id and arguments of each of its uses.
    #[doc(hidden)]
    pub fn new(id: &str, args: Vec<(&str, Argument)>) -> Self {
        let args = args.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
        let translatable = Translatable { id: id.to_owned(), args };
        let english = catalogue::translate(&translatable, &Language::english()).unwrap_or_else(|| id.to_owned());
        Self::from_parts(english, Some(translatable))
    }

    /// Wraps text that is never translated, such as the words of git, an agent or a tracker.
    pub fn verbatim(text: impl Into<String>) -> Self {
        Self::from_parts(text.into(), None)
    }

    /// Rebuilds a stored message. Release 0.1.0 stored only the English.
    pub fn from_parts(english: String, translatable: Option<Translatable>) -> Self {
        Self { english: english.into(), translatable: translatable.map(Box::new) }
    }

    pub fn english(&self) -> &str {
        &self.english
    }

    pub fn translatable(&self) -> Option<&Translatable> {
        self.translatable.as_deref()
    }

    /// Returns the text in `language`. What has no translation is in English.
    pub fn translate(&self, language: &Language) -> String {
        let translated = self.translatable().and_then(|translatable| catalogue::translate(translatable, language));
        translated.unwrap_or_else(|| self.english.to_string())
    }

    /// Puts sentences one after another.
    pub fn sentences(sentences: impl IntoIterator<Item = Self>) -> Self {
        sentences.into_iter().reduce(|first, second| first.followed_by(&second)).unwrap_or_else(|| Self::verbatim(""))
    }

    /// Adds a sentence after this one.
    pub fn followed_by(&self, next: &Self) -> Self {
        msg!("two-sentences", first = self, second = next)
    }

    /// Applies `shorten` to the English and to each text argument, so that no long text is stored.
    pub fn shortened(&self, shorten: impl Fn(&str) -> String) -> Self {
        Self::from_parts(shorten(&self.english), self.edit_texts(&mut &shorten))
    }

    /// Returns the English, with `edit` applied to all that doesn't come from the catalogue: each text argument, or the
    /// whole of a verbatim text.
    pub fn english_with(&self, edit: &mut impl FnMut(&str) -> String) -> String {
        let english = self.edit_texts(edit).and_then(|edited| catalogue::translate(&edited, &Language::english()));
        english.unwrap_or_else(|| edit(&self.english))
    }

    fn edit_texts(&self, edit: &mut impl FnMut(&str) -> String) -> Option<Translatable> {
        let mut translatable = self.translatable()?.clone();
        translatable.args.values_mut().for_each(|argument| argument.edit_texts(edit));
        Some(translatable)
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.english)
    }
}
