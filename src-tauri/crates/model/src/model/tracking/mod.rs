//! Data about trackers: their fields, and which of their tickets are wanted.

mod change;
mod condition;
mod cursor;
mod filter;

mod reference;
mod structure;
mod sync;
mod team;
mod tracker;

pub use change::*;
pub use condition::*;
pub use cursor::*;
pub use filter::*;
pub use reference::*;
pub use structure::*;
pub use sync::*;
pub use team::*;
pub use tracker::*;
