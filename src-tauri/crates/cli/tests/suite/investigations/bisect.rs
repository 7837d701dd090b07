//! The commit that broke a test, and the branches that have the bug.

use super::*;
use std::io::Write;
use std::process::{Command, Stdio};

fn fixer() -> ScriptedAgent {
    ScriptedAgent::developing(fixing(RIGHT, 2, 3))
}

/// Adds commits "Change 1" to "Change `count`" to main. `edit` gives the file that a commit changes, if it matters.
pub fn add_history(shop: &Shop, count: u32, edit: impl Fn(u32) -> Option<(&'static str, &'static str)>) {
    let mut stream = "reset refs/heads/main\nfrom refs/heads/main^0\n\n".to_owned();
    for number in 1..=count {
        let (title, counter) = (format!("Change {number}"), number.to_string());
        let (path, text) = edit(number).unwrap_or(("counter.txt", &counter));
        stream +=
            &format!("commit refs/heads/main\ncommitter Test <test@example.com> {} +0000\n", 1_700_000_000 + number);
        stream += &format!("data {}\n{title}\nM 644 inline {path}\ndata {}\n{text}\n", title.len(), text.len());
    }
    let mut git = Command::new("git");
    git.args(["fast-import", "--quiet"]).env_clear().envs(&shop.world.env).current_dir(&shop.repository.path);
    let mut import = git.stdin(Stdio::piped()).spawn().unwrap();
    import.stdin.take().unwrap().write_all(stream.as_bytes()).unwrap();
    assert!(import.wait().unwrap().success());
    shop.repository.git(&["reset", "--hard", "--quiet"]);
}

#[track_caller]
fn assert_no_culprit(shop: &Shop, options: &[&str], because: &str) -> Value {
    let ticket = shop.ticket(&[&["bisect", "T1"], options].concat());
    let result = &ticket["bisect"]["result"];
    assert!(ticket["culprit"].is_null() && result["message"].as_str().unwrap().contains(because), "{result:#}");
    result.clone()
}

#[test]
fn a_thousand_commits_take_at_most_25_runs_and_one_setup_for_each_lock_file() {
    let mut shop = calculator(fixer(), RIGHT);
    add_history(&shop, 1000, |number| match number {
        1 => Some(("yarn.lock", "one")),
        137 => Some(("app.sh", BUGGY)),
        700 => Some(("yarn.lock", "two")),
        _ => None,
    });
    let setup = "cat yarn.lock >> \"$NOTES/setups\"; echo . >> \"$NOTES/setups\"";
    shop.configure(|settings| settings.commands.setup = Some(ShellCommand::new(setup)));
    shop.solve();
    let (checks, state) = (shop.notes("checks").lines().count(), shop.repository.state());
    std::fs::remove_file(shop.world.path("notes/setups")).unwrap();

    let ticket = shop.ticket(&["bisect", "T1"]);
    assert_eq!(
        ticket["culprit"],
        json!({"commit": shop.repository.git(&["rev-parse", "main~863"]), "title": "Change 137"})
    );
    let runs = shop.notes("checks").lines().count() - checks;
    assert!(runs <= 25 && ticket["bisect"]["runs"] == runs, "{runs}");
    // The first commit has no lock file. The newest one's setup was kept, if overlays work here.
    let setups = shop.notes("setups").replace("two.\n", "");
    assert!(setups.lines().count() <= 3, "{setups}");
    assert_eq!((&ticket["outcome"], shop.repository.state()), (&json!("fix_ready"), state));
}

#[test]
fn commits_on_which_the_test_can_t_run_give_a_range_and_bad_input_a_plain_answer() {
    let shop = calculator(fixer(), RIGHT);
    add_history(&shop, 12, |number| match number {
        5 => Some(("app.sh", "add() { (")),
        7 => Some(("app.sh", BUGGY)),
        _ => None,
    });
    shop.add("Not started");
    assert_eq!(shop.refusal(&["bisect", "T1"]), "wrong_state");
    shop.world.json(&["run"]);
    let range = assert_no_culprit(&shop, &["--good", " main~10 "], "one of 3 commits");
    assert_eq!(crate::pipeline::shop::column(&range["suspects"], "title"), ["Change 7", "Change 6", "Change 5"]);
    assert_no_culprit(&shop, &["--good", "main~2"], "also fails on");
    assert_eq!(shop.refusal(&["bisect", "T1", "--good", "v9.9"]), "not_found");
    shop.world.json_exiting(2, &["ticket", "bisect", "T1", "--good", "orchai/T1"]);

    shop.repository.write(".git/shallow", shop.repository.git(&["rev-parse", "main~2"]) + "\n");
    assert_no_culprit(&shop, &[], "git fetch --unshallow");
}

#[test]
fn a_flaky_test_gives_no_culprit() {
    // Once the fix is proven, the test passes on every third run, whatever the code.
    let test = format!("[ -e \"$NOTES/flaky\" ] && exit $(($(wc -l < \"$NOTES/checks\") % 3)); {}", expects(2, 3));
    let developer = reporting_tests(&(write("app.sh", RIGHT) + &write("tests/new.sh", &test)), &[]);
    let shop = calculator(ScriptedAgent::developing(developer), BUGGY);
    add_history(&shop, 20, |_| None);
    assert_eq!(shop.solve()["evidence"], "proven");
    for (name, text) in [("flaky", ""), ("checks", "")] {
        std::fs::write(shop.world.path("notes").join(name), text).unwrap();
    }
    assert_no_culprit(&shop, &[], "flaky");
}

#[test]
fn the_search_goes_into_a_merged_branch_even_with_no_report_and_no_sandbox() {
    let mut shop = calculator(fixer(), RIGHT);
    shop.configure(|settings| (settings.commands.report, settings.sandbox) = (None, false));
    let user = &shop.repository;
    for (branch, app) in [("first", RIGHT), ("second", BUGGY), ("third", BUGGY)] {
        user.git(&["switch", "--quiet", "--create", branch]);
        user.commit(&format!("Start {branch}"), &[(&format!("{branch}.txt"), "1")]);
        user.commit(&format!("Work on {branch}"), &[("app.sh", app), (&format!("{branch}.txt"), "2")]);
        user.commit(&format!("End {branch}"), &[(&format!("{branch}.txt"), "3")]);
        user.git(&["switch", "--quiet", "main"]);
        user.commit(&format!("Beside {branch}"), &[("main.txt", branch)]);
        user.git(&["merge", "--quiet", "--no-ff", "--no-edit", branch]);
    }
    shop.solve();
    assert_eq!(shop.ticket(&["bisect", "T1"])["culprit"]["title"], "Work on second");
}

#[test]
fn an_affected_branch_gets_the_fix_with_a_proof_of_its_own() {
    let shop = calculator(fixer(), "add() { (");
    let user = &shop.repository;
    for (branch, app) in [("release/1", RIGHT), ("release/2", BUGGY)] {
        user.git(&["branch", &format!("{branch}-before")]);
        user.commit(branch, &[("app.sh", app)]);
    }
    user.git(&["branch", "release/2"]);
    user.git(&["update-ref", "refs/remotes/origin/release/0", "release/1-before"]);
    user.commit("More", &[("more.txt", "more")]);
    shop.solve();

    let affected = shop.ticket(&["affected", "T1", "origin/release/0", "Release/2-before", "release/2"]);
    let results = Vec::from_iter(affected.as_array().unwrap().iter().map(|it| json!([it["branch"], it["affected"]])));
    assert_eq!(json!(results), json!([["release/0", null], ["release/2-before", false], ["release/2", true]]));
    assert_eq!(shop.refusal(&["affected", "T1", "nowhere"]), "not_found");
    shop.world.json(&["project", "set", "--release-branch", "release/?"]);
    assert!(shop.world.run(&["ticket", "affected", "T1"]).stdout.contains("`orchai ticket backport T1 release/2`"));

    let (chosen, tip) = (shop.show("T1")["chosen_attempt_id"].clone(), user.git(&["rev-parse", "release/2"]));
    assert_eq!(shop.ticket(&["backport", "T1", "release/2"])[0]["evidence"]["level"], "proven");
    assert_eq!((&shop.show("T1")["chosen_attempt_id"], user.git(&["rev-parse", "release/2"])), (&chosen, tip));
    shop.ticket(&["apply", "T1", "--to", "release/2"]);
    assert_eq!(user.git(&["show", "release/2:app.sh"]), RIGHT.trim());
}
