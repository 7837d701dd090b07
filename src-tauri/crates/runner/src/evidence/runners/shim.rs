//! The shim: a second copy of the program, which stands in for `cargo`, `go` or `ctest` inside a run.

use super::request::{FOLDER_VARIABLE, Request};
use super::{ADAPTERS, Adapter, Call, MOST_NAMED};
use crate::evidence::reports::MOST_BYTES;
use crate::process;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub const ARGUMENT: &str = "--stand-in-for-runner";

/// Does the shim's job and exits, if this process was started as one.
pub fn run_helper_if_asked() {
    let mut args = std::env::args_os().skip(1);
    if args.next().is_none_or(|argument| argument != ARGUMENT) {
        return;
    }
    let program = args.next().unwrap_or_default().to_string_lossy().into_owned();
    std::process::exit(stand_in(&program, &Vec::from_iter(args)).unwrap_or_else(|cause| {
        let _ = writeln!(io::stderr(), "Could not run {program}: {cause}");
        126
    }))
}

fn stand_in(program: &str, args: &[OsString]) -> io::Result<i32> {
    let texts: Option<Vec<_>> = args.iter().map(|arg| arg.to_str().map(String::from)).collect();
    let Some((folder, texts)) = std::env::var_os(FOLDER_VARIABLE).map(PathBuf::from).zip(texts) else {
        return process::hand_over(program, args);
    };
    let request: Request = serde_json::from_slice(&fs::read(folder.join("request.json"))?)?;
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
    for adapter in ADAPTERS {
        let Some(shim) = adapter.shim.as_ref().filter(|shim| shim.program == program) else { continue };
        let report = folder.join("reports").join(format!("{now}-{}.{}", std::process::id(), adapter.name));
        let chosen = request.chosen_of(adapter.name).filter(|chosen| chosen.len() <= MOST_NAMED);
        if let Some(starts) = (shim.plan)(&Call { args: &texts, chosen, report: &report }) {
            let code = run(program, &starts, shim.shown, &request, &report)?;
            return if code != 0 && reports_a_failure(adapter, &report) {
                fs::write(report.with_extension("went-on"), "").map(|()| 0)
            } else {
                Ok(code)
            };
        }
    }
    process::hand_over(program, args)
}

/// Returns the highest exit code.
fn run(
    program: &str,
    starts: &[Vec<String>],
    shown: Option<fn(&str) -> String>,
    request: &Request,
    report: &Path,
) -> io::Result<i32> {
    let users_value = |(name, added): (&String, &String)| {
        let value = std::env::var(name).ok()?.replacen(added, "", 1);
        Some((name.clone(), Some(value.into()).filter(|value: &OsString| !value.is_empty())))
    };
    let variables: Vec<_> =
        request.added.iter().filter_map(users_value).chain([(FOLDER_VARIABLE.to_owned(), None)]).collect();
    let mut copy = shown.map(|_| File::create(report)).transpose()?;
    let (mut copied, mut highest) = (0, 0);
    for args in starts {
        let code = process::relay(program, &Vec::from_iter(args.iter().map(Into::into)), &variables, |line| {
            // One line past the limit is enough for the report to be refused.
            if let Some(file) = copy.as_mut().filter(|_| copied <= MOST_BYTES) {
                copied += line.len();
                file.write_all(line)?;
            }
            match shown {
                Some(shown) => io::stdout().write_all(shown(&String::from_utf8_lossy(line)).as_bytes()),
                None => io::stdout().write_all(line),
            }
        })?;
        highest = highest.max(code);
    }
    io::stdout().flush().map(|()| highest)
}

fn reports_a_failure(adapter: &Adapter, report: &Path) -> bool {
    let text = fs::read(report).unwrap_or_default();
    (adapter.read)(&String::from_utf8_lossy(&text)).is_ok_and(|tests| tests.iter().any(|test| test.status.is_failure()))
}
