//! Suggests a project's commands from its manifests and its CI workflows. Nothing is run.
//!
//! The manifests say which toolchains a project has, and CI says how its authors use them. What a setup command makes
//! is kept between tickets, so it only installs dependencies. Whatever builds the project's own code goes in the check.

mod ci;
mod cmake;
mod folder;
mod node;
mod python;
mod toolchains;

use crate::error::Result;
use crate::git::Repository;
use crate::model::{ProjectCommands, ShellCommand};
use ci::Ci;
use folder::Folder;

pub use node::finds_tests_in_worktrees;

const LOCAL_SETTINGS: [&str; 5] = [".env", ".env.local", ".env.test", ".env.test.local", ".env.testing"];
const LOCK_FILES: [&str; 6] =
    ["package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "uv.lock", "poetry.lock"];

/// The commands of one toolchain.
#[derive(Default)]
struct Guess {
    setup: Option<String>,
    check: Option<String>,
}

type Toolchain = fn(&Folder, &Ci) -> Option<Guess>;

/// A project may have several of these.
const LANGUAGES: [Toolchain; 7] = [
    toolchains::cargo,
    node::guess,
    toolchains::composer,
    toolchains::maven,
    toolchains::gradle,
    toolchains::go,
    python::guess_if_tested,
];

/// The first that fits is used, when no language gives a check. They often only wrap a language's own tool.
const FALLBACKS: [Toolchain; 3] = [cmake::guess, toolchains::make, toolchains::ci_script];

pub async fn suggest(repository: &Repository) -> Result<ProjectCommands> {
    let copy_files = repository.untracked(&LOCAL_SETTINGS.map(String::from), true).await?;
    let ignored = repository.untracked(&LOCK_FILES.map(String::from), true).await?;
    let top = Folder::new(repository.path.clone(), ignored);
    let ci = Ci::read(&top);
    let mut guesses = guess_in(&top, &ci.within(""));
    if !has_check(&guesses) {
        guesses.extend(guess_in_subfolders(&top, &ci));
    }
    if !has_check(&guesses) {
        guesses.extend(python::guess(&top, &ci.within("")));
    }
    let chain = |pick: fn(&Guess) -> Option<&str>| {
        let lines: Vec<_> = guesses.iter().filter_map(pick).collect();
        (!lines.is_empty()).then(|| ShellCommand::new(lines.join(" && ")))
    };
    Ok(ProjectCommands {
        setup: chain(|guess| guess.setup.as_deref()),
        check: chain(|guess| guess.check.as_deref()),
        copy_files,
        ..ProjectCommands::default()
    })
}

fn has_check(guesses: &[Guess]) -> bool {
    guesses.iter().any(|guess| guess.check.is_some())
}

fn guess_in(folder: &Folder, ci: &Ci) -> Vec<Guess> {
    let mut guesses: Vec<_> = LANGUAGES.iter().filter_map(|toolchain| toolchain(folder, ci)).collect();
    if !has_check(&guesses) {
        guesses.extend(FALLBACKS.iter().find_map(|toolchain| toolchain(folder, ci)));
    }
    guesses
}

/// For a repository that keeps its code in folders such as `backend`, which only CI names.
fn guess_in_subfolders(top: &Folder, ci: &Ci) -> Vec<Guess> {
    let mut guesses = Vec::new();
    for name in ci.folders_with_tests() {
        let inside = |line: String| format!("(cd {} && {line})", command_line([name]));
        let tested = guess_in(&top.child(name), &ci.within(name)).into_iter().filter(|guess| guess.check.is_some());
        guesses.extend(tested.map(|guess| Guess { setup: guess.setup.map(inside), check: guess.check.map(inside) }));
    }
    guesses
}

/// Joins words into a shell line. `shell_words::join` would also quote `--flag=value`, which is hard to read.
fn command_line(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let is_plain =
        |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./=:,@+".contains(c));
    let quote = |word: &str| if is_plain(word) { word.to_owned() } else { shell_words::quote(word).into_owned() };
    words.into_iter().map(|word| quote(word.as_ref())).collect::<Vec<_>>().join(" ")
}
