//! Removes personal data from the few texts of an event that Orchai keeps. An event's user, request, variables, tags
//! and breadcrumbs are never read into a ticket, but an error's message may quote them.

use crate::model::cut;
use crate::secrets::{HIDDEN, hide_tokens};
use regex::{Regex, RegexBuilder};
use serde_json::Value;
use std::sync::LazyLock;

const LONGEST: usize = 1000;

/// Each pattern's first group is kept.
static PERSONAL: LazyLock<[Regex; 6]> = LazyLock::new(|| {
    [
        // An email address.
        r"()[\w.+%-]+(?:@|%40)[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}",
        // An IP address.
        r"()\b(?:\d{1,3}\.){3}\d{1,3}\b",
        r"()\b(?:(?:[0-9a-fA-F]{1,4}:){7}|(?:[0-9a-fA-F]{1,4}:){2,6}:(?:[0-9a-fA-F]{1,4}:)*)[0-9a-fA-F]{1,4}\b",
        // The number of a card or of a telephone.
        r"()(?:\b(?:\d[ -]?){12,18}\d\b|\+\d[\d .-]{7,}\d)",
        // The name of a home folder.
        r"(/home/|/Users/|\\Users\\)[^/\\\s]+",
        // The query of an address.
        r#"(://[^\s?'"]*\?)[^\s'"]+"#,
    ]
    .map(|pattern| Regex::new(pattern).expect("a valid pattern"))
});

/// Hides what looks like personal data, and what an event says about its user.
#[derive(Default)]
pub struct Redactor(Option<Regex>);

impl Redactor {
    pub fn of_event(event: &Value) -> Self {
        /// A shorter value, such as the id 7, would be found everywhere.
        const SHORTEST: usize = 4;
        let user = ["email", "username", "name", "ip_address", "id"].map(|key| event["user"][key].as_str());
        let mut values: Vec<_> =
            user.into_iter().flatten().filter(|value| (SHORTEST..LONGEST).contains(&value.len())).collect();
        values.sort_by_key(|value| std::cmp::Reverse(value.len()));
        let pattern = values.into_iter().map(regex::escape).reduce(|first, second| format!("{first}|{second}"));
        Self(pattern.and_then(|pattern| RegexBuilder::new(&pattern).case_insensitive(true).build().ok()))
    }

    pub fn clean(&self, text: &str) -> String {
        let hide = |text: String, pattern: &Regex| pattern.replace_all(&text, format!("${{1}}{HIDDEN}")).into_owned();
        let text = PERSONAL.iter().fold(hide_tokens(text), hide);
        cut(&self.0.iter().fold(text, hide), LONGEST)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn personal_data_is_hidden_and_the_rest_of_a_message_stays() {
        let redactor = Redactor::of_event(&serde_json::json!({ "user": { "id": "7", "username": "buyer_42" } }));
        let text = "Buyer_42 (a.b+c@mail.example.test, 203.0.113.9, 2001:db8::1f) paid 7 by 4111 1111 1111 1111 \
                    at https://shop.test/pay?name=x in /home/buyer/app.py, Cart::add v1.2.3";
        let expected = "(hidden) ((hidden), (hidden), (hidden)) paid 7 by (hidden) \
                        at https://shop.test/pay?(hidden) in /home/(hidden)/app.py, Cart::add v1.2.3";
        assert_eq!(redactor.clean(text), expected);
    }
}
