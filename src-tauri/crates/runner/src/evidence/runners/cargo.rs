//! `cargo test`, with doctests. Stable Rust has no machine format for results, so this reads libtest's output, and
//! checks what it found against the counts that libtest gives at the end.

use super::{Adapter, Call, PLAIN, Shim};
use crate::evidence::reports::{Defect, Parsed, Status, TestResult, push};
use regex::Regex;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::LazyLock;

pub const ADAPTER: Adapter = Adapter {
    name: "cargo",
    shim: Some(Shim { program: "cargo", plan, shown: Some(str::to_owned) }),
    read,
    reads_output: true,
    ..PLAIN
};

const TARGET_OPTIONS: [&str; 11] = [
    "--lib",
    "--bin",
    "--bins",
    "--example",
    "--examples",
    "--test",
    "--tests",
    "--bench",
    "--benches",
    "--doc",
    "--all-targets",
];
/// Each target that is started alone costs a start of Cargo.
const MOST_TARGETS: usize = 4;

/// Where Cargo's subcommand is among its arguments.
pub fn subcommand(args: &[String]) -> Option<usize> {
    let takes_value =
        |index: usize| index > 0 && ["--config", "--color", "-Z", "-C"].contains(&args[index - 1].as_str());
    (0..args.len()).find(|&index| !args[index].starts_with(['-', '+']) && !takes_value(index))
}

fn plan(call: &Call) -> Option<Vec<Vec<String>>> {
    subcommand(call.args).filter(|&index| ["test", "t"].contains(&call.args[index].as_str()))?;
    // Quiet output has dots in place of names.
    let hides_names = |arg: &&String| ["-q", "--quiet", "--format=terse", "--no-fail-fast"].contains(&arg.as_str());
    let kept: Vec<String> = call.args.iter().filter(|arg| !hides_names(arg)).cloned().collect();
    let (for_cargo, for_tests) = kept.split_at(kept.iter().position(|arg| arg == "--").unwrap_or(kept.len()));
    let start = |target: &str, filters: &BTreeSet<&str>| {
        let options = target.split(' ').chain(["--no-fail-fast", "--"]).filter(|option| !option.is_empty());
        let for_tests = for_tests.iter().skip(1).map(String::as_str).chain(filters.iter().copied());
        for_cargo.iter().map(String::as_str).chain(options).chain(for_tests).map(String::from).collect()
    };
    let Some(chosen) = &call.chosen else { return Some(vec![start("", &BTreeSet::new())]) };
    // One target at a time builds less, and one that doesn't compile then hides no other.
    let mut targets: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for test in chosen {
        // Rustdoc cuts its arguments at spaces, so a doctest is chosen by its file.
        targets.entry(&test.group).or_default().extend(test.name.split(' ').next());
    }
    let names_targets = for_cargo.iter().any(|arg| TARGET_OPTIONS.contains(&arg.split('=').next().unwrap_or_default()));
    if !targets.is_empty() && (names_targets || targets.len() > MOST_TARGETS || targets.contains_key("")) {
        return Some(vec![start("", &targets.into_values().flatten().collect())]);
    }
    Some(targets.iter().map(|(target, filters)| start(target, filters)).collect())
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

static RUNNING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^\s+Running (?:(?<unit>unittests )?(?<source>.+) \(|`).*[/\\](?<name>[^/\\ ]+)-[0-9a-f]{16}")
});
static DOC_TESTS: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s+Doc-tests (\S+)$"));
static BEGINS: LazyLock<Regex> = LazyLock::new(|| pattern(r"^running \d+ tests?$"));
/// With `--nocapture`, what the tests print may come before a result on its line, or in place of it.
static TEST: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"test (?<name>\S+|\S+ - .*?\(line \d+\))(?: - should panic| - compile fail| - compile)? \.\.\. ?(?<ignored>ignored)?",
    )
});
static ENDS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored"));
static CRASHES: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^thread '(\S+)'.* (panicked at |has overflowed its stack)"));
static ABORTS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^thread (caused non-unwinding panic|panicked while p)|^fatal runtime error: "));
static DOC_LINE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?: -)? \(line (\d+)\)$"));

/// One program of tests.
#[derive(Default, Clone)]
struct Target {
    /// How the ids of its tests begin.
    label: String,
    /// The option that makes Cargo run it alone, if there is one.
    option: String,
}

/// The tests of one target so far, and the place of each by its name.
#[derive(Default)]
struct Block {
    tests: Vec<TestResult>,
    places: HashMap<String, usize>,
    /// The test whose output is being printed.
    speaking: Option<usize>,
    lists_failures: bool,
    /// The last test that reported a crash, with what has been printed since.
    crashed: Option<TestResult>,
}

fn read(text: &str) -> Parsed {
    let (mut tests, mut target, mut block) = (Vec::new(), Target::default(), None::<Block>);
    for line in text.lines() {
        let line = &if line.contains('\x1b') { strip_ansi_escapes::strip_str(line) } else { line.to_owned() };
        let Some(open) = &mut block else {
            target = named_target(line).unwrap_or(target);
            block = BEGINS.is_match(line).then(Block::default);
            continue;
        };
        if let Some(counts) = ENDS.captures(line) {
            let found = [Status::Passed, Status::Failed, Status::Skipped]
                .map(|status| open.tests.iter().filter(|test| test.status == status).count().to_string());
            if found == [&counts[1], &counts[2], &counts[3]] {
                close(block.take().unwrap_or_default(), &target, &mut tests)?;
            } else if open.speaking.is_none() {
                return Err(Defect::Malformed);
            }
        } else if let Some(test) = open.crashed.take_if(|_| open.speaking.is_none() && ABORTS.is_match(line)) {
            // The whole program ends here, and this is the only test whose result is known.
            close(Block { tests: vec![test], ..Block::default() }, &target, &mut tests)?;
            block = None;
        } else {
            open.read(line)?;
        }
    }
    if block.is_some() { Err(Defect::Truncated) } else { Ok(tests) }
}

impl Block {
    fn read(&mut self, line: &str) -> Result<(), Defect> {
        let place = |name: Option<&str>| self.places.get(name?).copied();
        if line == "failures:" || line == "successes:" {
            (self.lists_failures, self.speaking) = (line == "failures:", None);
        } else if let Some(place) = place(line.strip_prefix("---- ").and_then(|rest| rest.strip_suffix(" stdout ----")))
        {
            self.speaking = Some(place);
        } else if let Some(place) = self.speaking {
            self.tests[place].append_message(&format!("{line}\n"));
        } else if let Some(place) = place(line.strip_prefix("    ").filter(|_| self.lists_failures)) {
            self.tests[place].status = Status::Failed;
        } else {
            let thread = CRASHES.captures(line).map(|found| found[1].to_owned());
            if let Some(name) = thread.filter(|name| self.crashed.as_ref().is_none_or(|test| test.name != *name)) {
                self.crashed = Some(TestResult::new("", "", &name, Status::Failed));
            }
            self.crashed.iter_mut().for_each(|test| test.append_message(&format!("{line}\n")));
            for found in TEST.captures_iter(line) {
                let status = if found.name("ignored").is_some() { Status::Skipped } else { Status::Passed };
                self.places.insert(found["name"].to_owned(), self.tests.len());
                push(&mut self.tests, TestResult::new("", "", &found["name"], status))?;
            }
        }
        Ok(())
    }
}

fn named_target(line: &str) -> Option<Target> {
    if let Some(name) = DOC_TESTS.captures(line) {
        return Some(Target { label: format!("{} (doc)", &name[1]), option: "--doc".to_owned() });
    }
    let found = RUNNING.captures(line)?;
    let (name, source) = (&found["name"], found.name("source").map(|source| source.as_str().replace('\\', "/")));
    let (label, option) = match source {
        Some(source) if found.name("unit").is_none() => {
            // The target is named as its file or its folder is, with the dashes that the program's name has lost.
            let parts = source.trim_end_matches(".rs").rsplit('/');
            let target = parts.filter(|_| source.starts_with("tests/")).find(|part| part.replace('-', "_") == name);
            (name.to_owned(), target.map(|target| format!("--test {target}")).unwrap_or_default())
        }
        Some(source) if source.ends_with("lib.rs") => (name.to_owned(), "--lib".to_owned()),
        Some(source) if source.ends_with("main.rs") || source.contains("/bin/") => {
            (format!("{name} (bin)"), "--bins".to_owned())
        }
        Some(_) | None => (name.to_owned(), String::new()),
    };
    Some(Target { label, option })
}

fn close(mut block: Block, target: &Target, tests: &mut Vec<TestResult>) -> Result<(), Defect> {
    // A doctest's line moves with every edit above it, so doctests of one item are told apart by their order.
    block.tests.sort_by_cached_key(|test| DOC_LINE.captures(&test.name).and_then(|line| line[1].parse::<u32>().ok()));
    block.tests.into_iter().try_for_each(|found| {
        let test = TestResult::new(&target.label, "::", &DOC_LINE.replace(&found.name, ""), found.status);
        let file = DOC_LINE.is_match(&found.name).then(|| found.name.split(' ').next().unwrap_or_default().to_owned());
        let message = found.message.split("stack backtrace:").next().unwrap_or_default().trim().to_owned();
        push(tests, TestResult { group: target.option.clone(), file, message, ..test })
    })
}
