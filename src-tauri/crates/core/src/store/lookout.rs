//! Watches the database for other processes' writes, and lightens this process once nobody writes.

use super::{Db, first};
use crate::error::Error;
use crate::process::platform;
use std::sync::{Mutex, PoisonError, Weak};
use std::time::Duration;
use tokio::sync::watch;

/// How soon another process's change is seen. This process's own are seen at once.
const LOOK_EVERY: Duration = Duration::from_millis(250);
/// Waking up is most of what an idle engine costs.
const LOOK_AT_REST_EVERY: Duration = Duration::from_millis(500);
const LOOKS_BEFORE_REST: u32 = 20;

/// Wakes the followers of `writes` when another process has written, or may have. It ends with the store.
pub fn run(connection: &Weak<Mutex<Db>>, writes: &watch::Sender<Option<Error>>) {
    let (mut seen, mut quiet_looks) = ((None, 0), 0u32);
    loop {
        std::thread::sleep(if quiet_looks < LOOKS_BEFORE_REST { LOOK_EVERY } else { LOOK_AT_REST_EVERY });
        let Some(connection) = connection.upgrade() else { return };
        let db = connection.lock().unwrap_or_else(PoisonError::into_inner);
        let theirs = first(&db, "PRAGMA data_version", (), |row| row.get::<_, i64>(0)).unwrap_or_default();
        if theirs != seen.0 || theirs.is_none() {
            writes.send_modify(|_| {});
        }
        let now = (theirs, db.total_changes());
        quiet_looks = if now == seen { quiet_looks.saturating_add(1) } else { 0 };
        seen = now;
        if quiet_looks == LOOKS_BEFORE_REST {
            db.release_memory().unwrap_or_else(|error| tracing::debug!(%error, "could not empty the page cache"));
            drop(db);
            platform::return_freed_memory();
        }
    }
}
