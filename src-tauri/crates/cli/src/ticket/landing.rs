//! `orchai ticket apply-all`, `resolution` and `unpushed`.

use crate::display::describe_run;
use crate::exit::Exit;
use crate::output;
use crate::session::Session;
use orchai_core::Result;
use orchai_core::model::{BatchFix, BatchRequest, Resolution, ResolvedRegion, RunResult, Ticket, UnpushedFix};

#[derive(clap::Args)]
pub struct ApplyAll {
    /// In the order in which to apply their fixes
    #[arg(required = true, value_name = "TICKET", value_delimiter = ',')]
    tickets: Vec<String>,
    /// The branch that gets the fixes, as one commit each
    #[arg(long = "to", value_name = "BRANCH")]
    branch: String,
    /// Don't run the project's checks on the branch with all the fixes first
    #[arg(long)]
    no_check: bool,
}

pub async fn apply_all(session: &Session, ApplyAll { tickets, branch, no_check }: ApplyAll) -> Result<Exit> {
    let api = &session.api;
    let tickets = tickets.iter().map(|name| session.ticket(name)).collect::<Result<Vec<_>>>()?;
    let fix_of = |ticket: &Ticket| {
        let worktree = api.get_fix_for_branch(&ticket.chosen_attempt_id, &branch)?;
        Ok(BatchFix { commit: worktree.fix_commit.map(|commit| commit.to_string()), worktree_id: worktree.id })
    };
    let request = BatchRequest { fixes: tickets.iter().map(fix_of).collect::<Result<_>>()?, branch: branch.clone() };
    // The parser requires one ticket at least.
    let project = api.get_project(&tickets[0].project_id)?;
    let check = !no_check && project.settings.commands.check.is_some();
    output::progress(if check {
        "Running the checks with all the fixes…"
    } else {
        "The fixes are not checked together."
    });
    let result = api.apply_batch(&request, check).await?;
    result.checks.iter().for_each(|run| output::progress(&describe_run(run, run.result != RunResult::Passed)));
    result.error.iter().for_each(output::error);
    for warning in result.applications.iter().filter_map(|application| application.warning.as_ref()) {
        output::progress(&format!("warning: {warning}"));
    }
    for ticket in &tickets {
        session.tell_tracker(&ticket.id).await?;
    }
    api.compare_fixes_with_base(Some(&project.id)).await?;
    session.print(&result, |result| {
        let lines = tickets.iter().zip(&result.applications).map(|(ticket, application)| {
            format!("Applied {} to {} as {:.10}.\n", ticket.artifact_id, application.branch, application.new_commit)
        });
        let undo = format!("Take them all back with `orchai ticket undo {} --batch`.", tickets[0].artifact_id);
        lines.chain(result.error.is_none().then_some(undo)).collect()
    });
    Ok(if result.error.is_some() { Exit::Failed } else { Exit::Done })
}

pub async fn resolution(session: &Session, ticket: &Ticket) -> Result<Exit> {
    session.print(&session.api.get_resolution(&ticket.chosen_attempt_id).await?, |resolution| match resolution {
        Some(resolution) => describe_resolution(resolution),
        None => format!("The fix of ticket {} resolves no conflict.", ticket.artifact_id),
    });
    Ok(Exit::Done)
}

fn describe_resolution(Resolution { branch, reason, files }: &Resolution) -> String {
    let side = |title: &str, lines: &str, is_dropped: bool| {
        let warning = if is_dropped { "    warning: the result drops this change" } else { "" };
        format!("{title}:{warning}\n{}", lines.lines().map(|line| format!("    {line}\n")).collect::<String>())
    };
    let mut text = reason.as_ref().map(|reason| format!("{}\n", reason.trim())).unwrap_or_default();
    for file in files {
        for ResolvedRegion { line, on_branch, in_fix, result, drops_branch, drops_fix } in &file.regions {
            text += &format!("\n== {}:{line}\n", file.path);
            text += &side(&format!("On {branch}"), on_branch, *drops_branch);
            text += &side("In the fix", in_fix, *drops_fix);
            text += &side("Result", result, false);
        }
    }
    text
}

pub async fn unpushed(session: &Session) -> Result<Exit> {
    session.print(&session.api.list_unpushed_fixes(&session.project()?.id).await?, |fixes| {
        let row = |UnpushedFix { ticket, application }: &UnpushedFix| {
            let (branch, applied_at) = (application.branch.to_string(), output::local_time(application.applied_at));
            [ticket.artifact_id.clone(), branch, applied_at, output::title(&ticket.title)]
        };
        match fixes.as_slice() {
            [] => "No applied fix is waiting to be pushed.".to_owned(),
            fixes => output::table(["TICKET", "BRANCH", "APPLIED", "TITLE"], fixes.iter().map(row)),
        }
    });
    Ok(Exit::Done)
}
