//! Splits a change into its code side and its test side, even inside one file.
//!
//! The split gives two more versions of the project. "Without the fix" is the base plus all the test changes. "Old
//! tests" is the fix without any of the test changes.

pub mod graft;
pub mod lines;
mod manifests;
pub mod paths;
mod python;
mod rust;

use crate::error::Result;
use crate::git::{Blob, Edit, Repository};
use crate::model::Project;
use crate::model::{ChangeKind, ChangedFile, ProjectCommands};
use globset::{Glob, GlobSet, GlobSetBuilder};
use std::path::Path;

/// The most text that is read of one change. Files past it are split by their names alone.
const MOST_BYTES: usize = 64 << 20;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Side {
    Code,
    Test,
    /// Documentation, and other files that can't be a fix. Every version that is run has the fix's copy of them.
    Neither,
    /// The file as it is without the fix, and as it is with the old tests.
    Both {
        without_fix: String,
        old_tests: String,
    },
}

#[derive(Debug, Clone)]
pub struct File {
    pub path: String,
    /// A renamed file counts as one that is deleted and one that is added.
    pub kind: ChangeKind,
    pub side: Side,
    /// Whether its test side can change how any test is run.
    pub configures_runner: bool,
    /// It may contain code beside its tests, so it can't be copied whole to another commit.
    pub is_mixed: bool,
    /// Empty where the file is absent, or is not read as text.
    pub base: String,
    pub fix: String,
}

impl File {
    pub fn has_code(&self) -> bool {
        matches!(self.side, Side::Code | Side::Both { .. })
    }

    pub fn has_tests(&self) -> bool {
        matches!(self.side, Side::Test | Side::Both { .. })
    }

    /// The file's text with only its test changes. The diff from `base` to this is its test side, and the diff from
    /// this to `fix` is its code side.
    pub fn without_fix(&self) -> &str {
        match &self.side {
            Side::Code => &self.base,
            Side::Test | Side::Neither => &self.fix,
            Side::Both { without_fix, .. } => without_fix,
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Change {
    pub files: Vec<File>,
    /// The files of the test side that the developer named.
    pub named: Vec<String>,
}

impl Change {
    /// Reads the change between two commits. `hints` are its test files, as paths from the repository's top.
    pub async fn between(
        repository: &Repository,
        commits: [&str; 2],
        project: &Project,
        hints: &[String],
    ) -> Result<Self> {
        let changed = repository.changes(commits[0], commits[1]).await?;
        Self::read(repository, commits, &changed, &project.settings.commands, (hints, &[&project.path])).await
    }

    /// Reads a change from git and splits it. `hints` are the tests that the developer named, as it wrote them. `roots`
    /// are the paths at which it may have seen its folder.
    pub async fn read(
        repository: &Repository,
        [base, fix]: [&str; 2],
        changed: &[ChangedFile],
        commands: &ProjectCommands,
        (hints, roots): (&[String], &[&Path]),
    ) -> Result<Self> {
        let mut room = MOST_BYTES;
        let mut text = async |commit: &str, path: &str| -> Result<String> {
            let is_text = paths::is_source(path) || paths::is_manifest(path) || paths::is_build_script(path);
            let bytes = if is_text && room > 0 { repository.file_bytes(commit, path).await? } else { None };
            room = room.saturating_sub(bytes.as_ref().map_or(0, Vec::len));
            Ok(bytes.and_then(|bytes| String::from_utf8(bytes).ok()).unwrap_or_default())
        };
        let mut files = Vec::new();
        let mut test_modules = Vec::new();
        for file in changed {
            let kind = if file.old_path.is_some() { ChangeKind::Added } else { file.kind };
            let old = file.old_path.iter().map(|path| (path, ChangeKind::Deleted));
            for (path, kind) in old.chain([(&file.path, kind)]) {
                let (base_text, fix_text) = (text(base, path).await?, text(fix, path).await?);
                for (parent, name) in parent_modules(path) {
                    let parent = text(if kind == ChangeKind::Deleted { base } else { fix }, &parent).await?;
                    if parent.contains("test") && rust::declares_test_module(&parent, name) {
                        test_modules.push(path.clone());
                    }
                }
                let (path, side) = (path.clone(), Side::Code);
                files.push(File {
                    path,
                    kind,
                    side,
                    configures_runner: false,
                    is_mixed: false,
                    base: base_text,
                    fix: fix_text,
                });
            }
        }
        let is_hinted = |path: &&String| {
            // Agents name a file as `./a`, by its absolute path, by its folder, or as in `a.py::test_total`.
            let names = hints.iter().filter_map(|hint| hint.trim().split("::").next()).filter(|name| !name.is_empty());
            names.into_iter().any(|name| roots.iter().any(|root| root.join(path).starts_with(root.join(name))))
        };
        let named = files.iter().map(|file| &file.path).filter(is_hinted).cloned().collect();
        let mut change = Self { files, named };
        change.split(commands, &test_modules);
        Ok(change)
    }

    /// Assigns each file to a side. `test_modules` are Rust files that their parent module declares for tests only.
    pub fn split(&mut self, commands: &ProjectCommands, test_modules: &[String]) {
        let own_globs = glob_set(&commands.test_paths);
        let lines: Vec<_> = commands.check.iter().chain(&commands.test).map(|command| command.line.as_str()).collect();
        let differ = |pick: fn(&manifests::Keys) -> &[&str]| {
            self.files.iter().any(|File { path, base, fix, .. }| {
                manifests::keys(path).is_some_and(|keys| manifests::with_keys_of(path, base, fix, pick(&keys)) != *base)
            })
        };
        // A lock file can't be split. When it contains both kinds of change, the tests' dependencies stay with it.
        let lock_is_code = differ(|keys| keys.dependencies) || !differ(|keys| keys.test_dependencies);
        let splits_dependencies = !lock_is_code || !self.files.iter().any(|file| paths::is_lock_file(&file.path));
        for file in &mut self.files {
            let path = file.path.as_str();
            let sounds_like_test = ["test", "check", "spec", "verify", "repro"]
                .iter()
                .any(|word| paths::file_name(path).to_lowercase().contains(word));
            let is_check_script = paths::is_named_by(path, &lines) && (sounds_like_test || path.ends_with(".sh"));
            file.configures_runner = paths::is_runner_config(path) || is_check_script;
            // Existing code doesn't become a test just because the developer names it as one.
            let is_named_test = self.named.contains(&file.path) && file.kind == ChangeKind::Added && sounds_like_test;
            let is_own_test = Path::new(path).ancestors().any(|path| own_globs.is_match(path));
            file.side = if file.configures_runner || is_own_test || is_named_test || test_modules.contains(&file.path) {
                Side::Test
            } else if paths::is_ci(path) {
                Side::Neither
            } else if paths::is_test(path) {
                Side::Test
            } else if paths::is_prose(path) || only_adds_go_modules(file) {
                Side::Neither
            } else if paths::is_lock_file(path) {
                if lock_is_code { Side::Code } else { Side::Test }
            } else {
                split_inside(file, splits_dependencies)
            };
        }
        let files = &self.files;
        self.named.retain(|path| files.iter().any(|file| file.path == *path && file.has_tests()));
    }

    pub fn has_code(&self) -> bool {
        self.files.iter().any(File::has_code)
    }

    pub fn test_side(&self) -> impl Iterator<Item = &File> {
        self.files.iter().filter(|file| file.has_tests())
    }

    /// The files of the test side that the fix has.
    pub fn test_files(&self) -> Vec<String> {
        self.test_side().filter(|file| file.kind != ChangeKind::Deleted).map(|file| file.path.clone()).collect()
    }

    /// What turns the base into the version without the fix.
    pub fn edits_to_base(&self) -> Vec<Edit> {
        self.edits(|side| match side {
            Side::Code => None,
            Side::Test | Side::Neither => Some(Blob::OfOther),
            Side::Both { without_fix, .. } => Some(Blob::Text(without_fix.clone())),
        })
    }

    /// What turns the base into a version with the test changes and nothing else.
    pub fn test_edits(&self) -> Vec<Edit> {
        let is_needed = |file: &File| file.has_tests() || only_adds_go_modules(file);
        let mut edits = self.edits_to_base();
        edits.retain(|edit| self.files.iter().any(|file| file.path == edit.path && is_needed(file)));
        edits
    }

    /// What turns the fix into the version with the old tests.
    pub fn edits_to_fix(&self) -> Vec<Edit> {
        self.edits(|side| match side {
            Side::Code | Side::Neither => None,
            Side::Test => Some(Blob::OfOther),
            Side::Both { old_tests, .. } => Some(Blob::Text(old_tests.clone())),
        })
    }

    fn edits(&self, blob: impl Fn(&Side) -> Option<Blob>) -> Vec<Edit> {
        self.files.iter().filter_map(|file| Some(Edit { path: file.path.clone(), blob: blob(&file.side)? })).collect()
    }
}

fn split_inside(file: &mut File, splits_dependencies: bool) -> Side {
    let (path, base, fix) = (file.path.as_str(), file.base.as_str(), file.fix.as_str());
    if base.is_empty() || fix.is_empty() {
        return Side::Code;
    }
    if let Some(keys) = manifests::keys(path) {
        file.configures_runner = manifests::with_keys_of(path, base, fix, keys.runner) != base;
    }
    let graft = |text, other| graft::with_tests_of(path, text, other, splits_dependencies);
    let Some((without_fix, old_tests)) = graft(base, fix).zip(graft(fix, base)) else { return Side::Code };
    file.is_mixed = true;
    let filled = |text: &str| text.lines().filter(|line| !line.trim().is_empty()).collect::<Vec<_>>().join("\n");
    if without_fix == base && old_tests == fix {
        Side::Code
    } else if filled(&without_fix) == filled(fix) {
        Side::Test
    } else {
        Side::Both { without_fix, old_tests }
    }
}

/// Whether the change only adds Go modules. Go doesn't say which modules are for tests, and a module that nothing
/// imports has no effect.
fn only_adds_go_modules(file: &File) -> bool {
    ["go.mod", "go.sum"].contains(&paths::file_name(&file.path)) && lines::added(&file.fix, &file.base).is_empty()
}

/// The files that could declare the Rust file at `path` as a module, each with that module's name.
fn parent_modules(path: &str) -> Vec<(String, &str)> {
    let module = path.strip_suffix("/mod.rs").or_else(|| path.strip_suffix(".rs")).filter(|_| !paths::is_test(path));
    let Some((folder, name)) = module.and_then(|module| module.rsplit_once('/')) else { return Vec::new() };
    let parents = ["/mod.rs", ".rs", "/lib.rs", "/main.rs"].map(|ending| (format!("{folder}{ending}"), name));
    parents.into_iter().filter(|_| !["lib", "main"].contains(&name)).collect()
}

fn glob_set(globs: &[String]) -> GlobSet {
    let mut set = GlobSetBuilder::new();
    globs.iter().filter_map(|glob| Glob::new(glob.trim_end_matches('/')).ok()).for_each(|glob| _ = set.add(glob));
    set.build().unwrap_or_default()
}

#[cfg(test)]
impl Change {
    /// Each file is a path, its text on the base and its text with the fix.
    pub fn of_texts(files: &[(&str, &str, &str)]) -> Self {
        let file = |&(path, base, fix): &(&str, &str, &str)| {
            let kind = match (base.is_empty(), fix.is_empty()) {
                (true, _) => ChangeKind::Added,
                (_, true) => ChangeKind::Deleted,
                _ => ChangeKind::Modified,
            };
            File {
                path: path.into(),
                kind,
                side: Side::Code,
                configures_runner: false,
                is_mixed: false,
                base: base.into(),
                fix: fix.into(),
            }
        };
        let mut change = Self { files: files.iter().map(file).collect(), named: Vec::new() };
        change.split(&ProjectCommands::default(), &[]);
        change
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sides(files: &[(&str, &str, &str)]) -> Vec<Side> {
        Change::of_texts(files).files.into_iter().map(|file| file.side).collect()
    }

    #[test]
    fn a_manifest_gives_its_runner_s_options_to_the_test_side() {
        let (base, fix) =
            ("[project]\nversion = '1'\n", "[project]\nversion = '2'\n[tool.pytest.ini_options]\naddopts = '-x'\n");
        let [Side::Both { without_fix, old_tests }] = &sides(&[("pyproject.toml", base, fix)])[..] else { panic!() };
        let table = |text: &str| text.parse::<toml::Table>().unwrap();
        assert_eq!(
            [table(without_fix), table(old_tests)],
            [table(&fix.replace('2', "1")), table(&base.replace('1', "2"))]
        );
        assert_eq!(sides(&[("pyproject.toml", base, &fix.replace('2', "1"))]), [Side::Test]);
    }

    #[test]
    fn a_lock_file_goes_with_the_dependencies_that_changed() {
        let package =
            |run: u8, dev: u8| format!(r#"{{"dependencies": {{"a": "{run}"}}, "devDependencies": {{"b": "{dev}"}}}}"#);
        let lock = ("package-lock.json", "1", "2");
        assert_eq!(sides(&[("package.json", &package(1, 1), &package(1, 2)), lock]), [Side::Test, Side::Test]);
        assert_eq!(sides(&[("package.json", &package(1, 1), &package(2, 2)), lock]), [Side::Code, Side::Code]);
    }

    #[test]
    fn a_build_script_is_split_change_by_change() {
        let base = "add_library(shop a.c)\n\nenable_testing()\n";
        let fix = "add_library(shop a.c b.c)\n\nenable_testing()\nadd_test(NAME b COMMAND b)\n";
        let (without_fix, old_tests) = (fix.replace(" b.c", ""), base.replace("a.c", "a.c b.c"));
        assert_eq!(sides(&[("CMakeLists.txt", base, fix)]), [Side::Both { without_fix, old_tests }]);
    }

    #[test]
    fn no_source_text_makes_the_split_panic_and_a_file_keeps_its_own_tests() {
        let pieces = [
            "#[cfg(test)]",
            "#[test]",
            "mod a {",
            "impl A {",
            "}",
            "fn f() {}",
            "/// ```\n",
            "//! ```\n",
            "/*",
            "é",
            "\"",
            "\n",
            "\n    ",
            "def f():",
            "class A:",
            "'''>>> 1'''",
            "'''",
            "(",
        ];
        let mut random = fastrand::Rng::with_seed(12);
        for _ in 0..1000 {
            let [one, other] =
                [(); 2].map(|()| (0..random.usize(..16)).map(|_| *random.choice(&pieces).unwrap()).collect::<String>());
            for graft in [rust::with_tests_of, python::with_tests_of] {
                graft(&one, &other);
                assert_eq!(graft(&one, &one), one);
            }
        }
    }
}
