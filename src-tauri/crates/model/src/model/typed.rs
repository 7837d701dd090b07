//! Ticket numbers and durations, as people type or paste them.

use crate::error::{Error, Result};
use crate::message::msg;
use chrono::NaiveTime;
use regex::Regex;
use std::sync::LazyLock;
use std::time::Duration;

/// A ticket's id as it is shown: `#1234`, `T1` or `SHOP-12`.
pub fn ticket_label(id: &str) -> String {
    if id.bytes().all(|byte| byte.is_ascii_digit()) { format!("#{id}") } else { id.to_owned() }
}

/// The number in `1234`, `#1234`, `art #1234` or `bug 1234`. Any other text is returned trimmed.
pub fn ticket_number(typed: &str) -> &str {
    static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(?:[\w-]*\s*#+\s*|\p{L}[\w-]*\s+)([Tt]?\d[\d.]*?)\.?$").expect("a valid pattern")
    });
    let typed = typed.trim();
    let number = REFERENCE.captures(typed).and_then(|found| found.get(1));
    number.map_or_else(|| typed.trim_start_matches('#').trim(), |number| number.as_str())
}

/// Reads `90s`, `10 min` or `1H 30M`, in any case.
pub fn parse_duration(typed: &str) -> Option<Duration> {
    humantime::parse_duration(&typed.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()).ok()
}

/// Reads how long ago something was. Nobody counts tickets by the minute, so here `M` and `mo` are months.
pub fn parse_time_ago(typed: &str) -> Option<Duration> {
    static MONTHS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(\d\s*)(?:M|(?i:mos?))(\d|\b)").expect("a valid pattern"));
    parse_duration(&MONTHS.replace_all(typed.trim().trim_end_matches("ago"), "${1}months${2}"))
}

/// Reads a number of minutes, with or without a unit.
pub fn parse_minutes(typed: &str) -> Result<u32> {
    let with_unit = || {
        let seconds = parse_duration(typed)?.as_secs();
        (seconds % 60 == 0).then(|| u32::try_from(seconds / 60).unwrap_or(u32::MAX))
    };
    typed.trim().parse().ok().or_else(with_unit).ok_or_else(|| {
        Error::invalid(msg!("minutes-invalid", typed = format!("{:?}", typed)), msg!("minutes-invalid-hint"))
    })
}

/// Reads a time of day such as `8`, `08:30`, `8h30` or `6 pm`.
pub fn parse_time_of_day(typed: &str) -> Result<NaiveTime> {
    static TIME: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^(\d\d?)(?:[:h.](\d\d)?)?(am|pm)?$").expect("a valid pattern"));
    let compact: String = typed.to_lowercase().split_whitespace().collect();
    let read = |found: regex::Captures| {
        let (hour, minute) = (&found[1], found.get(2).map_or("00", |minute| minute.as_str()));
        let half = found.get(3).map_or("", |half| half.as_str());
        let format = if half.is_empty() { "%H:%M" } else { "%I:%M%p" };
        NaiveTime::parse_from_str(&format!("{hour}:{minute}{half}"), format).ok()
    };
    TIME.captures(&compact)
        .and_then(read)
        .ok_or_else(|| Error::invalid(msg!("time-of-day-invalid", typed), msg!("time-of-day-invalid-hint")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ticket_is_named_as_trackers_and_commits_write_it() {
        for typed in ["1234", " # 1234 ", "art #1234", "ano\u{a0}#1234.", "user_story#1234", "Ticket 1234"] {
            assert_eq!(ticket_number(typed), "1234", "{typed}");
        }
        assert_eq!(["12", "T1", "SHOP-12"].map(ticket_label), ["#12", "T1", "SHOP-12"]);
        assert_eq!(["#T1.2", "acme/shop#12", "12 34"].map(ticket_number), ["T1.2", "acme/shop#12", "12 34"]);
    }

    #[test]
    fn a_time_of_day_is_read_as_people_write_it() {
        let read = |typed| parse_time_of_day(typed).ok().map(|time| time.format("%H:%M").to_string());
        let times = ["8", " 08:30 ", "8 h 30", "18h", "6 PM", "12am"].map(|typed| read(typed).unwrap());
        assert_eq!(times, ["08:00", "08:30", "08:30", "18:00", "18:00", "00:00"]);
        assert_eq!(["24:00", "8:5", "13pm", "noon", ""].map(read), [const { None }; 5]);
    }

    #[test]
    fn durations_are_read_with_any_spacing_and_case() {
        assert_eq!(["10", "10 min", " 10M ", "10\u{a0}Minutes", "600s"].map(|it| parse_minutes(it).unwrap()), [10; 5]);
        assert!(["90s", "soon", "", "-1"].into_iter().all(|typed| parse_minutes(typed).is_err()));
        let days = |typed| parse_time_ago(typed).unwrap().as_secs() / 86_400;
        assert_eq!(["1M", "1 mo", "1 Month ago", "30D", "1M2d", "1m", "5 MIN"].map(days), [30, 30, 30, 30, 32, 0, 0]);
    }
}
