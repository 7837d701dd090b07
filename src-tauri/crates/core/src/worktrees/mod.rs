//! Worktrees: where fixes are made, and how they reach the user's branches.
