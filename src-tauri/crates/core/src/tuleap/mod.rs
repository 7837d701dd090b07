//! Tuleap's REST API. Answers are read loosely, since their shapes vary with the version and the plugins.

pub mod address;
mod artifact;
mod client;
mod html;
mod json;
pub mod login;
mod routes;
mod structure;
mod text;
mod value;

pub use artifact::{Artifact, Stamp};
pub use client::{Access, Client, Identity};
pub use value::RemoteFile;
