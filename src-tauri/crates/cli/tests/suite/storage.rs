//! A data folder that is damaged or can't be written.

use crate::namespace::as_ordinary_user;
use crate::pipeline::shop::{FIX, Shop, column};
use crate::world::{ORCHAI, World, log_in, wait_for};
use orchai_testkit::agent::ScriptedAgent;
use orchai_testkit::tuleap::{ACCESS_KEY, FakeTuleap};
use serde_json::Value;
use std::fs;
use std::os::unix::fs::PermissionsExt;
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
    let script = r#""$0" project add app >/dev/null; head -c 5000000 /dev/zero > data/filler
        "$0" --json project set --name lost; rm data/filler; "$0" --json project show"#;
    let printed = on_a_small_disk(script).unwrap().stdout;
    let answers: Vec<serde_json::Value> =
        serde_json::Deserializer::from_slice(&printed).into_iter().map(Result::unwrap).collect();
    assert_eq!(answers[0]["error"]["code"], "disk_full", "{}", answers[0]);
    assert_eq!(answers[1]["name"], "app");
}

/// The finding of `orchai doctor` about `check`, which must have failed, as its detail and its remedy.
#[track_caller]
fn failure(world: &World, check: &str) -> String {
    let findings = world.json_exiting(1, &["doctor"]);
    let is_meant = |finding: &&Value| finding["check"] == check && finding["state"] == "failed";
    let found = findings.as_array().unwrap().iter().find(is_meant).unwrap_or_else(|| panic!("{findings:#}"));
    format!("{} {}", found["detail"], found["remedy"])
}

#[test]
fn a_damaged_or_emptied_database_is_named_and_restored_with_one_command() {
    let shop = Shop::new(ScriptedAgent::developing(FIX));
    let (world, file) = (&shop.world, shop.world.path("data/orchai.db"));
    shop.solve();
    let damages: [fn(&mut Vec<u8>); 3] = [
        Vec::clear,
        |bytes| bytes.fill(7),
        |bytes| {
            let end = bytes.len();
            bytes[end / 2..].fill(7);
        },
    ];
    for damage in damages {
        let mut bytes = fs::read(&file).unwrap();
        damage(&mut bytes);
        fs::write(&file, &bytes).unwrap();
        assert!(failure(world, "database").contains("orchai backup restore"));
        assert_ne!(world.run(&["backup", "create"]).code, 0);
        assert_eq!(world.run(&["doctor", "--report"]).code, 0);

        let restored = world.json(&["backup", "restore"]);
        assert_eq!(fs::read(restored["replaced"].as_str().unwrap()).unwrap(), bytes);
        assert_eq!(column(&shop.ticket(&["list", "--search", "total"]), "artifact_id"), ["T1"]);
    }
    world.json(&["run"]);
    shop.ticket(&["apply", "T1", "--to", "main"]);
}

#[test]
fn one_backup_is_made_a_day_a_few_are_kept_and_only_a_valid_one_is_restored() {
    let world = World::new();
    let files = || column(&world.json(&["backup", "list"]), "file");
    world.json(&["run"]);
    world.json(&["run"]);
    let [today] = &files()[..] else { panic!("{:?}", files()) };
    let old = |day| world.path(format!("data/backups/orchai-2020010{day}T000000.000Z-daily.db"));
    (1..=6).for_each(|day| _ = fs::copy(today, old(day)).unwrap());
    fs::remove_file(today).unwrap();
    let engine = crate::pipeline::shop::Background(world.command(&["run", "--watch"]).spawn().unwrap());
    wait_for("the old backups to go", || (files().len() == 5).then_some(()));
    assert!(old(3).exists() && !old(2).exists());
    assert_eq!(world.json_exiting(1, &["backup", "restore"])["error"]["code"], "wrong_state");
    drop(engine);

    fs::write(&files()[0], "").unwrap();
    assert_eq!(world.run(&["backup", "restore", &files()[0]]).code, 2);
    assert_eq!(world.json(&["backup", "restore"])["from"], old(6).to_str().unwrap());
}

#[test]
fn doctor_names_a_read_only_database() {
    if !as_ordinary_user() {
        return;
    }
    for name in ["data/orchai.db", "data"] {
        let world = World::new();
        world.json(&["project", "list"]);
        fs::set_permissions(world.path(name), fs::Permissions::from_mode(0o500)).unwrap();
        assert!(failure(&world, "database").contains("read-only"), "{name}");
        fs::set_permissions(world.path(name), fs::Permissions::from_mode(0o700)).unwrap();
    }
}

#[test]
fn doctor_names_a_key_that_is_lost_or_replaced() {
    let (world, tuleap) = (World::new(), FakeTuleap::start());
    log_in(&world, &["tuleap", tuleap.url()], ACCESS_KEY).unwrap();
    fs::write(world.path("data/secret.key"), "A".repeat(43) + "=").unwrap();
    assert!(failure(&world, "keyring").contains(tuleap.url()));
    fs::remove_file(world.path("data/secret.key")).unwrap();
    assert!(failure(&world, "keyring").contains("Log in"));
}

#[test]
fn doctor_names_a_moved_or_recloned_repository_and_its_remedy_works() {
    for outside in [false, true] {
        let mut shop = Shop::new(ScriptedAgent::developing(FIX));
        shop.configure(|settings| settings.worktrees_outside = outside);
        shop.solve();
        let moved = orchai_testkit::repository::Repository::at(shop.world.path("moved"));
        fs::rename(&shop.repository.path, &moved.path).unwrap();
        let said = failure(&shop.world, "repository");
        assert!(said.contains("my shop é") && said.contains("project set --path"), "{said}");

        moved.clone_to(shop.repository.path.clone(), &["--single-branch"]);
        assert!(failure(&shop.world, "repository").contains("cloned again"));
        assert_eq!(shop.refusal(&["diff", "T1"]), "unusable_repository");
        assert_eq!(shop.refusal(&["apply", "T1", "--to", "main"]), "unusable_repository");
        shop.ticket(&["discard", "T1"]);
        shop.world.json(&["doctor"]);
        assert_eq!(shop.ticket(&["restart", "T1", "--wait"])["outcome"], "fix_ready");
    }
}

#[test]
fn the_bug_report_has_versions_settings_and_errors_but_no_secret_or_ticket_text() {
    let shop = Shop::new(ScriptedAgent::developing(r#"echo "hunter2 $prompt" >&2; exit 1"#));
    let (world, tuleap) = (&shop.world, FakeTuleap::start());
    log_in(world, &["tuleap", tuleap.url()], ACCESS_KEY).unwrap();
    world.json(&["project", "set", "--test", "PASSWORD=hunter2 sh {files}", "--timeout", "77s"]);
    shop.solve_exiting(1);
    let report = fs::read_to_string(world.json(&["doctor", "--report"])["file"].as_str().unwrap()).unwrap();
    for wanted in
        [env!("CARGO_PKG_VERSION"), "git 2.", "\"timeout_secs\": 77", "develop step, custom agent: agent_failed"]
    {
        assert!(report.contains(wanted), "{wanted} is not in {report}");
    }
    for unwanted in ["hunter2", ACCESS_KEY, "total is wrong", "shows a bug", "my shop"] {
        assert!(!report.contains(unwanted), "{unwanted} is in {report}");
    }
}
