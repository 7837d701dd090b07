//! The engine's events, passed on to the interface under their own names.

use crate::backend;
use crate::window::{self, Subject};
use orchai_core::follower::Follower;
use orchai_core::message::Language;
use orchai_core::model::{self, Event, Notification};
use orchai_core::notifier;
use serde::Serialize;
use specta::Type;
use std::time::Duration;
use tauri::AppHandle;
use tauri_specta::{Event as _, Events, collect_events};

const RETRY_AFTER: Duration = Duration::from_secs(1);

/// The engine knows nothing of Tauri, so each of its payloads gets a wrapper that does.
macro_rules! events {
    ($($payload:ident as $wrapper:ident = $name:literal,)*) => {
        $(
            #[derive(Clone, Serialize, Type)]
            #[serde(transparent)]
            struct $wrapper(model::$payload);

            impl tauri_specta::Event for $wrapper {
                const NAME: &'static str = $name;
            }
        )*

        pub fn all() -> Events {
            collect_events![$($wrapper,)* window::OpenRequested]
        }

        fn emit(app: &AppHandle, event: Event) -> tauri::Result<()> {
            match event {
                $(Event::$payload(payload) => $wrapper(payload).emit(app),)*
            }
        }
    };
}

events! {
    NewTicketsDetected as NewTicketsDetectedEvent = "new-tickets-detected",
    TicketProcessingStarted as TicketProcessingStartedEvent = "ticket-processing-started",
    TicketProcessingProgress as TicketProcessingProgressEvent = "ticket-processing-progress",
    TicketProcessingDone as TicketProcessingDoneEvent = "ticket-processing-done",
    TicketProcessingError as TicketProcessingErrorEvent = "ticket-processing-error",
    NewNotification as NewNotificationEvent = "new-notification",
    Changed as ChangedEvent = "changed",
}

pub async fn forward(app: AppHandle, mut follower: Follower) {
    loop {
        match follower.next().await {
            Ok(events) => events.into_iter().for_each(|event| pass_on(&app, event)),
            Err(error) => {
                tracing::warn!(?error, "could not read events");
                tokio::time::sleep(RETRY_AFTER).await;
            }
        }
    }
}

fn pass_on(app: &AppHandle, event: Event) {
    if let Event::NewNotification(model::NewNotification { notification, alert: true }) = &event {
        alert(app.clone(), notification);
    }
    if let Err(cause) = emit(app, event) {
        tracing::warn!(%cause, "could not pass an event to the window");
    }
}

fn alert(app: AppHandle, notification: &Notification) {
    let Notification { id, project_id, ticket_id, .. } = notification.clone();
    let language = backend::running(&app).and_then(|api| api.get_language().ok()).unwrap_or_else(Language::english);
    notifier::desktop::show(&language, &notification.title, &notification.message, move || {
        window::bring_forward(&app, Some(Subject { project_id, ticket_id }));
        tauri::async_runtime::spawn(crate::commands::mark_notification_read(app, id));
    });
}
