//! Reaches a worker with the `ssh` program, so that the user's own keys, jump hosts and settings work.

use super::link::Link;
use crate::error::{Error, Result};
use crate::host::Host;
use crate::message::msg;
use crate::model::SshAccess;
use orchai_runner::worker::protocol::SERVE;
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use tokio::sync::Semaphore;

/// These override the user's settings. Nobody is there to type a password, and a job must not get the user's keys or
/// ports.
const OPTIONS: [&str; 8] = [
    "BatchMode=yes",
    "ForwardAgent=no",
    "ForwardX11=no",
    "ClearAllForwardings=yes",
    "RemoteCommand=none",
    "ConnectTimeout=15",
    "ServerAliveInterval=10",
    "ServerAliveCountMax=3",
];

/// A new connection takes most of a second, so one that is done with waits this long for the next job.
const KEEP_IDLE: Duration = Duration::from_secs(30);

/// By default, sshd drops connections while ten others have yet to log in.
const MOST_CONNECTING: usize = 8;
static CONNECTING: Semaphore = Semaphore::const_new(MOST_CONNECTING);
static IDLE: Mutex<Vec<(SshAccess, Instant, Link)>> = Mutex::new(Vec::new());

fn idle() -> MutexGuard<'static, Vec<(SshAccess, Instant, Link)>> {
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

pub async fn connect(host: &Host, worker: &str, access: &SshAccess) -> Result<Link> {
    let reused = {
        let mut idle = idle();
        idle.iter().rposition(|(other, ..)| other == access).map(|index| idle.remove(index).2)
    };
    if let Some(link) = reused {
        return Ok(link);
    }
    let _turn = CONNECTING.acquire().await.map_err(Error::internal)?;
    let mut command = Command::new("ssh");
    command.env_clear().envs(&host.env).current_dir(&host.data_dir).arg("-T");
    command.args(OPTIONS.iter().flat_map(|option| ["-o", option]));
    command.args(access.config.iter().flat_map(|file| ["-F".as_ref(), file.as_os_str()]));
    command.args(["--", &access.destination, &remote_command(access.program.as_deref())]);
    Link::open(worker, command, msg!("worker-ssh-hint", destination = access.destination)).await
}

/// Has a link ready for a job that is about to start, unless others are already connecting.
pub async fn connect_early(host: &Host, worker: &str, access: &SshAccess) {
    if CONNECTING.available_permits() == MOST_CONNECTING
        && let Ok(link) = connect(host, worker, access).await
    {
        put_back(access, link);
    }
}

/// Keeps a link for the next job. If it has broken, the others to that worker are closed too.
pub fn put_back(access: &SshAccess, link: Link) {
    if !link.is_open() {
        return idle().retain(|(other, ..)| other != access);
    }
    idle().push((access.clone(), Instant::now(), link));
    tokio::spawn(async {
        tokio::time::sleep(KEEP_IDLE).await;
        idle().retain(|(_, since, _)| since.elapsed() < KEEP_IDLE);
    });
}

/// The line for the account's shell. That may be any shell, so the line only starts `sh`.
fn remote_command(program: Option<&str>) -> String {
    let program = program.unwrap_or("orchai");
    let program = match program.strip_prefix("~/") {
        Some(rest) => format!("\"$HOME\"/{}", shell_words::quote(rest)),
        None => shell_words::quote(program).into_owned(),
    };
    let line = format!(r#"PATH="$PATH:$HOME/.cargo/bin:$HOME/.local/bin"; exec {program} {SERVE}"#);
    shell_words::join(["sh", "-c", &line])
}
