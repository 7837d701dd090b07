//! Commands for a CMake project. The check configures and builds too, since a fix changes what is built.

use super::{Ci, Folder, Guess};
use regex::Regex;
use std::collections::BTreeSet;
use std::sync::LazyLock;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is a constant")
}

static ENABLES_TESTS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?im)^\s*(enable_testing\s*\(|include\s*\(\s*CTest\s*\))"));

/// An option that switches the tests on, such as `FOO_BUILD_TESTS`.
static TEST_OPTION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?m)^\s*(?i:option)\s*\(\s*((?:\w+_)?(?:(?:BUILD|ENABLE|WITH)_|UNIT_?)TEST(?:S|ING)?)\s")
});

/// The name of an included file or module, without its folder or its extension.
static INCLUDED: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?im)^\s*include\s*\(\s*"?(?:[^\s)]*/)?([\w-]+)"#));

static TESTS_SWITCHED_ON: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^-D(\w*TEST(?:S|ING)?)(?::BOOL)?=(?i:on|true|yes|1)$"));

pub fn guess(folder: &Folder, ci: &Ci) -> Option<Guess> {
    let lists = with_included_files(folder, folder.read("CMakeLists.txt")?);
    let configuring = ci.commands().map(|command| command.words()).filter(|words| words.first() == Some(&"cmake"));
    let from_ci = configuring.flatten().filter_map(|word| TESTS_SWITCHED_ON.captures(word));
    let options: BTreeSet<_> = TEST_OPTION.captures_iter(&lists).chain(from_ci).map(|it| it[1].to_owned()).collect();
    let ci_runs_ctest = ci.commands().any(|command| command.words().first() == Some(&"ctest"));
    let tests = if ENABLES_TESTS.is_match(&lists) {
        String::new()
    } else {
        // CTest only finds tests from the folder that enables them.
        let enables = |name: &&str| {
            folder.read(&format!("{name}/CMakeLists.txt")).is_some_and(|lists| ENABLES_TESTS.is_match(&lists))
        };
        let subfolder = ["test", "tests"].into_iter().find(enables).map(|name| format!("/{name}"));
        subfolder.or_else(|| ci_runs_ctest.then(String::new))?
    };
    let is_taken = folder.has("BUILD") || (folder.exists("build") && !folder.has("build/CMakeCache.txt"));
    let build = if is_taken { "cmake-build" } else { "build" };
    let options: String = options.iter().map(|name| format!(" -D{name}=ON")).collect();
    let steps = [
        format!("cmake -S . -B {build}{options}"),
        format!("cmake --build {build} --parallel 4"),
        format!("ctest --test-dir {build}{tests} --output-on-failure --no-tests=error"),
    ];
    Some(Guess { setup: None, check: Some(steps.join(" && ")) })
}

/// Options and tests are often declared in `.cmake` files of the project's own.
fn with_included_files(folder: &Folder, lists: String) -> String {
    let names: BTreeSet<_> = INCLUDED.captures_iter(&lists).map(|it| format!("{}.cmake", &it[1])).collect();
    let files = folder.find(3, |name| names.contains(name));
    files.iter().filter_map(|file| folder.read(file)).fold(lists, |all, text| all + "\n" + &text)
}
