//! Writes Markdown in Jira's two formats: a JSON tree on Cloud, and wiki markup on Data Center. Only paragraphs, bold
//! text and code are kept. All else becomes plain text, so nothing can mention anyone or embed anything.

use crate::services::text::links;
use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use serde_json::{Value, json};

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Plain,
    Bold,
    Code,
    /// An address, shown as itself.
    Link,
}

type Paragraph = Vec<(Style, String)>;

fn paragraphs(markdown: &str) -> Vec<Paragraph> {
    let (mut all, mut current, mut style) = (Vec::new(), Paragraph::new(), Style::Plain);
    for event in Parser::new(markdown) {
        let (style_here, text) = match event {
            Event::Text(text) | Event::InlineHtml(text) | Event::Html(text) => (style, text.into_string()),
            Event::Code(text) => (Style::Code, text.into_string()),
            Event::SoftBreak | Event::HardBreak => (style, " ".to_owned()),
            Event::Start(Tag::Item) => (style, "• ".to_owned()),
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => {
                style = if matches!(event, Event::Start(_)) { Style::Bold } else { Style::Plain };
                continue;
            }
            Event::End(
                TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::CodeBlock | TagEnd::HtmlBlock | TagEnd::Item,
            ) => {
                all.push(std::mem::take(&mut current));
                continue;
            }
            _ => continue,
        };
        match current.last_mut() {
            Some((last, earlier)) if *last == style_here && style_here != Style::Code => earlier.push_str(&text),
            _ => current.push((style_here, text)),
        }
    }
    let split = |paragraph: Paragraph| {
        paragraph.into_iter().flat_map(with_links).filter(|(_, text)| !text.is_empty()).collect()
    };
    all.into_iter().map(split).filter(|paragraph: &Paragraph| !paragraph.is_empty()).collect()
}

fn with_links((style, text): (Style, String)) -> Paragraph {
    let (mut parts, mut rest) = (Vec::new(), text.as_str());
    for link in
        links(&text).filter(|link| style == Style::Plain && !link.contains(['|', '!', '{', '}', '~', '^', '\\']))
    {
        let Some((before, after)) = rest.split_once(link) else { break };
        parts.extend([(style, before.to_owned()), (Style::Link, link.to_owned())]);
        rest = after;
    }
    parts.push((style, rest.to_owned()));
    parts
}

/// Atlassian Document Format.
pub fn to_document(markdown: &str) -> Value {
    let node = |(style, text): (Style, String)| match style {
        Style::Plain => json!({ "type": "text", "text": text }),
        Style::Bold => json!({ "type": "text", "text": text, "marks": [{ "type": "strong" }] }),
        Style::Code => json!({ "type": "text", "text": text, "marks": [{ "type": "code" }] }),
        Style::Link => {
            json!({ "type": "text", "text": text, "marks": [{ "type": "link", "attrs": { "href": text } }] })
        }
    };
    let block = |paragraph: Paragraph| json!({ "type": "paragraph", "content": paragraph.into_iter().map(node).collect::<Vec<_>>() });
    json!({ "version": 1, "type": "doc", "content": paragraphs(markdown).into_iter().map(block).collect::<Vec<_>>() })
}

pub fn to_wiki(markdown: &str) -> String {
    let part = |(style, text): (Style, String)| match style {
        Style::Plain => escaped(&text),
        Style::Bold => format!("*{}*", escaped(text.trim())),
        Style::Code => format!("{{{{{}}}}}", escaped(text.trim())),
        Style::Link => format!("[{text}]"),
    };
    let lines: Vec<String> =
        paragraphs(markdown).into_iter().map(|paragraph| paragraph.into_iter().map(part).collect()).collect();
    lines.join("\n\n")
}

/// A backslash can't be escaped by another, since two are a line break. A word joiner after it keeps it from escaping
/// the backslash that follows.
fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '\\' => "\\\u{2060}".to_owned(),
        '\n' => " ".to_owned(),
        _ if "[]{}!*_-+^~|#?".contains(c) => format!("\\{c}"),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_keeps_its_bold_text_its_link_and_its_signature() {
        let markdown = "**Orchai has a fix,** see https://forge.test/a/-/pulls/1.\n\n`Orchai outcome a1.b2 for Team`";
        assert_eq!(
            to_wiki(markdown),
            "*Orchai has a fix,* see [https://forge.test/a/-/pulls/1].\n\n{{Orchai outcome a1.b2 for Team}}"
        );
        let signature =
            json!({ "type": "text", "text": "Orchai outcome a1.b2 for Team", "marks": [{ "type": "code" }] });
        assert_eq!(to_document(markdown)["content"][1]["content"], json!([signature]));
    }

    #[test]
    fn no_text_becomes_a_mention_an_image_or_a_macro() {
        let pieces = [
            "[",
            "~lead",
            "]",
            "!",
            "a.png",
            "{",
            "html",
            "}",
            "\\",
            "`",
            "**",
            " ",
            "\n",
            "https://x.test/a",
            "&#91;",
            "|",
        ];
        let active = regex::Regex::new(r"(^|[^\\])(\[~|!|\{html)").unwrap();
        let mut rng = fastrand::Rng::with_seed(2026);
        for _ in 0..5000 {
            let text: String = (0..rng.usize(1..12)).map(|_| *rng.choice(&pieces).unwrap()).collect();
            let wiki = to_wiki(&text);
            let bare = wiki.replace(r"\{", "  ").replace("{{", "  ");
            assert!(!active.is_match(&bare) && !wiki.contains(r"\\"), "{text:?} became {wiki:?}");
            assert!(!to_document(&text).to_string().contains(r#""text":"""#), "{text:?} has an empty node");
        }
    }
}
