//! Which keyring each operating system has.

#[cfg(target_os = "macos")]
use apple_native_keyring_store::keychain::Store;
use keyring_core::CredentialStore;
use std::sync::Arc;
#[cfg(windows)]
use windows_native_keyring_store::Store;
#[cfg(all(unix, not(target_os = "macos")))]
use zbus_secret_service_keyring_store::Store;

/// Connects to the system's keyring. It may block.
pub fn connect_to_keyring() -> keyring_core::Result<Arc<CredentialStore>> {
    Ok(Store::new()?)
}
