use super::catalogue::{LIST_SEPARATOR, sources};
use super::*;
use crate::error::{Error, ErrorCode};
use fluent_syntax::ast::{Entry, Expression, InlineExpression, Pattern, PatternElement};
use serde_json::json;
use std::collections::BTreeSet;
use std::path::Path;

type Names = BTreeSet<String>;

fn french() -> Language {
    Language("fr".to_owned())
}

/// Each id that a language defines, with the arguments that its text uses.
fn defined(language: &Language) -> BTreeMap<String, Names> {
    let mut ids = BTreeMap::new();
    for source in sources(language) {
        let file =
            fluent_syntax::parser::parse(source).unwrap_or_else(|(_, errors)| panic!("{language:?}: {errors:?}"));
        for entry in file.body {
            let Entry::Message(message) = entry else { continue };
            let (id, names) = (message.id.name, variables(&message.value.unwrap()));
            assert_eq!(ids.insert(id.to_owned(), names), None, "{language:?} defines {id} twice");
        }
    }
    ids
}

fn variables(pattern: &Pattern<&str>) -> Names {
    let mut names = Names::new();
    for element in &pattern.elements {
        let PatternElement::Placeable { expression } = element else { continue };
        let (inline, variants) = match expression {
            Expression::Inline(inline) => (inline, &[][..]),
            Expression::Select { selector, variants } => (selector, &variants[..]),
        };
        if let InlineExpression::VariableReference { id } = inline {
            names.insert(id.name.to_owned());
        }
        names.extend(variants.iter().flat_map(|variant| variables(&variant.value)));
    }
    names
}

/// Each use of `msg!` in the engine, the command line and the desktop app, with the arguments that it passes.
fn used() -> BTreeSet<(String, Names)> {
    let mut parser = tree_sitter::Parser::new();
    parser.set_language(&tree_sitter_rust::LANGUAGE.into()).unwrap();
    let mut uses = BTreeSet::new();
    let folders = ["src", "../runner/src", "../core/src", "../cli/src", "../../src"]
        .map(|folder| Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
    for file in folders.iter().flat_map(walkdir::WalkDir::new).map(|entry| entry.unwrap().into_path()) {
        if file.extension() == Some("rs".as_ref()) && !file.ends_with("tests.rs") {
            let source = std::fs::read_to_string(file).unwrap();
            find_uses(parser.parse(&source, None).unwrap().root_node(), &source, &mut uses);
        }
    }
    uses
}

fn find_uses(node: tree_sitter::Node, source: &str, uses: &mut BTreeSet<(String, Names)>) {
    let children: Vec<_> = node.children(&mut node.walk()).collect();
    if node.kind() == "token_tree" && source[..node.start_byte()].ends_with("msg!") {
        let tokens: Vec<_> = children.iter().map(|token| &source[token.byte_range()]).collect();
        let names = tokens.windows(2).filter(|pair| pair[0] == "," && pair[1] != ")").map(|pair| pair[1].to_owned());
        if let Some(id) = tokens[1].strip_prefix('"') {
            uses.insert((id.trim_end_matches('"').to_owned(), names.collect()));
        }
    }
    children.into_iter().for_each(|child| find_uses(child, source, uses));
}

#[test]
fn the_code_and_the_english_files_have_the_same_ids_and_arguments() {
    let (mut used, english) = (used(), BTreeSet::from_iter(defined(&Language::english())));
    used.insert((LIST_SEPARATOR.to_owned(), Names::new()));
    let none = Vec::<&(String, Names)>::new();
    assert_eq!(Vec::from_iter(used.difference(&english)), none, "used in the code, but not in locales/en");
    assert_eq!(Vec::from_iter(english.difference(&used)), none, "in locales/en, but not used in the code");
}

#[test]
fn french_has_every_english_id_with_the_same_arguments() {
    let [english, french] = [Language::english(), french()].map(|language| BTreeSet::from_iter(defined(&language)));
    assert_eq!(Vec::from_iter(english.symmetric_difference(&french)), Vec::<&(String, Names)>::new());
}

#[test]
fn no_translation_uses_an_id_or_an_argument_that_english_lacks() {
    let english = defined(&Language::english());
    for language in Language::available() {
        for (id, names) in defined(&language) {
            assert!(english.get(&id).is_some_and(|known| names.is_subset(known)), "{language:?}: {id}");
        }
    }
}

#[test]
fn a_message_inside_another_is_translated_and_text_is_not() {
    let message = msg!("action-failed", action = msg!("action-read", name = "{ $cause }"), cause = "Try again later");
    assert_eq!(message.english(), "Could not read { $cause }: Try again later.");
    assert_eq!(message.translate(&french()), "Impossible de lire { $cause }\u{a0}: Try again later.");
}

#[test]
fn numbers_are_exact_and_lists_have_commas() {
    let message = msg!("list-with-more", names = vec!["a", "b"], count = 12_345);
    assert_eq!(message.english(), "a, b and 12345 more");
    assert_eq!(msg!("action-read-issue", number = u64::MAX).english(), "read issue #18446744073709551615");
}

#[test]
fn russian_has_its_plural_forms() {
    let russian = Language::for_locale("ru-RU").unwrap();
    let texts = [0, 1, 2, 5, 21].map(|count: u32| msg!("tray-waiting", count).translate(&russian));
    let expected = [
        "Ничто не требует внимания",
        "1 задача ждёт вас",
        "2 задачи ждут вас",
        "5 задач ждут вас",
        "21 задача ждёт вас",
    ];
    assert_eq!(texts, expected);
}

#[test]
fn a_language_with_no_translation_gets_english() {
    assert_eq!(msg!("try-later-hint").translate(&Language("tlh".to_owned())), "Try again later.");
}

#[test]
fn a_locale_with_a_region_finds_its_language() {
    assert_eq!(["fr-CA", "fr", "tlh-FR"].map(Language::for_locale), [Some(french()), Some(french()), None]);
}

#[test]
fn json_has_the_english_and_beside_it_the_id_and_arguments() {
    let error = Error::invalid(Message::verbatim("No."), msg!("text-too-long-hint", limit = 80));
    let stored = json!({
        "code": "invalid_input",
        "message": "No.",
        "message_i18n": null,
        "hint": "Shorten it to 80 at most.",
        "hint_i18n": { "id": "text-too-long-hint", "args": { "limit": 80 } },
    });
    assert_eq!(serde_json::to_value(&error).unwrap(), stored);
    assert_eq!(serde_json::from_value::<Error>(stored).unwrap(), error);
}

#[test]
fn an_error_stored_by_the_first_release_shows_in_english() {
    let stored = json!({ "code": "timeout", "message": "It took too long.", "hint": "Try again later." });
    let error: Error = serde_json::from_value(stored).unwrap();
    assert_eq!(error.code, ErrorCode::Timeout);
    assert_eq!(error.to_message().translate(&french()), "It took too long. Try again later.");
}

#[test]
fn a_stored_message_that_no_longer_fits_the_files_shows_its_english() {
    let unknown_id = json!({ "id": "from-another-version", "args": {} });
    let unknown_id_inside = json!({ "id": "not-found", "args": { "what": unknown_id } });
    let missing_argument = json!({ "id": "not-found", "args": {} });
    for stored in [unknown_id, unknown_id_inside, missing_argument] {
        let message = Message::from_parts("As it was.".to_owned(), serde_json::from_value(stored).unwrap());
        assert_eq!(message.translate(&french()), "As it was.");
    }
}

#[test]
fn shortening_reaches_the_text_of_nested_arguments() {
    let long = msg!("not-found", what = msg!("item-project", id = "x".repeat(100)));
    let short = long.shortened(|text| text.chars().take(5).collect());
    assert_eq!(short.english(), "There");
    assert_eq!(short.translate(&french()), "Introuvable\u{a0}: le projet xxxxx.");
}
