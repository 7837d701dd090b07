//! Pure decisions. Nothing here does I/O, and nothing but the model is imported.

mod architect;
pub mod claim;
mod decide;
mod fix;
mod landing;
mod plan;
mod queue;
mod rows;

pub use architect::is_settled;
pub use decide::decide;
pub use landing::unposted;
pub use plan::plan_fault;
pub use queue::{Upcoming, holds};
pub use rows::{Decision, Parent, Rows, pending_reviews};
