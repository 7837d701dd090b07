//! The `tuleap_credentials` table.
