//! A project's settings as one TOML file, for teammates. It contains no secret and nothing of one machine.

mod file;
mod preview;
mod read;
mod write;

pub use read::{Import, ImportedTracker, read};
pub use write::write;

/// Whether a writable path means the same on a teammate's machine.
fn is_portable(path: &str) -> bool {
    !std::path::Path::new(path).has_root()
}
