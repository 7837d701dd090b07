//! What a sandboxed run may see and change. `docs/security.md` says the same in words.

use super::caches;
use super::mounts::{Mount, Mounts, entries, resolve};
use super::places::{Places, paths};
use super::state::AgentState;
use crate::host::Host;
use crate::process::{Confinement, Environment, Launch, platform};
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

const CREDENTIALS: &[Places] = &[
    (
        "HOME",
        "",
        &[".ssh", ".gnupg", ".git-credentials", ".git-credential-cache", ".netrc", ".password-store", ".1password"],
    ),
    ("HOME", "", &[".docker", ".kube", ".keychain"]),
    ("XDG_CONFIG_HOME", ".config", &["gh", "hub", "glab-cli", "tea", "git/credentials"]),
    ("XDG_DATA_HOME", ".local/share", &["keyrings", "kwalletd", "orchai"]),
    ("XDG_CACHE_HOME", ".cache", &["git/credential"]),
];

/// A read-only mount doesn't stop a connection, and each of these leads to something that runs outside.
const SOCKETS: &[&str] = &["/run/dbus", "/run/docker.sock", "/run/containerd", "/run/podman", "/run/systemd/private"];
const HIDDEN_BY_VARIABLE: &[&str] =
    &["SSH_AUTH_SOCK", "XDG_RUNTIME_DIR", "XAUTHORITY", "GH_CONFIG_DIR", "GLAB_CONFIG_DIR", "GNUPGHOME"];
const OUTSIDE_VARIABLES: &[&str] = &[
    "DBUS_SESSION_BUS_ADDRESS",
    "DISPLAY",
    "WAYLAND_DISPLAY",
    "TMUX",
    "SSH_AGENT_PID",
    "SSH_ASKPASS",
    "GIT_ASKPASS",
    "TMPDIR",
    "TMP",
    "TEMP",
    // A build folder shared with the user's checkout would be read-only.
    "CARGO_TARGET_DIR",
];

const TEMPORARY: [&str; 2] = ["/tmp", "/var/tmp"];

pub fn restrict(env: &mut Environment) {
    for name in HIDDEN_BY_VARIABLE.iter().chain(OUTSIDE_VARIABLES) {
        env.remove(OsStr::new(name));
    }
}

pub fn mounts(
    host: &Host,
    confinement: &Confinement,
    state: &[AgentState],
    run: &Path,
    launch: &Launch,
) -> io::Result<Mounts> {
    let workspace = &confinement.workspace;
    let home = platform::home(host);
    let mut mounts = Mounts::new(home.as_deref(), run);
    if let Some(home) = home.filter(|home| home.parent().is_some()) {
        mounts.existing(&home, Mount::Layer);
    }
    caches::mount(host, &mut mounts);
    for folder in state {
        folder.mount(host, &workspace.path, &mut mounts)?;
    }

    let hidden = hidden(host);
    hidden.iter().for_each(|path| mounts.existing(path, Mount::Hidden));
    for (number, folder) in TEMPORARY.iter().enumerate() {
        mounts.existing(Path::new(folder), Mount::Replaced(run.join(format!("tmp-{number}"))));
    }
    show_named_temporaries(launch, &mut mounts);
    // Version managers keep their links in the runtime folder.
    let search_path = platform::search_path(host).into_iter().flat_map(std::env::split_paths);
    for folder in search_path.filter(|folder| folder.is_dir()) {
        if let Some(hider) = hidden.iter().find(|hidden| folder.starts_with(hidden))
            && let Some(entry) = folder.ancestors().find(|entry| entry.parent() == Some(hider))
        {
            mounts.by_default(entry, Mount::ReadOnly);
        }
    }

    for path in [&workspace.repository, &workspace.common_dir, &run.join("files")] {
        mounts.by_default(path, Mount::ReadOnly);
    }
    confinement.readable.iter().for_each(|path| mounts.by_default(path, Mount::ReadOnly));
    for path in confinement.extra_paths(host) {
        // A folder that can't be made stays read-only, and the command that wants it will say so.
        if path.exists() || std::fs::create_dir_all(&path).is_ok() {
            mounts.existing(&path, Mount::Writable);
        }
    }
    mounts.existing(&workspace.path, if confinement.writable { Mount::Writable } else { Mount::ReadOnly });
    // Rewritten, it would lead the user's editor to a git configuration of the run's making.
    mounts.existing(&workspace.path.join(".git"), Mount::ReadOnly);
    Ok(mounts)
}

fn hidden(host: &Host) -> Vec<PathBuf> {
    let named = HIDDEN_BY_VARIABLE.iter().filter_map(|name| host.var(name)).map(PathBuf::from);
    let bus = host.var("DBUS_SESSION_BUS_ADDRESS").and_then(OsStr::to_str).unwrap_or_default();
    let bus = bus.split([':', ',', ';']).filter_map(|part| part.strip_prefix("path=")).map(PathBuf::from);
    let system = SOCKETS.iter().map(PathBuf::from).chain(platform::runtime_dir());
    let all = paths(host, CREDENTIALS).chain(named).chain(bus).chain(system).chain([host.data_dir.clone()]);
    all.filter(|path| path.is_absolute() && path.parent().is_some()).collect()
}

/// The run's temporary folders start empty, but for what its program, arguments or environment name in the real ones.
fn show_named_temporaries(launch: &Launch, mounts: &mut Mounts) {
    let program = resolve(&launch.program);
    let words = launch.args.iter().chain(launch.env.values()).map(AsRef::as_ref);
    let words = words.chain([launch.program.as_os_str(), program.as_os_str()]);
    let text: String = words.map(|word| word.to_string_lossy() + "\n").collect();
    let is_named = |entry: &PathBuf| {
        let entry = entry.to_string_lossy();
        let continues_name = |c: char| c.is_alphanumeric() || "._-".contains(c);
        text.split(&*entry).skip(1).any(|after| !after.starts_with(continues_name))
    };
    for entry in TEMPORARY.iter().flat_map(|folder| entries(Path::new(folder))).filter(is_named) {
        // A command line may as well name a file to write it as to run it.
        if entry.is_file() && !entry.is_symlink() && std::fs::File::open(&entry).is_ok() {
            mounts.by_default(&entry, Mount::Copied);
        } else {
            mounts.show(&entry);
        }
    }
}
