//! The user is told about every file that is left out of a fix, and no file enters one unnoticed.

use super::shop::*;
use orchai_core::model::ShellCommand;
use orchai_testkit::agent::ScriptedAgent;
use serde_json::json;

#[test]
fn work_beside_a_generated_file_is_in_the_fix_and_the_rest_is_named_and_kept() {
    let developer = "echo sql > db/002.sql; echo mine > lib/new.py; echo mine > out/page.html; echo SECRET=2 > .env
        mkdir -p target app/__pycache__; touch app/__pycache__/a.pyc; for n in $(seq 20); do seq 20000 > target/$n.o; done
        mkdir logs; for n in $(seq 11); do touch logs/$n.py; done";
    let mut shop =
        Shop::with_files(ScriptedAgent::developing(developer), &[FILES[0], (".gitignore", "lib/\nlogs/\ntarget/\n")]);
    shop.repository.write(".env", "SECRET=1\n");
    shop.configure(|settings| {
        settings.commands.setup =
            Some(ShellCommand::new("mkdir db lib out; touch db/dev.sqlite lib/old.py out/old.html"));
        settings.commands.copy_files = vec![".env".into()];
    });
    let ticket = shop.solve();
    assert_eq!(shop.changed_files(&ticket), "db/002.sql");
    assert_eq!(ticket["left_out"], json!([".env", "lib/new.py", "logs/", "out/page.html", "target/"]));
    assert!(shop.world.run(&["ticket", "show", "T1"]).stdout.contains("- lib/new.py: git ignores it"));
    assert!(shop.world.run(&["ticket", "diff", "T1"]).stderr.contains("out/page.html"));

    let said = shop.world.run(&["ticket", "discard", "T1"]).stdout;
    let kept = shop.show("T1")["worktrees"][0]["kept_ref"].as_str().unwrap().to_owned();
    let saved = shop.repository.git(&["diff", "--name-only", "main", &kept]);
    let (logs, others): (Vec<_>, Vec<_>) = saved.lines().partition(|path| path.starts_with("logs/"));
    assert_eq!((logs.len(), others), (11, vec!["db/002.sql", "lib/new.py", "out/page.html"]));
    assert_eq!(shop.repository.read(".orchai/worktrees/orchai-T1.kept/.env"), "SECRET=2\n");
    assert!(said.contains("orchai-T1.kept"), "{said}");
}

#[test]
fn a_huge_file_stays_out_even_if_it_was_staged_and_is_kept_on_the_disk() {
    let stage = r#"git update-index --add --cacheinfo "100644,$(git rev-parse HEAD:app.txt),staged.log""#;
    let developer = format!("{FIX}; truncate -s 2G dump.sql; truncate -s 140M check.sh staged.log; {stage}");
    let mut shop = Shop::new(ScriptedAgent::developing(developer));
    shop.configure(|settings| settings.sandbox = false);
    let ticket = shop.solve();
    assert_eq!(shop.changed_files(&ticket), "app.txt");
    assert_eq!(ticket["left_out"], json!(["check.sh", "dump.sql", "staged.log"]));
    assert_eq!(ticket["attempts"][0]["progress"]["left_out"][1]["reason"], "too_large");

    shop.ticket(&["apply", "T1", "--to", "main", "--remove-worktree"]);
    let dump = shop.repository.path.join(".orchai/worktrees/orchai-T1.kept/dump.sql");
    assert_eq!(dump.metadata().unwrap().len(), 2 << 30);
}

#[test]
fn a_fix_over_a_limit_is_refused_with_its_largest_part_and_can_be_trimmed_or_discarded() {
    let many = "mkdir junk; cd junk; seq 10001 | xargs touch";
    let large = "mkdir junk; truncate -s 40M junk/1 junk/2 junk/3";
    for (script, limit) in [(many, "limit is 10000"), (large, "limit is 100 MiB")] {
        let shop = Shop::new(ScriptedAgent::developing(format!("{FIX}; {script}")));
        let message = shop.solve_exiting(1)["error"]["message"].to_string();
        assert!(message.contains(limit) && message.contains("junk/"), "{message}");
        if script == many {
            shop.world.json(&["worktree", "list"]);
            shop.ticket(&["discard", "T1"]);
            assert_eq!(shop.repository.read(".orchai/worktrees/orchai-T1.kept/app.txt"), "fixed\n");
        } else {
            shop.repository.write(".orchai/worktrees/orchai-T1/.gitignore", "junk/\n");
            assert_eq!(shop.changed_files(&shop.ticket(&["retry", "T1", "--wait"])), ".gitignore\napp.txt");
        }
    }
}

#[test]
fn a_file_that_predates_its_attribute_is_no_change_until_it_is_edited() {
    let developer = r#"touch *.txt *.bat; git add -A; case $prompt in *Edit*) printf 'c\r\n' >> dos.txt;; esac"#;
    let mut shop =
        Shop::with_files(ScriptedAgent::developing(developer), &[("dos.txt", "a\r\nb\r\n"), ("mixed.bat", "a\r\nb\n")]);
    shop.configure(|settings| settings.sandbox = false);
    shop.repository.commit("Add attributes", &[(".gitattributes", "*.txt text eol=lf\n*.bat text eol=crlf\n")]);
    assert_eq!(shop.solve()["outcome"], "no_change");
    assert_eq!(shop.changed_files(&shop.ticket(&["feedback", "T1", "Edit", "--wait"])), "dos.txt");
}

#[test]
fn a_link_to_a_folder_is_copied_as_a_folder() {
    let mut shop = Shop::new(ScriptedAgent::developing("cat certs/ca/root.pem keys/one.pem > app.txt"));
    for (link, file) in [("certs", "ca/root.pem"), ("keys", "one.pem")] {
        let real = shop.world.path(link).join(file);
        std::fs::create_dir_all(real.parent().unwrap()).unwrap();
        std::fs::write(real, link).unwrap();
        std::os::unix::fs::symlink(shop.world.path(link), shop.repository.path.join(link)).unwrap();
    }
    shop.configure(|settings| settings.commands.copy_files = vec!["certs".into(), "keys/one.pem".into()]);
    let ticket = shop.solve();
    assert_eq!([shop.changed_files(&ticket), shop.fixed_file(&ticket, "app.txt")], ["app.txt", "certskeys"]);

    std::fs::remove_dir_all(shop.world.path("certs")).unwrap();
    let message = shop.solve_exiting(1)["error"]["message"].to_string();
    assert!(message.contains("certs"), "{message}");
}
