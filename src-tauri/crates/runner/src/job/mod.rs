//! A job is one task in one checkout: run an agent, or gather evidence. The same code does it on the user's machine and
//! on a worker.
//!
//! A task and its output are plain data. They name commits by their ids and contain no value of one operating system,
//! so they can be sent between systems as JSON.

mod agent;
mod checks;
mod examine;
mod test_sets;

pub use agent::{AgentWork, RunAgent};
pub use checks::{CheckCommit, Gather, MeasureBase, SetUpBase};
pub use examine::Examine;
pub use test_sets::{FindAnswerKey, GradeFix, KeyOrReason, RunNewTests, TestCommit, TestFix, TestParts};

use crate::error::{Error, Result};
use crate::evidence::{Draft, JobContext, Tester};
use crate::model::{CommitId, Workspace, WorktreeId};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub trait Task: Into<AnyTask> + Send {
    type Output: Serialize + DeserializeOwned + Send;

    /// The commits that it needs. A commit that it makes is a child of the first.
    fn commits(&self) -> Vec<CommitId>;

    fn perform(self, session: &mut Session<'_>) -> impl Future<Output = Result<Self::Output>> + Send;

    /// The commit that it has made, which a worker must send back.
    fn new_commit(_output: &Self::Output) -> Option<&CommitId> {
        None
    }
}

macro_rules! tasks {
    ($($name:ident),*) => {
        /// A task as it is sent to a worker.
        #[derive(Clone, Serialize, Deserialize, strum::IntoStaticStr)]
        #[serde(rename_all = "snake_case")]
        #[strum(serialize_all = "snake_case")]
        pub enum AnyTask {
            $($name(Box<$name>)),*
        }

        impl AnyTask {
            pub fn commits(&self) -> Vec<CommitId> {
                match self {
                    $(Self::$name(task) => task.commits()),*
                }
            }

            /// Returns the task's output as JSON, and the commit that it has made.
            pub async fn perform(self, session: &mut Session<'_>) -> Result<(Value, Option<CommitId>)> {
                match self {
                    $(Self::$name(task) => {
                        let output = Box::pin(task.perform(session)).await?;
                        Ok((serde_json::to_value(&output).map_err(Error::internal)?, $name::new_commit(&output).cloned()))
                    })*
                }
            }
        }

        $(impl From<$name> for AnyTask {
            fn from(task: $name) -> Self {
                Self::$name(Box::new(task))
            }
        })*
    };
}

tasks!(
    RunAgent,
    MeasureBase,
    SetUpBase,
    CheckCommit,
    Gather,
    TestParts,
    TestFix,
    TestCommit,
    RunNewTests,
    FindAnswerKey,
    GradeFix,
    Examine
);

/// The checkouts that tasks leave open, so that the next one can use them. Close it when done.
pub struct Session<'a> {
    pub context: JobContext<'a>,
    /// The attempt's worktree, if it is on this machine. A developer or a resolver then works in it.
    pub worktree: Option<(WorktreeId, Workspace)>,
    tester: Option<Tester<'a>>,
    draft: Option<Draft<'a>>,
}

impl<'a> Session<'a> {
    pub fn new(context: JobContext<'a>) -> Self {
        Self { context, worktree: None, tester: None, draft: None }
    }

    async fn tester(&mut self) -> Result<&mut Tester<'a>> {
        let tester = match self.tester.take() {
            Some(tester) => tester,
            None => Tester::open(self.context).await?,
        };
        Ok(self.tester.insert(tester))
    }

    pub async fn close(self) {
        if let Some(tester) = self.tester {
            tester.close().await;
        }
        if let Some(draft) = self.draft {
            draft.release().await;
        }
    }
}
