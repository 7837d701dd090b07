//! A project's own command lines.

use super::bench::Bench;
use orchai_core::model::{RunResult, ShellCommand};
use orchai_core::process::quote;

#[tokio::test]
async fn a_failure_keeps_both_streams_in_order_and_without_colours() {
    let bench = Bench::new(true);
    let outcome = bench.shell(r"echo one; printf '\033[31mtwo\033[0m\n' >&2; printf three; exit 3").await;
    assert_eq!((outcome.result, outcome.exit_code, &*outcome.output), (RunResult::Failed, Some(3), "one\ntwo\nthree"));
    assert_eq!(bench.log(), "one\ntwo\nthree\n");
}

#[tokio::test]
async fn a_command_that_is_missing_or_slow_is_told_from_one_that_fails() {
    let bench = Bench::new(true);
    assert_eq!(bench.shell("no-such-runner").await.result, RunResult::CouldNotRun);
    let slow = bench.try_shell(&ShellCommand { line: "sleep 600".to_owned(), timeout_secs: 1 }).await.unwrap();
    assert_eq!((slow.result, slow.exit_code), (RunResult::TimedOut, None));
}

#[tokio::test]
async fn long_output_keeps_its_start_and_its_end() {
    let output = Bench::new(false).shell("seq 100000").await.output;
    assert!(output.starts_with("1\n2\n") && output.ends_with("\n100000\n") && output.contains("left out"));
    assert!(output.len() < 70_000);
}

#[tokio::test]
async fn a_quoted_word_stays_text() {
    let word = "it's $(touch x) `y` *\n-z";
    assert_eq!(Bench::new(false).shell(&format!("printf %s {}", quote(word))).await.output, word);
}

#[tokio::test]
async fn tracker_secrets_and_another_repository_are_not_inherited() {
    let mut bench = Bench::new(false);
    for name in ["GITHUB_TOKEN", "TULEAP_ACCESS_KEY", "GIT_DIR", "JAVA_HOME"] {
        bench.world.set(name, name);
    }
    let output = bench.shell("echo $GITHUB_TOKEN $TULEAP_ACCESS_KEY $GIT_DIR $ORCHAI_HOME $JAVA_HOME").await.output;
    assert_eq!(output, "JAVA_HOME\n");
}

#[tokio::test]
async fn the_login_shell_gives_the_path_and_the_variables_that_a_desktop_launch_lacks() {
    let mut bench = Bench::new(false);
    bench.plant_program("home/tools/own-agent", "echo found");
    bench.plant("home/.bash_profile", ". ~/.bashrc");
    bench.plant(
        "home/.bashrc",
        "case $- in *i*) ;; *) return;; esac\nprintf 'Welcome: '\nPATH=~/tools:$PATH\nexport KEY='a\nb' GIVEN=shell\nsleep 600 &",
    );
    bench.world.set("SHELL", "/bin/bash");
    assert!(!bench.passes("own-agent").await);

    bench.world.set("GIVEN", "launcher");
    bench.world.env = orchai_core::process::login_environment(&bench.world.host()).await.unwrap();
    assert_eq!(bench.shell("own-agent; echo \"$KEY\" $GIVEN").await.output, "found\na\nb launcher\n");
}
