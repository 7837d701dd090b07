//! Tickets that are worked on entirely on a worker.

use super::for_each_kind;
use super::remote::{Kind, Remote, paid};
use crate::agents::model::{Cli, Model, fenced};
use crate::architect::job::{Crew, Delivery, Job};
use crate::pipeline::shop::*;
use crate::world::{World, files_holding, wait_for};
use orchai_core::model::{AgentSpec, ShellCommand};
use orchai_testkit::agent::ScriptedAgent;
use serde_json::json;

for_each_kind!(
    an_acp_agent_takes_over_there,
    a_real_agent_s_fix_is_proven_there_and_applied_here,
    the_subtasks_of_an_architect_run_in_parallel,
    an_agent_is_stopped_at_its_timeout_and_its_files_come_back,
);

fn an_acp_agent_takes_over_there(kind: Kind) {
    let mut shop = Shop::new(ScriptedAgent::developing("exit 1").role("analyst", "exit 75"));
    let _remote = Remote::for_shop(kind, &mut shop);
    let answer = fenced("It is right.", &json!({"verdict": "no_change", "summary": "Nothing to do."}));
    let update = json!({"sessionUpdate": "agent_message_chunk", "content": {"text": answer["text"]}});
    let say = |mut message: serde_json::Value| {
        message["jsonrpc"] = "2.0".into();
        shell_words::join(["printf", "%s\\n", &message.to_string()])
    };
    let script = format!(
        "read line; {}; read line; {}; read line || exit; {}; {}",
        say(json!({"id": 1, "result": {"protocolVersion": 1}})),
        say(json!({"id": 2, "result": {"sessionId": "one"}})),
        say(json!({"method": "session/update", "params": {"update": update}})),
        say(json!({"id": 3, "result": {"stopReason": "end_turn"}})),
    );
    let fallback = AgentSpec { args: vec!["-c".into(), script], ..AgentSpec::named("acp:sh") };
    shop.configure(|settings| settings.fallback_agent = Some(fallback));
    assert!(shop.world.run(&["worker", "test", "build"]).stdout.contains("opens a session"));

    let ticket = shop.solve();
    assert_eq!(column(&ticket["steps"], "agent"), ["sh", "acp:sh"]);
    assert_eq!([&ticket["outcome"], &ticket["steps"][1]["worker"]], ["no_change", "build"]);
}

fn a_real_agent_s_fix_is_proven_there_and_applied_here(kind: Kind) {
    let (cli, mut world) = (Cli::Claude, World::new());
    let script = [
        cli.read("app.txt"),
        cli.answer("The analysis.", &json!({"verdict": "fix", "summary": "Fix it."})),
        cli.read("app.txt"),
        cli.edit(),
        cli.shell(&format!("{}; echo ON-$MACHINE; git log --format=%s; env", write_test(HONEST_TEST))),
        cli.answer("The fix.", &json!({"summary": "Fix the app.", "tests": ["tests/new.sh"]})),
    ];
    let mut model = Model::start(&mut world, cli, &script);
    let mut shop = Shop::new(ScriptedAgent::developing("exit 1"));
    shop.world.set("ANTHROPIC_API_KEY", "the-laptop-s-own-key");
    let remote = Remote::with_world(kind, &mut shop, world);
    let program = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../agent-clis/node_modules/.bin");
    let command = std::fs::canonicalize(program).unwrap().join("claude").display().to_string();
    shop.configure(|settings| {
        settings.agent = AgentSpec { command, ..cli.spec() };
        settings.commands.check = Some(ShellCommand::new("echo ${MACHINE:-laptop} >> $NOTES/checks; sh check.sh"));
    });
    let tested = shop.world.json(&["worker", "test", "build"]);
    assert_eq!(column(&tested["findings"], "check"), ["worker", "git", "sandbox", "agent", "project"]);
    assert_eq!(column(&tested["findings"], "state"), ["ok"; 5], "{tested:#}");

    let ticket = shop.solve();
    assert_eq!([&ticket["evidence"], &ticket["attempts"][0]["evidence"]["worker"]], ["proven", "build"], "{ticket:#}");
    assert_eq!(column(&ticket["steps"], "worker"), ["build"; 4]);
    assert!(ticket["steps"][2]["usage"]["cost_usd"].as_f64() > Some(0.0));
    assert!(shop.world.run(&["ticket", "logs", "T1"]).stdout.contains("ON-worker"));
    assert!(shop.world.run(&["ticket", "show", "T1"]).stdout.contains("worker build"));
    assert!(!shop.notes("checks").contains("laptop") && !model.heard("the-laptop-s-own-key"));
    assert_eq!(files_holding(&remote.world.path("home"), "the-laptop-s-own-key"), Vec::<std::path::PathBuf>::new());

    // The fix is an ordinary worktree here. An edit by hand is proven again, on the worker.
    std::fs::write(format!("{}/app.txt", ticket["worktree_path"].as_str().unwrap()), "fixed by hand\n").unwrap();
    shop.ticket(&["include", "T1"]);
    shop.world.json(&["run"]);
    assert_eq!(shop.show("T1")["evidence"], "proven");
    shop.ticket(&["apply", "T1", "--to", "main"]);
    assert_eq!(
        (shop.repository.read("app.txt"), shop.repository.git(&["status", "--porcelain"])),
        ("fixed by hand\n".into(), "".into())
    );
    remote.assert_nothing_left(&shop);
}

fn the_subtasks_of_an_architect_run_in_parallel(kind: Kind) {
    let meet = "touch \"$NOTES/in-$title\"; until [ $(ls \"$NOTES\" | grep -c ^in-) = 3 ]; do sleep 0.05; done";
    let mut job = Job::new(Delivery::Local, Crew::default().before_developer(paid(meet)));
    job.shop.configure(|settings| settings.timeout_secs = 120);
    let remote = Remote::for_shop(kind, &mut job.shop);
    job.architect(0, &["--split-by", "3", "--orchestrate", "--jobs", "3"]);
    assert_eq!(job.landed(), ["Export-1.txt", "Export-2.txt", "Export-3.txt"]);
    assert_eq!(job.shop.notes("paid"), "developer on worker\n".repeat(3));
    remote.assert_nothing_left(&job.shop);
}

fn an_agent_is_stopped_at_its_timeout_and_its_files_come_back(kind: Kind) {
    let hang = format!("{FIX}; touch $NOTES/held; setsid sleep 600 & sleep 600");
    let mut shop = Shop::new(ScriptedAgent::developing(hang));
    shop.configure(|settings| settings.timeout_secs = 5);
    let remote = Remote::for_shop(kind, &mut shop);
    shop.add("The total is wrong");
    let engine = shop.start(&["run"]);
    shop.wait_until_held();
    drop(engine);
    wait_for("the job to end by itself", || remote.running_jobs().is_empty().then_some(()));

    shop.world.json(&["run"]);
    let ticket = shop.show("T1");
    assert_eq!([&ticket["status"], &ticket["error"]["code"]], ["Error", "timeout"]);
    assert_eq!(
        std::fs::read_to_string(format!("{}/app.txt", ticket["worktree_path"].as_str().unwrap())).unwrap(),
        "fixed\n"
    );
    remote.assert_nothing_left(&shop);
}

#[test]
fn a_setup_and_a_repair_round_work_there_and_only_the_work_comes_back() {
    let first = format!("{}; echo mine > notes.log; mkdir .orchai; echo half > app.txt", write_test(HONEST_TEST));
    let developer = format!("test -e deps/tool || exit 1\nif grep -q half app.txt; then {FIX}; else {first}; fi");
    let files = [FILES.as_slice(), &[(".gitignore", "*.log\n")]].concat();
    let mut shop =
        Shop::with_files(ScriptedAgent::developing(paid(&reporting_tests(&developer, &["tests/new.sh"]))), &files);
    shop.configure(|settings| {
        settings.commands.setup =
            Some(ShellCommand::new("echo ${MACHINE:-laptop} >> $NOTES/setups; mkdir deps; touch deps/tool"));
        settings.commands.check = Some(ShellCommand::new("test -e deps/tool && touch made-by-checks && sh check.sh"));
    });
    let remote = Remote::for_shop(Kind::Ssh, &mut shop);

    let ticket = shop.solve();
    assert_eq!((&ticket["evidence"], shop.changed_files(&ticket)), (&json!("proven"), "app.txt\ntests/new.sh".into()));
    assert_eq!(shop.notes("paid"), "developer on worker\n".repeat(2));
    assert!(!shop.notes("setups").contains("laptop"));
    assert!(shop.world.run(&["ticket", "logs", "T1"]).stdout.contains("notes.log"));
    remote.assert_nothing_left(&shop);
}

#[test]
fn slots_bound_a_worker_and_the_other_jobs_wait_for_it() {
    let count = "mkdir $NOTES/in-$ORCHAI_TICKET; ls $NOTES | grep -c ^in- >> $NOTES/at-once";
    let developer = paid(&format!("{count}; {HOLD}; {FIX}; rmdir $NOTES/in-$ORCHAI_TICKET"));
    let mut shop = Shop::new(ScriptedAgent::developing(reporting_tests(&developer, &[])));
    let remote = Remote::for_shop(Kind::Ssh, &mut shop);
    remote.save(&shop, "build", &["--slots", "2"]);
    ["One", "Two", "Three"].iter().for_each(|title| shop.add(title));
    let mut engine = shop.start(&["run", "--jobs", "3"]);
    wait_for("two developers", || (shop.notes("at-once").lines().count() == 2).then_some(()));
    assert_eq!(shop.world.json(&["worker", "list"])[0]["running_jobs"], 2);

    // An engine with room for one ticket must still collect both, or the third would wait forever.
    assert_eq!(engine.terminate(), 3);
    shop.release();
    shop.world.json(&["run", "--jobs", "1"]);
    assert_eq!((shop.statuses(), shop.notes("paid")), (vec!["Done".to_owned(); 3], "developer on worker\n".repeat(3)));
    assert!(!shop.notes("at-once").contains('3'));
    remote.assert_nothing_left(&shop);
}
