//! Opens the window or brings it to the front, showing the ticket that a notification or a second launch names. A
//! closed window is destroyed, which frees its web view.

use crate::backend;
use orchai_core::model::{ProjectId, TicketId};
use orchai_core::{Error, Result};
use serde::Serialize;
use specta::Type;
use std::sync::{Mutex, Once};
use tauri::plugin::{self, TauriPlugin};
use tauri::{AppHandle, Manager, WebviewWindow, WebviewWindowBuilder, Wry};
use tauri_specta::Event;

pub const LABEL: &str = "main";

/// What to show when the interface next loads.
#[derive(Default)]
pub struct Wanted(Mutex<Option<Subject>>);

/// What the window should show: a ticket, or a project if there is no ticket.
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
    /// What `--ticket` or a notification asked for.
    open: Option<Subject>,
}

/// Returns what the window should show first. It waits for the engine, and fails if the data folder can't be opened.
#[tauri::command]
#[specta::specta]
pub async fn get_launch(app: AppHandle) -> Result<Launch> {
    static FIRST: Once = Once::new();
    backend::api(&app).await?;
    let mut arguments = Vec::new();
    FIRST.call_once(|| arguments.extend(std::env::args_os().map(|argument| argument.to_string_lossy().into_owned())));
    let wanted = app.state::<Wanted>().0.lock().ok().and_then(|mut wanted| wanted.take());
    Ok(Launch { open: wanted.or(asked_ticket(&app, arguments).await) })
}

pub fn has_flag(flag: &str) -> bool {
    std::env::args_os().any(|argument| argument == flag)
}

pub fn open(app: &AppHandle) -> tauri::Result<()> {
    app.config()
        .app
        .windows
        .iter()
        .try_for_each(|config| WebviewWindowBuilder::from_config(app, config)?.build().map(drop))
}

#[tauri::command]
#[specta::specta]
pub async fn close_window(window: WebviewWindow) -> Result<()> {
    window.close().map_err(Error::internal)
}

pub fn launched_again(app: &AppHandle, arguments: Vec<String>) {
    if arguments.iter().any(|argument| argument == "--hidden") {
        return;
    }
    let app = app.clone();
    tauri::async_runtime::spawn(async move { bring_forward(&app, asked_ticket(&app, arguments).await) });
}

/// Finds the ticket that `--ticket` names. Returns None if it has been deleted, so that the window still opens.
async fn asked_ticket(app: &AppHandle, arguments: Vec<String>) -> Option<Subject> {
    let id = TicketId(arguments.into_iter().skip_while(|argument| argument != "--ticket").nth(1)?);
    let ticket = backend::blocking(app, move |api| api.get_ticket(&id)).await.ok()?;
    Some(Subject { project_id: ticket.project_id, ticket_id: Some(ticket.id) })
}

pub fn bring_forward(app: &AppHandle, subject: Option<Subject>) {
    let app = app.clone();
    // On Windows, making a web view from an event handler's thread deadlocks.
    tauri::async_runtime::spawn_blocking(move || {
        if let Err(cause) = show(&app, subject) {
            tracing::warn!(%cause, "could not bring the window forward");
        }
    });
}

fn show(app: &AppHandle, subject: Option<Subject>) -> tauri::Result<()> {
    let Some(window) = app.get_webview_window(LABEL) else {
        if let Ok(mut wanted) = app.state::<Wanted>().0.lock() {
            *wanted = subject;
        }
        return open(app);
    };
    subject.map_or(Ok(()), |subject| OpenRequested(subject).emit(app))?;
    window.unminimize().and(window.show()).and(window.set_focus())
}

/// Stops the window from loading any other page, for example after a middle click or a drag on a link in a ticket.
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
