//! The readers, on samples and on damaged copies of them. The integration tests run the real runners.

use super::ADAPTERS;
use crate::evidence::reports::Status::{Failed, NotLoaded, Passed, Skipped};
use crate::evidence::reports::{Defect, Parsed, Status, junit_or_tap};

/// Pest can't be installed here. This has the shape that its maintainers give for versions 2 and 3.
const PEST: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<testsuites><testsuite name="Tests\Unit\ShopTest" file="tests/Unit/ShopTest.php" tests="3">
<testcase name="it adds" file="tests/Unit/ShopTest.php::it adds" class="Tests\Unit\ShopTest" classname="Tests.Unit.ShopTest">
<failure type="PHPUnit\Framework\ExpectationFailedException">it adds: -1 &lt; 5 &#233;<![CDATA[ <raw>]]></failure></testcase>
<testcase name="it is zero" file="Shop (Tests\Unit\Shop)::it is zero" classname="Tests.Unit.ShopTest"/>
<testcase name="it waits" classname="Tests.Unit.ShopTest"><skipped/></testcase>
</testsuite></testsuites>"#;

const TAP: &str = "TAP version 14\n# Subtest: shop\n    ok 1 - zero\n    not ok 2 - adds\n      ---\n      error: |\n        ok 9 - no test\n      ...\n    \
                   1..2\nnot ok 1 - shop\nok 2 - later # SKIP no database\nnot ok 3 - wish # TODO\nok 4\n1..4\n";

const CARGO: &str = "     Running unittests src/lib.rs (target/debug/deps/shop-0123456789abcdef)\n\nrunning 3 tests\n\
    test a::zero ... noise\nok\ntest later ... ignored, why\ntest adds - should panic ... FAILED\n\nfailures:\n\n---- adds stdout ----\n\
    test fake ... ok\n\nfailures:\n    adds\n\ntest result: FAILED. 1 passed; 1 failed; 1 ignored; 0 measured\n   Doc-tests shop\n\n\
    running 1 test\ntest src/lib.rs - total (line 4) - compile ... ok\n\ntest result: ok. 1 passed; 0 failed; 0 ignored; 0 measured\n";

const GO: &str = r#"{"Action":"run","Package":"shop","Test":"TestZero"}
{"Action":"pass","Package":"shop","Test":"TestZero"}
{"Action":"run","Package":"shop","Test":"TestExits"}
{"Action":"output","Package":"shop","Test":"TestExits","Output":"fatal\n"}
{"Action":"fail","Package":"shop"}
FAIL	shop/old [build failed]
{"Action":"output","Package":"shop/new","Output":"FAIL\n"}
{"Action":"fail","Package":"shop/new","FailedBuild":"shop/new"}
"#;

const CTEST: &str = "    Start 1: zero\n1/3 Test #1: zero .....   Passed    0.00 sec\n2/3 Test #2: a b ...***Exception: SegFault  0.01 sec\n\
                     core\n3/3 Test #3: off ..***Not Run (Disabled)   0.00 sec\n\n50% tests passed, 1 tests failed out of 2\n";

const HOOK: &str =
    r#"[{"file": "a.py", "name": "zero", "status": "passed"}, {"file": "b.py", "name": "", "status": "not_loaded"}]"#;

type Sample = (&'static str, &'static str, &'static [(&'static str, Status)]);

const SAMPLES: [Sample; 6] = [
    (
        "php",
        PEST,
        &[
            ("Tests.Unit.ShopTest::it adds", Failed),
            ("Tests.Unit.ShopTest::it is zero", Passed),
            ("Tests.Unit.ShopTest::it waits", Skipped),
        ],
    ),
    (
        "",
        TAP,
        &[
            ("shop > zero", Passed),
            ("shop > adds", Failed),
            ("shop", Failed),
            ("later", Skipped),
            ("wish", Skipped),
            ("4", Passed),
        ],
    ),
    (
        "cargo",
        CARGO,
        &[
            ("shop::a::zero", Passed),
            ("shop::later", Skipped),
            ("shop::adds", Failed),
            ("shop (doc)::src/lib.rs - total", Passed),
        ],
    ),
    (
        "go",
        GO,
        &[("shop.TestZero", Passed), ("shop.TestExits", Failed), ("shop/old", NotLoaded), ("shop/new", NotLoaded)],
    ),
    ("ctest", CTEST, &[("zero", Passed), ("a b", Failed), ("off", Skipped)]),
    ("python", HOOK, &[("a.py::zero", Passed), ("b.py", NotLoaded)]),
];

fn reader(name: &str) -> fn(&str) -> Parsed {
    ADAPTERS.iter().find(|adapter| adapter.name == name).map_or(junit_or_tap, |adapter| adapter.read)
}

#[test]
fn each_format_gives_its_tests() {
    for (name, text, expected) in SAMPLES {
        for text in [text.to_owned(), text.replace('\n', "\r\n")] {
            let tests = reader(name)(&text).unwrap();
            assert_eq!(tests.iter().map(|test| (test.id.as_str(), test.status)).collect::<Vec<_>>(), expected);
        }
    }
    let pest = reader("php")(PEST).unwrap();
    assert_eq!(
        (pest[0].message.as_str(), pest[0].file.as_deref()),
        ("it adds: -1 < 5 é <raw>", Some("tests/Unit/ShopTest.php"))
    );
    assert_eq!(pest[1].file, None);
}

#[test]
fn a_report_that_is_cut_anywhere_never_turns_a_failure_into_a_pass() {
    for (name, text, expected) in SAMPLES {
        for (end, _) in text.char_indices() {
            let Ok(tests) = reader(name)(&text[..end]) else { continue };
            let passing = tests.iter().filter(|test| test.status == Passed);
            passing
                .for_each(|test| assert!(expected.contains(&(&test.id, Passed)), "{name} cut at {end}: {}", test.id));
            // These three formats say where they end.
            assert!(!["php", "", "python"].contains(&name) || text[end..].trim().is_empty(), "{name} cut at {end}");
        }
    }
}

#[test]
fn depth_and_entities_are_bounded() {
    assert_eq!(junit_or_tap(&"<testsuite>".repeat(100_000)), Err(Defect::TooDeep));
    assert_eq!(junit_or_tap(&format!("{}ok\n", " ".repeat(1000))), Err(Defect::TooDeep));
    assert_eq!(reader("python")(&"[".repeat(100_000)), Err(Defect::Malformed));
    let bomb = "<!DOCTYPE a [<!ENTITY a 'aaaa'><!ENTITY b '&a;&a;'>]><testsuite><testcase name='t'><failure>&b;</failure></testcase></testsuite>";
    assert_eq!(junit_or_tap(bomb).unwrap()[0].message, "");
}

/// `ORCHAI_TEST_MUTATIONS` sets how many damaged copies each reader gets.
#[test]
fn no_damage_makes_a_reader_panic_or_keep_more_than_its_limits() {
    let rounds = std::env::var("ORCHAI_TEST_MUTATIONS").map_or(500, |count| count.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(2026);
    for (name, text, _) in SAMPLES {
        for _ in 0..rounds {
            let mut bytes = text.as_bytes().to_vec();
            for _ in 0..random.usize(1..6) {
                let source = SAMPLES[random.usize(..SAMPLES.len())].1.as_bytes();
                let (at, from) = (random.usize(..=bytes.len()), random.usize(..source.len()));
                let inserted = match random.u8(..4) {
                    0 => vec![random.u8(..)],
                    1 => "é".repeat(random.usize(..3000)).into_bytes(),
                    _ => source[from..source.len().min(from + random.usize(..80))].to_vec(),
                };
                bytes.splice(at..bytes.len().min(at + random.usize(..30)), inserted);
            }
            for test in reader(name)(&String::from_utf8_lossy(&bytes)).unwrap_or_default() {
                assert!(
                    test.message.len() <= 4000 && test.id.len() <= 2010 && test.short_name().len() <= test.name.len()
                );
            }
        }
    }
}
