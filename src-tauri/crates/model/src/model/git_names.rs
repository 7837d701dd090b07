//! Commits, trees and branches. Each has its own type, so that one can't be passed for another.
//!
//! Each also reads as a `&str`. A function that takes a plain `&str` accepts any revision, or a name as it was typed.

use serde::{Deserialize, Serialize};
use specta::Type;

macro_rules! git_names {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, Type)]
        #[serde(transparent)]
        pub struct $name(String);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl std::ops::Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl AsRef<std::ffi::OsStr> for $name {
            fn as_ref(&self) -> &std::ffi::OsStr {
                self.0.as_ref()
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(f)
            }
        }

        impl std::str::FromStr for $name {
            type Err = std::convert::Infallible;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                Ok(text.into())
            }
        }

        impl From<String> for $name {
            fn from(text: String) -> Self {
                Self(text)
            }
        }

        impl From<&str> for $name {
            fn from(text: &str) -> Self {
                Self(text.to_owned())
            }
        }

        impl PartialEq<&str> for $name {
            fn eq(&self, text: &&str) -> bool {
                self.0 == *text
            }
        }

        impl PartialEq<&$name> for $name {
            fn eq(&self, other: &&$name) -> bool {
                self == *other
            }
        }

        impl PartialEq<String> for $name {
            fn eq(&self, text: &String) -> bool {
                self.0 == *text
            }
        }
    )*};
}

git_names! {
    /// The full id of a commit.
    CommitId;
    /// A tree: the files of a commit, without its history. It holds the full id, or comes from [`CommitId::tree`].
    TreeId;
    /// A branch's name, without `refs/heads/`.
    BranchName;
}

crate::message::text_arguments!(CommitId, BranchName);

impl CommitId {
    /// Names this commit's tree, with no call to git. To compare trees, get their ids with `Repository::resolve_trees`.
    pub fn tree(&self) -> TreeId {
        TreeId(format!("{self}^{{tree}}"))
    }
}
