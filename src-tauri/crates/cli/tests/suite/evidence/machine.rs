//! A fault of the machine is never blamed on the code, and a project's commands are tested before any agent is paid.

use super::*;
use crate::pipeline::shop::column;

#[test]
fn a_kill_a_port_in_use_and_a_timeout_leave_the_fix_unchecked_and_are_not_remembered() {
    let mut shop = project(&PYTHON, &format!("if [ -f \"$NOTES/fault\" ]; then . \"$NOTES/fault\"; fi; {PYTEST}"));
    let listening = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let bind = format!(
        "python3 -c 'import socket; socket.socket().bind((\"127.0.0.1\", {}))' || exit",
        listening.local_addr().unwrap().port()
    );
    let fault = shop.world.path("notes/fault");
    std::fs::write(&fault, "sh -c 'kill -9 $$' || exit").unwrap();
    assert_evidence(&solve(&shop, &format!("{FIX}; {NEW_TEST}")), "unchecked", Some("machine_fault"));
    // The base is run again for this one, and then works. The fault comes while the fix is checked.
    std::fs::remove_file(&fault).unwrap();
    let ticket = solve(&shop, &format!("{FIX}; {NEW_TEST}; {}", write("\"$NOTES/fault\"", &bind)));
    assert_evidence(&ticket, "unchecked", Some("machine_fault"));
    assert_eq!(json!([evidence(&ticket)["detail"], ticket["proof"]]), json!(["A port was in use.", null]));
    assert_eq!(column(&evidence(&ticket)["runs"], "result"), ["passed", "failed"]);

    std::fs::write(&fault, "sleep 600").unwrap();
    shop.configure(|settings| settings.commands.check.as_mut().unwrap().timeout_secs = 1);
    assert_evidence(&solve(&shop, "echo broken > shop.py"), "unchecked", Some("timeout"));
}

#[test]
fn a_full_disk_pauses_the_queue_instead_of_failing_a_test() {
    let shop = project(
        &[("app.txt", "bug\n"), ("tests/old.sh", "true\n")],
        "head -c 9000000 /dev/zero > built && sh tests/old.sh",
    );
    std::fs::write(
        shop.world.path("notes/work"),
        "echo fixed > app.txt; head -c 7000000 /dev/zero > \"$NOTES/disk/big\"",
    )
    .unwrap();
    let disk = shop.world.path("notes/disk");
    std::fs::create_dir(&disk).unwrap();
    let on_small_disk = "mount -t tmpfs -o size=16m none \"$0\" && cp -a \"$ORCHAI_HOME\" \"$0/data\" && ORCHAI_HOME=\"$0/data\" exec \"$@\"";
    let mut command = std::process::Command::new("unshare");
    command
        .args(["--map-root-user", "--mount", "sh", "-c", on_small_disk])
        .arg(&disk)
        .env_clear()
        .envs(&shop.world.env);
    let output = command.args([crate::world::ORCHAI, "--json", "solve", "--title", "Wrong"]).output().unwrap();
    let (printed, said) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    let ticket: Value = serde_json::from_str(&printed).expect(&said);
    let step = ticket["steps"].as_array().expect(&printed).last().unwrap();
    let found = json!([output.status.code(), ticket["evidence"], step["kind"], step["status"], step["error"]["code"]]);
    assert_eq!(found, json!([3, null, "check", "deferred", "disk_full"]));
}

#[test]
fn tickets_take_turns_so_that_a_fixed_port_is_theirs_alone() {
    // A folder stands for the port.
    let shop = project(&PYTHON, &format!("mkdir \"$NOTES/port\" && {PYTEST} && rmdir \"$NOTES/port\""));
    let script =
        format!("{NEW_TEST}; {FIX}; if [ $ORCHAI_TICKET = T3 ]; then sed -i 's/assert.*/pass/' tests/test_new.py; fi");
    std::fs::write(shop.world.path("notes/work"), script).unwrap();
    ["One", "Two", "Three"].into_iter().for_each(|title| shop.add(title));
    shop.world.json(&["run", "--jobs", "3"]);
    assert_eq!(["T1", "T2", "T3"].map(|name| shop.show(name)["evidence"].clone()), ["proven", "proven", "checks_pass"]);
}

#[test]
fn a_base_on_which_no_test_can_run_stops_the_ticket_and_is_named_by_doctor() {
    let mut shop = project(&PYTHON, PYTEST);
    let finding = |shop: &Shop| {
        let findings: Value = serde_json::from_str(&shop.world.run(&["--json", "doctor"]).stdout).unwrap();
        let found = findings.as_array().unwrap().iter().find(|finding| finding["check"] == "project").unwrap();
        format!("{} {}", found["state"].as_str().unwrap(), found["detail"].as_str().unwrap())
    };
    assert_eq!(finding(&shop), "warning Its check command has not been tried.");
    assert_eq!(shop.world.json(&["project", "try"])[0]["tests"], json!({"passed": 2, "failed": 0, "skipped": 0}));
    assert_eq!(finding(&shop), "ok 2 tests found.");

    for check in ["no-such-runner", "python3 -m no_such_runner", "cd tests && pytest"] {
        shop.configure(|settings| settings.commands.check = Some(ShellCommand::new(check)));
        let ticket = shop.solve_exiting(1);
        assert_eq!(ticket["error"]["code"], "checks_failed", "{check}");
        assert_eq!(column(&ticket["steps"], "kind"), ["analyze", "set_up"]);
        assert!(finding(&shop).starts_with("warning No test can run on the base."), "{}", finding(&shop));
    }
}
