//! What a team needs around the fixes: claims, live tickets, shared settings, numbers, patches and a server.

pub mod board;
mod claims;
mod live;
mod patches;
mod reports;
mod server;
mod settings_file;
mod six_copies;
mod stats;
