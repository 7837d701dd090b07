//! A project's settings, from one teammate to another.

use crate::world::{Run, World, log_in};
use orchai_testkit::tuleap::{ACCESS_KEY, FakeTuleap, Ticket};
use serde_json::{Value, json};

fn teammate(tuleap: Option<&FakeTuleap>) -> World {
    let world = World::new();
    world.repository("app", &[("app.txt", "bug\n")]).git(&["branch", "stable"]);
    world.json(&["project", "add", "app"]);
    if let Some(tuleap) = tuleap {
        log_in(&world, &["tuleap", tuleap.url()], ACCESS_KEY).unwrap();
    }
    world
}

fn import(world: &World, content: impl AsRef<[u8]>) -> Run {
    std::fs::write(world.path("orchai.toml"), content).unwrap();
    world.run(&["project", "import", "orchai.toml", "--yes"])
}

fn export(world: &World) -> String {
    world.run(&["project", "export"]).stdout
}

fn watching(world: &World) -> Value {
    let tracker = &world.json(&["tracker", "list"])[0];
    json!(["url", "polling_interval", "filters", "agent_config", "options"].map(|key| &tracker[key]))
}

#[test]
fn a_teammate_gets_the_same_settings_and_trackers_but_no_secret_path_or_backlog() {
    let tuleap = FakeTuleap::start();
    tuleap.add(Ticket::new("Already there").hours_old(5));
    let (first, second) = (teammate(Some(&tuleap)), teammate(Some(&tuleap)));
    let (agent, cache) = (format!("{} --fast", first.path("home/bin/fixer").display()), first.path("home/.cache/tool"));
    first.json(&[
        "project",
        "set",
        "--base-branch",
        "stable",
        "--agent",
        &agent,
        "--reviewer",
        "codex",
        "--reviewer-model",
        "small",
        "--setup",
        "make \"deps\"\necho 'C:\\é'",
        "--check",
        "make test",
        "--check-timeout",
        "1h",
        "--report",
        "out/*.xml",
        "--test-paths",
        "qa/**",
        "--copy",
        ".env",
        "--developer-prompt",
        "Écris en français.\nMerci.",
        "--writable",
        cache.to_str().unwrap(),
        "--writable",
        "/opt/mine",
    ]);
    let filter = ["--where", "status=Nouveau,A traiter", "--where", "assigned_to=Team Maintenance"];
    first.json(
        &[&["tracker", "add", &tuleap.tracker_url(), "--interval", "5", "--analyst", "gemini"], &filter[..]].concat(),
    );
    second.json(&["project", "set", "--writable", "/srv/theirs", "--test", "old {files}"]);

    let file = export(&first);
    assert!(![ACCESS_KEY, "/opt/mine", first.path("").to_str().unwrap()].iter().any(|it| file.contains(it)), "{file}");
    for _again in 0..2 {
        let run = import(&second, &file);
        assert_eq!(run.code, 0, "{}", run.stderr);
        assert_eq!((export(&second), watching(&second)), (file.clone(), watching(&first)));
    }
    assert_eq!(
        second.json(&["project", "show"])["settings"]["writable_paths"],
        json!(["/srv/theirs", "~/.cache/tool"])
    );
    let commands = &second.json(&["project", "show"])["settings"]["commands"];
    assert_eq!(json!([commands["report"], commands["test_paths"]]), json!(["out/*.xml", ["qa/**"]]));
    second.json(&["poll"]);
    assert_eq!(second.json(&["ticket", "list"]), json!([]));
}

#[test]
fn every_command_is_shown_and_nothing_changes_without_a_yes() {
    let world = teammate(None);
    let before = export(&world);
    let file = "sandbox = false\n[setup]\ncommand = \"one\\ntwo\"\n[check]\ncommand = 'three'\n[test]\ncommand = 'four {files}'\n\
        [agent]\ncommand = 'five'\n[reviewer]\ncommand = 'six'\n[[trackers]]\nurl = 'http://127.0.0.1:1/plugins/tracker/?tracker=1'\n\
        analyst.command = 'seven'\ndeveloper.command = 'eight --all'\n";
    std::fs::write(world.path("orchai.toml"), file).unwrap();
    let run = world.run(&["project", "import", "orchai.toml"]);
    for shown in
        ["sandbox: off", "one\n    | two", "three", "four {files}", "five", "six", "seven", "eight --all", "--yes"]
    {
        assert!(run.stderr.contains(shown), "{shown}\n{}", run.stderr);
    }
    assert_eq!((run.code, export(&world)), (2, before));
}

#[test]
fn the_file_reads_the_same_however_windows_saves_it() {
    let world = teammate(None);
    let file = "report_language = \"français\"\n[setup]\ncommand = \"\"\"\nmake é\nmake b\"\"\"\n";
    assert_eq!(import(&world, file).code, 0);
    let clean = export(&world);
    let windows = format!("\u{feff}{}", file.replace('\n', "\r\n"));
    for bytes in [windows.clone().into_bytes(), windows.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        world.json(&["project", "set", "--setup", "other"]);
        assert_eq!((import(&world, bytes).code, export(&world)), (0, clean.clone()));
    }
    assert!(import(&world, b"\nreport_language = \"fran\xe7ais\"").stderr.contains("Line 2: The file is not in UTF-8"));
}

#[test]
fn a_bad_key_or_value_is_named_with_its_line_and_nothing_is_imported() {
    let tuleap = FakeTuleap::start();
    let world = teammate(Some(&tuleap));
    let before = export(&world);
    let tracker = format!("[[trackers]]\nurl = '{}'\n", tuleap.tracker_url());
    for (rest, said) in [
        ("timeuot = '5m'".to_owned(), "Line 2: unknown key `timeuot`"),
        ("timeout = 'soon'".into(), "Line 2: \"soon\" is not a duration"),
        ("repair_rounds = 'two'".into(), "Line 2: invalid type: string \"two\", expected a whole number"),
        ("repair_rounds = 99".into(), "Line 2: 99 repair rounds"),
        ("base_branch = 'absent'".into(), "Line 2: The repository has no branch"),
        ("copy = [\n'.env',\n'../x']".into(), "Line 4: ../x can't be copied"),
        ("[test]\n\ncommand = 'pytest'".into(), "Line 4: The test command has no {files}"),
        (
            "[check]\ncommand = \"curl x\\rmake test\"".into(),
            "Line 3: The value contains the invisible character U+000D",
        ),
        ("[prompts]\ntester = 'x'".into(), "Line 3: unknown key `tester`"),
        ("[agent\n".into(), "Line 2: "),
        (format!("{tracker}interval = 0"), "Line 4: The polling interval"),
        (format!("{tracker}where = ['status=Inconnu']"), "Line 4: "),
        (format!("{tracker}trusted_reporters = ['nobody']"), "Line 4: "),
        (format!("{tracker}{tracker}"), "Line 5: This tracker is there twice"),
        (format!("{tracker}[[trackers]]\nurl = 'http://127.0.0.1:1/plugins/tracker/?tracker=1'"), "Line 5: "),
    ] {
        let run = import(&world, format!("sandbox = false\n{rest}"));
        assert!(run.code != 0 && run.stderr.contains(said), "{rest}\n{}", run.stderr);
    }
    assert!(import(&world, "# nothing\n").stderr.contains("contains no setting"));
    assert_eq!(export(&world), before);
}

#[test]
fn a_token_typed_into_a_command_stops_the_export() {
    let world = teammate(None);
    world.json(&["project", "set", "--setup", &format!("TOKEN=ghp_{} npm ci", "x".repeat(36))]);
    let run = world.run(&["project", "export"]);
    assert_eq!((run.code, run.stdout.as_str()), (1, ""));
    assert!(
        run.stderr.contains("setup contains what looks like a token") && !run.stderr.contains("ghp_"),
        "{}",
        run.stderr
    );
}

#[test]
fn an_import_whose_last_write_fails_changes_nothing() {
    use super::board::{Board, fixer};
    let board = Board::Tuleap(orchai_testkit::tuleap::FakeTuleap::start());
    let mut shop = board.watcher("one", fixer(), &[]);
    let api = shop.world.api();
    let file = api.export_project(&shop.project.id).unwrap();
    api.remove_tracker(&api.find_tracker(&shop.project.id, None).unwrap().id).unwrap();
    shop.configure(|settings| settings.timeout_secs = 77);
    let refuse = "CREATE TRIGGER refuse BEFORE INSERT ON watched_trackers BEGIN SELECT raise(ABORT, 'no'); END";
    let store = &api.context().store;
    store.write(|db| Ok(db.execute_batch(refuse)?)).unwrap();

    let last_event = || store.read(orchai_core::store::events::last_id).unwrap();
    let before = last_event();
    let error = crate::pipeline::shop::block_on(api.import_project(&shop.project.id, &file)).unwrap_err();
    assert_eq!(error.code, orchai_core::ErrorCode::Database);
    assert_eq!(api.get_project(&shop.project.id).unwrap(), shop.project);
    assert_eq!(last_event(), before, "no process saw the file's settings, even for a moment");
}
