//! The only place that starts processes.
//!
//! Agents and project commands run under a supervisor, which ends everything that they started, and inside the
//! sandbox where there is one.

mod confinement;
mod deadline;
mod enclosure;
mod guard;
mod login_path;
mod output;
pub mod platform;
mod relay;
mod sandbox;
mod shell;
mod supervised;
mod supervisor;
pub mod tool;

pub use confinement::{Caches, Confinement, Overlay};
pub use deadline::{Ending, Limits};
pub use enclosure::Enclosure;
pub use login_path::login_path;
pub use output::{Excerpt, Lines, Pieces};
pub use platform::find_program;
pub use relay::{hand_over, relay};
pub use sandbox::{AgentState, is_at_users_path, overlays_work, sandbox_status, shared_caches};
pub use shell::{ShellExtras, ShellOutcome, quote, shell, shell_with};
pub use supervised::{Environment, Launch, Reader, Reply, Stream, probe};
pub use supervisor::run_helper_if_asked;

/// Told of each thing that happens during a run. It must not block.
pub type OnActivity<'a> = &'a (dyn Fn(crate::model::Activity) + Send + Sync);
