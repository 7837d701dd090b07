//! The template of a commit message.

use crate::error::{Error, Result};
use crate::message::msg;
use regex::{Captures, Regex};
use std::sync::LazyLock;

const PLACEHOLDERS: [&str; 5] = ["title", "summary", "id", "ticket", "url"];

/// `values` are the title, summary, id, ticket reference and URL. A placeholder inside one of them stays text.
pub fn fill_commit_template(template: &str, values: [&str; 5]) -> Result<String> {
    static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\{ *(\w+) *\}").expect("a valid pattern"));
    let mut unknown = None;
    let filled = PLACEHOLDER.replace_all(template, |found: &Captures| {
        let position = PLACEHOLDERS.iter().position(|name| name.eq_ignore_ascii_case(&found[1]));
        position.map(|position| values[position]).unwrap_or_else(|| {
            unknown = Some(found[0].to_owned());
            ""
        })
    });
    match unknown {
        None => Ok(filled.into_owned()),
        Some(unknown) => Err(Error::invalid(
            msg!("template-unknown-placeholder", placeholder = unknown),
            msg!("template-unknown-placeholder-hint", placeholders = PLACEHOLDERS.join("}, {")),
        )),
    }
}
