//! Trackers: the sites that hold them, their fields, and which of their tickets are wanted.

mod change;
mod condition;
mod cursor;
mod filter;
mod live;
mod site;
mod structure;
mod team;
mod tracker;

pub use change::*;
pub use condition::*;
pub use cursor::*;
pub use filter::*;
pub use live::*;
pub use site::*;
pub use structure::*;
pub use team::*;
pub use tracker::*;
