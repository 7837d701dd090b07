//! Adds a tracker or changes its settings, and applies the user's choice about the backlog.

use super::intake::{self, Admissions};
use super::item::Item;
use super::survey::{Survey, SurveyCache};
use crate::context::Context;
use crate::error::{Error, ErrorCode, Result};
use crate::message::msg;
use crate::model::{
    Backlog, FilterGroup, Fit, PollCursor, ProjectId, TrackerConfig, TrackerId, TrackerRef, WatchedTracker,
    checked_filters, ticket_number,
};
use crate::store::{Db, artifacts, projects, trackers};
use crate::tuleap::address;
use std::collections::BTreeSet;
use std::sync::Arc;

/// A change to what a project watches. It has been checked against the site, so saving it needs no request.
pub struct Change {
    target: Target,
    config: TrackerConfig,
    admissions: Admissions,
}

enum Target {
    New {
        project_id: ProjectId,
        tracker: TrackerRef,
        survey: Arc<Survey>,
    },
    /// With no survey, the filters stay as they are.
    Watched {
        id: TrackerId,
        survey: Option<Arc<Survey>>,
    },
}

impl Change {
    pub async fn add(
        cx: &Context,
        surveys: &SurveyCache,
        project_id: &ProjectId,
        tracker: &TrackerRef,
        config: TrackerConfig,
        backlog: &Backlog,
    ) -> Result<Self> {
        config.validate()?;
        let tracker = TrackerRef { site_url: address::site(&tracker.site_url)?, ..tracker.clone() };
        cx.store.read(|db| ensure_unwatched(db, project_id, &tracker))?;
        let survey = surveys.get(cx, &tracker).await?;
        let config = checked(config, &survey)?;
        let admissions = choose(cx, None, &config, &survey, backlog, None).await?;
        Ok(Self { target: Target::New { project_id: project_id.clone(), tracker, survey }, config, admissions })
    }

    pub async fn update(
        cx: &Context,
        surveys: &SurveyCache,
        id: &TrackerId,
        config: TrackerConfig,
        backlog: &Backlog,
    ) -> Result<Self> {
        config.validate()?;
        let before = cx.store.read(|db| trackers::get(db, id))?;
        if config.filters == before.filters && *backlog == Backlog::None {
            let target = Target::Watched { id: id.clone(), survey: None };
            return Ok(Self { target, config, admissions: Admissions::new() });
        }
        let survey = surveys.get(cx, &before.reference()).await?;
        let config = checked(config, &survey)?;
        // If the old filter is no longer valid, no ticket counts as having matched it.
        let former = checked_filters(&before.filters, &survey.structure).ok();
        let admissions = choose(cx, Some(id), &config, &survey, backlog, former.as_deref()).await?;
        Ok(Self { target: Target::Watched { id: id.clone(), survey: Some(survey) }, config, admissions })
    }

    pub fn save(&self, db: &Db) -> Result<WatchedTracker> {
        match &self.target {
            Target::New { project_id, tracker, survey } => {
                ensure_unwatched(db, project_id, tracker)?;
                let id = trackers::insert(db, project_id, tracker, &survey.structure.label, &self.config)?;
                start_from(db, &id, survey, &self.admissions)
            }
            Target::Watched { id, survey } => {
                trackers::set_config(db, id, &self.config)?;
                let Some(survey) = survey else { return trackers::get(db, id) };
                // Polls after the survey used the old filter, so those tickets must be read again.
                artifacts::forget_dates(db, id)?;
                start_from(db, id, survey, &self.admissions)
            }
        }
    }
}

fn ensure_unwatched(db: &Db, project_id: &ProjectId, tracker: &TrackerRef) -> Result<()> {
    projects::get(db, project_id)?;
    trackers::find(db, project_id, tracker)?.map_or(Ok(()), |watched| {
        Err(Error::new(
            ErrorCode::AlreadyExists,
            msg!("tracker-already-watched", tracker = watched.tracker_label),
            msg!("tracker-already-watched-hint"),
        ))
    })
}

fn checked(config: TrackerConfig, survey: &Survey) -> Result<TrackerConfig> {
    Ok(TrackerConfig { filters: checked_filters(&config.filters, &survey.structure)?, ..config })
}

async fn choose(
    cx: &Context,
    id: Option<&TrackerId>,
    config: &TrackerConfig,
    survey: &Survey,
    backlog: &Backlog,
    former: Option<&[FilterGroup]>,
) -> Result<Admissions> {
    let chosen = chosen(backlog, survey, &config.filters)?;
    // A ticket that the next poll would have queued anyway is not part of the backlog.
    let was_due = |item: &Item| former.is_some_and(|former| survey.fit(former, item) == Fit::Matches);
    let wanted =
        |item: &Item, matched_before: bool| chosen.contains(&item.number()) || (!matched_before && was_due(item));
    intake::choose(cx, id, config, survey, wanted).await
}

fn start_from(db: &Db, id: &TrackerId, survey: &Survey, admissions: &Admissions) -> Result<WatchedTracker> {
    intake::record(db, &trackers::get(db, id)?, survey, admissions)?;
    let mut cursor = PollCursor::default();
    cursor.last_update_field = survey.structure.semantics.last_update.clone();
    cursor.advance(survey.site_time, survey.items.iter().filter_map(Item::modified), true);
    trackers::record_poll(db, id, &cursor)?;
    trackers::get(db, id)
}

fn chosen(backlog: &Backlog, survey: &Survey, filters: &[FilterGroup]) -> Result<BTreeSet<u32>> {
    let matching = survey.items.iter().filter(|item| survey.fit(filters, item) == Fit::Matches);
    let matching: BTreeSet<_> = matching.map(Item::number).collect();
    let named = |name: &String| {
        ticket_number(name).parse().ok().filter(|id| matching.contains(id)).ok_or_else(|| {
            Error::invalid(msg!("ticket-not-in-preview", ticket = name.trim()), msg!("ticket-not-in-preview-hint"))
        })
    };
    match backlog {
        Backlog::None => Ok(BTreeSet::new()),
        Backlog::All => Ok(matching.clone()),
        Backlog::Some(names) => names.iter().map(named).collect(),
    }
}
