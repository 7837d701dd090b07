//! The results of one run of a command, and whether a failure comes from the machine or from the code.

use super::reports::{Defect, Status, TestResult};
use super::runners::Collected;
use crate::message::{Message, msg};
use crate::model::{CommandRun, Doubt, RunPurpose, RunResult, TestCounts};
use regex::Regex;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::LazyLock;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// The record of the command. If the setup failed and so prevented the run, this is the setup command's record.
    pub record: CommandRun,
    /// The test results, by id.
    pub tests: BTreeMap<String, TestResult>,
    pub defect: Option<Defect>,
    /// It failed in a linter, a compiler, or a test that nothing reported.
    pub fails_outside_tests: bool,
    pub fault: Option<Fault>,
}

/// Why a run says nothing about the code.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    Timeout,
    Killed,
    DiskFull,
    PortInUse,
    Network,
    HostRefused(String),
    UsersCheckout(String),
}

impl Fault {
    pub fn message(&self) -> Message {
        match self {
            Self::Timeout => msg!("command-timeout-hint"),
            Self::Killed => msg!("machine-out-of-memory"),
            Self::DiskFull => msg!("machine-disk-full"),
            Self::PortInUse => msg!("machine-port-in-use"),
            Self::Network => msg!("machine-offline"),
            Self::HostRefused(host) => msg!("machine-host-refused", host),
            Self::UsersCheckout(path) => msg!("wrong-checkout-hint", path),
        }
    }

    /// The doubt that it raises, followed by its message.
    pub fn explanation(&self) -> Message {
        self.doubt().message().followed_by(&self.message())
    }

    pub fn doubt(&self) -> Doubt {
        match self {
            Self::Timeout => Doubt::Timeout,
            Self::UsersCheckout(_) => Doubt::RunsUsersCheckout,
            Self::Killed | Self::DiskFull | Self::PortInUse | Self::Network | Self::HostRefused(_) => {
                Doubt::MachineFault
            }
        }
    }
}

static SIGNS: LazyLock<[(Regex, Fault); 4]> = LazyLock::new(|| {
    let signs = [
        (
            r"No space left on device|\bENOSPC\b|Disk quota exceeded|database or disk is full|\bStorageFull\b",
            Fault::DiskFull,
        ),
        (r"(?i)address already in use|\bEADDRINUSE\b|\bAddrInUse\b", Fault::PortInUse),
        (
            r"signal: (9, SIGKILL|15, SIGTERM|killed|terminated)|signal[= ]SIGKILL|\] (Killed|Terminated|Error 137)$|\d+ Killed +\S|^Killed$|Subprocess killed|Killed signal terminated|Cannot allocate memory",
            Fault::Killed,
        ),
        (
            r"\b(EAI_AGAIN|ENOTFOUND|ETIMEDOUT|ECONNRESET)\b|Could not resolve host|[Tt]emporary failure in name resolution|Network is unreachable",
            Fault::Network,
        ),
    ];
    signs.map(|(pattern, fault)| (Regex::new(pattern).expect("a valid pattern"), fault))
});

/// The exit codes of SIGHUP, SIGINT, SIGKILL, SIGTERM, SIGXCPU and SIGXFSZ. The other signals are the code's own crash.
const KILLED: [i32; 6] = [129, 130, 137, 143, 152, 153];

impl Run {
    pub fn new(mut record: CommandRun, found: Collected) -> Self {
        let count = |wanted: fn(Status) -> bool| {
            found.tests.values().filter(|test| wanted(test.status)).count().try_into().unwrap_or(u32::MAX)
        };
        let counts = TestCounts {
            passed: count(|status| status == Status::Passed),
            failed: count(Status::is_failure),
            skipped: count(|status| status == Status::Skipped),
        };
        record.tests = (found.has_report && found.defect.is_none()).then_some(counts);
        let fails_outside_tests = record.result != RunResult::Passed && !found.explains_exit;
        // A runner that was made to continue after a failing test has hidden its exit code.
        if record.result == RunResult::Passed && (counts.failed > 0 || found.defect.is_some()) {
            record.result = RunResult::Failed;
            record.exit_code = if counts.failed > 0 { Some(1) } else { record.exit_code };
        }
        let mut run = Self { record, tests: found.tests, defect: found.defect, fails_outside_tests, fault: None };
        run.fault = found.loaded_users_file.map(Fault::UsersCheckout).or_else(|| run.find_fault());
        run
    }

    fn find_fault(&self) -> Option<Fault> {
        if self.record.result == RunResult::TimedOut {
            return Some(Fault::Timeout);
        }
        // A passing test may print anything, so the output counts only when no test explains the failure.
        let output = self.record.output.lines().filter(|_| self.fails_outside_tests || self.defect.is_some());
        let mut lines = self.failures().flat_map(|(_, test)| test.headline()).chain(output);
        // A test may fail because it has no network. But an install that fails that way says nothing about the code.
        let counts = |fault: &Fault| *fault != Fault::Network || self.is_failed_setup();
        let sign = lines.find_map(|line| SIGNS.iter().find(|(sign, fault)| counts(fault) && sign.is_match(line)));
        let killed = self.record.exit_code.is_some_and(|code| KILLED.contains(&code)).then_some(Fault::Killed);
        sign.map(|(_, fault)| fault.clone()).or(killed)
    }

    pub fn is_failed_setup(&self) -> bool {
        self.record.purpose == RunPurpose::Setup && self.record.result != RunResult::Passed
    }

    /// The result of the command, as if it were one test.
    pub fn result(&self) -> RunResult {
        if self.is_failed_setup() { RunResult::CouldNotRun } else { self.record.result }
    }

    pub fn status(&self, id: &str) -> Option<Status> {
        self.tests.get(id).map(|test| test.status)
    }

    pub fn passes(&self, id: &str) -> bool {
        self.status(id) == Some(Status::Passed)
    }

    pub fn fails(&self, id: &str) -> bool {
        self.status(id).is_some_and(Status::is_failure)
    }

    pub fn passing(&self) -> impl Iterator<Item = (&String, &TestResult)> {
        self.tests.iter().filter(|(_, test)| test.status == Status::Passed)
    }

    pub fn failures(&self) -> impl Iterator<Item = (&String, &TestResult)> {
        self.tests.iter().filter(|(_, test)| test.status.is_failure())
    }

    /// Whether every failure in this run is a test that also fails in `base`.
    pub fn fails_only_as(&self, base: &Self) -> bool {
        self.fault.is_none()
            && self.defect.is_none()
            && !self.fails_outside_tests
            && self.failures().all(|(id, _)| base.fails(id))
    }

    /// Whether the command failed before any test got to run. On a base, no fix could then be judged.
    pub fn runs_no_test(&self) -> bool {
        if self.fault.is_some() || self.result() == RunResult::Passed {
            return false;
        }
        let has_run = |test: &TestResult| matches!(test.status, Status::Passed | Status::Failed);
        match (self.result(), self.defect, self.record.tests) {
            (RunResult::CouldNotRun, _, _) => true,
            (_, Some(defect), _) => self.fails_outside_tests && matches!(defect, Defect::Missing | Defect::Stale),
            (_, None, Some(_)) => !self.tests.values().any(has_run),
            (_, None, None) => super::load_failure::only_fails_to_load(&self.record.output, ""),
        }
    }
}
