//! The `watched_trackers` table.
