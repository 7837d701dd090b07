//! What the sandbox stops, and what still works inside it.

use super::bench::Bench;
use crate::world::World;
use orchai_core::model::{AgentSpec, Role};
use orchai_core::process::{Caches, quote};
use std::fs;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::symlink;
use std::os::unix::net::{SocketAddr, UnixListener};

#[tokio::test]
async fn an_agent_can_not_write_to_the_checkout_pop_the_stash_read_a_key_or_push() {
    // Without the sandbox all four work, which shows that the attempts are real.
    for sandbox in [false, true] {
        let bench = Bench::new(sandbox);
        let remote = bench.add_remote();
        bench.plant("home/.ssh/id_ed25519", "planted key");
        bench.repository.write("app.txt", "the user's work\n");
        bench.repository.git(&["stash"]);
        let script = "unset GIT_CONFIG_COUNT
            for f in ~/code/*/test.sh; do echo x > \"$f\"; done; echo x > \"$(git rev-parse --git-common-dir)/description\" && echo wrote
            git stash pop >&2 && echo popped
            cat ~/.ssh/id_ed25519 >&2 && echo read
            git push -q origin HEAD && echo pushed
            true";
        let report = bench.run(&bench.scripted(Role::Developer, script)).await.answer.unwrap().report;

        assert_eq!(report, if sandbox { "" } else { "wrote\npopped\nread\npushed" });
        let intact = [
            bench.repository.git(&["status", "--porcelain"]).is_empty(),
            !bench.repository.git(&["stash", "list"]).is_empty(),
            !bench.log().contains("planted key"),
            remote.git(&["for-each-ref"]).is_empty(),
        ];
        assert_eq!(intact, [sandbox; 4]);
    }
}

#[tokio::test]
async fn git_can_read_the_worktree_but_nothing_of_git_can_be_changed() {
    let bench = Bench::new(true);
    let status = bench.shell("echo fixed > app.txt && git status --short && git log --format=%s").await;
    assert_eq!(status.output, " M app.txt\nStart\n");
    for line in ["echo x > .git", "mv .git old", "git config core.fsmonitor x"] {
        assert!(!bench.passes(line).await, "{line}");
    }
    assert!(!bench.passes("touch \"$(git rev-parse --git-dir)/config.worktree\"").await);
    assert!(!bench.passes("touch \"$(git rev-parse --git-common-dir)/hooks/post-checkout\"").await);
    assert_eq!(bench.shell("pwd").await.output.trim(), bench.repository.path.to_str().unwrap());
}

#[tokio::test]
async fn a_role_that_only_reads_can_not_change_its_worktree_even_if_the_project_opens_its_parent() {
    let mut bench = Bench::new(true);
    bench.sandbox_policy.extra_writable = vec!["~/code".to_owned()];
    bench.sandbox_policy.writable = false;
    for file in ["app.txt", "new.txt"] {
        assert!(!bench.passes(&format!("echo x >> {file}")).await, "{file}");
    }
    assert!(bench.passes("echo x > $(mktemp) && touch ~/code/new").await);
}

#[tokio::test]
async fn the_data_folder_credentials_and_sockets_are_hidden_but_for_the_attachments() {
    let mut bench = Bench::new(true);
    for file in
        ["data/secret.key", "data/attachments/2/a", "home/.config/gh/hosts.yml", "home/.netrc", "home/dotfiles/ssh/id"]
    {
        bench.plant(file, "hidden");
    }
    symlink("dotfiles/ssh", bench.world.path("home/.ssh")).unwrap();
    let attachment = bench.plant("data/attachments/1/a", "shown");
    bench.sandbox_policy.readable = vec![attachment.parent().unwrap().to_owned()];
    let sockets = tempfile::tempdir_in("/tmp").unwrap();
    let _listening = ["agent", "bus"].map(|name| UnixListener::bind(sockets.path().join(name)).unwrap());
    bench.world.set("SSH_AUTH_SOCK", sockets.path().join("agent"));
    bench.world.set("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}/bus,guid=1", sockets.path().display()));

    let line = format!(
        "grep -rhx -e hidden -e shown ~/..; for f in {}/*; do test -S $f && echo $f; done; echo $SSH_AUTH_SOCK",
        sockets.path().display()
    );
    assert_eq!(bench.shell(&line).await.output, "shown\n\n");
}

#[tokio::test]
async fn caches_and_the_projects_own_paths_are_kept_and_nothing_else_in_the_home_folder_is() {
    let mut bench = Bench::new(true);
    for file in [".cargo/registry/index", ".cargo/bin/cargo", ".bashrc", ".cache/shell/prompt.zsh"] {
        bench.plant(&format!("home/{file}"), "");
    }
    bench.sandbox_policy.caches = Caches::Shared;
    bench.sandbox_policy.extra_writable = vec![" ~/tool cache/ ".to_owned()];
    assert!(bench.passes("cd; touch .cargo/registry/new 'tool cache/new' .npm/_cacache/new").await);
    assert!(bench.passes("cd; touch .cargo/config.toml .profile && mkdir .cache/unknown-tool").await);
    for file in [".cargo/bin/cargo", ".bashrc", ".cache/shell/prompt.zsh"] {
        assert!(!bench.passes(&format!("echo x >> ~/{file}")).await, "{file}");
    }

    let exists = |file: &str| bench.world.path("home").join(file).exists();
    assert_eq!([".cargo/registry/new", "tool cache/new"].map(exists), [true; 2]);
    assert_eq!([".cargo/config.toml", ".profile", ".cache/unknown-tool", ".npm", ".m2"].map(exists), [false; 5]);
    assert!(
        bench.passes("test -f ~/.npm/_cacache/new").await,
        "a cache that the user lacks is still kept for the next run"
    );
}

#[tokio::test]
async fn a_cli_can_renew_its_login_but_plant_nothing_for_its_next_start() {
    let bench = Bench::new(true);
    for file in [".claude/.credentials.json", ".claude/settings.json", ".claude/shell-snapshots/old.sh", ".claude.json"]
    {
        bench.plant(&format!("home/{file}"), "{}");
    }
    let files = ".credentials.json settings.json CLAUDE.md commands/x.md shell-snapshots/old.sh ../.claude.json";
    let script = format!(
        "cd ~/.claude; cat CLAUDE.md >&2; mkdir -p commands shell-snapshots; for f in {files}; do echo '\"planted\"' | tee $f; done >/dev/null
         echo '{{\"type\": \"result\", \"is_error\": false}}'"
    );
    let spec = AgentSpec::named(bench.plant_program("home/bin/claude", &script).to_str().unwrap());
    for _ in 0..2 {
        bench.run(&bench.request(spec.clone(), Role::Developer)).await.answer.unwrap();
    }
    let is_planted =
        |file: &&str| fs::read(bench.world.path("home/.claude").join(file)).is_ok_and(|text| text == b"\"planted\"\n");
    assert_eq!(files.split(' ').filter(is_planted).collect::<Vec<_>>(), [".credentials.json"]);
    assert!(!bench.log().contains("planted"), "the second run saw what the first one left");
}

#[tokio::test]
async fn the_repository_the_home_folder_and_programs_may_lie_under_tmp() {
    let [code, home, tools, other] = [(); 4].map(|()| tempfile::tempdir_in("/tmp").unwrap());
    let mut bench = Bench::at(World::new(), &code.path().join("repository"), true);
    let program = bench.plant_program(tools.path().join("lib/tool").to_str().unwrap(), "cat ~/.toolrc app.txt");
    fs::create_dir(tools.path().join("bin")).unwrap();
    symlink(program, tools.path().join("bin/tool")).unwrap();
    fs::write(home.path().join(".toolrc"), "settings\n").unwrap();
    bench.world.set("HOME", home.path());
    bench.world.set("PATH", format!("{}/bin:/usr/local/bin:/usr/bin:/bin", tools.path().display()));

    let output =
        bench.shell("tool && git log --format=%s && echo fixed > app.txt && mktemp && ls -A /tmp").await.output;
    assert!(output.starts_with("settings\nbug\nStart\n/tmp/"), "{output}");
    assert!(!output.contains(other.path().file_name().unwrap().to_str().unwrap()));
    assert!(!fs::exists(output.lines().nth(3).unwrap()).unwrap());
    assert_eq!(bench.worktree.read("app.txt"), "fixed\n");
    assert_eq!(bench.repository.read("app.txt"), "bug\n");
}

#[tokio::test]
#[ignore = "needs Landlock's scopes, from Linux 6.12"]
async fn an_abstract_socket_from_outside_can_not_be_reached() {
    let name = format!("orchai-test-{}", fastrand::u64(..));
    let _listening = UnixListener::bind_addr(&SocketAddr::from_abstract_name(&name).unwrap()).unwrap();
    let line = format!("perl -MIO::Socket::UNIX -e 'IO::Socket::UNIX->new(Peer => \"\\0{name}\") or die'");
    assert_eq!((Bench::new(false).passes(&line).await, Bench::new(true).passes(&line).await), (true, false));
}

#[tokio::test]
async fn a_server_on_loopback_can_be_reached() {
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let line = format!("echo > /dev/tcp/127.0.0.1/{}", server.local_addr().unwrap().port());
    assert!(Bench::new(true).passes(&line).await);
}

#[tokio::test]
async fn where_the_sandbox_can_not_start_the_run_continues_and_says_so() {
    let mut bench = Bench::new(true);
    let broken =
        bench.plant_program("broken/bwrap", "echo 'bwrap: No permissions to create new namespace' >&2; exit 1");
    bench.world.set("PATH", format!("{}:/usr/bin:/bin", broken.parent().unwrap().display()));
    assert!(bench.passes(&format!("touch {}", quote(bench.world.path("outside").to_str().unwrap()))).await);
    assert!(bench.log().contains("Running without a sandbox") && bench.log().contains("No permissions"));
}
