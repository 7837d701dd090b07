//! Ends the tools that this process started, if it dies before they do.
//!
//! One small shell serves the whole process. Each line on its input lists the process groups that are running, and the
//! end of its input means that this process is gone.

use super::detach;
use std::io::Write;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, PoisonError};

/// The watchdog's script. It gives a git that is about to finish the time to do so, because a signal at the wrong
/// moment leaves a lock file behind.
const SCRIPT: &str = r#"while read -r line; do groups=$line; done
[ -n "$groups" ] || exit 0
for signal in TERM KILL; do sleep 2; kill -s $signal -- $groups; done"#;

static WATCHDOG: Mutex<Watchdog> = Mutex::new(Watchdog { shell: None, groups: Vec::new() });

struct Watchdog {
    shell: Option<Child>,
    groups: Vec<u32>,
}

/// While this value lives, the group of a detached program ends with this process.
pub struct Watched(u32);

impl Watched {
    pub fn new(pid: u32) -> Self {
        update(|groups| groups.push(pid));
        Self(pid)
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        update(|groups| groups.retain(|pid| *pid != self.0));
    }
}

fn update(change: impl FnOnce(&mut Vec<u32>)) {
    // Windows has no such shell, and no way to ask git to end.
    if cfg!(windows) {
        return;
    }
    let mut watchdog = WATCHDOG.lock().unwrap_or_else(PoisonError::into_inner);
    change(&mut watchdog.groups);
    let line = watchdog.groups.iter().map(|pid| format!("-{pid}")).collect::<Vec<_>>().join(" ") + "\n";
    if watchdog.shell.as_mut().is_none_or(|shell| !matches!(shell.try_wait(), Ok(None))) {
        let mut command = Command::new("/bin/sh");
        command
            .args(["-c", SCRIPT])
            .env_clear()
            .env("PATH", "/usr/bin:/bin:/run/current-system/sw/bin")
            .current_dir("/");
        detach(command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()));
        watchdog.shell = command.spawn().inspect_err(|cause| tracing::warn!(%cause, "no watchdog for git")).ok();
    }
    if let Some(input) = watchdog.shell.as_mut().and_then(|shell| shell.stdin.as_mut()) {
        // If the shell has just died, the next change starts another.
        let _ = input.write_all(line.as_bytes());
    }
}
