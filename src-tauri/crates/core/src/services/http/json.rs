//! Parses a service's JSON. One broken character in one ticket must not make a whole page of tickets unreadable.

use regex::{Captures, Regex};
use serde::de::DeserializeOwned;
use std::sync::LazyLock;

/// A surrogate pair, half of one, or an escaped backslash, which is matched so that it starts no other escape.
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    let (high, low) = (r"\\u[dD][89abAB][0-9a-fA-F]{2}", r"\\u[dD][c-fC-F][0-9a-fA-F]{2}");
    Regex::new(&format!(r"{high}{low}|(?<lone>{high}|{low})|\\\\")).expect("a valid pattern")
});

/// Invalid UTF-8 and lone surrogates, which a text cut in the middle of an emoji leaves, are read as U+FFFD.
pub fn parse_json<T: DeserializeOwned>(bytes: &[u8]) -> serde_json::Result<T> {
    serde_json::from_slice(bytes).or_else(|_| {
        let repair = |found: &Captures| if found.name("lone").is_some() { r"\ufffd" } else { &found[0] }.to_owned();
        serde_json::from_str(&ESCAPE.replace_all(&String::from_utf8_lossy(bytes), repair))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_broken_characters_are_replaced() {
        let json = [br#"["a\ud83d", "\uDE00\ud83d\ud83d\ude00", "\\ud83d", ""#.as_slice(), b"\xff\"]"].concat();
        let expected = ["a\u{fffd}", "\u{fffd}\u{fffd}😀", r"\ud83d", "\u{fffd}"];
        assert_eq!(parse_json::<Vec<String>>(&json).unwrap(), expected);
    }

    #[test]
    fn endless_nesting_is_an_error() {
        assert!(parse_json::<serde_json::Value>("[".repeat(100_000).as_bytes()).is_err());
    }
}
