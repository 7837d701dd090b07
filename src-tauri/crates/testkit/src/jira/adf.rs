//! The Atlassian Document Format (ADF) of Jira Cloud: what it accepts, and how it shows it.

use crate::wire::escape;
use serde_json::{Value, json};

const INLINE: &[&str] = &["text", "hardBreak", "mention", "emoji", "inlineCard"];
const BLOCKS: &[&str] =
    &["paragraph", "heading", "codeBlock", "blockquote", "bulletList", "orderedList", "rule", "table", "panel"];

pub fn from_text(text: &str) -> Value {
    let paragraph = |line| json!({ "type": "paragraph", "content": [{ "type": "text", "text": line }] });
    let content: Vec<_> = text.lines().filter(|line| !line.is_empty()).map(paragraph).collect();
    json!({ "version": 1, "type": "doc", "content": content })
}

/// Checks the main rules only. `FakeJira::assert_valid_text` uses Atlassian's whole schema.
pub fn is_valid(document: &Value) -> bool {
    document["version"] == 1 && document["type"] == "doc" && document["content"].is_array() && is_valid_node(document)
}

fn is_valid_node(node: &Value) -> bool {
    let (allowed, least): (&[&str], usize) = match kind(node) {
        "text" => return node["text"].as_str().is_some_and(|text| !text.is_empty()) && has_valid_marks(node),
        "heading" if !matches!(node["attrs"]["level"].as_u64(), Some(1..=6)) => return false,
        "codeBlock" if list(node, "content").iter().any(|text| !list(text, "marks").is_empty()) => return false,
        "doc" => (BLOCKS, 0),
        "paragraph" | "heading" => (INLINE, 0),
        "codeBlock" => (&["text"], 0),
        "blockquote" | "listItem" => (&["paragraph", "bulletList", "orderedList", "codeBlock"], 1),
        "bulletList" | "orderedList" => (&["listItem"], 1),
        "table" => (&["tableRow"], 1),
        "tableRow" => (&["tableCell", "tableHeader"], 0),
        "tableCell" | "tableHeader" | "panel" => (BLOCKS, 1),
        _ => (&[], 0),
    };
    let children = list(node, "content");
    children.len() >= least && children.iter().all(|child| allowed.contains(&kind(child)) && is_valid_node(child))
}

fn has_valid_marks(text: &Value) -> bool {
    let marks = list(text, "marks");
    let is_code = marks.iter().any(|mark| kind(mark) == "code");
    marks.iter().all(|mark| match kind(mark) {
        "link" => mark["attrs"]["href"].is_string(),
        "code" | "annotation" => true,
        "strong" | "em" | "strike" | "underline" | "subsup" | "textColor" => !is_code,
        _ => false,
    })
}

/// One line for each paragraph. A link's address follows its text, unless they are the same.
pub fn plain_text(node: &Value) -> String {
    let inner: String = list(node, "content").iter().map(plain_text).collect();
    match kind(node) {
        "text" => match list(node, "marks").iter().find_map(|mark| mark["attrs"]["href"].as_str()) {
            Some(address) if node["text"] != address => format!("{} ({address})", string(&node["text"])),
            Some(_) | None => string(&node["text"]).to_owned(),
        },
        "hardBreak" | "paragraph" | "heading" | "codeBlock" => inner + "\n",
        "inlineCard" => string(&node["attrs"]["url"]).to_owned(),
        _ => inner,
    }
}

pub fn html(node: &Value) -> String {
    let inner: String = list(node, "content").iter().map(html).collect();
    let attribute = |name: &str| escape(string(&node["attrs"][name]));
    let tag = match kind(node) {
        "text" => return list(node, "marks").iter().fold(escape(string(&node["text"])), marked),
        "hardBreak" => return "<br/>\n".to_owned(),
        "rule" => return "<hr />\n".to_owned(),
        "mention" => return format!("<a class=\"user-hover\">{}</a>", attribute("text")),
        "inlineCard" => return link(&attribute("url"), &attribute("url")),
        "codeBlock" => return preformatted(&inner),
        "heading" => &format!("h{}", node["attrs"]["level"]),
        "paragraph" => "p",
        "blockquote" => "blockquote",
        "bulletList" => "ul",
        "orderedList" => "ol",
        "listItem" => "li",
        "table" => "table",
        "tableRow" => "tr",
        "tableCell" => "td",
        "tableHeader" => "th",
        _ => return inner.trim_end().to_owned(),
    };
    format!("<{tag}>{inner}</{tag}>\n")
}

fn marked(text: String, mark: &Value) -> String {
    let tag = match kind(mark) {
        "link" => return link(&escape(string(&mark["attrs"]["href"])), &text),
        "strong" => "b",
        "em" => "em",
        "code" => "tt",
        "strike" => "del",
        "underline" => "ins",
        _ => return text,
    };
    format!("<{tag}>{text}</{tag}>")
}

pub fn link(address: &str, text: &str) -> String {
    format!("<a href=\"{address}\" class=\"external-link\" rel=\"nofollow noreferrer\">{text}</a>")
}

pub fn preformatted(text: &str) -> String {
    format!("<div class=\"preformatted panel\"><div class=\"panelContent\">\n<pre>{text}</pre>\n</div></div>\n")
}

fn kind(node: &Value) -> &str {
    string(&node["type"])
}

fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn list<'a>(node: &'a Value, name: &str) -> &'a [Value] {
    node[name].as_array().map_or(&[], Vec::as_slice)
}
