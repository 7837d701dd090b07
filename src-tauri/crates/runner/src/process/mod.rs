//! The only place that starts processes.
//!
//! Agents and project commands run under a supervisor, which ends everything that they started, and inside the
//! sandbox where there is one.

mod credentials;
mod deadline;
mod guard;
mod login;
mod login_shell;
mod network;
mod output;
mod own_git_dir;
pub mod platform;
mod prepared_run;
mod relay;
mod run_folders;
mod sandbox;
mod sandbox_policy;
mod shell;
mod supervised;
mod supervisor;
pub mod tool;

pub use credentials::{Credential, SERVICE_NAMES};
pub use deadline::{Ending, Limits};
pub use login_shell::login_environment;
pub use output::{Excerpt, Lines, Pieces};
pub use platform::{Environment, find_program};
pub use prepared_run::PreparedRun;
pub use relay::{hand_over, relay};
pub use run_folders::remove_runs_of_job;
pub use sandbox::{
    AgentState, has_worked as sandbox_has_worked, is_at_users_path, overlays_work, sandbox_status, shared_caches,
    try_sandbox_early,
};
pub use sandbox_policy::{Caches, Overlay, SandboxPolicy};
pub use shell::{ShellExtras, ShellOutcome, quote, shell, shell_with};
pub use supervised::{Dialogue, Launch, Needs, Reader, Reply, Stream, probe};

/// Does a helper's job and exits, if this process was started as one.
pub fn run_helper_if_asked() {
    supervisor::run_helper_if_asked();
    network::run_helper_if_asked();
}

/// A callback for each thing that happens during a run. It must not block.
pub type OnActivity<'a> = &'a (dyn Fn(crate::model::Activity) + Send + Sync);
