//! Applies the preferences that the desktop host is responsible for: the theme, and starting at login.

use crate::backend;
use orchai_core::message::msg;
use orchai_core::model::{Preferences, Theme};
use orchai_core::{Error, ErrorCode, Result};
use tauri::AppHandle;
use tauri_plugin_autostart::ManagerExt;

#[tauri::command]
#[specta::specta]
pub async fn update_preferences(app: AppHandle, preferences: Preferences) -> Result<()> {
    let theme = preferences.theme;
    backend::blocking(&app, move |api| api.update_preferences(&preferences)).await?;
    set_theme(&app, theme);
    Ok(())
}

pub fn set_theme(app: &AppHandle, theme: Option<Theme>) {
    app.set_theme(theme.map(|theme| match theme {
        Theme::Light => tauri::Theme::Light,
        Theme::Dark => tauri::Theme::Dark,
    }));
}

#[tauri::command]
#[specta::specta]
pub async fn get_start_at_login(app: AppHandle) -> Result<bool> {
    app.autolaunch().is_enabled().map_err(refused)
}

#[tauri::command]
#[specta::specta]
pub async fn set_start_at_login(app: AppHandle, on: bool) -> Result<()> {
    if on { app.autolaunch().enable() } else { app.autolaunch().disable() }.map_err(refused)
}

fn refused(cause: tauri_plugin_autostart::Error) -> Error {
    Error::new(ErrorCode::Io, msg!("autostart-failed", cause = cause.to_string()), msg!("autostart-failed-hint"))
        .with_cause(cause)
}
