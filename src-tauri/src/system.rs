//! Commands that the desktop answers: file dialogs, the browser and the file manager.

use crate::backend;
use orchai_core::message::msg;
use orchai_core::model::WorktreeId;
use orchai_core::{Error, ErrorCode, Result, disk};
use std::path::PathBuf;
use tauri::{AppHandle, Manager};
use tauri::{Url, WebviewWindow, Wry};
use tauri_plugin_dialog::{DialogExt, FileDialogBuilder, FilePath};

/// None when the user cancels.
#[tauri::command]
#[specta::specta]
pub async fn pick_folder(window: WebviewWindow, title: String) -> Result<Option<PathBuf>> {
    pick(&window, title, FileDialogBuilder::blocking_pick_folder).await
}

/// None when the user cancels.
#[tauri::command]
#[specta::specta]
pub async fn pick_file(window: WebviewWindow, title: String) -> Result<Option<PathBuf>> {
    pick(&window, title, FileDialogBuilder::blocking_pick_file).await
}

/// Writes the text where the user says, and returns that path. None when the user cancels.
#[tauri::command]
#[specta::specta]
pub async fn save_file(window: WebviewWindow, title: String, name: String, text: String) -> Result<Option<PathBuf>> {
    let picked = pick(&window, title, |dialog| dialog.set_file_name(name).blocking_save_file()).await?;
    if let Some(path) = picked.clone() {
        tokio::task::spawn_blocking(move || disk::write_atomically(&path, text.as_bytes())).await??;
    }
    Ok(picked)
}

async fn pick(
    window: &WebviewWindow,
    title: String,
    show: impl FnOnce(FileDialogBuilder<Wry>) -> Option<FilePath> + Send + 'static,
) -> Result<Option<PathBuf>> {
    let home = window.path().home_dir().map_err(Error::internal)?;
    let dialog = window.dialog().file().set_parent(window).set_title(title).set_directory(home);
    let picked = tokio::task::spawn_blocking(move || show(dialog)).await?;
    picked.map(|path| path.into_path().map_err(Error::internal)).transpose()
}

/// Links come from tickets, so only web and mail addresses are opened: others can start programs.
#[tauri::command]
#[specta::specta]
pub async fn open_link(url: String) -> Result<()> {
    let safe = Url::parse(&url).ok().filter(|url| ["http", "https", "mailto"].contains(&url.scheme()));
    let safe = safe.ok_or_else(|| Error::invalid(msg!("link-refused", url), msg!("link-refused-hint")))?;
    tauri_plugin_opener::open_url(safe, None::<&str>).map_err(|cause| not_opened(&url, &cause))
}

#[tauri::command]
#[specta::specta]
pub async fn open_worktree_folder(app: AppHandle, worktree_id: WorktreeId) -> Result<()> {
    backend::blocking(&app, move |api| {
        let path = api.get_worktree_folder(&worktree_id)?;
        tauri_plugin_opener::open_path(&path, None::<&str>).map_err(|cause| not_opened(&path.to_string_lossy(), &cause))
    })
    .await
}

fn not_opened(what: &str, cause: &tauri_plugin_opener::Error) -> Error {
    Error::new(ErrorCode::Io, msg!("cant-open", what, cause = cause.to_string()), msg!("cant-open-hint"))
}
