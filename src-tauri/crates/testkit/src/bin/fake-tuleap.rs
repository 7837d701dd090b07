//! The fake Tuleap as a program, for the window's tests, the benchmark and the demo.

use clap::Parser;
use orchai_testkit::tuleap::{ACCESS_KEY, FakeTuleap, Transport};
use std::path::PathBuf;

/// Serves a fake Tuleap on loopback, prints its address and access key as a line of JSON, and ends when stdin closes.
#[derive(Parser)]
struct Arguments {
    /// 0 takes a free one
    #[arg(long, default_value_t = 0)]
    port: u16,
    #[arg(long, value_enum, default_value = "plain")]
    transport: Transport,
    /// Also serve the tracker.json and artifacts.json of this folder
    #[arg(long, value_name = "FOLDER")]
    recording: Option<PathBuf>,
}

fn main() -> std::io::Result<()> {
    let arguments = Arguments::parse();
    let tuleap = FakeTuleap::start_with(arguments.transport, arguments.port);
    let started = serde_json::json!({
        "url": tuleap.url(),
        "trackerUrl": tuleap.tracker_url(),
        "recordedTrackerUrl": arguments.recording.and_then(|folder| tuleap.serve_recording(&folder)),
        "accessKey": ACCESS_KEY,
        "certificate": tuleap.certificate(),
    });
    println!("{started}");
    std::io::copy(&mut std::io::stdin(), &mut std::io::sink()).map(drop)
}
