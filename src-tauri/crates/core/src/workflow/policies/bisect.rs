//! The policy that runs a ticket's failing test on other commits. It needs no agent.

use crate::model::{BisectState, BisectTask, Outcome, StepKind};
use crate::workflow::Decision;

pub fn decide(state: &BisectState) -> Decision {
    match &state.task {
        BisectTask::FindCulprit { result: None, .. } => Decision::Run(StepKind::Bisect),
        BisectTask::TestBranches { waiting, .. } if !waiting.is_empty() => Decision::Run(StepKind::TestBranches),
        BisectTask::FindCulprit { .. } | BisectTask::TestBranches { .. } => Decision::Finish(Outcome::Investigated),
    }
}
