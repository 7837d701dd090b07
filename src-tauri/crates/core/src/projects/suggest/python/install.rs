//! Works out how to install a Python project with what its tests need, by uv, Poetry or pip.

use crate::projects::suggest::ci::Command;
use crate::projects::suggest::{Folder, command_line};
use configparser::ini::Ini;
use regex::Regex;
use serde_json::Value;
use std::sync::LazyLock;

const TEST_NAMES: [&str; 3] = ["test", "tests", "testing"];
const PIP: &str = ".venv/bin/pip install";

/// A key of a dictionary, as `"test":` or as `test=`.
static SETUP_PY_KEY: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"["'](test|tests|testing|dev)["']\s*[:\]]|\b(test|tests|testing|dev)\s*=\s*\["#)
        .expect("the pattern is a constant")
});

/// A package's name, with optional extras and versions.
static REQUIREMENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^[A-Za-z][\w-]*(\[[\w,-]+\])?([<>=!]=?[\w.,<>=!]+)?$").expect("the pattern is a constant")
});

#[derive(Clone, Copy, PartialEq)]
enum Tool {
    Uv,
    Poetry,
    Pip,
}

pub struct Installer<'a> {
    folder: &'a Folder,
    pyproject: Value,
    tool: Tool,
    needs_pytest: bool,
}

impl<'a> Installer<'a> {
    pub fn new(folder: &'a Folder, needs_pytest: bool) -> Self {
        let pyproject = folder.toml("pyproject.toml").unwrap_or_default();
        let poetry = &pyproject["tool"]["poetry"];
        let tool = if folder.has("uv.lock") {
            Tool::Uv
        } else if folder.has("poetry.lock") || poetry["group"].is_object() || poetry["dev-dependencies"].is_object() {
            Tool::Poetry
        } else {
            Tool::Pip
        };
        Self { folder, pyproject, tool, needs_pytest }
    }

    /// The words that go before the runner's, to run it in the environment.
    pub fn launcher(&self, runner: &[String]) -> Vec<&'static str> {
        let mut words = match self.tool {
            Tool::Uv if self.needs_pytest && !self.pyproject.to_string().contains("\"pytest") => {
                vec!["uv", "run", "--with", "pytest"]
            }
            Tool::Uv => vec!["uv", "run"],
            Tool::Poetry => vec!["poetry", "run"],
            Tool::Pip => vec![".venv/bin/python"],
        };
        if self.tool != Tool::Pip && !self.needs_pytest {
            words.push("python");
        }
        let is_script = runner.first().is_some_and(|name| name.ends_with(".py"));
        if !is_script && (self.tool == Tool::Pip || !self.needs_pytest) {
            words.push("-m");
        }
        words
    }

    /// `job` is CI's test job, up to its test command. It is empty when there is none.
    pub fn setup(&self, job: &[&Command]) -> String {
        let extras = for_tests(self.extras());
        let groups = for_tests(keys(&self.pyproject["dependency-groups"]));
        match self.tool {
            Tool::Uv => {
                // uv installs the group `dev` by default.
                let groups = groups.into_iter().filter(|name| name != "dev");
                let own = [each("--extra", extras), each("--group", groups)].concat();
                let from_ci = options_in(job, "uv", &["--extra", "--group"]);
                format!("uv {}", command_line(["sync".to_owned()].into_iter().chain(from_ci.unwrap_or(own))))
            }
            Tool::Poetry => {
                let groups = &self.pyproject["tool"]["poetry"]["group"];
                let optional = for_tests(keys(groups)).into_iter().filter(|name| groups[name]["optional"] == true);
                let own = [each("--extras", extras), each("--with", optional)].concat();
                let options = options_in(job, "poetry", &["--extras", "-E", "--with"]).unwrap_or(own);
                let words = ["poetry", "install", "--no-interaction"].map(String::from).into_iter().chain(options);
                format!("POETRY_VIRTUALENVS_IN_PROJECT=true {}", command_line(words))
            }
            Tool::Pip => self.pip(self.pip_arguments_in(job).unwrap_or_else(|| self.pip_arguments(&extras, groups))),
        }
    }

    fn extras(&self) -> Vec<String> {
        let mut names = keys(&self.pyproject["project"]["optional-dependencies"]);
        names.extend(keys(&self.pyproject["tool"]["poetry"]["extras"]));
        let mut ini = Ini::new();
        ini.set_multiline(true);
        let sections = self.folder.read("setup.cfg").and_then(|text| ini.read(text).ok());
        names.extend(
            sections.and_then(|mut it| it.remove("options.extras_require")).into_iter().flat_map(|it| it.into_keys()),
        );
        // `setup.py` is a program, so this is a guess. pip only warns about an extra that doesn't exist.
        if let Some(source) = self.folder.read("setup.py").filter(|source| source.contains("extras_require")) {
            let found = SETUP_PY_KEY.captures_iter(&source).filter_map(|key| key.get(1).or(key.get(2)));
            names.extend(found.map(|name| name.as_str().to_owned()));
        }
        names
    }

    fn is_package(&self) -> bool {
        self.folder.has("setup.py") || ["project", "build-system"].iter().any(|it| self.pyproject[it].is_object())
    }

    fn pip_arguments(&self, extras: &[String], groups: Vec<String>) -> Vec<String> {
        let lists_named = |name: &str| {
            ["requirements-X.txt", "requirements_X.txt", "X-requirements.txt", "X_requirements.txt"]
                .into_iter()
                .chain(["X.requirements.txt", "requirements/X.txt", "X/requirements.txt"])
                .map(|pattern| pattern.replace('X', name))
                .filter(|file| self.folder.has(file))
                .collect::<Vec<_>>()
        };
        let names = TEST_NAMES.into_iter().chain(["dev"]).filter(|name| !lists_named(name).is_empty());
        let lists = for_tests(names.map(String::from).collect());
        let has_test_set = [extras, &groups, &lists].into_iter().flatten().any(|name| name != "dev");
        // A `dev` set contains linters and documentation tools too, so it is only a last resort.
        let is_wanted = |name: &&String| !has_test_set || *name != "dev";
        let main_list = self.folder.has("requirements.txt").then(|| "requirements.txt".to_owned());
        let mut arguments =
            each("-r", main_list.into_iter().chain(lists.iter().filter(is_wanted).flat_map(|it| lists_named(it))));
        if self.is_package() {
            let extras = extras.iter().filter(is_wanted).map(String::as_str).collect::<Vec<_>>().join(",");
            arguments.extend(each("-e", [if extras.is_empty() { ".".to_owned() } else { format!(".[{extras}]") }]));
        }
        arguments.extend(each("--group", groups.iter().filter(is_wanted).cloned()));
        arguments
    }

    /// What CI installs with pip. None if it installs nothing, or something that can't be repeated here.
    fn pip_arguments_in(&self, job: &[&Command]) -> Option<Vec<String>> {
        let mut arguments = Vec::new();
        for command in job {
            let words = command.words();
            let is_install = |pair: &[&str]| ["pip", "pip3"].contains(&pair[0]) && pair[1] == "install";
            let Some(start) = words.windows(2).position(is_install) else { continue };
            if !command.runs_here {
                return None;
            }
            let mut words = words[start + 2..].iter().copied();
            while let Some(word) = words.next() {
                match word {
                    "-r" | "--requirement" => {
                        arguments.extend(["-r", words.next().filter(|file| self.folder.has(file))?]);
                    }
                    "--group" => arguments.extend([word, words.next()?]),
                    "pip" | "wheel" | "uv" | "-e" | "--editable" => {}
                    "-U" | "--upgrade" | "-q" | "--quiet" | "--user" | "--system" | "--no-cache-dir" => {}
                    // A copy of the project would stay in the environment, and be tested instead of the fix.
                    _ if word == "." || word.starts_with(".[") => arguments.extend(["-e", word]),
                    _ if REQUIREMENT.is_match(word) => arguments.push(word),
                    _ => return None,
                }
            }
        }
        if !arguments.is_empty() && self.is_package() && !arguments.contains(&"-e") {
            arguments.extend(["-e", "."]);
        }
        (!arguments.is_empty()).then(|| arguments.into_iter().map(String::from).collect())
    }

    fn pip(&self, mut arguments: Vec<String>) -> String {
        if self.needs_pytest && !arguments.iter().any(|word| word == "pytest") {
            arguments.push("pytest".to_owned());
        }
        let mut steps = vec!["python3 -m venv .venv".to_owned()];
        if arguments.iter().any(|word| word == "--group") {
            steps.push(format!("{PIP} 'pip>=25.1'"));
        }
        if !arguments.is_empty() {
            steps.push(format!("{PIP} {}", command_line(arguments)));
        }
        steps.join(" && ")
    }
}

fn keys(table: &Value) -> Vec<String> {
    table.as_object().into_iter().flat_map(|table| table.keys().cloned()).collect()
}

/// The names that are meant for tests, or else `dev`.
fn for_tests(names: Vec<String>) -> Vec<String> {
    let among = |wanted: &[&str]| -> Vec<String> {
        wanted.iter().filter(|it| names.iter().any(|name| name == *it)).map(|it| (*it).to_owned()).collect()
    };
    Some(among(&TEST_NAMES)).filter(|found| !found.is_empty()).unwrap_or_else(|| among(&["dev"]))
}

/// `option` before each of `values`.
fn each(option: &str, values: impl IntoIterator<Item = String>) -> Vec<String> {
    values.into_iter().flat_map(|value| [option.to_owned(), value]).collect()
}

/// The options by which CI picks extras and groups, from the first command of `program` that has any.
fn options_in(job: &[&Command], program: &str, with_value: &[&str]) -> Option<Vec<String>> {
    let commands = job.iter().filter(|command| command.runs_here).map(|command| command.words());
    commands.filter(|words| words.first() == Some(&program)).find_map(|words| {
        let is_picking = |index: &usize| {
            let name = words[*index].split('=').next().unwrap_or_default();
            ["--all-extras", "--all-groups", "--all-packages"].contains(&name)
                || with_value.contains(&name)
                || with_value.contains(&words[index - 1])
        };
        let options: Vec<_> = (1..words.len()).filter(is_picking).map(|index| words[index].to_owned()).collect();
        (!options.is_empty()).then_some(options)
    })
}
