//! Reads the stack trace of an event. Anyone can forge an event, so its size is limited here.

use super::personal::Redactor;
use crate::services::json::{list, number, text};
use crate::services::{Exception, Frame};
use serde_json::Value;

const MOST_EXCEPTIONS: usize = 5;
const MOST_FRAMES: usize = 250;

/// The event's exceptions, outermost first. A native crash has threads instead, of which the one that crashed counts.
pub fn exceptions(event: &Value, redactor: &Redactor) -> Vec<Exception> {
    let entry = |kind: &str| {
        list(&event["entries"]).iter().find(|entry| entry["type"] == kind).map_or(&Value::Null, |entry| &entry["data"])
    };
    let crashed = list(&entry("threads")["values"]).iter().find(|thread| thread["crashed"] == true);
    let trace_of_thread = crashed.map_or(entry("stacktrace"), |thread| &thread["stacktrace"]);
    let frames = |trace: &Value| {
        list(&trace["frames"]).iter().rev().take(MOST_FRAMES).map(|found| frame(found, redactor)).collect()
    };
    let exception = |found: &Value| Exception {
        summary: redactor
            .clean(&[&found["type"], &found["value"]].into_iter().filter_map(text).collect::<Vec<_>>().join(": ")),
        frames: frames(found.get("stacktrace").filter(|trace| trace.is_object()).unwrap_or(trace_of_thread)),
    };
    match list(&entry("exception")["values"]) {
        [] if trace_of_thread.is_object() => vec![exception(&Value::Null)],
        all => all.iter().rev().take(MOST_EXCEPTIONS).map(exception).collect(),
    }
}

fn frame(frame: &Value, redactor: &Redactor) -> Frame {
    let clean = |value: &Value| text(value).map(|text| redactor.clean(text.trim()));
    // On the JVM a frame has only the file's name, and its package stands for the folders.
    let in_package = || {
        Some(format!("{}/{}", text(&frame["module"])?.rsplit_once('.')?.0.replace('.', "/"), text(&frame["filename"])?))
    };
    let in_package = in_package().filter(|_| frame["filename"].as_str().is_some_and(|name| !name.contains('/')));
    let failing_line = list(&frame["context"]).iter().find(|pair| pair[0] == frame["lineNo"]);
    Frame {
        paths: [clean(&frame["absPath"]), clean(&in_package.into()), clean(&frame["filename"])]
            .into_iter()
            .flatten()
            .collect(),
        function: clean(&frame["function"]),
        line: number(&frame["lineNo"]),
        code: failing_line.and_then(|pair| clean(&pair[1])),
        is_library: frame["inApp"] == false,
    }
}
