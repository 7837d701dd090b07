//! Cancelling a clone, and a trial of the project's commands.

use crate::pipeline::shop::*;
use crate::world::{World, wait_for};
use orchai_core::ErrorCode;
use orchai_core::model::{CancellableTask, NewProject, ProjectCommands, RunResult, ShellCommand};
use orchai_testkit::agent::*;
use std::io::{ErrorKind, Read};
use std::net::TcpListener;

#[test]
fn a_cancelled_trial_leaves_no_checkout_and_the_next_one_runs() {
    let shop = Shop::new(ScriptedAgent::developing(fix_with_test()));
    let api = shop.world.api();
    let trial = |line: &str| {
        let commands = ProjectCommands { check: Some(ShellCommand::new(line)), ..ProjectCommands::default() };
        block_on(api.try_project_commands(&shop.project.id, commands))
    };
    std::thread::scope(|scope| {
        let held = scope.spawn(|| trial(HOLD));
        wait_for("the check to start", || shop.world.path("notes/held").exists().then_some(()));
        api.cancel_errand(&CancellableTask::Trial { project_id: shop.project.id.clone() }).unwrap();
        assert_eq!(held.join().unwrap().unwrap_err().code, ErrorCode::Cancelled);
    });
    assert_eq!(shop.repository.git(&["worktree", "list"]).lines().count(), 1);
    assert_eq!(trial("true").unwrap()[0].result, RunResult::Passed);
}

#[test]
fn a_cancelled_clone_ends_git_and_leaves_nothing() {
    let world = World::new();
    let api = world.api();
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let path_or_url = format!("git://{}/app.git", silent.local_addr().unwrap());
    std::thread::scope(|scope| {
        let cloning =
            scope.spawn(|| block_on(api.create_project(NewProject { path_or_url, ..NewProject::default() }, drop)));
        let (mut connection, _) = silent.accept().unwrap();
        api.cancel_errand(&CancellableTask::NewProject).unwrap();
        assert_eq!(cloning.join().unwrap().unwrap_err().code, ErrorCode::Cancelled);
        // The connection closes when git ends. Windows resets it.
        let closed = connection.read_to_end(&mut Vec::new()).err().map(|cause| cause.kind());
        assert!(matches!(closed, None | Some(ErrorKind::ConnectionReset)), "{closed:?}");
    });
    assert_eq!(std::fs::read_dir(world.path("data/repositories")).unwrap().count(), 0);
    assert_eq!(api.list_projects().unwrap(), []);
}
