//! A moment in UTC. Its text always ends in `Z` and has one length, so it sorts as text.

use chrono::{DateTime, SecondsFormat, SubsecRound, TimeDelta, Utc};
use chrono::{Local, NaiveDate};
use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Type)]
#[serde(transparent)]
pub struct Timestamp(pub DateTime<Utc>);

impl Timestamp {
    pub fn now() -> Self {
        Self(Utc::now().trunc_subsecs(3))
    }

    /// Where clocks go forward at midnight, the day starts at one.
    pub fn start_of_local_day(day: NaiveDate) -> Option<Self> {
        let start = (0..2).find_map(|hour| day.and_hms_opt(hour, 0, 0)?.and_local_timezone(Local).earliest())?;
        Some(Self(start.to_utc()))
    }

    pub fn days_ago(days: u32) -> Self {
        Self(Utc::now() - TimeDelta::days(days.into()))
    }
}

impl std::fmt::Display for Timestamp {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0.to_rfc3339_opts(SecondsFormat::Millis, true))
    }
}

impl std::str::FromStr for Timestamp {
    type Err = chrono::ParseError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(Self(DateTime::parse_from_rfc3339(text)?.to_utc()))
    }
}
