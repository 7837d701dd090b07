//! All access to git. The git program resolves refs, writes and fetches, and git2 reads objects. Nothing here uses the
//! database.
//!
//! A [`Repository`] is the user's, and is trusted. A [`Folder`] is a checkout that an agent may have written to, so
//! nothing in it may control what git does.

mod branch_move;
mod checkouts;
mod clone;
mod command;
mod diff;
mod edit;
mod fix_limits;
mod folder;
mod history;
mod hooks;
mod left_out;
mod markers;
mod merge;
mod normalization;
mod objects;
mod outgoing;
mod output_folders;
mod remote;
mod repository;
mod rescue;
mod staging;
mod status;
mod submodules;
mod transfer;
mod uncommitted;

pub use branch_move::run_helper_if_asked;
pub use branch_move::{Move, MoveOutcome};
pub use clone::CloneUrl;
pub use command::version;
pub use edit::{Blob, Edit};
pub use folder::is_checked_out;
pub use folder::{Folder, Start, remove_tree};
pub use merge::Merge;
pub use objects::hunks;
pub use output_folders::{is_cache, is_in_output};
pub use remote::Hosted;
pub use repository::{Repository, flat_name, head_ref, is_branch_name};
pub use staging::Staged;
pub use status::GITLINK;
pub use transfer::{Tag, is_object_id};

/// Where worktrees go inside the user's checkout.
pub const WORKTREES: &str = ".orchai/worktrees";
