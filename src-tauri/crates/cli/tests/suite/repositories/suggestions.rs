//! Commands guessed from a repository's files.

use super::bench::Bench;
use crate::world::World;
use serde_json::json;

/// The setup, check and test lines, with "" for none.
async fn guess(bench: &Bench, files: &[(&str, &str)]) -> [String; 3] {
    bench.user.git(&["clean", "-fd"]);
    files.iter().for_each(|(file, content)| bench.user.write(file, content));
    let commands = bench.api.suggest_project_commands(&bench.project.id).await.unwrap();
    [commands.setup, commands.check, commands.test].map(|command| command.map(|it| it.line).unwrap_or_default())
}

#[tokio::test]
async fn each_build_tool_is_recognised() {
    let bench = Bench::new().await;
    let vitest = ("package.json", r#"{"scripts": {"test": "vitest --coverage"}}"#);
    let venv = "python3 -m venv .venv && .venv/bin/pip install -r requirements.txt -e . pytest";
    let cases: &[(&[_], _)] = &[
        (&[], ["", "", ""]),
        (&[("Cargo.toml", "[workspace]\n")], ["cargo fetch", "cargo test --workspace", ""]),
        (&[vitest, ("package-lock.json", "")], ["npm ci", "npm test", "npx vitest run {files}"]),
        (
            &[vitest, ("pnpm-lock.yaml", "")],
            ["pnpm install --frozen-lockfile", "pnpm test", "pnpm exec vitest run {files}"],
        ),
        (&[("package.json", r#"{"scripts": {"test": "echo no test specified"}}"#)], ["npm install", "", ""]),
        (&[("package.json", "{broken")], ["", "", ""]),
        (
            &[("composer.json", r#"{"require-dev": {"phpunit/phpunit": "^11"}}"#)],
            ["composer install --no-interaction", "vendor/bin/phpunit", "vendor/bin/phpunit {files}"],
        ),
        (&[("pom.xml", ""), ("mvnw", "")], ["", "./mvnw --batch-mode test", ""]),
        (&[("build.gradle.kts", "")], ["", "gradle --no-daemon test", ""]),
        (&[("go.mod", ""), ("Makefile", "test:\n")], ["go mod download", "go test ./...", ""]),
        (&[("pyproject.toml", ""), ("uv.lock", "")], ["uv sync", "uv run pytest", "uv run pytest {files}"]),
        (
            &[("pyproject.toml", "[project]\n"), ("requirements.txt", "")],
            [venv, ".venv/bin/python -m pytest", ".venv/bin/python -m pytest {files}"],
        ),
        (&[("Makefile", ".PHONY: test\ntest := 1\ncheck: all\n")], ["", "make check", ""]),
        (&[("Cargo.toml", ""), vitest], ["cargo fetch && npm install", "cargo test && npm test", ""]),
    ];
    for (files, expected) in cases {
        assert_eq!(&guess(&bench, files).await, expected, "{files:?}");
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
