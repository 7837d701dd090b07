//! Adds, changes and removes projects.
