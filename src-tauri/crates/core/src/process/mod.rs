//! The only place that starts processes.

pub mod tool;

/// Does the helper's job and exits, if this process was started as one.
pub fn run_helper_if_asked() {}
