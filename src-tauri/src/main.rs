#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

use std::process::ExitCode;

fn main() -> ExitCode {
    orchai_core::run_helper_if_asked();
    match orchai_desktop::run(tauri::generate_context!()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(cause) => {
            eprintln!("Orchai could not open its window: {cause}. The `orchai` command works without one.");
            ExitCode::FAILURE
        }
    }
}
