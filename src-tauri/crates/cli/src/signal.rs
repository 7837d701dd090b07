//! Lets a command clean up when the user interrupts it.

use orchai_core::{Error, Result, process};
use tokio_util::sync::CancellationToken;

/// From here on, Ctrl-C and SIGTERM cancel the returned token instead of ending the process.
pub fn cancel_on_termination() -> Result<CancellationToken> {
    let signalled = process::platform::termination().map_err(Error::internal)?;
    let token = CancellationToken::new();
    let on_signal = token.clone();
    tokio::spawn(async move {
        signalled.await;
        on_signal.cancel();
    });
    Ok(token)
}
