//! A simulated engine. Its agents, checks and forge behave as a test tells them to.
//!
//! It keeps its own record of what was checked and approved, and panics if anything else is pushed or landed.

use super::store::Store;
use crate::error::{Error, ErrorCode};
use crate::message::Message;
use crate::model::*;
use crate::workflow::TestRun;
use crate::workflow::{self, AttemptSnapshot, Decision, EngineEvent, Next, PullRequestEvent, StepEvent, plan};
use chrono::TimeDelta;
use std::collections::{HashMap, HashSet};

#[derive(Debug, Clone, Copy)]
pub struct Behaviour {
    pub verdict: Option<AnalystVerdict>,
    pub changes_files: bool,
    pub is_blocked: bool,
    pub level: EvidenceLevel,
    pub approves: bool,
    pub planned: usize,
    /// Each planned subtask depends on the one before.
    pub chained: bool,
    pub corrections: usize,
    pub conflicts: bool,
    pub ci_passes: bool,
    pub agent_fault: Option<ErrorCode>,
    pub crashes: bool,
    /// The fixes that pass the tests of the challenger and of the other candidates.
    pub passes_others: fn(&CommitId) -> bool,
}

pub const GOOD: Behaviour = Behaviour {
    verdict: Some(AnalystVerdict::Fix),
    changes_files: true,
    is_blocked: false,
    level: EvidenceLevel::Proven,
    approves: true,
    planned: 2,
    chained: false,
    corrections: 0,
    conflicts: false,
    ci_passes: true,
    agent_fault: None,
    crashes: false,
    passes_others: |_| true,
};

pub struct Engine {
    pub store: Store,
    commits: u32,
    /// The tip of each branch that subtasks have landed on.
    tips: HashMap<BranchName, CommitId>,
    levels: HashMap<CommitId, EvidenceLevel>,
    approved: HashSet<CommitId>,
}

impl Engine {
    pub fn new(store: Store) -> Self {
        Self { store, commits: 0, tips: HashMap::new(), levels: HashMap::new(), approved: HashSet::new() }
    }

    /// Works until nothing can continue, and returns the steps that it took.
    pub fn run(&mut self, behaviour: Behaviour) -> Vec<StepKind> {
        let first_new_step = self.store.steps.len();
        for _ in 0..400 {
            let ids: Vec<_> =
                self.store.attempts.iter().filter(|it| it.state.is_open()).map(|it| it.id.clone()).collect();
            if ids.iter().filter(|id| self.advance(id, behaviour)).count() == 0 {
                return self.store.steps[first_new_step..].iter().map(|step| step.kind).collect();
            }
        }
        panic!(
            "the work doesn't end: {:?}",
            self.store.steps.iter().rev().take(12).map(|it| it.kind).collect::<Vec<_>>()
        );
    }

    /// Ends the attempt's running step, or does what comes next. False if there is nothing to do.
    pub fn advance(&mut self, id: &AttemptId, behaviour: Behaviour) -> bool {
        self.store.pass(TimeDelta::seconds(1));
        let snapshot = self.store.snapshot(id);
        if let Some(step) = snapshot.steps.iter().find(|step| step.status == StepStatus::Running) {
            self.end_step(&snapshot, step.clone(), behaviour);
            return true;
        }
        match workflow::is_still_waiting(&snapshot) {
            Some(Wait::Ci) => return self.poll(id, PullStatus::Open, Vec::new(), behaviour),
            Some(_) => return false,
            None => {}
        }
        match workflow::next(&snapshot, &[]) {
            Next::Nothing => return false,
            Next::Record(event) => self.store.send(id, *event),
            Next::Repair(_) => self.store.send(id, EngineEvent::RepairRequested("It fails.".into())),
            Next::Stop(event) => {
                if let EngineEvent::Finished(Outcome::FixReady | Outcome::PullRequest) = *event {
                    assert!(self.levels.contains_key(snapshot.fix().unwrap()), "a fix is called ready unchecked");
                }
                self.store.send(id, *event)
            }
            Next::Step { kind, .. } => {
                self.store.send(id, EngineEvent::StepBegan(kind));
                self.store.steps.push(Step {
                    worker: None,
                    id: StepId::random(),
                    ticket_id: snapshot.ticket.id.clone(),
                    attempt_id: id.clone(),
                    kind,
                    status: StepStatus::Running,
                    agent: snapshot.agent_of(kind).map(|agent| agent.command.clone()),
                    usage: Usage::default(),
                    error: None,
                    started_at: self.store.now,
                    ended_at: None,
                });
            }
        }
        true
    }

    fn end_step(&mut self, snapshot: &AttemptSnapshot, step: Step, behaviour: Behaviour) {
        let (id, runs_agent) = (&snapshot.attempt.id, step.kind.role().is_some());
        if !snapshot.attempt.state.is_running() {
            return self.store.send(id, EngineEvent::StepStopped(step));
        }
        if runs_agent && behaviour.crashes {
            self.store.send(id, EngineEvent::WorkSetAside);
            self.store.send(id, EngineEvent::StepInterrupted { step, can_continue: false });
            return self.store.send(id, EngineEvent::PutBack);
        }
        if let Some(code) = behaviour.agent_fault.filter(|_| runs_agent) {
            return self.store.send(
                id,
                EngineEvent::StepFailed(
                    step,
                    Error::new(code, Message::verbatim("It failed."), Message::verbatim("Retry.")).into(),
                ),
            );
        }
        if runs_agent {
            // An agent run costs a dollar, and keeps within its share of the budget.
            let cost = snapshot.attempt.facts.reserved_usd.map_or(1.0, |share| share.min(1.0));
            self.store.steps.iter_mut().find(|it| it.id == step.id).unwrap().usage.cost_usd = Some(cost);
        }
        if matches!(
            step.kind,
            StepKind::Analyze | StepKind::Develop | StepKind::Plan | StepKind::Integrate | StepKind::Reproduce
        ) {
            let given = snapshot.pending_requests().filter(|review| review.created_at <= step.started_at);
            self.store.send(id, StepEvent::RequestsHandled(given.map(|review| review.id.clone()).collect()));
        }
        self.perform(snapshot, step.kind, behaviour);
        self.store.send(id, EngineEvent::StepSucceeded(step));
    }

    fn perform(&mut self, snapshot: &AttemptSnapshot, kind: StepKind, behaviour: Behaviour) {
        let (id, report, summary) = (&snapshot.attempt.id, String::new(), String::new());
        let subtasks = |count: usize| -> Vec<_> {
            let depends_on = |index: usize| Vec::from_iter((behaviour.chained && index > 0).then(|| index as u32 - 1));
            (0..count)
                .map(|index| PlannedSubtask {
                    title: "Part".into(),
                    body: String::new(),
                    depends_on: depends_on(index),
                })
                .collect()
        };
        let event = match kind {
            StepKind::Analyze => {
                StepEvent::Analyzed { report, analysis: behaviour.verdict.map(|verdict| Analysis { verdict, summary }) }
            }
            StepKind::SetUp => {
                self.open_worktree(snapshot);
                if snapshot.attempt.open_conflict().is_some() {
                    self.store.send(id, StepEvent::ConflictPrepared);
                }
                StepEvent::SetUp
            }
            StepKind::Develop => {
                if behaviour.changes_files {
                    self.commit(id);
                }
                let development = Development { blocked: behaviour.is_blocked, ..Development::default() };
                StepEvent::Developed { report, development, denied: None, conversation: None }
            }
            StepKind::Resolve => {
                self.commit(id);
                StepEvent::ConflictResolved(String::new())
            }
            StepKind::Check => {
                let (commit, level) = (snapshot.fix().unwrap().to_owned(), behaviour.level);
                self.levels.insert(commit.clone(), level);
                let (tests, runs, flags) = Default::default();
                let fixed = vec![NamedTest { id: format!("test of {commit}"), message: String::new() }];
                StepEvent::Checked(
                    Box::new(Evidence {
                        worker: None,
                        commit,
                        level,
                        doubt: None,
                        detail: None,
                        tests,
                        runs,
                        flags,
                        proof: Some(Proof { fixed, ..Proof::default() }),
                        size: None,
                        parts: Vec::new(),
                        parts_budget_secs: None,
                    }),
                    Vec::new(),
                )
            }
            StepKind::Review => {
                self.approved.extend(snapshot.fix().filter(|_| behaviour.approves).cloned());
                let verdict = if behaviour.approves { ReviewVerdict::Approve } else { ReviewVerdict::RequestChanges };
                StepEvent::Reviewed { report, assessment: Assessment { verdict, summary, comments: Vec::new() } }
            }
            StepKind::Plan => {
                self.store.send(id, StepEvent::FeatureBranchChosen(format!("feature-{id}").into()));
                let kind = if behaviour.planned == 0 { PlanKind::WontFix } else { PlanKind::Feature };
                StepEvent::Planned { report, plan: Plan { kind, summary, subtasks: subtasks(behaviour.planned) } }
            }
            StepKind::Split => return self.split(snapshot),
            StepKind::Gather => {
                self.open_worktree(snapshot);
                if snapshot.subtasks.iter().any(|(subtask, _)| subtask.outcome == Some(Outcome::Merged)) {
                    self.commit(id);
                }
                StepEvent::Gathered { head: None, tests: Vec::new() }
            }
            StepKind::Integrate => {
                let integration = Integration { summary, subtasks: subtasks(behaviour.corrections) };
                match plan::adds_corrections(snapshot.attempt.policy.as_architect().unwrap(), &integration) {
                    true => StepEvent::CorrectionsPlanned(integration),
                    false => StepEvent::Integrated { own_words: report.clone(), report, integration },
                }
            }
            StepKind::Label => StepEvent::Labelled,
            StepKind::Publish => return self.publish(snapshot, behaviour),
            StepKind::Import => {
                // Its author may have closed the pull request since the step began.
                let Some(pull) = &snapshot.attempt.delivery.pull_request else { return };
                self.open_worktree(snapshot);
                self.commit(id);
                StepEvent::Imported { commit: pull.head.clone(), tests: Vec::new() }
            }
            StepKind::Sync => {
                self.sync(snapshot, behaviour);
                StepEvent::PullRequestOutdated
            }
            StepKind::Land => return self.land(snapshot, behaviour),
            StepKind::Challenge => {
                let tests = Some(test_set("challenge"));
                StepEvent::Challenged(Challenge { summary, tests })
            }
            StepKind::CrossCheck => return self.cross_check(snapshot, behaviour),
            StepKind::TestParts => StepEvent::PartsTested { parts: Vec::new(), budget_secs: 1 },
            StepKind::Reproduce
            | StepKind::Retest
            | StepKind::Bisect
            | StepKind::TestBranches
            | StepKind::PrepareTrial
            | StepKind::Grade => return self.investigate(snapshot, kind, behaviour),
            StepKind::Explain => unreachable!("the queue never runs it"),
        };
        self.store.send(id, event);
    }

    fn cross_check(&mut self, snapshot: &AttemptSnapshot, behaviour: Behaviour) {
        for TestRun { tests, fix, .. } in workflow::missing_test_runs(snapshot) {
            let passes = (behaviour.passes_others)(&fix);
            let failures =
                Vec::from_iter((!passes).then(|| NamedTest { id: tests.commit.to_string(), message: String::new() }));
            let tally = TestTally { passed: passes.into(), failed: (!passes).into(), not_run: 0 };
            let request = (!passes && tests.commit == "challenge" && snapshot.fix() == Some(&fix)).then(String::new);
            let result = TestSetResult { tests_of: tests.commit, tested: fix, tally, failures };
            self.store.send(&snapshot.attempt.id, StepEvent::CrossChecked { result, request });
        }
    }

    fn split(&mut self, snapshot: &AttemptSnapshot) {
        let (id, architect) = (&snapshot.attempt.id, snapshot.attempt.policy.as_architect().unwrap());
        let ids: Vec<_> = architect.to_create.iter().map(|_| TicketId::random()).collect();
        for (ticket, planned) in ids.iter().zip(&architect.to_create) {
            let depends_on = planned.depends_on.iter().map(|index| ids[*index as usize].clone()).collect();
            self.store.add_ticket(
                workflow::subtask_attempt(snapshot, architect, ticket.clone(), depends_on),
                Some(id.clone()),
            );
        }
        self.store.send(id, StepEvent::SubtasksCreated);
        self.store.send(id, StepEvent::SplitFinished);
    }

    fn publish(&mut self, snapshot: &AttemptSnapshot, behaviour: Behaviour) {
        let (id, pull) = (&snapshot.attempt.id, &snapshot.attempt.delivery.pull_request);
        assert!(snapshot.is_chosen(), "an attempt that is not chosen publishes");
        if let Some(evidence) = snapshot.evidence().filter(|_| pull.as_ref().is_none_or(|pull| !pull.foreign)) {
            assert!(self.levels.contains_key(&evidence.commit), "an unchecked fix is pushed");
            let (fix, commit) = (evidence.commit.clone(), CommitId::from(format!("pushed-{}", evidence.commit)));
            self.store.send(
                id,
                StepEvent::HeadPrepared(Head {
                    branch: "b".into(),
                    commit: commit.clone(),
                    fix,
                    fork: CommitId::default(),
                }),
            );
            self.store.send(id, StepEvent::Pushed { commit, opened: Some(pull_ref()) });
        }
        let now = self.store.snapshot(id);
        for review in workflow::unposted_reviews(&now.attempt.delivery, &now.reviews) {
            self.store.send(id, StepEvent::ReviewPosted(review.id.clone()));
        }
        self.poll(id, PullStatus::Open, Vec::new(), behaviour);
    }

    fn land(&mut self, snapshot: &AttemptSnapshot, behaviour: Behaviour) {
        let (id, branch) = (&snapshot.attempt.id, snapshot.target_branch());
        if !snapshot.attempt.delivery.landing.is_merged() {
            if workflow::decide(snapshot) != Decision::Run(StepKind::Land) {
                return;
            }
            let (worktree, fix) = snapshot.with_fix().unwrap();
            if worktree.fork_commit != self.tip(branch) {
                return self.sync(snapshot, behaviour);
            }
            assert!(
                self.levels.get(fix).is_some_and(|level| *level != EvidenceLevel::ChecksFail),
                "it lands unchecked"
            );
            assert!(self.approved.contains(fix), "it lands unapproved");
            self.tips.insert(branch.to_owned(), fix.to_owned());
            self.store.send(id, StepEvent::Merged);
        }
        self.store.send(id, StepEvent::Landed);
    }

    fn sync(&mut self, snapshot: &AttemptSnapshot, behaviour: Behaviour) {
        let (id, former_fix) = (&snapshot.attempt.id, snapshot.fix().unwrap().to_owned());
        let is_foreign = snapshot.attempt.delivery.pull_request.as_ref().is_some_and(|pull| pull.foreign);
        let conflicts = (behaviour.conflicts && !is_foreign).then(|| vec!["app.txt".to_owned()]);
        self.worktree(id).fork_commit = self.tip(snapshot.target_branch());
        let fix = self.commit(id);
        if conflicts.is_none() && self.approved.contains(&former_fix) {
            self.approved.insert(fix);
        }
        self.store.send(id, StepEvent::Synced { former_fix, conflicts });
    }

    /// Polls the attempt's pull request. False if it has none.
    pub fn poll(&mut self, id: &AttemptId, state: PullStatus, feedback: Vec<Feedback>, behaviour: Behaviour) -> bool {
        let Some(pull) = &self.store.attempt(id).delivery.pull_request else { return false };
        let ci = if behaviour.ci_passes { Ci::Passed } else { Ci::Failed { summary: String::new() } };
        let (head, approvers, blockers) = (pull.head.clone(), Vec::new(), Vec::new());
        let state = PullState { state, head, conflicts: false, ci, feedback, approvers, blockers };
        self.store.send(id, PullRequestEvent::Polled { number: 1, state });
        true
    }

    fn tip(&self, branch: &BranchName) -> CommitId {
        self.tips.get(branch).cloned().unwrap_or_default()
    }

    fn open_worktree(&mut self, snapshot: &AttemptSnapshot) {
        if snapshot.worktree.is_none() {
            let id = self.new_worktree(self.tip(snapshot.target_branch()));
            self.store.send(&snapshot.attempt.id, StepEvent::WorktreeCreated { id, base_note: None });
        }
    }

    pub fn new_worktree(&mut self, fork_commit: CommitId) -> WorktreeId {
        let id = WorktreeId::random();
        self.store.worktrees.push(Worktree {
            id: id.clone(),
            project_id: None,
            ticket_id: None,
            path: "/worktree".into(),
            git_dir: None,
            branch_name: BranchName::default(),
            status: WorktreeStatus::Active,
            fork_commit,
            fix_commit: None,
            kept_ref: None,
            created_at: self.store.now,
            merged_at: None,
            merged_into: None,
        });
        id
    }

    fn worktree(&mut self, id: &AttemptId) -> &mut Worktree {
        let id = self.store.attempt(id).worktree_id.clone().unwrap();
        self.store.worktrees.iter_mut().find(|worktree| worktree.id == id).unwrap()
    }

    /// Gives the attempt a new fix.
    pub fn commit(&mut self, id: &AttemptId) -> CommitId {
        self.commits += 1;
        let commit = CommitId::from(format!("commit-{}", self.commits));
        self.worktree(id).fix_commit = Some(commit.clone());
        commit
    }

    /// Ports the fix of `source` to a branch that it conflicts with.
    pub fn port(&mut self, source: &AttemptId, branch: &str, by_agent: bool) -> crate::Result<()> {
        let of_worktree = self.store.attempt(source).worktree_id.clone().unwrap();
        let conflict = Conflict { of_worktree, branch: branch.into(), files: vec!["app.txt".into()], by_agent };
        let worktree_id = self.new_worktree(CommitId::default());
        self.store.command(0, workflow::Command::Port { of_attempt: source.clone(), conflict, worktree_id })
    }
}

pub fn pull_ref() -> PullRef {
    PullRef { number: 1, url: String::new(), head_branch: BranchName::default() }
}

pub fn test_set(commit: &str) -> TestSet {
    TestSet {
        base: CommitId::default(),
        commit: commit.into(),
        files: Vec::new(),
        tests: vec![TestRef::of_id(commit)],
        is_coarse: false,
    }
}

pub fn open_pull_request() -> workflow::Command {
    workflow::Command::Handle(Handling::Fix { branch: BranchChoice::Default, pull_request: true, candidates: None })
}
