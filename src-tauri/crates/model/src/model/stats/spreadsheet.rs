//! Statistics as CSV.

use super::{Share, Stats};
use crate::error::{Error, Result};

impl Stats {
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
            csv.write_record([section, &escape_formula(name), measure, &value]).map_err(Error::internal)?;
        }
        String::from_utf8(csv.into_inner().map_err(Error::internal)?).map_err(Error::internal)
    }
}

/// Escapes a cell so that a spreadsheet doesn't run it as a formula. In some languages, a spreadsheet also starts a new
/// cell at each semicolon.
fn escape_formula(text: &str) -> String {
    let guard = |part: &str| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        if is_formula { format!("'{part}") } else { part.to_owned() }
    };
    text.replace(char::is_control, " ").split(';').map(guard).collect::<Vec<_>>().join(";")
}
