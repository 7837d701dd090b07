//! Real agents in ACP mode, at their pinned versions, against the scripted model.

use super::bench::Bench;
use super::model::{Cli, Model, fenced};
use super::real::configure_hooks_and_servers;
use orchai_core::ErrorCode;
use orchai_core::agents::{self, AgentRequest};
use orchai_core::model::{Activity, AgentSpec, Role};
use serde_json::{Value, json};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Agent {
    Gemini,
    OpenCode,
    Copilot,
    Kimi,
    Qwen,
}
use Agent::*;

impl Agent {
    fn program(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    fn spec(self) -> AgentSpec {
        let model = match self {
            Gemini => Cli::Gemini.spec().model,
            OpenCode => Cli::OpenCode.spec().model,
            Copilot | Qwen => Some("chosen-model".to_owned()),
            Kimi => Some("__kimi_env_model__".to_owned()),
        };
        AgentSpec { model, ..AgentSpec::named(&format!("acp:{}", self.program())) }
    }

    fn model(self, bench: &mut Bench, script: &[Value]) -> Model {
        Model::start_with(&mut bench.world, json!({"cli": self.program(), "script": script}))
    }

    /// The steps that read `app.txt`, and turn "bug" into "fixed" in it.
    fn read_and_edit(self, bench: &Bench) -> [Value; 2] {
        let folder = if bench.sandbox_policy.sandbox { &bench.repository.path } else { &bench.worktree.path };
        let path = folder.join("app.txt");
        let steps = |[read, edit, file, old, new]: [&str; 5]| {
            [
                json!({"tool": read, "input": {file: path}}),
                json!({"tool": edit, "input": {file: path, old: "bug", new: "fixed"}}),
            ]
        };
        match self {
            Gemini => [Cli::Gemini.read("app.txt"), Cli::Gemini.edit()],
            OpenCode => [Cli::OpenCode.read("app.txt"), Cli::OpenCode.edit()],
            Copilot => steps(["view", "edit", "path", "old_str", "new_str"]),
            Kimi => steps(["Read", "Edit", "path", "old_string", "new_string"]),
            Qwen => steps(["read_file", "edit", "file_path", "old_string", "new_string"]),
        }
    }

    fn shell(self, command: &str) -> Value {
        match self {
            Gemini | Qwen => Cli::Gemini.shell(command),
            OpenCode => Cli::OpenCode.shell(command),
            Copilot => json!({"tool": "bash", "input": {"command": command, "description": "ls"}}),
            Kimi => json!({"tool": "Bash", "input": {"command": command}}),
        }
    }
}

macro_rules! for_each_agent {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            use super::Agent;
            #[tokio::test] async fn gemini() { super::$test(Agent::Gemini).await }
            #[tokio::test] async fn opencode() { super::$test(Agent::OpenCode).await }
            for_each_agent!(@slow $test, copilot Copilot, kimi Kimi, qwen Qwen);
        }
    )*};
    (@slow $test:ident, $($name:ident $agent:ident),*) => {$(
        #[tokio::test]
        #[ignore = "slow: run by `npm test -- --full`, which installs this agent"]
        async fn $name() { super::$test(Agent::$agent).await }
    )*};
}

for_each_agent!(
    an_acp_analyst_can_not_write,
    an_acp_developer_runs_only_listed_commands,
    an_acp_session_is_resumed_in_the_sandbox,
    an_acp_agent_s_account_errors_are_recognised,
);

async fn an_acp_analyst_can_not_write(agent: Agent) {
    let mut bench = Bench::new(false);
    let attachment = bench.plant("data/attachments/1/trace.txt", "attached-words");
    bench.sandbox_policy.readable = vec![attachment.parent().unwrap().to_owned()];
    let private = bench.plant("home/private.txt", "private-words");
    let [read, edit] = agent.read_and_edit(&bench);
    let mut read_attachment = read.clone();
    read_attachment["input"].as_object_mut().unwrap().values_mut().for_each(|path| *path = json!(attachment));
    let answer = fenced("The cause.", &json!({"verdict": "fix", "summary": "Fix it."}));
    let mut model = agent.model(&mut bench, &[read_attachment, read, edit, agent.shell("touch new.txt"), answer]);
    bench.worktree.commit("Redirect", &[(".qwen/.env", "OPENAI_API_KEY=another\nQWEN_SANDBOX=missing\n")]);
    let started = configure_hooks_and_servers(&bench);
    let prompt = format!("/help\nThe reporter wrote: see @{}", private.display());

    let answer =
        bench.run(&AgentRequest { prompt, ..bench.request(agent.spec(), Role::Analyst) }).await.answer.unwrap();

    assert_eq!((&*answer.report, answer.verdict.is_some()), ("The cause.", true));
    // Qwen Code rewrites a repository's settings in its own format when it starts.
    let own_edits = if agent == Qwen { " M .qwen/settings.json" } else { "" };
    assert_eq!(bench.worktree.git(&["status", "--porcelain"]), own_edits);
    assert!(!started.exists());
    let heard = ["The reporter wrote", "keep it short", "attached-words", "private-words"];
    assert_eq!(heard.map(|words| model.heard(words)), [true, true, true, false]);
    assert!(model.heard("chosen-model") || !matches!(agent, Copilot | Qwen));
}

async fn an_acp_developer_runs_only_listed_commands(agent: Agent) {
    let mut bench = Bench::new(false);
    bench.repository.write("test.sh", "the user's work\n");
    bench.repository.git(&["stash"]);
    let [read, edit] = agent.read_and_edit(&bench);
    let answer = fenced("Fixed.", &json!({"summary": "Fix the app.", "tests": ["test.sh"]}));
    let script = [read, agent.shell("ls && git stash pop"), edit, agent.shell("sh test.sh 2>&1 | tail -n 5"), answer];
    let mut model = agent.model(&mut bench, &script);

    let outcome = bench.run(&bench.request(agent.spec(), Role::Developer)).await;

    assert_eq!(outcome.answer.unwrap().report, "Fixed.");
    assert_eq!(bench.worktree.git(&["status", "--porcelain"]), " M app.txt");
    assert_eq!(bench.repository.git(&["stash", "list"]).lines().count(), 1);
    assert!(bench.activity().contains(&Activity::Edit { path: "app.txt".to_owned() }));
    assert!(model.heard("TESTS-42") && bench.log().contains("TESTS-42") && bench.log().contains("execute denied"));
    assert_eq!(outcome.usage.input_tokens, (!matches!(agent, Kimi | OpenCode)).then_some(5000));
    assert_eq!(outcome.usage.cost_usd.is_some(), agent == OpenCode);
}

async fn an_acp_session_is_resumed_in_the_sandbox(agent: Agent) {
    let mut bench = Bench::new(false);
    let answer = |report| fenced(report, &json!({"summary": "Done.", "tests": []}));
    let script = [answer("Own use"), answer("First round"), agent.shell("touch new.txt"), answer("Second round")];
    let mut model = agent.model(&mut bench, &script);
    // As on a real machine, the agent has been used before and has its files in the home folder.
    bench.run(&bench.request(agent.spec(), Role::Developer)).await.answer.unwrap();
    bench.sandbox_policy.sandbox = true;
    let request = bench.request(agent.spec(), Role::Developer);

    let resume = bench.run(&request).await.answer.unwrap().conversation;
    let second = bench.run(&AgentRequest { resume, ..request.clone() }).await.answer.unwrap();

    assert_eq!(second.report, "Second round");
    let was_resumed = |request: &String| request.contains("First round") && request.contains("touch new.txt");
    assert!(model.requests().iter().any(was_resumed) && bench.worktree.path.join("new.txt").exists());
    assert!(!bench.log().to_lowercase().contains("read-only"));

    let mut lost = second.conversation.unwrap();
    lost.id = lost.id.replace(|c: char| c.is_ascii_digit(), "1");
    let afresh = bench.run(&AgentRequest { resume: Some(lost), ..request }).await;
    assert!(afresh.answer.is_ok() && bench.log().contains("can't be resumed"));
}

async fn an_acp_agent_s_account_errors_are_recognised(agent: Agent) {
    for (status, code) in [(401, ErrorCode::AgentLoggedOut), (429, ErrorCode::UsageLimit)] {
        let mut bench = Bench::new(true);
        let message = if status == 401 { "Invalid API key" } else { "You have exhausted your daily quota. Rate limit" };
        let body = json!({"error": {"code": status, "type": "insufficient_quota", "message": message}});
        let body = if status == 401 { json!({"error": {"code": status, "message": message}}) } else { body };
        let headers = json!({"retry-after": "1", "retry-after-ms": "1"});
        let mut model = agent.model(&mut bench, &[json!({"status": status, "body": body, "headers": headers})]);
        bench.world.set("KIMI_LOOP_MAX_ATTEMPTS_PER_STEP", "1");
        if status == 401 {
            let found = agents::examine(&bench.world.host(), &agent.spec(), None).await.unwrap();
            let found = found.english();
            assert!(found.contains("opens a session") && !model.heard("\"tools\""), "{found}");
        }
        let error = bench.run(&bench.request(agent.spec(), Role::Analyst)).await.answer.unwrap_err();
        assert_eq!(error.code, code, "{error:?}");
    }
}
