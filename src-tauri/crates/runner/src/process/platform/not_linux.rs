//! The items of `linux`, for systems that have no sandbox. A run that would need one of them is refused earlier.

use std::io::{self, ErrorKind::Unsupported};
use std::path::Path;

pub fn become_program(_: &mut std::process::Command) -> io::Error {
    Unsupported.into()
}

pub fn close_abstract_sockets() -> bool {
    false
}

pub fn close_outside_sockets() -> io::Result<()> {
    Err(Unsupported.into())
}

pub fn send_listeners(_: &Path, _: &[std::net::TcpListener]) -> io::Result<()> {
    Err(Unsupported.into())
}

pub struct ListenerReceiver;

impl ListenerReceiver {
    pub fn listen(_: &Path) -> io::Result<Self> {
        Err(Unsupported.into())
    }

    pub async fn receive(self) -> io::Result<Vec<tokio::net::TcpListener>> {
        Err(Unsupported.into())
    }
}

pub fn touch(_: &Path) -> io::Result<()> {
    Err(Unsupported.into())
}

pub struct Watch;

impl Watch {
    pub fn new(_: &[&Path]) -> Self {
        Self
    }

    pub fn wait(&self, timeout: std::time::Duration) {
        std::thread::sleep(timeout);
    }
}
