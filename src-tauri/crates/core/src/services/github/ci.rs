//! Reads the CI results of a commit. GitHub has two systems for them, check runs and statuses, and both count.

use super::Repo;
use super::wire::{Run, Status};
use crate::error::{Error, ErrorCode, Result};
use crate::message::msg;
use crate::model::Ci;
use crate::services::failed_job;

pub async fn on(repo: &Repo, commit: &str) -> Result<Vec<Ci>> {
    let runs = repo.runs(commit).await?.ok_or_else(|| {
        Error::new(
            ErrorCode::Forbidden,
            msg!("github-checks-hidden", repository = repo.forge.name),
            msg!("github-checks-hidden-hint"),
        )
    })?;
    Ok(runs.iter().map(of_run).chain(repo.statuses(commit).await?.iter().map(of_status)).collect())
}

fn of_run(run: &Run) -> Ci {
    match (run.status.as_deref(), run.conclusion.as_deref()) {
        (Some("completed"), Some("success" | "neutral" | "skipped")) => Ci::Passed,
        (Some("completed"), Some("cancelled" | "action_required" | "stale"))
        | (Some("waiting" | "action_required"), _) => Ci::NeedsPerson,
        (Some("completed"), conclusion) => {
            let output = run.output.iter().flat_map(|output| [&output.title, &output.summary]);
            failed_job(
                run.name.as_deref().unwrap_or("A check"),
                conclusion.unwrap_or("failure"),
                output.chain([&run.html_url]),
            )
        }
        _ => Ci::Pending,
    }
}

fn of_status(status: &Status) -> Ci {
    match &*status.state {
        "success" => Ci::Passed,
        "pending" => Ci::Pending,
        state => failed_job(&status.context, state, [&status.description, &status.target_url]),
    }
}
