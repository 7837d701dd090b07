//! The options that `tracker add` and `tracker set` share.

use orchai_core::model::{AgentSpec, Backlog, TrackerConfig, TrackerRef};
use orchai_core::model::{parse_minutes, parse_timeout};
use orchai_core::{Api, Result};

#[derive(clap::Args)]
pub struct Conditions {
    /// FIELD=A,B (any of) or FIELD!=A,B (none of). Repeat it for AND; join conditions with " or " for OR
    #[arg(long = "where", value_name = "COND")]
    pub groups: Vec<String>,
}

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    conditions: Conditions,
    /// Drop the filter, so that every open ticket matches
    #[arg(long, conflicts_with = "groups")]
    no_filter: bool,
    /// Minutes between polls, or a duration such as 2h [default: 10]
    #[arg(long, value_name = "MINUTES", value_parser = parse_minutes)]
    interval: Option<u32>,
    /// Also queue every ticket that matches now
    #[arg(long)]
    backlog: bool,
    /// Also queue these of the tickets that match now
    #[arg(long, value_name = "IDS", value_delimiter = ',', conflicts_with = "backlog")]
    queue: Vec<String>,
    /// The analyst for this tracker; "" takes the project's agent
    #[arg(long, value_name = "AGENT")]
    analyst: Option<String>,
    /// The analyst's model
    #[arg(long, value_name = "MODEL", requires = "analyst")]
    analyst_model: Option<String>,
    /// How long the analyst may run [default: the project's timeout]
    #[arg(long, value_name = "DURATION", requires = "analyst", value_parser = parse_timeout)]
    analyst_timeout: Option<u32>,
    /// The developer for this tracker; "" takes the project's agent
    #[arg(long, value_name = "AGENT")]
    developer: Option<String>,
    /// The developer's model
    #[arg(long, value_name = "MODEL", requires = "developer")]
    developer_model: Option<String>,
    /// How long the developer may run [default: the project's timeout]
    #[arg(long, value_name = "DURATION", requires = "developer", value_parser = parse_timeout)]
    developer_timeout: Option<u32>,
    /// The field that contains a ticket's priority; "" guesses it from the fields' names
    #[arg(long, value_name = "FIELD")]
    priority_field: Option<String>,
    /// Tickets of other reporters wait until you start them; "" names nobody
    #[arg(long, value_name = "LOGINS", value_delimiter = ',')]
    trust: Option<Vec<String>>,
    /// Share the tracker with teammates: claim tickets and report on them, with comments
    #[arg(long)]
    team: bool,
    /// Stop claiming and reporting
    #[arg(long, conflicts_with = "team")]
    no_team: bool,
    /// End each ticket that is queued from now on with a pull request on the project's forge
    #[arg(long)]
    pull_request: bool,
    /// Stop opening pull requests
    #[arg(long, conflicts_with = "pull_request")]
    no_pull_request: bool,
    /// The status to give a ticket when its fix is applied or merged; "" sets none
    #[arg(long, value_name = "STATUS")]
    applied_status: Option<String>,
}

impl Options {
    pub async fn applied_to(
        self,
        mut config: TrackerConfig,
        api: &Api,
        tracker: &TrackerRef,
    ) -> Result<(TrackerConfig, Backlog)> {
        config.polling_interval = self.interval.unwrap_or(config.polling_interval);
        if let Some(line) = &self.analyst {
            config.agent_config.analyst = agent(line, self.analyst_model, self.analyst_timeout)?;
        }
        if let Some(line) = &self.developer {
            config.agent_config.developer = agent(line, self.developer_model, self.developer_timeout)?;
        }
        config.validate()?;
        if self.no_filter {
            config.filters.clear();
        } else if !self.conditions.groups.is_empty() {
            config.filters = api.parse_filters(tracker, &self.conditions.groups).await?;
        }
        match self.priority_field.as_deref().map(str::trim) {
            None => {}
            Some("") => config.options.priority_field = None,
            Some(name) => {
                let structure = api.get_tracker_fields(tracker).await?;
                config.options.priority_field = structure.fields_named(name)?.first().map(|field| field.id.clone());
            }
        }
        if let Some(logins) = &self.trust {
            config.options.trusted_reporters = api.find_users(&tracker.site_url, logins).await?;
        }
        config.options.team = self.team || (config.options.team && !self.no_team);
        config.options.pull_request = self.pull_request || (config.options.pull_request && !self.no_pull_request);
        match self.applied_status.as_deref().map(str::trim) {
            None => {}
            Some("") => config.options.applied_status = None,
            Some(name) => {
                config.options.applied_status = Some(api.get_tracker_fields(tracker).await?.status_named(name)?)
            }
        }
        let backlog = match (self.backlog, self.queue.is_empty()) {
            (true, _) => Backlog::All,
            (false, true) => Backlog::None,
            (false, false) => Backlog::Some(self.queue),
        };
        Ok((config, backlog))
    }
}

fn agent(line: &str, model: Option<String>, timeout_secs: Option<u32>) -> Result<Option<AgentSpec>> {
    if line.trim().is_empty() {
        return Ok(None);
    }
    Ok(Some(AgentSpec { model, timeout_secs, ..AgentSpec::parse(line)? }))
}
