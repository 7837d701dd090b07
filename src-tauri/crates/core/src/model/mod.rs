//! Plain data, shared by every module and by the front ends. Nothing here does I/O.

mod agent;
mod attempt;
mod doctor;
mod event;
mod evidence;
mod ids;
mod name;
mod notification;
mod project;
mod queue;
mod repository;
mod result;
mod review;
mod ticket;
mod timestamp;
mod tracking;
mod verdict;
mod workspace;

pub use agent::*;
pub use attempt::*;
pub use doctor::*;
pub use event::*;
pub use evidence::*;
pub use ids::*;
pub use name::*;
pub use notification::*;
pub use project::*;
pub use queue::*;
pub use repository::*;
pub use result::*;
pub use review::*;
pub use ticket::*;
pub use timestamp::*;
pub use tracking::*;
pub use verdict::*;
pub use workspace::*;
