//! The `projects` table.
