//! What a sandboxed run may see and change. `docs/security.md` says the same in words.

use super::mounts::{Mount, Mounts, resolve};
use super::places::{Places, located, paths};
use super::{caches, checkout};
use crate::disk::entries;
use crate::host::Host;
use crate::process::{Environment, Launch, SandboxPolicy, credentials, platform};
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

const CREDENTIALS: &[Places] = &[
    (
        "HOME",
        "",
        &[".ssh", ".gnupg", ".git-credentials", ".git-credential-cache", ".netrc", ".password-store", ".1password"],
    ),
    ("HOME", "", &[".docker", ".kube", ".keychain", ".sentryclirc", ".python-gitlab.cfg", ".jira.d"]),
    ("XDG_CONFIG_HOME", ".config", &["gh", "hub", "glab-cli", "tea", "git/credentials", ".jira", "acli"]),
    ("XDG_DATA_HOME", ".local/share", &["keyrings", "kwalletd", "orchai", "forgejo-cli"]),
    ("XDG_CACHE_HOME", ".cache", &["git/credential"]),
];

/// Sockets to hide. A read-only mount doesn't stop a connection, and each of these reaches a service outside the
/// sandbox.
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
        env.remove(name);
    }
}

/// Whether the workspace can be mounted at the path of the user's checkout. It can't if that checkout contains the home
/// folder, or something that runs must not see.
pub fn can_use_users_path(host: &Host, repository: &Path) -> bool {
    !hidden(host).into_iter().chain(platform::home(host)).any(|path| resolve(&path).starts_with(repository))
}

/// Builds the mounts for a run. With `cache_changes`, the run's writes to the package caches go to that folder.
pub fn mounts(
    host: &Host,
    sandbox_policy: &SandboxPolicy,
    run: &Path,
    cache_changes: Option<&Path>,
    launch: &mut Launch,
) -> io::Result<Mounts> {
    let workspace = &sandbox_policy.workspace;
    let home = platform::home(host);
    let mut mounts = Mounts::new(home.as_deref(), run);
    if let Some(home) = home.filter(|home| home.parent().is_some()) {
        mounts.existing(&home, Mount::Layer);
    }
    caches::mount(host, cache_changes, &mut mounts)?;

    for (file, text) in credentials::settings_without_tokens(host, sandbox_policy, launch) {
        mounts.existing(&file, Mount::Text(text.into_bytes()));
    }
    // A variable may name a folder that contains far more than a credential.
    let unneeded = credentials::hidden_paths(host, sandbox_policy, launch).into_iter();
    let holds_more = |path: &PathBuf| workspace.repository.starts_with(path) || host.data_dir.starts_with(path);
    unneeded
        .filter(|path| !holds_more(path) && !path.starts_with("/dev"))
        .for_each(|path| mounts.existing(&path, Mount::Hidden));
    let history = sandbox_policy.hidden_history.iter().flatten().filter(|path| !host.data_dir.starts_with(path));
    history.for_each(|path| mounts.existing(path, Mount::Hidden));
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

    mounts.by_default(&run.join("files"), Mount::ReadOnly);
    sandbox_policy.readable.iter().for_each(|path| mounts.by_default(path, Mount::ReadOnly));
    sandbox_policy.opened.iter().for_each(|path| mounts.existing(path, Mount::Writable));
    if !launch.starter.is_empty() {
        mounts.by_default(&host.helper, Mount::ReadOnly);
    }
    for path in sandbox_policy.exposed.iter().map(|path| platform::expand_home(host, path)) {
        if !path.is_absolute() || resolve(&path).starts_with(resolve(&host.data_dir)) {
            continue;
        } else if hidden.contains(&path) {
            mounts.reveal(&path);
        }
        reveal(&path, &hidden, &mut mounts);
        mounts.by_default(&path, Mount::ReadOnly);
    }
    for path in sandbox_policy.extra_paths(host) {
        reveal(&path, &hidden, &mut mounts);
        // A folder that can't be made stays read-only, and the command that wants it will say so.
        if path.exists() || std::fs::create_dir_all(&path).is_ok() {
            mounts.existing(&path, Mount::Writable);
        }
    }
    if can_use_users_path(host, &workspace.repository) {
        checkout::mount(sandbox_policy, run, launch, &mut mounts)?;
        return Ok(mounts);
    }
    [&workspace.repository, &workspace.common_dir].iter().for_each(|path| mounts.by_default(path, Mount::ReadOnly));
    mounts.existing(&workspace.path, if sandbox_policy.writable { Mount::Writable } else { Mount::ReadOnly });
    // If the run could rewrite `.git`, it could make the user's editor load a git configuration that the run wrote.
    mounts.existing(&workspace.path.join(".git"), Mount::ReadOnly);
    Ok(mounts)
}

/// Makes the credentials visible inside a path that the user has allowed, unless that path covers their whole home
/// folder.
fn reveal(path: &Path, always_hidden: &[PathBuf], mounts: &mut Mounts) {
    if !always_hidden.iter().any(|hidden| resolve(hidden).starts_with(resolve(path))) {
        mounts.reveal(path);
    }
}

fn hidden(host: &Host) -> Vec<PathBuf> {
    let named = HIDDEN_BY_VARIABLE.iter().filter_map(|name| host.var(name)).map(PathBuf::from);
    let bus = host.var("DBUS_SESSION_BUS_ADDRESS").and_then(OsStr::to_str).unwrap_or_default();
    let bus = bus.split([':', ',', ';']).filter_map(|part| part.strip_prefix("path=")).map(PathBuf::from);
    let system = SOCKETS.iter().map(PathBuf::from).chain(platform::runtime_dir());
    // A service's own program usually keeps its login in a folder with the service's name.
    let of_services =
        credentials::SERVICE_NAMES.iter().filter_map(|it| Some(located(host, "XDG_CONFIG_HOME", ".config")?.join(it)));
    let all = paths(host, CREDENTIALS)
        .chain(of_services)
        .chain(named)
        .chain(bus)
        .chain(system)
        .chain([host.data_dir.clone()]);
    all.filter(|path| path.is_absolute() && path.parent().is_some()).collect()
}

/// Shows the entries of the real temporary folders that the run's program, settings or environment mention. Apart from
/// those, its temporary folders start empty.
fn show_named_temporaries(launch: &Launch, mounts: &mut Mounts) {
    let program = resolve(&launch.program);
    let words = launch.env.values().map(AsRef::as_ref);
    let words = words.chain([launch.settings_text.as_ref(), launch.program.as_os_str(), program.as_os_str()]);
    let text: String = words.map(|word| word.to_string_lossy() + "\n").collect();
    for entry in TEMPORARY.iter().flat_map(|folder| entries(Path::new(folder))).filter(|entry| names(&text, entry)) {
        // The command line may name this file to write it, and not only to run it.
        if entry.is_file() && !entry.is_symlink() && std::fs::File::open(&entry).is_ok() {
            mounts.by_default(&entry, Mount::Copied);
        } else {
            mounts.show(&entry);
        }
    }
}

/// Whether `text` mentions `path`, or a path inside it.
pub fn names(text: &str, path: &Path) -> bool {
    let continues_name = |c: char| c.is_alphanumeric() || "._-".contains(c);
    text.split(&*path.to_string_lossy()).skip(1).any(|after| !after.starts_with(continues_name))
}
