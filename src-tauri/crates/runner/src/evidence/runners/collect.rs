//! Finds and reads the reports that one run left.

use super::{ADAPTERS, Adapter};
use crate::evidence::reports::{Defect, MOST_BYTES, MOST_TESTS, Parsed, TestResult, junit_or_tap};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Counted for each file, so that a flood of empty ones reaches the limit too.
const BYTES_PER_FILE: usize = 1000;

#[derive(Default)]
pub struct Collected {
    /// By id. Tests that share an id are numbered, from the second.
    pub tests: BTreeMap<String, TestResult>,
    /// Whether a runner that Orchai knows started at all.
    pub has_report: bool,
    pub defect: Option<Defect>,
    /// Whether a failing test accounts for an exit code other than 0.
    pub explains_exit: bool,
    /// A file of the user's own checkout that the run loaded.
    pub loaded_users_file: Option<String>,
}

pub struct Collector {
    /// The checkout, as the run sees it.
    root: PathBuf,
    /// The folder in which the run's writes to the checkout end up.
    written: PathBuf,
    /// The project's own glob, which takes the place of every adapter.
    custom: bool,
    globs: GlobSet,
    /// The adapter of each glob.
    owners: Vec<Option<&'static Adapter>>,
    /// The files that matched before the run, with their times.
    before: HashMap<PathBuf, Option<SystemTime>>,
    has_stale: bool,
}

impl Collector {
    /// Call it before the run. `layers` are the folders that the run sees below `written`.
    pub fn new(root: &Path, written: &Path, layers: &[PathBuf], report: Option<&str>) -> Self {
        let known = ADAPTERS.iter().flat_map(|adapter| adapter.written.iter().map(move |glob| (*glob, Some(adapter))));
        let all: Vec<_> = report.map_or_else(|| known.collect(), |glob| vec![(glob, None)]);
        let (mut globs, mut owners) = (GlobSetBuilder::new(), Vec::new());
        for (glob, owner) in all {
            if let Ok(glob) = GlobBuilder::new(glob).literal_separator(true).build() {
                globs.add(glob);
                owners.push(owner);
            }
        }
        let mut collector = Self {
            root: root.to_owned(),
            written: written.to_owned(),
            custom: report.is_some(),
            globs: globs.build().unwrap_or_default(),
            owners,
            before: HashMap::new(),
            has_stale: false,
        };
        collector.before = collector.matching(written).map(|(file, _)| (file.clone(), modified(&file))).collect();
        collector.has_stale = !collector.before.is_empty()
            || (collector.custom && layers.iter().any(|layer| collector.matching(layer).next().is_some()));
        collector
    }

    /// `reports` is the folder that hooks and shims write to, and `output` contains what the command printed.
    pub fn collect(&self, reports: &Path, output: &Path) -> Collected {
        let mut reading =
            Reading { root: &self.root, room: MOST_BYTES, repeats: HashMap::new(), found: Collected::default() };
        let files = walkdir::WalkDir::new(reports).max_depth(1).sort_by_file_name().into_iter().flatten();
        for file in files.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path) {
            let extension = file.extension().unwrap_or_default();
            if extension == "outside" {
                reading.found.loaded_users_file = reading.text(&file).ok().map(|text| format!("{text:.300}"));
            } else if let Some(adapter) = ADAPTERS.iter().find(|adapter| extension == adapter.name) {
                let tests = reading.text(&file).and_then(|text| (adapter.read)(&text));
                reading.add(adapter.name, tests, file.with_extension("went-on").exists());
            }
        }
        for (file, owner) in self.matching(&self.written) {
            if self.before.get(&file) != Some(&modified(&file)) {
                let tests = reading
                    .text(&file)
                    .and_then(|text| owner.map_or(junit_or_tap as fn(&str) -> Parsed, |it| it.read)(&text));
                // Maven is told to continue after a failing test.
                let name = owner.map_or("", |adapter| adapter.name);
                reading.add(name, tests, name == super::maven::ADAPTER.name);
                // A build tool that finds its report in place would not run the tests again.
                let _ = std::fs::remove_file(file);
            }
        }
        if self.custom && !reading.found.has_report {
            reading.found.defect = Some(if self.has_stale { Defect::Stale } else { Defect::Missing });
        } else if !reading.found.has_report
            && let Ok(text) = reading.text(output)
        {
            for adapter in ADAPTERS.iter().filter(|adapter| adapter.reads_output) {
                match (adapter.read)(&text) {
                    Ok(tests) if tests.is_empty() => {}
                    tests => reading.add(adapter.name, tests, false),
                }
            }
        }
        reading.found
    }

    /// Regular files only: a link could lead out of the sandbox, and a pipe would never end.
    fn matching(&self, folder: &Path) -> impl Iterator<Item = (PathBuf, Option<&'static Adapter>)> {
        let is_worth_entering = |entry: &walkdir::DirEntry| {
            ![".git", "node_modules", "site-packages", "incremental"].iter().any(|name| entry.file_name() == *name)
        };
        let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_worth_entering);
        entries.flatten().filter(|entry| entry.file_type().is_file()).filter_map(move |entry| {
            let glob = *self.globs.matches(entry.path().strip_prefix(folder).ok()?).first()?;
            Some((entry.into_path(), self.owners[glob]))
        })
    }
}

fn modified(file: &Path) -> Option<SystemTime> {
    file.metadata().and_then(|found| found.modified()).ok()
}

struct Reading<'a> {
    root: &'a Path,
    room: usize,
    repeats: HashMap<String, usize>,
    found: Collected,
}

impl Reading<'_> {
    fn text(&mut self, file: &Path) -> Result<String, Defect> {
        let size = file.symlink_metadata().ok().filter(|found| found.is_file()).ok_or(Defect::Missing)?.len();
        let needed = usize::try_from(size).unwrap_or(usize::MAX).saturating_add(BYTES_PER_FILE);
        self.room = self.room.checked_sub(needed).ok_or(Defect::TooLarge)?;
        let mut bytes = Vec::new();
        File::open(file).and_then(|file| file.take(size).read_to_end(&mut bytes)).map_err(|_| Defect::Missing)?;
        Ok(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned())
    }

    fn add(&mut self, runner: &str, tests: Parsed, went_on: bool) {
        self.found.has_report = true;
        let tests = match tests {
            Ok(tests) if self.found.tests.len() + tests.len() > MOST_TESTS => Err(Defect::TooLarge),
            tests => tests,
        };
        let tests = tests.inspect_err(|defect| _ = self.found.defect.get_or_insert(*defect)).unwrap_or_default();
        for test in tests {
            self.found.explains_exit |= test.status.is_failure() && !went_on;
            let test = TestResult { runner: runner.to_owned(), ..from_root(test, self.root) };
            let repeats = self.repeats.entry(test.id.clone()).and_modify(|count| *count += 1).or_insert(1);
            let id = if *repeats == 1 { test.id.clone() } else { format!("{} #{repeats}", test.id) };
            self.found.tests.insert(id, test);
        }
    }
}

/// Makes the test's paths relative to the checkout, so that they are the same in every checkout.
fn from_root(mut test: TestResult, root: &Path) -> TestResult {
    let plain = format!("{}{}", root.display(), std::path::MAIN_SEPARATOR);
    let relative = |path: &String| path.replace(&plain, "").replace(std::path::MAIN_SEPARATOR, "/");
    (test.id, test.name) = (test.id.replace(&plain, ""), test.name.replace(&plain, ""));
    test.file = test.file.as_ref().map(relative);
    test.origin = test.origin.as_ref().map(relative);
    if test.message.is_empty() {
        return test;
    }
    let address = url::Url::from_directory_path(root).map_or_else(|()| plain.clone(), String::from);
    let message = strip_ansi_escapes::strip_str(test.message.replace('\t', "    ")).replace(&address, &plain);
    let files = message.split(&plain).skip(1).filter_map(|rest| {
        let (file, after) = rest.lines().next()?.split_once(':')?;
        after.starts_with(|c: char| c.is_ascii_digit()).then_some(file)
    });
    let mut own_files =
        files.filter(|file| !file.split(['/', '\\']).any(|part| ["node_modules", "vendor"].contains(&part)));
    test.origin = test.origin.or_else(|| own_files.next().map(|file| file.replace('\\', "/")));
    test.message = message.replace(&plain, "").trim().to_owned();
    test
}
