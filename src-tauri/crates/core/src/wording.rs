//! The engine speaks English, and its rows keep what it said. This recognises its sentences by their templates, and words
//! them in French for the desktop. `locales/README.md` describes the catalogue, which the window reads too.

use crate::model::Language;
use std::collections::BTreeMap;

type Section = BTreeMap<String, String>;

#[derive(serde::Deserialize)]
struct Catalogue {
    sentences: Section,
    phrases: Section,
}

/// What it quotes, and what the catalogue lacks, stay as they are.
pub fn say(language: Language, text: &str) -> String {
    if language == Language::En {
        return text.to_owned();
    }
    // Read each time: it is seldom needed, and an idle engine stays small.
    let catalogue: Catalogue =
        serde_json::from_str(include_str!("../../../../locales/engine.fr.json")).expect("the catalogue is tested");
    catalogue.sentences(text)
}

impl Catalogue {
    fn sentences(&self, text: &str) -> String {
        let worded =
            |sentence: &str| self.word(&self.sentences, sentence.trim_end()) + &sentence[sentence.trim_end().len()..];
        text.split_inclusive(". ").map(worded).collect()
    }

    /// Of the templates that fit, the one with the most words of its own wins.
    fn word(&self, section: &Section, text: &str) -> String {
        let fitting = section.iter().filter_map(|(english, french)| Some((holes(english, text)?, french)));
        let best = fitting.min_by_key(|(holes, _)| holes.iter().map(|(_, value)| value.len()).sum::<usize>());
        let Some((holes, french)) = best else { return text.to_owned() };
        let parts = french.split(['{', '}']).enumerate().map(|(index, part)| {
            let (name, kind) = part.split_once('@').unwrap_or((part, ""));
            match (holes.iter().find(|(hole, _)| index % 2 == 1 && *hole == name), kind) {
                (None, _) => part.to_owned(),
                (Some((_, value)), "phrases") => self.word(&self.phrases, value),
                (Some((_, value)), "sentences") => self.sentences(value),
                (Some((_, value)), "number") => value.replace(',', "\u{202f}"),
                (Some((_, value)), _) => (*value).to_owned(),
            }
        });
        parts.collect()
    }
}

/// The name and value of each hole, if the text fits the template.
fn holes<'a>(template: &'a str, text: &'a str) -> Option<Vec<(&'a str, &'a str)>> {
    let Some((literal, rest)) = template.split_once('{') else { return (template == text).then(Vec::new) };
    let ((name, rest), text) = (rest.split_once('}')?, text.strip_prefix(literal)?);
    text.char_indices().map(|(end, _)| end).chain([text.len()]).find_map(|end| {
        let mut found = holes(rest, &text[end..])?;
        found.push((name, &text[..end]));
        Some(found)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Error;

    #[test]
    fn the_engine_s_words_are_translated_and_an_agent_s_are_not() {
        let said = say(Language::Fr, "A proven fix is ready. Round {the} tax. Really.");
        assert_eq!(said, "Un correctif prouvé est prêt. Round {the} tax. Really.");
        assert_eq!(say(Language::En, "A proven fix is ready."), "A proven fix is ready.");
    }

    #[test]
    fn a_phrase_inside_a_sentence_is_translated_too() {
        let error = Error::io("read the data folder", &std::io::Error::other("é"));
        assert!(say(Language::Fr, &error.message).starts_with("Impossible de "), "{}", error.message);
        assert_eq!(say(Language::Fr, &Error::not_found("commit 12ab").message), "Introuvable\u{a0}: commit 12ab.");
    }
}
