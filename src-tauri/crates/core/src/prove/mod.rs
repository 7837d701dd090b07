//! Gathers the evidence about a change in the caller's own checkout, with no ticket and no agent.
//!
//! The checkout is only read. Its uncommitted work becomes a commit that no ref points to, and every command runs in a
//! scratch worktree. The change never chooses the commands that judge it.

mod commands;
mod revisions;

use crate::context::Context;
use crate::error::{Error, ErrorCode, Result};
use crate::evidence::{Baseline, setups};
use crate::git::{self, Repository, remove_tree};
use crate::job::{Gather, MeasureBase};
use crate::lock::Lock;
use crate::message::msg;
use crate::model::{
    Activity, Actor, CommitId, Evidence, EvidenceLevel, Project, ProjectId, ProjectSettings, ProveRequest, ProveResult,
    Timestamp,
};
use crate::process::OnActivity;
use crate::projects::{self, location};
use crate::scratch;
use crate::store::{self, baselines, project_checks};
use crate::workers::Jobs;
use revisions::Revisions;
use tokio_util::sync::CancellationToken;

pub async fn prove(
    cx: &Context,
    actor: Actor,
    request: &ProveRequest,
    on_activity: OnActivity<'_>,
    cancel: &CancellationToken,
) -> Result<ProveResult> {
    git::version(&cx.host).await?;
    let checkout = Repository::around(&cx.host, &request.folder).await?;
    let stored = find_project(cx, &checkout, request.project.as_deref()).await?;
    let is_stored = stored.is_some();
    let mut project = match stored {
        Some(project) => project,
        None if actor == Actor::Agent => {
            let message = msg!("prove-no-project", folder = checkout.path);
            return Err(Error::new(ErrorCode::NotFound, message, msg!("prove-no-project-hint")));
        }
        None => temporary_project(&checkout).await?,
    };
    let repository = Repository::of(&cx.host, &project).await?;
    let Revisions { base, head, base_is_trusted } = Revisions::find(&checkout, &project, request).await?;
    project.settings = commands::choose(&checkout, &base, project.settings, request, actor).await?;

    let (commit, left_out) = match request.commit {
        Some(_) => (head.clone(), Vec::new()),
        None => {
            // The files that are copied into each checkout often contain secrets, and never enter a commit.
            let globs = &project.settings.commands.copy_files;
            let private = if globs.is_empty() { Vec::new() } else { checkout.untracked(globs, false).await? };
            repository.commit_files_of(&checkout, &head, &private).await.map_err(|error| match error.code {
                ErrorCode::WrongState => error.with_hint(msg!("prove-too-large-hint")),
                _ => error,
            })?
        }
    };
    let files = repository.changes(&base, &commit).await?.len();
    let (short_base, uncommitted) = (format!("{base:.12}"), commit != head);
    if files == 0 {
        return Err(Error::wrong_state(msg!("prove-no-change", base = short_base), msg!("prove-no-change-hint")));
    }
    on_activity(Activity::Note { text: msg!("prove-started", count = files, base = short_base) });

    let jobs = Jobs { on_activity, ..Jobs::for_command(cx, &project, cancel) };
    let change = Change { base: &base, commit: &commit, base_is_trusted };
    let evidence = if is_stored {
        in_project(jobs, &repository, change).await?
    } else {
        in_temporary_project(jobs, &repository, change).await?
    };
    if cancel.is_cancelled() {
        return Err(Error::cancelled());
    }
    if evidence.commit != commit {
        return Err(Error::internal("the evidence is about another commit"));
    }
    Ok(ProveResult {
        proven: evidence.level == EvidenceLevel::Proven,
        level: evidence.level,
        reason: evidence.reason().to_string(),
        project: is_stored.then_some(project.name),
        base,
        commit,
        uncommitted,
        left_out,
        commands: project.settings.commands,
        proof: evidence.proof.as_ref().map(Into::into),
        evidence,
    })
}

#[derive(Clone, Copy)]
struct Change<'a> {
    base: &'a CommitId,
    commit: &'a CommitId,
    base_is_trusted: bool,
}

impl Change<'_> {
    async fn measure_base(self, jobs: Jobs<'_>) -> Result<Baseline> {
        let task = MeasureBase { commit: self.base.clone(), is_fresh: false, is_untrusted: !self.base_is_trusted };
        Ok(jobs.run(task).await?.0)
    }

    async fn gather(self, jobs: Jobs<'_>, baseline: Baseline) -> Result<Evidence> {
        let task = Gather {
            base: self.base.clone(),
            commit: self.commit.clone(),
            base_is_untrusted: !self.base_is_trusted,
            named_tests: Vec::new(),
            worktree: jobs.project.path.to_string_lossy().into_owned(),
            baseline: Some(baseline),
            known_flaky: jobs.cx.store.read(|db| project_checks::flaky(db, jobs.project))?,
        };
        Ok(jobs.run(task).await?.0)
    }
}

/// Shares the base's results with the project's tickets and with later proofs.
async fn in_project(jobs: Jobs<'_>, repository: &Repository, change: Change<'_>) -> Result<Evidence> {
    let Jobs { cx, project, .. } = jobs;
    // A proof that was killed leaves its worktrees, and no engine may ever run to remove them.
    scratch::sweep(&cx.host, &project.id, Some(repository), false).await?;
    let baseline = match cx.store.read(|db| baselines::get(db, project, change.base))? {
        Some(known) => known,
        None => {
            let measured = change.measure_base(jobs).await?;
            if measured.is_worth_keeping() {
                cx.store.write(|db| baselines::set(db, project, change.base, &measured))?;
            }
            measured
        }
    };
    change.gather(jobs, baseline).await
}

/// Keeps nothing afterwards, because nothing prunes what belongs to no project.
async fn in_temporary_project(jobs: Jobs<'_>, repository: &Repository, change: Change<'_>) -> Result<Evidence> {
    let (host, id) = (&jobs.cx.host, &jobs.project.id);
    let _turn = jobs.cancel.run_until_cancelled(Lock::exclusive(host, &id.0)).await.ok_or_else(Error::cancelled)??;
    let evidence = async { change.gather(jobs, change.measure_base(jobs).await?).await }.await;
    let swept = scratch::sweep(host, id, Some(repository), true).await;
    if let Err(error) = swept.and(remove_tree(&setups::home(host, id)).await) {
        tracing::warn!(?error, "a proof's folders are left for the next proof");
    }
    evidence
}

/// Finds the project whose repository has this checkout. It fails if the project called `name` does not.
async fn find_project(cx: &Context, checkout: &Repository, name: Option<&str>) -> Result<Option<Project>> {
    let named = name.map(|name| cx.store.read(|db| projects::find(db, Some(name), &checkout.path))).transpose()?;
    let mut candidates = match &named {
        Some(project) => vec![project.clone()],
        None => cx.store.read(store::projects::list)?,
    };
    // Two worktrees of one repository can each be a project.
    candidates.sort_by_key(|project| project.path != checkout.path);
    for project in candidates {
        // Another project's repository may be gone, which is no concern here.
        let Ok(repository) = Repository::of(&cx.host, &project).await else { continue };
        if repository.has_checkout(checkout).await? {
            return Ok(Some(project));
        }
    }
    named.map_or(Ok(None), |project| {
        let message = msg!("prove-other-project", folder = checkout.path, project = project.name);
        Err(Error::invalid(message, msg!("prove-other-project-hint", path = project.path)))
    })
}

/// A project that is never stored. Its id is the same each time, so a proof removes what a killed one has left.
async fn temporary_project(checkout: &Repository) -> Result<Project> {
    let settings = ProjectSettings::default();
    // The checkout of a CI job may have no branch at all.
    let base_branch = location::base_branch(checkout, &settings.remote, None).await.unwrap_or_else(|_| "main".into());
    Ok(Project {
        id: ProjectId(checkout.shared_name("prove")?),
        name: checkout.path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        path: checkout.path.clone(),
        cloned_from: None,
        base_branch: base_branch.into(),
        settings,
        forge: None,
        created_at: Timestamp::now(),
        stand_in: None,
    })
}
