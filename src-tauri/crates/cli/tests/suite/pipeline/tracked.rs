//! Tickets that come from a tracker.

use super::shop::*;
use crate::evidence::assert_evidence;
use crate::world::{World, skip};
use orchai_testkit::agent::{ScriptedAgent, answer};
use orchai_testkit::repository::Repository;
use orchai_testkit::tuleap::{ACCESS_KEY, Comment, FakeTuleap, File, Mode, Ticket, recording_folder};
use serde_json::json;

fn log_in(world: &World) -> FakeTuleap {
    let tuleap = FakeTuleap::start();
    assert_eq!(world.run_with_input(&["login", "tuleap", tuleap.url()], ACCESS_KEY).code, 0);
    tuleap
}

#[test]
fn a_recorded_ticket_becomes_an_applied_fix_in_a_clone_of_orchai_itself() {
    let world = World::new();
    let tuleap = log_in(&world);
    let Some(tracker) = tuleap.serve_recording(&recording_folder()) else {
        return skip("the recorded tracker is not here");
    };
    let origin = Repository::at(env!("CARGO_MANIFEST_DIR")).git(&["rev-parse", "--show-toplevel"]);
    let clone = Repository::at(world.path("orchai"));
    Repository::at(world.path("")).git(&["clone", "--quiet", &origin, "orchai"]);
    clone.git(&["switch", "-C", "trunk"]);
    clone.git(&["config", "user.name", "Test"]);
    clone.git(&["config", "user.email", "test@example.test"]);
    let script = "echo \"Seen in $ORCHAI_TICKET\" >> rustfmt.toml; echo 'grep -q \"Seen in\" rustfmt.toml' > seen.sh";
    let agent = ScriptedAgent::developing(claiming(script, &["seen.sh"])).command_line();
    let check = "test ! -e seen.sh || sh seen.sh";
    world.json(&["project", "add", "orchai", "--base-branch", "trunk", "--agent", &agent, "--check", check]);

    world.json(&["tracker", "add", &tracker, "--where", "status=b", "--backlog"]);
    world.json(&["run"]);
    assert_eq!(column(&world.json(&["ticket", "list"]), "artifact_id"), ["215"]);
    assert_evidence(&world.json(&["ticket", "show", "#215"]), "proven", None);

    clone.write("Cargo.toml", "staged");
    clone.git(&["add", "Cargo.toml"]);
    clone.write(".gitignore", "unstaged");
    world.json(&["ticket", "apply", &tuleap.ticket_url(215), "--to", "trunk"]);
    assert!(clone.read("rustfmt.toml").ends_with("Seen in 215\n"));
    assert_eq!(clone.git(&["status", "--porcelain"]), " M .gitignore\nM  Cargo.toml");
    assert!(clone.git(&["log", "-1", "--format=%B"]).contains("215"));
}

#[test]
fn the_whole_ticket_reaches_the_tracker_s_own_agents_and_no_secret_does() {
    let shop = Shop::new(ScriptedAgent::developing("exit 1").role("analyst", "exit 1"));
    let tuleap = log_in(&shop.world);
    let read_attachment = "cat \"$(printf %s \"$prompt\" | sed -n 's/^- trace.log: //p')\"";
    let analyst = format!("{read_attachment}; env\n{}", answer("", &json!({"verdict": "fix", "summary": "Yes."})));
    let [analyst, developer] =
        [ScriptedAgent::developing("exit 1").role("analyst", analyst), ScriptedAgent::developing(FIX)]
            .map(|agent| agent.command_line());
    shop.world.json(&["tracker", "add", &tuleap.tracker_url(), "--analyst", &analyst, "--developer", &developer]);

    let trace: String = (0..3000).map(|frame| format!("at frame {frame:04} {}\n", "x".repeat(90))).collect();
    let mut ticket = Ticket::new("The total is wrong").described(&trace);
    ticket.format = "text".into();
    ticket.comments.push(Comment::new("Seen again on Monday"));
    ticket.files = vec![File::new("trace.log", "attached words"), File { bytes: None, ..File::new("lost.png", "") }];
    let id = tuleap.add(ticket).to_string();
    shop.world.json(&["run"]);

    let ticket = shop.show(&id);
    assert_eq!(
        (shop.changed_files(&ticket).as_str(), &ticket["branch_name"]),
        ("app.txt", &json!(format!("orchai/{id}")))
    );
    let report = ticket["analyst_report"].as_str().unwrap();
    assert!(
        report.starts_with("attached words") && report.contains("ORCHAI_ROLE=analyst") && !report.contains(ACCESS_KEY),
        "{report}"
    );
    let prompt = shop.ticket(&["prompt", &id, "--step", "1"]).as_str().unwrap().to_owned();
    assert!(trace.lines().all(|line| prompt.contains(line)));
    assert!(prompt.contains("Seen again on Monday") && prompt.contains("- lost.png: not available."));
}

#[test]
fn solve_runs_its_own_ticket_and_leaves_polled_ones_alone() {
    let shop = Shop::new(ScriptedAgent::developing(FIX));
    let tuleap = log_in(&shop.world);
    let [_polled, chosen] = ["Polled", "Chosen"].map(|title| tuleap.add(Ticket::new(title)));
    shop.world.json(&["tracker", "add", &tuleap.tracker_url(), "--backlog"]);
    tuleap.add(Ticket::new("Not polled yet"));
    for _ in 0..2 {
        let ticket = shop.world.json(&["solve", &format!(" {} ", tuleap.ticket_url(chosen))]);
        assert_eq!(column(&ticket["steps"], "kind"), ["analyze", "set_up", "develop", "check"]);
    }
    assert_eq!(shop.statuses(), ["Pending", "Done"]);
}

#[test]
fn run_works_through_the_queue_when_the_tracker_is_down_and_exits_with_1() {
    let shop = Shop::new(ScriptedAgent::developing(FIX));
    let tuleap = log_in(&shop.world);
    let id = tuleap.add(Ticket::new("Queued earlier")).to_string();
    shop.world.json(&["tracker", "add", &tuleap.tracker_url(), "--backlog"]);
    tuleap.set_mode(Mode::Down);
    shop.world.json_exiting(1, &["run"]);
    assert_eq!(shop.statuses(), ["Done"]);
    assert!(shop.world.run(&["ticket", "logs", &id]).stdout.contains("comments and attachments may be missing"));
}

#[test]
fn the_agent_gets_a_held_ticket_as_the_user_read_it() {
    let shop = Shop::new(ScriptedAgent::developing(FIX));
    let tuleap = log_in(&shop.world);
    shop.world.json(&["tracker", "add", &tuleap.tracker_url(), "--trust", "developer"]);
    let comment = Comment::new;
    let id = tuleap.add(Ticket { comments: vec![comment("Seen by the user")], ..Ticket::new("From outside") });
    let name = id.to_string();
    shop.world.json(&["run"]);
    assert!(shop.world.run(&["ticket", "show", &name]).stdout.contains("Seen by the user"));

    tuleap.edit(id, |ticket| ticket.comments.push(comment("Slipped in afterwards")));
    shop.ticket(&["start", &name, "--wait"]);
    let prompt = shop.ticket(&["prompt", &name, "--step", "1"]).to_string();
    assert!(prompt.contains("Seen by the user") && !prompt.contains("Slipped in"));
}
