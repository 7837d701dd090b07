//! `orchai worktree`

use crate::exit::Exit;
use crate::output;
use crate::session::Session;
use orchai_core::Result;
use orchai_core::model::{TicketId, Worktree, WorktreeState, WorktreeStatus};
use serde::Serialize;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the project's worktrees, with the disk space that each takes
    List,
    /// Remove a ticket's worktrees and their branches. Unsaved edits are kept under a ref
    Remove { ticket: String },
}

#[derive(Serialize)]
struct Listed {
    #[serde(flatten)]
    worktree: Worktree,
    #[serde(flatten)]
    state: WorktreeState,
}

pub async fn run(session: &Session, command: Command) -> Result<Exit> {
    match command {
        Command::List => {
            let project = session.project()?.id;
            let worktrees: Vec<_> = session.api.list_worktrees(&project)?.into_iter().filter(exists).collect();
            let ids: Vec<_> = worktrees.iter().map(|worktree| worktree.id.clone()).collect();
            let states = session.api.get_worktree_states(&ids).await?;
            let listed: Vec<_> =
                worktrees.into_iter().zip(states).map(|(worktree, state)| Listed { worktree, state }).collect();
            session.print(&listed, |listed| {
                let bytes = session.api.measure_kept_setups(&project).ok().filter(|bytes| *bytes >= 100_000.0);
                let setups = bytes.map(|bytes| format!("\nKept setups take {}.", bytesize::ByteSize(bytes as u64)));
                if listed.is_empty() {
                    return format!("There are no worktrees.{}", setups.unwrap_or_default());
                }
                output::table(["BRANCH", "STATUS", "SIZE", "PATH"], listed.iter().map(row))
                    + &setups.unwrap_or_default()
            });
        }
        Command::Remove { ticket } => {
            let removed = remove(session, &session.ticket(&ticket)?.id).await?;
            session.print(&removed, |removed| {
                if removed.is_empty() { "The ticket has no worktree.".to_owned() } else { describe_removal(removed) }
            });
        }
    }
    Ok(Exit::Done)
}

pub async fn remove(session: &Session, ticket_id: &TicketId) -> Result<Vec<Worktree>> {
    let mut removed = Vec::new();
    for worktree in session.api.get_ticket_result(ticket_id)?.worktrees.into_iter().filter(exists) {
        removed.push(session.api.delete_worktree(&worktree.id).await?);
    }
    Ok(removed)
}

pub fn describe_removal(removed: &[Worktree]) -> String {
    let line = |worktree: &Worktree| {
        let kept =
            worktree.kept_ref.as_ref().map(|kept| format!(" Its work is kept under {kept}.")).unwrap_or_default();
        let folder = worktree.path.with_added_extension("kept");
        let files = folder.exists().then(|| format!(" Files that no commit could take are in {}.", folder.display()));
        format!("Removed {} and its worktree.{kept}{}", worktree.branch_name, files.unwrap_or_default())
    };
    removed.iter().map(line).collect::<Vec<_>>().join("\n")
}

fn exists(worktree: &Worktree) -> bool {
    worktree.status != WorktreeStatus::Deleted
}

fn row(Listed { worktree, state }: &Listed) -> [String; 4] {
    let remark = if state.missing {
        ", folder missing"
    } else if state.has_edits {
        ", edited"
    } else {
        ""
    };
    [
        worktree.branch_name.to_string(),
        format!("{}{remark}", worktree.status),
        bytesize::ByteSize(state.disk_bytes as u64).to_string(),
        worktree.path.display().to_string(),
    ]
}
