//! Reads settings from the file. Every error names its line, and nothing here needs the network.

use super::file::{Agent, Command, File, Text, Tracker};
use super::is_portable;
use crate::error::{Error, Result};
use crate::message::{Message, msg};
use crate::model::CandidateSettings;
use crate::model::parse_timeout;
use crate::model::{
    AgentConfig, AgentSpec, NetworkAccess, NetworkSettings, ProjectSettings, PromptAdditions, ShellCommand,
    TrackerConfig, TypedCondition, validate_timeout,
};
use crate::projects::tidy_settings;
use toml::Spanned;

const LARGEST: usize = 1 << 20;

pub struct Import {
    pub base_branch: Option<OnLine>,
    pub settings: ProjectSettings,
    pub trackers: Vec<ImportedTracker>,
}

/// A tracker whose names are not yet tied to its site's ids.
pub struct ImportedTracker {
    pub url: OnLine,
    pub conditions: Vec<OnLine>,
    pub priority_field: Option<OnLine>,
    pub trusted_reporters: Vec<OnLine>,
    pub applied_status: Option<OnLine>,
    /// All the rest.
    pub config: TrackerConfig,
}

/// A value that can only be checked later.
pub struct OnLine {
    pub value: String,
    line: usize,
}

impl OnLine {
    pub fn blame(&self, error: Error) -> Error {
        on_line(self.line, error)
    }
}

fn on_line(line: usize, error: Error) -> Error {
    let message = msg!("settings-line", line, error = error.message);
    error.with_message(message)
}

pub(super) fn roles(prompts: &mut PromptAdditions) -> [(&'static str, &mut String); 6] {
    let PromptAdditions { analyst, developer, resolver, reviewer, planner, integrator } = prompts;
    [
        ("analyst", analyst),
        ("developer", developer),
        ("resolver", resolver),
        ("reviewer", reviewer),
        ("planner", planner),
        ("integrator", integrator),
    ]
}

/// Parses a settings file. Missing values take their default, except those specific to this machine, which are taken
/// from `local`.
pub fn read(text: &str, local: &ProjectSettings) -> Result<Import> {
    if text.len() > LARGEST {
        return Err(Error::invalid(msg!("settings-too-large"), msg!("settings-file-hint")));
    }
    let source = Source(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"));
    let file = source.parse()?;
    Ok(Import {
        base_branch: file.base_branch.as_ref().map(|branch| source.later(branch)),
        settings: source.settings(&file, local)?,
        trackers: file.trackers.iter().map(|tracker| source.tracker(tracker)).collect::<Result<_>>()?,
    })
}

struct Source(String);

impl Source {
    fn line(&self, offset: usize) -> usize {
        self.0.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1
    }

    fn at<T, V>(&self, place: &Spanned<V>, result: Result<T>) -> Result<T> {
        result.map_err(|error| on_line(self.line(place.span().start), error))
    }

    fn later(&self, text: &Text) -> OnLine {
        OnLine { value: text.get_ref().trim().to_owned(), line: self.line(text.span().start) }
    }

    fn parse(&self) -> Result<File> {
        if let Some(offset) = self.0.find(['\u{fffd}', '\0']) {
            let error = Error::invalid(msg!("settings-not-utf8"), msg!("settings-not-utf8-hint"));
            return Err(on_line(self.line(offset), error));
        }
        if self.0.lines().map(str::trim).all(|line| line.is_empty() || line.starts_with('#')) {
            return Err(Error::invalid(msg!("settings-empty"), msg!("settings-file-hint")));
        }
        toml::from_str(&self.0).map_err(|cause| {
            let said =
                cause.message().trim().replace("unknown field", "unknown key").replace("missing field", "missing key");
            let error = Error::invalid(
                Message::verbatim(format!("{}.", said.replace("u32", "a whole number").replace("u16", "a port"))),
                msg!("settings-line-hint"),
            );
            on_line(self.line(cause.span().map_or(0, |span| span.start)), error)
        })
    }

    fn settings(&self, file: &File, local: &ProjectSettings) -> Result<ProjectSettings> {
        let usual = ProjectSettings::default();
        let seconds = |text: &Option<Text>, usual| text.as_ref().map_or(Ok(usual), |text| self.seconds(text));
        let mut settings = ProjectSettings {
            agent: file.agent.as_ref().map_or(Ok(usual.agent.clone()), |agent| self.agent(agent))?,
            fallback_agent: file.fallback_agent.as_ref().map(|agent| self.agent(agent)).transpose()?,
            reviewer: file.reviewer.as_ref().map(|agent| self.agent(agent)).transpose()?,
            challenger: file.challenger.as_ref().map(|agent| self.agent(agent)).transpose()?,
            candidates: CandidateSettings {
                count: 1,
                thrifty: file.thrifty.unwrap_or(false),
                agents: file.candidate_agents.iter().map(|agent| self.agent(agent)).collect::<Result<_>>()?,
            },
            timeout_secs: seconds(&file.timeout, usual.timeout_secs)?,
            stall_secs: seconds(&file.stall, usual.stall_secs)?,
            sandbox: file.sandbox.unwrap_or(usual.sandbox),
            worktrees_outside: file.worktrees_outside.unwrap_or(usual.worktrees_outside),
            writable_paths: local.writable_paths.iter().filter(|path| !is_portable(path)).cloned().collect(),
            exposed: local.exposed.iter().filter(|path| !is_portable(path)).cloned().collect(),
            // A file that says nothing of the network must not open one that the user has limited.
            network: if local.network.is_limited() { local.network.clone() } else { usual.network.clone() },
            remote: local.remote.clone(),
            run_hooks: local.run_hooks,
            workers: local.workers.clone(),
            send_copied_files: local.send_copied_files,
            report_language: file.report_language.clone().map(Spanned::into_inner),
            ..usual
        };
        // The settings are checked after each value, so that a refusal is known to be about that one.
        let mut set = |start: usize, change: &dyn Fn(&mut ProjectSettings)| {
            change(&mut settings);
            settings = tidy_settings(settings.clone()).map_err(|error| on_line(self.line(start), error))?;
            Ok::<_, Error>(())
        };
        if let Some(rounds) = &file.repair_rounds {
            set(rounds.span().start, &|it| it.repair_rounds = *rounds.get_ref())?;
        }
        if let Some(count) = &file.candidates {
            set(count.span().start, &|it| it.candidates.count = *count.get_ref())?;
        }
        if let Some(budget) = &file.parts_budget {
            let secs = self.at(budget, parse_timeout(budget.get_ref()))?;
            set(budget.span().start, &|it| it.parts_budget_secs = secs)?;
        }
        for glob in &file.release_branches {
            let visible = self.visible(glob)?;
            set(glob.span().start, &|it| it.release_branches.push(visible.to_owned()))?;
        }
        if let Some(template) = &file.commit_template {
            set(template.span().start, &|it| it.commit_template.clone_from(template.get_ref()))?;
        }
        type Slot = fn(&mut ProjectSettings) -> &mut Option<ShellCommand>;
        let commands: [(_, Slot); 3] = [
            (&file.setup, |it| &mut it.commands.setup),
            (&file.check, |it| &mut it.commands.check),
            (&file.test, |it| &mut it.commands.test),
        ];
        for (written, slot) in commands.into_iter().filter_map(|(written, slot)| Some((written.as_ref()?, slot))) {
            let command = self.command(written)?;
            set(written.command.span().start, &|it| *slot(it) = Some(command.clone()))?;
        }
        for path in &file.copy {
            let visible = self.visible(path)?;
            set(path.span().start, &|it| it.commands.copy_files.push(visible.to_owned()))?;
        }
        if let Some(glob) = &file.report {
            let visible = self.visible(glob)?;
            set(glob.span().start, &|it| it.commands.report = Some(visible.to_owned()))?;
        }
        for glob in &file.test_paths {
            let visible = self.visible(glob)?;
            set(glob.span().start, &|it| it.commands.test_paths.push(visible.to_owned()))?;
        }
        if let Some(typed) = &file.network {
            let access = self.at(typed, NetworkAccess::parse(typed.get_ref()))?;
            set(typed.span().start, &|it| it.network = NetworkSettings { access, ..Default::default() })?;
        }
        for host in &file.allow_hosts {
            set(host.span().start, &|it| it.network.allowed_hosts.push(host.get_ref().clone()))?;
        }
        for port in &file.forward {
            set(port.span().start, &|it| it.network.forwarded_ports.push(*port.get_ref()))?;
        }
        for name in &file.expose {
            settings.exposed.push(self.visible(name)?.to_owned());
        }
        for path in &file.writable {
            let visible = self.visible(path)?.to_owned();
            if !settings.writable_paths.contains(&visible) {
                settings.writable_paths.push(visible);
            }
        }
        for (role, prompt) in &file.prompts {
            let roles = roles(&mut settings.prompts);
            let hint = msg!("use-one-of-hint", names = roles.each_ref().map(|(name, _)| *name).to_vec());
            let unknown = Error::invalid(msg!("settings-unknown-prompt", key = role.get_ref()), hint);
            self.at(role, roles.into_iter().find(|(name, _)| name == role.get_ref()).ok_or(unknown))?
                .1
                .clone_from(prompt);
        }
        tidy_settings(settings)
    }

    fn tracker(&self, tracker: &Tracker) -> Result<ImportedTracker> {
        let agent = |agent: &Option<Agent>| agent.as_ref().map(|agent| self.agent(agent)).transpose();
        let agent_config = AgentConfig { analyst: agent(&tracker.analyst)?, developer: agent(&tracker.developer)? };
        let mut config = TrackerConfig { agent_config, ..TrackerConfig::default() };
        if let Some(interval) = &tracker.interval {
            config.polling_interval = *interval.get_ref();
            self.at(interval, config.validate())?;
        }
        for condition in &tracker.conditions {
            self.at(condition, TypedCondition::parse_group(condition.get_ref()))?;
        }
        config.options.team = tracker.team.unwrap_or(false);
        config.options.pull_request = tracker.pull_request.unwrap_or(false);
        Ok(ImportedTracker {
            url: self.later(&tracker.url),
            conditions: tracker.conditions.iter().map(|text| self.later(text)).collect(),
            priority_field: tracker.priority_field.as_ref().map(|text| self.later(text)),
            applied_status: tracker.applied_status.as_ref().map(|text| self.later(text)),
            trusted_reporters: tracker.trusted_reporters.iter().map(|text| self.later(text)).collect(),
            config,
        })
    }

    fn agent(&self, agent: &Agent) -> Result<AgentSpec> {
        let spec = AgentSpec {
            model: agent.model.as_ref().map(|model| self.visible(model)).transpose()?.map(String::from),
            timeout_secs: agent.timeout.as_ref().map(|timeout| self.seconds(timeout)).transpose()?,
            ..self.at(&agent.command, AgentSpec::parse(self.visible(&agent.command)?))?
        };
        self.at(&agent.command, spec.validate()).map(|()| spec)
    }

    fn command(&self, command: &Command) -> Result<ShellCommand> {
        let mut shell = ShellCommand::new(self.visible(&command.command)?);
        if let Some(timeout) = &command.timeout {
            shell.timeout_secs = self.seconds(timeout)?;
        }
        Ok(shell)
    }

    fn seconds(&self, text: &Text) -> Result<u32> {
        let secs = self.at(text, parse_timeout(text.get_ref()))?;
        self.at(text, validate_timeout(msg!("subject-duration"), secs)).map(|()| secs)
    }

    /// Refuses characters that would change how a command looks, because the user accepts it by reading it.
    fn visible<'a>(&self, text: &'a Text) -> Result<&'a str> {
        let is_hidden = |c: &char| {
            (c.is_control() && !['\n', '\t'].contains(c))
                || matches!(c, '\u{a0}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        };
        let refusal = |hidden| {
            Error::invalid(
                msg!("settings-invisible-character", code = format!("{:04X}", u32::from(hidden))),
                msg!("settings-invisible-character-hint"),
            )
        };
        self.at(text, text.get_ref().chars().find(is_hidden).map_or(Ok(text.get_ref().trim()), |c| Err(refusal(c))))
    }
}
