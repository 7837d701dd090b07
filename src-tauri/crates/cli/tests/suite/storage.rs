//! A data folder in trouble.

use crate::world::{ORCHAI, World, skip};
use std::process::Command;

#[test]
fn a_damaged_database_is_named_and_left_untouched() {
    let world = World::new();
    let file = world.path("data/orchai.db");
    world.json(&["project", "list"]);
    let garbage = "not a database ".repeat(1000);
    std::fs::write(&file, &garbage).unwrap();
    let run = world.run(&["project", "list"]);
    assert!(run.stderr.contains(file.to_str().unwrap()) && run.stderr.contains("Restore"), "{}", run.stderr);
    assert_eq!((run.code, std::fs::read_to_string(file).unwrap()), (1, garbage));
}

#[test]
fn a_disk_that_is_full_at_the_start_is_named_and_loses_nothing() {
    let world = World::new();
    world.repository("app", &[]);
    std::fs::create_dir(world.path("data")).unwrap();
    let on_a_small_disk = |script: &str| {
        let mut command = Command::new("bwrap");
        command.args(["--dev-bind", "/", "/", "--size", "4194304", "--tmpfs"]).arg(world.path("data"));
        command.args(["sh", "-c", script, ORCHAI]).env_clear().envs(&world.env).current_dir(world.path("")).output()
    };
    if !on_a_small_disk("true").is_ok_and(|probe| probe.status.success()) {
        return skip("bubblewrap can't make a small disk here");
    }
    let script = r#""$0" project add app >/dev/null; cat /dev/zero > data/filler
        "$0" --json project set --name lost; rm data/filler; "$0" --json project show"#;
    let printed = on_a_small_disk(script).unwrap().stdout;
    let answers: Vec<serde_json::Value> =
        serde_json::Deserializer::from_slice(&printed).into_iter().map(Result::unwrap).collect();
    assert_eq!(answers[0]["error"]["code"], "disk_full", "{}", answers[0]);
    assert_eq!(answers[1]["name"], "app");
}
