//! Turns what a person typed into an FTS5 query. None of it is ever read as FTS5's own syntax.

use crate::error::Result;
use crate::message::msg;
use crate::model::within_limit;

const MOST_CHARS: usize = 500;

/// Letters that are written in two ways, which the index doesn't fold into one.
const SPELLINGS: [(&str, &str); 4] = [("œ", "oe"), ("æ", "ae"), ("ß", "ss"), ("ё", "е")];

/// Builds the query. Every word must match, and may be the start of a longer word. Words in quotes must follow each
/// other. Returns None for a blank text, which matches every ticket.
pub(super) fn query(typed: &str) -> Result<Option<String>> {
    let typed = typed.trim();
    if typed.is_empty() {
        return Ok(None);
    }
    within_limit(msg!("subject-search"), typed, MOST_CHARS)?;
    let text = typed.to_lowercase().replace(char::is_control, " ");
    let mut terms = Vec::new();
    for (place, part) in text.split(['"', '“', '”', '«', '»']).enumerate() {
        if place % 2 == 1 {
            terms.extend(term(part, false));
        } else {
            // Nearly every ticket has a word that starts with a given letter.
            terms.extend(part.split_whitespace().filter_map(|word| term(word, word.chars().nth(1).is_some())));
        }
    }
    // The empty phrase matches nothing.
    Ok(Some(if terms.is_empty() { "\"\"".to_owned() } else { terms.join(" AND ") }))
}

fn term(words: &str, is_prefix: bool) -> Option<String> {
    if !words.contains(char::is_alphanumeric) {
        return None;
    }
    let mut spellings = vec![words.to_owned()];
    for (joined, plain) in SPELLINGS {
        spellings.push(words.replace(joined, plain));
        spellings.extend(
            words
                .match_indices(plain)
                .take(4)
                .map(|(at, _)| [&words[..at], joined, &words[at + plain.len()..]].concat()),
        );
    }
    spellings.sort();
    spellings.dedup();
    let star = if is_prefix { "*" } else { "" };
    let phrases: Vec<_> = spellings.iter().map(|spelling| format!("\"{spelling}\"{star}")).collect();
    Some(format!("({})", phrases.join(" OR ")))
}
