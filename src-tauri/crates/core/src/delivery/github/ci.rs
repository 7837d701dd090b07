//! Reads the CI result of a commit. GitHub has two systems for it, check runs and statuses, and both count.

use crate::error::{Error, ErrorCode, Result};
use crate::github::Repo;
use crate::github::wire::{Pull, Run, Status};
use crate::message::msg;
use crate::model::cut;
use crate::model::{Ci, Timestamp};
use chrono::TimeDelta;

/// How long to wait for CI to start, in a repository that has CI.
const GRACE: TimeDelta = TimeDelta::minutes(2);
const LONGEST_FAILURE: usize = 2000;

pub(super) async fn of(repo: &Repo, pull: &Pull, now: Timestamp) -> Result<Ci> {
    let found = on(repo, &pull.head.sha).await?;
    let may_yet_start = found == Ci::None && now.0 - pull.updated_at.0 < GRACE;
    Ok(if may_yet_start && has_ci(repo).await? { Ci::Pending } else { found })
}

async fn has_ci(repo: &Repo) -> Result<bool> {
    Ok(repo.has_workflow_runs().await? || on(repo, &repo.default_branch_tip().await?).await? != Ci::None)
}

async fn on(repo: &Repo, commit: &str) -> Result<Ci> {
    let runs = repo.runs(commit).await?.ok_or_else(|| {
        Error::new(
            ErrorCode::Forbidden,
            msg!("github-checks-hidden", repository = repo.details.full_name),
            msg!("github-checks-hidden-hint"),
        )
    })?;
    let statuses = repo.statuses(commit).await?;
    let results: Vec<_> = runs.iter().map(of_run).chain(statuses.iter().map(of_status)).collect();
    let failures =
        results.iter().filter_map(|result| if let Ci::Failed { summary } = result { Some(&**summary) } else { None });
    Ok(match failures.collect::<Vec<_>>().join("\n") {
        summary if !summary.is_empty() => Ci::Failed { summary },
        _ if results.contains(&Ci::Pending) => Ci::Pending,
        _ if results.contains(&Ci::NeedsPerson) => Ci::NeedsPerson,
        _ if results.is_empty() => Ci::None,
        _ => Ci::Passed,
    })
}

fn of_run(run: &Run) -> Ci {
    match (run.status.as_deref(), run.conclusion.as_deref()) {
        (Some("completed"), Some("success" | "neutral" | "skipped")) => Ci::Passed,
        (Some("completed"), Some("cancelled" | "action_required" | "stale"))
        | (Some("waiting" | "action_required"), _) => Ci::NeedsPerson,
        (Some("completed"), conclusion) => {
            let output = run.output.iter().flat_map(|output| [&output.title, &output.summary]);
            failed(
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
        state => failed(&status.context, state, [&status.description, &status.target_url]),
    }
}

fn failed<'a>(name: &str, how: &str, details: impl IntoIterator<Item = &'a Option<String>>) -> Ci {
    let details: String = details.into_iter().flatten().map(|detail| format!("\n  {}", detail.trim())).collect();
    Ci::Failed { summary: cut(&format!("- {name}: {how}{details}"), LONGEST_FAILURE) }
}
