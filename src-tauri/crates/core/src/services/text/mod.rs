//! Keeps text that agents and reporters wrote from acting on a service.
//!
//! Services close tickets on certain words, notify people who are mentioned, run commands and fetch images. A text may
//! reach several of them, as a commit message does, so one rule covers them all: a word joiner, which has no width, is
//! put inside each thing that would act. The text looks the same. Code is not exempt, because the services disagree on
//! what code is, and because a text that is cut or quoted can end a code block.

#[cfg(test)]
mod tests;

use super::SERVICES;
use regex::Regex;
use std::sync::LazyLock;

const JOINER: char = '\u{2060}';

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

static CLOSING_WORD: LazyLock<Regex> = LazyLock::new(|| pattern("(?i)clos|fix|solv|implement|complet|reopen"));

/// What follows the start of a closing word when it acts: the rest of the word, at most two other words, such as
/// "issue" or a Tuleap tracker's name, and a reference. That is a number, an address or a key such as `SHOP-12`.
static THEN_A_REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^[a-zA-Z]*(?:[^\w\n]*\n?\s*[\w-]+){0,2}?[^\w\n]*\n?\s*[\w./-]*?(?:[#!]\w|://|\w-[0-9]|[A-Z0-9]-[A-Z])")
});

/// In each of these, the joiner goes at the end of the first group.
static ACTIVE: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let common = [
        // A mention. An `@` inside a word is part of an email address.
        pattern(r"((?-u:\B)@|_@|(?i:&#0*64;|&#x0*40;|&commat;))[^\s\u{2060}]"),
        // An image, in Markdown.
        pattern(r"(!)\["),
        // HTML that loads something, or that hides the text after it.
        pattern(
            r"(?i)(<)(?:!--|(?:img|image|picture|video|audio|source|track|iframe|frame|embed|object|svg|link|style|script|input)\b)",
        ),
        // A command, such as GitLab's `/close`.
        pattern(r"(?m)(^[ \t]*)/[a-zA-Z]"),
    ];
    common
        .into_iter()
        .chain(SERVICES.iter().flat_map(|service| service.active_text()).map(|text| pattern(text)))
        .collect()
});

/// Returns the text, unable to close a ticket, mention anyone, run a command or load an image. Doing it twice changes
/// nothing more.
pub fn make_inert(text: &str) -> String {
    // GitLab drops carriage returns before it looks for commands.
    let text = text.replace('\r', "");
    let closes = |word: &regex::Match| THEN_A_REFERENCE.is_match(start_of(&text[word.start()..]));
    let first_letter = |word: regex::Match| word.start() + word.as_str().chars().next().map_or(0, char::len_utf8);
    let mut places: Vec<_> = CLOSING_WORD.find_iter(&text).filter(closes).map(first_letter).collect();
    for pattern in ACTIVE.iter() {
        // Matches can overlap, as in `@@name`, so each search starts just after the start of the last match.
        let mut from = 0;
        while let Some(group) = pattern.captures_at(&text, from).and_then(|found| found.get(1)) {
            places.push(group.end());
            from = text.ceil_char_boundary(group.start() + 1);
        }
    }
    places.sort_unstable();
    places.dedup();
    let (mut inert, mut copied) = (String::with_capacity(text.len()), 0);
    for place in places {
        inert.push_str(&text[copied..place]);
        inert.push(JOINER);
        copied = place;
    }
    inert + &text[copied..]
}

/// Bounds the work for each closing word. No reference is that far from its word.
fn start_of(text: &str) -> &str {
    &text[..text.floor_char_boundary(2000)]
}

/// Lists the web addresses in a text.
pub(super) fn links(text: &str) -> impl Iterator<Item = &str> {
    static LINK: LazyLock<Regex> = LazyLock::new(|| pattern(r#"https?://[^\s<>"'`()\[\]]*[^\s<>"'`()\[\].,;:!?]"#));
    LINK.find_iter(text).map(|link| link.as_str())
}
