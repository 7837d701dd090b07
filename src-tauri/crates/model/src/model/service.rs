//! The services that Orchai can log in to, as the front ends need to know them.

use crate::message::{HintKeys, Message, MessageKeys};
use serde::{Deserialize, Serialize};
use specta::Type;

/// A service's name in commands and in stored data, such as `gitlab`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, Type)]
#[serde(transparent)]
pub struct ServiceId(pub String);

impl From<&str> for ServiceId {
    fn from(id: &str) -> Self {
        Self(id.to_owned())
    }
}

impl PartialEq<&str> for ServiceId {
    fn eq(&self, id: &&str) -> bool {
        self.0 == *id
    }
}

/// What a service is, how to log in to it, and what it can't do. Every service is a tracker.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct ServiceInfo {
    pub id: ServiceId,
    pub name: String,
    /// The site that is used when the login names none.
    pub default_site: Option<String>,
    pub username: UsernameField,
    /// Says where to make a token, and which rights it needs.
    #[serde(flatten, with = "HintKeys")]
    #[specta(type = HintKeys)]
    pub token_hint: Message,
    /// Whether the token can be borrowed from the `gh` program.
    pub works_with_gh: bool,
    /// What is written before a ticket's id to refer to it, such as `art #`.
    pub reference_prefix: String,
    pub trusts: DefaultTrust,
    /// None if the service hosts no code.
    pub forge: Option<ForgeFeatures>,
    pub limits: Vec<ServiceLimit>,
}

/// What a login has besides its secret.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum UsernameField {
    None,
    /// With a login, the secret is a password.
    LoginForPassword,
    /// Some editions of the service need the account's email address.
    Email,
}

/// Whose tickets start by themselves when a tracker names no trusted reporter.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum DefaultTrust {
    Everyone,
    /// In a public repository, people with write access, and anyone whose issue had to be labelled to match.
    Writers,
    /// The organisation's own people, and not its customers or integrations.
    Members,
    /// Tickets have no reporter, so none can be named as trusted.
    NoReporters,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct ForgeFeatures {
    /// People can approve a pull request.
    pub approvals: bool,
    /// A review can have a verdict and comments on lines. Elsewhere Orchai posts it as one comment.
    pub reviews: bool,
    pub sub_issues: bool,
}

/// Something that Orchai does on other services, and can't do on this one.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct ServiceLimit {
    #[serde(flatten, with = "MessageKeys")]
    #[specta(type = MessageKeys)]
    pub message: Message,
}

impl ServiceInfo {
    /// A tracker that takes a token alone. A service changes the fields in which it differs.
    pub fn new(id: &str, name: &str, token_hint: Message, limits: Vec<Message>) -> Self {
        Self {
            id: id.into(),
            name: name.to_owned(),
            default_site: None,
            username: UsernameField::None,
            token_hint,
            works_with_gh: false,
            reference_prefix: String::new(),
            trusts: DefaultTrust::Members,
            forge: None,
            limits: limits.into_iter().map(|message| ServiceLimit { message }).collect(),
        }
    }

    /// Whether a second account can post the reviewer agent's verdicts as real reviews.
    pub fn takes_reviewer_account(&self) -> bool {
        self.forge.is_some_and(|forge| forge.reviews)
    }
}
