//! The options for best of several, which `solve` and the project's commands share.

use orchai_core::Result;
use orchai_core::model::{AgentSpec, CandidateSettings};

#[derive(clap::Args)]
pub struct CandidateOptions {
    /// How many fixes are written from one analysis, of which Orchai chooses the best
    #[arg(long, value_name = "N")]
    candidates: Option<u32>,
    /// Start a further candidate only when none so far is proven
    #[arg(long, value_name = "on|off", num_args = 0..=1, default_missing_value = "on", require_equals = true,
          value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    thrifty: Option<bool>,
    /// An agent that develops candidates; repeat it to give the whole list, which is used in turn
    #[arg(long, value_name = "AGENT")]
    candidate_agent: Option<Vec<String>>,
}

impl CandidateOptions {
    /// Returns `settings` with the given options applied. None if none was given.
    pub fn over(self, settings: &CandidateSettings) -> Result<Option<CandidateSettings>> {
        let is_given = self.candidates.is_some() || self.thrifty.is_some() || self.candidate_agent.is_some();
        let agents = match self.candidate_agent {
            Some(lines) => {
                lines.iter().filter(|it| !it.trim().is_empty()).map(|it| AgentSpec::parse(it)).collect::<Result<_>>()?
            }
            None => settings.agents.clone(),
        };
        let (count, thrifty) = (self.candidates.unwrap_or(settings.count), self.thrifty.unwrap_or(settings.thrifty));
        Ok(is_given.then_some(CandidateSettings { count, thrifty, agents }))
    }
}
