//! The tests inside a Rust file: items under `#[cfg(test)]` or `#[test]`, and the code blocks of doc comments.

use super::lines::replace_ranges;
use regex::Regex;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;
use tree_sitter::{Node, Parser};

static FOR_TESTS: LazyLock<Regex> = LazyLock::new(|| {
    let condition = r"cfg\((test|doctest|all\(([^()]*,)?test[,)].*)\)\]";
    Regex::new(&format!(r"^#!?\[({condition}|(\w+::)*(test|rstest|test_case|quickcheck|bench)[(\]])"))
        .expect("a valid pattern")
});

const MOST_DEPTH: usize = 32;

/// An item in a container, which is a file, a module, an `impl` or a trait. The start and the end of a container count
/// as items too.
struct Item {
    /// Identifies the item across two versions of the file. It begins with the key of the item's container.
    key: String,
    /// Its position, including its attributes and doc comments.
    range: Range<usize>,
    is_test: bool,
    docs: Vec<Range<usize>>,
}

/// Returns `code` with its tests replaced by those of `tests`. A test is skipped if `code` lacks its module or item.
pub fn with_tests_of(code: &str, tests: &str) -> String {
    let (own, other) = (items(code), items(tests));
    let own_by_key: HashMap<_, _> = own.iter().flatten().map(|item| (&item.key, item)).collect();
    let other_by_key: HashMap<_, _> = other.iter().flatten().map(|item| (&item.key, item)).collect();
    let gone = own.iter().flatten().filter(|item| item.is_test && !other_by_key.contains_key(&item.key));
    let mut edits: Vec<_> = gone.map(|item| (item.range.clone(), String::new())).collect();
    for holder in &other {
        // A new test goes before the next item that both versions have.
        let mut waiting = String::new();
        for item in holder {
            let Some(kept) = own_by_key.get(&item.key) else {
                if item.is_test {
                    waiting += &format!("\n{}\n", &tests[item.range.clone()]);
                }
                continue;
            };
            let start = kept.range.start..kept.range.start;
            edits.push((start.clone(), std::mem::take(&mut waiting)));
            let (old_docs, new_docs) = (docs(code, kept), docs(tests, item));
            if item.is_test {
                edits.push((kept.range.clone(), tests[item.range.clone()].to_owned()));
            } else if !examples(&old_docs).eq(examples(&new_docs)) {
                edits.push((start, new_docs));
                edits.extend(kept.docs.iter().map(|range| (range.clone(), String::new())));
            }
        }
    }
    replace_ranges(code, edits)
}

/// Whether the file declares the module `name` for tests only.
pub fn declares_test_module(text: &str, name: &str) -> bool {
    let key = format!("/test mod_item {name}#1");
    items(text).iter().flatten().any(|item| item.key == key)
}

fn docs(text: &str, item: &Item) -> String {
    item.docs.iter().map(|range| format!("{}\n", text[range.clone()].trim_end())).collect()
}

/// Returns the content of the fenced code blocks.
fn examples(docs: &str) -> impl Iterator<Item = &str> {
    docs.split("```").skip(1).step_by(2)
}

/// Lists the items of each container, in order.
fn items(text: &str) -> Vec<Vec<Item>> {
    let mut parser = Parser::new();
    let tree = parser.set_language(&tree_sitter_rust::LANGUAGE.into()).ok().and_then(|()| parser.parse(text, None));
    let Some(tree) = tree else { return Vec::new() };
    let source = |node: Node| text.get(node.byte_range()).unwrap_or_default();
    let mut holders = Vec::new();
    let mut pending = vec![(String::new(), tree.root_node(), 0)];
    while let Some((prefix, holder, depth)) = pending.pop() {
        let (start, end) = if depth == 0 { (0, text.len()) } else { (holder.start_byte() + 1, holder.end_byte() - 1) };
        let edge =
            |name: &str, at| Item { key: format!("{prefix}/{name}"), range: at..at, is_test: false, docs: vec![] };
        let mut found = vec![edge("start", start)];
        let mut repeats: HashMap<String, usize> = HashMap::new();
        let mut next = None::<Item>;
        for node in holder.named_children(&mut holder.walk()) {
            let is_comment = node.kind().ends_with("_comment");
            if is_comment && node.child_by_field_name("inner").is_some() {
                found[0].docs.push(node.byte_range());
            }
            if node.kind() == "inner_attribute_item" || (is_comment && node.child_by_field_name("outer").is_none()) {
                continue;
            }
            let mut item = next.take().unwrap_or_else(|| edge("", node.start_byte()));
            item.range.end = node.end_byte();
            if is_comment || node.kind() == "attribute_item" {
                item.docs.extend(is_comment.then(|| node.byte_range()));
                item.is_test |= FOR_TESTS.is_match(&source(node).split_whitespace().collect::<String>());
                next = Some(item);
                continue;
            }
            let names = ["name", "trait", "type"].into_iter().filter_map(|field| node.child_by_field_name(field));
            let name = names.map(source).reduce(|first, _| first).unwrap_or_else(|| source(node));
            let subject = node.child_by_field_name("type").filter(|_| node.kind() == "impl_item").map(source);
            let kind = if item.is_test { format!("test {}", node.kind()) } else { node.kind().to_owned() };
            let key = format!("{prefix}/{kind} {name:.200}{:.200}", subject.unwrap_or_default());
            item.key = format!("{key}#{}", repeats.entry(key.clone()).and_modify(|count| *count += 1).or_insert(1));
            let body = node.child_by_field_name("body").filter(|body| source(*body).ends_with('}'));
            if let Some(body) =
                body.filter(|body| body.kind() == "declaration_list" && !item.is_test && depth < MOST_DEPTH)
            {
                pending.push((item.key.clone(), body, depth + 1));
            }
            found.push(item);
        }
        found.push(edge("end", end));
        holders.push(found);
    }
    holders
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str) -> String {
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn test_items_and_examples_move_and_the_code_stays() {
        let base =
            "//! Old.\n/// Adds.\nfn total() { old }\nmod inner { fn f() { old } }\n#[cfg(test)]\nmod tests { old }\n";
        let fix = "//! ```\n//! top\n//! ```\n#[cfg(test)] #[macro_use] mod macros;\n/// ```\n/// example\n/// ```\n\
                   fn total() { new }\n/// ```\n/// lost\n/// ```\nfn added() {}\n\
                   mod inner { fn f() { new } #[tokio::test] async fn t() {} }\n#[cfg(all(test, unix))]\nmod tests { new }\n";
        let expected = "//! ```\n//! top\n//! ```\n#[cfg(test)] #[macro_use] mod macros;\n/// ```\n/// example\n/// ```\n\
                        fn total() { old }\nmod inner { fn f() { old } #[tokio::test] async fn t() {} }\n\
                        #[cfg(all(test, unix))]\nmod tests { new }\n";
        assert_eq!(words(&with_tests_of(base, fix)), words(expected));
        assert_eq!(words(&with_tests_of(expected, base)), words(base));
    }

    #[test]
    fn code_that_only_looks_like_a_test_stays_where_it_is() {
        let base = "#[cfg(not(test))] fn a() { old }\n#[cfg(any(test, feature = \"x\"))] fn b() { old }\n\
                    /// Old words.\nconst C: &str = \"#[cfg(test)] mod old {}\";\n";
        assert_eq!(with_tests_of(base, &base.replace("ld", "ther")), base);
    }

    #[test]
    fn a_module_in_another_file_is_known_to_be_for_tests() {
        let text = "mod shop;\n#[cfg(test)]\npub(crate) mod support;\n";
        assert_eq!(["shop", "support"].map(|name| declares_test_module(text, name)), [false, true]);
    }
}
