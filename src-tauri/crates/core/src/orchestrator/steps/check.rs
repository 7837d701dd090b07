//! Gathers the evidence for the fix's commit, making only the runs that `workflow::judge` asks for.

use super::{Failure, StepRun};
use crate::error::Result;
use crate::model::{Doubt, Evidence, EvidenceLevel, RunPurpose, ShellCommand};
use crate::orchestrator::commands::Checkout;
use crate::workflow::{self, Judgement, Observations};
use crate::{process, worktrees};

pub async fn run(run: &StepRun<'_>) -> Result<(), Failure> {
    let (worktree, fix) = run.situation.with_fix()?;
    let commands = &run.situation.project.settings.commands;
    let changes = worktrees::changes(run.cx, &run.situation.project, &worktree.fork_commit, fix).await?;
    let tests = workflow::tests_to_try(&run.situation.attempt.progress.tests, &changes, &worktree.path);

    let mut trial = Trial {
        run,
        fork: &worktree.fork_commit,
        fix,
        seen: Observations::default(),
        with_fix: None,
        without_fix: None,
    };
    let judged = match &commands.check {
        Some(check) => trial.hold(check, tests.as_deref().map_err(|doubt| *doubt)).await,
        None => Ok((EvidenceLevel::Unchecked, Some(Doubt::NoCommand))),
    };
    for checkout in [trial.with_fix, trial.without_fix].into_iter().flatten() {
        checkout.release().await;
    }
    let (level, doubt) = judged?;

    let tests = tests.unwrap_or_default();
    let lines: Vec<_> = [&commands.setup, &commands.check, &commands.test]
        .into_iter()
        .flatten()
        .map(|command| command.line.as_str())
        .collect();
    let Observations { check_base, check_fix, test_fix, test_base } = trial.seen;
    let evidence = Evidence {
        commit: fix.to_owned(),
        level,
        doubt,
        detail: None,
        proof: None,
        flags: workflow::flags(&changes, &tests, &lines),
        tests,
        runs: [check_base, check_fix, test_fix, test_base].concat(),
    };
    run.log.note(doubt.map_or_else(
        || "Proven: the new tests fail without the fix and pass with it.".to_owned(),
        |doubt| doubt.to_string(),
    ));
    run.conclude(|db| run.update_attempt(db, |attempt| attempt.evidence = Some(evidence)))
}

struct Trial<'a> {
    run: &'a StepRun<'a>,
    fork: &'a str,
    fix: &'a str,
    seen: Observations,
    with_fix: Option<Checkout>,
    /// The base, with only the new tests added.
    without_fix: Option<Checkout>,
}

impl Trial<'_> {
    async fn hold(
        &mut self,
        check: &ShellCommand,
        tests: Result<&[String], Doubt>,
    ) -> Result<(EvidenceLevel, Option<Doubt>)> {
        let runner = &self.run.commands;
        let files = tests.unwrap_or_default();
        let chosen = runner.project.settings.commands.test.as_ref().map(|test| for_files(test, files));
        let test = chosen.as_ref().unwrap_or(check);
        loop {
            let purpose = match workflow::judge(&self.seen, tests, chosen.is_some()) {
                Judgement::Settled(level, doubt) => return Ok((level, doubt)),
                Judgement::Run(purpose) => purpose,
            };
            let (slot, commit, overlay, command, runs) = match purpose {
                RunPurpose::Setup | RunPurpose::CheckBase | RunPurpose::OldTests | RunPurpose::Control => {
                    self.seen.check_base.extend(runner.baseline(self.fork).await?.map(|baseline| baseline.run));
                    continue;
                }
                RunPurpose::CheckFix => (&mut self.with_fix, self.fix, None, check, &mut self.seen.check_fix),
                RunPurpose::TestFix => (&mut self.with_fix, self.fix, None, test, &mut self.seen.test_fix),
                RunPurpose::TestBase => {
                    (&mut self.without_fix, self.fork, Some((self.fix, files)), test, &mut self.seen.test_base)
                }
            };
            let checkout = match slot {
                Some(checkout) => checkout,
                None => slot.insert(runner.check_out(commit, overlay).await?),
            };
            runs.push(runner.run_in(checkout, purpose, command).await?);
        }
    }
}

/// An agent chose the names, so each is quoted, and none can pass for an option.
fn for_files(test: &ShellCommand, files: &[String]) -> ShellCommand {
    let word = |file: &String| process::quote(&if file.starts_with('-') { format!("./{file}") } else { file.clone() });
    let words = files.iter().map(word).collect::<Vec<_>>().join(" ");
    // Quotes of the user's around the placeholder would undo ours.
    let line = test.line.replace("\"{files}\"", "{files}").replace("'{files}'", "{files}").replace("{files}", &words);
    ShellCommand { line, timeout_secs: test.timeout_secs }
}
