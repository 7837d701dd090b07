//! Orchai's window. It hosts the engine and passes commands and events between it and the interface. No rule lives
//! here.

mod backend;
mod commands;
mod events;
mod preferences;
mod quitting;
mod system;
mod tray;
mod window;

use backend::Backend;
use orchai_core::process::platform;
use std::hash::{DefaultHasher, Hash, Hasher};
use tauri::{AppHandle, Context, Manager, RunEvent, Wry};
use tauri_plugin_window_state::StateFlags;
use tauri_specta::{Builder, ErrorHandlingMode};

/// Every command and event, from which the TypeScript bindings are generated.
pub fn ipc() -> Builder<Wry> {
    Builder::new()
        .commands(commands::all())
        .events(events::all())
        .error_handling(ErrorHandlingMode::Throw)
        .disable_serde_phases()
}

pub fn run(mut context: Context) -> tauri::Result<()> {
    name_instance_after_data_folder(&mut context);
    let ipc = ipc();
    let app = tauri::Builder::default()
        .plugin(tauri_plugin_single_instance::init(|app, arguments, _| window::launched_again(app, arguments)))
        .plugin(tauri_plugin_dialog::init())
        .plugin(window::stay_on_interface())
        .plugin(tauri_plugin_autostart::Builder::new().arg("--hidden").build())
        .plugin(
            tauri_plugin_window_state::Builder::new()
                .with_state_flags(StateFlags::SIZE | StateFlags::POSITION | StateFlags::MAXIMIZED)
                .build(),
        )
        .manage(Backend::new(|app, follower| drop(tokio::spawn(events::forward(app.clone(), follower)))))
        .manage(window::Wanted::default())
        .invoke_handler(ipc.invoke_handler())
        .setup(move |app| {
            ipc.mount_events(app);
            tauri::async_runtime::spawn(exit_on_signal(app.handle().clone()));
            tauri::async_runtime::spawn(start(app.handle().clone()));
            if !window::has_flag("--hidden") {
                window::open(app.handle())?;
            }
            tray::create(app.handle());
            Ok(())
        })
        .build(context)?;
    app.run(|app, event| match event {
        RunEvent::ExitRequested { code: None, api, .. } if quitting::stays_without_window(app) => api.prevent_exit(),
        RunEvent::Exit => tauri::async_runtime::block_on(app.state::<Backend>().stop()),
        #[cfg(target_os = "macos")]
        RunEvent::Reopen { .. } => window::bring_forward(app, None),
        _ => {}
    });
    Ok(())
}

/// The window explains a data folder that can't be opened, so it shows even after a start at login.
async fn start(app: AppHandle) {
    match backend::api(&app).await {
        Ok(api) => {
            if let Some(theme) = api.get_preferences().ok().and_then(|preferences| preferences.theme) {
                preferences::set_theme(&app, Some(theme));
            }
            // The icon is made on the main thread, which runs this only once it has finished setting up.
            let handle = app.clone();
            let _ = app.run_on_main_thread(move || drop(tauri::async_runtime::spawn(tray::keep_current(handle, api))));
        }
        Err(_) if window::has_flag("--hidden") => window::bring_forward(&app, None),
        Err(_) => {}
    }
}

/// There is one window per data folder, so that a demo can run beside the user's own.
fn name_instance_after_data_folder(context: &mut Context) {
    if let Some(folder) = std::env::var_os("ORCHAI_HOME").and_then(|folder| std::path::absolute(folder).ok()) {
        let mut hasher = DefaultHasher::new();
        folder.hash(&mut hasher);
        context.config_mut().identifier.push_str(&format!(".h{:x}", hasher.finish()));
    }
}

async fn exit_on_signal(app: AppHandle) {
    match platform::termination() {
        Ok(signalled) => {
            signalled.await;
            app.exit(0);
        }
        Err(cause) => tracing::warn!(%cause, "could not listen for signals"),
    }
}
