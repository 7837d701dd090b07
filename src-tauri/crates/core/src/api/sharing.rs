//! Sharing a project's settings as a file.

use super::Api;
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{
    Backlog, ImportPreview, Project, ProjectChanges, ProjectId, TrackerConfig, TrackerRef, WatchedTracker,
};
use crate::poller::names;
use crate::poller::watching::Change;
use crate::sharing::{self, Import, ImportedTracker};
use crate::{process, projects};

/// A tracker of the file, checked against its site.
struct Planned {
    reference: TrackerRef,
    config: TrackerConfig,
    before: Option<WatchedTracker>,
}

impl Api {
    /// The project's settings and trackers as TOML.
    pub fn export_project(&self, id: &ProjectId) -> Result<String> {
        sharing::write(
            &self.get_project(id)?,
            &self.list_trackers(id)?,
            process::platform::home(&self.cx.host).as_deref(),
        )
    }

    /// What importing `text` would run and watch. It changes nothing, and contacts no site.
    pub async fn preview_import(&self, id: &ProjectId, text: &str) -> Result<ImportPreview> {
        Ok(self.read_import(&self.get_project(id)?, text).await?.0.preview())
    }

    /// Replaces the project's settings, and adds or changes the trackers that the file names. No backlog is queued.
    /// Every site is read first, and everything is then saved in one transaction.
    pub async fn import_project(&self, id: &ProjectId, text: &str) -> Result<Project> {
        self.require_person()?;
        let before = self.get_project(id)?;
        let (import, after) = self.read_import(&before, text).await?;
        let (mut references, mut changes) = (Vec::new(), Vec::new());
        for tracker in &import.trackers {
            let Planned { reference, config, before } = self.plan_tracker(id, tracker).await?;
            if references.contains(&reference) {
                return Err(tracker
                    .url
                    .blame(Error::invalid(msg!("settings-tracker-twice"), msg!("settings-tracker-twice-hint"))));
            }
            let change = match before {
                Some(watched) => Change::update(&self.cx, &self.snapshots, &watched.id, config, &Backlog::None).await,
                None => Change::add(&self.cx, &self.snapshots, id, &reference, config, &Backlog::None).await,
            };
            changes.push(change.map_err(|error| tracker.url.blame(error))?);
            references.push(reference);
        }
        self.cx.store.write(|db| {
            projects::save(db, &after)?;
            changes.iter().try_for_each(|change| change.save(db).map(drop))
        })?;
        self.snapshots.clear().await;
        Ok(after)
    }

    async fn read_import(&self, project: &Project, text: &str) -> Result<(Import, Project)> {
        let import = sharing::read(text, &project.settings)?;
        let changes = ProjectChanges {
            base_branch: import.base_branch.as_ref().map(|branch| branch.value.clone()),
            settings: Some(import.settings.clone()),
            ..ProjectChanges::default()
        };
        match (projects::changed(&self.cx, project, changes).await, &import.base_branch) {
            (Err(error), Some(branch)) => Err(branch.blame(error)),
            (changed, _) => Ok((import, changed?)),
        }
    }

    async fn plan_tracker(&self, id: &ProjectId, tracker: &ImportedTracker) -> Result<Planned> {
        let blame = |error| tracker.url.blame(error);
        let reference = self.resolve_tracker_url(&tracker.url.value).await.map_err(blame)?;
        let structure = self.get_tracker_fields(&reference).await.map_err(blame)?;
        let before = self.list_trackers(id)?.into_iter().find(|watched| watched.reference().is(&reference));
        let mut config = tracker.config.clone();
        for condition in &tracker.conditions {
            // One that is already there keeps its ids, which stay valid even if the site has renamed a value.
            let mut known = before.iter().flat_map(|watched| &watched.filters);
            config.filters.extend(match known.find(|group| group.to_string() == condition.value) {
                Some(group) => vec![group.clone()],
                None => (self.parse_filters(&reference, std::slice::from_ref(&condition.value)).await)
                    .map_err(|error| condition.blame(error))?,
            });
        }
        if let Some(name) = &tracker.priority_field {
            config.options.priority_field = match structure.field(&name.value) {
                Some(field) => Some(field.id.clone()),
                None => structure.fields_named(&name.value).map_err(|e| name.blame(e))?.first().map(|it| it.id.clone()),
            };
        }
        if let Some(name) = &tracker.applied_status {
            config.options.applied_status =
                Some(structure.status_named(&name.value).map_err(|error| name.blame(error))?);
        }
        for login in &tracker.trusted_reporters {
            let found = names::users(&self.cx, &reference.site_url, std::slice::from_ref(&login.value)).await;
            config.options.trusted_reporters.extend(found.map_err(|error| login.blame(error))?);
        }
        self.preview_tracker(&reference, &config.filters).await.map_err(blame)?;
        Ok(Planned { reference, config, before })
    }
}
