//! What travels to a worker, and what doesn't.

use super::remote::{Kind, Remote};
use crate::pipeline::shop::*;
use crate::world::{files_holding, log_in};
use orchai_core::model::ShellCommand;
use orchai_testkit::agent::{ScriptedAgent, answer};
use orchai_testkit::repository::Repository;
use orchai_testkit::tuleap::{ACCESS_KEY, FakeTuleap, File, Ticket};
use serde_json::json;

/// An analyst whose report is the output of `script`.
fn reporting(script: &str) -> ScriptedAgent {
    let verdict = answer("", &json!({"verdict": "no_change", "summary": "Seen."}));
    ScriptedAgent::developing("exit 1").role("analyst", format!("{script}\n{verdict}"))
}

#[test]
fn a_second_job_sends_only_what_is_new_and_sees_the_history_and_the_latest_tag() {
    let mut shop = Shop::new(reporting("git describe --tags --abbrev=0; git log --format=%s"));
    let mut random = fastrand::Rng::with_seed(1);
    shop.repository
        .commit("Add data", &[("data.txt", &String::from_iter((0..3_000_000).map(|_| random.alphanumeric())))]);
    shop.repository.git(&["tag", "--annotate", "v1.0", "--message", "First"]);
    let remote = Remote::for_shop(Kind::Ssh, &mut shop);
    shop.solve();
    let first = remote.network().sent();

    shop.repository.commit("Change one file", &[("app.txt", "other\n")]);
    assert_eq!(shop.solve()["analyst_report"], "v1.0\nChange one file\nAdd data\nStart");
    let second = remote.network().sent() - first;
    assert!(first > 2_000_000 && second < first / 100, "{first}, then {second}");
}

#[test]
fn a_shallow_clone_works_and_still_does_once_it_is_made_whole() {
    let mut shop = Shop::new(reporting("git log --format=%s"));
    shop.repository.commit("Second", &[("app.txt", "other\n")]);
    let _remote = Remote::for_shop(Kind::Ssh, &mut shop);
    let clone = shop.repository.clone_to(shop.world.path("clone"), &["--depth=1"]);
    let agent = shop.project.settings.agent.command_line();
    shop.world.json(&["project", "add", "clone", "--agent", &agent, "--worker", "Build "]);
    let history = || shop.world.json(&["--project", "clone", "solve", "--title", "History"])["analyst_report"].clone();
    assert_eq!(history(), "Second");
    clone.git(&["fetch", "--unshallow"]);
    assert_eq!(history(), "Second\nStart");
}

#[test]
fn attachments_reach_the_agent_and_the_tracker_s_secret_never_reaches_the_worker() {
    let mut shop = Shop::new(reporting("cat \"$(printf %s \"$prompt\" | sed -n 's/^- trace.log: //p')\"; env"));
    shop.world.set("TULEAP_ACCESS_KEY", ACCESS_KEY);
    let (remote, tuleap) = (Remote::for_shop(Kind::Ssh, &mut shop), FakeTuleap::start());
    log_in(&shop.world, &["tuleap", tuleap.url()], ACCESS_KEY).unwrap();
    let mut ticket = Ticket::new("The total is wrong");
    ticket.files = vec![File::new("trace.log", "attached words")];

    let solved = shop.world.json(&["solve", &tuleap.ticket_url(tuleap.add(ticket))]);
    let report = solved["analyst_report"].as_str().unwrap();
    assert!(report.starts_with("attached words") && report.contains("MACHINE=worker") && !report.contains(ACCESS_KEY));
    remote.assert_nothing_left(&shop);
    assert!(
        [ACCESS_KEY, "attached words"].iter().all(|words| files_holding(&remote.world.path("home"), words).is_empty())
    );
}

#[test]
fn copied_files_go_only_if_the_project_says_so_and_are_not_kept() {
    let files = [FILES.as_slice(), &[(".gitignore", ".env\n")]].concat();
    let mut shop =
        Shop::with_files(ScriptedAgent::developing(format!("cat .env >> $NOTES/seen; {}", honest())), &files);
    shop.repository.write(".env", "PASSWORD=copied-secret\n");
    shop.configure(|settings| {
        settings.commands.copy_files = vec![".env".into()];
        settings.commands.check = Some(ShellCommand::new("cat .env >> $NOTES/seen; sh check.sh"));
    });
    let remote = Remote::for_shop(Kind::Ssh, &mut shop);
    shop.solve();
    assert_eq!(shop.notes("seen"), "");
    assert!(shop.world.run(&["ticket", "logs", "T1"]).stdout.contains("--send-copied on"));

    shop.world.json(&["project", "set", "--send-copied", "on"]);
    let ticket = shop.solve();
    assert!(shop.notes("seen").lines().count() > 2);
    assert_eq!(shop.changed_files(&ticket), "app.txt\ntests/new.sh");
    remote.assert_nothing_left(&shop);
    assert_eq!(files_holding(&remote.world.path("home"), "copied-secret"), Vec::<std::path::PathBuf>::new());
}

#[test]
fn submodules_and_lfs_are_refused_by_name_and_no_ticket_is_used_up() {
    let mut shop = Shop::new(reporting("echo Read."));
    let remote = Remote::for_shop(Kind::Ssh, &mut shop);
    let refusal = || {
        shop.world.json(&["queue", "resume"]);
        let error = shop.world.json_exiting(3, &["run"])["pauses"][0]["error"].clone();
        assert_eq!(error["code"], "worker_unsupported");
        error["message"].as_str().unwrap().to_owned()
    };
    shop.add("The total is wrong");
    shop.repository.commit("Use LFS", &[("art/.gitattributes", "*.psd filter=lfs diff=lfs merge=lfs -text\n")]);
    assert!(refusal().contains("Git LFS, as art/.gitattributes says"));
    shop.repository.commit("Stop", &[("art/.gitattributes", "# *.psd filter=lfs\n")]);
    shop.repository.add_submodule(&Repository::new(shop.world.path("library"), &FILES), "library");
    assert!(refusal().contains("submodules"));

    shop.world.json(&["project", "set", "--worker", ""]);
    shop.world.json(&["run"]);
    assert_eq!(shop.show("T1")["analyst_report"], "Read.");
    remote.assert_nothing_left(&shop);
}
