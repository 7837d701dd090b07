//! Delivery through GitHub.
