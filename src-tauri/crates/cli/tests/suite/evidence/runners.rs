//! Each runner that Orchai knows, for real: a base with a failing test, a right fix, and a fix that breaks a test.
//!
//! The source computes `a - b`, where `a + b` is right. Its tests are `zero`, which passes, and `red`, which doesn't.

use super::*;
use crate::pipeline::shop::column;

struct Sample<'a> {
    files: &'a [(&'a str, &'a str)],
    check: &'a str,
    source: &'a str,
    /// Shell lines that add the test `adds`.
    add_test: String,
    /// The ids of `adds`, `zero` and `red`.
    ids: [&'a str; 3],
}

impl Sample<'_> {
    fn project(&self) -> Shop {
        project(self.files, self.check)
    }

    /// Returns how many tests ran in the last run, where only the proving test is wanted.
    #[track_caller]
    fn tell_fixes_apart(&self, shop: &Shop) -> u64 {
        let [adds, zero, red] = self.ids;
        let right = solve(shop, &format!("sed -i 's/a - \\($\\?\\)b/a + \\1b/' {}\n{}", self.source, self.add_test));
        assert_evidence(&right, "proven", None);
        let proof = json!({"fixed": [adds], "broken": [], "already_failing": [red], "flaky": [], "warnings": []});
        assert_eq!(right["proof"], proof, "{:#}", evidence(&right));
        let message = evidence(&right)["proof"]["fixed"][0]["message"].as_str().unwrap();
        assert!(message.contains("-1") && !message.contains('\x1b'), "{message}");

        let wrong =
            solve(shop, &format!("sed -i 's/a - \\($\\?\\)b/a * \\1b - 1/' {}\n{}", self.source, self.add_test));
        assert_evidence(&wrong, "checks_fail", Some("fix_fails"));
        assert_eq!(ids(&wrong, "broken"), [zero], "{:#}", evidence(&wrong));
        let counts = &evidence(&right)["runs"].as_array().unwrap().last().unwrap()["tests"];
        counts["passed"].as_u64().unwrap() + counts["failed"].as_u64().unwrap()
    }
}

const SHOP_PY: (&str, &str) = ("src/shop.py", "def total(a, b):\n    return a - b\n");

fn pytest_sample(check: &str) -> Sample<'_> {
    Sample {
        files: &[
            SHOP_PY,
            (
                "tests/test_shop.py",
                "from shop import total\ndef test_red(): assert 0\ndef test_zero(): assert total(0, 0) == 0\n",
            ),
            ("Makefile", "test:\n\tPYTHONPATH=src pytest -q\n"),
            ("pyproject.toml", "[project]\nname = 'shop'\nversion = '1'\n"),
        ],
        check,
        source: SHOP_PY.0,
        add_test: append("tests/test_shop.py", "def test_adds(): assert total(2, 3) == 5\n"),
        ids: ["tests/test_shop.py::test_adds", "tests/test_shop.py::test_zero", "tests/test_shop.py::test_red"],
    }
}

#[test]
fn pytest_behind_make() {
    let sample = pytest_sample("make test");
    assert_eq!(sample.tell_fixes_apart(&sample.project()), 1);
}

#[test]
fn pytest_in_parallel_behind_uv_in_an_environment_that_setup_made() {
    let tools = installed("test-runners/.venv");
    let check = format!("PYTHONPATH=src {}/bin/uv run --offline --no-sync python -m pytest -n 2 -x", tools.display());
    let sample = pytest_sample(&check);
    let mut shop = sample.project();
    let link =
        format!("echo {}/lib/*/site-packages > \"$(echo .venv/lib/*/site-packages)/tools.pth\"", tools.display());
    let setup = format!("{}/bin/python -m venv --without-pip .venv && {link}", tools.display());
    shop.configure(|settings| settings.commands.setup = Some(ShellCommand::new(setup)));
    assert_eq!(sample.tell_fixes_apart(&shop), 1);
}

#[test]
fn unittest() {
    let tests = "import unittest\nfrom shop import total\nclass Shop(unittest.TestCase):\n    def test_red(self): self.fail()\n    \
                 def test_zero(self): self.assertEqual(total(0, 0), 0)\n";
    let sample = Sample {
        files: &[SHOP_PY, ("tests/test_shop.py", tests)],
        check: "PYTHONPATH=src python3 -m unittest discover -f -s tests",
        source: SHOP_PY.0,
        add_test: append(
            "tests/test_shop.py",
            "    def test_adds(self):\n        with self.subTest(1): self.assertEqual(total(2, 3), 5)\n",
        ),
        ids: [
            "tests/test_shop.py::Shop::test_adds",
            "tests/test_shop.py::Shop::test_zero",
            "tests/test_shop.py::Shop::test_red",
        ],
    };
    assert_eq!(sample.tell_fixes_apart(&sample.project()), 1);
}

/// A workspace of two packages behind `npm test`. The first has the failing test.
fn javascript(script: &str, prelude: &str) -> Shop {
    let package = |name: &str| json!({"name": name, "scripts": {"test": script}}).to_string();
    let test =
        |body: &str| format!("{prelude}const assert = require('assert');\ndescribe('shop', () => {{ {body} }});\n");
    let total = "require('../shop.js').total";
    let (first, shop) = (package("first"), package("shop"));
    let (red, zero) = (
        test("it('red', () => assert.fail())"),
        test(&format!("it('zero', () => assert.strictEqual({total}(0, 0), 0))")),
    );
    let sample = Sample {
        files: &[
            ("package.json", r#"{"workspaces": ["first", "shop"], "scripts": {"test": "npm test --workspaces"}}"#),
            (".gitignore", "node_modules\n"),
            // Vitest would otherwise find the settings of the repository that contains this one.
            ("vitest.config.mjs", "export default {};\n"),
            ("first/package.json", &first),
            ("first/test/red.test.js", &red),
            ("shop/package.json", &shop),
            ("shop/shop.js", "exports.total = (a, b) => a - b;\n"),
            ("shop/test/old.test.js", &zero),
        ],
        check: "npm test",
        source: "shop/shop.js",
        add_test: write(
            "shop/test/new.test.js",
            &test(&format!("it('adds', () => assert.strictEqual({total}(2, 3), 5))")),
        ),
        ids: [
            "shop/test/new.test.js > shop > adds",
            "shop/test/old.test.js > shop > zero",
            "first/test/red.test.js > shop > red",
        ],
    };
    let mut project = sample.project();
    let folders = [installed("test-runners/node_modules/.bin"), installed("node_modules/.bin")];
    let path = project.world.search_path();
    project.world.set("PATH", std::env::join_paths(std::env::split_paths(&path).chain(folders)).unwrap());
    assert_eq!(sample.tell_fixes_apart(&project), 1);

    let calls_new_name =
        write("shop/test/new.test.js", &test("it('rounds', () => { require('../shop.js').round(); })"));
    let ticket = solve(&project, &(append("shop/shop.js", "exports.round = () => {};\n") + &calls_new_name));
    assert_evidence(&ticket, "checks_pass", Some("tests_dont_load_on_base"));
    project
}

#[test]
fn jest_with_its_own_node_options() {
    javascript("NODE_OPTIONS=--no-warnings jest --bail -i", "");
}

#[test]
fn vitest_with_a_snapshot_that_nobody_named() {
    let shop = javascript("vitest run --globals --configLoader native", "");
    let test = write(
        "shop/test/new.test.js",
        "it('adds', () => expect(require('../shop.js').total(2, 3)).toMatchSnapshot());",
    );
    let ticket = solve(&shop, &format!("sed -i 's/a - b/a + b/' shop/shop.js; {test} cd shop; npm test"));
    assert_evidence(&ticket, "proven", None);
}

#[test]
fn mocha() {
    let shop = javascript("mocha --bail", "");
    // Focusing on one test switches the others off.
    let focus = write(
        "shop/test/new.test.js",
        "it.only('five', () => require('assert').equal(require('../shop.js').total(2, 3), 5));",
    );
    let ticket = solve(&shop, &format!("sed -i 's/a - b/5/' shop/shop.js; {focus}"));
    assert_evidence(&ticket, "checks_fail", Some("test_switched_off"));
}

#[test]
fn node_test() {
    let shop = javascript("node --test", "const { describe, it } = require('node:test');\n");
    let ticket = solve(&shop, "sed -i 's/a - b/process.exit(0)/' shop/shop.js");
    assert_evidence(&ticket, "checks_fail", Some("test_switched_off"));
}

fn cargo_sample<'a>(check: &'a str, ids: [&'a str; 3]) -> Sample<'a> {
    Sample {
        files: &[
            (
                "Cargo.toml",
                "[package]\nname = 'my-shop'\nversion = '0.1.0'\nedition = '2021'\n[workspace]\n[profile.dev]\ndebug = 0\n",
            ),
            (
                "src/lib.rs",
                "pub fn total(a: i32, b: i32) -> i32 {\n    a - b\n}\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn red() { panic!() }\n}\n",
            ),
            ("tests/old.rs", "#[test]\nfn zero() { assert_eq!(my_shop::total(0, 0), 0) }\n"),
        ],
        check,
        source: "src/lib.rs",
        add_test:
            "sed -i '$i #[test] fn adds() { assert_eq!(crate::total(2, 3), 5) }' src/lib.rs; echo Fixed > CHANGELOG.md"
                .into(),
        ids,
    }
}

#[test]
fn cargo_with_tests_and_doctests_inside_the_source() {
    let sample = cargo_sample("cargo test -q --offline", ["my_shop::tests::adds", "old::zero", "my_shop::tests::red"]);
    let shop = sample.project();
    assert_eq!(sample.tell_fixes_apart(&shop), 1);
    let doctest = "sed -i 's/a - b/a + b/; 1i /// ```\\n/// assert_eq!(my_shop::total(2, 3), 5);\\n/// ```' src/lib.rs; cargo test --doc --offline";
    let ticket = solve(&shop, doctest);
    assert_evidence(&ticket, "proven", None);
    assert_eq!(
        (ids(&ticket, "fixed"), shop.changed_files(&ticket)),
        (vec!["my_shop (doc)::src/lib.rs - total"], "src/lib.rs".into())
    );
}

#[test]
fn a_crash_that_ends_cargo_s_whole_test_program_is_a_real_failure() {
    let manifest = cargo_sample("", [""; 3]).files[0];
    let source =
        "pub extern \"C\" fn half(a: i32) -> i32 { 2 / a }\npub fn depth(a: u64) -> u64 { depth(a + 1) + 1 }\n";
    let shop = project(&[manifest, ("src/lib.rs", source)], "cargo test --offline --tests");
    for (fix, call) in [("s|2 / a|a / 2|", "half(0)"), ("s|depth(a + 1) + 1|a|", "depth(0)")] {
        let test = write("tests/new.rs", &format!("#[test] fn ends() {{ my_shop::{call}; }}"));
        let ticket = solve(&shop, &format!("sed -i '{fix}' src/lib.rs; mkdir tests; {test}"));
        assert_evidence(&ticket, "proven", None);
        assert_eq!(ids(&ticket, "fixed"), ["new::ends"]);
    }
}

#[test]
fn cargo_started_by_its_path_is_read_from_the_output() {
    let check = format!("{} test --no-fail-fast --offline --tests -- --nocapture", env!("CARGO"));
    let sample = cargo_sample(&check, [""; 3]);
    let ticket = solve(&sample.project(), &format!("sed -i 's/a - b/a + b/' src/lib.rs; {}", sample.add_test));
    assert_evidence(&ticket, "proven", None);
    assert_eq!(ids(&ticket, "fixed"), ["my_shop::tests::adds"]);
}

#[test]
#[ignore = "needs cargo-nextest, which `npm test -- --full` installs"]
fn nextest() {
    let sample = cargo_sample(
        "cargo nextest run --offline",
        ["my-shop::tests::adds", "my-shop::old::zero", "my-shop::tests::red"],
    );
    let mut shop = sample.project();
    let path = [shop.world.search_path().into(), std::env::var_os("PATH").unwrap()];
    shop.world.set("PATH", path.join(std::ffi::OsStr::new(":")));
    assert_eq!(sample.tell_fixes_apart(&shop), 1);
}

#[test]
fn go() {
    let test = |name: &str, call: &str, wanted: i32| {
        format!("func Test{name}(t *testing.T) {{ if got := {call}; got != {wanted} {{ t.Fatal(got) }} }}\n")
    };
    let tests = format!("package shop\nimport \"testing\"\n{}{}", test("Red", "1", 2), test("Zero", "Total(0, 0)", 0));
    let sample = Sample {
        files: &[
            ("go.mod", "module example.test/shop\ngo 1.19\n"),
            ("shop.go", "package shop\nfunc Total(a, b int) int { return a - b }\n"),
            ("shop_test.go", &tests),
        ],
        check: "GOPROXY=off go test -failfast -vet=off ./...",
        source: "shop.go",
        add_test: append("shop_test.go", &test("Adds", "Total(2, 3)", 5)),
        ids: ["example.test/shop.TestAdds", "example.test/shop.TestZero", "example.test/shop.TestRed"],
    };
    assert_eq!(sample.tell_fixes_apart(&sample.project()), 1);
}

#[test]
fn phpunit() {
    let class = |name: &str, body: &str| {
        format!(
            "<?php\nnamespace Shop;\nrequire_once 'shop.php';\nclass {name} extends \\PHPUnit\\Framework\\TestCase {{\n{body}\n}}\n"
        )
    };
    let old = class(
        "OldTest",
        "function testRed() { $this->fail(); }\nfunction testZero() { $this->assertSame(0, total(0, 0)); }",
    );
    let sample = Sample {
        files: &[("shop.php", "<?php\nfunction total($a, $b) { return $a - $b; }\n"), ("tests/OldTest.php", &old)],
        check: "phpunit --stop-on-failure tests",
        source: "shop.php",
        add_test: write(
            "tests/NewTest.php",
            &class("NewTest", "function testAdds() { $this->assertSame(5, total(2, 3)); }"),
        ),
        ids: ["Shop.NewTest::testAdds", "Shop.OldTest::testZero", "Shop.OldTest::testRed"],
    };
    let shop = sample.project();
    assert_eq!(sample.tell_fixes_apart(&shop), 1);
    let dies =
        solve(&shop, &format!("sed -i 's/return .*;/if (!$a) die; return $a + $b;/' shop.php; {}", sample.add_test));
    assert_evidence(&dies, "checks_fail", Some("bad_report"));
    let new_name = append("shop.php", "function rounded() {}\n")
        + &write("tests/NewTest.php", &class("NewTest", "function testIt() { $this->assertNull(rounded()); }"));
    assert_evidence(&solve(&shop, &new_name), "checks_pass", Some("tests_dont_load_on_base"));
}

fn java(build_file: (&str, &str), check: &str) -> u64 {
    let class =
        |name: &str, body: &str| format!("package shop;\nimport org.junit.*;\npublic class {name} {{\n{body}\n}}\n");
    let old = class(
        "OldTest",
        "@Test public void red() { Assert.fail(); }\n@Test public void zero() { Assert.assertEquals(0, Shop.total(0, 0)); }",
    );
    let source = (
        "src/main/java/shop/Shop.java",
        "package shop;\nclass Shop { static int total(int a, int b) { return a - b; } }\n",
    );
    let sample = Sample {
        files: &[build_file, source, ("src/test/java/shop/OldTest.java", &old)],
        check,
        source: source.0,
        add_test: write(
            "src/test/java/shop/NewTest.java",
            &class("NewTest", "@Test public void adds() { Assert.assertEquals(5, Shop.total(2, 3)); }"),
        ),
        ids: ["shop.NewTest.adds", "shop.OldTest.zero", "shop.OldTest.red"],
    };
    sample.tell_fixes_apart(&sample.project())
}

#[test]
#[ignore = "slow: run by `npm test -- --full`"]
fn maven() {
    let plugin = |name: &str| {
        let versions =
            std::fs::read_dir(format!("/usr/share/maven-repo/org/apache/maven/plugins/maven-{name}-plugin")).unwrap();
        let numbers = |version: &String| version.split('.').map(|part| part.parse().unwrap_or(0)).collect::<Vec<u32>>();
        let newest =
            versions.map(|entry| entry.unwrap().file_name().into_string().unwrap()).max_by_key(numbers).unwrap();
        format!("<plugin><artifactId>maven-{name}-plugin</artifactId><version>{newest}</version></plugin>")
    };
    let pom = format!(
        "<project><modelVersion>4.0.0</modelVersion><groupId>test</groupId><artifactId>shop</artifactId><version>1</version>\
         <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>\
         <dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version></dependency></dependencies>\
         <build><plugins>{}</plugins></build></project>",
        ["resources", "compiler", "surefire"].map(plugin).concat()
    );
    assert_eq!(java(("pom.xml", &pom), "mvn --batch-mode --offline -Dmaven.repo.local=/usr/share/maven-repo test"), 1);
}

#[test]
#[ignore = "slow: run by `npm test -- --full`"]
fn gradle() {
    let script = "apply plugin: 'java'\ndependencies { testImplementation files('/usr/share/java/junit4.jar', '/usr/share/java/hamcrest.jar') }\n";
    assert_eq!(java(("build.gradle", script), "gradle --offline --no-daemon --gradle-user-home /tmp/gradle test"), 3);
}

#[test]
fn ctest_directly_and_behind_make() {
    let lists = "cmake_minimum_required(VERSION 3.10)\nproject(shop NONE)\nenable_testing()\n\
                 macro(total name a b wanted)\n  add_test(${name} sh ${CMAKE_SOURCE_DIR}/expect.sh ${CMAKE_SOURCE_DIR} ${a} ${b} ${wanted})\nendmacro()\n\
                 total(test_red 1 1 9)\ntotal(test_zero 0 0 0)\n";
    let expect = "got=$(sh \"$1/shop.sh\" $2 $3); echo got $got; [ $got = $4 ]\n";
    for (check, ran) in
        [("cmake -B build && ctest --test-dir build -Q", 1), ("cmake -B build && make -C build test", 3)]
    {
        let sample = Sample {
            files: &[("CMakeLists.txt", lists), ("expect.sh", expect), ("shop.sh", "a=$1 b=$2; echo $((a - b))\n")],
            check,
            source: "shop.sh",
            add_test: append("CMakeLists.txt", "total(test_adds 2 3 5)\n"),
            ids: ["test_adds", "test_zero", "test_red"],
        };
        assert_eq!(sample.tell_fixes_apart(&sample.project()), ran);
    }
}

#[test]
fn any_runner_through_its_junit_or_tap_report() {
    let mut sample = pytest_sample("PYTHONPATH=src pytest --junitxml=out/report.xml");
    sample.ids = ["tests.test_shop.test_adds", "tests.test_shop.test_zero", "tests.test_shop.test_red"];
    let mut shop = sample.project();
    shop.configure(|settings| settings.commands.report = Some("out/*.xml".into()));
    assert_eq!(sample.tell_fixes_apart(&shop), 3);

    let tests =
        "use Test::More;\nrequire './shop.pl';\nfail('red');\nis(total(0, 0), 0, 'zero');\nEND { done_testing }\n";
    let sample = Sample {
        files: &[("shop.pl", "sub total { my ($a, $b) = @_; $a - $b }\n1;\n"), ("t/shop.t", tests)],
        check: "perl t/shop.t > report.tap 2>&1",
        source: "shop.pl",
        add_test: append("t/shop.t", "is(total(2, 3), 5, 'adds');\n"),
        ids: ["adds", "zero", "red"],
    };
    let mut shop = sample.project();
    shop.configure(|settings| settings.commands.report = Some("*.tap".into()));
    sample.tell_fixes_apart(&shop);
    assert_eq!(column(&shop.world.json_exiting(1, &["project", "try"]), "result"), ["failed"]);
}
