//! Lets one run renew a login that has expired, while the others wait.
//!
//! A refresh token works once, and most CLIs take no lock before they use it. Runs that start together after a long
//! pause would each use it.

use super::clis::Cli;
use super::health;
use crate::error::Result;
use crate::host::Host;
use crate::lock::Lock;
use crate::model::Timestamp;
use chrono::TimeDelta;
use std::path::Path;
use std::time::Duration;

/// The CLIs renew a login this long before it expires.
const MARGIN: TimeDelta = TimeDelta::minutes(5);
const TIMEOUT: Duration = Duration::from_secs(60);
const TICK: Duration = Duration::from_millis(100);

/// Returns a lock if this run must renew the login. Keep the lock until the model first answers.
pub async fn take_turn(host: &Host, cli: &Cli, program: &Path) -> Result<Option<Lock>> {
    let is_due = || (cli.login_expiry)(host).is_some_and(|expiry| expiry - Timestamp::now().0 < MARGIN);
    for _ in 0..TIMEOUT.as_millis() / TICK.as_millis() {
        if !is_due() {
            break;
        }
        if let Some(lock) = Lock::if_free(host, &format!("login-{}", cli.program))? {
            // Claude Code renews its login even for this question, and outside the sandbox it uses the same lock as in
            // a terminal.
            if cli.state.iter().any(|state| state.login_lock.is_some()) {
                health::ask(host, program, cli.login_status).await?;
            }
            return Ok(is_due().then_some(lock));
        }
        tokio::time::sleep(TICK).await;
    }
    Ok(None)
}
