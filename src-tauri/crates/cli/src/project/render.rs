//! Projects as text.

use crate::output;
use orchai_core::model::CandidateSettings;
use orchai_core::model::{AgentSpec, Project, ProjectCommands, ProjectSettings, ShellCommand};
use std::time::Duration;

pub fn projects(projects: &[Project]) -> String {
    if projects.is_empty() {
        return "There is no project yet. Add one with `orchai project add PATH`.".to_owned();
    }
    let row = |it: &Project| [it.name.clone(), it.base_branch.to_string(), it.path.display().to_string()];
    output::table(["NAME", "BASE", "PATH"], projects.iter().map(row))
}

pub fn project(project: &Project) -> String {
    let settings = &project.settings;
    let general = [
        ("Path", project.path.display().to_string()),
        ("Cloned from", project.cloned_from.clone().unwrap_or_default()),
        ("Base branch", project.base_branch.to_string()),
        (
            "Remote",
            Some(settings.remote.clone()).filter(|name| *name != ProjectSettings::default().remote).unwrap_or_default(),
        ),
        ("Forge", project.forge.as_ref().map(|it| format!("{}/{}", it.site_url, it.repository)).unwrap_or_default()),
        ("Agent", settings.agent.full_name()),
        ("Fallback", settings.fallback_agent.as_ref().map(AgentSpec::full_name).unwrap_or_default()),
        ("Reviewer", settings.reviewer.as_ref().map(AgentSpec::full_name).unwrap_or_default()),
        ("Challenger", settings.challenger.as_ref().map(AgentSpec::full_name).unwrap_or_default()),
        ("Candidates", candidates(&settings.candidates)),
        ("Timeout", format!("{}, or {} of silence", duration(settings.timeout_secs), duration(settings.stall_secs))),
    ];
    let further = [
        ("Repair rounds", settings.repair_rounds.to_string()),
        ("Parts budget", duration(settings.parts_budget_secs)),
        ("Release branches", settings.release_branches.join(", ")),
        ("Workers", settings.workers.join(", ")),
        ("Send copied", if settings.send_copied_files { "on" } else { "" }.to_owned()),
        ("Sandbox", if settings.sandbox { "on" } else { "off" }.to_owned()),
        ("Writable", settings.writable_paths.join(", ")),
        ("Exposed", settings.exposed.join(", ")),
        ("Network", settings.network.access.to_string()),
        ("Allowed hosts", settings.network.allowed_hosts.join(", ")),
        ("Forwarded ports", Vec::from_iter(settings.network.forwarded_ports.iter().map(u16::to_string)).join(", ")),
        ("Worktrees", if settings.worktrees_outside { "outside" } else { "inside" }.to_owned()),
        ("Commit template", format!("{:?}", settings.commit_template)),
        ("Hooks", settings.run_hooks.map(|run| if run { "on" } else { "off" }.to_owned()).unwrap_or_default()),
        ("Report language", settings.report_language.clone().unwrap_or_default()),
        ("Analyst prompt", settings.prompts.analyst.clone()),
        ("Developer prompt", settings.prompts.developer.clone()),
        ("Resolver prompt", settings.prompts.resolver.clone()),
        ("Reviewer prompt", settings.prompts.reviewer.clone()),
        ("Planner prompt", settings.prompts.planner.clone()),
        ("Integrator prompt", settings.prompts.integrator.clone()),
    ];
    fields(["Project", &project.name], general.into_iter().chain(commands(&settings.commands)).chain(further))
}

pub fn suggestions(guessed: &ProjectCommands) -> String {
    if *guessed == ProjectCommands::default() {
        return "No known build tool was found. Give the commands with `orchai project set --check CMD`.".to_owned();
    }
    format!("{}\n\nKeep them with `orchai project suggest --save`.", fields(["SETTING", "GUESS"], commands(guessed)))
}

fn commands(commands: &ProjectCommands) -> [(&'static str, String); 6] {
    let line = |command: &Option<ShellCommand>| {
        command.as_ref().map(|it| format!("{}  (up to {})", it.line, duration(it.timeout_secs))).unwrap_or_default()
    };
    [
        ("Setup", line(&commands.setup)),
        ("Check", line(&commands.check)),
        ("Test", line(&commands.test)),
        ("Test report", commands.report.clone().unwrap_or_default()),
        ("Test paths", commands.test_paths.join(", ")),
        ("Copied files", commands.copy_files.join(", ")),
    ]
}

fn fields(header: [&str; 2], fields: impl IntoIterator<Item = (&'static str, String)>) -> String {
    let filled = fields.into_iter().filter(|(_, value)| !value.is_empty());
    output::table(header, filled.map(|(label, value)| [label.to_owned(), value]))
}

fn candidates(CandidateSettings { count, thrifty, agents }: &CandidateSettings) -> String {
    let words = [count.to_string()].into_iter().chain(thrifty.then(|| "thrifty".to_owned()));
    Vec::from_iter(words.chain(agents.iter().map(AgentSpec::full_name)).filter(|_| *count > 1)).join(", ")
}

fn duration(secs: u32) -> String {
    humantime::format_duration(Duration::from_secs(secs.into())).to_string()
}
