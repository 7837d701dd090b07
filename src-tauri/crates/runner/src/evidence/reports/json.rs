//! The report that Orchai's own hooks write, inside Python's and JavaScript's runners.
//!
//! A hook makes an empty file when its runner starts, and writes the report into it when the runner ends.

use super::{Defect, Parsed, Status, TestResult, push};
use serde::Deserialize;

#[derive(Deserialize)]
struct Entry {
    /// An absolute path.
    file: String,
    /// Empty for a file that could not be loaded.
    name: String,
    status: Status,
    #[serde(default)]
    message: String,
    origin: Option<String>,
}

/// Reads a report. A test's id is its file and its name, with `separator` between them.
pub fn read(text: &str, separator: &str) -> Parsed {
    let entries: Vec<Entry> = serde_json::from_str(text)
        .map_err(|error| if error.is_eof() { Defect::Truncated } else { Defect::Malformed })?;
    let mut tests = Vec::new();
    for Entry { file, name, status, message, origin } in entries {
        let mut test = TestResult::new(&file, separator, &name, status);
        test.append_message(&message);
        push(&mut tests, TestResult { file: Some(file), origin, group: String::new(), ..test })?;
    }
    Ok(tests)
}
