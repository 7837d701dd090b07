//! The push guard: git settings, for one run only, that refuse to push, to stash or to move the user's branches.
//!
//! It only prevents accidents, since a command can unset it. The sandbox is what stops a deliberate attempt.

use super::{Environment, platform};
use crate::model::Workspace;
use std::path::Path;
use std::{fs, io};

/// Invalid git settings that make some commands fail. No hook can stop `push --no-verify` or `stash pop`. But each of
/// those commands is the only one to read one of these settings. It does so before anything else, and fails with a
/// message that quotes the value, because that is not a boolean.
pub const REFUSALS: &str = r#"
[push]
followTags = "Orchai does not let a run push: it takes the files from here"
[stash]
showStat = "Orchai does not let a run use the stash, which it shares with the user"
[url "orchai-no-push://"]
pushInsteadOf =
"#;

const REFERENCE_TRANSACTION: &str = r#"#!/bin/sh
[ "$1" = prepared ] || exit 0
while read -r old new ref; do
  case $ref in
    refs/heads/orchai[/-]* | refs/remotes/* | refs/bisect/* | refs/worktree/*) ;;
    refs/*) echo "Orchai does not let a run change $ref, which it shares with the user's checkout." >&2; exit 1 ;;
  esac
done
"#;

/// Writes the guard into `folder` and switches it on in `env`. Repositories that a test suite makes are not affected.
pub fn install(folder: &Path, workspace: &Workspace, env: &mut Environment) -> io::Result<()> {
    let hooks = folder.join("hooks");
    fs::create_dir(&hooks)?;
    let hook = hooks.join("reference-transaction");
    fs::write(&hook, REFERENCE_TRANSACTION)?;
    platform::make_private(&hook)?;
    let config = folder.join("gitconfig");
    // Git's automatic maintenance would pack the user's refs, which the hook refuses.
    let no_housekeeping = "[gc]\nauto = 0\n[maintenance]\nauto = false\n";
    fs::write(
        &config,
        format!("{REFUSALS}{no_housekeeping}[core]\nhooksPath = \"{}\"\n", escape(&hooks, &['\\', '"'])),
    )?;

    let count = env.get("GIT_CONFIG_COUNT");
    let mut count: u32 = count.and_then(|count| count.to_str()?.parse().ok()).unwrap_or(0);
    for git_dir in [&workspace.git_dir, &workspace.common_dir] {
        let condition = format!("includeIf.gitdir:{}.path", escape(git_dir, &['\\', '*', '?', '[']));
        env.insert(format!("GIT_CONFIG_KEY_{count}").into(), condition.into());
        env.insert(format!("GIT_CONFIG_VALUE_{count}").into(), config.clone().into());
        count += 1;
    }
    env.insert("GIT_CONFIG_COUNT".into(), count.to_string().into());
    Ok(())
}

/// The path as git writes it, with a backslash before each of `special`.
pub fn escape(path: &Path, special: &[char]) -> String {
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    path.chars().flat_map(|c| special.contains(&c).then_some('\\').into_iter().chain([c])).collect()
}
