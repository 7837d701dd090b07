//! `orchai doctor`

use crate::exit::Exit;
use crate::output;
use crate::session::Session;
use orchai_core::Result;
use orchai_core::model::{Finding, FindingState};

pub async fn run(session: &Session) -> Result<Exit> {
    let findings = session.api.doctor().await?;
    session.print(&findings, |findings| output::table(["STATE", "CHECK", "DETAIL"], findings.iter().flat_map(rows)));
    let failed = findings.iter().any(|finding| finding.state == FindingState::Failed);
    Ok(if failed { Exit::Failed } else { Exit::Done })
}

fn rows(finding: &Finding) -> impl Iterator<Item = [String; 3]> {
    let Finding { check, subject, state, detail, remedy } = finding;
    let name = subject.as_ref().map_or_else(|| check.to_string(), |subject| format!("{check} {subject}"));
    let remedy = remedy.iter().map(|remedy| [String::new(), String::new(), format!("→ {remedy}")]);
    [[state.to_string(), name, detail.clone()]].into_iter().chain(remedy)
}
