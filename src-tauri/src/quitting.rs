//! Closing the window leaves Orchai at work, and quitting is a choice of its own.

use crate::{backend, window};
use orchai_core::model::Language;
use orchai_core::wording::say;
use orchai_core::{Result, notifier};
use std::sync::Once;
use tauri::{AppHandle, Manager};
use tauri_plugin_dialog::{DialogExt, MessageDialogButtons, MessageDialogKind};

/// Asks first if a ticket is being worked on.
#[tauri::command]
#[specta::specta]
pub async fn quit(app: AppHandle) -> Result<()> {
    let busy = backend::blocking(&app, |api| Ok((!api.get_queue_status()?.running.is_empty(), api.get_language()?)));
    let Ok((true, language)) = busy.await else {
        app.exit(0);
        return Ok(());
    };
    let warning =
        "Agents are at work. Quitting stops them. Their work is kept, and goes on when you start Orchai again.";
    let mut dialog = (app.dialog().message(say(language, warning)))
        .title(say(language, "Quit Orchai?"))
        .kind(MessageDialogKind::Warning)
        .buttons(MessageDialogButtons::OkCancelCustom(say(language, "Quit Orchai"), say(language, "Keep working")));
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

/// Whether Orchai goes on now that its window has closed. The first time, it says so.
pub fn stays_without_window(app: &AppHandle) -> bool {
    static TOLD: Once = Once::new();
    let Some(api) = backend::running(app).filter(|_| !window::has_flag("--quit-on-close")) else { return false };
    TOLD.call_once(|| {
        let (app, language) = (app.clone(), api.get_language().unwrap_or(Language::En));
        let message = "It keeps watching your trackers. Launch it again to get the window back.";
        notifier::desktop::show(language, "Orchai is still running", message, move || {
            window::bring_forward(&app, None)
        });
    });
    true
}
