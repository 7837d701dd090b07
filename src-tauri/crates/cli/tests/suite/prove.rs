//! `orchai prove`, in a terminal and in the checkouts that CI jobs make.

use crate::evidence::{PYTEST, PYTHON, project};
use crate::pipeline::shop::{Background, FILES, FIX, HOLD, HONEST_TEST, Shop, column};
use crate::world::World;
use orchai_core::model::ShellCommand;
use orchai_testkit::agent::ScriptedAgent;
use orchai_testkit::repository::Repository;
use serde_json::{Value, json};
use std::path::Path;
use std::process::Stdio;

const CHECK: [&str; 2] = ["--check", "sh check.sh"];

pub fn fix(repository: &Repository) {
    repository.write("app.txt", "fixed\n");
    repository.write("tests/new.sh", HONEST_TEST);
}

/// The user's work, with every ref, the list of worktrees and the bytes of the index.
fn untouched_state(repository: &Repository) -> Vec<String> {
    let index = repository.git(&["rev-parse", "--path-format=absolute", "--git-path", "index"]);
    let index = std::fs::read(index).unwrap().escape_ascii().to_string();
    let more = [index, repository.git(&["for-each-ref"]), repository.git(&["worktree", "list"])];
    [repository.state(), more.to_vec()].concat()
}

#[track_caller]
fn prove(world: &World, folder: &Path, code: i32, args: &[&str]) -> Value {
    let output = world.command(&[&["--json", "prove"], args].concat()).current_dir(folder).output().unwrap();
    let printed: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(code), "{printed:#}\n{}", String::from_utf8_lossy(&output.stderr));
    printed
}

#[test]
fn uncommitted_work_is_proven_with_no_project_and_nothing_of_the_user_s_changes() {
    let world = World::new();
    let repository = world.repository("my shop é", &[&FILES[..], &[(".gitignore", "*.log\n"), ("old", "")]].concat());
    repository.write("app.txt", "staged, then edited again\n");
    repository.git(&["add", "app.txt"]);
    repository.git(&["update-index", "--split-index"]);
    fix(&repository);
    repository.write("debug.log", "ignored");
    std::fs::remove_file(repository.path.join("old")).unwrap();
    repository.add_worktree(repository.path.join(".editor/worktrees/other"), "other");
    let before = untouched_state(&repository);

    let result = prove(&world, &repository.path.join("tests"), 0, &CHECK);
    assert_eq!(json!([result["proven"], result["uncommitted"], result["project"]]), json!([true, true, null]));
    let changed = repository.git(&["diff-tree", "-r", "--name-status", "main", result["commit"].as_str().unwrap()]);
    assert_eq!(changed, "M\tapp.txt\nD\told\nA\ttests/new.sh");
    assert_eq!(column(&result["left_out"], "path"), [".editor/worktrees/other/"]);
    assert_eq!(untouched_state(&repository), before);
    assert_eq!(world.json(&["project", "list"]), json!([]));
    for folder in ["data/scratch", "data/setups"] {
        assert_eq!(std::fs::read_dir(world.path(folder)).into_iter().flatten().count(), 0, "{folder}");
    }
}

#[test]
fn only_a_proof_exits_with_zero() {
    let world = World::new();
    let repository = world.repository("shop", &FILES);
    let run = |code, args: &[&str]| prove(&world, &repository.path, code, args);
    let level = || run(1, &CHECK)["level"].take();
    repository.write("app.txt", "fixed\n");
    assert_eq!(level(), "checks_pass");
    repository.write("tests/new.sh", "false");
    assert_eq!(level(), "checks_fail");
    assert_eq!(run(1, &["--check", "no-such-program"])["level"], "unchecked");
    assert_eq!(run(2, &[])["error"]["code"], "invalid_input");
    assert_eq!(run(1, &["--base", "nowhere"])["error"]["code"], "not_found");
    assert_eq!(prove(&world, &world.path("home"), 1, &CHECK)["error"]["code"], "unusable_repository");

    // The last commit of the base branch is proven only when it is asked for.
    repository.commit("Fix", &[("app.txt", "fixed\n"), ("tests/new.sh", HONEST_TEST)]);
    assert_eq!(run(1, &CHECK)["error"]["code"], "wrong_state");
    repository.write("tests/new.sh", "false");
    assert_eq!(run(0, &[&CHECK[..], &["--commit", "HEAD"]].concat())["uncommitted"], false);
}

#[test]
fn a_linked_worktree_uses_its_project_s_commands_from_where_it_left_the_base() {
    let mut shop = project(&PYTHON, PYTEST);
    shop.configure(|settings| settings.commands.copy_files = vec![".env".into()]);
    let fork = shop.repository.git(&["rev-parse", "main"]);
    let linked = shop.repository.add_worktree(shop.world.path("linked"), "topic");
    shop.repository.commit("Someone else's work", &[("tests/test_later.py", "def test_later():\n    pass\n")]);
    linked.commit("Fix", &[("shop.py", &PYTHON[0].1.replace("a - b", "a + b"))]);
    linked.write("tests/test_new.py", "import shop\n\ndef test_adds():\n    assert shop.total(2, 3) == 5\n");
    linked.write(".env", "SECRET=1");
    let before = [&shop.repository, &linked].map(untouched_state);

    let result = prove(&shop.world, &linked.path, 0, &[]);
    assert_eq!(json!([result["project"], result["base"]]), json!([shop.project.name, fork]));
    assert_eq!(result["proof"]["fixed"], json!(["tests/test_new.py::test_adds"]));
    assert_eq!(column(&result["left_out"], "path"), [".env"]);
    assert_eq!([&shop.repository, &linked].map(untouched_state), before);
}

#[test]
fn a_shallow_clone_takes_its_commands_from_the_base_s_settings_file() {
    let world = World::new();
    let settings = |check| format!("writable = ['~']\n[check]\ncommand = '{check}'\n");
    let origin = world.repository("origin", &[&FILES[..], &[("orchai.toml", &settings("sh check.sh"))]].concat());
    origin.git(&["switch", "--create", "topic"]);
    origin.commit("Fix", &[("app.txt", "fixed\n"), ("tests/new.sh", HONEST_TEST), ("orchai.toml", &settings("true"))]);
    let clone = origin.clone_to(world.path("job"), &["--depth=1", "--branch=topic"]);
    clone.git(&["switch", "--detach"]);
    let args = ["--base", "main", "--settings", "./orchai.toml"];
    assert!(prove(&world, &clone.path, 1, &args)["error"]["hint"].as_str().unwrap().contains("shallow clone"));

    clone.git(&["fetch", "--depth=1", "origin", "main:refs/remotes/origin/main"]);
    assert_eq!(
        prove(&world, &clone.path, 2, &args[..2])["error"]["code"],
        "invalid_input",
        "the file is not read unasked"
    );
    let result = prove(&world, &clone.path, 0, &args);
    assert_eq!(result["commands"]["check"]["line"], "sh check.sh");

    // With more than one commit between them, nothing shows where the change starts.
    origin.commit("More", &[("README", "")]);
    let clone = origin.clone_to(world.path("later job"), &["--depth=1", "--no-single-branch"]);
    assert!(prove(&world, &clone.path, 1, &args)["error"]["hint"].as_str().unwrap().contains("shallow clone"));
}

#[test]
fn a_base_outside_the_base_branch_cannot_write_to_the_package_caches() {
    let mut shop = Shop::new(ScriptedAgent::developing(FIX));
    let marker = shop.world.path("home/.npm/_cacache/marker");
    std::fs::create_dir_all(shop.world.path("home/.npm/_cacache")).unwrap();
    shop.configure(|settings| {
        settings.commands.check = Some(ShellCommand::new("touch ~/.npm/_cacache/marker; sh check.sh"))
    });
    shop.repository.git(&["switch", "--create", "topic"]);
    shop.repository.commit("Not reviewed", &[("README", "")]);
    fix(&shop.repository);
    prove(&shop.world, &shop.repository.path, 0, &["--base", "HEAD"]);
    assert!(!marker.exists());
    prove(&shop.world, &shop.repository.path, 0, &["--base", "main"]);
    assert!(marker.exists());
}

#[test]
fn a_proof_that_is_stopped_fails_and_removes_its_worktrees() {
    let shop = Shop::new(ScriptedAgent::developing(FIX));
    fix(&shop.repository);
    let before = untouched_state(&shop.repository);
    let mut command = shop.world.command(&["prove", "--check", HOLD]);
    let mut run = Background(command.current_dir(&shop.repository.path).stderr(Stdio::null()).spawn().unwrap());
    shop.wait_until_held();
    assert_eq!(run.terminate(), 1);
    assert_eq!(untouched_state(&shop.repository), before);
}
