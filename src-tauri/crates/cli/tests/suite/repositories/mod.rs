//! Projects, worktrees and applying fixes.
