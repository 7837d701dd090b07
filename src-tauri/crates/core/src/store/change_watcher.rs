//! Watches the database for other processes' writes, and frees this process's caches once nobody writes.

use super::migrations::require_known_schema;
use super::{Db, first};
use crate::error::{Error, ErrorCode};
use crate::process::platform;
use std::sync::{Mutex, PoisonError, Weak};
use std::time::Duration;
use tokio::sync::watch;

/// How soon another process's change is seen. This process's own are seen at once.
const CHECK_INTERVAL: Duration = Duration::from_millis(250);
/// The longer interval that is used when idle. Waking up is the main cost of an idle engine.
const IDLE_CHECK_INTERVAL: Duration = Duration::from_millis(500);
const CHECKS_BEFORE_IDLE: u32 = 20;

/// Wakes the followers of `writes` when another process has written, or may have. It ends with the store.
pub fn run(connection: &Weak<Mutex<Db>>, writes: &watch::Sender<Option<Error>>) {
    let (mut seen, mut quiet_checks) = ((None, 0), 0u32);
    loop {
        std::thread::sleep(if quiet_checks < CHECKS_BEFORE_IDLE { CHECK_INTERVAL } else { IDLE_CHECK_INTERVAL });
        let Some(connection) = connection.upgrade() else { return };
        let db = connection.lock().unwrap_or_else(PoisonError::into_inner);
        let theirs = first(&db, "PRAGMA data_version", (), |row| row.get::<_, i64>(0)).unwrap_or_default();
        if theirs != seen.0 || theirs.is_none() {
            let outdated = require_known_schema(&db).err().filter(|error| error.code == ErrorCode::DatabaseTooNew);
            writes.send_modify(|failure| *failure = outdated.or(failure.take()));
        }
        let now = (theirs, db.total_changes());
        quiet_checks = if now == seen { quiet_checks.saturating_add(1) } else { 0 };
        seen = now;
        if quiet_checks == CHECKS_BEFORE_IDLE {
            db.flush_prepared_statement_cache();
            db.release_memory().unwrap_or_else(|error| tracing::debug!(?error, "could not empty the page cache"));
            drop(db);
            platform::return_freed_memory();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{CHECK_INTERVAL, CHECKS_BEFORE_IDLE};
    use crate::store::Store;
    use std::time::Duration;
    use tokio::time::{sleep, timeout};

    #[tokio::test]
    async fn a_store_at_rest_wakes_for_the_write_of_another_and_for_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let open = || Store::open(&folder.path().join("orchai.db")).unwrap();
        let (resting, other) = (open(), open());
        let mut writes = resting.writes();
        writes.changed().await.unwrap();

        sleep(CHECK_INTERVAL * (CHECKS_BEFORE_IDLE + 5)).await;
        assert!(!writes.has_changed().unwrap());

        other.write(|db| Ok(db.execute_batch("CREATE TABLE written (value)")?)).unwrap();
        timeout(Duration::from_secs(60), writes.changed()).await.expect("the write was not seen").unwrap();
    }
}
