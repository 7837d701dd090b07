//! How the figures change over a period.

use super::TicketFigures;
use crate::model::{Spend, Timestamp};
use chrono::{Datelike, Days, Local, Months, NaiveDate, TimeDelta, Weekday};
use serde::{Deserialize, Serialize};
use specta::Type;
use std::collections::BTreeMap;

/// A longer period is cut to its end.
const MOST_POINTS: usize = 120;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Trend {
    pub unit: TrendUnit,
    /// Oldest first, with no gap.
    pub points: Vec<TrendPoint>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum TrendUnit {
    Day,
    Week,
    Month,
}

/// The tickets that arrived in one day, week or month.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct TrendPoint {
    /// Its first local day, such as `2026-04-01`.
    pub start: String,
    pub tickets: u32,
    pub proven: u32,
    pub applied: u32,
    pub spend: Spend,
}

impl TrendUnit {
    fn start_of(self, day: NaiveDate) -> NaiveDate {
        match self {
            Self::Day => day,
            Self::Week => day.week(Weekday::Mon).first_day(),
            Self::Month => day.with_day(1).unwrap_or(day),
        }
    }

    fn before(self, start: NaiveDate) -> Option<NaiveDate> {
        match self {
            Self::Day => start.pred_opt(),
            Self::Week => start.checked_sub_days(Days::new(7)),
            Self::Month => start.checked_sub_months(Months::new(1)),
        }
    }
}

impl Trend {
    /// With no `since`, it starts with the first ticket. `until` is the first moment after the period.
    pub fn of(tickets: &[TicketFigures], since: Option<Timestamp>, until: Timestamp) -> Self {
        let local_day = |at: Timestamp| at.0.with_timezone(&Local).date_naive();
        let last = local_day(Timestamp(until.0 - TimeDelta::milliseconds(1)));
        let first = since.or(tickets.iter().map(|ticket| ticket.arrived_at).min()).map_or(last, local_day);
        let unit = match (last - first).num_days() {
            ..=31 => TrendUnit::Day,
            32..=200 => TrendUnit::Week,
            _ => TrendUnit::Month,
        };
        let starts = std::iter::successors(Some(unit.start_of(last)), |start| unit.before(*start));
        let starts = starts.take_while(|start| *start >= unit.start_of(first)).take(MOST_POINTS);
        let mut points: BTreeMap<_, _> =
            starts.map(|start| (start, TrendPoint { start: start.to_string(), ..TrendPoint::default() })).collect();
        for ticket in tickets {
            let Some(point) = points.get_mut(&unit.start_of(local_day(ticket.arrived_at))) else { continue };
            point.tickets += 1;
            point.proven += u32::from(ticket.fix.as_ref().is_some_and(|fix| fix.evidence == "proven"));
            point.applied += u32::from(ticket.fix.as_ref().is_some_and(|fix| fix.applied));
            point.spend = point.spend + ticket.spend;
        }
        Self { unit, points: points.into_values().collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn noon(day: &str) -> Timestamp {
        Timestamp(Timestamp::start_of_local_day(day.parse().unwrap()).unwrap().0 + TimeDelta::hours(12))
    }

    fn counts(arrivals: &[&str], today: &str) -> (TrendUnit, Vec<(String, u32)>) {
        let ticket = |day: &&str| TicketFigures {
            outcome_or_status: "error".into(),
            arrived_at: noon(day),
            discard_reason: None,
            spend: Spend::default(),
            fix: None,
        };
        let trend = Trend::of(&arrivals.iter().map(ticket).collect::<Vec<_>>(), None, noon(today));
        (trend.unit, trend.points.into_iter().map(|point| (point.start, point.tickets)).collect())
    }

    #[test]
    fn days_with_no_ticket_are_kept_and_a_long_period_is_counted_by_week() {
        let by_day = [("2026-04-01", 2), ("2026-04-02", 0), ("2026-04-03", 1)].map(|(day, count)| (day.into(), count));
        assert_eq!(counts(&["2026-04-01", "2026-04-01", "2026-04-03"], "2026-04-03"), (TrendUnit::Day, by_day.into()));
        let (unit, weeks) = counts(&["2026-04-01", "2026-04-05"], "2026-05-20");
        assert_eq!((unit, weeks.len(), &weeks[0]), (TrendUnit::Week, 8, &("2026-03-30".into(), 2)));
    }
}
