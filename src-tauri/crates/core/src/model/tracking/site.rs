//! A Tuleap site, and how Orchai logs in to it.

use crate::model::Timestamp;
use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use specta::Type;
use std::path::PathBuf;

/// A login as the user typed it. A front end can send it, but it is never sent back or printed.
#[derive(Clone, Deserialize, Type)]
pub struct TuleapLogin {
    /// Any address on the site.
    pub url: String,
    /// With a username the secret is a password; without, an access key.
    pub username: Option<String>,
    #[specta(type = String)]
    pub secret: SecretString,
    /// A PEM file of certificates to trust besides the system's.
    pub ca_file: Option<PathBuf>,
}

/// A tracker's address and a key to its site, as they were pasted. It is never written back or printed.
#[derive(Clone, Deserialize, Type)]
pub struct TrackerLogin {
    pub url: String,
    /// A Tuleap access key or a GitHub token. Blank uses the stored login.
    #[specta(type = String)]
    pub secret: SecretString,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct TuleapSite {
    pub url: String,
    /// None for an access key.
    pub username: Option<String>,
    pub ca_file: Option<PathBuf>,
    /// When the site refused the credential. Nothing is polled there while this is set.
    pub rejected_at: Option<Timestamp>,
    pub updated_at: Timestamp,
}

/// The account that the site recognises Orchai as.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct TuleapAccount {
    pub site_url: String,
    pub display_name: String,
    pub key_expires_at: Option<Timestamp>,
}

/// A Tuleap project or tracker, as a list to pick from shows it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct TuleapItem {
    pub id: u32,
    pub label: String,
}

/// Where the key that encrypts credentials is kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum KeyStore {
    Keyring,
    /// A file in the data folder that only its owner can read.
    File,
}
