//! The operating system's keyring. It belongs to the process as a whole, and so does the state here.

use crate::error::{Error, ErrorCode, Result};
use crate::message::msg;
use crate::process::platform::connect_to_keyring;
use keyring_core::{Entry, Error as KeyringError};
use secrecy::{ExposeSecret, SecretString};
use std::collections::BTreeMap;
use std::time::Duration;
use tokio::sync::Mutex;

const SERVICE: &str = "orchai";
/// A locked keyring blocks on its prompt. This leaves a person the time to type their password.
const PROMPT_WAIT: Duration = Duration::from_secs(45);

type Keys = BTreeMap<String, SecretString>;

/// Keys read so far, so that polling continues if the keyring locks with the screen. Holding the lock for the length of
/// a call also keeps prompts from piling up.
static KNOWN: Mutex<Keys> = Mutex::const_new(BTreeMap::new());

pub async fn exists() -> bool {
    call(|_| Ok(connect_to_keyring().is_ok())).await.unwrap_or(true)
}

pub async fn read(id: &str) -> Result<Option<SecretString>> {
    let id = id.to_owned();
    call(move |known| {
        if let Some(key) = known.get(&id) {
            return Ok(Some(key.clone()));
        }
        match entry(&id)?.get_password() {
            Ok(key) => Ok(Some(known.entry(id).or_insert(key.into()).clone())),
            Err(KeyringError::NoEntry) => Ok(None),
            Err(cause) => Err(cause),
        }
    })
    .await
}

/// Stores a key in the keyring. Returns false if the machine has no keyring.
pub async fn write(id: &str, key: &SecretString) -> Result<bool> {
    let (id, key) = (id.to_owned(), key.clone());
    call(move |_| match entry(&id).and_then(|entry| entry.set_password(key.expose_secret())) {
        Ok(()) => Ok(true),
        Err(cause) if is_absent(&cause) => Ok(false),
        Err(cause) => Err(cause),
    })
    .await
}

pub async fn delete(id: &str) -> Result<()> {
    let id = id.to_owned();
    call(move |known| {
        known.remove(&id);
        entry(&id)?.delete_credential()
    })
    .await
}

/// Connects again each time: the keyring may start after Orchai does, or be restarted.
fn entry(id: &str) -> keyring_core::Result<Entry> {
    connect_to_keyring().map_err(|_| KeyringError::NoDefaultStore)?.build(SERVICE, id, None)
}

async fn call<T: Send + 'static>(
    work: impl FnOnce(&mut Keys) -> keyring_core::Result<T> + Send + 'static,
) -> Result<T> {
    let answer = async {
        let mut known = KNOWN.lock().await;
        tokio::task::spawn_blocking(move || work(&mut known)).await
    };
    tokio::time::timeout(PROMPT_WAIT, answer).await.map_err(|_| locked())??.map_err(|cause| match cause {
        KeyringError::NoStorageAccess(_) if !is_absent(&cause) => locked().with_cause(cause),
        _ => {
            let message = msg!("keyring-unusable", cause = cause.to_string());
            let error = Error::new(ErrorCode::KeyUnavailable, message, msg!("keyring-unusable-hint"));
            match cause {
                KeyringError::PlatformFailure(cause) | KeyringError::NoStorageAccess(cause) => error.with_cause(cause),
                // Some of the other errors contain the bytes of the key.
                _ => error,
            }
        }
    })
}

/// Whether the error means that there is no keyring. A Secret Service without a keyring fails like a locked one. The
/// only difference is a type that is private to the crate, so its name is checked.
fn is_absent(cause: &KeyringError) -> bool {
    matches!(cause, KeyringError::NoDefaultStore)
        || matches!(cause, KeyringError::NoStorageAccess(inner) if format!("{inner:?}") == "NoResult")
}

fn locked() -> Error {
    Error::new(ErrorCode::KeyringLocked, msg!("keyring-locked"), msg!("keyring-locked-hint"))
}
