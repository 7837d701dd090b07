//! The Linux system calls that the sandbox needs. `not_linux` has the same items for other systems, where they are
//! never called.

use landlock::{AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr, Scope};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{AtFlags, CWD, Timestamps, UTIME_NOW, inotify};
use rustix::net::{RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags};
use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};
use std::fs::File;
use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::net::TcpListener;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

/// Replaces this process with another program (`exec`). It returns only on failure.
pub fn become_program(command: &mut Command) -> io::Error {
    command.exec()
}

/// Blocks this thread's future children from the abstract sockets of other programs, such as an X server or a session
/// bus. Those sockets have no path that a sandbox could hide. Returns whether it worked, which needs Linux 6.12.
pub fn close_abstract_sockets() -> bool {
    let rules = Ruleset::default().set_compatibility(CompatLevel::HardRequirement).scope(Scope::AbstractUnixSocket);
    rules.and_then(Ruleset::create).and_then(|rules| rules.restrict_self()).is_ok()
}

/// Blocks this thread and its future children from the sockets that a network namespace doesn't cover: the socket files
/// of other programs, and a virtual machine's host.
pub fn close_outside_sockets() -> io::Result<()> {
    let keeps_own_socket_files = close_socket_files_of_others().is_ok();
    refuse_sockets(!keeps_own_socket_files).map_err(io::Error::other)
}

/// Blocks connections to the socket files of other programs. This needs Linux 7.1.
fn close_socket_files_of_others() -> Result<(), landlock::RulesetError> {
    // Any rule on files also forbids moving them between folders, unless that is allowed by name.
    Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::ResolveUnix | AccessFs::Refer)?
        .create()?
        .add_rules(landlock::path_beneath_rules(["/"], AccessFs::Refer))?
        .restrict_self()
        .map(drop)
}

fn refuse_sockets(all_socket_files: bool) -> Result<(), seccompiler::Error> {
    let rule = |argument, test, value: i32| {
        SeccompRule::new(vec![SeccompCondition::new(
            argument,
            SeccompCmpArgLen::Dword,
            test,
            value.unsigned_abs().into(),
        )?])
    };
    let mut families = vec![rule(0, SeccompCmpOp::Eq, libc::AF_VSOCK)?];
    // io_uring could open a socket without a system call that the filter can refuse.
    let mut calls = vec![(libc::SYS_io_uring_setup, Vec::new())];
    if all_socket_files {
        families.push(rule(0, SeccompCmpOp::Eq, libc::AF_UNIX)?);
        // A pair of stream sockets stays connected to itself, but a datagram socket can send to any socket file.
        let of_type = |kind| rule(1, SeccompCmpOp::MaskedEq(0xf), kind);
        calls.push((libc::SYS_socketpair, vec![of_type(libc::SOCK_DGRAM)?, of_type(libc::SOCK_RAW)?]));
    }
    calls.push((libc::SYS_socket, families));
    // On x86-64 each call has a second number, for programs with 32-bit pointers.
    let both_numbers = calls.into_iter().flat_map(|(call, rules)| [(call | 0x4000_0000, rules.clone()), (call, rules)]);
    let refusal = SeccompAction::Errno(libc::EPERM.unsigned_abs());
    let filter =
        SeccompFilter::new(both_numbers.collect(), SeccompAction::Allow, refusal, std::env::consts::ARCH.try_into()?)?;
    seccompiler::apply_filter(&BpfProgram::try_from(filter)?)
}

/// Returns a short path to the socket file in an open folder. A socket's path is limited to 108 bytes, and the folder's
/// real path may be longer.
fn socket_in(folder: &File) -> String {
    format!("/proc/self/fd/{}/listeners.sock", folder.as_raw_fd())
}

/// Gives listeners to the [`ListenerReceiver`] of `folder`.
pub fn send_listeners(folder: &Path, listeners: &[TcpListener]) -> io::Result<()> {
    let stream = std::os::unix::net::UnixStream::connect(socket_in(&File::open(folder)?))?;
    for listener in listeners {
        let (mut space, descriptor) = ([MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))], [listener.as_fd()]);
        let mut attached = SendAncillaryBuffer::new(&mut space);
        attached.push(SendAncillaryMessage::ScmRights(&descriptor));
        rustix::net::sendmsg(&stream, &[IoSlice::new(b".")], &mut attached, SendFlags::empty())?;
    }
    Ok(())
}

/// Receives listening sockets from another process, once.
pub struct ListenerReceiver(tokio::net::UnixListener);

impl ListenerReceiver {
    pub fn listen(folder: &Path) -> io::Result<Self> {
        tokio::net::UnixListener::bind(socket_in(&File::open(folder)?)).map(Self)
    }

    pub async fn receive(self) -> io::Result<Vec<tokio::net::TcpListener>> {
        let (stream, _) = self.0.accept().await?;
        let next = || {
            let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
            let mut attached = RecvAncillaryBuffer::new(&mut space);
            rustix::net::recvmsg(&stream, &mut [IoSliceMut::new(&mut [0])], &mut attached, RecvFlags::CMSG_CLOEXEC)?;
            let descriptor = attached.drain().find_map(|message| match message {
                RecvAncillaryMessage::ScmRights(mut descriptors) => descriptors.next(),
                _ => None,
            });
            Ok(descriptor.map(TcpListener::from))
        };
        let mut listeners = Vec::new();
        while let Some(listener) = stream.async_io(tokio::io::Interest::READABLE, next).await? {
            listener.set_nonblocking(true)?;
            listeners.push(tokio::net::TcpListener::from_std(listener)?);
        }
        Ok(listeners)
    }
}

/// Sets an entry's time to now, following no link.
pub fn touch(path: &Path) -> io::Result<()> {
    let now = Timespec { tv_sec: 0, tv_nsec: UTIME_NOW };
    let times = Timestamps { last_access: now, last_modification: now };
    Ok(rustix::fs::utimensat(CWD, path, &times, AtFlags::SYMLINK_NOFOLLOW)?)
}

/// Wakes a thread when some folders change.
pub struct Watch(Option<OwnedFd>);

impl Watch {
    /// Starts watching. The system limits how many watches a user has. Beyond that limit, each wait lasts until its
    /// timeout.
    pub fn new(folders: &[&Path]) -> Self {
        use inotify::WatchFlags as On;
        let events = inotify::init(inotify::CreateFlags::CLOEXEC | inotify::CreateFlags::NONBLOCK).ok();
        for (events, folder) in events.iter().flat_map(|events| folders.iter().map(move |folder| (events, folder))) {
            let _ = inotify::add_watch(events, *folder, On::CREATE | On::DELETE | On::MOVED_TO | On::CLOSE_WRITE);
        }
        Self(events)
    }

    /// Waits for a change, or until `timeout` has passed.
    pub fn wait(&self, timeout: Duration) {
        let Some(events) = &self.0 else { return std::thread::sleep(timeout) };
        let _ = poll(&mut [PollFd::new(events, PollFlags::IN)], Timespec::try_from(timeout).ok().as_ref());
        while rustix::io::read(events, &mut [0; 4096]).is_ok() {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::os::unix::net::{UnixDatagram, UnixListener, UnixStream};

    #[test]
    fn on_an_older_linux_every_socket_file_is_refused_and_a_pair_of_streams_still_works() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("socket");
        let _listening = UnixListener::bind(&path).unwrap();
        let works = || [UnixStream::connect(&path).is_ok(), UnixDatagram::pair().is_ok(), UnixStream::pair().is_ok()];
        let limited = std::thread::scope(|scope| scope.spawn(|| refuse_sockets(true).map(|()| works())).join());
        assert_eq!([limited.unwrap().unwrap(), works()], [[false, false, true], [true; 3]]);
    }
}
