//! Commands for following events and reading notifications.

use super::Api;
use crate::error::Result;
use crate::follower::Follower;
use crate::lock::{Lock, RoleLock};
use crate::model::{Notification, NotificationId, ProjectId};
use crate::store::notifications;

impl Api {
    pub fn follow(&self) -> Result<Follower> {
        Follower::new(&self.cx.store)
    }

    /// Tells other processes that a window is open. Until the result is dropped, they leave desktop notifications to
    /// this process.
    pub fn announce_window(&self) -> Result<Option<Lock>> {
        RoleLock::Window.share(&self.cx.host)
    }

    pub fn is_window_open(&self) -> Result<bool> {
        RoleLock::Window.is_held(&self.cx.host)
    }

    pub fn list_notifications(&self, project_id: Option<&ProjectId>, unread_only: bool) -> Result<Vec<Notification>> {
        self.cx.store.read(|db| notifications::list(db, project_id, unread_only))
    }

    pub fn mark_notification_read(&self, id: &NotificationId) -> Result<()> {
        self.cx.store.write(|db| notifications::set_read(db, id, true))
    }

    pub fn mark_notification_unread(&self, id: &NotificationId) -> Result<()> {
        self.cx.store.write(|db| notifications::set_read(db, id, false))
    }

    pub fn mark_all_read(&self, project_id: Option<&ProjectId>) -> Result<()> {
        self.cx.store.write(|db| notifications::mark_all_read(db, project_id))
    }
}
