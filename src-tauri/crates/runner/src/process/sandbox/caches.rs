//! The package caches that a build may write to.
//!
//! Only the download folders are listed. Their parents contain settings and programs (`~/.cargo/config.toml`,
//! `~/.gradle/init.d`, `~/go/bin`) that the user's own next build would run.

use super::mounts::{Mount, Mounts};
use super::places::{Places, located, paths};
use crate::host::Host;
use crate::process::Launch;
use std::path::{Path, PathBuf};

const CACHES: &[Places] = &[
    ("CARGO_HOME", ".cargo", &["registry", "git"]),
    ("npm_config_cache", ".npm", &["_cacache", "_logs"]),
    ("BUN_INSTALL", ".bun", &["install/cache"]),
    ("YARN_GLOBAL_FOLDER", ".yarn/berry", &["cache", "metadata", "index"]),
    ("XDG_DATA_HOME", ".local/share", &["pnpm/store"]),
    ("COMPOSER_HOME", ".composer", &["cache"]),
    ("MAVEN_USER_HOME", ".m2", &["repository", "wrapper"]),
    ("GRADLE_USER_HOME", ".gradle", &["caches", "wrapper", "native", "jdks"]),
    ("GOPATH", "go", &["pkg"]),
    ("NUGET_PACKAGES", ".nuget/packages", &[""]),
    ("GOCACHE", ".cache/go-build", &[""]),
    ("GOMODCACHE", "go/pkg/mod", &[""]),
    ("PIP_CACHE_DIR", ".cache/pip", &[""]),
    ("UV_CACHE_DIR", ".cache/uv", &[""]),
    (
        "XDG_CACHE_HOME",
        ".cache",
        &[
            "ccache", "composer", "deno", "go-build", "node", "node-gyp", "pip", "pnpm", "pypoetry", "sccache", "uv",
            "yarn",
        ],
    ),
];

/// Cargo's locks, so that a run and the user's own build take turns.
const LOCKS: &[Places] = &[("CARGO_HOME", ".cargo", &[".package-cache", ".package-cache-mutate"])];
/// Folders that a tool must be able to write to, but must not share with the user: the programs that npx installs, and
/// the Gradle daemons, because the user's own daemon would run a build outside the sandbox.
const PRIVATE: &[Places] = &[
    ("npm_config_cache", ".npm", &["_npx"]),
    ("GRADLE_USER_HOME", ".gradle", &["daemon", "workers", ".tmp", "notifications"]),
];

fn all(host: &Host) -> Vec<PathBuf> {
    let mut caches: Vec<PathBuf> = paths(host, CACHES).collect();
    caches.sort();
    caches.dedup_by(|inner, outer| inner.starts_with(outer));
    caches
}

/// Lists the shared caches that the user has.
pub fn shared_caches(host: &Host) -> Vec<PathBuf> {
    all(host).into_iter().filter(|cache| cache.is_dir()).collect()
}

/// Tells pnpm where its store is. pnpm can't hard-link across mounts, so it would otherwise create a store inside the
/// worktree, which would become part of the fix.
pub fn direct_pnpm(host: &Host, workspace: &Path, launch: &mut Launch) {
    if let Some(data) = located(host, "XDG_DATA_HOME", ".local/share")
        && workspace.join("pnpm-lock.yaml").exists()
    {
        launch
            .env("npm_config_store_dir", data.join("pnpm/store"))
            .env("pnpm_config_store_dir", data.join("pnpm/store"));
    }
}

/// Mounts the caches. With `changes`, the run's writes go to that folder, and the caches stay unchanged.
pub fn mount(host: &Host, changes: Option<&Path>, mounts: &mut Mounts) -> std::io::Result<()> {
    for (variable, usual, _) in CACHES.iter().filter(|(_, _, caches)| caches != &[""]) {
        located(host, variable, usual).inspect(|folder| mounts.by_default(folder, Mount::Layer));
    }
    for cache in all(host) {
        let name = super::state::folder_name(&cache);
        // A cache that the user lacks is kept in the data folder: what setup downloads must be there for the checks.
        let source = cache.canonicalize().ok().filter(|real| real.is_dir());
        let source = source.unwrap_or_else(|| host.data_dir.join("caches").join(&name));
        std::fs::create_dir_all(&source)?;
        let mount = match changes {
            // An overlay on an empty folder would only cost time.
            Some(changes) if source.read_dir().is_ok_and(|mut entries| entries.next().is_some()) => {
                Mount::Overlay { layers: vec![source], changes: changes.join(name) }
            }
            Some(changes) => Mount::Replaced(changes.join(name)),
            None => Mount::Replaced(source),
        };
        mounts.folder(&cache, mount);
    }
    paths(host, LOCKS).for_each(|lock| mounts.existing(&lock, Mount::Writable));
    paths(host, PRIVATE).for_each(|folder| mounts.existing(&folder, Mount::Hidden));
    Ok(())
}
