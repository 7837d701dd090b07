//! One repository, which is both a tracker and a forge.

mod checks;
mod issues;

use super::wire::{Access, RepositorySettings};
use crate::error::Result;
use crate::message::msg;
use crate::model::Choice;
use crate::services::http::{Client, encoded};
use crate::services::{ForgeDetails, TrackerDetails, repository};
use std::fmt::Display;

pub struct Repo {
    pub client: Client,
    pub settings: RepositorySettings,
    pub tracker: TrackerDetails,
    pub forge: ForgeDetails,
}

impl Repo {
    /// Opens a repository. `name` may be an old name of it.
    pub async fn open(client: Client, name: &str) -> Result<Self> {
        let (tracker, forge, settings) = repository::read(&client, name).await?;
        Ok(Self { client, settings, tracker, forge })
    }

    /// Also false when GitHub refuses to say, as it does to an account that can't push.
    pub async fn has_write_access(&self, user: &Choice) -> Result<bool> {
        if user.label.ends_with("[bot]") {
            return Ok(false);
        }
        if user.id == self.forge.account.id {
            return Ok(self.forge.can_push);
        }
        let path = self.path(format!("collaborators/{}/permission", encoded(&user.label)));
        let access: Option<Access> = self.client.get_if_allowed(&msg!("action-read-collaborators"), &path).await?;
        Ok(access.is_some_and(|access| matches!(&*access.permission, "admin" | "maintain" | "write")))
    }

    pub fn owner(&self) -> &str {
        self.forge.name.split('/').next().unwrap_or_default()
    }

    pub fn path(&self, route: impl Display) -> String {
        format!("/repos/{}/{route}", self.forge.name)
    }
}
