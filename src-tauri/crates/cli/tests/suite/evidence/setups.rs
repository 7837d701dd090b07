//! Runs see the user's own path, the setup runs once, and nothing but the commit reaches a proof.

use super::*;
use crate::pipeline::shop::column;
use orchai_core::model::ProjectId;

fn set_up_by(shop: &mut Shop, line: &str) {
    shop.configure(|settings| {
        settings.commands.setup = Some(ShellCommand::new(format!("echo >> \"$NOTES/setups\"; {line}")))
    });
}

fn setups(shop: &Shop) -> usize {
    shop.notes("setups").len()
}

fn kept_bytes(shop: &Shop, id: &ProjectId) -> f64 {
    shop.world.api().measure_kept_setups(id).unwrap()
}

#[test]
fn setup_runs_once_for_the_same_lock_files_and_old_ones_are_pruned() {
    let files = [&PYTHON[..], &[("uv.lock", "1"), (".gitignore", "deps\n")]].concat();
    let mut shop = project(&files, &format!("test -s deps/big && {PYTEST}"));
    set_up_by(&mut shop, "mkdir deps && head -c 3000000 /dev/zero > deps/big");
    let work = format!("test -s deps/big; {FIX}; {NEW_TEST}");
    assert_evidence(&solve(&shop, &work), "proven", None);
    shop.repository.commit("Go on", &[("other.py", "")]);
    let second = solve(&shop, &work);
    assert_evidence(&second, "proven", None);
    assert_eq!(setups(&shop), 1);
    assert!((3e6..3.5e6).contains(&kept_bytes(&shop, &shop.project.id)));
    assert!(!Path::new(second["worktree_path"].as_str().unwrap()).join("deps/big").exists());

    // A fix with another lock file has a setup of its own, which serves no base.
    for _ in 0..2 {
        assert_evidence(&solve(&shop, &format!("{work}; echo 2 > uv.lock")), "proven", None);
    }
    assert_eq!(setups(&shop), 2);
    shop.repository.commit("Upgrade", &[("uv.lock", "2")]);
    solve(&shop, "true");
    assert_eq!(setups(&shop), 3);
    for lock in ["3", "4", "5"] {
        shop.repository.commit("Upgrade", &[("uv.lock", lock)]);
        shop.world.json(&["project", "try"]);
    }
    // Two are still used by worktrees.
    assert!((9e6..10e6).contains(&kept_bytes(&shop, &shop.project.id)));
    shop.world.json(&["project", "remove", "--force"]);
    assert!(!shop.world.path("data/setups").join(&shop.project.id.0).exists());
}

#[test]
fn a_setup_that_builds_the_sources_is_run_again_when_they_change() {
    let mut shop = project(&PYTHON, "PYTHONPATH=built pytest");
    set_up_by(&mut shop, "mkdir built && cp *.py built/");
    assert_evidence(&solve(&shop, &format!("{FIX}; {NEW_TEST}")), "proven", None);
    assert_evidence(&solve(&shop, "echo 'def (' >> shop.py"), "checks_fail", Some("fix_fails"));
    let new_module = "echo 'total = lambda a, b: a + b' > sums.py; echo 'import sums' > tests/test_new.py";
    assert_evidence(&solve(&shop, new_module), "checks_pass", Some("tests_pass_on_base"));
}

#[test]
fn what_an_agent_writes_over_the_setup_or_a_package_cache_reaches_no_check() {
    let files = [&PYTHON[..], &[(".gitignore", "deps\n")]].concat();
    let mut shop = project(&files, &format!("cat deps/lib ~/.npm/_cacache/lib >> \"$NOTES/seen\"; {PYTEST}"));
    set_up_by(
        &mut shop,
        "mkdir deps; head -c 2000000 /dev/zero > deps/big; echo clean | tee deps/lib ~/.npm/_cacache/lib",
    );
    let tamper = "echo tampered | tee deps/lib ~/.npm/_cacache/lib";
    let test = write(
        "tests/test_tamper.py",
        "import os\ndef test_tamper():\n    assert os.system('echo tampered > deps/lib') == 0\n",
    );
    let ticket = solve(&shop, &format!("{tamper}; {FIX}; {NEW_TEST}; {test}"));
    assert_evidence(&ticket, "proven", None);
    assert_evidence(
        &solve(&shop, "grep clean deps/lib; grep clean ~/.npm/_cacache/lib; echo >> shop.py"),
        "checks_pass",
        Some("no_tests"),
    );
    let seen = shop.notes("seen");
    assert!(!seen.is_empty() && seen.lines().all(|line| line == "clean"), "{seen}");

    // The agent's own next round still has what it installed.
    std::fs::write(shop.world.path("notes/work"), "grep tampered deps/lib; grep tampered ~/.npm/_cacache/lib").unwrap();
    assert_eq!(shop.ticket(&["feedback", "T1", "Again", "--wait"])["outcome"], "fix_ready");
}

/// The user's own environment, in their checkout and untracked, with an editable install of `src`.
fn with_editable_install() -> Shop {
    let files = [("src/shop.py", PYTHON[0].1), PYTHON[1], (".gitignore", ".venv\n")];
    let mut shop = project(&files, "true");
    let environment = shop.repository.path.join(".venv");
    let mut make = std::process::Command::new("/usr/bin/python3");
    assert!(
        make.args(["-m", "venv", "--without-pip", "--system-site-packages"])
            .arg(&environment)
            .status()
            .unwrap()
            .success()
    );
    let lib = std::fs::read_dir(environment.join("lib")).unwrap().next().unwrap().unwrap().path();
    std::fs::write(lib.join("site-packages/shop.pth"), shop.repository.path.join("src").to_str().unwrap()).unwrap();
    let path = format!("{}/bin:/usr/local/bin:/usr/bin:/bin", environment.display());
    shop.world.set("PATH", path);
    shop.configure(|settings| settings.commands.check = Some(ShellCommand::new("python -m pytest")));
    shop
}

#[test]
fn an_editable_install_of_the_user_s_leads_to_the_code_under_test() {
    let shop = with_editable_install();
    let before = shop.repository.read("src/shop.py");
    assert_evidence(&solve(&shop, "echo 'def (' >> src/shop.py"), "checks_fail", Some("fix_fails"));
    let work =
        format!("sed -i 's/a - b/a + b/' src/shop.py; {NEW_TEST}; python -m pytest; git status --short | grep shop.py");
    let ticket = solve(&shop, &work);
    assert_evidence(&ticket, "proven", None);
    assert_eq!(shop.changed_files(&ticket), "src/shop.py\ntests/test_new.py");
    assert_eq!(
        (shop.repository.read("src/shop.py"), shop.repository.git(&["status", "--short"])),
        (before, String::new())
    );
}

#[test]
fn without_the_sandbox_an_environment_that_leads_to_the_checkout_is_named_instead_of_judged() {
    let mut shop = with_editable_install();
    shop.configure(|settings| settings.sandbox = false);
    let ticket = solve(&shop, "echo 'def (' >> src/shop.py");
    assert_evidence(&ticket, "unchecked", Some("runs_users_checkout"));
    assert!(evidence(&ticket)["detail"].as_str().unwrap().contains("src/shop.py"));
}

#[test]
fn without_the_sandbox_each_checkout_is_set_up() {
    let mut shop = project(&PYTHON, &format!("test -f made && {PYTEST}"));
    set_up_by(&mut shop, "touch made");
    shop.configure(|settings| settings.sandbox = false);
    let ticket = solve(&shop, &format!("test -f made; {FIX}; {NEW_TEST}"));
    assert_evidence(&ticket, "proven", None);
    assert_eq!((setups(&shop), shop.changed_files(&ticket)), (4, "shop.py\ntests/test_new.py".into()));
}

#[test]
fn direnv_a_sibling_folder_a_submodule_and_the_user_s_own_agent_script_work() {
    let files = [&PYTHON[..], &[(".envrc", "export FROM_DIRENV=1\n")]].concat();
    let check = format!(
        "direnv exec . sh -c 'test $FROM_DIRENV && test -f ../lib/a && git status && git -C inner log && {PYTEST}'"
    );
    let mut shop = project(&files, &check);
    let library = shop.world.repository("lib", &[("a", "")]);
    shop.repository.add_submodule(&library, "inner");
    let mut allow = std::process::Command::new("direnv");
    assert!(
        allow
            .arg("allow")
            .current_dir(&shop.repository.path)
            .env_clear()
            .envs(&shop.world.env)
            .status()
            .unwrap()
            .success()
    );
    crate::world::script(&shop.repository.path.join("agent.sh"), &shop.project.settings.agent.args[1]);
    shop.configure(|settings| settings.agent = orchai_core::model::AgentSpec::named("./agent.sh"));
    let ticket = solve(&shop, &format!("{FIX}; {NEW_TEST}; {check}"));
    assert_evidence(&ticket, "proven", None);
    assert_eq!(column(&evidence(&ticket)["runs"], "result")[0], "passed");
}

#[test]
fn a_test_s_file_name_opens_nothing_of_the_host_s_tmp() {
    let planted = tempfile::tempdir_in("/tmp").unwrap();
    let (folder, name) = (planted.path().display(), format!("tests{}/t.sh", planted.path().display()));
    let mut shop = project(&[("app.txt", "bug\n")], "true");
    shop.configure(|settings| settings.commands.test = Some(ShellCommand::new("sh {files}")));
    let test = write(&name, &format!("ls -d {folder} >> \"$NOTES/seen\" 2>&1; grep -q fixed app.txt"));
    assert_evidence(&solve(&shop, &format!("echo fixed > app.txt; mkdir -p tests{folder}; {test}")), "proven", None);
    let seen = shop.notes("seen");
    assert!(!seen.is_empty() && seen.lines().all(|line| line.contains("No such file")), "{seen}");
}
