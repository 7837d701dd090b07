//! Says what is wrong with a base on which the project's commands don't work.

use super::{Fault, Run};
use crate::error::{Error, ErrorCode};
use crate::message::msg;
use crate::model::{CommandRun, Doubt};

/// Why no fix can be proven on a base that gave this run.
pub fn problem(base: &Run) -> Option<Error> {
    let CommandRun { result, output, .. } = &base.record;
    let last_line = output.lines().rfind(|line| !line.trim().is_empty());
    let outcome = match last_line {
        Some(line) => {
            msg!("run-outcome-with-output", result = result.message(), output = format!("{:.300}", line.trim()))
        }
        None => msg!("run-outcome", result = result.message()),
    };
    let try_it = msg!("base-commands-fail-hint");
    if let Some(Fault::HostRefused(host)) = &base.fault {
        return Some(Error::new(
            ErrorCode::HostRefused,
            msg!("base-host-refused", host),
            msg!("base-host-refused-hint", host),
        ));
    }
    if let Some(fault) =
        base.fault.as_ref().filter(|fault| base.is_failed_setup() && fault.doubt() == Doubt::MachineFault)
    {
        let message = fault.message().followed_by(&msg!("base-setup-ended", outcome));
        return Some(Error::new(ErrorCode::MachineFault, message, msg!("machine-fault-hint")));
    }
    if base.is_failed_setup() {
        return Some(Error::new(ErrorCode::SetupFailed, msg!("base-setup-ended", outcome), try_it));
    }
    let message = match (&base.fault, base.defect) {
        (Some(fault), _) => fault.explanation(),
        _ if base.runs_no_test() => msg!("base-runs-no-test", outcome),
        (None, Some(defect)) => defect.message(),
        (None, None) if base.fails_outside_tests => msg!("doubt-base-fails"),
        (None, None) => return None,
    };
    Some(Error::new(ErrorCode::ChecksFailed, message, try_it))
}
