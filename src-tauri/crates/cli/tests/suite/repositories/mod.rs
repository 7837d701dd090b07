//! Projects and worktrees, on real repositories.

mod bench;
mod kinds;
