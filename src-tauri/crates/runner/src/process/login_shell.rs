//! Reads the environment of the user's login shell.
//!
//! A program that is started from the desktop lacks what the user's shell files export: the folders where version
//! managers put Node and the agents, and variables such as an API key, a proxy or a certificate.

use super::{Environment, Launch, platform, probe};
use crate::host::Host;
use std::env::{join_paths, split_paths};
use std::time::Duration;

const MARKER: &str = "__orchai_environment__";
const TIMEOUT: Duration = Duration::from_secs(10);
/// Variables that describe only that shell process, and are not copied.
const SHELL_ONLY: [&str; 6] = ["_", "PWD", "OLDPWD", "SHLVL", "PS1", "PROMPT_COMMAND"];

/// Returns the host's environment plus what the user's login shell adds to it. Returns None if the shell gives no
/// answer.
pub async fn login_environment(host: &Host) -> Option<Environment> {
    let mut launch = Launch::new(platform::login_shell(host)?);
    // The shell is interactive so that it reads `.bashrc`. `env` prints the same format in every shell, even fish.
    launch.args(["-i", "-l", "-c", &format!("printf {MARKER}; /usr/bin/env -0; printf {MARKER}")]);
    let reply = probe(host, launch, TIMEOUT).await.ok()?;
    let (_, rest) = reply.stdout.split_once(MARKER)?;
    let variables = rest.rsplit_once(MARKER)?.0.split('\0').filter_map(|variable| variable.split_once('='));
    let variables = variables.filter(|(name, _)| !name.is_empty() && !SHELL_ONLY.contains(name));
    let mut env: Environment = variables.map(|(name, value)| (name.into(), value.into())).collect();

    // PATH entries that only the host has were added on purpose, by whatever started Orchai, so they stay in front.
    let login: Vec<_> = split_paths(env.get("PATH")?).filter(|folder| folder.is_absolute()).collect();
    let own = platform::search_path(host).into_iter().flat_map(split_paths);
    let path = join_paths(own.filter(|folder| !login.contains(folder)).chain(login.iter().cloned())).ok()?;
    env.extend(host.env.clone());
    env.insert("PATH".into(), path);
    Some(env)
}
