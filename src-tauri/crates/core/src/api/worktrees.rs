//! Commands for worktrees and for applying fixes.
