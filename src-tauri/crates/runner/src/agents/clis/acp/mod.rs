//! The adapter for every agent that speaks the Agent Client Protocol (ACP), version 1.
//!
//! Orchai offers none of the protocol's `fs/*` and `terminal/*` methods, because they would run outside the sandbox. So
//! the agent uses its own tools, and asks for permission first.

mod calls;
mod client;
mod errors;
mod permissions;
mod presets;

pub use client::{Client, Goal};
pub use presets::{LISTED, ModelChoice, PLAIN, Preset, TokenCount};

use super::{Identity, Invocation};
use crate::agents::needs;
use crate::error::Result;
use crate::message::{Message, msg};
use crate::model::AgentSpec;
use crate::process::Launch;

/// Builds the command that starts the agent in ACP mode.
pub fn command(preset: &Preset, run: &Invocation, launch: &mut Launch) -> Result<()> {
    let spec = &run.ask.request.spec;
    launch.needs = preset.provider.map_or_else(needs::of_custom_agent, |it| it.needs_of(run.host, spec));
    launch.args(preset.args);
    (preset.configure)(run, launch)?;
    match (preset.model, run.model()) {
        (ModelChoice::Option(option), Some(model)) => launch.option(option, model),
        (ModelChoice::Variable(name), Some(model)) => launch.env(name, model),
        (ModelChoice::Protocol, _) | (_, None) => launch,
    };
    // The user may have typed the preset's own arguments too.
    launch.args(spec.args.iter().filter(|arg| !preset.args.contains(&arg.as_str())));
    Ok(())
}

pub fn identity(preset: &Preset, spec: &AgentSpec) -> Identity {
    if preset.program.is_empty() {
        let name = msg!("custom-agent-name", command = spec.command);
        return Identity { name, log_in_hint: msg!("custom-agent-log-in-hint") };
    }
    Identity { name: Message::verbatim(preset.name), log_in_hint: msg!("agent-log-in-hint", command = preset.log_in) }
}
