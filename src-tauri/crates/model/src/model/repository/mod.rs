//! Plain data about git: repositories, worktrees, diffs and applications.

mod application;
mod diff;
mod left_out;
mod resolution;
mod source;
mod template;
mod worktree;

pub use application::*;
pub use diff::*;
pub use left_out::*;
pub use resolution::*;
pub use source::*;
pub use template::*;
pub use worktree::*;
