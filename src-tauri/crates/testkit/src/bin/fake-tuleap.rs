//! The fake Tuleap as a program, for the window's tests, the benchmark and the demo.
//!
//! It prints its address and access key as a line of JSON, and ends when stdin closes.

use orchai_testkit::tuleap::{ACCESS_KEY, FakeTuleap};

fn main() -> std::io::Result<()> {
    let tuleap = FakeTuleap::start();
    let started = serde_json::json!({"url": tuleap.url(), "trackerUrl": tuleap.tracker_url(), "accessKey": ACCESS_KEY});
    println!("{started}");
    std::io::copy(&mut std::io::stdin(), &mut std::io::sink()).map(drop)
}
