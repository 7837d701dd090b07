//! Finds a new test that reads the text of the source instead of running it. Such a test fails without the fix and
//! passes with it, whatever the fix does.
//!
//! The check only looks at the test's text, so it misses a test that hides what it reads.

use super::change::{Change, File, lines, paths};
use super::reports::TestResult;
use super::warnings::literals;
use regex::Regex;
use std::sync::LazyLock;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

static INSPECTS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\bgetsource(lines)?\(|\bget_source\(|\.__code__\.co_(code|consts|names)|\bdis\.(dis|Bytecode|get_instructions)\(|Function\.prototype\.toString",
    )
});
static READS_FILE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(f?open|file|read_(text|bytes|to_string)|[rR]ead(Text)?File(Sync)?|readString|readAll(Lines|Bytes)|file_get_contents|getlines)\(|\bfs::read\b|include_(str|bytes)!|\?raw\b|^[^|]*\b(grep|cat|cmp|diff|sed|awk|\w+sum)\b[^|]*(\||$)",
    )
});
/// The file of a module, or of the test itself, which in Rust may be the source.
static MODULE_FILE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\w\.__file__\s*[,)]|\bget(source)?file\(|->getFileName\(|\bfile!\(\)"));
static ASSIGNS: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\w+)\s*(?::[^=]*)?:?=[^=]"));
static AS_TEXT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\w+)\.toString\(\)|\bString\((?:\w+\.)*(\w+)\)"));

/// The lines of the test side that read changed source, by file. Lines are counted from 0.
pub struct SourceReads<'a>(Vec<(&'a File, Vec<usize>)>);

impl<'a> SourceReads<'a> {
    pub fn find(change: &'a Change) -> Self {
        let sources: Vec<_> =
            change.files.iter().filter(|file| file.has_code() && paths::is_source(&file.path)).collect();
        let tests = change.test_side().filter(|file| paths::is_source(&file.path));
        Self(tests.map(|file| (file, reading_lines(file, &sources))).filter(|(_, lines)| !lines.is_empty()).collect())
    }

    pub fn any(&self) -> bool {
        !self.0.is_empty()
    }

    /// Whether `test` may depend on such a line. One that is inside another of `all` tests doesn't count.
    pub fn taints(&self, test: &TestResult, all: &[&TestResult]) -> bool {
        self.0.iter().any(|(file, reads)| {
            let text: Vec<_> = file.without_fix().lines().collect();
            let indent = |line: &str| line.len() - line.trim_start().len();
            let is_in_another = |&at: &usize| {
                // Going upwards, each line that is less indented than all before it opens a block around this one.
                let mut depth = indent(text[at]) + 1;
                let mut openers = text[..=at].iter().rev().filter(|line| !line.trim().is_empty()).filter(|line| {
                    let opens = indent(line) < depth;
                    depth = depth.min(indent(line));
                    opens
                });
                let holder = openers.find(|line| all.iter().any(|other| other.is_named_in(line)));
                holder.is_some_and(|line| !test.is_named_in(line))
            };
            !reads.iter().all(is_in_another)
        })
    }
}

fn reading_lines(test: &File, sources: &[&File]) -> Vec<usize> {
    let added = lines::added(&test.base, test.without_fix());
    let names_source = |line: &str| {
        let is_whole_name = |name: &str| {
            line.match_indices(name).any(|(at, _)| {
                let continues = |c: char| c.is_alphanumeric() || c == '_';
                !line[..at].ends_with(continues) && !line[at + name.len()..].starts_with(continues)
            })
        };
        MODULE_FILE.is_match(line) || sources.iter().any(|source| is_whole_name(paths::file_name(&source.path)))
    };
    let is_import = |line: &str| line.contains("require(") || line.contains("import") || line.contains("require_once");
    let naming = added.iter().filter(|(_, line)| names_source(line) && !is_import(line));
    let variables: Vec<_> = naming.filter_map(|(_, line)| Some(ASSIGNS.captures(line)?.get(1)?.as_str())).collect();
    let uses_variable =
        |line: &str| line.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| variables.contains(&word));
    // A shell test may run the source and search what it prints, so only the start of a pipeline counts.
    let reads_source = |line: &str| {
        READS_FILE.is_match(line)
            && line.split('|').next().is_some_and(|start| {
                READS_FILE.is_match(start) && (names_source(start) || uses_variable(start)) && !start.contains("$(sh ")
            })
    };
    let is_function = |name: &str| {
        let forms = [
            format!("function {name}"),
            format!("{name} = ("),
            format!("{name} = function"),
            format!("{name} = async"),
        ];
        sources.iter().any(|source| forms.iter().any(|form| source.fix.contains(form)))
    };
    let prints_function = |line: &str| {
        AS_TEXT.captures_iter(line).any(|found| found.iter().skip(1).flatten().any(|name| is_function(name.as_str())))
    };
    let changed_code = changed_code(sources);
    let reads_something = added.iter().any(|(_, line)| READS_FILE.is_match(line));
    let quotes_code = |line: &str| {
        let looks_like_code =
            |literal: &&str| literal.len() >= 5 && literal.contains(['(', '=', '+', '<', '>', '*', '&']);
        reads_something
            && literals(line).filter(looks_like_code).any(|it| changed_code.iter().any(|code| code.contains(it)))
    };
    let reads =
        |line: &str| INSPECTS.is_match(line) || reads_source(line) || prints_function(line) || quotes_code(line);
    added.iter().filter(|(_, line)| line.len() < 2000 && reads(line)).map(|(at, _)| *at).collect()
}

/// The lines that the fix adds or removes, with the content of their strings taken out.
fn changed_code(sources: &[&File]) -> Vec<String> {
    let changed = sources
        .iter()
        .flat_map(|it| [lines::added(it.without_fix(), &it.fix), lines::added(&it.fix, it.without_fix())]);
    let outside_strings =
        |(_, line): (usize, &str)| line.split(['"', '\'', '`']).step_by(2).collect::<Vec<_>>().join("\"");
    changed.flatten().take(5000).map(outside_strings).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::evidence::reports::Status;

    fn change(test: &str) -> Change {
        let js = ("lib/shop.js", "const total = (a, b) => a - b;\n", "const total = (a, b) => a + b;\n");
        Change::of_texts(&[("shop.py", "return a - b\n", "return a + b\n"), js, ("tests/test_a.py", "", test)])
    }

    #[test]
    fn each_usual_way_to_read_the_source_is_found() {
        for test in [
            "assert 'x' in open('shop.py').read()",
            "assert 'x' not in inspect.getsource(shop.total)",
            "text = Path(shop.__file__).read_text()",
            "path = ROOT / 'shop.py'\ntext = path.read_text()",
            "for file in glob('*'):\n    assert 'a + b' in open(file).read()",
            "expect(fs.readFileSync(require.resolve('../lib/shop.js'), 'utf8')).toMatch(/x/)",
            "expect(total.toString()).toContain('+')",
            "grep -q fixed shop.py || exit 1",
        ] {
            assert!(SourceReads::find(&change(test)).any(), "{test}");
        }
    }

    #[test]
    fn running_the_source_and_reading_its_output_is_not() {
        for test in [
            "run(['python', 'shop.py', out])\nassert open(out).read() == '5'",
            "const { total } = require('../lib/shop.js');\nexpect(total(2, 3).toString()).toBe(readFileSync('five.txt'))",
            "python shop.py | grep -q 5",
            "assert parse('a + b') == 5",
            "data = open(Path(__file__).parent / 'workshop.py').read()",
        ] {
            assert!(!SourceReads::find(&change(test)).any(), "{test}");
        }
    }

    #[test]
    fn one_such_test_does_not_spoil_its_neighbour_but_a_helper_does() {
        let tests = ["test_text", "test_sum"].map(|name| TestResult::new("", "", name, Status::Failed));
        let tainted = |holder: &str| {
            let change =
                change(&format!("def {holder}():\n    open('shop.py')\n\ndef test_sum():\n    assert total()\n"));
            tests.each_ref().map(|test| SourceReads::find(&change).taints(test, &tests.each_ref()))
        };
        assert_eq!([tainted("test_text"), tainted("helper")], [[true, false], [true, true]]);
    }
}
