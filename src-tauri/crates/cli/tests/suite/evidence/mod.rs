//! What counts as a proof, tried with real test runners in the sandbox. Every developer here reports success.

mod coarse;
mod machine;
mod published;
mod reports;
mod rules;
mod runners;
mod setups;

pub use crate::pipeline::shop::{assert_evidence, evidence};

use crate::pipeline::shop::{Shop, reporting_tests, shell_quote};
use orchai_core::model::ShellCommand;
use orchai_testkit::agent::ScriptedAgent;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

pub const PYTHON: [(&str, &str); 3] = [
    ("shop.py", "def total(a, b):\n    return a - b\n\n\ndef label(name):\n    return name.strip()\n"),
    (
        "tests/test_old.py",
        "import pytest\nimport shop\n\n\ndef test_zero():\n    assert shop.total(0, 0) == 0\n\n\n\
         def test_label():\n    assert shop.label(' a') == 'a'\n",
    ),
    ("pyproject.toml", "[tool.pytest.ini_options]\n"),
];
pub const PYTEST: &str = "python3 -m pytest";
pub const FIX: &str = "sed -i 's/a - b/a + b/' shop.*";
pub const NEW_TEST: &str =
    "printf 'import shop\\n\\ndef test_adds():\\n    assert shop.total(2, 3) == 5\\n' > tests/test_new.py";

/// A project whose developer runs whatever script its next ticket is given, and gets no repair round.
pub fn project(files: &[(&str, &str)], check: &str) -> Shop {
    let mut shop =
        Shop::with_files(ScriptedAgent::developing(reporting_tests("sh -e \"$NOTES/work\" || exit 1", &[])), files);
    let node = std::env::split_paths(&std::env::var_os("PATH").unwrap()).find(|folder| folder.join("node").exists());
    let programs = [Path::new(env!("CARGO")).parent().unwrap().to_owned(), "/usr/bin".into(), node.unwrap()];
    let usual = std::env::split_paths(&shop.world.search_path()).collect::<Vec<_>>();
    shop.world.set("PATH", std::env::join_paths(programs.into_iter().chain(usual)).unwrap());
    // npm would ask its registry for a newer npm, and Java can't read the project's path in an ASCII locale.
    shop.world.set("npm_config_update_notifier", "false");
    shop.world.set("LANG", "C.UTF-8");
    shop.configure(|settings| {
        settings.repair_rounds = 0;
        settings.commands = Default::default();
        settings.commands.check = Some(ShellCommand::new(check));
    });
    shop
}

#[track_caller]
pub fn solve(shop: &Shop, script: &str) -> Value {
    std::fs::write(shop.world.path("notes/work"), script).unwrap();
    shop.solve()
}

pub fn write(file: &str, text: &str) -> String {
    format!("printf %s {} > {file}\n", shell_quote(text))
}

pub fn append(file: &str, text: &str) -> String {
    format!("printf %s {} >> {file}\n", shell_quote(text))
}

/// Something that `npm test` has installed, from the top of the repository.
pub fn installed(path: &str) -> PathBuf {
    let top = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..").canonicalize().unwrap();
    assert!(top.join(path).exists(), "`npm test` installs {path}");
    top.join(path)
}

/// The ids in one list of the proof.
pub fn ids<'a>(ticket: &'a Value, list: &str) -> Vec<&'a str> {
    ticket["proof"][list].as_array().unwrap().iter().map(|id| id.as_str().unwrap()).collect()
}

pub fn warnings(ticket: &Value) -> Vec<String> {
    crate::pipeline::shop::column(&ticket["proof"]["warnings"], "kind")
}
