//! Stores credentials encrypted: AES-GCM ciphertext in SQLite, with a key that is never in the database.
//!
//! A key is created only when there is none, or when the recorded one is known to be gone. A locked or unreachable
//! keyring is an error, because a new key would make every stored credential unreadable.

mod key_file;
mod keyring;
mod pattern;

pub use pattern::{HIDDEN, TOKEN, hide_tokens};

use crate::context::Context;
use crate::error::{Error, ErrorCode, Result};
use crate::lock::Lock;
use crate::message::msg;
use crate::model::KeyStore;
use crate::store::settings;
use aes_gcm::Aes256Gcm;
use aes_gcm::aead::{Aead, Generate, KeyInit, Nonce, Payload};
use base64::prelude::{BASE64_STANDARD, Engine};
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};

type Key = aes_gcm::aead::Key<Aes256Gcm>;

const RECORD: &str = "secret_key";

#[derive(Clone, Serialize, Deserialize)]
struct KeyRecord {
    store: KeyStore,
    /// Names the keyring's entry, so that two data folders never share or overwrite one.
    id: String,
}

/// Encrypts `secret`. It decrypts only for the same `owner`, so an edited row can't send it to another site.
pub async fn seal(cx: &Context, owner: &str, secret: &SecretString) -> Result<String> {
    let key = key_for_sealing(cx).await?;
    let nonce = Nonce::<Aes256Gcm>::generate();
    let payload = Payload { msg: secret.expose_secret().as_bytes(), aad: owner.as_bytes() };
    let ciphertext = Aes256Gcm::new(&key).encrypt(&nonce, payload).map_err(Error::internal)?;
    Ok(BASE64_STANDARD.encode([nonce.as_slice(), &ciphertext].concat()))
}

pub async fn unseal(cx: &Context, owner: &str, sealed: &str) -> Result<SecretString> {
    let record = recorded(cx)?.ok_or_else(key_lost)?;
    let key = load(cx, &record).await?.ok_or_else(key_lost)?;
    decrypt(&key, owner, sealed).ok_or_else(|| {
        Error::new(
            ErrorCode::KeyUnavailable,
            msg!("credential-cant-decrypt", owner),
            msg!("credential-cant-decrypt-hint"),
        )
    })
}

/// Returns where the key is, or where it will be stored. It doesn't create a key.
pub async fn status(cx: &Context) -> Result<KeyStore> {
    match recorded(cx)? {
        Some(record) => load(cx, &record).await?.map(|_| record.store).ok_or_else(key_lost),
        None if wants_file(cx)? || !keyring::exists().await => Ok(KeyStore::File),
        None => Ok(KeyStore::Keyring),
    }
}

/// Drops the key, once nothing is encrypted with it.
pub async fn forget_key(cx: &Context) -> Result<()> {
    let Some(record) = recorded(cx)? else { return Ok(()) };
    cx.store.write(|db| settings::set(db, RECORD, &None::<KeyRecord>))?;
    let deleted = match record.store {
        KeyStore::Keyring => keyring::delete(&record.id).await,
        KeyStore::File => key_file::delete(&cx.host),
    };
    if let Err(error) = deleted {
        tracing::warn!(?error, "an unused key stays behind");
    }
    Ok(())
}

fn decrypt(key: &Key, owner: &str, sealed: &str) -> Option<SecretString> {
    let bytes = BASE64_STANDARD.decode(sealed).ok()?;
    let (nonce, msg) = bytes.split_at_checked(size_of::<Nonce<Aes256Gcm>>())?;
    let clear = Aes256Gcm::new(key).decrypt(nonce.try_into().ok()?, Payload { msg, aad: owner.as_bytes() }).ok()?;
    Some(String::from_utf8(clear).ok()?.into())
}

fn recorded(cx: &Context) -> Result<Option<KeyRecord>> {
    Ok(cx.store.read(|db| settings::get::<Option<KeyRecord>>(db, RECORD))?.flatten())
}

/// Loads the key. Returns None if it is permanently lost.
async fn load(cx: &Context, record: &KeyRecord) -> Result<Option<Key>> {
    let text = match record.store {
        KeyStore::Keyring => keyring::read(&record.id).await?,
        KeyStore::File => key_file::read(&cx.host)?,
    };
    let decode =
        |text: SecretString| Key::try_from(BASE64_STANDARD.decode(text.expose_secret().trim()).ok()?.as_slice()).ok();
    Ok(text.and_then(decode))
}

async fn key_for_sealing(cx: &Context) -> Result<Key> {
    let _only_maker = Lock::exclusive(&cx.host, "secret-key").await?;
    if let Some(record) = recorded(cx)?
        && let Some(key) = load(cx, &record).await?
    {
        return Ok(key);
    }
    let (id, key) = (uuid::Uuid::new_v4().to_string(), Key::generate());
    let text = SecretString::from(BASE64_STANDARD.encode(key));
    let store = if !wants_file(cx)? && keyring::write(&id, &text).await? {
        KeyStore::Keyring
    } else {
        key_file::write(&cx.host, &text)?;
        KeyStore::File
    };
    cx.store.write(|db| settings::set(db, RECORD, &KeyRecord { store, id }))?;
    Ok(key)
}

fn wants_file(cx: &Context) -> Result<bool> {
    match cx.host.var("ORCHAI_KEY_STORE").filter(|value| !value.is_empty()) {
        None => Ok(false),
        Some(value) if value.eq_ignore_ascii_case("file") => Ok(true),
        Some(value) => Err(Error::invalid(
            msg!("key-store-invalid", value = value.to_string_lossy()),
            msg!("key-store-invalid-hint"),
        )),
    }
}

fn key_lost() -> Error {
    Error::new(ErrorCode::KeyUnavailable, msg!("key-missing"), msg!("key-missing-hint"))
}
