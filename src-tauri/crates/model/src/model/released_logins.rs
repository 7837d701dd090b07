//! The types of the commands by which release 0.1.0 logged in to Tuleap and GitHub. Those commands still work.

use super::{AccountRole, Connection, ServiceLogin, Timestamp};
use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use specta::Type;
use std::path::PathBuf;

#[derive(Clone, Deserialize, Type)]
pub struct TuleapLogin {
    pub url: String,
    /// With a username the secret is a password; without, an access key.
    pub username: Option<String>,
    #[specta(type = String)]
    pub secret: SecretString,
    pub ca_file: Option<PathBuf>,
}

#[derive(Clone, Deserialize, Type)]
pub struct GithubLogin {
    pub api_url: Option<String>,
    #[specta(type = Option<String>)]
    pub token: Option<SecretString>,
    pub role: AccountRole,
    #[serde(default)]
    pub ca_file: Option<PathBuf>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct TuleapSite {
    pub url: String,
    pub username: Option<String>,
    pub ca_file: Option<PathBuf>,
    pub rejected_at: Option<Timestamp>,
    pub updated_at: Timestamp,
}

impl From<TuleapLogin> for ServiceLogin {
    fn from(TuleapLogin { url, username, secret, ca_file }: TuleapLogin) -> Self {
        let role = AccountRole::Main;
        Self { service: "tuleap".into(), url: Some(url), username, secret: Some(secret), role, ca_file }
    }
}

impl From<GithubLogin> for ServiceLogin {
    fn from(GithubLogin { api_url, token, role, ca_file }: GithubLogin) -> Self {
        Self { service: "github".into(), url: api_url, username: None, secret: token, role, ca_file }
    }
}

impl From<Connection> for TuleapSite {
    fn from(Connection { site_url, username, ca_file, rejected_at, updated_at, .. }: Connection) -> Self {
        Self { url: site_url, username, ca_file, rejected_at, updated_at }
    }
}
