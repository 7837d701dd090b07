//! What a team needs around the fixes: shared settings, numbers, patches and a server.

mod patches;
mod server;
mod settings_file;
mod stats;
