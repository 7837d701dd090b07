//! Bringing the window forward, on the ticket that a notification or a second launch names.

use crate::backend;
use orchai_core::Result;
use orchai_core::model::{ProjectId, TicketId};
use serde::Serialize;
use specta::Type;
use tauri::plugin::{self, TauriPlugin};
use tauri::{AppHandle, Manager, Wry};
use tauri_specta::Event;

/// A ticket, or failing one a project.
#[derive(Clone, Serialize, Type)]
pub struct Subject {
    pub project_id: ProjectId,
    pub ticket_id: Option<TicketId>,
}

#[derive(Clone, Serialize, Type, Event)]
#[serde(transparent)]
pub struct OpenRequested(Subject);

#[derive(Serialize, Type)]
pub struct Launch {
    /// What `--ticket` asked for.
    open: Option<Subject>,
}

/// Waits for the engine, and fails if the data folder can't be opened.
#[tauri::command]
#[specta::specta]
pub async fn get_launch(app: AppHandle) -> Result<Launch> {
    backend::api(&app).await?;
    let arguments = std::env::args_os().map(|argument| argument.to_string_lossy().into_owned()).collect();
    Ok(Launch { open: asked_ticket(&app, arguments).await })
}

pub fn launched_again(app: &AppHandle, arguments: Vec<String>) {
    let app = app.clone();
    tauri::async_runtime::spawn(async move { bring_forward(&app, asked_ticket(&app, arguments).await) });
}

/// A ticket that has been deleted since is no reason not to show the window.
async fn asked_ticket(app: &AppHandle, arguments: Vec<String>) -> Option<Subject> {
    let id = TicketId(arguments.into_iter().skip_while(|argument| argument != "--ticket").nth(1)?);
    let ticket = backend::blocking(app, move |api| api.get_ticket(&id)).await.ok()?;
    Some(Subject { project_id: ticket.project_id, ticket_id: Some(ticket.id) })
}

pub fn bring_forward(app: &AppHandle, subject: Option<Subject>) {
    let Some(window) = app.get_webview_window("main") else { return };
    let opened = subject.map_or(Ok(()), |subject| OpenRequested(subject).emit(app));
    if let Err(cause) = opened.and(window.unminimize()).and(window.show()).and(window.set_focus()) {
        tracing::warn!(%cause, "could not bring the window forward");
    }
}

/// Whatever is done to a link in a ticket, such as a middle click or a drag, no other page loads in the window.
pub fn stay_on_interface() -> TauriPlugin<Wry> {
    plugin::Builder::new("stay-on-interface")
        .on_navigation(|webview, url| {
            let served = webview.config().build.dev_url.as_ref().filter(|_| tauri::is_dev());
            url.scheme() == "tauri"
                || url.host_str() == Some("tauri.localhost")
                || url.as_str() == "about:blank"
                || served.is_some_and(|served| served.origin() == url.origin())
        })
        .build()
}
