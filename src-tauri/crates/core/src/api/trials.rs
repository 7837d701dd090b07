//! Commands for trials, which replay fixes from a project's history.

use super::Api;
use crate::error::Result;
use crate::model::{ProjectId, SeriesId, Trial, TrialRequest};
use crate::orchestrator::trials;
use crate::store::series;
use crate::transitions;
use crate::workflow::{AttemptEvent, Command};

impl Api {
    pub async fn start_trial(&self, project_id: &ProjectId, request: TrialRequest) -> Result<Trial> {
        trials::start(&self.cx, &self.get_project(project_id)?, &request).await
    }

    pub fn get_trial(&self, id: &SeriesId) -> Result<Trial> {
        self.cx.store.read(|db| trials::report(db, &series::get(db, id)?))
    }

    /// Newest first.
    pub fn list_trials(&self, project_id: &ProjectId) -> Result<Vec<Trial>> {
        self.cx.store.read(|db| series::trials(db, project_id)?.iter().map(|it| trials::report(db, it)).collect())
    }

    /// Cancels the runs that have not ended. The others keep their grades.
    pub fn cancel_trial(&self, id: &SeriesId) -> Result<Trial> {
        self.cx.store.write(|db| {
            for attempt in series::attempts(db, id)?.iter().filter(|attempt| attempt.state.is_open()) {
                transitions::send(db, &attempt.id, AttemptEvent::Command(self.actor, Command::Cancel))?;
            }
            trials::report(db, &series::get(db, id)?)
        })
    }
}
