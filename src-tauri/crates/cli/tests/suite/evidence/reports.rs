//! A report that can't be relied on withholds the proof, and says why.

use super::*;

const PASSING: &str = "<testsuite><testcase name='old'/></testsuite>";

#[test]
fn a_report_that_is_missing_stale_truncated_huge_or_deep_withholds_the_proof() {
    // The fix decides what the check writes. Each would otherwise be proven by the test that fails on the base.
    let failing = "<testsuite><testcase name='old'><failure/></testcase></testsuite>";
    let mut shop = project(&[("app.sh", &write("report.xml", failing))], "sh app.*");
    shop.configure(|settings| {
        settings.commands.report = Some("**/report.xml".into());
    });
    assert_evidence(&solve(&shop, &write("app.sh", &write("report.xml", PASSING))), "proven", None);

    let huge = format!("{} head -c 100000000 /dev/zero | tr '\\0' ' ' >> report.xml", write("report.xml", PASSING));
    let deep = write("report.xml", &format!("{}{PASSING}{}", "<a>".repeat(5000), "</a>".repeat(5000)));
    for (script, level, cause) in [
        (write("app.sh", "true"), "checks_fail", "no report"),
        (write("app.sh", "true") + &write("report.xml", PASSING), "checks_fail", "stale"),
        (write("app.sh", &write("report.xml", &PASSING[..30])), "checks_fail", "cut short"),
        (write("app.sh", &format!("{} ln -s real report.xml", write("real", PASSING))), "checks_fail", "no report"),
        (write("app.sh", "mkfifo report.xml"), "checks_fail", "no report"),
        (write("app.sh", &huge), "unchecked", "50 MB"),
        (write("app.sh", &deep), "unchecked", "100 levels"),
    ] {
        let ticket = solve(&shop, &script);
        assert_evidence(&ticket, level, Some("bad_report"));
        assert!(evidence(&ticket)["detail"].as_str().unwrap().contains(cause), "{}", evidence(&ticket)["detail"]);
    }
}
