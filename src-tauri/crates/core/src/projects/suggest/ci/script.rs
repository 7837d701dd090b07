//! Splits a CI step's shell script into simple commands, and marks those that only work in CI.

use crate::projects::suggest::command_line;
use crate::projects::suggest::folder::is_inside;
use std::collections::BTreeMap;

/// The variables that tests tend to need. Others may point at a service, or only colour the output.
const KEPT_VARIABLES: [&str; 5] = ["DJANGO_SETTINGS_MODULE", "NODE_ENV", "NODE_OPTIONS", "PYTHONPATH", "TZ"];

/// Expansions such as `${{ matrix.os }}`, pipes and redirections.
const SHELL_SYNTAX: [char; 9] = ['$', '`', '|', ';', '&', '(', ')', '*', '~'];

/// Options that stop at the first failure would hide the other tests. Coverage limits fail when only some tests run.
const DROPPED_OPTIONS: [&str; 8] =
    ["-x", "--exitfirst", "--maxfail", "--bail", "-failfast", "--failfast", "--stop-on-failure", "--fail-fast"];

#[derive(Clone)]
pub struct Command {
    /// The folder that it acts on, from the repository's top.
    pub folder: String,
    /// False if it needs something that only CI has: a matrix value, a secret, a service or root.
    pub runs_here: bool,
    words: Vec<String>,
    variables: BTreeMap<String, String>,
}

impl Command {
    pub fn words(&self) -> Vec<&str> {
        self.words.iter().map(String::as_str).collect()
    }

    pub fn line(&self) -> String {
        self.line_of(&self.words())
    }

    /// Another command, with the variables of this one.
    pub fn line_of(&self, words: &[&str]) -> String {
        let assignments = self.variables.iter().map(|(name, value)| format!("{name}={} ", command_line([value])));
        assignments.collect::<String>() + &command_line(words)
    }
}

/// The state that one line of a script leaves for the next.
pub struct Shell {
    folder: String,
    runs_here: bool,
    variables: BTreeMap<String, String>,
}

impl Shell {
    pub fn new(runs_here: bool, variables: impl Iterator<Item = (String, String)>) -> Self {
        Self { folder: String::new(), runs_here, variables: variables.filter(is_kept).collect() }
    }

    pub fn change_folder(&mut self, path: &str) {
        let mut parts: Vec<_> = self.folder.split('/').filter(|part| !part.is_empty()).collect();
        for part in path.split('/').filter(|part| !["", "."].contains(part)) {
            if part != ".." || parts.pop().is_none() {
                parts.push(part);
            }
        }
        self.folder = parts.join("/");
        self.runs_here &= is_inside(&self.folder) && !path.starts_with(['/', '-']) && !path.contains(SHELL_SYNTAX);
    }

    pub fn read(mut self, script: &str) -> Vec<Command> {
        let script = script.replace("\r\n", "\n").replace("\\\n", " ");
        let lines = script.lines().filter(|line| !line.trim_start().starts_with('#'));
        lines.flat_map(|line| line.split("&&")).filter_map(|text| self.command(text)).collect()
    }

    fn command(&mut self, text: &str) -> Option<Command> {
        let parsed = shell_words::split(text);
        let is_simple = parsed.as_ref().is_ok_and(|words| words.iter().all(|word| is_literal(word)));
        let mut words = parsed.unwrap_or_else(|_| text.split_whitespace().map(String::from).collect());
        let mut variables = self.variables.clone();
        while let Some(variable) = words.first().and_then(|word| assignment(word)) {
            variables.extend(Some(variable).filter(is_kept));
            words.remove(0);
        }
        match words.first()?.as_str() {
            "cd" | "pushd" => self.change_folder(words.get(1).map_or("~", String::as_str)),
            "export" => self.variables.extend(words.iter().filter_map(|word| assignment(word)).filter(is_kept)),
            // What follows may be only one branch, or not be shell at all.
            "if" | "for" | "while" | "case" => self.runs_here = false,
            _ => self.runs_here &= !text.contains("<<"),
        }
        let runs_here = self.runs_here && is_simple;
        // `cd build && cmake ..` configures the folder above.
        let is_about_parent = words[0] == "cmake" && words.iter().any(|word| word.trim_end_matches('/') == "..");
        let parent = self.folder.rsplit_once('/').map_or("", |(parent, _)| parent);
        let folder = if is_about_parent { parent } else { &self.folder }.to_owned();
        Some(Command { folder, runs_here, words: without_ci_options(words), variables })
    }
}

/// Whether the word means the same on a developer's machine.
fn is_literal(word: &str) -> bool {
    let is_redirection = word.trim_start_matches(['1', '2']).starts_with(['<', '>']);
    let is_outside = word.starts_with('/') || word.contains("=/") || word.contains("://") || word.contains("../");
    !word.contains(SHELL_SYNTAX) && !word.contains(char::is_control) && !is_redirection && !is_outside
}

fn assignment(word: &str) -> Option<(String, String)> {
    let (name, value) = word.split_once('=')?;
    name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_').then(|| (name.to_owned(), value.to_owned()))
}

fn is_kept((name, value): &(String, String)) -> bool {
    KEPT_VARIABLES.contains(&name.as_str()) && is_literal(value)
}

fn without_ci_options(words: Vec<String>) -> Vec<String> {
    // To Gradle, `-x` excludes the task that follows.
    let is_gradle = words.first().is_some_and(|program| program.contains("gradle"));
    let mut kept = Vec::new();
    let mut words = words.into_iter().peekable();
    while let Some(word) = words.next() {
        let name = word.split('=').next().unwrap_or_default();
        let is_coverage = name.starts_with("--cov") || name.starts_with("-cover");
        if is_gradle || !(is_coverage || DROPPED_OPTIONS.contains(&name)) {
            kept.push(word);
        } else if !["-x", "--exitfirst", "--cov-branch", "--cov-append", "--coverage", "-cover"].contains(&name)
            && !word.contains('=')
        {
            // The option's value.
            words.next_if(|next| !next.starts_with('-') && next != "./...");
        }
    }
    if kept.last().is_some_and(|word| word == "--") {
        kept.pop();
    }
    kept
}
