//! Output far larger than memory should hold.

use super::bench::FILES;
use crate::world::{World, wait_for};
use orchai_testkit::agent::{ScriptedAgent, answer};
use serde_json::{Value, json};
use std::process::Stdio;

/// The most memory that `orchai solve` held, in kB, when its analyst first ran `noise`.
fn peak_memory(noise: &str) -> u64 {
    let world = World::new();
    let repository = world.repository("code", FILES);
    let verdict = answer("", &json!({"verdict": "no_change", "summary": "All is well."}));
    let agent = ScriptedAgent::developing("").role("analyst", format!("{noise}\n{verdict}"));
    world.json(&["project", "add", repository.path.to_str().unwrap(), "--agent", &agent.command_line()]);
    let output = std::fs::File::create(world.path("ticket.json")).unwrap();
    let mut solve = world.command(&["--json", "solve", "--title", "Noise"]);
    let mut solve = solve.stdout(output).stderr(Stdio::null()).spawn().unwrap();

    let mut peak = 0;
    wait_for("the ticket", || {
        let status = std::fs::read_to_string(format!("/proc/{}/status", solve.id())).unwrap();
        let reading = status.split_once("VmHWM:").and_then(|(_, rest)| rest.split_whitespace().next()?.parse().ok());
        peak = reading.unwrap_or(peak);
        solve.try_wait().unwrap()
    });
    let ticket: Value = serde_json::from_slice(&std::fs::read(world.path("ticket.json")).unwrap()).unwrap();
    assert_eq!(ticket["outcome"], "no_change");
    peak
}

#[test]
fn a_flood_of_output_costs_little_memory_and_its_verdict_is_read() {
    let megabytes = 60;
    let long_line = "head -c 20000000 /dev/zero | tr '\\0' '\\377'; echo";
    let flood = format!("{long_line}; yes 'a line of a build that goes on and on' | head -c {}000000", megabytes - 20);
    let (quiet, flooded) = (peak_memory(""), peak_memory(&flood));
    eprintln!("{megabytes} MB of output: a peak of {flooded} kB, against {quiet} kB with none");
    assert!(flooded < quiet + 20_000);
}
