//! Environment variables. Their names are case-sensitive on Linux and macOS, but not on Windows, where `Path` and
//! `PATH` are one variable.

use std::borrow::Cow;
use std::collections::{BTreeMap, btree_map};
use std::ffi::{OsStr, OsString};

/// A set of variables, whose names compare as they do on this system.
pub type Environment = Variables<{ cfg!(windows) }>;

/// A set of variables. Each name keeps its spelling, because Bash tells the cases apart even on Windows.
#[derive(Clone, Default)]
pub struct Variables<const IGNORES_CASE: bool>(BTreeMap<OsString, OsString>);

impl<const IGNORES_CASE: bool> Variables<IGNORES_CASE> {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn of_this_process() -> Self {
        std::env::vars_os().collect()
    }

    /// Returns the name in the form to compare with a list of upper-case names.
    pub fn comparable(name: &OsStr) -> Cow<'_, str> {
        if IGNORES_CASE { name.to_string_lossy().to_ascii_uppercase().into() } else { name.to_string_lossy() }
    }

    pub fn get(&self, name: impl AsRef<OsStr>) -> Option<&OsString> {
        self.entry(name.as_ref()).map(|(_, value)| value)
    }

    /// Sets a variable. It replaces the one of that name, however that was spelled.
    pub fn insert(&mut self, name: OsString, value: OsString) {
        self.remove(&name);
        self.0.insert(name, value);
    }

    pub fn remove(&mut self, name: impl AsRef<OsStr>) -> Option<OsString> {
        let spelled = self.entry(name.as_ref())?.0.clone();
        self.0.remove(&spelled)
    }

    /// Keeps the variables that `keep` accepts. It is given each name as [`Self::comparable`] returns it.
    pub fn retain(&mut self, mut keep: impl FnMut(&str) -> bool) {
        self.0.retain(|name, _| keep(&Self::comparable(name)));
    }

    pub fn iter(&self) -> btree_map::Iter<'_, OsString, OsString> {
        self.0.iter()
    }

    pub fn values(&self) -> impl Iterator<Item = &OsString> {
        self.0.values()
    }

    fn entry(&self, name: &OsStr) -> Option<(&OsString, &OsString)> {
        if IGNORES_CASE {
            self.0.iter().find(|(spelled, _)| spelled.eq_ignore_ascii_case(name))
        } else {
            self.0.get_key_value(name)
        }
    }
}

impl<const IGNORES_CASE: bool> Extend<(OsString, OsString)> for Variables<IGNORES_CASE> {
    fn extend<I: IntoIterator<Item = (OsString, OsString)>>(&mut self, variables: I) {
        variables.into_iter().for_each(|(name, value)| self.insert(name, value));
    }
}

impl<const IGNORES_CASE: bool> FromIterator<(OsString, OsString)> for Variables<IGNORES_CASE> {
    fn from_iter<I: IntoIterator<Item = (OsString, OsString)>>(variables: I) -> Self {
        let mut all = Self::new();
        all.extend(variables);
        all
    }
}

impl<const IGNORES_CASE: bool> IntoIterator for Variables<IGNORES_CASE> {
    type Item = (OsString, OsString);
    type IntoIter = btree_map::IntoIter<OsString, OsString>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a, const IGNORES_CASE: bool> IntoIterator for &'a Variables<IGNORES_CASE> {
    type Item = (&'a OsString, &'a OsString);
    type IntoIter = btree_map::Iter<'a, OsString, OsString>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Takes variables as a user spelled them, and changes them as Orchai does for a child process.
    fn changed<const IGNORES_CASE: bool>() -> (Option<OsString>, Vec<String>) {
        let own = [("Path", "a"), ("git_dir", "b"), ("git_terminal_prompt", "1"), ("Ssh_Auth_Sock", "c")];
        let mut env: Variables<IGNORES_CASE> =
            own.map(|(name, value)| (name.into(), value.into())).into_iter().collect();
        env.retain(|name| name != "GIT_DIR");
        env.remove("SSH_AUTH_SOCK");
        env.extend([("GIT_TERMINAL_PROMPT".into(), "0".into())]);
        let lines = env.iter().map(|(name, value)| format!("{}={}", name.display(), value.display()));
        (env.get("PATH").cloned(), lines.collect())
    }

    #[test]
    fn on_windows_a_name_is_found_removed_and_replaced_in_any_case() {
        let (path, all) = changed::<true>();
        assert_eq!(path, Some("a".into()));
        assert_eq!(all, ["GIT_TERMINAL_PROMPT=0", "Path=a"]);
    }

    #[test]
    fn elsewhere_another_case_is_another_variable() {
        let (path, all) = changed::<false>();
        assert_eq!(path, None);
        assert_eq!(all, ["GIT_TERMINAL_PROMPT=0", "Path=a", "Ssh_Auth_Sock=c", "git_dir=b", "git_terminal_prompt=1"]);
    }
}
