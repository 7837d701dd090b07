//! Trackers as text.

use crate::output;
use orchai_core::model::{
    FieldKind, PreviewTicket, TrackerField, TrackerPreview, TrackerStructure, WatchedTracker, ticket_label,
};

pub fn preview(preview: &TrackerPreview) -> String {
    format!("{}{}", tickets(&preview.matches), tally(preview))
}

pub fn added(tracker: &WatchedTracker, preview: &TrackerPreview, declined: bool) -> String {
    const SHOWN: usize = 20;
    let newest = &preview.matches[preview.matches.len().saturating_sub(SHOWN)..];
    let queued = if declined {
        format!(
            "None was queued. To queue them: `orchai tracker set {} --backlog`, or `--queue ID,ID` for some.",
            tracker.tracker_id
        )
    } else {
        format!("Queued: {}.", tracker.ticket_count)
    };
    format!("{}{}\n{queued}\n{}", tickets(newest), tally(preview), watching(tracker))
}

pub fn changed(before: &WatchedTracker, after: &WatchedTracker) -> String {
    match after.ticket_count.saturating_sub(before.ticket_count) {
        0 => watching(after),
        queued => format!("Queued: {queued}.\n{}", watching(after)),
    }
}

pub fn trackers(trackers: &[WatchedTracker]) -> String {
    if trackers.is_empty() {
        return "The project watches no tracker. Add one with `orchai tracker add URL`.".to_owned();
    }
    let row = |tracker: &WatchedTracker| {
        let state = match (tracker.needs_login, &tracker.last_error) {
            (true, _) => "needs a login",
            (false, Some(_)) => "failing",
            (false, None) if tracker.options.team => "active, team",
            (false, None) => "active",
        };
        [
            tracker.tracker_id.to_string(),
            tracker.tracker_label.clone(),
            state.to_owned(),
            format!("{} min", tracker.polling_interval),
            tracker.last_polled_at.map(output::local_time).unwrap_or_default(),
            tracker.ticket_count.to_string(),
            filter(tracker),
        ]
    };
    let header = ["NUMBER", "TRACKER", "STATE", "EVERY", "LAST POLL", "TICKETS", "FILTER"];
    let problem =
        |tracker: &WatchedTracker| Some(format!("\n{}: {}", tracker.tracker_label, tracker.last_error.as_ref()?));
    output::table(header, trackers.iter().map(row)) + &trackers.iter().filter_map(problem).collect::<String>()
}

pub fn fields(structure: &TrackerStructure) -> String {
    let row = |field: &TrackerField| {
        let values = match field.kind {
            FieldKind::Text => "(text)".to_owned(),
            FieldKind::Number => "(a number)".to_owned(),
            FieldKind::Users if field.choices.is_empty() => "(a user)".to_owned(),
            FieldKind::List | FieldKind::Users | FieldKind::Groups => {
                field.choices.iter().map(|choice| &*choice.label).collect::<Vec<_>>().join(", ")
            }
        };
        [field.name.clone(), field.label.clone(), values]
    };
    output::table(["FIELD", "LABEL", "VALUES"], structure.fields.iter().map(row))
}

fn tickets(tickets: &[PreviewTicket]) -> String {
    if tickets.is_empty() {
        return String::new();
    }
    let row = |ticket: &PreviewTicket| {
        [ticket_label(&ticket.artifact_id), ticket.status.clone().unwrap_or_default(), ticket.title.clone()]
    };
    output::table(["TICKET", "STATUS", "TITLE"], tickets.iter().map(row)) + "\n"
}

fn tally(preview: &TrackerPreview) -> String {
    let matching = format!("Matching now: {} of {}.", preview.matches.len(), preview.total);
    match preview.closed {
        0 => matching,
        closed => format!("{matching} Left out as closed: {closed} (name their status to include them)."),
    }
}

fn watching(tracker: &WatchedTracker) -> String {
    let (label, options) = (&tracker.tracker_label, &tracker.options);
    let lines = [
        Some(format!("Watching {label} every {} min for: {}", tracker.polling_interval, filter(tracker))),
        options.team.then(|| "Team mode is on: Orchai claims tickets and reports on them, with comments.".to_owned()),
        options.pull_request.then(|| "Each fix is pushed, and opened as a pull request.".to_owned()),
        options.applied_status.as_ref().map(|status| format!("Applying a fix sets the status {}.", status.label)),
    ];
    lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

fn filter(tracker: &WatchedTracker) -> String {
    match &tracker.filters[..] {
        [] => "any open ticket".to_owned(),
        groups => groups.iter().map(|group| format!("({group})")).collect::<Vec<_>>().join(" and "),
    }
}
