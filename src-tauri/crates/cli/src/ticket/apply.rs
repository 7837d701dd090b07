//! `orchai ticket apply`

use crate::display::describe_run;
use crate::exit::Exit;
use crate::session::Session;
use crate::{output, worktree};
use orchai_core::model::{ApplyRequest, BranchResult, RunResult, Ticket};
use orchai_core::{Error, ErrorCode, Result};
use serde::Serialize;

#[derive(clap::Args)]
pub struct Arguments {
    ticket: String,
    /// The branch that gets the fix, as one commit; repeatable
    #[arg(long = "to", value_name = "BRANCH", required = true)]
    branches: Vec<String>,
    /// Make the branch, at the commit that the fix started from
    #[arg(long)]
    create: bool,
    /// The commit message [default: from the project's template]
    #[arg(long, short)]
    message: Option<String>,
    /// The fix's commit, as you reviewed it. Nothing is applied if the fix has changed since
    #[arg(long, value_name = "ID")]
    commit: Option<String>,
    /// Run the project's checks on each branch with the fix first, and leave it alone if they fail
    #[arg(long)]
    check: bool,
    /// Go ahead although the worktree has edits that are not part of the fix
    #[arg(long)]
    without_edits: bool,
    /// Then remove the ticket's worktrees and their branches
    #[arg(long)]
    remove_worktree: bool,
}

#[derive(Serialize)]
struct Applied {
    /// Its `error` is that of the first branch that refused the fix.
    #[serde(flatten)]
    ticket: Ticket,
    branches: Vec<BranchResult>,
}

pub async fn run(session: &Session, arguments: Arguments) -> Result<Exit> {
    let Arguments { ticket, branches: names, create, message, commit, check, without_edits, remove_worktree } =
        arguments;
    let ticket = session.ticket(&ticket)?;
    let mut branches = Vec::new();
    let several = names.len() > 1;
    for branch in names {
        let fix = session.api.get_fix_for_branch(&ticket.chosen_attempt_id, &branch)?;
        if several {
            output::progress(&format!("== {branch}"));
        }
        if check {
            output::progress(&format!("Running the checks on {branch} with the fix…"));
        }
        let request = ApplyRequest { branch, create, message: message.clone(), commit: commit.clone(), without_edits };
        for result in session.api.apply_fix_to_branches(&fix.id, vec![request], check).await? {
            explain(&ticket, &result);
            if several {
                let fate = if result.application.is_some() { "has the fix" } else { "did not get the fix" };
                output::progress(&format!("{} {fate}.", result.branch));
            }
            branches.push(result);
        }
    }
    session.tell_tracker(&ticket.id).await?;
    session.api.compare_fixes_with_base(Some(&ticket.project_id)).await?;
    let error: Option<Error> = branches.iter().find_map(|branch| branch.error.clone());
    let closing = match error {
        Some(_) if several => {
            let refused = branches.iter().filter(|it| it.error.is_some()).map(|it| it.branch.as_str());
            format!("Not applied to {}.", refused.collect::<Vec<_>>().join(", "))
        }
        Some(_) => String::new(),
        None if remove_worktree => worktree::describe_removal(&worktree::remove(session, &ticket.id).await?),
        None => format!(
            "Take it back with `orchai ticket undo {0}`, or remove the worktree with `orchai worktree remove {0}`.",
            ticket.artifact_id
        ),
    };
    let exit = if error.is_some() { Exit::Failed } else { Exit::Done };
    session.print(&Applied { ticket: Ticket { error, ..session.api.get_ticket(&ticket.id)? }, branches }, |applied| {
        let applications = applied.branches.iter().filter_map(|branch| branch.application.as_ref());
        applications
            .map(|application| format!("Applied to {} as {:.10}.\n", application.branch, application.new_commit))
            .chain([closing])
            .collect()
    });
    Ok(exit)
}

fn explain(ticket: &Ticket, BranchResult { branch, application, checks, error }: &BranchResult) {
    checks.iter().for_each(|run| output::progress(&describe_run(run, run.result != RunResult::Passed)));
    if let Some(warning) = application.as_ref().and_then(|application| application.warning.as_ref()) {
        output::progress(&format!("warning: {warning}"));
    }
    let Some(error) = error else { return };
    output::error(error);
    if error.code == ErrorCode::Conflict {
        output::progress(&format!(
            "  orchai ticket resolve {} --to {} [--by-hand] --wait",
            ticket.artifact_id,
            shell_words::quote(branch)
        ));
    }
}
