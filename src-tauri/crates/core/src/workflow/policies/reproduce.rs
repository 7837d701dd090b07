//! The policy of a sweep: have a failing test written, and run it again whenever the base moves.

use crate::model::{Outcome, ReproduceStage, ReproduceState, StepKind};
use crate::workflow::Decision;

pub fn decide(state: &ReproduceState) -> Decision {
    match state.stage {
        ReproduceStage::Write => Decision::Run(StepKind::Reproduce),
        ReproduceStage::Retest(_) => Decision::Run(StepKind::Retest),
        ReproduceStage::Finished => Decision::Finish(Outcome::Investigated),
    }
}
