//! Identifiers. Each has its own type, so one can't be passed for another.

use crate::message::text_arguments;
use serde::{Deserialize, Serialize};
use specta::Type;

macro_rules! ids {
    ($($name:ident),*) => {$(
        #[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, Type)]
        #[serde(transparent)]
        pub struct $name(pub String);

        impl $name {
            pub fn random() -> Self {
                Self(uuid::Uuid::new_v4().to_string())
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(&self.0)
            }
        }

        text_arguments!($name);

        impl std::str::FromStr for $name {
            type Err = std::convert::Infallible;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                Ok(Self(text.to_owned()))
            }
        }
    )*};
}

ids!(ProjectId, TrackerId, TicketId, AttemptId, StepId, ReviewId, WorktreeId, ApplicationId, NotificationId);
ids!(BatchId, SeriesId, JobId);
