//! Hands a run's listening sockets over to the engine. With a limited network, a helper is the run's first process: it
//! opens the sockets, sends them to the engine, then starts the real program.

use crate::process::{Launch, platform};
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener};
use std::path::Path;
use std::process::Command;

pub use platform::ListenerReceiver as Receiver;

const ARGUMENT: &str = "--limit-network";

/// Changes `launch` so that the helper runs first and then starts the program.
pub fn wrap(helper: &Path, folder: &Path, ports: &BTreeSet<u16>, launch: &mut Launch) {
    let ports = Vec::from_iter(ports.iter().map(u16::to_string)).join(",");
    launch.starter = vec![helper.into(), ARGUMENT.into(), folder.into(), ports.into()];
}

/// If this process was started as the helper, hands the sockets over and replaces itself with the run's program.
pub fn run_helper_if_asked() {
    let arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    let [asked, folder, ports, program, rest @ ..] = &arguments[..] else { return };
    if asked != ARGUMENT {
        return;
    }
    let proxy_port = hand_over(Path::new(folder), &ports.to_string_lossy()).unwrap_or_else(|cause| {
        // Use bubblewrap's format for a failed start, so that the engine handles both in the same way.
        eprintln!("bwrap: the network can't be limited: {cause}");
        std::process::exit(1)
    });
    let variables = super::proxy_variables(proxy_port, |name| std::env::var(name).unwrap_or_default());
    let cause = platform::become_program(Command::new(program).args(rest).envs(variables));
    eprintln!("Could not start the program: {cause}");
    std::process::exit(if cause.kind() == io::ErrorKind::NotFound { 127 } else { 126 })
}

/// Opens the listening sockets and sends them to the engine. Returns the proxy's port.
fn hand_over(folder: &Path, ports: &str) -> io::Result<u16> {
    let mut listeners = Vec::new();
    for port in ports.split(',').filter_map(|port| port.parse::<u16>().ok()) {
        listeners.push(TcpListener::bind((Ipv4Addr::LOCALHOST, port))?);
        // Not every machine has IPv6.
        listeners.extend(TcpListener::bind((Ipv6Addr::LOCALHOST, port)));
    }
    listeners.insert(0, TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?);
    platform::send_listeners(folder, &listeners)?;
    platform::close_outside_sockets()?;
    Ok(listeners[0].local_addr()?.port())
}
