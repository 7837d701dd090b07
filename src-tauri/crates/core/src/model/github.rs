//! Orchai's accounts on GitHub.

use super::Timestamp;
use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use specta::Type;
use std::path::PathBuf;
use strum::{Display, EnumString};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, Type, Display, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum GithubRole {
    Main,
    /// A second account that posts the reviewer agent's verdicts, since nobody may approve their own pull request.
    Reviewer,
}

/// It can be read from a front end, but never written back or printed.
#[derive(Clone, Deserialize, Type)]
pub struct GithubLogin {
    /// The site or its API. None is github.com.
    pub api_url: Option<String>,
    /// The token. With None, Orchai stores no token and asks `gh auth token` for one.
    #[specta(type = Option<String>)]
    pub token: Option<SecretString>,
    pub role: GithubRole,
    /// A PEM file of certificates to trust besides the system's.
    #[serde(default)]
    pub ca_file: Option<PathBuf>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct GithubAccount {
    /// Where the browser shows it.
    pub site_url: String,
    pub api_url: String,
    pub role: GithubRole,
    pub login: String,
    pub from_gh: bool,
    #[serde(default)]
    pub ca_file: Option<PathBuf>,
    /// When GitHub refused the stored token. It is not sent while this is set.
    pub rejected_at: Option<Timestamp>,
    pub updated_at: Timestamp,
}
