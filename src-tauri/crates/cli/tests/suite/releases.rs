//! The data of every release still opens, whole, and the command line still prints what it printed then.
//!
//! `tests/releases/VERSION` contains a data folder that the version made, and its answers. `KEEP_RELEASE=1` writes the
//! folder of a version that has none. One that exists is never written again.

use crate::architect::job::{Crew, Delivery, Job};
use crate::pipeline::shop::{block_on, column};
use crate::world::World;
use orchai_core::secrets;
use orchai_core::services::telegram;
use orchai_core::store::credentials;
use orchai_testkit::telegram::{CHAT, FakeTelegram, TOKEN};
use orchai_testkit::tuleap::{ACCESS_KEY, FakeTuleap, Ticket};
use rusqlite::Connection;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

const FILES: [&str; 2] = ["orchai.db", "secret.key"];

pub fn releases() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/releases")
}

#[test]
fn the_data_of_every_release_opens_whole() {
    let folders: Vec<_> = fs::read_dir(releases()).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!folders.is_empty());
    for folder in folders {
        let then: Value = serde_json::from_slice(&fs::read(folder.join("answers.json")).unwrap()).unwrap();
        let world = world_with(&folder);
        assert_keeps(&with_present_tables(then), &answers(&world), &folder.display().to_string());

        let api = world.api();
        let sealed = api.context().store.read(credentials::all_sealed).unwrap();
        assert_eq!(sealed.len(), 3, "Tuleap's, GitHub's and Telegram's");
        for (address, sealed) in sealed {
            // The cipher is authenticated, so it gives back the exact secret or nothing.
            block_on(secrets::unseal(api.context(), &address, &sealed)).unwrap();
        }
    }
}

#[test]
fn this_version_can_make_a_row_in_every_table() {
    let job = Job::new(Delivery::Github, Crew::default());
    use_everything(&job);
    let world = &job.shop.world;
    let made = world.path("release");
    fs::create_dir(&made).unwrap();
    copy_without_paths(world, &made);
    let answers = answers(&world_with(&made));
    let empty: Vec<_> = answers["rows"].as_object().unwrap().iter().filter(|(_, count)| **count == 0).collect();
    assert_eq!(empty, []);

    if std::env::var_os("KEEP_RELEASE").is_some() {
        let kept = releases().join(env!("CARGO_PKG_VERSION"));
        fs::create_dir(&kept).expect("this version's data is kept already");
        copy_files(&made, &kept);
        fs::write(kept.join("answers.json"), format!("{answers:#}\n")).unwrap();
    }
}

/// An Architect's pull request on GitHub, a reviewed and applied fix of a Tuleap ticket, a backlog, a job that is
/// still on a worker, and a message that waits for Telegram.
fn use_everything(job: &Job) {
    let (shop, world) = (&job.shop, &job.shop.world);
    job.architect(0, &["--orchestrate"]);

    let site = FakeTuleap::start();
    let number = site.add(Ticket::new("Échéance").described("It shows a bug.")).to_string();
    site.add(Ticket::new("Left in the backlog"));
    assert_eq!(world.run_with_input(&["login", "tuleap", site.url()], ACCESS_KEY).code, 0);
    world.json(&["tracker", "add", &site.tracker_url(), "--where", "status=Nouveau", "--queue", &number, "--team"]);
    world.json(&["settings", "--daily-cap", "20"]);
    world.json(&["run"]);
    shop.ticket(&["ask", &number, "Why so?"]);
    shop.ticket(&["feedback", &number, "--on", "app.txt:1:Are you sure?", "--wait"]);
    shop.ticket(&["comments", &number, "--resolve", "1"]);
    shop.ticket(&["apply", &number, "--to", "main"]);
    world.json(&["trial", "--commit", "main", "--budget", "1"]);

    world.json(&["worker", "add", "build", "--ssh", "127.0.0.1:9"]);
    let db = Connection::open(world.path("data/orchai.db")).unwrap();
    let to_remove = "INSERT INTO jobs (id, worker, task_key, stage, bases_json) VALUES ('1', 'build', 'run_agent', 'released', '[]')";
    db.execute(to_remove, ()).unwrap();

    let bot = FakeTelegram::start();
    assert_eq!(world.run_with_input(&["login", "telegram", "--chat", CHAT, "--api-url", bot.url()], TOKEN).code, 0);
    world.api().context().store.write(|db| telegram::enqueue(db, "Not sent yet.")).unwrap();
}

/// The copy names no folder of the machine that made it.
fn copy_without_paths(world: &World, to: &Path) {
    let db = Connection::open(world.path("data/orchai.db")).unwrap();
    let programs = orchai_testkit::agent::program().with_file_name("");
    let [root, programs] = [world.path(""), programs].map(|folder| folder.display().to_string());
    for table in tables(&db) {
        for name in strings(&db, &format!("SELECT name FROM pragma_table_info('{table}') WHERE type = 'TEXT'")) {
            let sql = format!("UPDATE {table} SET {name} = replace({name}, ?1, '/example/') WHERE instr({name}, ?1)");
            for folder in [&root, &programs] {
                db.execute(&sql, [folder]).unwrap();
            }
        }
    }
    // Changing the rows has emptied the cache of the statistics.
    world.json(&["stats"]);
    db.execute("VACUUM INTO ?", [to.join("orchai.db").display().to_string()]).unwrap();
    fs::copy(world.path("data/secret.key"), to.join("secret.key")).unwrap();
}

fn copy_files(from: &Path, to: &Path) {
    for file in FILES {
        fs::copy(from.join(file), to.join(file)).unwrap();
    }
}

pub fn world_with(release: &Path) -> World {
    let world = World::new();
    fs::create_dir(world.path("data")).unwrap();
    copy_files(release, &world.path("data"));
    world
}

/// What each command prints, and how many rows each table has. None of the commands calls a server.
pub fn answers(world: &World) -> Value {
    let lists = ["project list", "tracker list", "login list", "settings", "notification list", "ticket list"];
    let mut lines: Vec<_> = lists.into_iter().chain(["ticket list --search echeance"]).map(String::from).collect();
    for id in column(&world.json(&["ticket", "list"]), "id") {
        lines.extend([format!("ticket show {id}"), format!("ticket logs {id}")]);
    }
    let printed: BTreeMap<_, _> =
        lines.iter().map(|line| (line, world.json(&Vec::from_iter(line.split(' '))))).collect();

    let db = Connection::open(world.path("data/orchai.db")).unwrap();
    assert_eq!(strings(&db, "PRAGMA integrity_check"), ["ok"]);
    assert_eq!(strings(&db, "PRAGMA foreign_key_check"), [""; 0]);
    let count = |table: &String| db.query_row(&format!("SELECT count(*) FROM {table}"), (), |row| row.get::<_, u32>(0));
    let rows: BTreeMap<_, _> = tables(&db).iter().map(|table| (table.clone(), count(table).unwrap())).collect();
    json!({ "printed": printed, "rows": rows })
}

fn tables(db: &Connection) -> Vec<String> {
    strings(db, "SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT GLOB 'sqlite_*'")
}

fn strings(db: &Connection, sql: &str) -> Vec<String> {
    db.prepare(sql).unwrap().query_map((), |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

/// Gives the row counts of release 0.1.0 the names that their tables have now.
pub fn with_present_tables(mut answers: Value) -> Value {
    let rows = answers["rows"].as_object_mut().unwrap();
    for (former, present) in [("github_answers", "cached_answers"), ("github_writes", "remote_writes")] {
        rows.remove(former).map(|count| rows.insert(present.to_owned(), count));
    }
    // Their rows are in `credentials`, and `login list` shows each of them.
    rows.retain(|table, _| !table.ends_with("_credentials"));
    answers
}

/// A later version may add keys, and nothing else.
pub fn assert_keeps(then: &Value, now: &Value, place: &str) {
    match (then, now) {
        (Value::Object(then), Value::Object(now)) => {
            for (key, value) in then {
                let place = format!("{place} > {key}");
                assert_keeps(value, now.get(key).unwrap_or_else(|| panic!("{place} is gone")), &place);
            }
        }
        (Value::Array(then), Value::Array(now)) if then.len() == now.len() => {
            then.iter().zip(now).for_each(|(then, now)| assert_keeps(then, now, place));
        }
        _ => assert_eq!(then, now, "{place}"),
    }
}
