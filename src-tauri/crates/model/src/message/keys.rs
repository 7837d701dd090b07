//! How a message is written in JSON: its English under one key, and its id and arguments under a second one.
//!
//! ```json
//! "hint": "Shorten it to 80 at most.",
//! "hint_i18n": { "id": "text-too-long-hint", "args": { "limit": 80 } }
//! ```
//!
//! The second key is null for verbatim text, and absent from what release 0.1.0 stored. A field gets both keys with
//! `#[serde(flatten, with = "HintKeys")]` and `#[specta(type = HintKeys)]`.

use super::{Message, Translatable};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use specta::Type;

/// A type that a field can have: a message, or an optional one.
trait Field {
    type English;

    fn split(&self) -> (Self::English, Option<Translatable>);
    fn join(english: Self::English, translatable: Option<Translatable>) -> Self;
}

impl Field for Message {
    type English = String;

    fn split(&self) -> (String, Option<Translatable>) {
        (self.to_string(), self.translatable().cloned())
    }

    fn join(english: String, translatable: Option<Translatable>) -> Self {
        Self::from_parts(english, translatable)
    }
}

impl Field for Option<Message> {
    type English = Option<String>;

    fn split(&self) -> (Option<String>, Option<Translatable>) {
        self.as_ref().map(Message::split).map_or((None, None), |(english, translatable)| (Some(english), translatable))
    }

    fn join(english: Option<String>, translatable: Option<Translatable>) -> Self {
        english.map(|english| Message::from_parts(english, translatable))
    }
}

macro_rules! keys {
    ($($name:ident for $field:ty { $key:ident: $english:ty, $i18n_key:ident })*) => {$(
        #[derive(Serialize, Deserialize, Type)]
        pub struct $name {
            $key: $english,
            #[serde(default)]
            $i18n_key: Option<Translatable>,
        }

        impl $name {
            pub fn serialize<S: Serializer>(field: &$field, serializer: S) -> Result<S::Ok, S::Error> {
                let ($key, $i18n_key) = field.split();
                Serialize::serialize(&Self { $key, $i18n_key }, serializer)
            }

            pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<$field, D::Error> {
                let Self { $key, $i18n_key } = Deserialize::deserialize(deserializer)?;
                Ok(Field::join($key, $i18n_key))
            }
        }
    )*};
}

keys! {
    DetailKeys for Message { detail: String, detail_i18n }
    HintKeys for Message { hint: String, hint_i18n }
    MessageKeys for Message { message: String, message_i18n }
    TextKeys for Message { text: String, text_i18n }
    TitleKeys for Message { title: String, title_i18n }
    ValueKeys for Message { value: String, value_i18n }
    BaseNoteKeys for Option<Message> { base_note: Option<String>, base_note_i18n }
    OptionalDetailKeys for Option<Message> { detail: Option<String>, detail_i18n }
    RemedyKeys for Option<Message> { remedy: Option<String>, remedy_i18n }
    SkippedKeys for Option<Message> { skipped: Option<String>, skipped_i18n }
    WarningKeys for Option<Message> { warning: Option<String>, warning_i18n }
}
