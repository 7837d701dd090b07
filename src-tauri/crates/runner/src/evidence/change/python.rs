//! The tests inside a Python file: docstrings that contain a doctest.

use super::lines::replace_ranges;
use std::collections::BTreeMap;
use std::ops::Range;
use tree_sitter::Parser;

const MOST_DEPTH: usize = 32;

/// Where a module, a class or a function has its docstring. The range is empty if it has none.
struct Docstring {
    range: Range<usize>,
    column: usize,
}

/// Returns `code` with its doctests replaced by those of `tests`. A doctest is skipped if `code` lacks its function.
pub fn with_tests_of(code: &str, tests: &str) -> String {
    if !code.contains(">>>") && !tests.contains(">>>") {
        return code.to_owned();
    }
    let others = docstrings(tests);
    let edits = docstrings(code).into_iter().filter_map(|(key, own)| {
        let (old, new) = (code.get(own.range.clone())?, tests.get(others.get(&key)?.range.clone())?);
        if old.find(">>>").map(|at| &old[at..]) == new.find(">>>").map(|at| &new[at..]) {
            return None;
        }
        let replacement = match (old.is_empty(), new.is_empty()) {
            (true, _) => format!("{new}\n{}", " ".repeat(own.column)),
            // The docstring may be the whole body.
            (false, true) => "\"\"".to_owned(),
            (false, false) => new.to_owned(),
        };
        Some((own.range, replacement))
    });
    replace_ranges(code, edits.collect())
}

/// Finds the docstrings, by dotted name. If two definitions have the same name, the last one counts, as in Python.
fn docstrings(text: &str) -> BTreeMap<String, Docstring> {
    let mut parser = Parser::new();
    let tree = parser.set_language(&tree_sitter_python::LANGUAGE.into()).ok().and_then(|()| parser.parse(text, None));
    let mut found = BTreeMap::new();
    let Some(tree) = tree else { return found };
    let mut pending = vec![(String::new(), tree.root_node(), 0)];
    while let Some((mut key, node, depth)) = pending.pop() {
        let is_definition = node.kind().ends_with("_definition");
        let name =
            node.child_by_field_name("name").filter(|_| is_definition).and_then(|name| text.get(name.byte_range()));
        key.extend(name.map(|name| format!(".{name:.200}")));
        let body = if depth == 0 { Some(node) } else { name.and(node.child_by_field_name("body")) };
        if let Some(first) =
            body.and_then(|body| body.named_children(&mut body.walk()).find(|it| it.kind() != "comment"))
        {
            let is_string = |kind: &str| kind == "string";
            let is_docstring = is_string(first.kind())
                || (first.kind() == "expression_statement"
                    && first.named_child(0).is_some_and(|it| is_string(it.kind())));
            let range = if is_docstring { first.byte_range() } else { first.start_byte()..first.start_byte() };
            found.entry(key.clone()).or_insert(Docstring { range, column: first.start_position().column });
        }
        if depth < MOST_DEPTH && node.kind() != "function_definition" && node.kind() != "expression_statement" {
            pending.extend(node.named_children(&mut node.walk()).map(|child| (key.clone(), child, depth + 1)));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::with_tests_of;

    #[test]
    fn doctests_move_and_the_code_stays() {
        let base = "class A:\n    @property\n    def f(self):\n        return 1\n\ndef g():\n    '''Old.'''\n    return '>>> 1'\n";
        let fix = "class A:\n    @property\n    def f(self):\n        '''>>> 2'''\n        return 2\n\n\
                   def g():\n    '''New.'''\n    return '>>> 2'\n\ndef h():\n    '''>>> 3'''\n";
        let without_fix = with_tests_of(base, fix);
        assert_eq!(without_fix, base.replace("return 1", "'''>>> 2'''\n        return 1"));
        assert_eq!(with_tests_of(fix, base), fix.replace("'''>>> 2'''", "\"\""));
    }
}
