//! Trackers: the sites that hold them, their fields, and which of their tickets are wanted.

mod condition;
mod cursor;
mod filter;
mod site;
mod structure;
mod tracker;

pub use condition::*;
pub use cursor::*;
pub use filter::*;
pub use site::*;
pub use structure::*;
pub use tracker::*;
