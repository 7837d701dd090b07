//! Applying and undoing several fixes at once.

use super::*;
use orchai_core::model::ShellCommand;

fn with_three_fixes(check: &str) -> Shop {
    let mut shop = Shop::new(agent());
    shop.configure(|settings| settings.commands.check = Some(ShellCommand::new(check)));
    ["First", "Second", "Third"].into_iter().for_each(|title| shop.add(title));
    shop.world.json(&["run"]);
    shop
}

fn subjects(shop: &Shop) -> String {
    shop.repository.git(&["log", "--reverse", "--format=%s", "main"]).replace('\n', ", ")
}

fn outcomes(shop: &Shop) -> Vec<String> {
    column(&shop.ticket(&["list"]), "outcome")
}

#[test]
fn fixes_are_applied_in_order_beside_the_user_s_work_and_one_undo_takes_them_back() {
    let shop = with_three_fixes("true");
    shop.repository.write("app.txt", "my own edit\n");
    let before = shop.repository.state();
    shop.ticket(&["apply-all", "T3", "T1", "T2", "--to", "main"]);
    assert_eq!(
        (subjects(&shop), shop.repository.read("T2.txt")),
        ("Start, Third, First, Second".into(), "fixed\n".into())
    );
    assert_eq!(outcomes(&shop), ["applied"; 3]);

    shop.ticket(&["undo", "T1", "--batch"]);
    assert_eq!(shop.repository.state(), before);
    assert_eq!(outcomes(&shop), ["fix_ready"; 3]);
}

#[test]
fn none_is_applied_if_they_fail_together_or_if_one_is_refused() {
    let shop = with_three_fixes("! test -e T1.txt -a -e T2.txt");
    let is_refused = |arguments: &[&str], cause: &str| {
        let before = shop.repository.state();
        let run = shop.world.run(&[&["--json", "ticket", "apply-all", "--to", "main"], arguments].concat());
        assert!(run.code != 0 && run.stdout.contains(cause), "{}{}", run.stdout, run.stderr);
        assert_eq!((shop.repository.state(), outcomes(&shop)), (before, vec!["fix_ready".to_owned(); 3]));
    };
    is_refused(&["T1", "T2"], "checks_failed");
    shop.repository.write("T3.txt", "not committed\n");
    is_refused(&["T1", "T3"], "local_changes");
    shop.repository.commit("Take the file", &[("T3.txt", "mine\n")]);
    is_refused(&["T1", "T3", "--no-check"], "conflict");
}

#[test]
fn an_undo_says_beforehand_when_it_takes_a_revert_and_pushed_fixes_leave_the_list() {
    let shop = with_three_fixes("true");
    let remote = shop.repository.clone_to(shop.world.path("remote.git"), &["--bare"]);
    shop.repository.git(&["remote", "add", "origin", &remote.url()]);
    let method = |arguments: &[&str]| shop.ticket(&[&["undo", "--dry-run"], arguments].concat()).to_string();
    let unpushed = || shop.ticket(&["unpushed"]).as_array().unwrap().len();
    shop.ticket(&["apply-all", "T1", "T2", "--to", "main"]);
    assert!(method(&["T1", "--batch"]).contains("remove") && method(&["T1"]).contains("revert_after_commits"));
    assert_eq!(unpushed(), 2);
    shop.repository.git(&["push", "origin", "main"]);
    assert!(method(&["T1", "--batch"]).contains("revert_after_push"));
    shop.ticket(&["apply", "T3", "--to", "main"]);
    assert_eq!(unpushed(), 1);

    let tip = shop.repository.git(&["rev-parse", "main"]);
    shop.ticket(&["undo", "T2", "--batch"]);
    assert!(shop.repository.attempt(&["merge-base", "--is-ancestor", &tip, "main"]));
    assert_eq!(shop.repository.git(&["ls-files", "T*"]), "T3.txt");
    assert_eq!(outcomes(&shop), ["applied", "fix_ready", "fix_ready"]);
}
