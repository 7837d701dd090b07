//! A throwaway checkout of one commit, set up and ready to run the checks.
//!
//! Evidence never comes from the agent's folder: an ignored file or a stale build there could make checks pass that the
//! commit alone would fail. Where overlays work, each run writes to an overlay that is emptied after it, and only build
//! output is left for the next run of the same commit.

use super::context::JobContext;
use super::judge::Scope;
use super::reports::MOST_BYTES;
use super::run::{Fault, Run};
use super::runners::{self, Collected, Collector, Request};
use super::setups::{self, Author, Inputs, Listing, Setup};
use crate::copied_files;
use crate::error::{Error, Result};
use crate::git::{Folder, remove_tree};
use crate::message::msg;
use crate::model::Workspace;
use crate::model::{Generated, RunPurpose, ShellCommand};
use crate::process::platform::{OpenedFiles, remove_all};
use crate::process::{self, Caches, Overlay, SandboxPolicy, ShellExtras};
use crate::scratch::Condition;
use crate::scratch::{self, Scratch};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime};
use std::{fs, io};
use tokio::task::spawn_blocking;

/// The pause before a second try, long enough for a port to be released.
const BEFORE_SECOND_TRY: Duration = Duration::from_secs(3);

/// A checkout that is ready to run the checks. Release it when done.
pub struct Checkout<'a> {
    job: JobContext<'a>,
    author: Author,
    scratch: Scratch,
    /// The folder for its overlays, hooks and reports.
    folder: PathBuf,
    has_overlays: bool,
    began: SystemTime,
    pub kept: Option<Setup>,
    /// The setup whose build output this checkout starts from.
    warm: Option<Setup>,
    /// The setup command's run, if it ran for this checkout.
    pub setup: Option<Run>,
    /// None once a command has been able to write to the checkout itself. It is then never reused.
    condition: Mutex<Option<Condition>>,
}

impl<'a> Checkout<'a> {
    pub async fn open(job: JobContext<'a>, commit: &str, author: Author) -> Result<Self> {
        let JobContext { host, project, .. } = job;
        // A run on an overlay can't write to the checkout. A cached build is only of use to files that are newer than it.
        let may_reuse = scratch::is_large(host, &project.id)
            && project.settings.commands.copy_files.is_empty()
            && process::overlays_work(host, project).await?
            && Setup::with_build(host, project).await?.is_none();
        if !may_reuse {
            return Self::open_new(job, commit, author).await;
        }
        Self::around(job, scratch::borrow(host, project, commit).await?, SystemTime::UNIX_EPOCH, author).await
    }

    /// Like [`Self::open`], in a checkout that is deleted afterwards.
    pub async fn open_new(job: JobContext<'a>, commit: &str, author: Author) -> Result<Self> {
        let began = SystemTime::now();
        Self::around(job, scratch::throwaway(job.host, job.project, commit).await?, began, author).await
    }

    /// No file of `scratch` is older than `began`.
    async fn around(job: JobContext<'a>, scratch: Scratch, began: SystemTime, author: Author) -> Result<Self> {
        let has_overlays = process::overlays_work(job.host, job.project).await?;
        let slot = scratch.workspace.path.file_name().unwrap_or_default();
        let folder = setups::home(job.host, &job.project.id).join("runs").join(slot);
        let mut checkout = Self {
            job,
            author,
            scratch,
            folder,
            has_overlays,
            began,
            kept: None,
            warm: None,
            setup: None,
            condition: Mutex::new(Some(Condition::Untouched)),
        };
        match checkout.set_up().await {
            Ok(()) => Ok(checkout),
            Err(error) => {
                checkout.release().await;
                Err(error)
            }
        }
    }

    pub async fn release(self) {
        if let Err(error) = remove_tree(&self.folder).await {
            tracing::warn!(?error, "what a run wrote is left for the next pruning");
        }
        self.scratch.release_as(self.condition.into_inner().unwrap_or_default()).await;
    }

    fn mark(&self, condition: Option<Condition>) {
        let mut current = self.condition.lock().unwrap_or_else(PoisonError::into_inner);
        *current = current.and(condition);
    }

    /// Turns it into a checkout of another commit.
    pub async fn switch(&mut self, commit: &str) -> Result<()> {
        self.scratch.switch(self.job.host, commit).await?;
        if self.has_overlays { self.set_up().await } else { Ok(()) }
    }

    pub fn workspace(&self) -> &Workspace {
        &self.scratch.workspace
    }

    pub fn has_overlays(&self) -> bool {
        self.has_overlays
    }

    /// The sandbox policy for an agent that works here. [`Self::leftovers`] then brings its files into the checkout.
    pub fn agents_sandbox_policy(&self) -> SandboxPolicy {
        let overlay = Overlay { at: PathBuf::new(), layers: self.layers(), changes: self.folder.join("changes") };
        let overlays = Vec::from_iter(self.has_overlays.then_some(overlay));
        let caches = self.own_caches().map_or(Caches::Discarded, Caches::KeptIn);
        SandboxPolicy { overlays, caches, ..SandboxPolicy::new(self.job.project, self.workspace()) }
    }

    /// The checkout, the kept setup and the warm build output.
    fn layers(&self) -> Vec<PathBuf> {
        let warm = self.kept.iter().chain(&self.warm).find_map(|kept| kept.build_older_than(self.began));
        [Some(self.root().to_owned()), self.kept.as_ref().map(Setup::files), warm].into_iter().flatten().collect()
    }

    fn root(&self) -> &Path {
        &self.scratch.workspace.path
    }

    /// The folder that a run of an agent's commit writes to, instead of the user's package caches.
    fn own_caches(&self) -> Option<PathBuf> {
        (self.author == Author::Agent).then(|| self.folder.join("caches"))
    }

    fn sandbox_policy(&self) -> SandboxPolicy {
        let caches = self.own_caches().map_or(Caches::Shared, Caches::KeptIn);
        SandboxPolicy { caches, ..SandboxPolicy::new(self.job.project, &self.scratch.workspace) }
    }

    async fn set_up(&mut self) -> Result<()> {
        let JobContext { host, project, .. } = self.job;
        remove_tree(&self.folder).await?;
        match self.job.sent_files {
            Some(folder) => copied_files::copy_folder(folder, &self.scratch.workspace).await?,
            None => copied_files::copy_from_project(host, project, &self.scratch.workspace).await?,
        }
        (self.kept, self.setup) = (None, None);
        if !self.has_overlays {
            self.setup = self.run_setup(|| ()).await?;
            return Ok(());
        }
        // Tickets that start together wait for the first one's setup.
        let _turn = if self.author == Author::User { Some(self.job.take_turn("setting-up").await?) } else { None };
        // A fix that changes a manifest has a setup of its own, and still most of the base's dependencies.
        self.warm = if self.author == Author::Agent { Setup::with_build(host, project).await? } else { None };
        // With no command, a kept setup has only the base's build output to offer. Finding one means listing every file.
        if self.author == Author::Agent && self.warm.is_none() && project.settings.commands.setup.is_none() {
            return Ok(());
        }
        let root = self.root().to_owned();
        let listing = spawn_blocking(move || Listing::of(&root)).await?;
        self.kept = Setup::find(host, project, &listing, self.author).await?;
        let Some(kept) = &self.kept else { return self.set_up_and_keep(listing).await };
        if kept.deletes_files() {
            self.mark(Some(Condition::Used));
        }
        let restored = self.own_caches().map_or(Ok(()), |caches| kept.restore_caches(&caches));
        restored
            .and_then(|()| kept.delete_from(self.root()))
            .map_err(|cause| Error::io(msg!("action-prepare-checkout"), cause))
    }

    async fn set_up_and_keep(&mut self, listing: Listing) -> Result<()> {
        let JobContext { host, project, .. } = self.job;
        let (contents, listing) = spawn_blocking(move || (listing.contents(), listing)).await?;
        let mut opened = OpenedFiles::watch(&listing.root, listing.folders());
        self.setup = self.run_setup(|| opened.iter_mut().for_each(OpenedFiles::collect)).await?;
        if self.failed_setup().is_some() {
            return Ok(());
        }
        let opened = if self.setup.is_some() { opened.and_then(OpenedFiles::finish) } else { Some(Default::default()) };
        let line = self.setup.as_ref().map(|run| run.record.command.clone()).unwrap_or_default();
        let found = spawn_blocking(move || {
            let output = listing.output();
            (Inputs::of(&listing, contents, opened, &output, &line), output)
        });
        let found = found.await?;
        let generated = if self.setup.is_some() { self.generated().await? } else { Vec::new() };
        let record = self.setup.as_ref().map(|run| run.record.clone());
        self.kept = Some(
            Setup::keep(host, project, (self.root(), self.own_caches().as_deref()), found, generated, record).await?,
        );
        let (host, id) = (host.clone(), project.id.clone());
        if let Err(error) = spawn_blocking(move || setups::prune(&host, &id, None)).await? {
            tracing::warn!(?error, "could not prune old setups");
        }
        Ok(())
    }

    async fn run_setup(&self, on_tick: impl FnMut()) -> Result<Option<Run>> {
        if self.job.project.settings.commands.setup.is_some() {
            self.mark(None);
        }
        super::run_setup(self.job, self.sandbox_policy(), on_tick).await
    }

    pub fn failed_setup(&self) -> Option<&Run> {
        self.setup.as_ref().filter(|setup| setup.is_failed_setup())
    }

    /// Runs a command in the checkout. If the setup failed, its run is returned instead.
    pub async fn run(&self, purpose: RunPurpose, scope: &Scope) -> Result<Run> {
        if let Some(failed) = self.failed_setup() {
            return Ok(failed.clone());
        }
        let commands = &self.job.project.settings.commands;
        let command = if matches!(scope, Scope::Files(_)) { &commands.test } else { &commands.check };
        let command = command.as_ref().ok_or_else(|| Error::internal("the project lacks the command to run"))?;
        let shares_ports = self.job.project.settings.network.shares_ports();
        let _turn = if shares_ports { Some(self.job.take_turn("checking").await?) } else { None };
        let run = self.run_once(purpose, command, scope).await?;
        if run.fault != Some(Fault::PortInUse) {
            return Ok(run);
        }
        self.job.cancel.run_until_cancelled(tokio::time::sleep(BEFORE_SECOND_TRY)).await;
        self.run_once(purpose, command, scope).await
    }

    async fn run_once(&self, purpose: RunPurpose, command: &ShellCommand, scope: &Scope) -> Result<Run> {
        let JobContext { host, project, .. } = self.job;
        let (hooks, output) = (self.folder.join("run"), self.folder.join("output"));
        let written = if self.has_overlays { self.folder.join("changes") } else { self.root().to_owned() };
        let layers = self.layers();
        let is_at_users_path = process::is_at_users_path(host, project).await;
        let root = if is_at_users_path { project.path.clone() } else { self.root().to_owned() };
        let request = Request {
            root: root.clone(),
            users_checkout: (!is_at_users_path).then(|| project.path.clone()),
            chosen: if let Scope::Tests(tests) = scope { Some(tests.clone()) } else { None },
            ..Request::default()
        };

        let prepare = {
            let (host, report) = (host.clone(), project.settings.commands.report.clone());
            let (hooks, output, written, layers) = (hooks.clone(), output.clone(), written.clone(), layers.clone());
            let has_overlays = self.has_overlays;
            move || -> io::Result<_> {
                remove_all(&hooks).and_then(|()| fs::create_dir_all(&hooks))?;
                if has_overlays {
                    keep_only_build_output(&written)?;
                }
                let env = if report.is_some() { Default::default() } else { runners::install(&host, &hooks, request)? };
                if report.is_none() {
                    runners::hook_environments(&layers, &written)?;
                }
                Ok((env, fs::File::create(output)?, Collector::new(&root, &written, &layers, report.as_deref())))
            }
        };
        let (env, copy, collector) =
            spawn_blocking(prepare).await?.map_err(|cause| Error::io(msg!("action-prepare-checkout"), cause))?;
        let overlay = self.has_overlays.then(|| Overlay { at: PathBuf::new(), layers, changes: written });
        let sandbox_policy = SandboxPolicy {
            overlays: Vec::from_iter(overlay),
            opened: vec![hooks.clone()],
            readable: vec![host.helper.clone()],
            ..self.sandbox_policy()
        };
        let files = if let Scope::Files(files) = scope { Some(files.as_slice()) } else { None };
        let extras = ShellExtras { files, env, copy_to: Some((copy, MOST_BYTES / 2)) };
        let ended = self.job.shell(purpose, (command, extras), &sandbox_policy, || ()).await?;
        let found = spawn_blocking(move || collector.collect(&hooks.join("reports"), &output)).await?;
        let named = (!is_at_users_path).then(|| self.named_users_folder(&command.line)).flatten();
        self.job.conclude(ended, Collected { loaded_users_file: found.loaded_users_file.clone().or(named), ..found })
    }

    /// Finds a source folder in the user's own checkout that the command, or a module search path, refers to.
    fn named_users_folder(&self, line: &str) -> Option<String> {
        let JobContext { host, project, .. } = self.job;
        let search_paths =
            ["PYTHONPATH", "NODE_PATH", "PERL5LIB", "RUBYLIB"].into_iter().filter_map(|name| host.var(name)?.to_str());
        let checkout = project.path.to_string_lossy();
        let rests = [line].into_iter().chain(search_paths).flat_map(|text| text.split(&*checkout).skip(1));
        let mut rests = rests.filter_map(|rest| rest.split([' ', ':', ';', '&', '\'', '"']).next());
        let is_tracked = |rest: &str| {
            let relative = rest.trim_start_matches('/');
            let is_installed =
                relative.contains("node_modules") || relative.contains("site-packages") || relative.ends_with("bin");
            (rest.is_empty() || rest.starts_with('/')) && !is_installed && self.root().join(relative).is_dir()
        };
        rests.find(|rest| is_tracked(rest)).map(|rest| format!("{checkout}{rest}"))
    }

    /// Lists the files that the commands left in the checkout and that git doesn't ignore. Nothing can be run here
    /// afterwards.
    pub async fn leftovers(&self, keeps_build: bool) -> Result<Vec<Generated>> {
        let changes = self.folder.join("changes");
        // With nothing written and no setup, there is nothing to look for.
        let is_unwritten =
            self.has_overlays && fs::read_dir(&changes).is_ok_and(|mut entries| entries.next().is_none());
        if is_unwritten && self.job.project.settings.commands.copy_files.is_empty() && self.setup.is_none() {
            return Ok(Vec::new());
        }
        self.mark(Some(Condition::Used));
        if changes.exists() {
            let is_cargos =
                |folder: &PathBuf| folder.ends_with("target") && changes.join(folder).join("CACHEDIR.TAG").is_file();
            let builds: Vec<_> = build_folders(&changes).into_iter().filter(is_cargos).collect();
            let take_in = || {
                self.kept.iter().filter(|_| keeps_build).try_for_each(|kept| kept.keep_build(&changes, &builds))?;
                merge(&changes, self.root())?;
                // The folder is gone if it was kept, and an agent's own build will make it again.
                builds.iter().map(|folder| self.root().join(folder)).filter(|folder| !folder.exists()).try_for_each(
                    |folder| fs::create_dir(&folder).and_then(|()| fs::write(folder.join("CACHEDIR.TAG"), "")),
                )
            };
            take_in().map_err(|cause| Error::io(msg!("action-inspect-check-output"), cause))?;
        }
        let mut generated = self.generated().await?;
        // What the setup changed was moved out of the checkout, and so looks deleted.
        let of_setup = self.kept.iter().flat_map(|kept| &kept.record.generated);
        generated.retain(|item| !of_setup.clone().any(|other| other.path() == item.path()));
        Ok(generated)
    }

    pub async fn generated(&self) -> Result<Vec<Generated>> {
        Folder::at(self.job.host, self.scratch.workspace.clone()).await?.generated().await
    }
}

/// Lists the build folders of Cargo, Maven and CMake under `root`, as relative paths.
fn build_folders(root: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let mut entries = walkdir::WalkDir::new(root).min_depth(1).max_depth(3).into_iter();
    while let Some(entry) = entries.next() {
        let Some(entry) = entry.ok().filter(|entry| entry.file_type().is_dir()) else { continue };
        if entry.file_name() == "target" || entry.path().join("CMakeCache.txt").exists() {
            found.extend(entry.path().strip_prefix(root).map(Path::to_owned));
            entries.skip_current_dir();
        }
    }
    found
}

fn keep_only_build_output(changes: &Path) -> io::Result<()> {
    let kept = changes.with_extension("kept");
    remove_all(&kept).and_then(|()| fs::create_dir(&kept))?;
    build_folders(changes).iter().try_for_each(|folder| setups::move_into(changes, folder, &kept))?;
    remove_all(changes).and_then(|()| fs::rename(kept, changes))
}

/// Moves an overlay's changes into the folder that was under it. No link is followed.
fn merge(changes: &Path, root: &Path) -> io::Result<()> {
    let mut pending = vec![PathBuf::new()];
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(changes.join(&folder)).into_iter().flatten().flatten() {
            let (relative, kind) = (folder.join(entry.file_name()), entry.file_type()?);
            let target = root.join(&relative);
            if kind.is_dir() && target.symlink_metadata().is_ok_and(|found| found.is_dir()) {
                pending.push(relative);
            } else if entry.file_name() != ".git" {
                remove_all(&target)?;
                // Anything else marks a deleted entry. A folder that can't be moved can't be read by git either.
                if kind.is_dir() || kind.is_file() || kind.is_symlink() {
                    let _ = fs::rename(entry.path(), target);
                }
            }
        }
    }
    Ok(())
}
