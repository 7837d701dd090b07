//! Reads the jobs of GitHub Actions workflows.

use super::script::{Command, Shell};
use super::{Folder, variables};
use serde_json::Value;

const WORKFLOWS: &str = ".github/workflows";
const CODE_CHANGES: [&str; 4] = ["push", "pull_request", "merge_group", "workflow_call"];

pub fn jobs(top: &Folder) -> Vec<Vec<Command>> {
    let folder = top.child(WORKFLOWS);
    let files = folder.find(1, |name| name.ends_with(".yml") || name.ends_with(".yaml"));
    let mut jobs = Vec::new();
    for workflow in files.iter().filter_map(|file| folder.yaml(file)).filter(runs_on_code_changes) {
        jobs.extend(workflow["jobs"].as_object().into_iter().flatten().map(|(_, job)| commands(&workflow, job)));
    }
    jobs
}

/// Nightly and release workflows run other tests than the everyday ones.
fn runs_on_code_changes(workflow: &Value) -> bool {
    let is_change = |event: &str| CODE_CHANGES.contains(&event);
    match &workflow["on"] {
        Value::Array(events) => events.iter().filter_map(Value::as_str).any(is_change),
        Value::Object(events) => events.keys().any(|event| is_change(event)),
        event => event.as_str().is_some_and(is_change),
    }
}

fn commands(workflow: &Value, job: &Value) -> Vec<Command> {
    let needs_more_than_a_checkout = !job["services"].is_null() || !job["environment"].is_null();
    let is_for_windows = job["runs-on"].as_str().is_some_and(|runner| runner.starts_with("windows"));
    let mut commands = Vec::new();
    for step in job["steps"].as_array().into_iter().flatten() {
        let Some(script) = step["run"].as_str() else { continue };
        let setting = |name: &str| {
            let places = [step, &job["defaults"]["run"], &workflow["defaults"]["run"]];
            places.into_iter().find_map(|place| place[name].as_str())
        };
        let is_posix = setting("shell").is_none_or(|shell| shell.starts_with("bash") || shell.starts_with("sh"));
        let needs_secret = [job, step].iter().any(|place| place["env"].to_string().contains("secrets."));
        let runs_here = is_posix && !needs_secret && !needs_more_than_a_checkout && !is_for_windows;
        let mut shell = Shell::new(runs_here, [workflow, job, step].into_iter().flat_map(|it| variables(&it["env"])));
        shell.change_folder(setting("working-directory").unwrap_or_default());
        commands.extend(shell.read(script));
    }
    commands
}
