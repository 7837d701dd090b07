//! Says what some work is likely to cost, before it starts.

use super::Api;
use super::sweep::Target;
use crate::error::Result;
use crate::message::{Message, msg};
use crate::model::{
    Action, CandidateSettings, Forecast, PlannedWork, Project, ProjectId, RunPurpose, Series, StepKind,
};
use crate::orchestrator::trials;
use crate::store::steps;
use crate::transitions;

/// The runs of a bisect among a thousand commits, on each of which the test can run.
const BISECT_RUNS: u32 = 25;

impl Api {
    /// Changes nothing. It refuses what starting the work would refuse.
    pub async fn forecast_cost(&self, project_id: &ProjectId, work: PlannedWork) -> Result<Forecast> {
        let project = self.get_project(project_id)?;
        match work {
            PlannedWork::Fix { candidates } => {
                self.forecast_fix(&project, candidates.as_ref().unwrap_or(&project.settings.candidates))
            }
            PlannedWork::Sweep { request } => {
                Series::new(project_id, request.budget_usd)?;
                let mut count = 0;
                for target in self.sweep_targets(&project, &request)? {
                    let has_test =
                        |id| self.cx.store.read(|db| Ok(transitions::of_chosen(db, id)?.kept_tests().is_some()));
                    count += u32::from(!matches!(&target, Target::Known(id) if has_test(id)?));
                }
                let runs = [(StepKind::Reproduce, count)];
                self.forecast(&project, msg!("forecast-sweep", count), &runs, request.budget_usd)
            }
            PlannedWork::Trial { request } => {
                Series::new(project_id, request.budget_usd)?;
                let plan = trials::plan(&self.cx, &project, &request).await?;
                let (commits, agents) = (plan.commits.len() as u32, plan.agents.len() as u32);
                let runs = [StepKind::Analyze, StepKind::Develop].map(|kind| (kind, commits * agents));
                let forecast =
                    self.forecast(&project, msg!("forecast-trial", commits, agents), &runs, request.budget_usd)?;
                Ok(Forecast { message: forecast.message.followed_by(&plan.isolation.message()), ..forecast })
            }
            PlannedWork::Bisect { ticket_id } => {
                let snapshot = self.snapshot_allowing(&ticket_id, Action::FindCulprit)?;
                let mut runs = snapshot.evidence().into_iter().flat_map(|evidence| &evidence.runs);
                let last = runs.rfind(|run| run.purpose == RunPurpose::TestBase);
                let time = last.map(|run| msg!("forecast-run-time", seconds = run.duration_ms.div_ceil(1000).max(1)));
                Ok(without_agent(Message::sentences(
                    [msg!("forecast-bisect", runs = BISECT_RUNS)].into_iter().chain(time),
                )))
            }
            PlannedWork::Branches { count } => {
                Ok(without_agent(msg!("forecast-branches", runs = count.saturating_mul(2))))
            }
            PlannedWork::Backport => Ok(without_agent(msg!("forecast-backport"))),
        }
    }

    fn forecast_fix(&self, project: &Project, candidates: &CandidateSettings) -> Result<Forecast> {
        candidates.validate()?;
        let (settings, count) = (&project.settings, candidates.count);
        let runs = [
            (StepKind::Analyze, 1),
            (StepKind::Challenge, u32::from(settings.challenger.is_some())),
            (StepKind::Develop, count),
            (StepKind::Review, u32::from(settings.reviewer.is_some())),
        ];
        let lead =
            if candidates.thrifty { msg!("forecast-thrifty", count) } else { msg!("forecast-candidates", count) };
        self.forecast(project, lead, &runs, self.get_settings()?.ticket_cap_usd)
    }

    fn forecast(
        &self,
        project: &Project,
        lead: Message,
        runs: &[(StepKind, u32)],
        cap: Option<f64>,
    ) -> Result<Forecast> {
        let agent_runs = runs.iter().map(|(_, count)| count).sum::<u32>();
        if agent_runs == 0 {
            return Ok(without_agent(lead));
        }
        let usd = self.cx.store.read(|db| {
            // A role that has not run yet is taken to cost as much as the developer.
            let developer = steps::usual_cost(db, &project.id, StepKind::Develop)?;
            let cost = |(kind, count): &(StepKind, u32)| {
                Ok(steps::usual_cost(db, &project.id, *kind)?.or(developer).map(|usd| usd * f64::from(*count)))
            };
            runs.iter().filter(|(_, count)| *count > 0).map(cost).sum::<Result<Option<f64>>>()
        })?;
        let cost = match usd {
            Some(usd) => msg!("forecast-cost", runs = agent_runs, usd = format!("{usd:.2}")),
            None => msg!("forecast-unknown-cost", runs = agent_runs),
        };
        let cap = cap.map(|usd| msg!("forecast-cap", usd = format!("{usd:.2}")));
        Ok(Forecast { agent_runs, usd, message: Message::sentences([lead, cost].into_iter().chain(cap)) })
    }
}

fn without_agent(message: Message) -> Forecast {
    Forecast { agent_runs: 0, usd: Some(0.0), message }
}
