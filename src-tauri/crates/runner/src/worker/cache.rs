//! What a worker keeps of a project between jobs: a copy of its repository, reusable checkouts and kept setups.

use super::folder::require_plain;
use super::protocol::{Request, SHARED_CACHE};
use crate::disk::entries;
use crate::error::{Error, Result};
use crate::git::{Repository, remove_tree};
use crate::host::Host;
use crate::lock::Lock;
use crate::message::msg;
use crate::model::{CommitId, Project, ProjectId, Timestamp};
use crate::process::platform;
use crate::{evidence, scratch};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

const REPOSITORIES: &str = "repositories";
const KEEP_UNUSED: Duration = Duration::from_secs(30 * 24 * 60 * 60);
/// A file that each job writes again.
const LAST_USE: &str = ".git/orchai-last-use";

pub struct Cache<'a> {
    host: &'a Arc<Host>,
    /// It differs from the project's own id, since the worker may be the engine's machine too.
    id: ProjectId,
    path: PathBuf,
}

fn home(host: &Host) -> PathBuf {
    host.data_dir.join(REPOSITORIES)
}

impl<'a> Cache<'a> {
    pub fn named(host: &'a Arc<Host>, name: &str) -> Result<Self> {
        Ok(Self { host, id: ProjectId(format!("worker-{name}")), path: home(host).join(require_plain(name)?) })
    }

    pub fn all(host: &'a Arc<Host>) -> Vec<Self> {
        entries(&home(host))
            .into_iter()
            .filter_map(|path| Self::named(host, path.file_name()?.to_str()?).ok())
            .collect()
    }

    pub fn belongs_to(&self, project: &ProjectId) -> bool {
        self.id.0.starts_with(&format!("worker-{project}"))
    }

    /// The commits that it has. If they can't be listed, the engine sends everything.
    pub async fn commits(&self) -> Vec<CommitId> {
        if !self.path.join(LAST_USE).exists() {
            return Vec::new();
        }
        async { Repository::around(self.host, &self.path).await?.received().await }.await.unwrap_or_default()
    }

    /// Takes in a job's code. Returns the project as the job sees it, and a lock that keeps the cache from being deleted.
    pub async fn receive(&self, request: &Request, pack: &Path) -> Result<(Project, Lock)> {
        let in_use = Lock::shared(self.host, &self.id.0).await?;
        let _turn = Lock::exclusive(self.host, &format!("receive-{}", self.id)).await?;
        let (commits, home) = (request.task.commits(), home(self.host));
        let created = std::fs::create_dir_all(&home).and_then(|()| platform::make_private(&home));
        created.map_err(|cause| Error::io(msg!("action-create", path = home), cause))?;
        let repository = Repository::open_copy(self.host, &self.path, commits.first(), &request.shallow).await?;
        if request.uses_shared_cache && self.host.is_pod() {
            repository.borrow_objects(&Path::new(SHARED_CACHE).join(REPOSITORIES).join(&request.cache))?;
        }
        if pack.exists() {
            repository.receive_pack(pack, &commits, request.tag.as_ref()).await?;
        }
        let _ = std::fs::write(self.path.join(LAST_USE), Timestamp::now().to_string());
        let project = Project {
            id: self.id.clone(),
            name: request.project_name.clone(),
            path: repository.path,
            cloned_from: None,
            base_branch: request.base_branch.clone(),
            settings: request.settings.clone(),
            forge: None,
            created_at: Timestamp::now(),
            stand_in: None,
        };
        Ok((project, in_use))
    }

    /// Deletes the checkouts that killed jobs have left.
    pub async fn sweep(&self) -> Result<()> {
        let repository = Repository::around(self.host, &self.path).await.ok();
        scratch::sweep(self.host, &self.id, repository.as_ref(), false).await?;
        evidence::setups::prune(self.host, &self.id, None)
    }

    /// Deletes the cache if no job has used it for a month, and otherwise compacts it.
    pub async fn tidy(&self) -> Result<()> {
        let last_use = self.path.join(LAST_USE).metadata().and_then(|found| found.modified());
        match last_use.ok().and_then(|time| time.elapsed().ok()) {
            Some(age) if age < KEEP_UNUSED => Repository::around(self.host, &self.path).await?.compact().await,
            Some(_) | None => self.delete().await,
        }
    }

    /// Deletes a cache that only one job could use, with its lock files.
    pub async fn delete_temporary(&self) -> Result<()> {
        self.delete().await?;
        let locks = entries(&self.host.data_dir.join("locks")).into_iter();
        locks
            .filter(|file| file.to_string_lossy().contains(&self.id.0))
            .for_each(|file| _ = std::fs::remove_file(file));
        Ok(())
    }

    /// Deletes the cache, unless a job is using it.
    pub async fn delete(&self) -> Result<()> {
        let Some(_unused) = Lock::if_free(self.host, &self.id.0)? else { return Ok(()) };
        for folder in [&scratch::home(self.host, &self.id), &evidence::setups::home(self.host, &self.id), &self.path] {
            remove_tree(folder).await?;
        }
        Ok(())
    }
}
