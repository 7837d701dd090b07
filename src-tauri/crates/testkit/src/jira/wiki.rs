//! Shows the wiki markup of Jira Data Center as HTML. Backticks and HTML mean nothing in it, so they stay visible.

use super::adf::{link, preformatted};
use crate::wire::escape;
use regex::Regex;
use std::sync::LazyLock;

static MACRO: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?:^|[^\\{])(\{(code|noformat|quote)(?::[^}\n]*)?\})").unwrap());
static LINE_START: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^(h[1-6]\.|bq\.|[*#]+|-) +").unwrap());
static ENTITY: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^&(#\d+|[a-z]+);").unwrap());

pub fn html(markup: &str, site: &str) -> String {
    let Some(found) = MACRO.captures(markup) else { return blocks(markup, site).trim_end().to_owned() };
    let (start, name) = (found.get(1).expect("the group is not optional"), &found[2]);
    let rest = &markup[start.end()..];
    let (inside, after) = rest.split_once(&format!("{{{name}}}")).unwrap_or((rest, ""));
    let shown = match name {
        "quote" => format!("<blockquote>{}</blockquote>\n", html(inside, site)),
        _ => preformatted(&escape(inside.trim_matches('\n'))),
    };
    blocks(&markup[..start.start()], site) + &shown + &html(after, site)
}

fn blocks(markup: &str, site: &str) -> String {
    // Each block is a tag and its lines. An empty tag stands for an empty line.
    let mut blocks: Vec<(&str, Vec<String>)> = Vec::new();
    for line in markup.lines().map(str::trim) {
        let start = LINE_START.find(line).map_or("", |start| start.as_str());
        let tag = match start.chars().next() {
            Some('h') => &start[..2],
            Some('b') => "blockquote",
            Some('#') => "ol",
            Some(_) => "ul",
            None if line.is_empty() => "",
            None if line == "----" => "hr",
            None => "p",
        };
        let text = inline(&line[start.len()..], site);
        match blocks.last_mut() {
            Some((last, lines)) if *last == tag && matches!(tag, "p" | "ul" | "ol") => lines.push(text),
            Some(_) | None => blocks.push((tag, vec![text])),
        }
    }
    let show = |(tag, lines): (&str, Vec<String>)| match tag {
        "" => String::new(),
        "hr" => "<hr />\n".to_owned(),
        "ul" | "ol" => format!("<{tag}>\n\t<li>{}</li>\n</{tag}>\n", lines.join("</li>\n\t<li>")),
        "blockquote" => format!("<blockquote><p>{}</p></blockquote>\n", lines.concat()),
        _ => format!("<{tag}>{}</{tag}>\n", lines.join("<br/>\n")),
    };
    blocks.into_iter().map(show).collect()
}

fn inline(line: &str, site: &str) -> String {
    let (mut shown, mut rest) = (String::new(), line);
    while let Some(first) = rest.chars().next() {
        let starts_word = !line[..line.len() - rest.len()].ends_with(char::is_alphanumeric);
        let (html, after) =
            span(rest, starts_word, site).unwrap_or_else(|| (escape(&first.to_string()), &rest[first.len_utf8()..]));
        shown += &html;
        rest = after;
    }
    shown
}

/// The HTML of the markup that `text` starts with, and the text after it.
fn span<'a>(text: &'a str, starts_word: bool, site: &str) -> Option<(String, &'a str)> {
    let styled = |open, close, tag| {
        let (inside, after) = enclosed(text, open, close)?;
        Some((format!("<{tag}>{}</{tag}>", inline(inside, site)), after))
    };
    match text.as_bytes() {
        [b'\\', b'\\', ..] => Some(("<br class=\"atl-forced-newline\" />".to_owned(), &text[2..])),
        [b'\\', next, ..] if b"{}[]*_-+^~?!|#@()%".contains(next) => Some((format!("&#{next};"), &text[2..])),
        [b'&', ..] => ENTITY.find(text).map(|entity| (entity.as_str().to_owned(), &text[entity.end()..])),
        [b'{', b'{', ..] => styled("{{", "}}", "tt"),
        [b'[', ..] => enclosed(text, "[", "]").map(|(inside, after)| (bracketed(inside, site), after)),
        _ if !starts_word => None,
        [b'*', ..] => styled("*", "*", "b"),
        [b'_', ..] => styled("_", "_", "em"),
        [b'-', ..] => styled("-", "-", "del"),
        [b'+', ..] => styled("+", "+", "ins"),
        [b'^', ..] => styled("^", "^", "sup"),
        [b'~', ..] => styled("~", "~", "sub"),
        [b'!', ..] => {
            enclosed(text, "!", "!").map(|(name, after)| (format!("<img src=\"{}\" />", escape(name)), after))
        }
        _ if is_address(text) => {
            let address = text.split([' ', '|', ']', '<', '"']).next()?.trim_end_matches(['.', ',', ')']);
            Some((link(&escape(address), &escape(address)), &text[address.len()..]))
        }
        _ => None,
    }
}

/// What lies between `open` and the first `close` that may end it, and the text after that.
fn enclosed<'a>(text: &'a str, open: &str, close: &str) -> Option<(&'a str, &'a str)> {
    let (rest, is_style) = (text.strip_prefix(open)?, open == close);
    let mut ends = rest.char_indices().filter_map(|(at, _)| Some((&rest[..at], rest[at..].strip_prefix(close)?)));
    ends.find(|(inside, after)| {
        let is_loose = inside.trim() != *inside || inside.starts_with(open) || after.starts_with(char::is_alphanumeric);
        !(inside.is_empty() || inside.ends_with('\\') || (is_style && is_loose))
    })
}

fn bracketed(inside: &str, site: &str) -> String {
    match (inside.strip_prefix('~'), inside.rsplit_once('|')) {
        (Some(name), _) => {
            format!("<a href=\"{site}/secure/ViewProfile.jspa?name={0}\" class=\"user-hover\">{0}</a>", escape(name))
        }
        (None, Some((text, address))) if is_address(address) => {
            link(&escape(address), &if is_address(text) { escape(text) } else { inline(text, site) })
        }
        _ if is_address(inside) => link(&escape(inside), &escape(inside)),
        _ => format!("<span class=\"error\">&#91;{}&#93;</span>", escape(inside)),
    }
}

fn is_address(text: &str) -> bool {
    ["http://", "https://", "mailto:"].iter().any(|scheme| text.starts_with(scheme))
}
