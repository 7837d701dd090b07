//! Where the key lives. The keyring here is a real gnome-keyring, on a bus of the test's own.

use super::log_in;
use crate::pipeline::shop::Background;
use crate::world::{World, wait_for};
use orchai_testkit::tuleap::{ACCESS_KEY, FakeTuleap};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

fn world_that_prefers_the_keyring() -> World {
    let mut world = World::new();
    world.env.remove("ORCHAI_KEY_STORE");
    world
}

/// The bus starts no service by itself, so no prompt can appear: asking for one fails, as a dismissed one does.
struct Desktop {
    keyring: Background,
    _bus: Background,
    _sockets: tempfile::TempDir,
}

impl Desktop {
    /// With no password, the daemon runs but has no keyring in it.
    fn start(world: &mut World, password: Option<&str>) -> Self {
        // A socket's path must be short.
        let sockets = tempfile::tempdir().unwrap();
        let (socket, config) = (sockets.path().join("bus"), sockets.path().join("bus.conf"));
        let address = format!("unix:path={}", socket.display());
        let policy = r#"<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>"#;
        std::fs::write(&config, format!("<busconfig><listen>{address}</listen>{policy}</busconfig>")).unwrap();
        world.set("DBUS_SESSION_BUS_ADDRESS", address);
        world.set("XDG_RUNTIME_DIR", sockets.path());
        let bus = Background(program(world, "dbus-daemon").arg("--config-file").arg(config).spawn().unwrap());
        wait_for("the bus", || socket.exists().then_some(()));
        Self { keyring: Self::start_keyring(world, password), _bus: bus, _sockets: sockets }
    }

    fn start_keyring(world: &World, password: Option<&str>) -> Background {
        let mut command = program(world, "gnome-keyring-daemon");
        command.args(["--foreground", "--components=secrets"]).args(password.map(|_| "--unlock"));
        let mut keyring = Background(command.stdin(Stdio::piped()).spawn().unwrap());
        keyring.0.stdin.take().unwrap().write_all(password.unwrap_or_default().as_bytes()).unwrap();
        wait_for("the keyring", || call(world, &["org.freedesktop.DBus.Peer.Ping"]).then_some(()));
        keyring
    }
}

fn program(world: &World, name: &str) -> Command {
    let mut command = Command::new(name);
    command.env_clear().envs(&world.env).stdout(Stdio::null()).stderr(Stdio::null());
    command
}

fn call(world: &World, method: &[&str]) -> bool {
    let service = ["--session", "--print-reply", "--dest=org.freedesktop.secrets", "/org/freedesktop/secrets"];
    program(world, "dbus-send").args(service).args(method).status().unwrap().success()
}

fn lock(world: &World) {
    let collection = "array:objpath:/org/freedesktop/secrets/collection/login";
    assert!(call(world, &["org.freedesktop.Secret.Service.Lock", collection]));
}

fn stored_login_fails_with(world: &World) -> serde_json::Value {
    world.json_exiting(1, &["login", "test"])["error"]["code"].clone()
}

#[test]
fn without_a_keyring_the_key_is_in_a_file_that_only_its_owner_reads() {
    let (world, tuleap) = (world_that_prefers_the_keyring(), FakeTuleap::start());
    log_in(&world, &[tuleap.url()], ACCESS_KEY).unwrap();
    assert_eq!(world.path("data/secret.key").metadata().unwrap().permissions().mode() & 0o777, 0o600);

    world.json(&["login", "remove", tuleap.url()]);
    assert!(!world.path("data/secret.key").exists());
}

#[test]
fn a_secret_service_with_no_keyring_in_it_counts_as_none() {
    let (mut world, tuleap) = (world_that_prefers_the_keyring(), FakeTuleap::start());
    let _desktop = Desktop::start(&mut world, None);
    log_in(&world, &[tuleap.url()], ACCESS_KEY).unwrap();
    assert!(world.path("data/secret.key").exists());
}

#[test]
fn a_locked_or_absent_keyring_is_an_error_and_never_makes_a_new_key() {
    let (mut world, tuleap) = (world_that_prefers_the_keyring(), FakeTuleap::start());
    let desktop = Desktop::start(&mut world, Some("secret"));
    log_in(&world, &[tuleap.url()], ACCESS_KEY).unwrap();

    lock(&world);
    assert_eq!(stored_login_fails_with(&world), "keyring_locked");
    assert_eq!(log_in(&world, &[tuleap.url()], ACCESS_KEY), Err("keyring_locked".to_owned()));

    drop(desktop);
    assert_eq!(stored_login_fails_with(&world), "key_unavailable");
    assert_eq!(log_in(&world, &[tuleap.url()], ACCESS_KEY), Err("key_unavailable".to_owned()));

    let _unlocked = Desktop::start(&mut world, Some("secret"));
    assert_eq!(world.json(&["login", "test"])["site_url"], tuleap.url());
    assert!(!world.path("data/secret.key").exists());
}

#[test]
fn a_keyring_locked_at_the_first_login_does_not_send_the_key_to_a_file() {
    let (mut world, tuleap) = (world_that_prefers_the_keyring(), FakeTuleap::start());
    let _desktop = Desktop::start(&mut world, Some("secret"));
    lock(&world);
    assert_eq!(log_in(&world, &[tuleap.url()], ACCESS_KEY), Err("keyring_locked".to_owned()));
    assert!(!world.path("data/secret.key").exists());
}

#[test]
fn a_lost_key_is_replaced_by_logging_in_again() {
    let (world, tuleap) = (World::new(), FakeTuleap::start());
    log_in(&world, &[tuleap.url()], ACCESS_KEY).unwrap();
    std::fs::remove_file(world.path("data/secret.key")).unwrap();
    assert_eq!(stored_login_fails_with(&world), "key_unavailable");

    log_in(&world, &[tuleap.url()], ACCESS_KEY).unwrap();
    assert_eq!(world.json(&["login", "test"])["site_url"], tuleap.url());
}

#[test]
fn a_keyring_that_starts_after_the_engine_is_found() {
    let (mut world, tuleap) = (world_that_prefers_the_keyring(), FakeTuleap::start());
    let mut desktop = Desktop::start(&mut world, Some("secret"));
    log_in(&world, &[tuleap.url()], ACCESS_KEY).unwrap();
    world.json(&["project", "add", world.repository("billing", &[("app.txt", "")]).path.to_str().unwrap()]);
    world.json(&["tracker", "add", &tuleap.tracker_url()]);
    desktop.keyring.0.kill().unwrap();
    desktop.keyring.0.wait().unwrap();

    let api = world.api();
    let last_error = || api.find_tracker(&api.list_projects().unwrap()[0].id, None).unwrap().last_error;
    let _engine = Background(world.command(&["run", "--watch"]).stderr(Stdio::null()).spawn().unwrap());
    wait_for("a poll to fail", last_error);
    desktop.keyring = Desktop::start_keyring(&world, Some("secret"));
    api.context().store.write(|db| Ok(db.execute("UPDATE watched_trackers SET last_polled_at = NULL", ())?)).unwrap();
    wait_for("a poll to work", || last_error().is_none().then_some(()));
}
