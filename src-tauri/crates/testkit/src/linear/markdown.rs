//! Rewrites posted Markdown as Linear does when it stores a comment as a document and writes that out again.

use regex::{Captures, Regex};
use std::sync::LazyLock;

/// Code, escapes and links are matched too, so that nothing inside them is rewritten.
static SPAN: LazyLock<Regex> = LazyLock::new(|| {
    let spans = [
        r"\\.|``.+?``|`[^`]+`",
        r"(?<comment><!--.*?-->)",
        r#"(?:!\[[^\]]*\]\(\s*<?|<img [^>]*src=["']?)(?<image>[^\s)>"']+)"#,
        r"\[[^\]!]*\]\([^)]*\)",
        r"<(?<enclosed>https?://[^\s>]+)>",
        r"(?<bare>https?://[^\s<>\\]*[^\s<>\\.,;:)])",
        r"\b_(?<emphasis>[^_]+)_\b",
    ];
    Regex::new(&spans.join("|")).unwrap()
});
static BULLET: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^(\s*)[-+] ").unwrap());

/// Returns the stored text, and adds the address of each image in it to `images`.
pub fn normalise(markdown: &str, images: &mut Vec<String>) -> String {
    let (mut lines, mut fence): (Vec<String>, _) = (Vec::new(), None);
    for line in markdown.lines() {
        let backticks = line.trim_start_matches([' ', '>']).chars().take_while(|it| *it == '`').count();
        match fence {
            Some(length) if backticks >= length => fence = None,
            Some(_) => {}
            None if backticks >= 3 => fence = Some(backticks),
            None => {
                let line = BULLET.replace(line.trim_end(), "$1* ");
                let line = SPAN.replace_all(&line, |span: &Captures| rewrite(span, images));
                if !line.is_empty() || lines.last().is_some_and(|last| !last.is_empty()) {
                    lines.push(line.into_owned());
                }
                continue;
            }
        }
        lines.push(line.to_owned());
    }
    lines.join("\n").trim_end().to_owned()
}

fn rewrite(span: &Captures, images: &mut Vec<String>) -> String {
    let group = |name| span.name(name).map(|found| found.as_str());
    images.extend(group("image").map(String::from));
    match (group("comment"), group("enclosed").or(group("bare")), group("emphasis")) {
        (Some(_), ..) => String::new(),
        (_, Some(address), _) => format!("[{address}](<{address}>)"),
        (_, _, Some(text)) => format!("*{text}*"),
        (None, None, None) => span[0].to_owned(),
    }
}
