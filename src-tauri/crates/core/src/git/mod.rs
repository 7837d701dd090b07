//! Git: the CLI resolves refs, writes and fetches; git2 reads objects. Nothing here knows of the database.
//!
//! A [`Repository`] is the user's, and is trusted. A [`Folder`] is a checkout that an agent may have written to, and
//! nothing in it may decide what git does.

mod checkouts;
mod clone;
mod command;
mod diff;
mod edit;
mod folder;
mod hosted;
mod landing;
mod lfs;
mod merge;
mod objects;
mod outgoing;
mod remote;
mod repository;
mod rescue;
mod staging;
mod status;
mod submodules;

pub(crate) use clone::CloneUrl;
pub use command::version;
pub(crate) use edit::{Blob, Edit};
pub(crate) use folder::{Folder, Start, remove_tree};
pub use hosted::Hosted;
pub use landing::run_helper_if_asked;
pub(crate) use landing::{Move, Settled};
pub(crate) use merge::Merge;
pub(crate) use repository::{Repository, flat_name, head_ref, is_branch_name};
pub(crate) use staging::Staged;
pub(crate) use status::GITLINK;

/// Where worktrees go inside the user's checkout.
pub(crate) const WORKTREES: &str = ".orchai/worktrees";
