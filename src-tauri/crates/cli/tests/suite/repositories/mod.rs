//! Projects and worktrees, on real repositories.

mod applying;
mod bases;
pub mod bench;
mod busy;
mod cloning;
mod conflicts;
mod crashes;
mod diffs;
mod exclusions;
mod folders;
mod kinds;
mod projects;
mod removal;
mod snapshots;
mod suggestions;
mod undoing;
mod untrusted;
