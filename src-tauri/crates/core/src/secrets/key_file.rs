//! Stores the key in a file, on a machine with no keyring.

use crate::error::{Error, Result};
use crate::host::Host;
use crate::message::msg;
use secrecy::{ExposeSecret, SecretString};
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;

fn path(host: &Host) -> PathBuf {
    host.data_dir.join("secret.key")
}

pub fn read(host: &Host) -> Result<Option<SecretString>> {
    match std::fs::read_to_string(path(host)) {
        Ok(text) => Ok(Some(text.into())),
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(Error::io(msg!("action-read", name = path(host)), cause)),
    }
}

pub fn write(host: &Host, key: &SecretString) -> Result<()> {
    let write = || -> io::Result<()> {
        // A temporary file is created with mode 0600, so nobody else can ever read it.
        let mut file = tempfile::NamedTempFile::new_in(&host.data_dir)?;
        file.write_all(key.expose_secret().as_bytes())?;
        file.persist(path(host))?.sync_all()
    };
    write().map_err(|cause| Error::io(msg!("action-write", path = path(host)), cause))
}

pub fn delete(host: &Host) -> Result<()> {
    std::fs::remove_file(path(host)).map_err(|cause| Error::io(msg!("action-delete", path = path(host)), cause))
}
