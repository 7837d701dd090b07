//! JUnit XML, in the dialects of Surefire, Gradle, PHPUnit, Pest, nextest and the many runners that copy them.

use super::{Defect, MOST_DEPTH, Parsed, Status, TestResult, push};
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Error, Reader, XmlVersion};

pub fn read(text: &str) -> Parsed {
    read_with(text, ".")
}

/// A test's id is its class and its name, with `separator` between them.
pub fn read_with(text: &str, separator: &str) -> Parsed {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut tests = Vec::new();
    // For each open element, the name of the suite that it is or is in.
    let mut suites: Vec<std::rc::Rc<str>> = Vec::new();
    let (mut test, mut in_failure, mut has_suite) = (None::<TestResult>, false, false);
    loop {
        let event = reader.read_event().map_err(|error| match error {
            Error::Syntax(_) => Defect::Truncated,
            _ => Defect::Malformed,
        })?;
        match (event, &mut test) {
            (Event::Start(_), _) if suites.len() >= MOST_DEPTH => return Err(Defect::TooDeep),
            (Event::Start(element), _) => {
                let mut suite = suites.last().cloned().unwrap_or_default();
                match (element.local_name().as_ref(), &mut test) {
                    ("testsuites", None) => has_suite = true,
                    ("testsuite", None) => (has_suite, suite) = (true, attribute(&element, "name").into()),
                    ("testcase", None) => test = Some(begin_test(&element, &suite, separator)),
                    ("testcase", Some(_)) => return Err(Defect::Malformed),
                    // PHPUnit 9 writes an error for a test that asserts nothing, and passes it.
                    ("error", Some(_)) if attribute(&element, "type").ends_with("RiskyTestError") => {}
                    ("failure" | "error", Some(test)) => {
                        (test.status, in_failure) = (Status::Failed, true);
                        let message = attribute(&element, "message");
                        test.append_message(&if message.is_empty() { message } else { message + "\n" });
                    }
                    ("skipped", Some(test)) if test.status == Status::Passed => test.status = Status::Skipped,
                    _ => {}
                }
                suites.push(suite);
            }
            (Event::End(element), _) => {
                in_failure = false;
                suites.pop();
                if let Some(test) = test.take_if(|_| element.local_name().as_ref() == "testcase") {
                    push(&mut tests, test)?;
                }
            }
            (Event::Text(text), Some(test)) if in_failure => test.append_message(&text),
            (Event::CData(text), Some(test)) if in_failure => test.append_message(&text),
            (Event::GeneralRef(name), Some(test)) if in_failure => match name.resolve_char_ref() {
                Ok(Some(character)) => test.append_message(&character.to_string()),
                Ok(None) | Err(_) => test.append_message(resolve_predefined_entity(&name).unwrap_or_default()),
            },
            (Event::Eof, _) if !suites.is_empty() || text.trim().is_empty() => return Err(Defect::Truncated),
            (Event::Eof, _) if has_suite || !tests.is_empty() => return Ok(tests),
            (Event::Eof, _) => return Err(Defect::Malformed),
            _ => {}
        }
    }
}

fn begin_test(element: &BytesStart, suite: &str, separator: &str) -> TestResult {
    let class = attribute(element, "classname");
    // GoogleTest and CTest say in an attribute that a test did not run.
    let ran = !["notrun", "disabled", "skipped"].contains(&attribute(element, "status").as_str());
    let status = if ran { Status::Passed } else { Status::Skipped };
    let test =
        TestResult::new(if class.is_empty() { suite } else { &class }, separator, &attribute(element, "name"), status);
    // Pest adds the test's name to its file.
    let file = attribute(element, "file").split("::").next().filter(|file| file.contains('.')).map(String::from);
    TestResult { file, ..test }
}

fn attribute(element: &BytesStart, name: &str) -> String {
    let mut attributes = element.attributes();
    // Looking for repeated names would take quadratic time.
    let found = attributes.with_checks(false).flatten().find(|attribute| attribute.key.as_ref() == name);
    found.and_then(|found| Some(found.normalized_value(XmlVersion::Explicit1_0).ok()?.into_owned())).unwrap_or_default()
}
