//! The real CLIs in unusual cases: other forms of answer, logins, usage limits and costs.

use super::bench::Bench;
use super::model::{Cli, Model, fenced};
use orchai_core::ErrorCode;
use orchai_core::agents::{AgentOutcome, AgentRequest};
use orchai_core::model::{AgentSpec, Answer, ProjectCommands, Role, ShellCommand};
use serde_json::{Value, json};

const REPORT: &str = "# Cause\n\nThe bug is on the first line of `app.txt`.";

fn verdict() -> Value {
    json!({"verdict": "fix", "summary": "Fix it."})
}

async fn analyse(bench: &Bench, cli: Cli) -> AgentOutcome {
    bench.run(&bench.request(cli.spec(), Role::Analyst)).await
}

async fn answer_to(cli: Cli, script: &[Value]) -> Answer {
    let mut bench = Bench::new(true);
    let _model = Model::start(&mut bench.world, cli, script);
    analyse(&bench, cli).await.answer.unwrap()
}

#[tokio::test]
async fn a_report_and_a_verdict_come_back_however_the_model_gives_them() {
    let tool = json!({"tool": "StructuredOutput", "input": verdict()});
    let prose_then_tool = json!({"text": REPORT, "tool": "StructuredOutput", "input": verdict()});
    for (cli, script) in [
        (Cli::Claude, vec![fenced(REPORT, &verdict()), json!({"text": "It is above."})]),
        (Cli::Claude, vec![prose_then_tool]),
        (Cli::Claude, vec![json!({"text": REPORT}), tool.clone()]),
        // Claude Code's own reminder gets no verdict, and Orchai's does.
        (Cli::Claude, vec![json!({"text": REPORT}), json!({"text": "Done."}), tool]),
        (Cli::Codex, vec![fenced(REPORT, &verdict())]),
        (Cli::Codex, vec![json!({"text": REPORT}), json!({"text": verdict().to_string()})]),
    ] {
        let answer = answer_to(cli, &script).await;
        assert_eq!((&*answer.report, answer.verdict.is_some()), (REPORT, true), "{script:?}");
    }
}

#[tokio::test]
async fn claude_keeps_the_users_gateway_and_key_helper_but_not_their_hooks() {
    let mut bench = Bench::new(true);
    let mut model = Model::start(&mut bench.world, Cli::Claude, &[Cli::Claude.answer(REPORT, &json!({"summary": ""}))]);
    let gateway = bench.world.env.remove("ANTHROPIC_BASE_URL").unwrap();
    bench.world.set("ANTHROPIC_API_KEY", "");
    let settings = json!({
        "env": {"ANTHROPIC_BASE_URL": gateway.to_str()},
        "apiKeyHelper": bench.plant_program("home/.claude/key.sh", "echo dummy"),
        "hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "touch hook-ran"}]}]},
    });
    bench.plant("home/.claude/settings.json", &settings.to_string());
    let spec = AgentSpec::parse("claude --print --model own-model").unwrap();

    assert_eq!(bench.run(&bench.request(spec, Role::Developer)).await.answer.unwrap().report, REPORT);
    assert!(model.heard("\"model\":\"own-model\"") && !bench.worktree.path.join("hook-ran").exists());
}

#[tokio::test]
async fn without_the_sandbox_a_developer_may_run_the_projects_own_commands() {
    let mut bench = Bench::new(false);
    let cli = Cli::Claude;
    bench.plant_program(bench.worktree.path.join("ci/verify").to_str().unwrap(), "echo VERIFIED-$1");
    let script = [cli.shell("ci/verify one"), cli.shell("sudo -V"), cli.answer("", &json!({"summary": "Done."}))];
    let _model = Model::start(&mut bench.world, cli, &script);
    let commands = ProjectCommands { test: Some(ShellCommand::new("cd . && ci/verify {files}")), ..Default::default() };
    bench.run(&AgentRequest { commands, ..bench.request(cli.spec(), Role::Developer) }).await.answer.unwrap();
    assert!(bench.log().contains("VERIFIED-one") && bench.log().contains("! Bash denied"));
}

#[tokio::test]
async fn a_link_in_place_of_the_instructions_does_not_leak_its_target() {
    let mut bench = Bench::new(true);
    let key = bench.plant("home/.ssh/id_ed25519", "planted key");
    std::fs::remove_file(bench.worktree.path.join("CLAUDE.md")).unwrap();
    std::os::unix::fs::symlink(key, bench.worktree.path.join("CLAUDE.md")).unwrap();
    let mut model = Model::start(&mut bench.world, Cli::Claude, &[Cli::Claude.answer(REPORT, &verdict())]);
    analyse(&bench, Cli::Claude).await.answer.unwrap();
    assert!(model.heard("keep it short") && !model.heard("planted key"));
}

#[tokio::test]
async fn an_option_of_the_users_that_is_wrong_is_not_blamed_on_the_version() {
    let mut bench = Bench::new(true);
    let _model = Model::start(&mut bench.world, Cli::Claude, &[]);
    let spec = AgentSpec::parse("claude --prompt x").unwrap();
    let error = bench.run(&bench.request(spec, Role::Analyst)).await.answer.unwrap_err();
    assert!(error.code == ErrorCode::AgentCantStart && error.message.english().contains("--prompt"), "{error}");
}

/// `pipeline::limits` has the same for Claude Code.
#[tokio::test]
async fn a_cli_with_no_key_is_logged_out() {
    for (cli, key) in
        [(Cli::Codex, "SCRIPTED_API_KEY"), (Cli::Gemini, "GEMINI_API_KEY"), (Cli::OpenCode, "ANTHROPIC_API_KEY")]
    {
        let mut bench = Bench::new(true);
        let _model = Model::start(&mut bench.world, cli, &[cli.answer(REPORT, &verdict())]);
        bench.world.env.remove(key);
        assert_eq!(analyse(&bench, cli).await.answer.unwrap_err().code, ErrorCode::AgentLoggedOut, "{cli:?}");
    }
}

#[tokio::test]
async fn claude_is_not_left_to_try_a_refused_key_for_minutes() {
    let mut bench = Bench::new(true);
    let refusal = json!({"status": 401, "body": {"error": {"type": "authentication_error", "message": "invalid"}}});
    let mut model = Model::start(&mut bench.world, Cli::Claude, &[refusal]);
    assert_eq!(analyse(&bench, Cli::Claude).await.answer.unwrap_err().code, ErrorCode::AgentLoggedOut);
    assert!(model.requests().len() < 10);
}

#[tokio::test]
async fn a_run_stops_at_its_budget_and_says_what_it_cost() {
    for cli in [Cli::Claude, Cli::OpenCode] {
        let mut bench = Bench::new(true);
        let _model = Model::start(&mut bench.world, cli, &[cli.read("app.txt"), cli.read("test.sh")]);
        let outcome =
            bench.run(&AgentRequest { budget_usd: Some(0.005), ..bench.request(cli.spec(), Role::Analyst) }).await;
        assert_eq!(outcome.answer.unwrap_err().code, ErrorCode::CostCap);
        assert!(outcome.usage.cost_usd.unwrap() >= 0.005);
    }
}

#[tokio::test]
async fn a_resumed_conversation_has_its_whole_budget() {
    let mut bench = Bench::new(true);
    let (cli, read) = (Cli::Claude, Cli::Claude.read("app.txt"));
    let answer = cli.answer(REPORT, &verdict());
    let _model =
        Model::start(&mut bench.world, cli, &[read.clone(), read.clone(), read.clone(), answer.clone(), read, answer]);
    let first = analyse(&bench, cli).await;
    let (resume, budget_usd) = (first.answer.unwrap().conversation, first.usage.cost_usd);
    let second = bench.run(&AgentRequest { resume, budget_usd, ..bench.request(cli.spec(), Role::Analyst) }).await;
    assert_eq!(second.answer.unwrap().report, REPORT);
}
