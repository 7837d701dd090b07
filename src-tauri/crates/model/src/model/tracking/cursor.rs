//! Where a tracker's last poll stopped, and so what the next one must ask for.

use crate::model::Timestamp;
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

/// How far back each poll looks again. A change is dated when it begins, but is visible only when it ends.
const OVERLAP: TimeDelta = TimeDelta::minutes(5);
/// How often the whole list is read. This finds tickets that have just become visible to the account, which changes no
/// date.
const FULL_PASS_EVERY: TimeDelta = TimeDelta::hours(6);
/// A site gives its time in whole seconds, so its clock can seem to go back a little between two polls.
const CLOCK_SLACK: TimeDelta = TimeDelta::seconds(2);

/// Every time in it is by the site's clock.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct PollCursor {
    /// On Tuleap, the id of the field by which changes can be asked for.
    pub last_update_field: Option<String>,
    /// The newest date of change seen, and when it was first seen.
    newest: Option<(Timestamp, Timestamp)>,
    /// Whether a poll has run since the overlap ended, so that no change up to the newest date is missing.
    #[serde(rename = "settled")]
    is_caught_up: bool,
    full_pass_at: Option<Timestamp>,
}

impl PollCursor {
    /// Returns the date from which to ask for changes. None means that the whole list must be read.
    pub fn window(&self, now: Timestamp) -> Option<Timestamp> {
        let (newest, _) = self.newest?;
        let since = if self.is_caught_up { newest.0 + TimeDelta::seconds(1) } else { newest.0 - OVERLAP };
        let is_recent = (-CLOCK_SLACK..FULL_PASS_EVERY).contains(&(now.0 - self.full_pass_at?.0));
        is_recent.then_some(Timestamp(since))
    }

    /// Updates the cursor after a poll that began at `now` and saw these dates of change.
    pub fn advance(&mut self, now: Timestamp, dates: impl Iterator<Item = Timestamp>, full_pass: bool) {
        // One ticket dated in the future must not hide every change until then.
        let seen = dates.max().map(|date| date.min(now));
        // The whole list has every change that is older than the overlap, even if it shows no such date.
        let overlap_start = Timestamp(now.0 - OVERLAP);
        if full_pass && seen <= Some(overlap_start) {
            (self.newest, self.is_caught_up) = (Some((overlap_start, overlap_start)), true);
            self.full_pass_at = Some(now);
            return;
        }
        match (self.newest, seen) {
            (Some((newest, first_seen)), seen) if newest <= now && seen <= Some(newest) => {
                self.is_caught_up = now.0 - first_seen.0 >= OVERLAP;
            }
            (_, seen) => (self.newest, self.is_caught_up) = (seen.map(|seen| (seen, now)), false),
        }
        if full_pass {
            self.full_pass_at = Some(now);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(time: &str) -> Timestamp {
        format!("2026-04-13T{time}Z").parse().unwrap()
    }

    fn after_full_pass(newest: &str) -> PollCursor {
        let mut cursor = PollCursor::default();
        cursor.advance(at("10:00:00"), [at(newest)].into_iter(), true);
        cursor
    }

    #[test]
    fn the_overlap_ends_once_late_changes_have_had_time_to_show() {
        let mut cursor = after_full_pass("09:59:00");
        cursor.advance(at("10:01:00"), [at("09:59:00")].into_iter(), false);
        assert_eq!(cursor.window(at("10:10:00")), Some(at("09:54:00")));
        cursor.advance(at("10:10:00"), [at("09:59:00")].into_iter(), false);
        assert_eq!(cursor.window(at("10:20:00")), Some(at("09:59:01")));
        cursor.advance(at("10:20:00"), [at("10:15:00")].into_iter(), false);
        assert_eq!(cursor.window(at("10:30:00")), Some(at("10:10:00")));
    }

    #[test]
    fn a_tracker_whose_changes_are_all_old_is_caught_up_at_once() {
        assert_eq!(after_full_pass("08:00:00").window(at("10:10:00")), Some(at("09:55:01")));
    }

    #[test]
    fn a_date_in_the_future_hides_nothing() {
        assert_eq!(after_full_pass("23:00:00").window(at("10:10:00")), Some(at("09:55:00")));
    }

    #[test]
    fn a_full_pass_is_due_after_six_hours_or_when_the_clock_went_back() {
        let cursor = after_full_pass("09:00:00");
        assert_eq!([cursor.window(at("16:00:00")), cursor.window(at("09:30:00"))], [None, None]);
    }

    #[test]
    fn a_clock_that_is_read_in_whole_seconds_causes_no_full_pass() {
        assert_eq!(after_full_pass("09:59:00").window(at("09:59:59")), Some(at("09:54:00")));
    }
}
