//! Finds new tickets in watched trackers.
