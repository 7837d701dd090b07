//! What Orchai builds on a proof: candidates, the challenger, sweeps, bisects and trials.
//!
//! Most tests use a project whose `app.sh` subtracts where it should add, and whose check writes TAP.

mod bisect;
mod candidates;
mod kills;
mod sweep;
mod trial;

use crate::evidence::write;
use crate::pipeline::shop::{Shop, reporting_tests};
use orchai_core::model::ShellCommand;
use orchai_testkit::agent::{ScriptedAgent, answer};
use serde_json::{Value, json};

const BUGGY: &str = "add() { echo $(($1 - $2)); }\n";
const RIGHT: &str = "add() { echo $(($1 + $2)); }\n";
/// Runs each file of `tests` as one test, and notes each run.
const CHECK: &str = r#"echo >> "$NOTES/checks"; . ./app.sh; n=0
for test in tests/*.sh; do
  n=$((n + 1))
  if said=$(. "./$test" 2>&1); then echo "ok $n - $test"; else printf 'not ok %s - %s\n  ---\n  message: %s\n  ...\n' $n "$test" "$said"; failed=1; fi
done > results.tap
echo "1..$n" >> results.tap; exit ${failed:-0}
"#;

fn calculator(agent: ScriptedAgent, app: &str) -> Shop {
    let files = [("app.sh", app), ("check.sh", CHECK), ("tests/zero.sh", &expects(0, 0)), (".gitignore", "*.tap\n")];
    let mut shop = Shop::with_files(agent, &files);
    shop.configure(|settings| {
        settings.commands.check = Some(ShellCommand::new("sh check.sh"));
        settings.commands.report = Some("results.tap".into());
    });
    shop
}

/// A test of one sum.
fn expects(a: u32, b: u32) -> String {
    format!("test $(add {a} {b}) = {sum} || {{ echo expected {sum} but got $(add {a} {b}); exit 1; }}\n", sum = a + b)
}

/// A developer that writes this code, with a test of one sum.
fn fixing(code: &str, a: u32, b: u32) -> String {
    reporting_tests(&(write("app.sh", code) + &write("tests/new.sh", &expects(a, b))), &["tests/new.sh"])
}

/// Code that is right only when the first number is `a`.
fn special_case(a: u32) -> String {
    format!("add() {{ case $1 in {a}) echo $(($1 + $2));; *) echo $(($1 - $2));; esac; }}\n")
}

/// A reproducer or a challenger that writes one test.
fn testing(file: &str, test: &str) -> String {
    write(file, test) + &answer("Tested.", &json!({"verdict": "test", "summary": "I wrote a test.", "tests": [file]}))
}

fn step_count(ticket: &Value, kind: &str) -> usize {
    ticket["steps"].as_array().unwrap().iter().filter(|it| it["kind"] == kind && it["status"] == "succeeded").count()
}
