//! A connection: one of Orchai's accounts on a site.

use super::{ServiceId, Timestamp};
use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use specta::Type;
use std::path::PathBuf;
use strum::{Display, EnumString};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, Type, Display, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum AccountRole {
    Main,
    /// A second account that posts the reviewer agent's verdicts, since nobody may approve their own pull request.
    Reviewer,
}

/// A login as the user typed it. A front end can send it, but it is never sent back or printed.
#[derive(Clone, Deserialize, Type)]
pub struct ServiceLogin {
    pub service: ServiceId,
    /// Any address on the site, or its API. None is the service's own site.
    pub url: Option<String>,
    pub username: Option<String>,
    /// With None, Orchai stores no secret and asks `gh auth token` for one.
    #[specta(type = Option<String>)]
    pub secret: Option<SecretString>,
    pub role: AccountRole,
    /// A PEM file of certificates to trust besides the system's.
    pub ca_file: Option<PathBuf>,
}

/// A tracker's address and a token for its site, as they were pasted. It is never sent back or printed.
#[derive(Clone, Deserialize, Type)]
pub struct TrackerLogin {
    pub url: String,
    /// Blank uses the stored login.
    #[specta(type = String)]
    pub secret: SecretString,
    /// Needed only if the address doesn't show which service runs there.
    #[serde(default)]
    pub service: Option<ServiceId>,
    #[serde(default)]
    pub username: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Connection {
    pub service: ServiceId,
    /// Where the browser shows the site. It may have a path.
    pub site_url: String,
    pub api_url: String,
    pub role: AccountRole,
    /// The account, as the site names it. Empty for a Tuleap key that release 0.1.0 stored, until it is tested.
    pub login: String,
    pub username: Option<String>,
    pub from_gh: bool,
    pub ca_file: Option<PathBuf>,
    /// When the site refused the stored secret. It is not sent while this is set.
    pub rejected_at: Option<Timestamp>,
    pub updated_at: Timestamp,
}

/// A connection that the site has just accepted.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct Connected {
    #[serde(flatten)]
    pub connection: Connection,
    pub display_name: String,
    pub key_expires_at: Option<Timestamp>,
}

/// Where the key that encrypts credentials is kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum KeyStore {
    Keyring,
    /// A file in the data folder that only its owner can read.
    File,
}
