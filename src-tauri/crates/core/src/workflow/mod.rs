//! Pure decisions. Nothing here does I/O, and nothing but the model is imported.

mod fix;
mod flags;
mod load_failure;
mod proof;
mod queue;

pub use fix::{Decision, Rows, decide, pending_reviews};
pub use flags::flags;
pub use proof::{Judgement, Observations, judge, tests_to_try};
pub use queue::holds;
