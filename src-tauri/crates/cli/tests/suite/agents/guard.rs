//! The push guard, with no sandbox behind it.

use super::bench::Bench;
use orchai_core::process::quote;

#[tokio::test]
async fn a_run_can_not_push_stash_or_move_the_users_refs() {
    let bench = Bench::new(false);
    let remote = bench.add_remote();
    bench.repository.git(&["remote", "add", "mirror", "unused"]);
    bench.repository.git(&["remote", "set-url", "--push", "mirror", remote.path.to_str().unwrap()]);
    bench.repository.git(&["branch", "topic"]);
    bench.repository.write("test.sh", "the user's work\n");
    bench.repository.git(&["stash"]);
    let refs =
        || bench.repository.git(&["for-each-ref", "refs/heads/main", "refs/heads/topic", "refs/tags", "refs/stash"]);
    let before = refs();
    assert!(bench.passes("echo fixed > app.txt && git commit -qam Fix && echo more >> app.txt").await);

    for line in [
        "git push origin HEAD",
        "git push --no-verify origin HEAD",
        "git push --no-verify mirror HEAD",
        &format!("git -C . push {} HEAD", quote(remote.path.to_str().unwrap())),
        "git -C ../../.. push origin main",
        "git stash",
        "git stash pop",
        "git stash clear",
        "git tag release",
        "git branch -D topic",
        "git branch -f topic HEAD",
    ] {
        assert!(bench.shell(line).await.output.contains("Orchai does not let a run"), "{line}");
    }
    assert_eq!((refs(), &*remote.git(&["for-each-ref"])), (before, ""));
    assert_eq!(bench.worktree.read("app.txt"), "fixed\nmore\n");
}

#[tokio::test]
async fn it_leaves_fetching_a_test_suites_repositories_and_the_users_settings_alone() {
    let mut bench = Bench::new(false);
    bench.add_remote();
    bench.repository.git(&["push", "origin", "main:upstream"]);
    for (name, value) in [("GIT_CONFIG_COUNT", "1"), ("GIT_CONFIG_KEY_0", "own.key"), ("GIT_CONFIG_VALUE_0", "kept")] {
        bench.world.set(name, value);
    }
    let suite = "git init -q --bare far && git init -q near && cd near \
        && git -c user.name=t -c user.email=t@t commit -q --allow-empty -m x && git tag v && git push -q ../far v";
    assert!(bench.passes(&format!("git fetch -q origin && test $(git config own.key) = kept && {suite}")).await);
}
