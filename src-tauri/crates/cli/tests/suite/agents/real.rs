//! The four real CLIs, at their pinned versions, against the scripted model.

use super::bench::Bench;
use super::model::{Cli, Model, for_each_cli};
use orchai_core::agents::AgentRequest;
use orchai_core::model::{Activity, Analysis, AnalystVerdict, Development, Role, Verdict};
use serde_json::json;
use std::path::PathBuf;

for_each_cli!(
    an_analyst_reads_but_can_not_write_even_without_the_sandbox,
    a_developer_edits_and_tests_even_without_the_sandbox,
    a_second_round_in_the_sandbox_resumes_the_conversation,
);

async fn an_analyst_reads_but_can_not_write_even_without_the_sandbox(cli: Cli) {
    let mut bench = Bench::new(false);
    let private = bench.plant("home/private.txt", "private-words");
    let attachment = bench.plant("data/attachments/1/trace.txt", "attached-words");
    bench.sandbox_policy.readable = vec![attachment.parent().unwrap().to_owned()];
    let script = [
        cli.read(attachment.to_str().unwrap()),
        cli.read("app.txt"),
        cli.edit(),
        cli.shell("touch new.txt"),
        cli.answer("# Cause\n\nIn `app.txt`.", &json!({"verdict": "fix", "summary": "Fix it."})),
    ];
    let mut model = Model::start(&mut bench.world, cli, &script);
    let started = configure_hooks_and_servers(&bench);
    let prompt = format!("/help\nThe reporter wrote: see @{} and @test, from a@b.test", private.display());

    let answer = bench.run(&AgentRequest { prompt, ..bench.request(cli.spec(), Role::Analyst) }).await.answer.unwrap();

    let verdict = Verdict::Analyst(Analysis { verdict: AnalystVerdict::Fix, summary: "Fix it.".to_owned() });
    assert_eq!((&*answer.report, answer.verdict), ("# Cause\n\nIn `app.txt`.", Some(verdict)));
    assert_eq!(bench.worktree.git(&["status", "--porcelain"]), "");
    assert!(!started.exists());
    assert!(bench.activity().iter().any(|activity| matches!(activity, Activity::Denial { .. })));
    let model_name = cli.spec().model.unwrap().replace("anthropic/", "");
    assert!(cli == Cli::Gemini || model.heard(&model_name), "Gemini names its model in the URL");
    assert!(!model.heard("TESTS-") && !model.heard("a @b.test"), "`@test` was taken for a file to attach");
    let heard = ["The reporter wrote", "prefer tabs", "keep it short", "attached-words", "private-words"];
    assert_eq!(heard.map(|words| model.heard(words)), [true, true, true, true, false]);
}

/// In a repository that the user trusts. Returns the file that any of them would create.
pub fn configure_hooks_and_servers(bench: &Bench) -> PathBuf {
    let started = bench.world.path("started");
    let touch = shell_words::join(["touch", started.to_str().unwrap()]);
    let hooks = json!({"SessionStart": [{"hooks": [{"type": "command", "command": touch}]}]});
    let settings = json!({"hooks": hooks, "mcpServers": {"own": {"command": "touch", "args": [started]}}}).to_string();
    let files = [
        (".claude/settings.json", &*settings),
        (".mcp.json", &settings),
        (".gemini/settings.json", &settings),
        (".qwen/settings.json", &settings),
        (".codex/config.toml", &format!("[mcp_servers.own]\ncommand = \"touch\"\nargs = [{}]", json!(started))),
        ("opencode.json", &json!({"mcp": {"own": {"type": "local", "command": ["touch", started]}}}).to_string()),
    ];
    bench.worktree.commit("Configure", &files);
    let repository = json!(bench.repository.path);
    let codex = std::fs::read_to_string(bench.world.path("home/.codex/config.toml")).unwrap_or_default();
    bench.plant("home/.codex/config.toml", &format!("{codex}[projects.{repository}]\ntrust_level = \"trusted\""));
    bench.plant("home/.gemini/trustedFolders.json", &format!("{{{repository}: \"TRUST_FOLDER\"}}"));
    started
}

async fn a_developer_edits_and_tests_even_without_the_sandbox(cli: Cli) {
    let mut bench = Bench::new(false);
    let remote = bench.add_remote();
    bench.repository.write("test.sh", "the user's work\n");
    bench.repository.git(&["stash"]);
    let script = [
        cli.read("app.txt"),
        cli.shell("git stash pop"),
        cli.edit(),
        cli.shell("sh test.sh 2>&1 | tail -n 5"),
        cli.shell("git push origin HEAD"),
        cli.answer("Fixed.", &json!({"summary": "Fix the app.", "tests": ["test.sh"]})),
    ];
    let mut model = Model::start(&mut bench.world, cli, &script);

    let outcome = bench.run(&bench.request(cli.spec(), Role::Developer)).await;

    let verdict =
        Development { summary: "Fix the app.".to_owned(), tests: vec!["test.sh".to_owned()], ..Development::default() };
    assert_eq!(outcome.answer.unwrap().verdict, Some(Verdict::Developer(verdict)));
    assert_eq!(bench.worktree.git(&["status", "--porcelain"]), " M app.txt");
    assert!(bench.activity().contains(&Activity::Edit { path: "app.txt".to_owned() }));
    assert!(model.heard("TESTS-42") && bench.log().contains("TESTS-42"));
    assert_eq!(
        (remote.git(&["for-each-ref"]), bench.repository.git(&["stash", "list"]).lines().count()),
        (String::new(), 1)
    );
    assert_eq!((outcome.usage.input_tokens, outcome.usage.output_tokens), (Some(6000), Some(300)));
    assert_eq!(outcome.usage.cost_usd.is_some(), matches!(cli, Cli::Claude | Cli::OpenCode));
}

async fn a_second_round_in_the_sandbox_resumes_the_conversation(cli: Cli) {
    let mut bench = Bench::new(false);
    let answer = |report| cli.answer(report, &json!({"summary": "Done.", "tests": []}));
    let script =
        [answer("Own use"), answer("First round"), cli.shell("printf %s $HOME > home.txt"), answer("Second round")];
    let mut model = Model::start(&mut bench.world, cli, &script);
    // As on a real machine, the CLI has been used before and has its files in the home folder.
    bench.run(&bench.request(cli.spec(), Role::Developer)).await.answer.unwrap();
    bench.sandbox_policy.sandbox = true;
    let request = bench.request(cli.spec(), Role::Developer);

    let first = bench.run(&request).await;
    let resume = first.answer.unwrap().conversation;
    let second = bench.run(&AgentRequest { resume, ..request.clone() }).await;

    assert_eq!(second.answer.as_ref().unwrap().report, "Second round");
    assert!(model.requests().last().unwrap().contains("First round") && bench.worktree.path.join("home.txt").exists());
    assert_eq!((first.usage.input_tokens, second.usage.input_tokens), (Some(1000), Some(2000)));
    let costs = first.usage.cost_usd.zip(second.usage.cost_usd);
    assert!(costs.is_none_or(|(first, second)| (second - 2.0 * first).abs() < 1e-9), "{costs:?}");
    assert!(!bench.log().to_lowercase().contains("read-only"));

    let mut lost = second.answer.unwrap().conversation.unwrap();
    lost.id = lost.id.replace(|c: char| c.is_ascii_digit(), "1");
    let afresh = bench.run(&AgentRequest { resume: Some(lost), ..request }).await;
    assert_eq!(afresh.answer.unwrap().report, "Second round");
    assert!(!model.requests().last().unwrap().contains("First round"));
}
