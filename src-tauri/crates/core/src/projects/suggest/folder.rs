//! Reads the files of one folder of the user's checkout. A file that is huge or can't be parsed counts as missing.

use serde_json::Value;
use std::path::{Component, Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

const LARGEST_FILE: u64 = 1 << 20;
const MOST_ENTRIES_SEARCHED: usize = 20_000;
const NOT_THE_PROJECTS_CODE: [&str; 7] = ["node_modules", "vendor", "third_party", "target", "build", "venv", "env"];

pub struct Folder {
    path: PathBuf,
    /// Files that are here, but that git ignores. A new checkout won't have them.
    ignored: Vec<String>,
}

impl Folder {
    pub fn new(path: PathBuf, ignored: Vec<String>) -> Self {
        Self { path, ignored }
    }

    pub fn child(&self, name: &str) -> Self {
        Self::new(self.path.join(name), Vec::new())
    }

    pub fn has(&self, file: &str) -> bool {
        is_inside(file) && self.path.join(file).is_file() && !self.ignored.iter().any(|ignored| ignored == file)
    }

    pub fn has_any(&self, files: &[&str]) -> bool {
        files.iter().any(|file| self.has(file))
    }

    pub fn exists(&self, name: &str) -> bool {
        self.path.join(name).exists()
    }

    pub fn read(&self, file: &str) -> Option<String> {
        let path = self.path.join(file);
        if !self.has(file) || path.metadata().ok()?.len() > LARGEST_FILE {
            return None;
        }
        Some(String::from_utf8_lossy(&std::fs::read(path).ok()?).trim_start_matches('\u{feff}').to_owned())
    }

    pub fn json(&self, file: &str) -> Option<Value> {
        serde_json::from_str(&self.read(file)?).ok()
    }

    pub fn toml(&self, file: &str) -> Option<Value> {
        toml::from_str(&self.read(file)?).ok()
    }

    /// The last document of a YAML file, with its anchors and merge keys resolved. GitLab allows a header before it.
    pub fn yaml(&self, file: &str) -> Option<Value> {
        serde_saphyr::from_multiple::<Value>(&self.read(file)?).ok()?.pop()
    }

    /// The paths of the files whose name is `wanted`, down to `depth`. Hidden and installed folders are left out.
    pub fn find(&self, depth: usize, wanted: impl Fn(&str) -> bool) -> Vec<String> {
        let is_searched = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0 || !(name.starts_with('.') || NOT_THE_PROJECTS_CODE.contains(&name.as_ref()))
        };
        let entries = WalkDir::new(&self.path).max_depth(depth).sort_by_file_name().into_iter();
        entries
            .filter_entry(is_searched)
            .take(MOST_ENTRIES_SEARCHED)
            .flatten()
            .filter(|entry| entry.file_type().is_file() && entry.file_name().to_str().is_some_and(&wanted))
            .filter_map(|entry| Some(entry.path().strip_prefix(&self.path).ok()?.to_str()?.replace('\\', "/")))
            .collect()
    }
}

/// Whether a path stays in the folder that it starts from.
pub fn is_inside(path: &str) -> bool {
    let is_plain = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    !path.starts_with('~') && Path::new(path).components().all(is_plain)
}
