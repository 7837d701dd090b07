//! `orchai notification`

use crate::exit::Exit;
use crate::output;
use crate::session::Session;
use orchai_core::Result;
use orchai_core::model::NotificationId;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List notifications, newest first
    List {
        #[arg(long)]
        unread: bool,
    },
    /// Mark one notification as read, or all of them
    Read {
        /// As `notification list --json` gives it
        id: Option<NotificationId>,
    },
    /// Mark a notification as unread again
    Unread {
        /// As `notification list --json` gives it
        id: NotificationId,
    },
}

pub fn run(session: &Session, command: Command) -> Result<Exit> {
    let project = session.project_if_clear()?;
    let unread_only = match command {
        Command::List { unread } => unread,
        Command::Read { id: Some(id) } => session.api.mark_notification_read(&id).map(|()| true)?,
        Command::Unread { id } => session.api.mark_notification_unread(&id).map(|()| true)?,
        Command::Read { id: None } => session.api.mark_all_read(project.as_ref()).map(|()| true)?,
    };
    session.print(&session.api.list_notifications(project.as_ref(), unread_only)?, |notifications| {
        if notifications.is_empty() {
            return if unread_only { "Nothing is unread." } else { "There are no notifications." }.to_owned();
        }
        let lines = notifications.iter().map(|notification| {
            let mark = if notification.read { ' ' } else { '*' };
            format!(
                "{mark} {}  {}\n    {}\n",
                output::local_time(notification.created_at),
                notification.title,
                notification.message
            )
        });
        lines.collect()
    });
    Ok(Exit::Done)
}
