//! Commands for trackers.
