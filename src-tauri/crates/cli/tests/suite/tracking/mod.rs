//! Tuleap, credentials, filters and polling.
