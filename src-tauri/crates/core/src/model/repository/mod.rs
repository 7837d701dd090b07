//! Plain data about git: worktrees, diffs and applications.

mod worktree;

pub use worktree::*;
