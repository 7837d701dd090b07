//! Where tools keep their files.

use crate::host::Host;
use crate::process::platform;
use std::path::PathBuf;

/// The variable that moves a tool's folder, its usual place in the home folder, and some paths inside it.
pub type Places = (&'static str, &'static str, &'static [&'static str]);

/// The folder that `variable` names, or else `usual` in the home folder.
pub fn located(host: &Host, variable: &str, usual: &str) -> Option<PathBuf> {
    let chosen = host.var(variable).and_then(|list| std::env::split_paths(list).next());
    chosen.filter(|path| path.is_absolute()).or_else(|| Some(platform::home(host)?.join(usual)))
}

pub fn paths(host: &Host, places: &[Places]) -> impl Iterator<Item = PathBuf> {
    let folders = places.iter().filter_map(|(variable, usual, names)| Some((located(host, variable, usual)?, names)));
    folders.flat_map(|(folder, names)| names.iter().map(move |name| folder.join(name).components().collect()))
}
