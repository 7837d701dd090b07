//! A test fixture: an isolated machine with an empty home, a data folder and a cleared environment.

use orchai_core::process::Environment;
use orchai_core::{Api, Host};
use orchai_testkit::repository::Repository;
use serde_json::Value;
use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub const ORCHAI: &str = env!("CARGO_BIN_EXE_orchai");

pub const PATIENCE: Duration = Duration::from_secs(120);

pub struct World {
    root: tempfile::TempDir,
    pub env: Environment,
    /// Runs `orchai` as a user whom file modes bind, in a test that is root so as to mount disks.
    pub drops_root: bool,
    /// The `orchai` that commands run.
    pub program: PathBuf,
}

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl World {
    pub fn new() -> Self {
        // Not under /tmp, which the sandbox replaces: what a test plants must be there for it to protect.
        let root = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let mut world = Self { root, env: Environment::new(), drops_root: false, program: ORCHAI.into() };
        std::fs::create_dir(world.path("home")).unwrap();
        world.set("HOME", world.path("home"));
        world.set("ORCHAI_HOME", world.path("data"));
        world.set("ORCHAI_BACKOFF_MS", "10");
        world.set_system_variables();
        world.set("ORCHAI_KEY_STORE", "file");
        world.set("GIT_CONFIG_NOSYSTEM", "1");
        world.set("GIT_CEILING_DIRECTORIES", env!("CARGO_TARGET_TMPDIR"));
        // With no address, a client would look for the real session's bus.
        world.set("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}", world.path("no-bus").display()));
        world
    }

    #[cfg(target_os = "linux")]
    fn set_system_variables(&mut self) {
        let mut path = "/usr/local/bin:/usr/bin:/bin".to_owned();
        if std::env::var_os("ORCHAI_TEST_NO_SANDBOX").is_some() {
            script(&self.path("no-sandbox/bwrap"), "exit 1");
            path = format!("{}:{path}", self.path("no-sandbox").display());
        }
        self.set("PATH", path);
    }

    /// Git has no fixed place on these systems, and programs on Windows don't start without some of its variables.
    #[cfg(not(target_os = "linux"))]
    fn set_system_variables(&mut self) {
        self.env.extend(orchai_testkit::repository::system_variables());
        self.set("USERPROFILE", self.path("home"));
    }

    /// The folders in which programs are looked for.
    pub fn search_path(&self) -> String {
        self.env.get("PATH").unwrap().display().to_string()
    }

    pub fn set(&mut self, name: &str, value: impl Into<OsString>) {
        self.env.insert(name.into(), value.into());
    }

    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.root.path().join(relative)
    }

    pub fn repository(&self, name: &str, files: &[(&str, &str)]) -> Repository {
        Repository::new(self.path(name), files)
    }

    pub fn host(&self) -> Host {
        Host { data_dir: self.path("data"), env: self.env.clone(), helper: ORCHAI.into() }
    }

    pub fn api(&self) -> Api {
        Api::open(self.host()).unwrap()
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(if self.drops_root { Path::new("unshare") } else { &self.program });
        #[cfg(target_os = "linux")]
        if self.drops_root {
            command.args(crate::namespace::ORDINARY_USER).arg(&self.program);
        }
        command.args(args).env_clear().envs(&self.env).current_dir(self.root.path()).stdin(Stdio::null());
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        self.run_with_input(args, "")
    }

    pub fn run_with_input(&self, args: &[&str], input: &str) -> Run {
        let mut child =
            self.command(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // The command may end without reading it.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        Run {
            code: output.status.code().unwrap_or_else(|| panic!("{}: {}", output.status, output.stderr.escape_ascii())),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// Runs a command that must exit 0, and returns what it printed with `--json`.
    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        self.json_exiting(0, args)
    }

    #[track_caller]
    pub fn json_exiting(&self, code: i32, args: &[&str]) -> Value {
        let run = self.run(&[&["--json"], args].concat());
        assert_eq!(run.code, code, "orchai {args:?}\n{}\n{}", run.stdout, run.stderr);
        serde_json::from_str(&run.stdout).unwrap()
    }
}

/// Waits until `probe` finds something. The deadline only keeps a broken test from hanging.
#[track_caller]
pub fn wait_for<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        let began = Instant::now();
        if let Some(found) = probe() {
            return found;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        // A probe that runs `orchai` must leave the processor to what it waits for.
        std::thread::sleep((began.elapsed() * 4).clamp(Duration::from_millis(25), Duration::from_millis(250)));
    }
}

/// Like [`wait_for`], beside other work on the same thread.
pub async fn until(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !holds() {
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}

/// Runs `orchai login`. Returns what was stored, or the error's code.
pub fn log_in(world: &World, arguments: &[&str], secret: &str) -> Result<Value, String> {
    let run = world.run_with_input(&[&["--json", "login"], arguments].concat(), secret);
    let printed: Value = serde_json::from_str(&run.stdout).unwrap();
    assert!(secret.trim().is_empty() || !(run.stdout + &run.stderr).contains(secret.trim()), "the secret was printed");
    if run.code == 0 { Ok(printed) } else { Err(printed["error"]["code"].as_str().unwrap().to_owned()) }
}

/// The files under `folder` that contain `secret`.
pub fn files_holding(folder: &Path, secret: &str) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let search = |path: PathBuf| match std::fs::read(&path) {
        _ if path.is_dir() => files_holding(&path, secret),
        Ok(bytes) if String::from_utf8_lossy(&bytes).contains(secret) => vec![path],
        Ok(_) | Err(_) => Vec::new(),
    };
    paths.flat_map(search).collect()
}

/// Writes a shell program, which Git for Windows can run too.
#[cfg(windows)]
pub fn script(path: &Path, body: &str) -> PathBuf {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, format!("#!/bin/sh\n{body}\n")).unwrap();
    path.to_owned()
}

/// Writes a shell program.
#[cfg(unix)]
pub fn script(path: &Path, body: &str) -> PathBuf {
    // Through a child, since a file that any thread has open for writing can't be run.
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    let mut write = Command::new("sh");
    assert!(
        write.args(["-c", r#"printf '#!/bin/sh\n%s\n' "$1" > "$0""#]).arg(path).arg(body).status().unwrap().success()
    );
    std::fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    path.to_owned()
}
