//! Starts a trial, reports on it, and deletes its folders.
//!
//! Each run is an ordinary ticket in a hidden project of its own, a stand-in. So it goes through the same steps as real
//! work, and shares no branch, setup, baseline or statistic with the real project or with another run.

use crate::context::Context;
use crate::error::{Error, Result};
use crate::evidence::{grading, setups};
use crate::git::{Repository, remove_tree};
use crate::message::msg;
use crate::model::{
    AgentScore, AgentSpec, Attempt, AttemptState, CandidateSettings, CommitId, CommitSummary, FixStage, Isolation,
    NewTicket, Policy, Project, ProjectId, ProjectSettings, Series, StandIn, StepKind, TicketContent, TicketFilter,
    TicketId, TicketSource, Timestamp, Trial, TrialRequest, TrialRun, TrialState, WorktreeStatus, cut,
};
use crate::store::{self, Db, projects, series, steps, tickets};
use crate::workflow::actions;
use crate::{process, transitions, worktrees};
use std::path::PathBuf;

const MOST_COMMITS: u32 = 100;
const MOST_AGENTS: usize = 8;
/// How many of the base's latest commits are looked at for fixes.
const SEARCHED_COMMITS: usize = 2000;

/// What a request comes to.
pub struct TrialPlan {
    pub commits: Vec<CommitId>,
    pub agents: Vec<AgentSpec>,
    pub isolation: Isolation,
}

pub async fn plan(cx: &Context, project: &Project, request: &TrialRequest) -> Result<TrialPlan> {
    let count = if request.commits.is_empty() { request.last } else { request.commits.len() as u32 };
    if !(1..=MOST_COMMITS).contains(&count) || request.agents.len() > MOST_AGENTS {
        return Err(Error::invalid(
            msg!("trial-size"),
            msg!("trial-size-hint", commits = MOST_COMMITS, agents = MOST_AGENTS),
        ));
    }
    actions::require_check(project)?;
    let mut agents = Vec::new();
    for agent in request.agents.iter().chain(request.agents.is_empty().then_some(&project.settings.agent)) {
        agent.validate()?;
        agents.extend((!agents.contains(agent)).then(|| agent.clone()));
    }
    // Whether a worker has a sandbox is not known here, but a run with a limited network is refused without one.
    let has_sandbox = match project.settings.workers.is_empty() {
        true => process::is_at_users_path(&cx.host, project).await,
        false => project.settings.network.is_limited(),
    };
    let isolation = match has_sandbox {
        false => Isolation::NoSandbox,
        true if project.settings.network.is_limited() => Isolation::Full,
        true => Isolation::OpenNetwork,
    };
    Ok(TrialPlan { commits: choose_commits(cx, project, request).await?, agents, isolation })
}

async fn choose_commits(cx: &Context, project: &Project, request: &TrialRequest) -> Result<Vec<CommitId>> {
    let (repository, mut commits) = (Repository::of(&cx.host, project).await?, Vec::new());
    for typed in &request.commits {
        let commit = repository.commit_named(typed).await?;
        commits.extend((!commits.contains(&commit)).then_some(commit));
    }
    if !commits.is_empty() {
        return Ok(commits);
    }
    let tip = worktrees::fresh_base(cx, project).await?.commit;
    for (commit, parent) in repository.plain_commits(&tip, SEARCHED_COMMITS).await? {
        if commits.len() < request.last as usize
            && grading::is_replayable(&repository, project, [&parent, &commit]).await?
        {
            commits.push(commit);
        }
    }
    if commits.is_empty() {
        let hint = if repository.is_shallow() { msg!("shallow-clone-hint") } else { msg!("trial-no-commits-hint") };
        return Err(Error::wrong_state(msg!("trial-no-commits", branch = project.base_branch), hint));
    }
    Ok(commits)
}

/// Queues a run for each commit and agent. A commit's runs follow each other, so that a budget favours no agent.
pub async fn start(cx: &Context, project: &Project, request: &TrialRequest) -> Result<Trial> {
    let mut series = Series::new(&project.id, request.budget_usd)?;
    let TrialPlan { commits, agents, isolation } = plan(cx, project, request).await?;
    series.isolation = Some(isolation);
    let repository = Repository::of(&cx.host, project).await?;
    let (hidden, mut fixes) = (repository.other_copies(&project.settings.remote).await?, Vec::new());
    for commit in &commits {
        fixes.push((repository.summary(commit).await?, repository.body(commit).await?));
    }
    cx.store.write(|db| {
        series::insert(db, &series)?;
        for (fix, agent) in fixes.iter().flat_map(|fix| agents.iter().map(move |agent| (fix, agent))) {
            let stand_in = add_stand_in(db, cx, project, agent, &hidden)?;
            add_run(db, &series, stand_in, fix)?;
        }
        report(db, &series)
    })
}

fn add_stand_in(db: &Db, cx: &Context, project: &Project, agent: &AgentSpec, hidden: &[PathBuf]) -> Result<ProjectId> {
    // The agent is measured alone.
    let settings = ProjectSettings {
        agent: agent.clone(),
        // A trial measures one agent, so it waits for that one.
        fallback_agent: None,
        reviewer: None,
        challenger: None,
        candidates: CandidateSettings::default(),
        parts_budget_secs: 0,
        worktrees_outside: true,
        ..project.settings.clone()
    };
    let id = ProjectId::random();
    let stand_in =
        StandIn { of_project: project.id.clone(), repository: home(cx).join(&id.0), hidden: hidden.to_vec() };
    projects::insert_stand_in(db, &Project { id: id.clone(), settings, ..project.clone() }, &stand_in).map(|()| id)
}

fn add_run(db: &Db, series: &Series, project_id: ProjectId, (original, body): &(CommitSummary, String)) -> Result<()> {
    let content = TicketContent {
        title: original.title.clone(),
        description: cut(body.trim(), 100_000),
        ..TicketContent::default()
    };
    let (source, artifact_id) = (TicketSource::Typed, "T1".to_owned());
    let new = NewTicket { project_id, tracker_id: None, source, artifact_id, content, by_hand: true, trusted: true };
    let state = TrialState { original: original.clone(), answer_key: None, fix: FixStage::Analyze, grade: None };
    let attempt = Attempt::new(TicketId::random(), 1, Policy::Trial(Box::new(state)), Timestamp::now());
    transitions::add_trial_run(db, &new, &Attempt { series_id: Some(series.id.clone()), ..attempt })
}

pub fn report(db: &Db, series: &Series) -> Result<Trial> {
    let isolation = series.isolation.ok_or_else(|| Error::not_found(msg!("item-trial", id = series.id)))?;
    let runs =
        series::attempts(db, &series.id)?.iter().map(|attempt| describe(db, attempt)).collect::<Result<Vec<_>>>()?;
    Ok(Trial {
        id: series.id.clone(),
        project_id: series.project_id.clone(),
        created_at: series.created_at,
        budget_usd: series.budget_usd,
        isolation,
        message: isolation.message(),
        agents: AgentScore::of(&runs),
        runs,
    })
}

fn describe(db: &Db, attempt: &Attempt) -> Result<TrialRun> {
    let state = attempt.policy.as_trial().ok_or_else(|| Error::internal("a trial has an attempt of another policy"))?;
    let ticket = tickets::get(db, &attempt.ticket_id)?;
    let mut work = steps::of_attempt(db, &attempt.id)?;
    work.retain(|step| !matches!(step.kind, StepKind::PrepareTrial | StepKind::Grade));
    let times = work.iter().filter_map(|step| Some((step.ended_at?.0 - step.started_at.0).as_seconds_f64()));
    let ran_out = matches!(attempt.state, AttemptState::Done(_)).then(|| msg!("grade-budget-spent"));
    Ok(TrialRun {
        commit: state.original.commit.clone(),
        title: state.original.title.clone(),
        agent: projects::get(db, &ticket.project_id)?.settings.agent.full_name(),
        status: ticket.status,
        solved: state.grade.as_ref().and_then(|grade| grade.solved),
        evidence: ticket.evidence,
        detail: state.grade.as_ref().map(|grade| grade.message.clone()).or(ran_out),
        spend: steps::ticket_spend(db, &ticket.id)?,
        secs: times.fold(0.0, |sum, secs| sum + secs),
        ticket_id: ticket.id,
    })
}

/// Deletes the repository, the checkouts and the setups of each run that has ended.
pub(super) async fn clean_up(cx: &Context) {
    for entry in std::fs::read_dir(home(cx)).into_iter().flatten().flatten() {
        let id = ProjectId(entry.file_name().to_string_lossy().into_owned());
        if let Err(error) = clean_up_run(cx, &id).await {
            tracing::warn!(?error, "the folders of a trial are left for later");
        }
    }
}

async fn clean_up_run(cx: &Context, id: &ProjectId) -> Result<()> {
    if cx.store.read(|db| tickets::list(db, Some(id), &TicketFilter::default()))?.iter().any(|it| it.status.is_open()) {
        return Ok(());
    }
    cx.store.write(|db| {
        store::worktrees::existing(db, id)?.iter().try_for_each(|row| {
            store::worktrees::update(db, &row.id, |row| (row.status, row.git_dir) = (WorktreeStatus::Deleted, None))
                .map(drop)
        })
    })?;
    // The repository goes last, since it is by that folder that the run is found again.
    for folder in
        worktrees::own_folders(&cx.host, id).into_iter().chain([setups::home(&cx.host, id), home(cx).join(&id.0)])
    {
        remove_tree(&folder).await?;
    }
    Ok(())
}

fn home(cx: &Context) -> PathBuf {
    cx.host.data_dir.join("trials")
}
