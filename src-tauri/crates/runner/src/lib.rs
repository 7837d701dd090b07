//! Does one job in one checkout, on this machine or on a worker. It knows nothing of the store or of trackers.

pub mod agents;
pub mod copied_files;
pub mod disk;
pub mod evidence;
pub mod git;
pub mod host;
pub mod image;
pub mod job;
pub mod lock;
pub mod process;
pub mod scratch;
pub mod worker;

use orchai_model::{error, message, model};

/// Some work has to outlive the engine, so it runs in a second copy of the program. Call this first in `main`: in such
/// a copy it does that work and never returns.
pub fn run_helper_if_asked() {
    process::run_helper_if_asked();
    git::run_helper_if_asked();
    evidence::run_helper_if_asked();
    worker::run_helper_if_asked();
}
