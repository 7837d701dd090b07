//! A desktop launch gets a bare PATH, without the folders where version managers put Node and the agents.

use super::{Launch, platform, probe};
use crate::host::Host;
use std::env::{join_paths, split_paths};
use std::ffi::OsString;
use std::time::Duration;

const MARKER: &str = "__orchai_path__";
const PATIENCE: Duration = Duration::from_secs(10);

/// The host's PATH with that of the user's login shell. None if the shell doesn't tell.
pub async fn login_path(host: &Host) -> Option<OsString> {
    let mut launch = Launch::new(platform::login_shell(host)?);
    // Interactive, since that is when `.bashrc` is read. `printenv` gives one form in every shell, fish included.
    launch.args(["-i", "-l", "-c", &format!("echo {MARKER}; /usr/bin/printenv PATH; echo {MARKER}")]);
    let reply = probe(host, launch, PATIENCE).await.ok()?;
    let [_, login, _] = reply.stdout.split(MARKER).collect::<Vec<_>>()[..] else { return None };

    // What only the host has was put there on purpose, by whatever started Orchai, and stays in front.
    let login: Vec<_> = split_paths(login.trim()).filter(|folder| folder.is_absolute()).collect();
    let own = platform::search_path(host).into_iter().flat_map(split_paths);
    join_paths(own.filter(|folder| !login.contains(folder)).chain(login.iter().cloned())).ok()
}
