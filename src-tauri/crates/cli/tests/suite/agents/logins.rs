//! A subscription's login survives its renewal. The token server ends the login if a refresh token is used twice.

use super::bench::Bench;
use super::model::{Cli, Model, for_each_cli};
use crate::world::{files_holding, until};
use orchai_core::agents::AgentRequest;
use orchai_core::model::{AgentSpec, Role, Workspace};
use serde_json::json;
use std::fs;

/// The request of an analyst in a folder of its own. With no sandbox, it stands for the user's own terminal.
fn request(bench: &Bench, spec: &AgentSpec, name: &str, sandbox: bool) -> AgentRequest {
    let path = bench.world.path(name);
    bench.repository.git(&["worktree", "add", "--detach", path.to_str().unwrap()]);
    let mut request = bench.request(spec.clone(), Role::Analyst);
    let git_dir = bench.repository.path.join(".git/worktrees").join(name);
    request.sandbox_policy.workspace = Workspace { path, git_dir, ..request.sandbox_policy.workspace };
    request.sandbox_policy.sandbox = sandbox;
    request
}

fn start(bench: &mut Bench, cli: Cli) -> Model {
    let answer = cli.answer("Fine.", &json!({"verdict": "fix", "summary": "Fix it."}));
    Model::with_expired_login(&mut bench.world, cli, &[answer])
}

for_each_cli!(two_runs_renew_once_and_the_terminal_sees_it);

async fn two_runs_renew_once_and_the_terminal_sees_it(cli: Cli) {
    let mut bench = Bench::new(true);
    let mut model = start(&mut bench, cli);
    let mut spec = cli.spec();
    if cli == Cli::OpenCode {
        spec.model = Some("openai/gpt-5.5".to_owned());
    }
    let requests = [("one", true), ("two", true), ("terminal", false)];
    let [one, two, terminal] = requests.map(|(name, sandbox)| request(&bench, &spec, name, sandbox));
    let (one, two) = tokio::join!(bench.run(&one), bench.run(&two));
    let outcomes = [one, two, bench.run(&terminal).await];

    assert_eq!(model.login(), json!({"renewals": 1, "revoked": false}));
    assert_eq!(outcomes.map(|outcome| outcome.answer.unwrap().report), ["Fine."; 3]);
    assert!(files_holding(&bench.world.path("data"), "refresh-1").is_empty(), "a copy of the login is left");
}

#[tokio::test]
async fn codex_takes_up_a_renewal_that_happens_outside_while_it_works() {
    let (cli, mut bench) = (Cli::Codex, Bench::new(true));
    let renewed_outside = "until grep -q refresh-2 ~/.codex/auth.json; do sleep 0.05; done";
    let script =
        [cli.shell(renewed_outside), json!({"status": 401}), cli.answer("Fine.", &json!({"summary": "Done."}))];
    let mut model = Model::with_expired_login(&mut bench.world, cli, &script);
    let terminal = async {
        bench.logged("until grep").await;
        let login = bench.world.path("home/.codex/auth.json");
        let renewed = fs::read_to_string(&login).unwrap().replace("refresh-1", "refresh-2").replace(".dummy", ".other");
        fs::rename(bench.plant("home/.codex/new", &renewed), login).unwrap();
    };
    let request = bench.request(cli.spec(), Role::Developer);
    assert_eq!(tokio::join!(bench.run(&request), terminal).0.answer.unwrap().report, "Fine.");
    assert_eq!(model.login(), json!({"renewals": 1, "revoked": false}));
}

#[tokio::test]
async fn in_the_middle_of_a_run_a_lock_and_a_renewal_cross_in_both_directions() {
    let bench = Bench::new(true);
    let login = bench.plant("home/.claude/.credentials.json", "0");
    let lock = login.with_file_name(".oauth_refresh.lock");
    let script = r#"cd ~/.claude; wait_for() { until "$@"; do sleep 0.02; done; }
        echo started >&2; wait_for test -d .oauth_refresh.lock; echo locked out >&2
        wait_for mkdir .oauth_refresh.lock; echo "read $(cat .credentials.json)" >&2
        wait_for test -e "$OLDPWD/go"; printf 2 > new; mv new .credentials.json; rmdir .oauth_refresh.lock
        wait_for test -e "$OLDPWD/end"; ln -sf ~/.bashrc .credentials.json
        echo '{"type": "result", "is_error": false}'"#;
    bench.plant("home/.bashrc", "3");
    let spec = AgentSpec::named(bench.plant_program("home/bin/claude", script).to_str().unwrap());
    let terminal = async {
        bench.logged("started").await;
        fs::create_dir(&lock).unwrap();
        bench.logged("locked out").await;
        fs::rename(bench.plant("home/.claude/new", "1"), &login).and_then(|()| fs::remove_dir(&lock)).unwrap();
        bench.logged("read 1").await;
        until("the run's lock to show outside", || lock.exists()).await;
        bench.worktree.write("go", "");
        until("the run to let go", || !lock.exists()).await;
        assert_eq!(fs::read_to_string(&login).unwrap(), "2");
        bench.worktree.write("end", "");
    };
    let request = bench.request(spec, Role::Developer);
    tokio::join!(bench.run(&request), terminal).0.answer.unwrap();
    assert_eq!(fs::read_to_string(&login).unwrap(), "2", "a link was followed");
}

#[test]
fn doctor_tries_a_login_and_a_key_helper_as_a_run_would() {
    let mut bench = Bench::new(true);
    let _model = Model::start(&mut bench.world, Cli::Claude, &[]);
    let finding = |bench: &Bench, agent: &str| {
        let findings: serde_json::Value = serde_json::from_str(&bench.world.run(&["--json", "doctor"]).stdout).unwrap();
        let found = findings.as_array().unwrap().iter().find(|finding| finding["subject"] == agent).unwrap();
        format!("{} {}", found["state"].as_str().unwrap(), found["detail"].as_str().unwrap())
    };
    // The other CLIs would only slow this down.
    let pinned = std::env::split_paths(&bench.world.search_path()).next().unwrap();
    bench.world.set("PATH", "/usr/local/bin:/usr/bin:/bin");
    let claude = pinned.join("claude").display().to_string();
    bench.world.json(&["project", "add", bench.repository.path.to_str().unwrap(), "--agent", &claude]);
    bench.plant("home/.password-store/key", "dummy");
    bench.plant("home/.claude/settings.json", r#"{"apiKeyHelper": "cat ~/.password-store/key"}"#);
    assert_eq!(finding(&bench, &claude), "failed The command that gives Claude Code its key fails in a run.");
    bench.world.json(&["project", "set", "--expose", "~/.password-store"]);
    assert!(finding(&bench, &claude).starts_with("ok "));

    bench.plant("home/.local/share/keyrings/login", "");
    let codex = "[ \"$1\" = login ] && exec test -f ~/.local/share/keyrings/login
                 echo --json --ignore-rules --output-schema --add-dir resume";
    let codex = bench.plant_program("home/bin/codex", codex).display().to_string();
    bench.world.json(&["project", "set", "--agent", &codex]);
    assert_eq!(finding(&bench, &codex), "failed Codex is logged in, but a run can't reach that login.");
}
