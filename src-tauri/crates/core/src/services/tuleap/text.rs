//! Tuleap's three text formats, turned into Markdown.

use super::json::text;
use crate::model::fenced;
use crate::services::html;
use serde_json::Value;

#[derive(Debug, Clone, PartialEq)]
pub enum Text {
    Plain(String),
    Markdown(String),
}

impl Text {
    /// Text written in Markdown comes as HTML too, and `format` then says `html`.
    pub fn read(body: &Value, format: &Value, commonmark: &Value) -> Option<Self> {
        if let Some(markdown) = text(commonmark) {
            return Some(Self::Markdown(markdown));
        }
        let body = text(body)?;
        if format != "html" {
            return Some(Self::Plain(body));
        }
        match html::to_markdown(&body) {
            Some(markdown) => (!markdown.trim().is_empty()).then_some(Self::Markdown(markdown)),
            None => Some(Self::Plain(body)),
        }
    }

    pub fn into_markdown(self) -> String {
        match self {
            Self::Plain(text) => verbatim(&text),
            Self::Markdown(markdown) => markdown,
        }
    }
}

/// Plain text as Markdown. What a renderer would alter, such as a stack trace, goes in a code block unchanged.
pub fn verbatim(text: &str) -> String {
    let has_markup = text.contains(['<', '*', '_', '`', '[', '\\', '|', '&', '~'])
        || text.lines().any(|line| line.starts_with([' ', '\t', '#', '>', '=']) || line.starts_with("--"));
    if has_markup { fenced("text", text) } else { text.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn markdown(body: &str, format: &str) -> String {
        Text::read(&json!(body), &json!(format), &Value::Null).unwrap().into_markdown()
    }

    #[test]
    fn html_becomes_markdown_without_its_scripts() {
        assert_eq!(markdown("<p>Un <b>&eacute;cart</b></p><script>alert(1)</script>", "html"), "Un **écart**");
    }

    #[test]
    fn plain_text_keeps_every_character() {
        assert_eq!(markdown("The total is wrong.", "text"), "The total is wrong.");
        assert_eq!(markdown("Vec<T> in __init__\n```", "text"), "````text\nVec<T> in __init__\n```\n````");
    }

    #[test]
    fn html_of_any_depth_is_read() {
        for depth in [90, 3000] {
            assert!(markdown(&format!("{}deep", "<span>".repeat(depth)), "html").contains("deep"));
        }
    }
}
