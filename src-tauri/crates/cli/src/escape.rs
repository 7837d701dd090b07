//! Escapes the characters that could control the terminal, reorder a line or be invisible.

use std::fmt::Write;

pub fn is_deceptive(c: char) -> bool {
    let sets_direction =
        matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    // The joiners U+200C and U+200D are left out, since emoji and several scripts need them.
    let is_invisible = matches!(c, '\u{200b}' | '\u{2028}' | '\u{2029}' | '\u{2060}'..='\u{2064}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}');
    (c.is_control() && c != '\n' && c != '\t') || sets_direction || is_invisible
}

pub fn in_text(text: &str) -> String {
    replaced(text, |c, escaped| escaped.extend(c.escape_unicode()))
}

/// Escapes them in a JSON text, without changing its value.
pub fn in_json(json: &str) -> String {
    replaced(json, |c, escaped| {
        c.encode_utf16(&mut [0; 2]).iter().for_each(|unit| _ = write!(escaped, "\\u{unit:04x}"))
    })
}

fn replaced(text: &str, escape: impl Fn(char, &mut String)) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if is_deceptive(c) { escape(c, &mut escaped) } else { escaped.push(c) }
    }
    escaped
}
