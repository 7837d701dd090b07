//! What the Architect does with a plan before it runs it, and when it doesn't run it.

use crate::architect::job::*;
use crate::pipeline::shop::{Shop, column};
use orchai_core::model::{PlannedSubtask, ShellCommand, TicketId};
use orchai_testkit::agent::*;
use orchai_testkit::repository::Repository;
use serde_json::{Value, json};

fn planning(subtasks: Value) -> Script {
    reply("Planned.", &json!({"kind": "Feature", "summary": "The goal.", "subtasks": subtasks}))
}

fn branches(job: &Job) -> String {
    job.shop.repository.git(&["branch", "--format=%(refname:short)"])
}

#[test]
fn a_dry_run_creates_nothing_and_the_same_command_then_runs_that_plan() {
    let job = Job::new(Delivery::Local, Crew::default());
    let text = job.shop.world.run(&job.command(&["--dry-run"])).stdout;
    assert!(text.contains("1. Export-1") && text.contains("2. Export-2"), "{text}");
    assert_eq!((branches(&job).as_str(), job.shop.statuses().len()), ("main", 1));

    let ticket = job.architect(0, &["--orchestrate"]);
    assert_eq!(column(&ticket["steps"], "kind"), ["plan", "split", "gather", "check", "integrate", "test_parts"]);
}

#[test]
fn the_planner_may_choose_how_many_subtasks_up_to_a_limit() {
    let planner = planning(json!([{"title": "A"}, {"title": "B"}, {"title": "C"}]));
    let plans_with = |most| {
        let job = Job::new(Delivery::Local, Crew { planner: planner.clone(), ..Crew::default() });
        job.shop.world.run(&job.command(&["--split-up-to", most, "--dry-run"])).stdout.contains("3. C")
    };
    assert_eq!((plans_with("5"), plans_with("2")), (true, false));
}

#[test]
fn the_user_edits_a_plan_before_anything_is_created() {
    let job = Job::new(Delivery::Local, Crew::default());
    let id = TicketId(job.architect(0, &["--dry-run", "--orchestrate"])["id"].as_str().unwrap().into());
    let part = |title: &str, depends_on: &[u32]| PlannedSubtask {
        title: title.into(),
        body: String::new(),
        depends_on: depends_on.to_vec(),
    };
    let api = job.shop.world.api();
    assert!(
        api.approve_plan(&id, vec![part("A", &[1]), part("B", &[0])]).unwrap_err().message.english().contains("cycle")
    );
    api.approve_plan(&id, vec![part("A", &[2]), part("B", &[]), part("C", &[1])]).unwrap();
    job.shop.world.json(&["run"]);
    assert_eq!(
        job.shop.repository.git(&["log", "--reverse", "--format=%s", &format!("main..{}", job.feature())]),
        "B\nC\nA"
    );
}

#[test]
fn an_unsound_plan_is_asked_for_once_more_and_then_fails_with_nothing_created() {
    let cycle = planning(json!([{"title": "A", "depends_on": [1]}, {"title": "B", "depends_on": [0]}]));
    let three = planning(json!([{"title": "A"}, {"title": "B"}, {"title": "C"}]));
    let job = Job::new(
        Delivery::Local,
        Crew { planner: either(prompt_has("form a cycle"), three, cycle), ..Crew::default() },
    );
    let error = &job.architect(1, &["--orchestrate"])["error"];
    assert!(
        error["code"] == "invalid_verdict" && error["message"].as_str().unwrap().contains("3 subtasks instead of 2"),
        "{error}"
    );
    assert_eq!((branches(&job).as_str(), job.shop.statuses().len()), ("main", 1));
}

#[test]
fn wont_fix_stops_with_its_reason() {
    let planner = reply("No.", &json!({"kind": "Won't fix", "summary": "It works as designed."}));
    let ticket = Job::new(Delivery::Local, Crew { planner, ..Crew::default() }).architect(0, &[]);
    assert_eq!([&ticket["outcome"], &ticket["summary"]], ["no_change", "It works as designed."]);
}

#[test]
fn a_ticket_that_is_kept_whole_is_an_ordinary_fix() {
    let job = Job::new(Delivery::Local, Crew { planner: planning(json!([])), ..Crew::default() });
    let ticket = job.architect(0, &[]);
    assert_eq!(column(&ticket["steps"], "kind"), ["plan", "set_up", "develop", "check"]);
    assert_eq!((&ticket["evidence"], branches(&job).as_str()), (&json!("proven"), "main\norchai/T1"));
}

#[test]
fn options_that_cannot_work_are_refused_before_anything_is_queued() {
    let job = Job::new(Delivery::Local, Crew::default());
    for (options, cause) in [
        (["--depth", "3", "--split-by", "4"].as_slice(), "64 subtasks"),
        (&["--depth", "4000000000"], "countless"),
        (&["--split-by", "1"], "at least two"),
        (&["--base-branch", " refs/heads/Main "], "trunk"),
        (&["--base-branch", "a..b"], "branch's name"),
        (&["--minimum-approvals", "3"], "1 or 2"),
    ] {
        let run = job.shop.world.run(&job.command(options));
        assert!(run.code == 2 && run.stderr.contains(cause), "{options:?}: {}", run.stderr);
    }
    assert_eq!(job.shop.statuses().len(), 0);
}

#[test]
fn the_issue_s_own_branch_is_used_if_it_has_one() {
    let job = Job::new(Delivery::Local, Crew::default());
    assert!(
        job.architect(1, &["--use-base-issue-branch"])["error"]["message"].as_str().unwrap().contains("no branch yet")
    );
    let fallback = job.shop.world.run(&job.command(&["--auto-use-base-issue-branch", "--orchestrate"]));
    assert!(fallback.code == 0 && fallback.stderr.contains("will land on orchai/T1-feature"), "{}", fallback.stderr);

    job.shop.repository.git(&["switch", "--create", "orchai/T2-feature"]);
    job.shop.repository.commit("Begin", &[("begun.txt", "by hand")]);
    let ticket = job.architect(0, &["--use-base-issue-branch", "--orchestrate"]);
    assert!(job.shop.changed_files(&ticket).contains("begun.txt"));
    assert_eq!(
        job.shop.repository.read("Export-1.txt"),
        "done\n",
        "a feature branch may be the one that is checked out"
    );
}

#[test]
fn a_ticket_that_its_analyst_finds_too_big_goes_to_the_architect() {
    let agent = Crew::default()
        .agent()
        .role("analyst", reply("Large.", &json!({"verdict": "too_big", "summary": "Two things."})));
    let shop = Shop::checked(agent);
    assert!(shop.world.run(&["solve", "--title", "Export"]).stdout.contains("orchai architect T1"));
    assert_eq!(shop.world.json(&["architect", "#T1", "--orchestrate"])["evidence"], "proven");
    assert_eq!(shop.refusal(&["apply", "T1.1", "--to", "main"]), "wrong_state");
    shop.ticket(&["apply", "T1", "--to", "main"]);
    assert_eq!(shop.repository.git(&["ls-files", "Export*"]), "Export-1.txt\nExport-2.txt");
}

#[test]
fn without_orchestrate_local_subtasks_wait_for_the_user() {
    let job = Job::new(Delivery::Local, Crew::default());
    assert_eq!(job.architect(3, &[])["question"], "subtasks");
    assert_eq!(column(&job.shop.ticket(&["list"]), "question"), ["held", "held", "subtasks"]);
    assert_eq!(job.shop.ticket(&["start", "T1.1", "--wait"])["outcome"], "merged");
    job.shop.ticket(&["skip", "T1.2"]);
    let ticket = job.architect(0, &[]);
    assert!(
        ticket["developer_report"].as_str().unwrap().contains("- T1.1 Export-1 (proven)\n- T1.2 Export-2 (skipped)")
    );
}

#[test]
fn planning_again_keeps_what_has_landed() {
    let is_replan = prompt_has("Export-1 (merged)").and(prompt_has("Try PDF"));
    let planner = either(is_replan, planning(json!([{"title": "Pdf"}])), Step::Split.into());
    let job = Job::new(
        Delivery::Local,
        Crew { planner, ..Crew::default().before_developer(when(title_is("Export-2"), exit(1))) },
    );
    job.architect(3, &["--orchestrate"]);
    let ticket = job.shop.ticket(&["replan", "T1", "Try PDF", "--wait"]);
    assert_eq!(job.shop.changed_files(&ticket), "Export-1.txt\nPdf.txt\ntests/Export-1.sh\ntests/Pdf.sh");
}

#[test]
fn a_subtask_that_fails_its_checks_or_its_reviews_never_lands() {
    let reviewer = either(title_is("Export-2"), request_changes("No."), approve());
    let developer = append("notes/rounds", "<title>\n")
        .then(append("<title>.log", "more\n"))
        .then(when(!title_is("Export-2"), write("tests/broken.sh", "exit 1\n")));
    let job = Job::new(Delivery::Local, Crew { reviewer, ..Crew::default().before_developer(developer) });
    job.architect(3, &["--orchestrate"]);
    assert_eq!(
        [&job.subtask("Export-1")["error"]["code"], &job.subtask("Export-2")["error"]["code"]],
        ["checks_failed", "rejected"]
    );
    assert_eq!(job.shop.notes("rounds").matches("Export-2").count(), 4);
    assert_eq!(job.tip(&job.feature()), job.tip("main"));
}

#[test]
fn the_integrator_adds_corrections_twice_at_most() {
    let integrator = reply("Not yet.", &json!({"summary": "Not yet.", "subtasks": [{"title": "Again"}]}));
    let job = Job::new(
        Delivery::Local,
        Crew { integrator, ..Crew::default().before_developer(append("<title>.log", "more\n")) },
    );
    let ticket = job.architect(0, &["--orchestrate"]);
    assert_eq!(titles(&ticket["tree"]), ["Export-1", "Export-2", "Again", "Again"]);
    assert!(ticket["developer_report"].as_str().unwrap().contains("still asks for:\n\n- Again"));
    let shown = job.shop.world.run(&["ticket", "show", "T1"]).stdout;
    assert!(shown.contains("Warning   The integrator is not satisfied. It still asks for: Again"), "{shown}");
    assert!(job.shop.notifications()[0]["message"].as_str().unwrap().starts_with("The integrator is not satisfied."));
}

#[test]
fn subtasks_that_pause_the_queue_end_the_command_with_the_cause() {
    let job = Job::new(Delivery::Local, Crew { developer: exit(1), ..Crew::default() });
    let run = job.shop.world.run(&job.command(&["--orchestrate", "--split-by", "3"]));
    assert_eq!(run.code, 3);
    let pause = job.shop.world.api().get_queue_status().unwrap().pauses.remove(0);
    assert!(run.stderr.contains(pause.message().english()), "{}", run.stderr);
}

#[test]
fn the_result_takes_the_user_s_edits_and_feedback_like_any_fix() {
    let mut job = Job::new(Delivery::Local, Crew::default());
    job.shop.configure(|settings| settings.commands.setup = Some(ShellCommand::new("touch installed")));
    let folder = Repository::at(job.architect(0, &["--orchestrate"])["worktree_path"].as_str().unwrap());
    folder.write("mine.txt", "by hand");
    job.shop.ticket(&["include", "T1", "--wait"]);
    folder.write("mine too.txt", "by hand");
    let ticket = job.shop.ticket(&["feedback", "T1", "One more thing", "--wait"]);
    let changed = job.shop.changed_files(&ticket);
    assert!(changed.starts_with("Export-1.txt\nExport-2.txt\nExport.txt\nmine too.txt\nmine.txt\ntests/"), "{changed}");
}
