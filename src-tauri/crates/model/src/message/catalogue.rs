//! The Fluent files of `locales/`, built into the program. Each folder there is a language.

use super::{Argument, Translatable};
use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};
use include_dir::{Dir, include_dir};
use serde::{Deserialize, Serialize};
use specta::Type;
use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

static LOCALES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../../locales");

type Bundle = FluentBundle<FluentResource>;

/// A language tag such as `en`, `fr` or `pt-BR`: the name of a folder in `locales/`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Type)]
#[serde(transparent)]
pub struct Language(pub String);

impl Language {
    pub fn english() -> Self {
        Self("en".to_owned())
    }

    /// Lists the languages that have a folder.
    pub fn available() -> impl Iterator<Item = Self> {
        LOCALES.dirs().map(|folder| Self(folder.path().to_string_lossy().into_owned()))
    }

    pub fn is_available(&self) -> bool {
        Self::available().any(|language| language == *self)
    }

    /// Finds the available language for a locale of the system. For `fr-CA` that is `fr-CA`, or else `fr`.
    pub fn for_locale(locale: &str) -> Option<Self> {
        let shorter_tags = std::iter::successors(Some(locale), |tag| Some(tag.rsplit_once('-')?.0));
        shorter_tags.map(|tag| Self(tag.to_owned())).find(Self::is_available)
    }
}

/// Returns the text of a message. None if neither `language` nor English has its id with these arguments.
pub(super) fn translate(message: &Translatable, language: &Language) -> Option<String> {
    let mut args = FluentArgs::new();
    for (name, argument) in &message.args {
        match argument {
            Argument::Number(number) => args.set(name, *number),
            other => args.set(name, FluentValue::from(argument_text(other, language)?)),
        }
    }
    format(&message.id, &args, language)
}

fn argument_text(argument: &Argument, language: &Language) -> Option<String> {
    match argument {
        Argument::Text(text) => Some(text.clone()),
        Argument::Number(number) => Some(number.to_string()),
        Argument::List(items) => {
            let items = items.iter().map(|item| argument_text(item, language)).collect::<Option<Vec<_>>>()?;
            Some(items.join(&format(LIST_SEPARATOR, &FluentArgs::new(), language)?))
        }
        Argument::Message(message) => translate(message, language),
    }
}

pub(super) const LIST_SEPARATOR: &str = "list-separator";

fn format(id: &str, args: &FluentArgs, language: &Language) -> Option<String> {
    [language, &Language::english()].into_iter().filter_map(bundle).find_map(|bundle| {
        let mut errors = Vec::new();
        let text = bundle.format_pattern(bundle.get_message(id)?.value()?, Some(args), &mut errors);
        errors.is_empty().then(|| text.into_owned())
    })
}

/// A language's files are parsed when it is first used.
fn bundle(language: &Language) -> Option<&'static Bundle> {
    static BUNDLES: LazyLock<BTreeMap<Language, OnceLock<Bundle>>> =
        LazyLock::new(|| Language::available().map(|language| (language, OnceLock::new())).collect());
    Some(BUNDLES.get(language)?.get_or_init(|| parse(language)))
}

fn parse(language: &Language) -> Bundle {
    let mut bundle = Bundle::new_concurrent(vec![language.0.parse().unwrap_or_default()]);
    // By default Fluent puts invisible marks around each argument, and they would reach terminals and scripts.
    bundle.set_use_isolating(false);
    for source in sources(language) {
        // An entry with a syntax error is left out, so its English is shown. The tests report it.
        let resource = FluentResource::try_new(source.to_owned()).unwrap_or_else(|(resource, _)| resource);
        bundle.add_resource_overriding(resource);
    }
    bundle
}

/// The content of each of a language's files.
pub(super) fn sources(language: &Language) -> impl Iterator<Item = &'static str> {
    let files = LOCALES.get_dir(&language.0).into_iter().flat_map(Dir::files);
    files.filter(|file| file.path().extension() == Some("ftl".as_ref())).filter_map(|file| file.contents_utf8())
}
