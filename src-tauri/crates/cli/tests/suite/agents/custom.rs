//! Any command as an agent.

use super::bench::Bench;
use orchai_core::ErrorCode;
use orchai_core::agents::AgentRequest;
use orchai_core::model::{AgentSpec, Analysis, AnalystVerdict, Answer, Role, Usage, Verdict};
use orchai_testkit::agent::answer;
use serde_json::json;
use std::time::Duration;

fn asks_for_a_fix(report: &str) -> String {
    answer(report, &json!({"verdict": "fix", "summary": "Fix it."}))
}

fn fix(report: &str) -> Answer {
    let verdict = Verdict::Analyst(Analysis { verdict: AnalystVerdict::Fix, summary: "Fix it.".to_owned() });
    Answer { report: report.to_owned(), verdict: Some(verdict), conversation: None }
}

#[tokio::test]
async fn it_gets_a_long_prompt_whole_and_its_output_is_the_answer() {
    let bench = Bench::new(true);
    let script =
        format!("echo $ORCHAI_ROLE $ORCHAI_TICKET $(wc -c) $(cat app.txt); echo aside >&2; {}", asks_for_a_fix("é"));
    let outcome =
        bench.run(&AgentRequest { prompt: "x".repeat(300_000), ..bench.scripted(Role::Analyst, &script) }).await;
    assert_eq!((outcome.answer, outcome.usage), (Ok(fix("analyst 1 300000 bug\né")), Usage::default()));
}

#[tokio::test]
async fn a_missing_verdict_is_asked_for_once_more() {
    let bench = Bench::new(true);
    let script =
        format!("if grep -q \"verdict can't be used\"; then {}; else echo The long report; fi", asks_for_a_fix(""));
    assert_eq!(bench.run(&bench.scripted(Role::Analyst, &script)).await.answer, Ok(fix("The long report")));
}

#[tokio::test]
async fn without_a_verdict_an_analyst_keeps_its_report_and_a_reviewer_fails() {
    let bench = Bench::new(true);
    let analyst = bench.run(&bench.scripted(Role::Analyst, "echo Unsure")).await.answer;
    assert_eq!(analyst, Ok(Answer { report: "Unsure".to_owned(), verdict: None, conversation: None }));
    assert_eq!(bench.log().matches("Unsure").count(), 2);
    let reviewer = bench.run(&bench.scripted(Role::Reviewer, &asks_for_a_fix("Fine"))).await.answer;
    assert_eq!(reviewer.unwrap_err().code, ErrorCode::InvalidVerdict);
}

#[tokio::test]
async fn a_developer_needs_no_verdict_and_is_not_asked_again() {
    let bench = Bench::new(true);
    let outcome = bench.run(&bench.scripted(Role::Developer, "echo once >> app.txt")).await;
    assert_eq!((outcome.answer.unwrap().verdict, &*bench.worktree.read("app.txt")), (None, "bug\nonce\n"));
}

#[tokio::test]
async fn a_failed_exit_outweighs_a_verdict_and_quotes_the_last_words() {
    let bench = Bench::new(true);
    let script = format!("{}; echo out of cheese >&2; exit 7", asks_for_a_fix("Report"));
    let error = bench.run(&bench.scripted(Role::Analyst, &script)).await.answer.unwrap_err();
    assert_eq!(
        (error.code, error.message.english()),
        (ErrorCode::AgentFailed, "The agent `sh` exited with code 7: out of cheese.")
    );
}

#[tokio::test]
async fn a_stall_is_told_from_a_timeout() {
    let bench = Bench::new(true);
    let silent = AgentRequest { stall: Duration::from_secs(1), ..bench.scripted(Role::Analyst, "sleep 600") };
    let slow = AgentRequest { timeout: Duration::from_secs(1), ..bench.scripted(Role::Analyst, "sleep 600") };
    let (silent, slow) = tokio::join!(bench.run(&silent), bench.run(&slow));
    assert_eq!(
        (silent.answer.unwrap_err().code, slow.answer.unwrap_err().code),
        (ErrorCode::Stalled, ErrorCode::Timeout)
    );
}

#[tokio::test]
async fn a_missing_agent_says_how_to_install_it() {
    let bench = Bench::new(true);
    let spec = AgentSpec::named(bench.world.path("nowhere/codex").to_str().unwrap());
    let error = bench.run(&bench.request(spec, Role::Analyst)).await.answer.unwrap_err();
    assert_eq!(error.code, ErrorCode::AgentMissing);
    assert!(error.hint.english().contains("npm install -g @openai/codex"));
}

#[tokio::test]
async fn a_cli_that_lacks_an_option_is_called_too_old() {
    let bench = Bench::new(true);
    let old =
        "[ \"$1\" = --help ] && echo '-p --output-format --verbose' && exit; echo 'error: unknown option' >&2; exit 1";
    let spec = AgentSpec::named(bench.plant_program("home/old/claude", old).to_str().unwrap());
    let error = bench.run(&bench.request(spec, Role::Analyst)).await.answer.unwrap_err();
    assert_eq!(error.code, ErrorCode::AgentTooOld);
    assert!(
        error.message.english().contains("--restricted")
            && error.hint.english().contains("@anthropic-ai/claude-code@latest")
    );
}
