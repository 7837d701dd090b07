//! Runs a trusted tool, such as git.
