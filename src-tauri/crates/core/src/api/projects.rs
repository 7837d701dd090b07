//! Commands for projects.
