//! The options that `project add` and `project set` share. An empty value clears a setting.

use orchai_core::message::{Message, msg};
use orchai_core::model::{AgentSpec, NetworkAccess, ProjectSettings, ShellCommand};
use orchai_core::model::{parse_port, parse_timeout};
use orchai_core::{Error, Result};

#[derive(clap::Args)]
pub struct Options {
    /// The project's name [default: the folder's]
    #[arg(long)]
    pub name: Option<String>,
    /// The branch that fixes start from [default: the remote's default branch]
    #[arg(long, value_name = "BRANCH")]
    pub base_branch: Option<String>,
    /// The remote that the base branch is fetched from
    #[arg(long, value_name = "NAME")]
    remote: Option<String>,
    /// The agent for every role: claude, codex, gemini, opencode, acp:PROGRAM, or a command line
    #[arg(long)]
    agent: Option<String>,
    /// The model that the agent uses
    #[arg(long)]
    model: Option<String>,
    /// An agent that takes over while the first is at its usage limit
    #[arg(long, value_name = "AGENT")]
    fallback_agent: Option<String>,
    /// The model that the fallback agent uses
    #[arg(long, value_name = "MODEL")]
    fallback_model: Option<String>,
    /// An agent that reads each fix before you do
    #[arg(long, value_name = "AGENT")]
    reviewer: Option<String>,
    /// The model that the reviewer uses
    #[arg(long, value_name = "MODEL")]
    reviewer_model: Option<String>,
    /// An agent that writes tests from the ticket, without seeing the fix, which each fix is run against
    #[arg(long, value_name = "AGENT")]
    challenger: Option<String>,
    /// The model that the challenger uses
    #[arg(long, value_name = "MODEL")]
    challenger_model: Option<String>,
    #[command(flatten)]
    candidates: crate::candidates::CandidateOptions,
    /// The time for finding the parts of a fix that its proof doesn't need; 0 turns that off
    #[arg(long, value_name = "DURATION", value_parser = parse_timeout)]
    parts_budget: Option<u32>,
    /// The branches that `ticket affected` tests, such as 'release/*'; repeat it to give the whole list
    #[arg(long, value_name = "GLOB")]
    release_branch: Option<Vec<String>>,
    /// How long an agent may run, such as 90s or 10m
    #[arg(long, value_name = "DURATION", value_parser = parse_timeout)]
    timeout: Option<u32>,
    /// How long an agent may stay silent
    #[arg(long, value_name = "DURATION", value_parser = parse_timeout)]
    stall: Option<u32>,
    /// The shell line that gets a new worktree ready to build
    #[arg(long, value_name = "CMD")]
    setup: Option<String>,
    /// The shell line that runs the project's tests
    #[arg(long, value_name = "CMD")]
    check: Option<String>,
    /// The shell line that runs only the test files put in place of {files}; rarely needed
    #[arg(long, value_name = "CMD")]
    test: Option<String>,
    /// The JUnit XML or TAP files that the check writes, for a test runner that Orchai doesn't know
    #[arg(long, value_name = "GLOB")]
    report: Option<String>,
    /// Test files that the usual conventions miss, such as 'checks/**'; repeat it to give the whole list
    #[arg(long, value_name = "GLOB")]
    test_paths: Option<Vec<String>>,
    /// How long the setup command may run
    #[arg(long, value_name = "DURATION", value_parser = parse_timeout)]
    setup_timeout: Option<u32>,
    /// How long the check command may run
    #[arg(long, value_name = "DURATION", value_parser = parse_timeout)]
    check_timeout: Option<u32>,
    /// How long the test command may run
    #[arg(long, value_name = "DURATION", value_parser = parse_timeout)]
    test_timeout: Option<u32>,
    /// An ignored file, folder or glob to copy into worktrees, such as .env; repeat it to give the whole list
    #[arg(long, value_name = "PATH")]
    copy: Option<Vec<String>>,
    /// How many times failing checks go back to the developer
    #[arg(long, value_name = "N")]
    repair_rounds: Option<u32>,
    /// Whether agents and commands run in the sandbox
    #[arg(long, ignore_case = true)]
    sandbox: Option<Switch>,
    /// A path that stays writable in the sandbox; repeat it to give the whole list
    #[arg(long, value_name = "PATH")]
    writable: Option<Vec<String>>,
    /// A hidden path, or the name of a variable with a credential, that runs may read; repeat it to give the whole list
    #[arg(long, value_name = "PATH|NAME")]
    expose: Option<Vec<String>>,
    /// What runs can reach: open; listed, for the agent's hosts, package registries and --allow-host; or none, for the
    /// agent's hosts alone
    #[arg(long, value_name = "ACCESS", value_parser = NetworkAccess::parse)]
    network: Option<NetworkAccess>,
    /// A host that runs can reach with --network listed, such as *.example.com; repeat it to give the whole list
    #[arg(long, value_name = "HOST")]
    allow_host: Option<Vec<String>>,
    /// A port of this machine that runs can reach when the network is not open; repeat it to give the whole list
    #[arg(long, value_name = "PORT", value_delimiter = ',')]
    forward: Option<Vec<String>>,
    /// A worker that runs the project's agents and commands; repeat it to give the whole list, or give '' for this machine
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    worker: Option<Vec<String>>,
    /// Whether workers get the files of --copy, which may contain secrets
    #[arg(long, ignore_case = true)]
    send_copied: Option<Switch>,
    /// Whether new worktrees go inside the repository's folder, or in Orchai's data folder
    #[arg(long, ignore_case = true)]
    worktrees: Option<Place>,
    /// The commit message, with any of {title}, {summary}, {id}, {ticket} and {url}
    #[arg(long, value_name = "TEXT")]
    commit_template: Option<String>,
    /// Whether applying a fix runs your pre-commit, prepare-commit-msg and commit-msg hooks
    #[arg(long, ignore_case = true)]
    hooks: Option<Switch>,
    /// The language of reports [default: the ticket's]
    #[arg(long, value_name = "LANGUAGE")]
    report_language: Option<String>,
    /// Instructions to add to the analyst's prompt
    #[arg(long, value_name = "TEXT")]
    analyst_prompt: Option<String>,
    /// Instructions to add to the developer's prompt
    #[arg(long, value_name = "TEXT")]
    developer_prompt: Option<String>,
    /// Instructions to add to the prompt for resolving conflicts
    #[arg(long, value_name = "TEXT")]
    resolver_prompt: Option<String>,
    /// Instructions to add to the reviewer's prompt
    #[arg(long, value_name = "TEXT")]
    reviewer_prompt: Option<String>,
    /// Instructions to add to the planner's prompt
    #[arg(long, value_name = "TEXT")]
    planner_prompt: Option<String>,
    /// Instructions to add to the integrator's prompt
    #[arg(long, value_name = "TEXT")]
    integrator_prompt: Option<String>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Switch {
    On,
    Off,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Place {
    Inside,
    Outside,
}

impl Options {
    pub fn has_command(&self) -> bool {
        self.setup.is_some() || self.check.is_some() || self.test.is_some()
    }

    pub fn has_worktree_place(&self) -> bool {
        self.worktrees.is_some()
    }

    /// Returns `settings` with the given options applied.
    pub fn over(self, mut settings: ProjectSettings) -> Result<ProjectSettings> {
        let filled = |text: String| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        set(&mut settings.agent, self.agent.as_deref().map(AgentSpec::parse).transpose()?);
        set(&mut settings.agent.model, self.model.map(filled));
        let extra_agents = [
            ("fallback-agent", &mut settings.fallback_agent, self.fallback_agent, self.fallback_model),
            ("reviewer", &mut settings.reviewer, self.reviewer, self.reviewer_model),
            ("challenger", &mut settings.challenger, self.challenger, self.challenger_model),
        ];
        for (role, agent, line, model) in extra_agents {
            set(agent, line.map(|line| filled(line).as_deref().map(AgentSpec::parse).transpose()).transpose()?);
            if let Some(model) = model {
                agent.as_mut().ok_or_else(|| lacks(msg!("cli-no-agent-for-role", role), role))?.model = filled(model);
            }
        }
        let candidates = self.candidates.over(&settings.candidates)?;
        set(&mut settings.candidates, candidates);
        set(&mut settings.parts_budget_secs, self.parts_budget);
        set(&mut settings.release_branches, self.release_branch);
        set(&mut settings.timeout_secs, self.timeout);
        set(&mut settings.stall_secs, self.stall);
        set_command("setup", &mut settings.commands.setup, self.setup, self.setup_timeout)?;
        set_command("check", &mut settings.commands.check, self.check, self.check_timeout)?;
        set_command("test", &mut settings.commands.test, self.test, self.test_timeout)?;
        set(&mut settings.commands.report, self.report.map(Some));
        set(&mut settings.commands.test_paths, self.test_paths);
        set(&mut settings.commands.copy_files, self.copy);
        set(&mut settings.repair_rounds, self.repair_rounds);
        set(&mut settings.sandbox, self.sandbox.map(|switch| switch == Switch::On));
        set(&mut settings.writable_paths, self.writable);
        set(&mut settings.exposed, self.expose);
        set(&mut settings.network.access, self.network);
        set(&mut settings.network.allowed_hosts, self.allow_host);
        let ports = |typed: Vec<String>| typed.into_iter().filter_map(filled).map(|port| parse_port(&port)).collect();
        set(&mut settings.network.forwarded_ports, self.forward.map(ports).transpose()?);
        set(&mut settings.worktrees_outside, self.worktrees.map(|place| place == Place::Outside));
        set(&mut settings.workers, self.worker);
        set(&mut settings.send_copied_files, self.send_copied.map(|switch| switch == Switch::On));
        set(&mut settings.remote, self.remote);
        set(&mut settings.commit_template, self.commit_template);
        set(&mut settings.run_hooks, self.hooks.map(|switch| Some(switch == Switch::On)));
        set(&mut settings.report_language, self.report_language.map(Some));
        set(&mut settings.prompts.analyst, self.analyst_prompt);
        set(&mut settings.prompts.developer, self.developer_prompt);
        set(&mut settings.prompts.resolver, self.resolver_prompt);
        set(&mut settings.prompts.reviewer, self.reviewer_prompt);
        set(&mut settings.prompts.planner, self.planner_prompt);
        set(&mut settings.prompts.integrator, self.integrator_prompt);
        Ok(settings)
    }
}

fn set<T>(setting: &mut T, given: Option<T>) {
    if let Some(value) = given {
        *setting = value;
    }
}

fn set_command(name: &str, command: &mut Option<ShellCommand>, line: Option<String>, secs: Option<u32>) -> Result<()> {
    if let Some(line) = line {
        command.get_or_insert_with(|| ShellCommand::new("")).line = line;
    }
    if let Some(secs) = secs {
        command.as_mut().ok_or_else(|| lacks(msg!("cli-no-command", name), name))?.timeout_secs = secs;
    }
    Ok(())
}

fn lacks(message: Message, option: &str) -> Error {
    Error::invalid(message, msg!("cli-missing-option-hint", option))
}
