//! `orchai poll`

use crate::exit::Exit;
use crate::session::Session;
use orchai_core::Result;
use orchai_core::model::PollReport;

pub async fn run(session: &Session) -> Result<Exit> {
    let project = session.options.project.is_some().then(|| session.project()).transpose()?;
    let reports = session.api.poll_trackers(project.as_ref().map(|project| &project.id)).await?;
    session.print(&reports, |reports| match &reports[..] {
        [] => "No tracker is watched. Add one with `orchai tracker add URL`.".to_owned(),
        reports => reports.iter().map(describe).collect::<Vec<_>>().join("\n"),
    });
    Ok(if reports.iter().any(|report| report.error.is_some()) { Exit::Failed } else { Exit::Done })
}

pub fn describe(report: &PollReport) -> String {
    let label = &report.label;
    match (&report.error, report.queued) {
        (Some(error), _) => format!("{label}: {error}"),
        (None, 0) => format!("{label}: nothing new"),
        (None, 1) => format!("{label}: 1 new ticket"),
        (None, count) => format!("{label}: {count} new tickets"),
    }
}
