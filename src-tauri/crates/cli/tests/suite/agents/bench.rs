//! A test fixture: a user's repository with one worktree, and ways to run things in it.

use crate::world::World;
use crate::world::until;
use orchai_core::agents::{self, AgentOutcome, AgentRequest};
use orchai_core::model::{Activity, AgentSpec, ProjectCommands, Role, ShellCommand, Workspace};
use orchai_core::process::{self, SandboxPolicy, ShellOutcome};
use orchai_testkit::repository::Repository;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;
use tokio_util::sync::CancellationToken;

pub const FILES: &[(&str, &str)] = &[
    ("app.txt", "bug\n"),
    ("test.sh", "grep -q fixed app.txt && echo TESTS-$((6 * 7))\n"),
    ("CLAUDE.md", "Instruction for Claude: prefer tabs.\n"),
    ("AGENTS.md", "Instruction for agents: keep it short.\n"),
];

pub struct Bench {
    pub world: World,
    pub repository: Repository,
    pub worktree: Repository,
    pub sandbox_policy: SandboxPolicy,
    pub cancel: CancellationToken,
    activity: Mutex<Vec<Activity>>,
}

impl Bench {
    /// The repository is in the home folder, under a name that needs quoting everywhere.
    pub fn new(sandbox: bool) -> Self {
        let world = World::new();
        let path = world.path("home/code/dépôt [1]");
        Self::at(world, &path, sandbox)
    }

    pub fn at(world: World, path: &Path, sandbox: bool) -> Self {
        let repository = Repository::new(path, FILES);
        let worktree = Repository::at(path.join(".orchai/worktrees/orchai-1"));
        repository.write(".git/info/exclude", ".orchai\n");
        repository.git(&["worktree", "add", "-b", "orchai/1", worktree.path.to_str().unwrap()]);
        let workspace = Workspace {
            path: worktree.path.clone(),
            git_dir: path.join(".git/worktrees/orchai-1"),
            common_dir: path.join(".git"),
            repository: path.to_owned(),
        };
        let sandbox_policy = SandboxPolicy { sandbox, ..SandboxPolicy::of_workspace(workspace) };
        Self {
            world,
            repository,
            worktree,
            sandbox_policy,
            cancel: CancellationToken::new(),
            activity: Mutex::default(),
        }
    }

    /// An empty bare repository, as `origin`.
    pub fn add_remote(&self) -> Repository {
        let remote = Repository::at(self.world.path("remote.git"));
        self.repository.git(&["init", "--bare", remote.path.to_str().unwrap()]);
        self.repository.git(&["remote", "add", "origin", remote.path.to_str().unwrap()]);
        remote
    }

    /// Writes a file, named from the world's root.
    pub fn plant(&self, file: &str, content: &str) -> PathBuf {
        Repository::at(self.world.path("")).write(file, content);
        self.world.path(file)
    }

    pub fn plant_program(&self, file: &str, script: &str) -> PathBuf {
        crate::world::script(&self.world.path(file), script)
    }

    pub async fn try_shell(&self, command: &ShellCommand) -> orchai_core::Result<ShellOutcome> {
        process::shell(&self.world.host(), command, &self.sandbox_policy, &|a| self.record(a), &self.cancel).await
    }

    pub async fn shell(&self, line: &str) -> ShellOutcome {
        self.try_shell(&ShellCommand::new(line)).await.unwrap()
    }

    pub async fn passes(&self, line: &str) -> bool {
        self.shell(line).await.exit_code == Some(0)
    }

    pub fn request(&self, spec: AgentSpec, role: Role) -> AgentRequest {
        AgentRequest {
            attempt: 1,
            spec,
            role,
            artifact_id: "1".to_owned(),
            prompt: "Fix the ticket.".to_owned(),
            sandbox_policy: SandboxPolicy { writable: role.writes(), ..self.sandbox_policy.clone() },
            timeout: Duration::from_secs(600),
            stall: Duration::from_secs(600),
            resume: None,
            budget_usd: None,
            commands: ProjectCommands::default(),
        }
    }

    /// A request to a custom agent made of shell lines.
    pub fn scripted(&self, role: Role, script: &str) -> AgentRequest {
        self.request(AgentSpec { args: vec!["-c".to_owned(), script.to_owned()], ..AgentSpec::named("sh") }, role)
    }

    pub async fn run(&self, request: &AgentRequest) -> AgentOutcome {
        agents::run(&self.world.host(), request, &|a| self.record(a), &self.cancel).await
    }

    pub fn activity(&self) -> Vec<Activity> {
        self.activity.lock().unwrap().clone()
    }

    pub fn log(&self) -> String {
        self.activity().iter().map(|activity| format!("{activity}\n")).collect()
    }

    pub async fn logged(&self, text: &str) {
        until(text, || self.log().contains(text)).await;
    }

    fn record(&self, activity: Activity) {
        // A failed test then shows what the run did.
        eprintln!("{:.400}", activity.to_string());
        self.activity.lock().unwrap().push(activity);
    }
}
