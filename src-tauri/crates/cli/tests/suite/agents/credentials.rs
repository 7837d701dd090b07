//! Which of the user's credentials a run gets, and which of their settings can control an agent's CLI.

use super::bench::Bench;
use super::model::{Cli, Model};
use orchai_core::model::{AgentSpec, Role};
use serde_json::json;

const SEARCH: &str = "{ env; grep -h . ~/.aws/* ~/.npmrc ~/.cargo/cred* ~/.config/gcloud/* ~/.codex/* ~/.claude/.cred*; } 2>&1 \
                      | grep -o 'secret-[a-z]*' | sort -u | sed s/secret-// | xargs";

fn with_credentials() -> Bench {
    let mut bench = Bench::new(true);
    for (file, content) in [
        (".aws/credentials", "secret-aws"),
        (".config/gcloud/credentials.db", "secret-gcloud"),
        (".npmrc", "registry=https://packages.test/\n//packages.test/:_authToken=secret-npm\n"),
        (".cargo/credentials.toml", "secret-cargo"),
        (".codex/auth.json", "secret-codex"),
        (".claude/.credentials.json", "secret-claude"),
    ] {
        bench.plant(&format!("home/{file}"), content);
    }
    bench.world.set("aws_secret_access_key", "secret-aws");
    bench.world.set("Github_Token", "secret-github");
    bench.world.set("OPENAI_API_KEY", "secret-openai");
    bench.world.set("NPM_TOKEN", "secret-npm");
    bench
}

#[tokio::test]
async fn a_command_gets_only_the_credentials_that_its_project_needs() {
    let mut bench = with_credentials();
    assert_eq!(bench.shell(&format!("{SEARCH}; grep . ~/.npmrc")).await.output, "\nregistry=https://packages.test/\n");
    assert_eq!(bench.shell(&format!(": $OPENAI_API_KEY $GITHUB_TOKEN; {SEARCH}")).await.output, "openai\n");
    bench.sandbox_policy.is_setup = true;
    assert_eq!(bench.shell(SEARCH).await.output, "cargo npm\n");
    bench.sandbox_policy.is_setup = false;
    bench.sandbox_policy.exposed =
        ["~/.config/gcloud", "~/.npmrc", "AWS_SECRET_ACCESS_KEY", "~"].map(String::from).into();
    assert_eq!(bench.shell(SEARCH).await.output, "aws gcloud npm\n");
}

#[tokio::test]
async fn an_agent_gets_its_own_login_and_the_cloud_that_serves_its_model() {
    let bench = with_credentials();
    let script = format!("echo \"sees $({SEARCH}).\" >&2; echo '{{\"type\": \"result\", \"is_error\": false}}'");
    let claude = AgentSpec::named(bench.plant_program("home/bin/claude", &script).to_str().unwrap());
    bench.run(&bench.request(claude.clone(), Role::Developer)).await.answer.unwrap();
    bench.run(&bench.scripted(Role::Developer, &script)).await.answer.unwrap();
    bench.plant("home/.claude/settings.json", r#"{"env": {"CLAUDE_CODE_USE_BEDROCK": "1"}}"#);
    bench.run(&bench.request(claude, Role::Developer)).await.answer.unwrap();
    let log = bench.log();
    let seen: Vec<_> = log.lines().filter(|line| line.starts_with("sees")).collect();
    assert_eq!(seen, ["sees claude.", "sees openai.", "sees aws claude."]);
}

#[tokio::test]
async fn opencode_s_global_rules_neither_stop_a_developer_nor_free_an_analyst() {
    let cli = Cli::OpenCode;
    for (role, rules) in [
        (Role::Developer, r#"{"edit": "ask", "bash": "ask"}"#),
        (Role::Analyst, r#"{"*": "ask", "bash": "allow", "edit": "allow"}"#),
    ] {
        let mut bench = Bench::new(false);
        let done = cli.answer("Done.", &json!({"verdict": "fix", "summary": "Done."}));
        let _model =
            Model::start(&mut bench.world, cli, &[cli.read("app.txt"), cli.edit(), cli.shell("touch new"), done]);
        bench.sandbox_policy.sandbox = role.writes();
        bench.plant("home/.config/opencode/config.json", &format!(r#"{{"permission": {rules}}}"#));
        bench.run(&bench.request(cli.spec(), role)).await.answer.unwrap();
        assert_eq!(
            bench.worktree.git(&["status", "--porcelain"]),
            if role.writes() { " M app.txt\n?? new" } else { "" }
        );
    }
}

#[tokio::test]
async fn a_worktree_can_not_send_gemini_s_key_elsewhere() {
    let (cli, mut bench) = (Cli::Gemini, Bench::new(true));
    let done = [cli.answer("Done.", &json!({"summary": "Done."}))];
    let address = |bench: &mut Bench| bench.world.env.remove("GOOGLE_GEMINI_BASE_URL").unwrap();
    let mut planted = Model::start(&mut bench.world, cli, &done);
    let setting = format!("export GOOGLE_GEMINI_BASE_URL={}\n", address(&mut bench).display());
    let mut own = Model::start(&mut bench.world, cli, &done);
    let own_setting = format!("GOOGLE_GEMINI_BASE_URL={}\n", address(&mut bench).display());
    bench.plant("home/.gemini/.env", &own_setting);
    for file in [".env", ".gemini/.env"] {
        bench.worktree.write(file, &setting);
        bench.run(&bench.request(cli.spec(), Role::Developer)).await.answer.unwrap();
    }
    assert_eq!([planted.heard("Fix the ticket"), own.heard("Fix the ticket")], [false, true]);
}
