//! Checks what Orchai relies on, and says how to fix each thing.

use super::Api;
use crate::error::{ErrorCode, Result};
use crate::message::msg;
use crate::model::{AgentSpec, Check, Finding, FindingState, KeyStore, KnownAgent, ProjectSettings, SandboxStatus};
use crate::model::{Project, ProjectId, WatchedTracker};
use crate::store::project_checks::{self, LastRun};
use crate::store::{projects, trackers};
use crate::{agents, disk, git, poller, process, secrets, worktrees};
use futures_util::future::join_all;
use std::time::Duration;

/// How long to wait for the session bus, which can accept a connection and never answer.
const BUS_TIMEOUT: Duration = Duration::from_secs(10);

impl Api {
    /// Runs every check and returns the findings. It calls no model and changes nothing.
    pub async fn doctor(&self) -> Result<Vec<Finding>> {
        let database = self.examine_database().await?;
        let (projects, trackers) = match self.cx.store.read(|db| Ok((projects::list(db)?, trackers::list(db, None)?))) {
            Err(_) if database.is_some() => Default::default(),
            rows => rows?,
        };
        let repositories = join_all(projects.iter().map(|project| self.examine_repository(project))).await;
        let storage = database.into_iter().chain(repositories.into_iter().flatten()).collect();
        let networks = projects.iter().filter_map(|project| examine_network(project, &trackers)).collect();
        let (git, agents, keyring, sandbox, notifications, trackers) = tokio::join!(
            git::version(&self.cx.host),
            self.examine_agents(&projects, &trackers),
            self.examine_keyring(),
            self.examine_sandbox(&projects),
            examine_notifications(),
            join_all(trackers.iter().map(|tracker| self.examine_tracker(tracker))),
        );
        let git = Finding::of(Check::Git, git.map(|version| msg!("doctor-git-version", version)));
        let checks = projects.iter().map(|project| self.examine_checks(project)).collect::<Result<_>>()?;
        Ok([vec![git], agents, vec![keyring, sandbox, notifications], storage, checks, networks, trackers].concat())
    }

    /// Reports on the last run of the project's checks on a base. It runs nothing.
    fn examine_checks(&self, project: &Project) -> Result<Finding> {
        let found = match self.cx.store.read(|db| project_checks::last_run(db, project))? {
            _ if project.settings.commands.check.is_none() => {
                Finding::warning(Check::Project, msg!("no-check-command"), msg!("doctor-no-check-hint"))
            }
            None => {
                Finding::warning(Check::Project, msg!("doctor-check-not-tried"), msg!("doctor-check-not-tried-hint"))
            }
            Some(LastRun { problem: Some(problem), .. }) => {
                Finding::warning(Check::Project, problem.message, problem.hint)
            }
            Some(LastRun { tests: Some(counts), .. }) => {
                Finding::of(Check::Project, Ok(msg!("test-counts", counts = counts.message())))
            }
            Some(LastRun { tests: None, .. }) => Finding::of(Check::Project, Ok(msg!("doctor-checks-without-report"))),
        };
        Ok(Finding { subject: Some(project.name.clone()), ..found })
    }

    /// Fails if the project's folder is no longer its repository.
    pub async fn check_project_folder(&self, id: &ProjectId) -> Result<()> {
        git::Repository::of(&self.cx.host, &self.get_project(id)?).await.map(drop)
    }

    pub async fn get_sandbox_status(&self) -> Result<SandboxStatus> {
        Ok(process::sandbox_status(&self.cx.host).await)
    }

    pub fn list_agents(&self) -> Result<Vec<KnownAgent>> {
        Ok(agents::known_agents(&self.cx.host))
    }

    /// Every agent that a project or a tracker names, and the known ones that none does.
    async fn examine_agents(&self, projects: &[Project], trackers: &[WatchedTracker]) -> Vec<Finding> {
        let host = &self.cx.host;
        let mut wanted = Vec::new();
        // The agents of the other projects are on their workers, which have a test of their own.
        for project in projects.iter().filter(|project| project.settings.workers.is_empty()) {
            let configs = trackers.iter().filter(|tracker| tracker.project_id == project.id).map(|t| &t.agent_config);
            let of_trackers = configs.flat_map(|config| config.analyst.iter().chain(&config.developer));
            let specs = project.settings.agents().chain(of_trackers);
            wanted.extend(specs.map(|spec| (spec.clone(), Some(project), true)));
        }
        let known = agents::known_agents(host);
        // Someone with no project yet needs one agent at least.
        if projects.is_empty() && !known.iter().any(|agent| agent.installed) {
            wanted.push((ProjectSettings::default().agent, None, true));
        }
        let unused = known.iter().map(|agent| (AgentSpec::named(&agent.command), agent.installed));
        // Most people have few of the ACP agents, so those that are missing are not listed.
        let unused = unused.filter(|(spec, installed)| *installed || spec.acp_program().is_none());
        wanted.extend(unused.map(|(spec, _)| (spec, None, false)));
        wanted.sort_by(|a, b| a.0.command.cmp(&b.0.command));
        wanted.dedup_by(|a, b| a.0.command == b.0.command);

        let examine = |(spec, project, used): (AgentSpec, _, bool)| async move {
            let health = agents::examine(host, &spec, project).await;
            let state = match &health {
                Ok(_) => FindingState::Ok,
                Err(_) if used => FindingState::Failed,
                Err(error) if error.code == ErrorCode::AgentMissing => FindingState::Unused,
                Err(_) => FindingState::Warning,
            };
            Finding { subject: Some(spec.command), state, ..Finding::of(Check::Agent, health) }
        };
        join_all(wanted.into_iter().map(examine)).await
    }

    async fn examine_database(&self) -> Result<Option<Finding>> {
        let cx = self.cx.clone();
        let check = move || cx.store.check_health().and_then(|()| disk::require_free_space(&cx.host.data_dir));
        let subject = Some(self.cx.host.data_dir.join(crate::store::FILE_NAME).display().to_string());
        let failure = tokio::task::spawn_blocking(check).await?.err();
        Ok(failure.map(|error| Finding { subject, ..Finding::failed(Check::Database, error) }))
    }

    async fn examine_repository(&self, project: &Project) -> Option<Finding> {
        let health =
            worktrees::check_repository(&self.cx, project).await.and_then(|()| disk::require_free_space(&project.path));
        // A missing git is reported by a separate check.
        let error = health.err().filter(|error| error.code != ErrorCode::GitUnavailable)?;
        Some(Finding { subject: Some(project.name.clone()), ..Finding::failed(Check::Repository, error) })
    }

    /// Where the key is, provided that it decrypts every stored credential.
    async fn key_store(&self) -> Result<KeyStore> {
        let store = secrets::status(&self.cx).await?;
        for (owner, sealed) in self.cx.store.read(crate::store::credentials::all_sealed)? {
            secrets::unseal(&self.cx, &owner, &sealed).await?;
        }
        Ok(store)
    }

    async fn examine_keyring(&self) -> Finding {
        match self.key_store().await {
            Ok(KeyStore::File) => {
                Finding::warning(Check::Keyring, msg!("doctor-key-in-file"), msg!("doctor-key-in-file-hint"))
            }
            Ok(KeyStore::Keyring) => Finding::of(Check::Keyring, Ok(msg!("doctor-key-in-keyring"))),
            Err(error) => Finding::of(Check::Keyring, Err(error)),
        }
    }

    async fn examine_sandbox(&self, projects: &[Project]) -> Finding {
        let SandboxStatus { detail, remedy, .. } = process::sandbox_status(&self.cx.host).await;
        let off = projects.iter().filter(|project| !project.settings.sandbox).map(|project| &*project.name);
        match (remedy, off.collect::<Vec<_>>()) {
            (Some(remedy), _) if projects.iter().any(|project| self.is_stopped_without_sandbox(project)) => {
                let detail = msg!("doctor-sandbox-required", detail);
                Finding { state: FindingState::Failed, ..Finding::warning(Check::Sandbox, detail, remedy) }
            }
            (Some(remedy), _) => Finding::warning(Check::Sandbox, msg!("doctor-no-sandbox", detail), remedy),
            (None, off) if off.is_empty() => Finding::of(Check::Sandbox, Ok(detail)),
            (None, off) => Finding::warning(
                Check::Sandbox,
                msg!("doctor-sandbox-off", projects = off),
                msg!("doctor-sandbox-off-hint"),
            ),
        }
    }

    fn is_stopped_without_sandbox(&self, project: &Project) -> bool {
        project.settings.sandbox
            && project.settings.workers.is_empty()
            && (project.settings.network.is_limited() || process::sandbox_has_worked(&self.cx.host))
    }

    async fn examine_tracker(&self, tracker: &WatchedTracker) -> Finding {
        let health =
            poller::check_tracker(&self.cx, tracker).await.map(|()| msg!("doctor-site-answers", url = tracker.url));
        Finding { subject: Some(tracker.tracker_label.clone()), ..Finding::of(Check::Tracker, health) }
    }
}

/// Checks a project's network settings. Returns None if there is nothing to advise.
fn examine_network(project: &Project, trackers: &[WatchedTracker]) -> Option<Finding> {
    let settings = &project.settings;
    let trusts_anyone =
        |tracker: &&WatchedTracker| tracker.project_id == project.id && tracker.options.trusted_reporters.is_empty();
    let found = match (settings.network.is_limited(), settings.sandbox) {
        (true, true) => Finding::of(Check::Network, Ok(msg!("doctor-network-limited"))),
        (true, false) => Finding {
            state: FindingState::Failed,
            ..Finding::warning(
                Check::Network,
                msg!("doctor-network-needs-sandbox"),
                msg!("doctor-network-needs-sandbox-hint"),
            )
        },
        (false, _) => Finding::warning(
            Check::Network,
            msg!("doctor-network-open", tracker = trackers.iter().find(trusts_anyone)?.tracker_label),
            msg!("doctor-network-open-hint"),
        ),
    };
    Some(Finding { subject: Some(project.name.clone()), ..found })
}

async fn examine_notifications() -> Finding {
    match tokio::time::timeout(BUS_TIMEOUT, tokio::task::spawn_blocking(process::platform::notification_server)).await {
        Ok(Ok(Ok(server))) => Finding::of(Check::Notifications, Ok(msg!("doctor-notifications-work", server))),
        _ => Finding::warning(
            Check::Notifications,
            msg!("doctor-no-notifications"),
            msg!("doctor-no-notifications-hint"),
        ),
    }
}
