//! The settings for tests inside a manifest: the runner's options, and what only tests depend on.

use super::paths::file_name;
use serde_json::value::RawValue;
use std::collections::BTreeMap;

/// The keys of one kind of manifest, with dots between their levels.
pub struct Keys {
    pub runner: &'static [&'static str],
    pub test_dependencies: &'static [&'static str],
    pub dependencies: &'static [&'static str],
}

pub fn keys(path: &str) -> Option<Keys> {
    Some(match file_name(path) {
        "package.json" => Keys {
            runner: &["scripts", "jest", "mocha", "vitest", "ava", "tap", "nyc", "c8"],
            test_dependencies: &["devDependencies"],
            dependencies: &["dependencies", "optionalDependencies", "overrides", "resolutions"],
        },
        "composer.json" => Keys {
            runner: &["scripts"],
            test_dependencies: &["require-dev", "autoload-dev"],
            dependencies: &["require"],
        },
        "pyproject.toml" => Keys {
            runner: &["tool.pytest", "tool.coverage", "tool.tox", "tool.hatch.envs"],
            test_dependencies: &[
                "dependency-groups",
                "project.optional-dependencies",
                "tool.poetry.group",
                "tool.poetry.dev-dependencies",
                "tool.uv.dev-dependencies",
            ],
            dependencies: &["project.dependencies", "tool.poetry.dependencies"],
        },
        "Cargo.toml" => Keys {
            runner: &[
                "lib.test",
                "lib.doctest",
                "lib.harness",
                "package.autotests",
                "profile.test",
                "workspace.default-members",
            ],
            test_dependencies: &["dev-dependencies", "test", "bench"],
            dependencies: &["dependencies", "build-dependencies", "workspace.dependencies", "target", "patch"],
        },
        _ => return None,
    })
}

/// Returns `text` with the values that `other` has under `keys`. `text` is returned unchanged, byte for byte, if those
/// values are equal or if either text can't be parsed.
pub fn with_keys_of(path: &str, text: &str, other: &str, keys: &[&str]) -> String {
    let merged = if path.ends_with(".json") { merge_json(text, other, keys) } else { merge_toml(text, other, keys) };
    merged.unwrap_or_else(|| text.to_owned())
}

/// Values are kept as they were written, since the order of keys in `exports` has a meaning.
fn merge_json(text: &str, other_text: &str, keys: &[&str]) -> Option<String> {
    type Object<'a> = BTreeMap<String, &'a RawValue>;
    let (own, other): (Object, Object) = (serde_json::from_str(text).ok()?, serde_json::from_str(other_text).ok()?);
    let mut merged = own.clone();
    merged.retain(|key, _| !keys.contains(&key.as_str()));
    merged.extend(other.clone().into_iter().filter(|(key, _)| keys.contains(&key.as_str())));
    let [own, merged_text, other] = [&own, &merged, &other].map(|object| serde_json::to_string_pretty(object).ok());
    if merged_text == own {
        None
    } else if merged_text == other {
        Some(other_text.to_owned())
    } else {
        merged_text
    }
}

fn merge_toml(text: &str, other_text: &str, keys: &[&str]) -> Option<String> {
    let (own, other): (toml::Table, toml::Table) = (text.parse().ok()?, other_text.parse().ok()?);
    let mut merged = own.clone();
    keys.iter().for_each(|key| copy_key(&mut merged, &other, key));
    if merged == own {
        None
    } else if merged == other {
        Some(other_text.to_owned())
    } else {
        Some(merged.to_string())
    }
}

fn copy_key(to: &mut toml::Table, from: &toml::Table, key: &str) {
    let Some((first, rest)) = key.split_once('.') else {
        to.remove(key);
        to.extend(from.get(key).map(|value| (key.to_owned(), value.clone())));
        return;
    };
    let inner = |table: &toml::Table| table.get(first).and_then(toml::Value::as_table).cloned().unwrap_or_default();
    let (before, mut after) = (inner(to), inner(to));
    copy_key(&mut after, &inner(from), rest);
    if after != before {
        to.remove(first);
        to.extend((!after.is_empty()).then(|| (first.to_owned(), after.into())));
    }
}
