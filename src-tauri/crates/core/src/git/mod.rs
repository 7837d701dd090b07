//! Git: the CLI resolves refs, writes and fetches; git2 reads objects.

/// Does the helper's job and exits, if this process was started as one.
pub fn run_helper_if_asked() {}
