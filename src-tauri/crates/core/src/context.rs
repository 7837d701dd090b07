//! The context that every module gets: the database and the host machine.

use crate::host::Host;
use crate::store::Store;
use std::sync::Arc;

#[derive(Clone)]
pub struct Context {
    pub store: Store,
    pub host: Arc<Host>,
}
