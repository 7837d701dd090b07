//! What a secret looks like, for text that is about to leave the machine.

use regex::Regex;
use std::sync::LazyLock;

/// The tokens of well-known services, and an address that contains a password.
pub static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let prefixes = "gh[pousr]_|github_pat_|glpat-|lin_api_|sntry[su]_|ATATT|sk-|tlp-k1-|AIza|npm_|xox[abp]-|eyJ";
    Regex::new(&format!(r"\b(?:{prefixes})[\w.-]{{20,}}|\bAKIA[A-Z0-9]{{16}}|\w+://[^\s/:@]+:[^\s/@$]+@"))
        .expect("a valid pattern")
});

pub const HIDDEN: &str = "(hidden)";

pub fn hide_tokens(text: &str) -> String {
    TOKEN.replace_all(text, HIDDEN).into_owned()
}
