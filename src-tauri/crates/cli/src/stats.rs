//! `orchai stats`

use crate::exit::Exit;
use crate::session::Session;
use crate::{document, output};
use orchai_core::Result;
use orchai_core::model::{Period, Share, Stats, Tally, Trend, TrendPoint, TrendUnit};
use std::time::Duration;

#[derive(clap::Args)]
pub struct Arguments {
    /// Count tickets that arrived from this day (2026-04-01) or time ago (30d)
    #[arg(long, value_name = "WHEN")]
    since: Option<String>,
    /// Count tickets that arrived up to this day, which is included, or time ago
    #[arg(long, value_name = "WHEN")]
    until: Option<String>,
    /// Print CSV for a spreadsheet
    #[arg(long)]
    csv: bool,
}

pub fn run(session: &Session, Arguments { since, until, csv }: Arguments) -> Result<Exit> {
    let (id, period) = (session.project()?.id, Period { since, until });
    if csv {
        document::deliver(session, "csv", &session.api.export_stats(&id, &period)?, None)?;
    } else {
        session.print(&session.api.get_stats(&id, &period)?, describe);
    }
    Ok(Exit::Done)
}

fn describe(stats: &Stats) -> String {
    if stats.tickets == 0 {
        return "No ticket arrived in that period.".to_owned();
    }
    let at_least = if stats.spend.unknown_runs > 0 { "at least " } else { "" };
    let money = |usd: Option<f64>| usd.map_or("unknown".to_owned(), |usd| format!("{at_least}${usd:.2}"));
    let time = |secs: f64| humantime::format_duration(Duration::from_secs(secs.max(0.0).round() as u64));
    let mut summary = vec![format!("Tickets: {}", stats.tickets), format!("Fixes applied: {}", stats.applied)];
    summary.push(match stats.spend.unknown_runs {
        0 => format!("Cost: {}", money(stats.spend.cost_usd)),
        runs => format!("Cost: {} (agent runs that reported none: {runs})", money(stats.spend.cost_usd)),
    });
    if stats.applied > 0 {
        summary.push(format!("Cost per applied fix: {}", money(stats.cost_per_applied_fix_usd)));
    }
    if let Some((median, slow)) = stats.median_secs_to_fix.zip(stats.slow_secs_to_fix) {
        summary.push(format!(
            "From ticket to fix: half take less than {}, and 90% less than {}",
            time(median),
            time(slow)
        ));
    }
    let tables = [
        tallies("OUTCOME", &stats.outcomes, in_words),
        shares("EVIDENCE", &stats.by_evidence, in_words),
        shares("AGENT", &stats.by_agent, str::to_owned),
        tallies("REASON FOR DISCARDING", &stats.discard_reasons, |reason| {
            if reason.is_empty() { "(none given)" } else { reason }.to_owned()
        }),
        trend(&stats.trend),
    ];
    [summary.join("\n")].into_iter().chain(tables.into_iter().flatten()).collect::<Vec<_>>().join("\n\n")
}

/// An outcome, a status or a level of evidence, for people.
fn in_words(key: &str) -> String {
    match key {
        "error" => "failed".to_owned(),
        "needs_input" => "waiting for you".to_owned(),
        "pending" => "queued".to_owned(),
        "checks_pass" => "not proven".to_owned(),
        other => other.replace('_', " "),
    }
}

fn trend(Trend { unit, points }: &Trend) -> Option<String> {
    let title = match unit {
        TrendUnit::Day => "DAY",
        TrendUnit::Week => "WEEK OF",
        TrendUnit::Month => "MONTH OF",
    };
    let row = |it: &TrendPoint| {
        [it.start.clone(), it.tickets.to_string(), it.proven.to_string(), it.applied.to_string(), it.spend.to_string()]
    };
    let rows: Vec<_> = points.iter().filter(|point| point.tickets > 0).map(row).collect();
    (rows.len() > 1).then(|| output::table([title, "TICKETS", "PROVEN", "APPLIED", "COST"], rows))
}

fn tallies(title: &str, tallies: &[Tally], name: fn(&str) -> String) -> Option<String> {
    let row = |it: &Tally| [name(&it.name), it.tickets.to_string()];
    (!tallies.is_empty()).then(|| output::table([title, "TICKETS"], tallies.iter().map(row)))
}

fn shares(title: &str, shares: &[Share], name: fn(&str) -> String) -> Option<String> {
    let row = |it: &Share| {
        let share = format!("{:.0}%", 100.0 * f64::from(it.applied) / f64::from(it.fixes));
        [name(&it.name), it.fixes.to_string(), it.applied.to_string(), share]
    };
    (!shares.is_empty()).then(|| output::table([title, "FIXES", "APPLIED", "SHARE"], shares.iter().map(row)))
}
