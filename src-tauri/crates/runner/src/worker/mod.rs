//! A worker's side of a job. A worker has no daemon and no database: the engine starts this program over `ssh` or
//! `kubectl exec`, and each job is a folder and a process of its own, which outlives that link.

mod cache;
mod folder;
mod log;
mod perform;
pub mod protocol;
mod serve;

use crate::error::{Error, Result};
use crate::host::Host;
use crate::message::msg;
use crate::process::platform;
use std::io::Write;
use std::sync::Arc;
use std::time::Duration;
use tokio::runtime::{Builder, Runtime};

/// How long a pod waits for its job to arrive.
const WAIT_FOR_JOB: Duration = Duration::from_secs(60 * 60);

/// Does a helper's job and exits, if this process was started as one.
pub fn run_helper_if_asked() {
    let mut arguments = std::env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned());
    let done = match arguments.next().as_deref() {
        Some(protocol::SERVE) => start().and_then(|(host, runtime)| serve::serve(host, &runtime)),
        Some(protocol::KEEP_POD) => start().and_then(|(host, runtime)| runtime.block_on(keep_pod(&host))),
        Some(perform::ARGUMENT) => start().and_then(|(host, runtime)| {
            let folder = folder::JobFolder::of(&host, &arguments.next().unwrap_or_default())?;
            runtime.block_on(perform::run(&host, &folder))
        }),
        _ => return,
    };
    if let Err(error) = &done {
        let _ = writeln!(std::io::stderr(), "{error}");
    }
    std::process::exit(i32::from(done.is_err()))
}

fn start() -> Result<(Arc<Host>, Runtime)> {
    let mut host = Host::current()?;
    // A pod's home folder is in an empty volume.
    let home = platform::home(&host).filter(|_| host.is_pod());
    let created = home.iter().chain([&host.data_dir]).try_for_each(std::fs::create_dir_all);
    let real = created.and_then(|()| dunce::canonicalize(&host.data_dir));
    host.data_dir = real.map_err(|cause| Error::io(msg!("action-create", path = host.data_dir), cause))?;
    Ok((Arc::new(host), Builder::new_current_thread().enable_all().build().map_err(Error::internal)?))
}

/// The first process of a pod. It keeps the pod alive until the engine has collected the job and deletes it.
async fn keep_pod(host: &Host) -> Result<()> {
    let abandoned = async {
        tokio::time::sleep(WAIT_FOR_JOB).await;
        if !folder::JobFolder::all(host).is_empty() {
            std::future::pending::<()>().await;
        }
    };
    tokio::select! {
        () = platform::termination().map_err(Error::internal)? => {}
        () = abandoned => {}
    }
    Ok(())
}
