//! Pure decisions. Nothing here does I/O, and nothing but the model is imported.

mod architect;
pub mod claim;
mod decide;
mod fix;
mod flags;
mod landing;
mod load_failure;
mod plan;
mod proof;
mod queue;
mod rows;

pub use architect::is_settled;
pub use decide::decide;
pub use flags::{flags, is_test};
pub use landing::unposted;
pub use plan::plan_fault;
pub use proof::{Judgement, Observations, judge, tests_to_try};
pub use queue::{Upcoming, holds};
pub use rows::{Decision, Parent, Rows, pending_reviews};
