//! Finds out what runs a Python project's tests: pytest, unittest or Django.
//!
//! A runner is given as its words, starting with `pytest`, `unittest` or `manage.py`.

use crate::projects::suggest::Folder;
use crate::projects::suggest::ci::Scope;

const MOST_FILES_READ: usize = 100;

pub fn test_files(folder: &Folder) -> Vec<String> {
    let mut files = folder.find(4, |name| {
        name.ends_with(".py") && (name.starts_with("test_") || name.ends_with("_test.py") || name == "tests.py")
    });
    // Deeper down, a `test.py` is usually a module that helps to write tests.
    files.extend(folder.has("test.py").then(|| "test.py".to_owned()));
    files
}

/// pytest does not look for `test.py` or `tests.py` by itself, so it is given them when there is nothing else.
fn pytest(tests: &[String]) -> Vec<&str> {
    let is_missed = |file: &String| file == "test.py" || file.rsplit('/').next() == Some("tests.py");
    let named = if tests.iter().all(is_missed) { tests } else { &[] };
    ["pytest"].into_iter().chain(named.iter().map(String::as_str)).collect()
}

/// The runner that the project's own files point to. pytest also runs unittest's tests, so it wins when in doubt.
pub fn usual(folder: &Folder) -> Vec<String> {
    let names_pytest = |file: &str| folder.read(file).is_some_and(|text| text.contains("pytest"));
    let is_settings = |name: &str| {
        ["pyproject.toml", "setup.cfg", "setup.py", "tox.ini"].contains(&name) || name.contains("requirements")
    };
    let tests = test_files(folder);
    let needs_pytest = |file: &String| {
        let is_for_unittest = |text: String| {
            let has_plain_test = text.lines().any(|line| line.starts_with("def test"));
            !text.contains("pytest") && !has_plain_test && (text.contains("unittest") || text.contains("TestCase"))
        };
        file.ends_with("_test.py")
            || !folder.read(file).is_some_and(|text| text.trim().is_empty() || is_for_unittest(text))
    };
    let uses_pytest = tests.is_empty()
        || !folder.find(2, |name| ["conftest.py", "pytest.ini"].contains(&name)).is_empty()
        || folder.find(1, is_settings).iter().any(|file| names_pytest(file))
        || tests.iter().take(MOST_FILES_READ).any(needs_pytest);
    let words = if uses_pytest {
        None
    } else if folder.has("manage.py") {
        Some(vec!["manage.py", "test"])
    } else {
        unittest(folder, &tests)
    };
    words.unwrap_or_else(|| pytest(&tests)).into_iter().map(String::from).collect()
}

/// unittest only looks into folders that are packages. None if no single start folder leads it to every test.
fn unittest<'a>(folder: &Folder, tests: &'a [String]) -> Option<Vec<&'a str>> {
    let is_found_from = |start: &str, file: &str| {
        let mut parents = file.match_indices('/').map(|(end, _)| &file[..end]);
        (start.is_empty() || file.starts_with(&format!("{start}/")))
            && parents.all(|parent| parent.len() <= start.len() || folder.has(&format!("{parent}/__init__.py")))
    };
    let first = tests.first()?;
    let mut starts = [""].into_iter().chain(first.match_indices('/').map(|(end, _)| &first[..end]));
    Some(match starts.find(|start| tests.iter().all(|file| is_found_from(start, file)))? {
        "" => vec!["unittest", "discover"],
        start => vec!["unittest", "discover", "-s", start],
    })
}

/// The runner in a command of CI's, without what launches it there, such as `uv run` or `coverage run -m`.
pub fn invoked_by(words: &[&str]) -> Option<Vec<String>> {
    let is_runner = |word: &str| ["pytest", "py.test", "unittest", "manage.py"].contains(&word);
    let start =
        (0..words.len()).find(|&index| is_runner(words[index]) && (index == 0 || words[index - 1] != "--with"))?;
    let is_launched = match words[..start] {
        [] | ["uv" | "poetry" | "coverage", "run", ..] => true,
        [python, "-m"] | [python] | [python, "-m", "coverage", "run", ..] => python.starts_with("python"),
        _ => false,
    };
    let runner = &words[start..];
    let is_test = runner[0] != "manage.py" || runner.get(1) == Some(&"test");
    let name = if runner[0] == "py.test" { "pytest" } else { runner[0] };
    (is_launched && is_test).then(|| [name].iter().chain(&runner[1..]).map(|word| (*word).to_owned()).collect())
}

pub fn recognise(words: &[&str]) -> Option<Scope> {
    let runner = invoked_by(words)?;
    let arguments = runner[1..].iter().map(String::as_str).filter(|word| !["discover", "test"].contains(word));
    Some(Scope::of(&arguments.collect::<Vec<_>>()))
}
