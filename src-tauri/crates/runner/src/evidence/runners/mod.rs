//! Gets results test by test out of the runners that Orchai knows, wherever the user's command starts them.
//!
//! The command stays as the user typed it. Each runner is reached through the environment instead: by a hook that its
//! language loads at start-up, or by a shim that stands in for its program on the PATH. A hook or a shim
//! - leaves a report in the run's folder, named `TIME-PID.ADAPTER`;
//! - lets every test run, where the runner would stop at the first failure;
//! - runs only the chosen tests, when some are chosen. This only saves time: no verdict relies on it;
//! - takes Orchai's variables out of the environment before any test starts;
//! - exits with 0 when it reported a failing test, and says so in `TIME-PID.went-on`. The rest of the command then
//!   runs, so that a test that fails on the base hides neither a later package nor a linter.

mod cargo;
mod collect;
mod ctest;
mod go;
mod gradle;
mod javascript;
mod maven;
mod nextest;
mod php;
mod python;
mod request;
mod shim;
#[cfg(test)]
mod tests;

pub use collect::{Collected, Collector};
pub use python::hook_environments;
pub use request::{Request, install};
pub use shim::run_helper_if_asked;

use super::reports::Parsed;
use std::path::Path;

struct Adapter {
    name: &'static str,
    /// Each file's name in the hooks' folder, and its content.
    hooks: &'static [(&'static str, &'static str)],
    /// Gets the hooks' folder. Only variables that a shim or a hook takes out again, or that no test can depend on.
    variables: fn(&Path, &Request) -> Vec<Variable>,
    /// Programs before which a command may have replaced one of the variables, as in `PYTHONPATH=src pytest`.
    interpreters: &'static [&'static str],
    shim: Option<Shim>,
    /// Globs for the reports that the runner leaves in the checkout by itself.
    written: &'static [&'static str],
    read: fn(&str) -> Parsed,
    /// Whether `read` can also parse the output of a whole command, for when that command started the runner by its
    /// path.
    reads_output: bool,
}

/// What an adapter has unless it says otherwise.
const PLAIN: Adapter = Adapter {
    name: "",
    hooks: &[],
    variables: |_, _| Vec::new(),
    interpreters: &[],
    shim: None,
    written: &[],
    read: super::reports::junit::read,
    reads_output: false,
};

const ADAPTERS: &[Adapter] = &[
    python::ADAPTER,
    javascript::ADAPTER,
    cargo::ADAPTER,
    nextest::ADAPTER,
    go::ADAPTER,
    php::ADAPTER,
    maven::ADAPTER,
    gradle::ADAPTER,
    ctest::ADAPTER,
];

/// Something to add to a variable that is a list.
struct Variable {
    name: &'static str,
    value: String,
    separator: char,
    comes_first: bool,
}

impl Variable {
    fn option(name: &'static str, value: String) -> Self {
        Self { name, value, separator: ' ', comes_first: false }
    }

    fn folder(name: &'static str, folder: &Path) -> Self {
        let separator = crate::process::platform::PATH_SEPARATOR;
        Self { name, value: folder.to_string_lossy().into_owned(), separator, comes_first: true }
    }
}

struct Shim {
    program: &'static str,
    /// The arguments of each start of the program that replaces this one. None if this one is not the adapter's.
    plan: fn(&Call) -> Option<Vec<Vec<String>>>,
    /// What a line of the program's output would have been without the shim. None if the report is a file of the
    /// runner's own rather than its output.
    shown: Option<fn(&str) -> String>,
}

/// One start of a shim.
struct Call<'a> {
    args: &'a [String],
    /// The chosen tests of this adapter. None to run them all.
    chosen: Option<Vec<&'a super::reports::TestResult>>,
    /// Where the report has to go.
    report: &'a Path,
}

/// A pattern that matches each of `names` and little else.
fn any_of<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let names: std::collections::BTreeSet<_> = names.map(regex::escape).collect();
    format!("^({})$", Vec::from_iter(names).join("|"))
}

/// More chosen tests than this would make too long a command line, so all are run.
const MOST_NAMED: usize = 200;
