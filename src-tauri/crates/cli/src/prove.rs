//! `orchai prove`

use crate::display::{describe_evidence, describe_left_out};
use crate::exit::Exit;
use crate::session::{Session, current_folder};
use crate::{output, signal};
use orchai_core::Result;
use orchai_core::model::{
    Activity, EvidenceLevel, ProveOverrides, ProveRequest, ProveResult, RunResult, parse_timeout,
};
use std::path::PathBuf;

/// How much of a failed command's output is shown without `--output`.
const LAST_LINES: usize = 20;

#[derive(clap::Args)]
pub struct Arguments {
    /// The branch or commit that the change starts from [default: the project's base branch]
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// Prove this commit, and leave uncommitted work out [default: the files as they are now]
    #[arg(long, value_name = "REV")]
    commit: Option<String>,
    /// Take the commands from this settings file, as the base commit has it
    #[arg(long, value_name = "FILE")]
    settings: Option<PathBuf>,
    /// The shell line that prepares a new checkout
    #[arg(long, value_name = "CMD")]
    setup: Option<String>,
    /// The shell line that runs the tests
    #[arg(long, value_name = "CMD")]
    check: Option<String>,
    /// The shell line that runs only the test files put in place of {files}; rarely needed
    #[arg(long, value_name = "CMD")]
    test: Option<String>,
    /// The JUnit XML or TAP files that the check writes, for a test runner that Orchai doesn't know
    #[arg(long, value_name = "GLOB")]
    report: Option<String>,
    /// Test files that the usual conventions miss, such as 'checks/**'; repeat it to give the whole list
    #[arg(long, value_name = "GLOB")]
    test_paths: Option<Vec<String>>,
    /// How long each command may run
    #[arg(long, value_name = "DURATION", value_parser = parse_timeout)]
    timeout: Option<u32>,
    /// Run the commands outside the sandbox
    #[arg(long)]
    no_sandbox: bool,
    /// Show every test, and what each command printed
    #[arg(long)]
    output: bool,
}

pub async fn run(session: &Session, arguments: Arguments) -> Result<Exit> {
    let Arguments { base, commit, settings, setup, check, test, report, test_paths, timeout, no_sandbox, output } =
        arguments;
    let overrides = ProveOverrides {
        settings_file: settings,
        setup,
        check,
        test,
        report,
        test_paths,
        timeout_secs: timeout,
        without_sandbox: no_sandbox,
    };
    // A CI job passes a variable that is empty on some events.
    let base = base.filter(|typed| !typed.trim().is_empty());
    let project = session.options.project.clone();
    let request = ProveRequest { folder: current_folder(), project, base, commit, overrides };

    let cancel = signal::cancel_on_termination()?;
    let show = |activity: Activity| {
        if !matches!(activity, Activity::Output { .. }) {
            output::progress(&activity.to_string());
        }
    };
    let result = session.api.prove(&request, &show, &cancel).await?;
    session.print(&result, |result| describe(result, output));
    Ok(if result.proven { Exit::Done } else { Exit::Failed })
}

fn describe(result: &ProveResult, with_output: bool) -> String {
    let ProveResult { base, commit, evidence, left_out, .. } = result;
    let change = if result.uncommitted { "With uncommitted work".to_owned() } else { format!("Commit {commit:.12}") };
    let mut text = format!("{change}, against {base:.12}: {}", describe_evidence(evidence, with_output));
    let names_the_cause = evidence.proof.as_ref().is_some_and(|proof| !proof.coarse && !proof.broken.is_empty());
    let has_failed = matches!(evidence.level, EvidenceLevel::ChecksFail | EvidenceLevel::Unchecked);
    let failed_run = evidence.runs.iter().rfind(|run| run.result != RunResult::Passed && !run.output.trim().is_empty());
    if let Some(run) = failed_run.filter(|_| has_failed && !names_the_cause && !with_output) {
        let lines: Vec<_> = run.output.trim_end().lines().collect();
        let last = lines[lines.len().saturating_sub(LAST_LINES)..].join("\n    ");
        text += &format!("\n\nThe last output of `{}`\n    {last}", run.command);
    }
    if !left_out.is_empty() {
        text += &format!("\n\nLeft out of the change\n{}", describe_left_out(left_out));
    }
    text
}
