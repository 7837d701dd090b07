//! Trackers: the sites that hold them, their fields, and which of their tickets are wanted.

mod filter;
mod site;
mod structure;
mod tracker;

pub use filter::*;
pub use site::*;
pub use structure::*;
pub use tracker::*;
