//! GitHub's REST API. Unknown fields and values are accepted, since they vary with the server's version.

pub mod address;
mod client;
mod failure;
pub mod login;
mod marker;
mod rate_limiter;
mod repo;
mod token;
mod tracked;
mod uploads;
pub mod wire;

pub use client::Client;
pub use failure::{Answered, Failure};
pub use marker::Marker;
pub use repo::Repo;
pub use tracked::{Tracked, requires_label, semantics};
pub use uploads::Upload;
