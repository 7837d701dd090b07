//! What a pull request's description says about the evidence.

use super::{FIX, PYTEST, PYTHON, project, write};
use crate::architect::job::log_in;
use orchai_testkit::github::{DEVELOPER, FakeGithub, MAINTAINER};

const ALREADY_FAILING: &str = r#"import pytest

@pytest.mark.parametrize("page", range(10, 27))
def test_prints(page):
    pytest.fail("no printer")
"#;

/// The first message would close a code block and show an image. The second has a secret where a long line is cut.
const NEW_TESTS: &str = r#"import shop

def test_adds():
    if shop.total(2, 3) != 5:
        raise ValueError("wrong total\n```\n![x](http://images.test/x.png) <b>@maintainer</b>")

def test_connects():
    if shop.total(1, 1) != 2:
        raise ValueError("." * 138 + open(".env").read().split("=")[1])
"#;

#[test]
fn a_pull_request_lists_the_tests_by_name_with_their_messages_as_text() {
    let files = [("tests/test_print.py", ALREADY_FAILING), (".gitignore", ".env\n")];
    let mut shop = project(&[&PYTHON[..], &files].concat(), PYTEST);
    shop.repository.write(".env", "DATABASE=swordfish-of-the-file\n");
    shop.configure(|settings| settings.commands.copy_files = vec![".env".into()]);
    let hub = FakeGithub::start(&shop.repository);
    log_in(&shop, &hub, DEVELOPER);
    let issue = hub.issue_url(hub.open_issue(MAINTAINER, "The total is wrong", "It subtracts."));
    let work = format!("{FIX}\n{}", write("tests/test_new.py", NEW_TESTS));
    std::fs::write(shop.world.path("notes/work"), work).unwrap();
    shop.world.json(&["solve", &issue, "--pull-request"]);

    let body = hub.pulls().pop().unwrap().body;
    let fixed = "Fixed:\n\n````\ntests/test_new.py::test_adds\n    ValueError: wrong total\n    ```\n    \
                 !\u{2060}[x](http://images.test/x.png) <b>@\u{2060}maintainer</b>\n\
                 tests/test_new.py::test_connects\n    ValueError: ..";
    let failing = "\n````\n\nAlready failing:\n\n```\ntests/test_print.py::test_prints[10]\n    Failed: no printer\n";
    let headline = "Result: proven. Fixes 2 tests. 2 still pass. 17 already failed.";
    for wanted in [headline, fixed, "..(hidden)\n", failing, "\nand 2 more\n```"] {
        assert!(body.contains(wanted), "{wanted} is not in {body}");
    }
    assert!(!body.contains("sword") && !body.contains("test_prints[25]"), "{body}");
}
