//! Commands suggested from a repository's manifests and CI workflows.

use super::bench::Bench;
use crate::world::{ORCHAI, World, wait_for};
use serde_json::{Value, from_value, json};
use std::io::Write;
use std::process::{Command, Stdio};

type Case<'a> = (&'a [(&'a str, &'a str)], [&'a str; 2]);

/// Each case has a repository's files, then its setup and check lines, with "" for none.
async fn expect(cases: &[Case<'_>]) {
    let bench = Bench::new().await;
    let mut wrong = Vec::new();
    for (files, expected) in cases {
        bench.user.git(&["clean", "-fdx"]);
        files.iter().for_each(|(file, content)| bench.user.write(file, content));
        let commands = bench.api.suggest_project_commands(&bench.project.id).await.unwrap();
        assert_eq!(commands.test, None);
        let lines = [commands.setup, commands.check].map(|command| command.map(|it| it.line).unwrap_or_default());
        if lines != *expected {
            wrong.push(format!("{files:?}\n  gave {lines:?}\n  not  {expected:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

const VITEST: (&str, &str) = ("package.json", r#"{"scripts": {"test": "vitest --coverage"}}"#);
const PYTEST: &str = ".venv/bin/python -m pytest";
const PLAIN_TEST: (&str, &str) = ("tests/test_a.py", "def test_a(): pass\n");
const WORKFLOW: &str = ".github/workflows/ci.yml";

fn pip(arguments: &str) -> String {
    format!("python3 -m venv .venv && .venv/bin/pip install {arguments}")
}

fn cmake(options: &str, tests: &str) -> String {
    format!(
        "cmake -S . -B build{options} && cmake --build build --parallel 4 && \
         ctest --test-dir {tests} --output-on-failure --no-tests=error"
    )
}

/// A workflow of one job, with a step for each script.
fn workflow(scripts: &[&str]) -> String {
    let steps: String = scripts.iter().map(|script| format!("      - run: {}\n", json!(script))).collect();
    format!("on: [push]\njobs:\n  test:\n    steps:\n      - uses: actions/checkout@v4\n{steps}")
}

#[tokio::test]
async fn each_build_tool_is_recognised() {
    let demo = ("Makefile", "test: demo\n\t./demo\n");
    let optional_tests = ("CMakeLists.txt", "option(APP_BUILD_TESTS \"\" OFF)\noption(APP_FUZZ_TESTS \"\" OFF)\n");
    expect(&[
        (&[], ["", ""]),
        (&[("Cargo.toml", "[workspace]\n")], ["cargo fetch", "cargo test --workspace"]),
        (&[VITEST, ("package-lock.json", "")], ["npm ci", "npm test"]),
        (&[VITEST, ("package-lock.json", ""), (".gitignore", "package-lock.json")], ["npm install", "npm test"]),
        (&[VITEST, ("pnpm-lock.yaml", "")], ["pnpm install --frozen-lockfile", "pnpm test"]),
        (&[("package.json", r#"{"scripts": {"test": "echo no test specified"}}"#)], ["npm install", ""]),
        (&[("package.json", "{broken")], ["", ""]),
        (&[("package.json", r#"{"scripts": {"test": "vitest --watch"}}"#)], ["npm install", "npm test -- --run"]),
        (
            &[("package.json", r#"{"scripts": {"pretest": "tsc", "test": "tape", "posttest": "npm audit"}}"#)],
            ["npm install", "npm run pretest && npm test --ignore-scripts"],
        ),
        (
            &[("package.json", r#"{"scripts": {"test": "react-scripts test"}}"#), (WORKFLOW, &workflow(&["npm t"]))],
            ["npm install", "npm t -- --watchAll=false"],
        ),
        (
            &[("package.json", r#"{"scripts": {"test": "jest --watch"}}"#), ("yarn.lock", "")],
            ["yarn install", "yarn test --watch=false"],
        ),
        (
            &[("composer.json", r#"{"require-dev": {"phpunit/phpunit": "^11"}}"#)],
            ["composer install --no-interaction", "vendor/bin/phpunit"],
        ),
        (&[("pom.xml", ""), ("mvnw", "")], ["", "./mvnw --batch-mode test"]),
        (&[("build.gradle.kts", "")], ["", "gradle --no-daemon test"]),
        (&[("go.mod", ""), demo, ("requirements.txt", "mkdocs")], ["go mod download", "go test ./..."]),
        (&[("Makefile", ".PHONY: test\ntest := 1\ncheck: all\n")], ["", "make check"]),
        (&[("Cargo.toml", ""), VITEST], ["cargo fetch && npm install", "cargo test && npm test"]),
        (&[("CMakeLists.txt", "  enable_testing()\n"), demo], ["", &cmake("", "build")]),
        (
            &[
                ("CMakeLists.txt", "include(Options.cmake)\ninclude(AddTest)\n"),
                ("Options.cmake", "option(UNIT_TESTING \"\" OFF)"),
                ("cmake/Modules/AddTest.cmake", "enable_testing()"),
                ("cmake/Unused.cmake", "option(BUILD_TESTS \"\" OFF)"),
            ],
            ["", &cmake(" -DUNIT_TESTING=ON", "build")],
        ),
        (&[("CMakeLists.txt", "# enable_testing()\n"), demo], ["", "make test"]),
        (
            &[optional_tests, ("tests/CMakeLists.txt", "include(CTest)")],
            ["", &cmake(" -DAPP_BUILD_TESTS=ON", "build/tests")],
        ),
    ])
    .await;
}

#[tokio::test]
async fn a_python_project_gets_what_its_tests_need() {
    let extras = ("pyproject.toml", "[project.optional-dependencies]\ntests = ['pytest']\ndev = ['ruff']\n");
    let groups = ("pyproject.toml", "[project]\n[dependency-groups]\ndev = ['ruff']\ntesting = ['pytest']\n");
    let poetry = ("pyproject.toml", "[tool.poetry.group.test]\noptional = true\n");
    let setup_cfg = ("setup.cfg", "[options.extras_require]\ntesting =\n    pytest>=8\n    mock\ndocs = sphinx\n");
    let case = "import unittest\nclass A(unittest.TestCase): pass\n";
    let venv = "python3 -m venv .venv";
    expect(&[
        (
            &[("pyproject.toml", "[project]\n"), ("requirements.txt", "")],
            [&pip("-r requirements.txt -e . pytest"), PYTEST],
        ),
        (&[extras, ("requirements-dev.txt", "")], [&pip("-e '.[tests]' pytest"), PYTEST]),
        (&[groups], [&pip("'pip>=25.1' && .venv/bin/pip install -e . --group testing pytest"), PYTEST]),
        (&[("setup.py", ""), setup_cfg], [&pip("-e '.[testing]' pytest"), PYTEST]),
        (&[("setup.py", "setup(extras_require={'test': ['mock']})")], [&pip("-e '.[test]' pytest"), PYTEST]),
        (&[PLAIN_TEST, ("requirements/tests.txt", "")], [&pip("-r requirements/tests.txt pytest"), PYTEST]),
        (&[extras, ("uv.lock", "")], ["uv sync --extra tests", "uv run pytest"]),
        (&[groups, ("uv.lock", "")], ["uv sync --group testing", "uv run pytest"]),
        (&[("pyproject.toml", ""), ("uv.lock", "")], ["uv sync", "uv run --with pytest pytest"]),
        (
            &[poetry],
            ["POETRY_VIRTUALENVS_IN_PROJECT=true poetry install --no-interaction --with test", "poetry run pytest"],
        ),
        (&[("test_a.py", case)], [venv, ".venv/bin/python -m unittest discover"]),
        (&[("tests/test_a.py", case)], [venv, ".venv/bin/python -m unittest discover -s tests"]),
        (&[("test.py", case)], [venv, ".venv/bin/python -m unittest discover"]),
        (
            &[("test.py", PLAIN_TEST.1), ("dev.requirements.txt", "")],
            [&pip("-r dev.requirements.txt pytest"), &format!("{PYTEST} test.py")],
        ),
        (&[("a/tests.py", case), ("manage.py", "")], [venv, ".venv/bin/python manage.py test"]),
        (&[("a/test_a.py", case), ("b/test_b.py", case)], [&pip("pytest"), PYTEST]),
        (&[("tests/test_b.py", case), PLAIN_TEST], [&pip("pytest"), PYTEST]),
    ])
    .await;
}

#[tokio::test]
async fn ci_says_how_the_tests_are_installed_built_and_run() {
    let scripts = r#"{"scripts": {"build": "tsc", "unit": "jest", "test:types": "tsc", "release": "npm publish"}}"#;
    let node = workflow(&[
        "npm ci --legacy-peer-deps",
        "npm run build\nnpm run test:types",
        "npm run unit",
        "npm run release",
    ]);
    let python = workflow(&[
        "sudo apt-get install gettext",
        "python -m pip install --upgrade pip\npip install --user '.[all]' \\\n  'freezegun>=1'",
        "TZ=UTC FORCE_COLOR=1 coverage run -m pytest -x --cov app --cov-report=xml tests",
    ]);
    let gitlab = "
.python: &python
  before_script:
    - cd server
    - pip install -r ci.txt
.tested:
  script: [python -m unittest discover -s checks]
lint:
  script: [!reference [.python, before_script], ruff check]
unit:
  <<: *python
  extends: .tested
deploy:
  script: twine upload dist/*
";
    let package = ("pyproject.toml", "[project]\ndependencies = ['pytest']");
    expect(&[
        (
            &[("package.json", scripts), (WORKFLOW, &node)],
            ["npm install --legacy-peer-deps", "npm run build && npm run unit"],
        ),
        (
            &[package, (WORKFLOW, &python)],
            [&pip("-e '.[all]' 'freezegun>=1' pytest"), &format!("TZ=UTC {PYTEST} tests")],
        ),
        (
            &[package, ("uv.lock", ""), (WORKFLOW, &workflow(&["uv sync --locked --group qa", "uv run pytest -q"]))],
            ["uv sync --group qa", "uv run pytest -q"],
        ),
        (
            &[("Cargo.toml", ""), (WORKFLOW, &workflow(&["cargo test --doc", "cargo test -v --features json"]))],
            ["cargo fetch", "cargo test --features json"],
        ),
        (
            &[("go.mod", ""), (WORKFLOW, &workflow(&["go test -failfast -tags=sqlite -coverprofile c.out ./..."]))],
            ["go mod download", "go test -tags=sqlite ./..."],
        ),
        (
            &[("CMakeLists.txt", ""), (WORKFLOW, &workflow(&["cmake -B ${{ env.out }} -DAPP_TEST=On", "ctest"]))],
            ["", &cmake(" -DAPP_TEST=ON", "build")],
        ),
        (
            &[("CMakeLists.txt", "include(CTest)"), (WORKFLOW, &workflow(&["cd out && cmake -DAPP_TESTS=1 .."]))],
            ["", &cmake(" -DAPP_TESTS=ON", "build")],
        ),
        (&[("ci/run-tests.sh", ""), (WORKFLOW, &workflow(&["./ci/run-tests.sh"]))], ["", "./ci/run-tests.sh"]),
        (
            &[("server/ci.txt", ""), ("server/checks/test_a.py", ""), (".gitlab-ci.yml", gitlab)],
            [
                &format!("(cd server && {})", pip("-r ci.txt")),
                "(cd server && .venv/bin/python -m unittest discover -s checks)",
            ],
        ),
    ])
    .await;
}

#[tokio::test]
async fn steps_that_need_ci_or_run_only_some_tests_are_not_suggested() {
    let job = |settings: &str| workflow(&["pytest -q"]).replace("    steps:", &format!("    {settings}\n    steps:"));
    let workflows = [
        workflow(&["pytest -k ${{ matrix.part }}"]),
        workflow(&["sudo pytest -q"]),
        workflow(&["pytest -q | tee log"]),
        workflow(&["pytest -q > log"]),
        workflow(&["pytest tests/unit", "pytest tests/slow"]),
        workflow(&["if true\nthen\npytest -q\nfi"]),
        workflow(&["cd ../other && pytest -q"]),
        workflow(&["pip install dist/app.whl", "pytest"]),
        workflow(&["pip install --index-url https://example.test/simple tool", "pytest"]),
        workflow(&["pytest -q"]).replace("push", "schedule"),
        job("env: { KEY: '${{ secrets.KEY }}' }"),
        job("services: { db: { image: postgres } }"),
        job("environment: production"),
        job("runs-on: windows-latest"),
        "on: [push\njobs: {".to_owned(),
        "[".repeat(100_000),
    ];
    let setup = pip("-e . pytest");
    let files: Vec<_> = workflows.iter().map(|it| [("setup.py", ""), PLAIN_TEST, (WORKFLOW, it.as_str())]).collect();
    let mut cases: Vec<Case> = files.iter().map(|files| (files.as_slice(), [setup.as_str(), PYTEST])).collect();
    let uploading = ("package.json", r#"{"scripts": {"test": "tap", "ci": "tap --100 | codecov"}}"#);
    let node = workflow(&["npm install --global npm --force", "npm run ci"]);
    let node = [uploading, (WORKFLOW, node.as_str())];
    cases.push((&node, ["npm install", "npm test"]));
    let endless = [(".gitlab-ci.yml", "a: { extends: [a, b] }\nb: { extends: [a, b] }")];
    cases.push((&endless, ["", ""]));
    expect(&cases).await;
}

#[test]
fn a_new_project_gets_the_suggested_commands_unless_some_were_given() {
    let world = World::new();
    let add = |name: &str, options: &[&str]| {
        world.repository(name, &[("Cargo.toml", ""), (".gitignore", ".env\n")]).write(".env", "SECRET=1\n");
        let run = world.run(&[&["--json", "project", "add", name], options].concat());
        let commands = &serde_json::from_str::<Value>(&run.stdout).unwrap()["settings"]["commands"];
        (json!([commands["setup"]["line"], commands["check"]["line"], commands["copy_files"]]), run.stderr)
    };
    let (saved, said) = add("my app", &["--report", "out.xml"]);
    assert_eq!(saved, json!(["cargo fetch", "cargo test", []]));
    assert!(said.ends_with("orchai project try --project 'my app'\n"), "{said}");
    assert_eq!(add("checked", &["--check", "just test"]).0, json!([null, "just test", []]));
    assert_eq!(add("unchecked", &["--check", ""]), (json!([null, null, []]), String::new()));
}

#[test]
fn a_new_jest_or_vitest_project_keeps_worktrees_outside_unless_the_user_chose() {
    let world = World::new();
    let jest = ("packages/web/package.json", r#"{"devDependencies": {"jest": "30"}}"#);
    let mocha = ("package.json", r#"{"scripts": {"test": "mocha"}}"#);
    for (name, file, options, is_outside, is_told) in [
        ("vitest", VITEST, &["--check", "npm test"][..], true, true),
        ("jest", jest, &[], true, true),
        ("mocha", mocha, &[], false, false),
        ("inside", VITEST, &["--worktrees", "inside"], false, false),
        ("outside", mocha, &["--worktrees", "outside"], true, false),
    ] {
        world.repository(name, &[file]);
        let said = world.run(&[&["project", "add", name], options].concat()).stderr;
        let settings = &world.json(&["project", "show", "--project", name])["settings"];
        assert_eq!(
            (&settings["worktrees_outside"], said.contains("Jest or Vitest")),
            (&json!(is_outside), is_told),
            "{name}"
        );
    }
}

#[test]
fn guesses_are_kept_only_when_asked_and_never_replace_a_command() {
    let world = World::new();
    let user = world.repository("app", &[("Cargo.toml", ""), (".gitignore", ".env*\n"), (".env.test", "tracked\n")]);
    user.write(".env", "SECRET=1\n");
    let added = world.json(&["project", "add", "app", "--check", "just test"]);

    assert_eq!(world.json(&["project", "suggest"])["check"]["line"], "cargo test");
    assert_eq!(world.json(&["project", "show"]), added);

    let commands = &world.json(&["project", "suggest", "--save"])["settings"]["commands"];
    let saved = json!([commands["setup"]["line"], commands["check"]["line"], commands["copy_files"]]);
    assert_eq!(saved, json!(["cargo fetch", "just test", [".env"]]));
}

#[test]
fn the_commands_can_be_tried_on_the_base_without_touching_the_checkout() {
    let world = World::new();
    let user = world.repository("app", &[("app.txt", "committed\n")]);
    user.write("app.txt", "my edit\n");
    let before = user.state();
    world.json(&["project", "add", "app", "--setup", "cp app.txt built", "--check", "grep committed built"]);
    assert_eq!(world.json(&["project", "try"])[1]["output"].as_str().unwrap().trim(), "committed");

    world.json(&["project", "set", "--check", "echo broken >&2; false"]);
    let run = world.run(&["project", "try"]);
    assert!(run.code == 1 && run.stdout.contains("\n    broken"), "{}", run.stdout);
    assert_eq!(user.state(), before);
}

/// Adds a project at a terminal, typing each key once its cue is on the screen. Returns the screen.
fn add_at_a_terminal(check: &str, keys: &[(&str, &str)]) -> String {
    let mut world = World::new();
    world.repository("app", &[("app.txt", "")]);
    let (notes, screen) = (world.path("notes").display().to_string(), world.path("notes/screen"));
    std::fs::create_dir(&notes).unwrap();
    world.set("NOTES", &notes);
    let add = [ORCHAI, "project", "add", "app", "--report", "out.tap", "--check", check];
    let line = format!("exec {}", shell_words::join(add.into_iter().chain(["--writable", &notes])));
    let mut terminal = Command::new("script");
    terminal.args(["--quiet", "--return", "--command", &line, "/dev/null"]).env_clear().envs(&world.env);
    let shown = std::fs::File::options().append(true).create(true).open(&screen).unwrap();
    let mut terminal = terminal.current_dir(world.path("")).stdin(Stdio::piped()).stdout(shown).spawn().unwrap();
    let read = || std::fs::read_to_string(&screen).unwrap();
    for (cue, key) in keys {
        wait_for(cue, || read().contains(cue).then_some(()));
        terminal.stdin.as_mut().unwrap().write_all(key.as_bytes()).unwrap();
    }
    wait_for("the command to end", || terminal.try_wait().unwrap());
    assert!(terminal.wait().unwrap().success(), "{}", read());
    assert_eq!(world.json(&["project", "show"])["name"], "app");
    read()
}

#[test]
fn a_person_at_a_terminal_is_offered_a_trial_and_can_decline_or_stop_it() {
    const CTRL_C: &str = "\u{3}";
    let check = r"printf '1..2\nok 1 adds\nnot ok 2 prints\n' > out.tap; false";
    let tried = add_at_a_terminal(check, &[("[Y/n]", "\n")]);
    assert!(tried.contains("\n2 tests found, 1 fails, ") && !tried.contains("project try"), "{tried}");

    let endless = r#"printf 'has %s' begun >> "$NOTES/screen"; sleep 600"#;
    for keys in [&[("[Y/n]", "n\n")][..], &[("[Y/n]", CTRL_C)], &[("[Y/n]", " Yes\n"), ("has begun", CTRL_C)]] {
        let screen = add_at_a_terminal(endless, keys);
        assert!(screen.contains("orchai project try --project app"), "{screen}");
    }
}

#[tokio::test]
async fn commands_are_tried_as_they_would_be_saved() {
    let bench = Bench::new().await;
    let trying = |commands: Value| bench.api.try_project_commands(&bench.project.id, from_value(commands).unwrap());
    let check = json!({"line": " true \n", "timeout_secs": 60});
    assert_eq!(trying(json!({"check": check, "copy_files": []})).await.unwrap()[0].command, "true");
    let refusal = trying(json!({"check": check, "copy_files": [], "report": "out/[a"})).await.unwrap_err();
    assert!(refusal.message.english().starts_with("out/[a is not a valid glob"), "{refusal:?}");
}
