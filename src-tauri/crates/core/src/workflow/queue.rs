//! Which pauses keep which work from starting.

use crate::model::Pause;

/// A step that is about to start. The default is one that only a pause of the whole queue holds.
#[derive(Default)]
pub struct Upcoming<'a> {
    /// The command of the agent that it runs.
    pub agent: Option<&'a str>,
    /// It is the ticket's first.
    pub begins_ticket: bool,
    pub on_github: bool,
    /// The site on which its ticket has yet to be claimed.
    pub claim_on: Option<&'a str>,
}

pub fn holds(pause: &Pause, step: &Upcoming) -> bool {
    match pause {
        Pause::User | Pause::Blocked { .. } | Pause::RepeatedFailure { .. } => true,
        Pause::UsageLimit { agent, .. } => step.agent == Some(agent),
        Pause::Github { .. } => step.on_github,
        Pause::Team { site_url, .. } => step.claim_on == Some(site_url),
        Pause::DailyCap { .. } => step.agent.is_some(),
        Pause::AwaitingReview { .. } => step.begins_ticket,
    }
}
