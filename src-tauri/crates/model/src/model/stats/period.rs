//! The span of time that statistics cover.

use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::{Timestamp, parse_time_ago};
use chrono::{Days, NaiveDate, TimeDelta};
use serde::{Deserialize, Serialize};
use specta::Type;

/// Each end is a local day such as `2026-04-01`, which is included, or a time ago such as `30d`. None means no limit.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Period {
    pub since: Option<String>,
    pub until: Option<String>,
}

impl Period {
    /// The first moment in the period, and the first one after it.
    pub fn bounds(&self, now: Timestamp) -> Result<(Option<Timestamp>, Option<Timestamp>)> {
        let read = |typed: &Option<String>, days_later| {
            let typed = typed.as_deref().map(str::trim).filter(|typed| !typed.is_empty());
            typed.map(|typed| moment(typed, days_later, now)).transpose()
        };
        match (read(&self.since, 0)?, read(&self.until, 1)?) {
            (Some(since), Some(until)) if since >= until => {
                Err(Error::invalid(msg!("period-reversed"), msg!("period-reversed-hint")))
            }
            bounds => Ok(bounds),
        }
    }
}

fn moment(typed: &str, days_later: u64, now: Timestamp) -> Result<Timestamp> {
    let day = || {
        // The year comes first and in full, since 01-02-03 could be any day.
        typed.get(..4)?.parse::<u16>().ok()?;
        let day = typed.replace('/', "-").parse::<NaiveDate>().ok()?.checked_add_days(Days::new(days_later))?;
        Timestamp::start_of_local_day(day)
    };
    let ago = || now.0.checked_sub_signed(TimeDelta::from_std(parse_time_ago(typed)?).ok()?);
    day()
        .or_else(|| ago().map(Timestamp))
        .ok_or_else(|| Error::invalid(msg!("day-invalid", typed = format!("{:?}", typed)), msg!("day-invalid-hint")))
}
