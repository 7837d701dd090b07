//! Converts a ticket's HTML to Markdown, at a cost in proportion to its size. Strangers write it, and some small
//! documents make an HTML parser or the converter use gigabytes. Those are not converted.

use htmd::element_handler::{HandlerResult, Handlers};
use htmd::{Element, HtmlToMarkdown, Node};
use regex::Regex;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::LazyLock;

const LARGEST: usize = 2 << 20;
const DEEPEST: usize = 100;
/// The converter numbers each item of a list by counting from the first.
const MOST_LIST_ITEMS: usize = 5000;
/// How many times longer than its HTML the Markdown may be.
const MOST_GROWTH: usize = 4;

// Unicode noncharacters, with which rows and cells mark their start for the table around them.
const ROW: char = '\u{fdd0}';
const CELL: char = '\u{fdd1}';
const HEADER: char = '\u{fdd2}';

static CONVERTER: LazyLock<HtmlToMarkdown> = LazyLock::new(|| {
    HtmlToMarkdown::builder()
        .skip_tags(vec!["script", "style"])
        .add_handler(vec!["thead", "tbody", "tfoot", "tr", "th", "td"], table_part)
        .add_handler(vec!["table"], table)
        .build()
});

/// None if it is over a limit.
pub fn to_markdown(html: &str) -> Option<String> {
    if html.len() > LARGEST || !is_cheap_to_parse(html) {
        return None;
    }
    let convert = || {
        let tree = CONVERTER.html_to_tree(html).ok()?;
        fits(&tree, DEEPEST).then(|| CONVERTER.tree_to_markdown(&tree))
    };
    let markdown = std::panic::catch_unwind(convert).ok().flatten()?;
    (markdown.len() <= html.len() * MOST_GROWTH + 1024).then_some(markdown)
}

/// Converting a deeper tree would overflow the stack.
fn fits(node: &Rc<Node>, levels: usize) -> bool {
    levels > 0 && node.children.borrow().iter().all(|child| fits(child, levels - 1))
}

/// Estimates from the tags alone what parsing would cost. At each tag, a parser may look through all open elements, and
/// may make a copy of every formatting element that was left open.
fn is_cheap_to_parse(html: &str) -> bool {
    const FORMATTING: &str = "a b big code em font i nobr s small strike strong tt u";
    const NEEDS_NO_END_TAG: &str =
        "area base br col dd dt embed hr img input li link meta option p source td th tr wbr";
    const BYTES_PER_NODE: usize = 100;
    const MOST_COPIED_BYTES: usize = 32 << 20;
    static TAG: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"<!--(?s:.*?)(?:-->|$)|<(/?)([a-zA-Z][^\s/>]*)(?:"[^"]*"|'[^']*'|[^>])*>?"#)
            .expect("a valid pattern")
    });
    let is_among = |names: &str, name: &str| names.split(' ').any(|known| known == name);
    // By name, what a copy of each open element would cost.
    let mut open: HashMap<String, Vec<usize>> = HashMap::new();
    let (mut depth, mut open_bytes, mut copied_bytes, mut list_items) = (0, 0, 0, 0);
    for tag in TAG.captures_iter(html) {
        let Some(name) = tag.get(2).map(|name| name.as_str().to_ascii_lowercase()) else { continue };
        if !tag[1].is_empty() {
            if let Some(bytes) = open.get_mut(&name).and_then(Vec::pop) {
                (depth, open_bytes) = (depth - 1, open_bytes - bytes);
            }
        } else if is_among(NEEDS_NO_END_TAG, &name) {
            list_items += usize::from(name == "li");
        } else {
            let bytes = if is_among(FORMATTING, &name) { tag[0].len() + BYTES_PER_NODE } else { 0 };
            open.entry(name).or_default().push(bytes);
            (depth, open_bytes) = (depth + 1, open_bytes + bytes);
        }
        copied_bytes += open_bytes;
        if depth > DEEPEST || copied_bytes > MOST_COPIED_BYTES || list_items > MOST_LIST_ITEMS {
            return false;
        }
    }
    true
}

fn table_part(handlers: &dyn Handlers, element: Element) -> Option<HandlerResult> {
    let content = handlers.walk_children(element.node).content;
    let marked = match element.tag {
        "tr" => format!("{ROW}{content}"),
        "th" => format!("{CELL}{HEADER}{content}"),
        "td" => format!("{CELL}{content}"),
        _ => content,
    };
    Some(marked.into())
}

/// The converter's own tables pad every row to the widest cell, which multiplies their size.
fn table(handlers: &dyn Handlers, element: Element) -> Option<HandlerResult> {
    let content = handlers.walk_children(element.node).content;
    let mut parts = content.split(ROW);
    let caption = parts.next().unwrap_or_default().trim();
    let has_header = parts.clone().next().is_some_and(|row| row.contains(HEADER));
    let rows: Vec<Vec<_>> =
        parts.map(|row| row.split(CELL).skip(1).map(|cell| cell.trim_start_matches(HEADER).trim()).collect()).collect();
    // A table with no header is often a layout, whose cells contain whole paragraphs or code.
    let body = if has_header { markdown_table(&rows) } else { rows.concat().join("\n\n") };
    Some(format!("\n\n{caption}\n\n{body}\n\n").replace("\n\n\n\n", "\n\n").into())
}

fn markdown_table(rows: &[Vec<&str>]) -> String {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let mut lines = rows.iter().map(|cells| {
        let cells: Vec<_> = cells.iter().map(|cell| cell.replace('\n', " ").replace('|', "&#124;")).collect();
        format!("| {} |", cells.join(" | "))
    });
    // Renderers drop the cells that are beyond the header's last one.
    let header = lines.next().unwrap_or_default() + &" |".repeat(columns - rows.first().map_or(0, Vec::len));
    [header, format!("|{}", " --- |".repeat(columns))].into_iter().chain(lines).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_keeps_every_cell() {
        let html = "<table><thead><tr><th>Name</th></tr></thead>\n<tr> <td>a|b</td> <td><b>2</b></td> </tr></table>";
        assert_eq!(to_markdown(html).unwrap(), "| Name | |\n| --- | --- |\n| a&#124;b | **2** |");
        let layout = "<table><tr><td>Trace:</td><td><pre><code>one\n  two</code></pre></td></tr></table>";
        assert_eq!(to_markdown(layout).unwrap(), "Trace:\n\n```\none\n  two\n```");
    }

    #[test]
    fn one_large_cell_or_one_wide_row_does_not_multiply_a_table() {
        let rows = "<tr><td>row</td></tr>".repeat(10_000);
        for large in [format!("<td>{}</td>", "x".repeat(100_000)), "<td>x</td>".repeat(10_000)] {
            let html = format!("<table><tr><th>Name</th></tr><tr>{large}</tr>{rows}</table>");
            let markdown = to_markdown(&html).unwrap();
            assert!(markdown.len() < html.len() && markdown.matches("| row |").count() == 10_000);
        }
    }

    #[test]
    fn html_that_would_grow_out_of_proportion_is_not_converted() {
        let unclosed: String = (0..90).map(|number| format!("<b id={number}>")).collect();
        for html in [
            format!("<p><a href=\"{}\">{}", "x".repeat(10_000), "<p>x".repeat(5000)),
            format!("<p>{unclosed}{}", "<p>x".repeat(10_000)),
            format!("{}{}", "<blockquote>".repeat(90), "x<br>".repeat(1000)),
            "<div></b><!-- </div> -->".repeat(10_000),
            format!("<ol>{}", "<li>x".repeat(10_000)),
        ] {
            assert_eq!(to_markdown(&html).map(|markdown| markdown.len()), None, "{html:.60}");
        }
    }
}
