//! `orchai project try`, and the offer to run it on a new project.

use crate::display::describe_run;
use crate::exit::Exit;
use crate::output;
use crate::session::Session;
use orchai_core::Result;
use orchai_core::model::{CommandRun, Project, RunPurpose, RunResult};
use std::io::{IsTerminal, stderr, stdin};

pub async fn run(session: &Session, project: Project) -> Result<Exit> {
    output::progress(&format!("Trying the commands on a new checkout of {}…", project.base_branch));
    let runs = session.api.try_project_commands(&project.id, project.settings.commands).await?;
    let failed = |run: &CommandRun| run.result != RunResult::Passed;
    session.print(&runs, |runs| {
        let described: Vec<_> = runs.iter().map(|run| describe_run(run, failed(run))).collect();
        format!("{}\n\n{}", described.join("\n"), runs.last().map(conclusion).unwrap_or_default())
    });
    Ok(if runs.iter().any(failed) { Exit::Failed } else { Exit::Done })
}

/// Offers to try the project's commands. It asks if there is a terminal, and otherwise prints the command to run. The
/// project stays added whatever the result.
pub async fn offer(session: &Session, project: Project) {
    let command = format!("orchai project try --project {}", shell_words::quote(&project.name));
    let is_interactive = !session.options.json && stdin().is_terminal() && stderr().is_terminal();
    let tried = async {
        let is_wanted = is_interactive && tokio::task::spawn_blocking(is_accepted).await.unwrap_or(false);
        if is_wanted && let Err(error) = run(session, project).await {
            output::error(&error);
        }
        is_wanted
    };
    // Adding the project has listened for Ctrl+C, so the signal no longer ends the process by itself.
    let was_tried = tokio::select! {
        was_tried = tried => was_tried,
        Ok(()) = tokio::signal::ctrl_c() => false,
    };
    if !was_tried {
        output::progress(&format!("See that the commands work before the first ticket: {command}"));
    }
}

fn is_accepted() -> bool {
    output::progress("\nTry the commands now, on a new checkout? No agent runs. [Y/n]");
    let mut answer = String::new();
    // The end of the input is not an answer.
    stdin().read_line(&mut answer).is_ok_and(|length| length > 0)
        && ["", "y", "yes"].contains(&answer.trim().to_lowercase().as_str())
}

/// What the last of the runs means for the project.
fn conclusion(run: &CommandRun) -> String {
    let time = duration(run.duration_ms);
    let advice = match (run.purpose, run.result, run.tests) {
        (RunPurpose::Setup, RunResult::Passed, _) => {
            "The setup works. Give a check with `orchai project set --check CMD`."
        }
        (RunPurpose::Setup, ..) => "The setup did not work. Change it with `orchai project set --setup CMD`.",
        (_, RunResult::TimedOut, _) => {
            "The check ran out of time. Give it more with `orchai project set --check-timeout`."
        }
        (.., Some(tests)) if tests.passed == 0 => {
            "No test passes, so the commands may be wrong. Change them with `orchai project set`."
        }
        (.., Some(tests)) if tests.failed > 0 => {
            "Tests that already fail on the base are fine: they are left out of every verdict."
        }
        (_, RunResult::Passed, Some(_)) => "The project is ready.",
        (_, RunResult::Passed, None) => {
            return format!(
                "The check passes in {time}, but gives no result test by test, so proofs will be coarser.\n\
                 If it can write JUnit XML or TAP, name the files with `orchai project set --report GLOB`."
            );
        }
        (_, RunResult::Failed, Some(_)) => {
            "No test fails, but something else in the check does. Read its output above."
        }
        (_, RunResult::Failed | RunResult::CouldNotRun, _) => {
            "The check did not work. Read its output above, or change it with `orchai project set --check CMD`."
        }
    };
    run.tests.map(|tests| format!("{}, {time}\n", tests.message())).unwrap_or_default() + advice
}

fn duration(milliseconds: u32) -> String {
    match milliseconds.saturating_add(500) / 1000 {
        0 => format!("{:.1} s", f64::from(milliseconds) / 1000.0),
        seconds @ 1..60 => format!("{seconds} s"),
        seconds => format!("{} min {} s", seconds / 60, seconds % 60),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use orchai_core::model::TestCounts;

    fn concluded(result: RunResult, passed: u32, failed: u32) -> String {
        conclusion(&CommandRun {
            purpose: RunPurpose::CheckBase,
            command: String::new(),
            result,
            exit_code: None,
            output: String::new(),
            duration_ms: 41_200,
            tests: Some(TestCounts { passed, failed, skipped: 0 }),
        })
    }

    #[test]
    fn failing_tests_are_fine_only_when_the_check_ends_and_others_pass() {
        let usual = concluded(RunResult::Failed, 1409, 3);
        assert!(usual.starts_with("1,412 tests found, 3 fail, 41 s\nTests that already fail"), "{usual}");
        assert!(concluded(RunResult::Failed, 0, 3).contains("No test passes"));
        assert!(concluded(RunResult::Passed, 0, 0).contains("No test passes"));
        assert!(concluded(RunResult::Failed, 5, 0).contains("something else"));
        assert!(concluded(RunResult::TimedOut, 5, 1).contains("ran out of time"));
    }
}
