//! The whole loop inside the sandbox with real test runners: a wrong fix, its repair, the proof, and a later test that
//! only imports a new name.

use super::evidence::{assert_evidence, evidence};
use super::shop::*;
use orchai_core::model::ShellCommand;
use orchai_testkit::agent::ScriptedAgent;
use std::path::Path;

struct Sample<'a> {
    files: &'a [(&'a str, &'a str)],
    /// The file with the bug. It computes `a - b`, where `a + b` is right.
    source: &'a str,
    test: (&'a str, &'a str),
    new_name: &'a str,
    test_of_new_name: &'a str,
    setup: Option<&'a str>,
    check: &'a str,
    chosen_files: Option<&'a str>,
}

fn goes_through_the_whole_loop(sample: Sample, prepare: impl FnOnce(&mut Shop)) {
    let (source, (test_file, test)) = (sample.source, sample.test);
    let write = |text| format!("echo {} > {test_file}", shell_quote(text));
    let script = format!(
        "if [ $ORCHAI_TICKET = T2 ]; then echo {} >> {source}; {}
         elif grep -q 'a - b' {source}; then sed -i 's/a - b/a * b/' {source}; {}
         else sed -i 's/a \\* b/a + b/' {source}; {} || exit 1; fi",
        shell_quote(sample.new_name),
        write(sample.test_of_new_name),
        write(test),
        sample.check,
    );
    let mut shop = Shop::with_files(ScriptedAgent::developing(claiming(&script, &[test_file])), sample.files);
    prepare(&mut shop);
    let must_be_sandboxed =
        format!("! touch {} 2>/dev/null && ", shell_quote(shop.repository.path.join("escaped").to_str().unwrap()));
    shop.configure(|settings| {
        settings.commands.setup = sample.setup.map(ShellCommand::new);
        settings.commands.check = Some(ShellCommand::new(must_be_sandboxed + sample.check));
        settings.commands.test = sample.chosen_files.map(ShellCommand::new);
    });

    let ticket = shop.solve();
    assert_evidence(&ticket, "proven", None);
    assert_eq!(column(&ticket["reviews"], "author"), ["checks"]);
    assert_eq!(shop.changed_files(&ticket), format!("{source}\n{test_file}"), "{:#}", evidence(&ticket));
    assert_evidence(&shop.solve(), "checks_pass", Some("tests_dont_load_on_base"));

    shop.ticket(&["apply", "T1", "--to", "main", "--check"]);
    assert!(shop.repository.read(source).contains("a + b"));
}

fn put_on_path(shop: &mut Shop, folder: &Path) {
    let path = format!("{}:{}", folder.display(), shop.world.env[std::ffi::OsStr::new("PATH")].display());
    shop.world.set("PATH", path);
}

#[test]
fn cargo() {
    let sample = Sample {
        files: &[
            (
                "Cargo.toml",
                "[package]\nname = \"shop\"\nversion = \"0.1.0\"\nedition = \"2021\"\n\n[lib]\ndoctest = false\ntest = false\n\n[workspace]\n",
            ),
            ("src/lib.rs", "pub fn total(a: i32, b: i32) -> i32 {\n    a - b\n}\n"),
            ("tests/old.rs", "#[test]\nfn nothing() {\n    assert_eq!(shop::total(0, 0), 0);\n}\n"),
        ],
        source: "src/lib.rs",
        test: ("tests/total.rs", "#[test] fn adds() { assert_eq!(shop::total(2, 3), 5); }"),
        new_name: "pub fn round() {}",
        test_of_new_name: "#[test] fn exists() { shop::round(); }",
        setup: None,
        check: "cargo test --offline",
        chosen_files: None,
    };
    goes_through_the_whole_loop(sample, |shop| put_on_path(shop, Path::new(env!("CARGO")).parent().unwrap()));
}

#[test]
fn vitest() {
    let modules = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../../node_modules")
        .canonicalize()
        .expect("`npm test` installs Vitest");
    let sample = Sample {
        files: &[
            ("package.json", r#"{"type": "module"}"#),
            ("vitest.config.js", "export default { cacheDir: '.cache' };\n"),
            ("shop.js", "export const total = (a, b) => a - b;\n"),
            (
                "tests/old.test.js",
                "import { total } from '../shop.js';\ntest('nothing', () => expect(total(0, 0)).toBe(0));\n",
            ),
        ],
        source: "shop.js",
        test: (
            "tests/total.test.js",
            "import { total } from '../shop.js'; test('adds', () => expect(total(2, 3)).toBe(5));",
        ),
        new_name: "export const round = () => {};",
        test_of_new_name: "import { round } from '../shop.js'; test('exists', () => { round(); });",
        setup: Some(&format!(
            "mkdir node_modules && ln -s {} node_modules/",
            shell_quote(modules.join("vitest").to_str().unwrap())
        )),
        check: "node node_modules/vitest/vitest.mjs run --globals",
        chosen_files: Some("node node_modules/vitest/vitest.mjs run --globals {files}"),
    };
    let path = std::env::var_os("PATH").unwrap();
    let node = std::env::split_paths(&path).find(|folder| folder.join("node").exists()).unwrap();
    goes_through_the_whole_loop(sample, |shop| put_on_path(shop, &node));
}

#[test]
fn pytest() {
    let sample = Sample {
        files: &[
            ("shop.py", "def total(a, b):\n    return a - b\n"),
            ("tests/test_old.py", "from shop import total\n\ndef test_nothing():\n    assert total(0, 0) == 0\n"),
        ],
        source: "shop.py",
        test: ("tests/test_total.py", "from shop import total\ndef test_adds():\n    assert total(2, 3) == 5"),
        new_name: "def round_cents(): pass",
        test_of_new_name: "from shop import round_cents\ndef test_exists():\n    round_cents()",
        setup: None,
        check: "python3 -m pytest",
        chosen_files: Some("python3 -m pytest {files}"),
    };
    goes_through_the_whole_loop(sample, |_| {});
}
