//! Reads the jobs of `.gitlab-ci.yml`. Files that it includes are not read.

use super::script::{Command, Shell};
use super::{Folder, variables};
use serde_json::Value;

/// How deep to follow `extends`. The limit also stops a loop of jobs that extend each other.
const DEEPEST_TEMPLATE: usize = 4;
const MOST_TEMPLATES: usize = 5;

pub fn jobs(top: &Folder) -> Vec<Vec<Command>> {
    let Some(file) = top.yaml(".gitlab-ci.yml") else { return Vec::new() };
    // A name that starts with a dot is a template.
    let jobs = file.as_object().into_iter().flatten().filter(|(name, _)| !name.starts_with('.'));
    jobs.filter_map(|(_, job)| commands(&file, job)).collect()
}

fn commands(file: &Value, job: &Value) -> Option<Vec<Command>> {
    let own = |key: &str| inherited(file, job, key, DEEPEST_TEMPLATE);
    let setting = |key: &str| own(key).or_else(|| file["default"].get(key)).or_else(|| file.get(key));
    let script = own("script")?;
    let is_manual = own("when").is_some_and(|when| when == "manual");
    let runs_here = !is_manual && setting("services").is_none() && own("environment").is_none();
    let mappings = [file.get("variables"), own("variables")].into_iter().flatten();
    let lines = [setting("before_script"), Some(script)].into_iter().flatten().flat_map(lines);
    Some(Shell::new(runs_here, mappings.flat_map(variables)).read(&lines.collect::<Vec<_>>().join("\n")))
}

/// A job's own value, or that of the last template that it extends.
fn inherited<'a>(file: &'a Value, job: &'a Value, key: &str, depth: usize) -> Option<&'a Value> {
    job.get(key).or_else(|| {
        let depth = depth.checked_sub(1)?;
        let mut templates = lines(&job["extends"]).into_iter().rev().take(MOST_TEMPLATES);
        templates.find_map(|name| inherited(file, &file[name], key, depth))
    })
}

/// One string, or lists of them inside each other.
fn lines(value: &Value) -> Vec<&str> {
    match value.as_array() {
        Some(items) => items.iter().flat_map(lines).collect(),
        None => Vec::from_iter(value.as_str()),
    }
}
