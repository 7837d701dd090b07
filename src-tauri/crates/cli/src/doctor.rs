//! `orchai doctor`

use crate::exit::Exit;
use crate::output;
use crate::session::{GlobalOptions, Session};
use orchai_core::model::{Check, Finding, FindingState};
use orchai_core::{Api, Error, Host, Result, disk};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// Write a file for a bug report: versions, settings and recent errors, with no secret and no ticket text
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "orchai-report.md")]
    report: Option<PathBuf>,
}

pub async fn run(session: &Session, arguments: &Arguments) -> Result<Exit> {
    let findings = session.api.doctor().await?;
    conclude(&session.api.context().host, Some(&session.api), &session.options, arguments, findings)
}

/// `error` says why the database can't be opened.
pub fn without_database(host: &Host, options: &GlobalOptions, arguments: &Arguments, error: Error) -> Result<Exit> {
    conclude(host, None, options, arguments, vec![Finding::failed(Check::Database, error)])
}

fn conclude(
    host: &Host,
    api: Option<&Api>,
    options: &GlobalOptions,
    arguments: &Arguments,
    findings: Vec<Finding>,
) -> Result<Exit> {
    if let Some(file) = &arguments.report {
        disk::write_atomically(file, Api::bug_report(host, api, &findings).as_bytes())?;
        let file = std::path::absolute(file).unwrap_or_else(|_| file.clone());
        let answer = serde_json::json!({ "file": file.to_string_lossy() });
        options.print(&answer, |_| format!("Wrote {}. Read it before you send it.", file.display()));
        return Ok(Exit::Done);
    }
    options.print(&findings, |findings| table(findings));
    Ok(exit(findings.iter()))
}

pub fn table(findings: &[Finding]) -> String {
    output::table(["STATE", "CHECK", "DETAIL"], findings.iter().flat_map(rows))
}

pub fn exit<'a>(mut findings: impl Iterator<Item = &'a Finding>) -> Exit {
    if findings.any(|finding| finding.state == FindingState::Failed) { Exit::Failed } else { Exit::Done }
}

fn rows(finding: &Finding) -> impl Iterator<Item = [String; 3]> {
    let Finding { check, subject, state, detail, remedy } = finding;
    let name = subject.as_ref().map_or_else(|| check.to_string(), |subject| format!("{check} {subject}"));
    let remedy = remedy.iter().map(|remedy| [String::new(), String::new(), format!("→ {remedy}")]);
    [[state.to_string(), name, detail.to_string()]].into_iter().chain(remedy)
}
