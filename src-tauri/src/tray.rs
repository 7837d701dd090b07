//! The tray icon: how many tickets need the user, and the queue's pause.

use crate::{commands, quitting, window};
use orchai_core::message::{Language, msg};
use orchai_core::model::{Pause, TicketStatus};
use orchai_core::{Api, Error, Result};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;
use tauri::AppHandle;
use tauri::async_runtime::spawn;
use tauri::menu::{MenuBuilder, MenuEvent};
use tauri::tray::TrayIconBuilder;

const ID: &str = "orchai";
/// How long to wait before updating the tray, because changes come in bursts.
const DEBOUNCE: Duration = Duration::from_millis(500);

#[derive(PartialEq)]
struct Shown {
    waiting: u32,
    is_paused: bool,
    language: Language,
}

/// Call it on the main thread. A desktop that has no tray is not a failure.
pub fn create(app: &AppHandle) {
    let mut tray = TrayIconBuilder::with_id(ID).on_menu_event(chosen);
    if let Some(icon) = app.default_window_icon() {
        tray = tray.icon(icon.clone());
    }
    // On Linux its library is loaded only now, with a panic if that is not installed.
    if !catch_unwind(AssertUnwindSafe(|| tray.build(app))).is_ok_and(|built| built.is_ok()) {
        tracing::warn!("there is no tray icon");
    }
}

fn chosen(app: &AppHandle, event: MenuEvent) {
    match event.id.0.as_str() {
        "pause" => drop(spawn(commands::pause_queue(app.clone()))),
        "resume" => drop(spawn(commands::resume_queue(app.clone()))),
        "quit" => drop(spawn(quitting::quit(app.clone()))),
        _ => window::bring_forward(app, None),
    }
}

pub async fn keep_current(app: AppHandle, api: Api) {
    let mut shown = None;
    loop {
        if let Err(error) = follow(&app, &api, &mut shown).await {
            tracing::warn!(?error, "could not update the tray icon");
            tokio::time::sleep(Duration::from_secs(60)).await;
        }
    }
}

async fn follow(app: &AppHandle, api: &Api, shown: &mut Option<Shown>) -> Result<()> {
    let mut follower = api.follow()?;
    loop {
        let now = read(api)?;
        if shown.as_ref() != Some(&now) {
            show(app, shown.insert(now)).map_err(Error::internal)?;
        }
        follower.changed().await?;
        tokio::time::sleep(DEBOUNCE).await;
    }
}

fn read(api: &Api) -> Result<Shown> {
    let needs_user = [TicketStatus::Done, TicketStatus::NeedsInput, TicketStatus::Error];
    let counts = api.count_unsettled_tickets()?;
    Ok(Shown {
        waiting: counts.iter().filter(|count| needs_user.contains(&count.status)).map(|count| count.count).sum(),
        is_paused: api.get_queue_status()?.pauses.iter().any(Pause::needs_resuming),
        language: api.get_language()?,
    })
}

fn show(app: &AppHandle, &Shown { waiting, is_paused, ref language }: &Shown) -> tauri::Result<()> {
    let Some(tray) = app.tray_by_id(ID) else { return Ok(()) };
    let summary = msg!("tray-waiting", count = waiting).translate(language);
    let (action, label) = if is_paused { ("resume", msg!("tray-resume")) } else { ("pause", msg!("tray-pause")) };
    let menu = MenuBuilder::new(app)
        .text("count", &summary)
        .separator()
        .text("open", msg!("open-orchai").translate(language))
        .text(action, label.translate(language))
        .text("quit", msg!("quit-orchai").translate(language));
    tray.set_menu(Some(menu.build()?))?;
    // Windows shows no title, and Linux no tooltip.
    tray.set_title(Some(if waiting == 0 { String::new() } else { waiting.to_string() }))?;
    tray.set_tooltip(Some(summary))
}
