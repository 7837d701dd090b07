//! One Architect run with every kind of failure in it.

use super::job::*;
use crate::pipeline::shop::{column, hold};
use crate::world::wait_for;
use orchai_testkit::agent::*;
use orchai_testkit::github::{Call, Fault};
use serde_json::json;

for_each_delivery!(a_deep_run_survives_every_failure_with_one_result);

fn a_deep_run_survives_every_failure_with_one_result(delivery: Delivery) {
    let clash = when(!contains("<file:app.txt>", "<title>"), write("app.txt", "<title>\n"));
    let trouble = document_if_asked()
        .then(when(contains("<title>", "Export-1-"), clash.then(meet(&["Export-1-1", "Export-1-2"]))))
        .then(when(contains("<title>", "Export-2-").and(!exists("notes/fixed")), fail_then_hang()))
        .then(when(title_is("Glue"), hold()));
    let reviewer = wanting_docs_in("Export-1-1");
    let correction =
        reply("A gap.", &json!({"summary": "A gap.", "subtasks": [{"title": "Glue", "body": "Join them."}]}));
    let integrator = either(title_is("Export").and(!exists("Glue.txt")), correction, Crew::default().integrator);
    let mut job = Job::new(delivery, Crew { reviewer, integrator, ..Crew::default().before_developer(trouble) });
    let options = ["--orchestrate", "--depth", "2"];

    job.architect(3, &options);
    job.time_out("Export-2-2");
    job.architect(3, &options);
    assert_eq!(
        [&job.subtask("Export-2-1")["error"]["code"], &job.subtask("Export-2-2")["error"]["code"]],
        ["agent_failed", "timeout"]
    );
    let steps = ["Export-1-1", "Export-1-2"].map(|title| column(&job.subtask(title)["steps"], "kind")).concat();
    assert_eq!(["develop", "resolve"].map(|kind| steps.iter().filter(|ran| *ran == kind).count()), [3, 1]);

    std::fs::write(job.shop.world.path("notes/fixed"), "").unwrap();
    job.shop.ticket(&["retry", job.root()]);
    let killed = job.shop.start(&job.command(&options));
    job.shop.wait_until_held();
    drop(killed);
    job.shop.release();
    job.architect(0, &options);

    let files =
        ["Export-1-1.txt", "Export-1-2.txt", "Export-2-1.txt", "Export-2-2.txt", "Glue.txt", "app.txt", "docs.txt"];
    assert_eq!(job.landed(), files);
    assert_eq!(job.assert_one_result().matches("(proven").count(), 7);
    if job.on_github {
        assert_eq!((job.hub.issues().len(), job.hub.pulls().len()), (8, 8));
        job.hub.assert_conforms();
    }
}

/// How many issues, pull requests, comments, reviews and merges there are.
fn counts(job: &Job) -> [usize; 5] {
    let (issues, pulls) = (job.hub.issues(), job.hub.pulls());
    [
        issues.len(),
        pulls.len(),
        issues.iter().chain(&pulls).map(|issue| issue.comments.len()).sum(),
        pulls.iter().map(|pull| pull.pull.as_ref().unwrap().reviews.len()).sum(),
        job.git(&["rev-list", "--count", "--first-parent", &format!("main..{}", job.feature())]).parse().unwrap(),
    ]
}

/// Each write is performed, up to four of a kind, and never answered, and Orchai is killed.
#[test]
fn a_crash_at_any_write_makes_no_second_of_anything() {
    let job = Job::new(Delivery::Github, Crew::default());

    let (command, mut struck) = (job.command(&["--orchestrate", "--reviewer", "maintainer"]), Vec::new());
    let names = std::sync::Arc::new(std::sync::Mutex::new(Vec::<String>::new()));
    loop {
        let seen = names.clone();
        let strikes = move |call: &Call| {
            let mut seen = seen.lock().unwrap();
            let times = seen.iter().filter(|name| **name == call.name).count();
            let strikes = call.writes && times < 4;
            seen.extend(strikes.then(|| call.name.clone()));
            strikes
        };
        job.hub.fault_when(strikes, Fault::HoldAfter);
        let mut architect = job.shop.start(&command);
        let ended = wait_for("a write or the end", || match architect.0.try_wait().unwrap() {
            Some(status) => Some(Some(status)),
            None => (job.hub.faults_left() == 0).then_some(None),
        });
        if let Some(status) = ended {
            assert_eq!(status.code(), Some(0), "{:#}", job.shop.show("1")["tree"]);
            break;
        }
        struck = names.lock().unwrap().clone();
    }
    for name in ["POST issues", "POST pulls", "POST pulls/N/reviews", "PUT pulls/N/merge", "POST git-receive-pack"] {
        assert!(struck.iter().any(|struck| struck == name), "{name} is not among {struck:?}");
    }
    assert_eq!(counts(&job), [3, 3, 0, 2, 2]);
    job.assert_one_result();
}

#[test]
fn lost_replies_and_rate_limits_make_no_second_of_anything() {
    let job = Job::new(Delivery::Github, Crew::default());
    for name in ["POST issues", "POST pulls", "POST pulls/N/reviews", "PUT pulls/N/merge"] {
        job.hub.fault(name, Fault::LoseReply);
    }
    job.hub.fault("GET pulls/N", Fault::SecondaryLimit(1));
    job.architect(0, &["--orchestrate"]);
    assert_eq!((counts(&job), job.hub.faults_left()), ([3, 3, 0, 2, 2], 0));
}
