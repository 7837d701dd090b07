//! The `applications` table.
