//! Trackers: the sites that hold them, their fields, and which of their tickets are wanted.

mod change;
mod condition;
mod live;
mod team;
mod cursor;
mod filter;
mod site;
mod structure;
mod tracker;

pub use change::*;
pub use condition::*;
pub use live::*;
pub use team::*;
pub use cursor::*;
pub use filter::*;
pub use site::*;
pub use structure::*;
pub use tracker::*;
