//! A test fixture: a project on a real repository, where the test acts as the orchestrator.

use crate::world::{World, script};
use orchai_core::context::Context;
use orchai_core::model::{
    Application, ApplyRequest, CommitId, NewProject, NewTicket, Outcome, Project, ProjectChanges, ProjectSettings,
    Ticket, TicketContent, TrackerRef, Workspace, Worktree, WorktreeId,
};
use orchai_core::model::{Attempt, AttemptId, AttemptState, Delivery, TicketId, Timestamp};
use orchai_core::store::{attempts, tickets};
use orchai_core::transitions;
use orchai_core::{Api, Error, ErrorCode, Result, store, worktrees};
use orchai_testkit::repository::Repository;
use std::fmt::Debug;
use std::path::Path;

pub const FILES: [(&str, &str); 3] =
    [("app.txt", "bug\n"), ("notes.txt", "notes\n"), (".gitignore", "*.log\nbuild/\n")];

pub struct Bench {
    pub world: World,
    pub api: Api,
    pub project: Project,
    /// The user's checkout.
    pub user: Repository,
}

/// One ticket's worktree.
pub struct Work {
    pub id: WorktreeId,
    pub ticket: Ticket,
    pub workspace: Workspace,
    pub folder: Repository,
}

pub async fn add(api: &Api, path_or_url: impl AsRef<Path>) -> Result<Project> {
    let path_or_url = path_or_url.as_ref().display().to_string();
    api.create_project(NewProject { path_or_url, ..NewProject::default() }, |_| ()).await
}

pub fn to(branch: &str) -> ApplyRequest {
    ApplyRequest { branch: branch.to_owned(), ..ApplyRequest::default() }
}

#[track_caller]
pub fn refused<T: Debug>(result: Result<T>, code: ErrorCode, words: &str) -> Error {
    let error = result.unwrap_err();
    assert_eq!(error.code, code, "{error}");
    assert!(error.to_string().contains(words), "{words:?} is not in: {error}");
    error
}

impl Bench {
    pub async fn new() -> Self {
        let world = World::new();
        let user = world.repository("mon dépôt", &FILES);
        Self::on(world, user).await
    }

    /// A bench whose checkout is a clone of the repository that comes with it.
    pub async fn with_remote() -> (Self, Repository) {
        let world = World::new();
        let remote = world.repository("remote", &FILES);
        let user = remote.clone_to(world.path("mon dépôt"), &[]);
        (Self::on(world, user).await, remote)
    }

    pub async fn on(world: World, user: Repository) -> Self {
        let api = world.api();
        Self { project: add(&api, &user.path).await.unwrap(), world, api, user }
    }

    pub fn cx(&self) -> &Context {
        self.api.context()
    }

    pub fn set_var(&mut self, name: &str, value: impl Into<std::ffi::OsString>) {
        self.world.set(name, value);
        self.api = self.world.api();
    }

    /// Runs shell lines ahead of each of Orchai's git commands. They find the real git in `$git`.
    pub fn before_git(&mut self, lines: &str) {
        let path = self.world.search_path();
        let body = format!("git=$(PATH={path} command -v git)\n{lines}\nexec \"$git\" \"$@\"");
        script(&self.world.path("bin/git"), &body);
        self.set_var("PATH", format!("{}:{path}", self.world.path("bin").display()));
    }

    pub async fn configure(&mut self, change: impl FnOnce(&mut ProjectSettings)) {
        let mut settings = self.project.settings.clone();
        change(&mut settings);
        let changes = ProjectChanges { settings: Some(settings), ..ProjectChanges::default() };
        self.project = self.api.update_project(&self.project.id, changes).await.unwrap();
    }

    /// A ticket that no engine would pick up.
    pub fn ticket(&self, artifact_id: &str) -> Ticket {
        let new = NewTicket {
            project_id: self.project.id.clone(),
            tracker_id: None,
            source: TrackerRef::new("tuleap".into(), &format!("https://{}.test", WorktreeId::random()), 1, None)
                .source(),
            artifact_id: artifact_id.to_owned(),
            content: TicketContent { title: "Le bouton échoue".to_owned(), ..TicketContent::default() },
            by_hand: true,
            trusted: true,
        };
        let id = self.cx().store.write(|db| transitions::add_ticket(db, &new, Delivery::default())).unwrap().unwrap();
        self.change_attempt(&id, |attempt| attempt.state = AttemptState::Done(Outcome::FixReady));
        self.cx().store.read(|db| tickets::get(db, &id)).unwrap()
    }

    pub fn set_state(&self, work: &Work, state: AttemptState) {
        self.change_attempt(&work.ticket.id, |attempt| attempt.state = state);
    }

    /// Changes the ticket's chosen attempt behind the state machine's back.
    pub fn change_attempt(&self, ticket: &TicketId, change: impl FnOnce(&mut Attempt)) {
        let write = |db: &store::Db| {
            let mut attempt = attempts::chosen(db, ticket)?;
            change(&mut attempt);
            attempt.ended_at = (!attempt.state.is_open()).then(Timestamp::now);
            attempts::save(db, &attempt)?;
            tickets::show_attempt(db, &attempt)
        };
        self.cx().store.write(write).unwrap();
    }

    /// A row with no folder yet, in a new attempt that replaces the chosen one.
    pub async fn plan(&self, ticket: &Ticket, fork: &str) -> Worktree {
        let link = |db: &store::Db, worktree: &Worktree| {
            let former = attempts::chosen(db, &ticket.id)?;
            let id = AttemptId::random();
            attempts::save(db, &Attempt { replaced_by: Some(id.clone()), ..former.clone() })?;
            let attempt = Attempt { id, number: former.number + 1, worktree_id: Some(worktree.id.clone()), ..former };
            attempts::save(db, &attempt)?;
            tickets::show_attempt(db, &attempt)
        };
        worktrees::create(self.cx(), &self.project, ticket, &fork.into(), link).await.unwrap()
    }

    pub async fn start_at(&self, ticket: Ticket, fork: &str) -> Work {
        let id = self.plan(&ticket, fork).await.id;
        let workspace = self.open(&id).await.unwrap();
        Work { id, ticket, folder: Repository::at(&workspace.path), workspace }
    }

    pub async fn start(&self) -> Work {
        let base = worktrees::fresh_base(self.cx(), &self.project).await.unwrap();
        self.start_at(self.ticket("1234"), &base.commit).await
    }

    pub async fn open(&self, id: &WorktreeId) -> Result<Workspace> {
        worktrees::open(self.cx(), &self.project, id).await
    }

    pub async fn snapshot(&self, work: &Work) -> Option<CommitId> {
        worktrees::snapshot(self.cx(), &self.project, &work.id).await.unwrap()
    }

    /// A worktree whose fix writes `files`.
    pub async fn fix_of(&self, files: &[(&str, &str)]) -> Work {
        let work = self.start().await;
        files.iter().for_each(|(file, content)| work.folder.write(file, content));
        self.snapshot(&work).await.unwrap();
        work
    }

    /// A worktree whose fix changes `app.txt` and adds `src/new.txt`.
    pub async fn fix(&self) -> Work {
        self.fix_of(&[("app.txt", "fixed\n"), ("src/new.txt", "new\n")]).await
    }

    pub async fn apply(&self, work: &Work, branch: &str) -> Result<Application> {
        self.api.apply_fix_to_branch(&work.id, to(branch)).await
    }

    /// Applying must be refused, and leave no trace.
    pub async fn refuses(&self, work: &Work, branch: &str, code: ErrorCode, words: &str) {
        let before = (self.user.state(), self.api.list_applications(&work.ticket.id).unwrap());
        refused(self.apply(work, branch).await, code, words);
        assert_eq!((self.user.state(), self.api.list_applications(&work.ticket.id).unwrap()), before);
    }

    pub fn row(&self, work: &Work) -> Worktree {
        self.cx().store.read(|db| store::worktrees::get(db, &work.id)).unwrap()
    }

    pub fn outcome(&self, work: &Work) -> Option<Outcome> {
        self.cx().store.read(|db| tickets::get(db, &work.ticket.id)).unwrap().outcome
    }

    pub async fn changed(&self, work: &Work) -> Vec<String> {
        self.api.get_worktree_diff(&work.id, None).await.unwrap().files.into_iter().map(|file| file.path).collect()
    }

    /// The files that the fix would change if it were taken now.
    pub async fn taken(&self, work: &Work) -> Vec<String> {
        self.snapshot(work).await;
        self.changed(work).await
    }
}
