//! The desktop: its language, its notifications, and starting a program on it.

use super::detach;
use crate::host::Host;
use crate::message::Language;
use notify_rust::{Notification, NotificationResponse};
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

/// Notifications go through a server on the session bus, which reads their body as markup.
const FREEDESKTOP: bool = cfg!(not(any(target_os = "macos", windows)));

/// Each is a program and its arguments, and the first that is installed is used.
pub const EDITORS: &[&[&str]] = &[&["code"], &["cursor"], &["zed"], &["codium"], &["idea"], &["subl"], &["kate"]];
pub const TERMINALS: &[&[&str]] = if cfg!(windows) {
    &[&["wt", "-d", "."], &["conhost"]]
} else if cfg!(target_os = "macos") {
    &[&["open", "-a", "Terminal", "."]]
} else {
    &[
        &["xdg-terminal-exec"],
        &["x-terminal-emulator"],
        &["gnome-terminal"],
        &["konsole"],
        &["xfce4-terminal"],
        &["xterm"],
    ]
};

/// The first of the user's languages that Orchai speaks.
pub fn language() -> Language {
    sys_locale::get_locales().find_map(|locale| Language::for_locale(&locale)).unwrap_or_else(Language::english)
}

/// Shows a notification, and blocks until it is clicked or closed.
pub fn notify(title: &str, body: &str, action: &str, on_click: impl FnOnce()) -> Result<(), String> {
    let escaped = body.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let mut notification = Notification::new();
    notification.appname("Orchai").summary(title).body(if FREEDESKTOP { &escaped } else { body });
    let shown = notification.action("default", action).show();
    let respond = |response: &NotificationResponse| {
        if !matches!(response, NotificationResponse::Closed(_)) {
            on_click();
        }
    };
    shown.and_then(|shown| shown.wait_for_response(respond)).map_err(|cause| cause.to_string())
}

/// Returns the name of the program that shows notifications. This call blocks.
#[cfg(not(any(target_os = "macos", windows)))]
pub fn notification_server() -> Result<String, String> {
    notify_rust::get_server_information().map(|server| server.name).map_err(|cause| cause.to_string())
}

#[cfg(any(target_os = "macos", windows))]
pub fn notification_server() -> Result<String, String> {
    Ok("the system".to_owned())
}

/// Starts a program that outlives this one.
pub fn launch(host: &Host, program: &Path, args: &[&str], folder: &Path) -> io::Result<()> {
    let mut command = Command::new(program);
    command.args(args).env_clear().envs(&host.env).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    detach(command.current_dir(folder));
    let mut child = command.spawn()?;
    std::thread::spawn(move || child.wait());
    Ok(())
}
