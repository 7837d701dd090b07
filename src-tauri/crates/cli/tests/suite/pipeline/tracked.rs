//! Tickets that come from a tracker.

use super::shop::*;
use crate::evidence::assert_evidence;
use crate::teamwork::board::{Board, fixer};
use crate::world::{World, wait_for};
use orchai_testkit::agent::{ScriptedAgent, answer};
use orchai_testkit::github::Fault;
use orchai_testkit::repository::Repository;
use orchai_testkit::tuleap::{ACCESS_KEY, Comment, FakeTuleap, File, Mode, Ticket, recording_folder};
use serde_json::json;

fn log_in(world: &World) -> FakeTuleap {
    let tuleap = FakeTuleap::start();
    crate::world::log_in(world, &["tuleap", tuleap.url()], ACCESS_KEY).unwrap();
    tuleap
}

#[test]
#[ignore = "needs the recording of a real Tuleap"]
fn a_recorded_ticket_becomes_an_applied_fix_in_a_clone_of_orchai_itself() {
    let world = World::new();
    let tuleap = log_in(&world);
    let tracker = tuleap.serve_recording(&recording_folder()).unwrap();
    let origin = Repository::at(env!("CARGO_MANIFEST_DIR")).git(&["rev-parse", "--show-toplevel"]);
    let clone = Repository::at(world.path("orchai"));
    Repository::at(world.path("")).git(&["clone", "--quiet", &origin, "orchai"]);
    clone.git(&["switch", "-C", "trunk"]);
    clone.git(&["config", "user.name", "Test"]);
    clone.git(&["config", "user.email", "test@example.test"]);
    let script = "echo \"Seen in $ORCHAI_TICKET\" >> rustfmt.toml; echo 'grep -q \"Seen in\" rustfmt.toml' > seen.sh";
    let agent = ScriptedAgent::developing(reporting_tests(script, &["seen.sh"])).command_line();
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

#[test]
fn a_new_attempt_at_a_held_ticket_gets_it_as_the_user_read_it() {
    let plan = answer("", &json!({"kind": "task", "summary": "Two.", "subtasks": [{"title": "A"}, {"title": "B"}]}));
    let shop = Shop::new(ScriptedAgent::developing(FIX).role("planner", plan));
    let tuleap = log_in(&shop.world);
    shop.world.json(&["tracker", "add", &tuleap.tracker_url(), "--trust", "developer"]);
    let id = tuleap.add(Ticket::new("From outside").described("Seen by the user"));
    shop.world.json(&["poll"]);
    shop.show("1001");

    tuleap.edit(id, |ticket| (ticket.title, ticket.description) = (Some("Slipped in".into()), "Slipped in".into()));
    shop.world.json_exiting(3, &["architect", "1001"]);
    let (prompt, subtask) = (shop.ticket(&["prompt", "1001"]).to_string(), shop.show("1001.1")["content"].to_string());
    for text in [prompt, subtask] {
        assert!(text.contains("Seen by the user") && !text.contains("Slipped in"), "{text}");
    }
}

#[test]
fn a_tracker_that_hangs_delays_neither_a_typed_ticket_nor_another_tracker() {
    let shop = Shop::new(ScriptedAgent::developing(FIX));
    let (hanging, healthy) = (log_in(&shop.world), log_in(&shop.world));
    hanging.add(Ticket::new("First in the queue"));
    for tuleap in [&hanging, &healthy] {
        shop.world.json(&["tracker", "add", &tuleap.tracker_url(), "--backlog"]);
    }
    shop.add("Typed");
    healthy.add(Ticket { id: Some(7), ..Ticket::new("Not polled yet") });
    hanging.set_mode(Mode::Hangs);

    let mut run = shop.start(&["run"]);
    wait_for("the others to end", || (shop.statuses() == ["Pending", "Done", "Done"]).then_some(()));
    assert_eq!(run.terminate(), 3);
}

#[test]
fn a_rate_limited_tracker_does_not_delay_a_typed_ticket() {
    let board = Board::github();
    let (Board::Github(hub), _) = (&board, board.add("First in the queue")) else { unreachable!() };
    let shop = board.watcher("one", fixer(), &[]);
    shop.add("Typed");
    // Each limit is short enough to be waited out, and is followed by another.
    for _ in 0..100 {
        hub.fault_when(|_| true, Fault::SecondaryLimit(65));
    }
    let mut run = shop.start(&["run"]);
    wait_for("the typed ticket to end", || (shop.statuses() == ["Pending", "Done"]).then_some(()));
    assert_eq!(run.terminate(), 3);
}

#[test]
fn a_tracker_that_hangs_does_not_keep_tickets_of_another_from_being_read() {
    let shop = Shop::new(ScriptedAgent::developing(FIX));
    let (hanging, healthy) = (log_in(&shop.world), log_in(&shop.world));
    hanging.add(Ticket::new("Due first"));
    healthy.add(Ticket { id: Some(7), ..Ticket::new("Due second") });
    for tuleap in [&hanging, &healthy] {
        shop.world.json(&["tracker", "add", &tuleap.tracker_url(), "--backlog", "--trust", "developer"]);
    }
    hanging.set_mode(Mode::Hangs);
    healthy.delete(7);
    let make_due = "UPDATE processed_tickets
        SET sync_at = iif(artifact_id = '7', '2020-01-02T00:00:00.000Z', '2020-01-01T00:00:00.000Z')";
    shop.world.api().context().store.write(|db| Ok(db.execute(make_due, ())?)).unwrap();

    let _run = shop.start(&["run"]);
    wait_for("the deletion to be seen", || (shop.statuses() == ["NeedsInput", "Cancelled"]).then_some(()));
}

#[test]
fn a_very_long_title_is_cut_in_the_commit_message() {
    let shop = Shop::new(ScriptedAgent::developing(FIX));
    let tuleap = log_in(&shop.world);
    let id = tuleap.add(Ticket::new(&format!("Nul\0{}", "x".repeat(200_000))));
    shop.world.json(&["solve", &tuleap.ticket_url(id)]);
    shop.ticket(&["apply", "1001", "--to", "main"]);
    let subject = shop.repository.git(&["log", "-1", "--format=%s", "main"]);
    assert!(subject.contains("Nulxxx") && subject.len() < 600, "{subject:.700}");
}

#[test]
fn a_commit_that_names_the_ticket_does_not_make_it_stale() {
    let shop = Shop::new(ScriptedAgent::developing(FIX));
    let tuleap = log_in(&shop.world);
    let id = tuleap.add(Ticket { references: vec!["task #88".into()], ..Ticket::new("The total is wrong") });
    shop.world.json(&["solve", &tuleap.ticket_url(id)]);
    assert!(shop.ticket(&["prompt", "1001"]).to_string().contains("task #88"));
    tuleap.edit(id, |ticket| ticket.references.push("git #shop/1a2b".into()));
    assert_eq!(shop.ticket(&["refresh", "1001"])["tracking"]["stale"], false);
    tuleap.edit(id, |ticket| ticket.version = Some("2".into()));
    assert_eq!(column(&shop.ticket(&["refresh", "1001"])["changes"], "label"), ["Version"]);
}

#[test]
fn the_status_of_an_applied_fix_follows_the_tracker_s_workflow() {
    let shop = Shop::new(ScriptedAgent::developing(FIX));
    let tuleap = log_in(&shop.world);
    tuleap.configure(|sample| {
        sample.transitions = vec![("Nouveau", "En cours"), ("En cours", "Résolu"), ("En cours", "Rejeté")];
        (sample.transitions_need_comment, sample.hidden) = (true, vec!["Rejeté"]);
    });
    let (id, url) = (tuleap.add(Ticket::new("The total is wrong")), tuleap.tracker_url());
    let refused = shop.world.json_exiting(2, &["tracker", "add", &url, "--applied-status", "Rejeté"]);
    assert_eq!(refused["error"]["hint"], "Use one of: En cours, Résolu.");
    shop.world.json(&["tracker", "add", &url, "--applied-status", "Résolu", "--backlog"]);
    shop.world.json(&["run"]);
    shop.ticket(&["apply", "1001", "--to", "main"]);
    let trouble = shop.show("1001")["tracking"]["trouble"]["message"].take();
    assert_eq!(trouble, r#"The tracker's workflow has no transition from "Nouveau" to "Résolu"."#);

    tuleap.edit(id, |ticket| ticket.status = Some("En cours".into()));
    shop.ticket(&["refresh", "1001"]);
    assert_eq!((tuleap.ticket(id).status.as_deref(), tuleap.ticket(id).comments.len()), (Some("Résolu"), 1));
    assert_eq!(shop.ticket(&["refresh", "1001"])["changes"], json!([]));
}
