//! Tuleap's REST API.
