//! Putting text that others wrote into a line, a sentence or a Markdown page.

use crate::error::{Error, Result};
use crate::message::{Message, msg};

/// Returns the text on one line, with single spaces between its words and none around them.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn cut(text: &str, most_chars: usize) -> String {
    text.char_indices().nth(most_chars).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

/// A code block that its text can't close.
pub fn fenced(language: &str, text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", text.trim_end())
}

/// Lists names in a sentence, however many they are.
pub fn name_some(names: &[String]) -> Message {
    name_up_to(20, names)
}

pub fn name_up_to(most: usize, names: &[String]) -> Message {
    match names.split_at_checked(most) {
        Some((names, rest)) if !rest.is_empty() => msg!("list-with-more", names, count = rest.len()),
        _ => msg!("list", names),
    }
}

pub fn within_limit(subject: Message, text: &str, most_chars: usize) -> Result<()> {
    match text.chars().count() {
        chars if chars > most_chars => Err(Error::invalid(
            msg!("text-too-long", subject, count = chars),
            msg!("text-too-long-hint", limit = most_chars),
        )),
        _ => Ok(()),
    }
}
