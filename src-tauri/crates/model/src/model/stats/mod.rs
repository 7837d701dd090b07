//! How a project's tickets turned out.

mod period;
mod spreadsheet;
mod trend;

pub use period::Period;
pub use trend::{Trend, TrendPoint, TrendUnit};

use super::{Spend, Timestamp, fold};
use serde::{Deserialize, Serialize};
use specta::Type;
use std::collections::BTreeMap;

/// One root ticket, with its subtasks' cost.
pub struct TicketFigures {
    /// Its outcome, or its status while it has none.
    pub outcome_or_status: String,
    pub arrived_at: Timestamp,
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
    /// The total cost divided by the number of applied fixes. It is a lower bound if some runs reported no cost.
    pub cost_per_applied_fix_usd: Option<f64>,
    pub median_secs_to_fix: Option<f64>,
    /// Nine fixes in ten were ready within this time.
    pub slow_secs_to_fix: Option<f64>,
    /// The empty name counts the tickets discarded with no reason.
    pub discard_reasons: Vec<Tally>,
    pub trend: Trend,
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
    pub fn of(tickets: &[TicketFigures], since: Option<Timestamp>, until: Option<Timestamp>, now: Timestamp) -> Self {
        let fixes: Vec<_> = tickets.iter().filter_map(|ticket| ticket.fix.as_ref()).collect();
        let applied = fixes.iter().filter(|fix| fix.applied).count() as u32;
        let spend = tickets.iter().fold(Spend::default(), |sum, ticket| sum + ticket.spend);
        let mut secs: Vec<_> = fixes.iter().filter_map(|fix| fix.secs).collect();
        secs.sort_by(f64::total_cmp);
        let rank = |tenths: usize| secs.get((secs.len() * tenths).div_ceil(10).saturating_sub(1)).copied();
        let discarded = tickets.iter().filter(|ticket| ticket.outcome_or_status == "discarded");
        Self {
            since,
            until,
            tickets: tickets.len() as u32,
            applied,
            trend: Trend::of(tickets, since, until.unwrap_or(now)),
            outcomes: tally(tickets.iter().map(|ticket| ticket.outcome_or_status.as_str())),
            by_evidence: shares(fixes.iter().map(|fix| (fix.evidence.as_str(), fix.applied))),
            by_agent: shares(fixes.iter().map(|fix| (fix.agent.as_str(), fix.applied))),
            spend,
            cost_per_applied_fix_usd: spend.cost_usd.filter(|_| applied > 0).map(|cost| cost / f64::from(applied)),
            median_secs_to_fix: rank(5),
            slow_secs_to_fix: rank(9),
            discard_reasons: tally(discarded.map(|ticket| ticket.discard_reason.as_deref().unwrap_or_default())),
        }
    }
}

/// The commonest first. Names that differ only by case or accents are one.
fn shares<'a>(items: impl Iterator<Item = (&'a str, bool)>) -> Vec<Share> {
    let (mut groups, mut folded) = (BTreeMap::new(), BTreeMap::new());
    for (name, applied) in items {
        let key: &String = folded.entry(name).or_insert_with(|| fold(name));
        let group = groups.entry(key.clone()).or_insert_with(|| Share { name: name.to_owned(), fixes: 0, applied: 0 });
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
