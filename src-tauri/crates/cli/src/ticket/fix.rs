//! `orchai ticket diff`, `export`, `undo` and `discard`.

use crate::exit::Exit;
use crate::session::Session;
use crate::{document, escape, output, worktree};
use orchai_core::message::{Message, msg};
use orchai_core::model::{
    Application, ApplicationState, Diff, Outcome, Ticket, UndoMethod, WorktreeId, fold, name_some,
};
use orchai_core::{Error, Result};
use std::path::Path;

#[derive(serde::Serialize)]
struct DiffWithPatch {
    #[serde(flatten)]
    diff: Diff,
    patch: String,
}

pub async fn diff(session: &Session, ticket: &Ticket, since: Option<String>) -> Result<Exit> {
    let id = worktree_of(ticket)?;
    // Read before the patch: if a round ends between the two, the commit that is named is refused.
    let result = session.api.get_ticket_result(&ticket.id)?;
    let patch = session.api.get_worktree_patch(id, since.clone()).await?;
    if session.options.json {
        output::json(&DiffWithPatch { diff: session.api.get_worktree_diff(id, since).await?, patch });
    } else if patch.is_empty() {
        output::progress("Nothing differs.");
    } else {
        document::deliver(session, "patch", &patch, None)?;
        // A patch that goes to a pipe keeps its bytes, so that it still applies.
        if let Some(found) = patch.chars().find(|c| escape::is_deceptive(*c) && !matches!(c, '\r' | '\u{feff}')) {
            output::progress(&format!("warning: the patch holds invisible or control characters, such as {found}."));
        }
        let fix = result.worktrees.iter().find(|it| it.id == *id).and_then(|it| it.fix_commit.as_ref());
        if let Some(fix) = fix.filter(|_| result.ticket.outcome == Some(Outcome::FixReady)) {
            let name = &ticket.artifact_id;
            output::progress(&format!(
                "To apply exactly this: orchai ticket apply {name} --to BRANCH --commit {fix:.12}"
            ));
        }
    }
    if !result.left_out.is_empty() {
        output::progress(&format!("Left out of the fix: {}.", name_some(&result.left_out)));
    }
    Ok(Exit::Done)
}

pub async fn export(session: &Session, ticket: &Ticket, file: Option<&Path>) -> Result<Exit> {
    document::deliver(session, "patch", &session.api.export_patch(worktree_of(ticket)?).await?, file)?;
    Ok(Exit::Done)
}

pub struct Undo {
    /// None means the branch of the latest application.
    pub branch: Option<String>,
    pub whole_batch: bool,
    pub dry_run: bool,
}

pub async fn undo(session: &Session, ticket: &Ticket, Undo { branch, whole_batch, dry_run }: Undo) -> Result<Exit> {
    let mut applied = session.api.list_applications(&ticket.id)?;
    applied.retain(|application| application.state != ApplicationState::Undone);
    let chosen = match branch.as_deref().map(str::trim) {
        None => applied.last(),
        Some(branch) => (applied.iter().rfind(|it| it.branch == branch))
            .or_else(|| applied.iter().rfind(|it| fold(&it.branch) == fold(branch))),
    };
    let chosen = chosen.ok_or_else(|| {
        let place = branch.as_deref().map_or_else(|| msg!("cli-any-branch"), Message::verbatim);
        let hint = match branches(&applied) {
            none if none.is_empty() => msg!("cli-nothing-to-undo"),
            some => msg!("cli-applied-on", branches = some),
        };
        Error::wrong_state(msg!("cli-fix-not-applied", ticket = ticket.artifact_id, place), hint)
    })?;
    // An undo that a crash interrupted can't be previewed. The undo itself finishes it, or says what is wrong.
    let method = session.api.preview_undo(&chosen.id, whole_batch).await;
    if dry_run {
        let method = method?;
        session.print(&serde_json::json!({ "method": method }), |_| describe_undo(method, &chosen.branch));
        return Ok(Exit::Done);
    }
    if let Some(method) = method.ok().filter(|method| *method != UndoMethod::Remove) {
        output::progress(&describe_undo(method, &chosen.branch));
    }
    if whole_batch {
        let undone = session.api.undo_batch(&chosen.id).await?;
        undone.iter().filter_map(|it| it.warning.as_ref()).for_each(|warning| output::progress(warning.english()));
        session.print(&undone, |undone| format!("Fixes removed from {}: {}.", chosen.branch, undone.len()));
        return Ok(Exit::Done);
    }
    let undone = session.api.undo_application(&chosen.id).await?;
    undone.warning.iter().for_each(|warning| output::progress(warning.english()));
    applied.retain(|application| application.id != undone.id);
    session.print(&undone, |undone| match branches(&applied) {
        none if none.is_empty() => format!("Took the fix off {}.", undone.branch),
        others => format!("Took the fix off {}. It is still on: {others}.", undone.branch),
    });
    Ok(Exit::Done)
}

fn describe_undo(method: UndoMethod, branch: &str) -> String {
    match method {
        UndoMethod::Remove => format!("{branch} goes back to where it was."),
        UndoMethod::RevertAfterCommits => format!("{branch} has later commits, so a new commit reverts the fix."),
        UndoMethod::RevertAfterPush => format!("The fix has been pushed, so a new commit on {branch} reverts it."),
    }
}

pub async fn discard(session: &Session, ticket: &Ticket, reason: Option<&str>) -> Result<Exit> {
    if let Some(reason) = reason {
        session.api.explain_discard(&ticket.id, reason)?;
    }
    let removed = worktree::remove(session, &ticket.id).await?;
    let discarded = session.api.discard_ticket(&ticket.id).await?;
    session.tell_tracker(&ticket.id).await?;
    session
        .print(&discarded, |it| format!("Closed ticket {}.\n{}", it.artifact_id, worktree::describe_removal(&removed)));
    Ok(Exit::Done)
}

fn branches(applications: &[Application]) -> String {
    applications.iter().map(|application| application.branch.as_str()).collect::<Vec<_>>().join(", ")
}

fn worktree_of(ticket: &Ticket) -> Result<&WorktreeId> {
    ticket.worktree_id.as_ref().ok_or_else(|| {
        let message = msg!("cli-no-fix", ticket = ticket.artifact_id);
        Error::wrong_state(message, msg!("cli-no-fix-hint", ticket = ticket.artifact_id))
    })
}
