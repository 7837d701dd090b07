//! Adding, finding and changing projects.

use super::bench::{Bench, FILES, add, refused};
use crate::world::World;
use orchai_core::ErrorCode;
use orchai_core::model::ShellCommand;
use serde_json::json;

#[tokio::test]
async fn a_path_is_understood_however_it_is_typed() {
    let world = World::new();
    let (api, user) = (world.api(), world.repository("home/mon dépôt", &[("src/main.rs", "")]));
    std::os::unix::fs::symlink(&user.path, world.path("link")).unwrap();
    let path = user.path.display();
    let link = world.path("link").display().to_string();
    for typed in [
        format!(" {path}/ "),
        format!("\"{path}\""),
        format!("{path}/src"),
        format!("{path}/.git"),
        "~/mon dépôt".into(),
        link,
    ] {
        let project = add(&api, &typed).await.unwrap();
        assert_eq!(
            (&project.path, &*project.name, &*project.base_branch),
            (&user.path, "mon dépôt", "main"),
            "{typed}"
        );
        refused(add(&api, &user.path).await, ErrorCode::AlreadyExists, "already the project mon dépôt");
        api.delete_project(&project.id, false).await.unwrap();
    }
}

#[tokio::test]
async fn a_folder_that_cannot_serve_is_told_why() {
    let bench = Bench::new().await;
    let (world, user) = (&bench.world, &bench.user);
    user.git(&["init", "--bare", "../bare"]);
    user.git(&["init", "../empty"]);
    user.write("scratch/todo.txt", "untracked\n");
    let own = bench.start().await.workspace.path;
    for (path, why) in [
        (world.path("absent"), "does not exist"),
        (user.path.join("app.txt"), "is not a folder"),
        (world.path("home"), "is not a git repository"),
        (world.path("bare"), "is a bare repository"),
        (world.path("empty"), "no branch with a commit"),
        (user.path.join("scratch"), "tracks nothing in it"),
        (own, "one of Orchai's own worktrees"),
    ] {
        refused(add(&bench.api, path).await, ErrorCode::UnusableRepository, why);
    }
    refused(add(&bench.api, " ").await, ErrorCode::InvalidInput, "No folder");
}

#[tokio::test]
async fn a_missing_or_old_git_is_named() {
    let mut bench = Bench::new().await;
    bench.before_git("echo git version 2.34.1; exit");
    refused(add(&bench.api, &bench.user.path).await, ErrorCode::GitUnavailable, "2.34.1 is too old");
    bench.set_var("PATH", bench.world.path("home"));
    refused(add(&bench.api, &bench.user.path).await, ErrorCode::GitUnavailable, "not found");
}

#[tokio::test]
async fn the_base_is_the_remotes_default_branch_rather_than_the_one_in_hand() {
    let world = World::new();
    let remote = world.repository("remote", &FILES);
    remote.git(&["switch", "--create", "stable"]);
    let user = remote.clone_to(world.path("app"), &[]);
    user.git(&["switch", "--create", "feature"]);
    assert_eq!(add(&world.api(), &user.path).await.unwrap().base_branch, "stable");
}

#[tokio::test]
async fn the_project_meant_is_the_named_one_the_one_around_or_the_only_one() {
    let mut bench = Bench::new().await;
    bench.configure(|settings| settings.worktrees_outside = true).await;
    let (api, home) = (&bench.api, bench.world.path("home"));
    assert_eq!(api.find_project(None, &home).unwrap(), bench.project);

    let nested = add(api, bench.world.repository("mon dépôt/vendor/mon dépôt", &FILES).path).await.unwrap();
    assert_eq!(nested.name, "mon dépôt-2");
    assert_eq!(api.find_project(None, &nested.path.join("src")).unwrap(), nested);
    assert_eq!(api.find_project(None, &bench.start().await.workspace.path).unwrap(), bench.project);
    assert_eq!(api.find_project(Some(" MON  depot "), &nested.path).unwrap(), bench.project);
    refused(api.find_project(None, &home), ErrorCode::InvalidInput, "one of: mon dépôt, mon dépôt-2.");
    refused(api.find_project(Some("other"), &home), ErrorCode::NotFound, "Pick one of");
}

#[test]
fn the_command_line_sets_only_what_it_is_given() {
    let world = World::new();
    world.repository("app", &FILES);
    let added = world.json(&[
        "project",
        "add",
        "app",
        "--name",
        "Mon App",
        "--agent",
        "codex --oss",
        "--timeout",
        "90s",
        "--sandbox",
        "OFF",
        "--setup",
        "make deps",
        "--check",
        "make test",
        "--check-timeout",
        "1h",
        "--copy",
        ".env",
        "--copy",
        "keys/",
    ]);
    let settings = &added["settings"];
    assert_eq!(settings["agent"], json!({"command": "codex", "args": ["--oss"], "model": null, "timeout_secs": null}));
    assert_eq!((&settings["timeout_secs"], &settings["sandbox"]), (&json!(90), &json!(false)));
    assert_eq!(settings["commands"]["copy_files"], json!([".env", "keys"]));

    let changed = world.json(&["project", "set", "--setup", "", "--check", "make check"]);
    let mut expected = added.clone();
    expected["settings"]["commands"]["setup"] = json!(null);
    expected["settings"]["commands"]["check"] = json!({"line": "make check", "timeout_secs": 3600});
    assert_eq!(changed, expected);
    assert_eq!(world.json(&["project", "list"]), json!([expected]));
    assert!(world.run(&["project", "show"]).stdout.contains("make check  (up to 1h)"));

    world.json(&["project", "remove", "mon app"]);
    assert_eq!(world.json(&["project", "list"]), json!([]));
}

#[test]
fn globs_are_taken_as_people_type_them_and_an_empty_one_clears() {
    let world = World::new();
    world.repository("app", &FILES);
    let globs = |project: serde_json::Value| {
        json!([project["settings"]["commands"]["report"], project["settings"]["commands"]["test_paths"]])
    };
    let paths = ["--test-paths", "./spec/", "--test-paths", "'spec/**'", "--test-paths", "qa\\*.{sh,py}"];
    let added = world.json(&[&["project", "add", "app", "--report", " ./out//*.xml "], &paths[..]].concat());
    assert_eq!(globs(added), json!(["out/*.xml", ["spec/**", "qa/*.{sh,py}"]]));
    let shown = world.run(&["project", "show"]).stdout;
    assert!(shown.contains("out/*.xml") && shown.contains("spec/**, qa/*.{sh,py}"), "{shown}");
    assert_eq!(globs(world.json(&["project", "set", "--report", "", "--test-paths", ""])), json!([null, []]));
}

#[test]
fn a_setting_that_cannot_work_is_refused_with_its_cause() {
    let world = World::new();
    world.repository("app", &FILES);
    let project = world.json(&["project", "add", "app"]);
    for (option, value, cause) in [
        ("--name", " ", "name is empty"),
        ("--base-branch", "absent", "pick one of these: main"),
        ("--remote", "upstream", "no remote named"),
        ("--timeout", "0s", "between 1 second and 24 hours"),
        ("--timeout", "soon", "such as 90s"),
        ("--test", "pytest", "no {files}"),
        ("--check-timeout", "5m", "Give --check too"),
        ("--copy", "../secrets", "not a file inside the repository"),
        ("--copy", "/etc/hosts", "not a file inside the repository"),
        ("--report", "../out.xml", "does not name files inside"),
        ("--report", "C:\\out\\*.xml", "does not name files inside"),
        ("--test-paths", "/spec/**", "does not name files inside"),
        ("--test-paths", "{..,spec}/*", "does not name files inside"),
        ("--test-paths", "spec/[a", "not a valid glob"),
        ("--commit-template", "{titel}", "unknown placeholder, {titel}"),
        ("--repair-rounds", "99", "from 0 to 10"),
    ] {
        let run = world.run(&["project", "set", option, value]);
        assert!(run.code != 0 && run.stderr.contains(cause), "{option} {value}: {}", run.stderr);
    }
    assert_eq!(world.json(&["project", "show"]), project);
}

#[tokio::test]
async fn a_fix_is_read_applied_undone_and_discarded_from_the_command_line() {
    let bench = Bench::new().await;
    let (world, work) = (&bench.world, bench.fix_of(&[("app.txt", "fixed\r\n")]).await);
    assert!(world.run(&["ticket", "diff", "#1234"]).stdout.ends_with("-bug\n+fixed\r\n"));
    assert_eq!(world.json(&["worktree", "list"])[0]["branch_name"], "orchai/1234");
    assert!(world.run(&["project", "remove"]).stderr.contains("--force"));

    bench.apply(&work, "main").await.unwrap();
    assert_eq!(world.run(&["ticket", "undo", "1234"]).stdout, "Took the fix off main.\n");
    assert_eq!(world.json_exiting(1, &["ticket", "undo", "1234"])["error"]["code"], "wrong_state");

    work.folder.write("unsaved.txt", "unsaved\n");
    assert!(world.run(&["ticket", "discard", "1234"]).stdout.contains("kept under refs/orchai/kept/orchai-1234-"));
    assert_eq!(bench.outcome(&work), Some(orchai_core::model::Outcome::Discarded));
}

#[tokio::test]
async fn with_several_branches_each_one_tells_its_own_fate() {
    let mut bench = Bench::new().await;
    bench.configure(|settings| settings.commands.check = Some(ShellCommand::new("! cat broken.txt"))).await;
    bench.user.git(&["switch", "--create", "v1"]);
    bench.user.commit("Break", &[("broken.txt", "what failed\n")]);
    bench.user.git(&["switch", "main"]);
    bench.fix().await;

    let run = bench.world.run(&["ticket", "apply", "1234", "--to", "v1", "--to", "main", "--check"]);

    let (on_v1, on_main) = run.stderr.strip_prefix("== v1\n").unwrap().split_once("== main\n").unwrap();
    assert!(on_v1.contains("\n    what failed\n") && on_v1.ends_with("v1 did not get the fix.\n"), "{on_v1}");
    assert!(on_main.ends_with("main has the fix.\n"), "{on_main}");
    assert!(run.code == 1 && run.stdout.ends_with("Not applied to v1.\n"), "{}", run.stdout);
}
