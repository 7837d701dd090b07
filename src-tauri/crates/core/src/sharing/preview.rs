//! What the user reads before accepting a file.

use super::Import;
use super::read::roles;
use crate::message::{Message, msg};
use crate::model::{AgentSpec, ImportPreview, ImportedLine};

impl Import {
    pub fn preview(&self) -> ImportPreview {
        let line = |key: &str, value: String| ImportedLine { key: key.to_owned(), value: Message::verbatim(value) };
        let agent = |key: &str, spec: &AgentSpec| {
            let model = spec.model.as_ref().map(|model| format!("  (model {model})")).unwrap_or_default();
            line(key, spec.command_line() + &model)
        };
        let (settings, mut preview) = (&self.settings, ImportPreview::default());
        let commands = &settings.commands;
        for (key, command) in [("setup", &commands.setup), ("check", &commands.check), ("test", &commands.test)] {
            preview.commands.extend(command.as_ref().map(|command| line(key, command.line.clone())));
        }
        preview.commands.extend(commands.report.iter().map(|glob| line("report", glob.clone())));
        preview.commands.extend(commands.test_paths.iter().map(|glob| line("test_paths", glob.clone())));
        preview.commands.push(agent("agent", &settings.agent));
        preview.commands.extend(settings.fallback_agent.as_ref().map(|spec| agent("fallback_agent", spec)));
        preview.commands.extend(settings.reviewer.as_ref().map(|spec| agent("reviewer", spec)));
        preview.commands.extend(settings.challenger.as_ref().map(|spec| agent("challenger", spec)));
        preview.commands.extend(settings.candidates.agents.iter().map(|spec| agent("candidate_agents", spec)));
        preview
            .commands
            .extend((settings.candidates.count > 1).then(|| line("candidates", settings.candidates.count.to_string())));

        let mut prompts = settings.prompts.clone();
        let filled = roles(&mut prompts).into_iter().filter(|(_, prompt)| !prompt.is_empty());
        preview.prompts.extend(filled.map(|(role, prompt)| line(role, prompt.clone())));

        preview.access.push(line("sandbox", if settings.sandbox { "on" } else { "off" }.to_owned()));
        preview.access.extend(settings.writable_paths.iter().map(|path| line("writable", path.clone())));
        preview.access.extend(settings.exposed.iter().map(|name| line("expose", name.clone())));
        preview.access.push(line("network", settings.network.access.to_string()));
        preview.access.extend(settings.network.allowed_hosts.iter().map(|host| line("allow_hosts", host.clone())));
        preview.access.extend(settings.network.forwarded_ports.iter().map(|port| line("forward", port.to_string())));
        preview.access.extend(commands.copy_files.iter().map(|path| line("copy", path.clone())));

        for tracker in &self.trackers {
            let (url, agents) = (&tracker.url.value, &tracker.config.agent_config);
            for (role, spec) in [("analyst", &agents.analyst), ("developer", &agents.developer)] {
                preview.commands.extend(spec.as_ref().map(|spec| agent(&format!("{role} of {url}"), spec)));
            }
            let interval = msg!("import-polling-interval", minutes = tracker.config.polling_interval);
            let mut terms = Vec::from_iter(
                tracker.conditions.iter().map(|condition| msg!("import-filter", condition = condition.value)),
            );
            let trusted: Vec<_> = tracker.trusted_reporters.iter().map(|login| login.value.as_str()).collect();
            terms.push(if trusted.is_empty() {
                msg!("import-trusts-everyone")
            } else {
                msg!("import-trusts", reporters = trusted)
            });
            terms.extend(tracker.config.options.team.then(|| msg!("import-team-mode")));
            terms.extend(tracker.config.options.pull_request.then(|| msg!("import-pull-requests")));
            terms.extend(
                tracker.applied_status.iter().map(|status| msg!("import-applied-status", status = status.value)),
            );
            let value = terms.into_iter().fold(interval, |first, second| msg!("import-two-terms", first, second));
            preview.trackers.push(ImportedLine { key: url.clone(), value });
        }
        preview
    }
}
