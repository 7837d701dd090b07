//! The `tracker_artifacts` table.
