//! Commands on the database's backups. They take the host, since a damaged database can't be opened.

use super::Api;
use crate::error::{Error, Result};
use crate::host::Host;
use crate::lock::RoleLock;
use crate::message::msg;
use crate::model::{Backup, BackupKind, Restored};
use crate::store::backups;
use std::path::Path;

impl Api {
    /// Lists the backups, newest first.
    pub fn list_backups(host: &Host) -> Vec<Backup> {
        backups::list(&host.data_dir)
    }

    pub fn create_backup(&self) -> Result<Backup> {
        backups::make(&self.cx.host.data_dir, BackupKind::Manual)
    }

    /// Replaces the database with `file`, or else with the newest valid backup.
    pub fn restore_backup(host: &Host, file: Option<&Path>) -> Result<Restored> {
        let Some(_locks) = RoleLock::Engine.try_take(host)?.zip(RoleLock::Window.try_take(host)?) else {
            return Err(Error::wrong_state(msg!("database-in-use"), msg!("database-in-use-hint")));
        };
        backups::restore(&host.data_dir, file)
    }
}
