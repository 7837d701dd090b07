//! The exit codes, which scripts rely on.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    Failed = 1,
    WrongUsage = 2,
    /// Unfinished, and waiting for a person or a quota.
    Waiting = 3,
}
