//! How a project's tickets turned out.

use super::{Spend, Timestamp, fold};
use crate::error::{Error, Result};
use chrono::{Days, Local, NaiveDate, NaiveTime, TimeDelta};
use serde::{Deserialize, Serialize};
use specta::Type;
use std::collections::BTreeMap;

/// Each end is a local day such as `2026-04-01`, which is included, or a time ago such as `30d`. None is no limit.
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
                Err(Error::invalid("The period ends before it starts.", "Swap its two ends."))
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
        // Where clocks go forward at midnight, the day starts at one.
        let mut starts = (0..2).filter_map(|hour| NaiveTime::from_hms_opt(hour, 0, 0));
        starts.find_map(|time| day.and_time(time).and_local_timezone(Local).earliest()).map(|start| start.to_utc())
    };
    let ago =
        || now.0.checked_sub_signed(TimeDelta::from_std(humantime::parse_duration(&typed.to_lowercase()).ok()?).ok()?);
    day().or_else(ago).map(Timestamp).ok_or_else(|| {
        Error::invalid(
            format!("{typed:?} is not a day or a duration."),
            "Write a day as 2026-04-01, or a time ago as 30d.",
        )
    })
}

/// One root ticket, with its subtasks' cost.
pub struct TicketFigures {
    /// Its outcome, or its status while it has none.
    pub standing: String,
    pub discard_reason: Option<String>,
    pub spend: Spend,
    pub fix: Option<FixFigures>,
}

/// The fix that was applied, or else the latest.
pub struct FixFigures {
    pub applied: bool,
    pub evidence: String,
    pub agent: String,
    /// From the ticket's arrival until a fix was first ready.
    pub secs: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Stats {
    pub since: Option<Timestamp>,
    pub until: Option<Timestamp>,
    /// Those that arrived in the period, subtasks aside.
    pub tickets: u32,
    pub applied: u32,
    pub outcomes: Vec<Tally>,
    pub by_evidence: Vec<Share>,
    pub by_agent: Vec<Share>,
    pub spend: Spend,
    /// All that was spent, over the fixes applied. A lower bound if some runs reported no cost.
    pub cost_per_applied_fix_usd: Option<f64>,
    pub median_secs_to_fix: Option<f64>,
    /// Nine fixes in ten were ready within this time.
    pub slow_secs_to_fix: Option<f64>,
    /// The empty name counts the tickets discarded with no reason.
    pub discard_reasons: Vec<Tally>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Tally {
    pub name: String,
    pub tickets: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Share {
    pub name: String,
    pub fixes: u32,
    pub applied: u32,
}

impl Stats {
    pub fn of(tickets: &[TicketFigures], since: Option<Timestamp>, until: Option<Timestamp>) -> Self {
        let fixes: Vec<_> = tickets.iter().filter_map(|ticket| ticket.fix.as_ref()).collect();
        let applied = fixes.iter().filter(|fix| fix.applied).count() as u32;
        let spend = Spend {
            cost_usd: tickets.iter().filter_map(|ticket| ticket.spend.cost_usd).reduce(|sum, cost| sum + cost),
            unknown_runs: tickets.iter().map(|ticket| ticket.spend.unknown_runs).sum(),
        };
        let mut secs: Vec<_> = fixes.iter().filter_map(|fix| fix.secs).collect();
        secs.sort_by(f64::total_cmp);
        let rank = |tenths: usize| secs.get((secs.len() * tenths).div_ceil(10).saturating_sub(1)).copied();
        let discarded = tickets.iter().filter(|ticket| ticket.standing == "discarded");
        Self {
            since,
            until,
            tickets: tickets.len() as u32,
            applied,
            outcomes: tally(tickets.iter().map(|ticket| ticket.standing.as_str())),
            by_evidence: shares(fixes.iter().map(|fix| (fix.evidence.as_str(), fix.applied))),
            by_agent: shares(fixes.iter().map(|fix| (fix.agent.as_str(), fix.applied))),
            spend,
            cost_per_applied_fix_usd: spend.cost_usd.filter(|_| applied > 0).map(|cost| cost / f64::from(applied)),
            median_secs_to_fix: rank(5),
            slow_secs_to_fix: rank(9),
            discard_reasons: tally(discarded.map(|ticket| ticket.discard_reason.as_deref().unwrap_or_default())),
        }
    }

    /// One figure a row, with an empty cell for what is unknown. The mark at its start tells Excel that it is UTF-8.
    pub fn to_csv(&self) -> Result<String> {
        let mut rows = vec![("summary", "", "tickets", Some(self.tickets.into()))];
        rows.extend([
            ("summary", "", "applied", Some(self.applied.into())),
            ("summary", "", "cost_usd", self.spend.cost_usd),
            ("summary", "", "runs_of_unknown_cost", Some(self.spend.unknown_runs.into())),
            ("summary", "", "cost_per_applied_fix_usd", self.cost_per_applied_fix_usd),
            ("summary", "", "median_seconds_to_fix", self.median_secs_to_fix),
            ("summary", "", "p90_seconds_to_fix", self.slow_secs_to_fix),
        ]);
        for (section, tallies) in [("outcome", &self.outcomes), ("discard_reason", &self.discard_reasons)] {
            rows.extend(tallies.iter().map(|it| (section, it.name.as_str(), "tickets", Some(it.tickets.into()))));
        }
        for (section, shares) in [("evidence", &self.by_evidence), ("agent", &self.by_agent)] {
            for Share { name, fixes, applied } in shares {
                let (fixes, applied) = (f64::from(*fixes), f64::from(*applied));
                let figures = [("fixes", fixes), ("applied", applied), ("share_applied", applied / fixes)];
                rows.extend(figures.map(|(measure, value)| (section, name.as_str(), measure, Some(value))));
            }
        }
        let mut csv = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::from("\u{feff}"));
        csv.write_record(["section", "name", "measure", "value"]).map_err(Error::internal)?;
        for (section, name, measure, value) in rows {
            let value = value.map(|value| ((value * 1e4).round() / 1e4).to_string()).unwrap_or_default();
            csv.write_record([section, &inert(name), measure, &value]).map_err(Error::internal)?;
        }
        String::from_utf8(csv.into_inner().map_err(Error::internal)?).map_err(Error::internal)
    }
}

/// A spreadsheet runs a cell that starts like a formula, and in some languages starts a cell at each semicolon.
fn inert(text: &str) -> String {
    let guard = |part: &str| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        if is_formula { format!("'{part}") } else { part.to_owned() }
    };
    text.replace(char::is_control, " ").split(';').map(guard).collect::<Vec<_>>().join(";")
}

/// The commonest first. Names that differ only by case or accents are one.
fn shares<'a>(items: impl Iterator<Item = (&'a str, bool)>) -> Vec<Share> {
    let mut groups = BTreeMap::new();
    for (name, applied) in items {
        let group = groups.entry(fold(name)).or_insert_with(|| Share { name: name.to_owned(), fixes: 0, applied: 0 });
        group.fixes += 1;
        group.applied += u32::from(applied);
    }
    let mut shares: Vec<_> = groups.into_values().collect();
    shares.sort_by_key(|share| std::cmp::Reverse(share.fixes));
    shares
}

fn tally<'a>(names: impl Iterator<Item = &'a str>) -> Vec<Tally> {
    let groups = shares(names.map(|name| (name, false)));
    groups.into_iter().map(|group| Tally { name: group.name, tickets: group.fixes }).collect()
}
