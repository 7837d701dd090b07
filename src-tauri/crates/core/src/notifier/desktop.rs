//! Notifications of the operating system's.

use crate::host::Host;
use crate::model::Notification;
use crate::process::platform;
use std::sync::Arc;

/// Returns at once. A desktop that can't show it is no failure: the notification centre has it all the same.
pub fn show(notification: &Notification, on_click: impl FnOnce() + Send + 'static) {
    let Notification { title, message, .. } = notification.clone();
    // Waiting for the click blocks until the notification is closed.
    std::thread::spawn(move || {
        if let Err(cause) = platform::notify(&title, &message, on_click) {
            tracing::warn!(%cause, "could not show a notification");
        }
    });
}

/// For a process that has no window: a click starts the one installed beside it.
pub fn show_without_window(host: Arc<Host>, notification: &Notification) {
    let ticket_id = notification.ticket_id.clone();
    show(notification, move || {
        let window = host.helper.with_file_name("orchai-desktop").with_extension(std::env::consts::EXE_EXTENSION);
        let args: Vec<_> = ticket_id.iter().flat_map(|id| ["--ticket", &id.0]).collect();
        if let Err(cause) = platform::launch(&host, &window, &args) {
            tracing::warn!(%cause, "could not open the window");
        }
    });
}
