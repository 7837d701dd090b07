//! Handles closing and quitting. Orchai keeps working when its window is closed, until the user chooses to quit.

use crate::{backend, window};
use orchai_core::message::{Language, msg};
use orchai_core::{Result, notifier};
use std::sync::Once;
use tauri::{AppHandle, Manager};
use tauri_plugin_dialog::{DialogExt, MessageDialogButtons, MessageDialogKind};

/// Asks first if a ticket is being worked on.
#[tauri::command]
#[specta::specta]
pub async fn quit(app: AppHandle) -> Result<()> {
    let busy = backend::blocking(&app, |api| {
        let queue = api.get_queue_status()?;
        Ok((!queue.running.is_empty() || queue.unlisted_running > 0, api.get_language()?))
    });
    let Ok((true, language)) = busy.await else {
        app.exit(0);
        return Ok(());
    };
    let warning = msg!("quit-warning");
    let mut dialog = (app.dialog().message(warning.translate(&language)))
        .title(msg!("quit-question").translate(&language))
        .kind(MessageDialogKind::Warning)
        .buttons(MessageDialogButtons::OkCancelCustom(
            msg!("quit-orchai").translate(&language),
            msg!("quit-cancel").translate(&language),
        ));
    if let Some(window) = app.get_webview_window(window::LABEL) {
        dialog = dialog.parent(&window);
    }
    dialog.show(move |agreed| {
        if agreed {
            app.exit(0);
        }
    });
    Ok(())
}

/// Whether Orchai keeps running now that its window has closed. The first time, it tells the user.
pub fn stays_without_window(app: &AppHandle) -> bool {
    static TOLD: Once = Once::new();
    let Some(api) = backend::running(app).filter(|_| !window::has_flag("--quit-on-close")) else { return false };
    TOLD.call_once(|| {
        let (app, language) = (app.clone(), api.get_language().unwrap_or_else(|_| Language::english()));
        let message = msg!("still-running-detail");
        notifier::desktop::show(&language, &msg!("still-running"), &message, move || window::bring_forward(&app, None));
    });
    true
}
