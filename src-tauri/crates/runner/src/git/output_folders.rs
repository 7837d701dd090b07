//! The usual names of folders that tools fill with dependencies, build output or caches.

/// Cache folders. Tools write here whenever they run, so a change here is never reported.
const CACHES: &str =
    "__pycache__ .cache .gradle .hypothesis .mypy_cache .phpunit.cache .pytest_cache .ruff_cache .vite";

const OUTPUT: &str = ".angular .build .bundle .dart_tool .eggs .next .nox .nuxt .nyc_output .parcel-cache .stack-work \
    .svelte-kit .terraform .tox .turbo .venv .zig-cache Pods _build bower_components build cache coverage deps dist \
    dist-newstyle htmlcov log logs node_modules obj out output reports target temp test-results tmp vendor venv zig-out";

fn folders(path: &str) -> impl Iterator<Item = &str> {
    path.split_inclusive('/').filter_map(|name| name.strip_suffix('/'))
}

fn is_listed(list: &str, name: &str) -> bool {
    list.split(' ').any(|listed| listed == name)
}

pub fn is_cache(name: &str) -> bool {
    is_listed(CACHES, name)
}

/// Whether a folder of this name usually contains dependencies or build output.
pub fn is_output(name: &str) -> bool {
    is_cache(name) || is_listed(OUTPUT, name) || name.ends_with(".egg-info") || name.starts_with("cmake-build-")
}

/// Whether `path` is such a folder, written with a final slash, or is in one.
pub fn is_in_output(path: &str) -> bool {
    folders(path).any(is_output)
}
