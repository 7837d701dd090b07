//! The `worktrees` table.
