//! Shows desktop notifications.

use crate::host::Host;
use crate::message::{Language, Message, msg};
use crate::model::Notification;
use crate::process::platform;

use std::sync::Arc;

/// Shows a notification, and returns at once. A failure is ignored, because the notification centre lists it too.
pub fn show(language: &Language, title: &Message, message: &Message, on_click: impl FnOnce() + Send + 'static) {
    let [title, message, action] = [title, message, &msg!("open-orchai")]
        .map(|text| super::brief(&text.translate(language), super::LONGEST_MESSAGE));
    // Waiting for the click blocks until the notification is closed.
    std::thread::spawn(move || {
        if let Err(cause) = platform::notify(&title, &message, &action, on_click) {
            tracing::warn!(%cause, "could not show a notification");
        }
    });
}

/// For a process that has no window: a click starts the one installed beside it.
pub fn show_without_window(host: Arc<Host>, language: &Language, notification: &Notification) {
    let ticket_id = notification.ticket_id.clone();
    show(language, &notification.title, &notification.message, move || {
        let window = host.helper.with_file_name("orchai-desktop").with_extension(std::env::consts::EXE_EXTENSION);
        let args: Vec<_> = ticket_id.iter().flat_map(|id| ["--ticket", &id.0]).collect();
        if let Err(cause) = platform::launch(&host, &window, &args, &host.data_dir) {
            tracing::warn!(%cause, "could not open the window");
        }
    });
}
