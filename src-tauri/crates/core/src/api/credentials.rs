//! Commands for logging in to trackers.
