//! Projects cloned from a URL.

use super::bench::{Bench, FILES, add, refused};
use crate::world::{World, files_holding};
use orchai_core::model::NewProject;
use orchai_core::{ErrorCode, worktrees};
use orchai_testkit::repository::Repository;
use std::sync::Mutex;

#[tokio::test]
async fn a_clone_reports_progress_and_outlives_its_project() {
    let world = World::new();
    let (api, remote) = (world.api(), world.repository("mon dépôt.git", &FILES));
    let phases = Mutex::new(Vec::new());
    let new = NewProject {
        path_or_url: format!(" git clone {}/ ", remote.url()),
        clone_into: Some("~/code".into()),
        ..NewProject::default()
    };
    let project = api.create_project(new.clone(), |progress| phases.lock().unwrap().push(progress)).await.unwrap();

    assert_eq!((&*project.name, &project.path), ("mon dépôt", &world.path("home/code/mon dépôt")));
    assert!(phases.lock().unwrap().iter().any(|progress| progress.percent == 100));
    refused(add(&api, remote.url()).await, ErrorCode::AlreadyExists, "already the project");

    api.delete_project(&project.id, false).await.unwrap();
    assert_eq!(Repository::at(&project.path).read("app.txt"), "bug\n");
    assert!(api.create_project(new, |_| ()).await.unwrap().path.ends_with("mon dépôt-2"));
}

#[tokio::test]
async fn a_clone_that_fails_or_cannot_serve_leaves_no_folder() {
    let world = World::new();
    let api = world.api();
    world.repository("any", &[]).git(&["init", "--bare", "../empty"]);
    refused(add(&api, Repository::at(world.path("absent")).url()).await, ErrorCode::Git, "Check the address");
    refused(add(&api, Repository::at(world.path("empty")).url()).await, ErrorCode::UnusableRepository, "first commit");
    assert_eq!(std::fs::read_dir(world.path("data/repositories")).unwrap().count(), 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_token_in_the_url_is_used_but_never_stored_shown_or_passed_as_an_argument() {
    let mut bench = Bench::new().await;
    let arguments = bench.world.path("arguments");
    bench.before_git(&format!("echo \"$*\" >> '{}'", arguments.display()));
    std::fs::write(bench.world.path("home/.gitconfig"), "[credential]\nhelper = store\n").unwrap();
    bench.set_var("GIT_TRACE_CURL", bench.world.path("trace"));
    let remote = bench.world.repository("remote", &FILES);

    for (typed, expected) in [("oauth2:s3cret%2F1", "oauth2:s3cret/1"), ("s3cret", "s3cret:")] {
        let address = remote.serve(expected).await;
        let wrong = bench.world.run(&["project", "add", &format!("http://{typed}x@{address}/app.git")]);
        assert!(wrong.code == 1 && !wrong.stderr.contains("s3cret"), "{}", wrong.stderr);

        let project = bench.world.json(&["project", "add", &format!("http://{typed}@{address}/app.git?t=s3cret")]);
        assert_eq!(project["cloned_from"], format!("http://{address}/app.git"));
    }
    assert!(std::fs::read_to_string(arguments).unwrap().contains("clone"));
    assert!(files_holding(&bench.world.path(""), "s3cret").is_empty());
}

#[tokio::test]
async fn a_url_that_cannot_be_read_is_not_quoted_back() {
    let world = World::new();
    for url in ["https://me:s3cret/x@127.0.0.1/a", "https://me:12#s3cret@127.0.0.1/a", "ftp://me:s3cret@127.0.0.1/a"] {
        let error = refused(add(&world.api(), url).await, ErrorCode::InvalidInput, "can't be cloned");
        assert!(!error.to_string().contains("s3cret"));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_token_in_the_users_own_remote_is_not_in_the_note() {
    let bench = Bench::new().await;
    let address = bench.user.serve("other:").await;
    bench.user.git(&["remote", "add", "origin", &format!("http://s3cret@{address}/app.git")]);
    let note = worktrees::fresh_base(bench.cx(), &bench.project).await.unwrap().note.unwrap();
    assert!(note.english().contains(&address.to_string()) && !note.english().contains("s3cret"), "{note}");
}
