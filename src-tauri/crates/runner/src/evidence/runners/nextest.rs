//! `cargo nextest run`, which is asked for JUnit XML through a configuration file of Orchai's.

use super::{Adapter, Call, PLAIN, Shim, any_of, cargo};
use crate::evidence::reports::junit;

pub const ADAPTER: Adapter = Adapter {
    name: "nextest",
    shim: Some(Shim { program: "cargo", plan, shown: None }),
    // The repository's own configuration may override where the report goes.
    written: &["**/target/nextest/*/*.xml"],
    read: |text| junit::read_with(text, "::"),
    ..PLAIN
};

fn plan(call: &Call) -> Option<Vec<Vec<String>>> {
    let (before, rest) = call.args.split_at_checked(cargo::subcommand(call.args)? + 2)?;
    if !matches!(before, [.., tool, verb] if tool == "nextest" && (verb == "run" || verb == "r")) {
        return None;
    }
    let settings = call.report.with_extension("toml");
    let path = toml::Value::from(call.report.to_str()?);
    let profile = rest.iter().position(|arg| arg == "-P" || arg == "--profile").and_then(|index| rest.get(index + 1));
    let profile = toml::Value::from(profile.map_or("default", String::as_str));
    std::fs::write(&settings, format!("[profile.{profile}.junit]\npath = {path}\n")).ok()?;
    let mut options = vec![format!("--tool-config-file=orchai:{}", settings.display())];
    if !rest.iter().any(|arg| arg.starts_with("--max-fail") || arg.ends_with("fail-fast")) {
        options.push("--no-fail-fast".to_owned());
    }
    if let Some(chosen) = &call.chosen {
        options.push(format!("-E=test(/{}/)", any_of(chosen.iter().map(|test| test.name.as_str()))));
    }
    Some(vec![[before, &options, rest].concat()])
}
