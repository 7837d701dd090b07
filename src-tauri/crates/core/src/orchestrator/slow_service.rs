//! Tells the dispatcher when a ticket has been waiting for its tracker or forge for a while, so that a service that
//! hangs or is rate-limited doesn't keep other tickets from the slot.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use tokio::sync::Notify;

/// When a read of a ticket before a step counts as slow. Such a read is cheap to start again.
pub const SLOW_READ: Duration = Duration::from_secs(3);
/// When the requests of a step count as slow. They may be pushing a lot of data.
pub const SLOW_STEP: Duration = Duration::from_secs(30);

tokio::task_local! {
    static SIGNAL: Signal;
}

/// Shared by the dispatcher and one driver.
#[derive(Clone)]
pub struct Signal {
    is_slow: Arc<AtomicBool>,
    wake_dispatcher: Arc<Notify>,
}

impl Signal {
    pub fn new(wake_dispatcher: Arc<Notify>) -> Self {
        Self { is_slow: Arc::default(), wake_dispatcher }
    }

    pub fn is_slow(&self) -> bool {
        self.is_slow.load(Ordering::Relaxed)
    }

    /// Runs a driver, whose calls to [`watch`] then report here.
    pub async fn attach<T>(self, driver: impl Future<Output = T>) -> T {
        SIGNAL.scope(self, driver).await
    }
}

/// Runs requests that are safe to abandon, and signals while they have taken longer than `slow_after`.
pub async fn watch<T>(slow_after: Duration, requests: impl Future<Output = T>) -> T {
    let mut requests = Box::pin(requests);
    if let Ok(answer) = tokio::time::timeout(slow_after, &mut requests).await {
        return answer;
    }
    set_slow(true);
    let answer = requests.await;
    set_slow(false);
    answer
}

fn set_slow(is_slow: bool) {
    // Outside a driver there is no slot to give up.
    let _ = SIGNAL.try_with(|signal| {
        signal.is_slow.store(is_slow, Ordering::Relaxed);
        signal.wake_dispatcher.notify_one();
    });
}
