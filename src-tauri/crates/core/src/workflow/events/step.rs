//! What a step has found or done.
//!
//! These are recorded whatever the attempt's state. Work that was paid for is kept even if the user cancelled
//! meanwhile.

use super::RelativeEvent;
use super::candidates;
use crate::message::Message;
use crate::model::{
    Analysis, AnalystVerdict, ArchitectStage, Assessment, BranchName, CommitId, Conflict, Conversation, Development,
    Evidence, FixStage, Head, Integration, Landing, Plan, PlanKind, PullRef, PullRequest, Reports, Review,
    ReviewAuthor, ReviewId, ReviewVerdict, WorktreeId, one_line,
};
use crate::model::{Challenge, FixPart, TestRef, TestSetResult};
use crate::workflow::{Effect, Notice, Transition, ports};

/// How many refused hosts an attempt remembers.
const MOST_REFUSED_HOSTS: usize = 20;

#[derive(Debug, Clone)]
pub enum StepEvent {
    /// An agent has acted on these requests for changes.
    RequestsHandled(Vec<ReviewId>),
    /// The project's limited network refused these hosts.
    HostsRefused(Vec<String>),

    /// `analysis` is None if the analyst gave no valid verdict.
    Analyzed {
        report: String,
        analysis: Option<Analysis>,
    },
    WorktreeCreated {
        id: WorktreeId,
        base_note: Option<Message>,
    },
    SetUp,
    /// `denied` is the last tool or host that was denied to the developer.
    Developed {
        report: String,
        development: Development,
        denied: Option<String>,
        conversation: Option<Conversation>,
    },
    /// The conflicting files are in the worktree, with their markers.
    ConflictPrepared,
    /// The resolver has ended, with this report.
    ConflictResolved(String),
    /// The fix that the attempt ports is in its worktree, with no conflict.
    Backported,
    /// The worktree starts with these test files, from the ticket's sweep.
    TestsGiven(Vec<String>),
    Checked(Box<Evidence>, Vec<TestRef>),
    Challenged(Challenge),
    /// `request` tells the developer of the challenger's failing tests, if the result has some.
    CrossChecked {
        result: TestSetResult,
        request: Option<String>,
    },
    PartsTested {
        parts: Vec<FixPart>,
        budget_secs: u32,
    },
    Reviewed {
        report: String,
        assessment: Assessment,
    },

    FeatureBranchChosen(BranchName),
    Planned {
        report: String,
        plan: Plan,
    },
    /// A plan is not valid, and goes back to its agent with this complaint.
    PlanSentBack(String),
    /// The planned subtasks now exist as tickets. They may have no sub-issues yet.
    SubtasksCreated,
    SplitFinished,
    /// The feature branch is now the attempt's fix. `head` is set if that branch is on the forge.
    Gathered {
        head: Option<Head>,
        tests: Vec<String>,
    },
    CorrectionsPlanned(Integration),
    /// The integrator is satisfied, or has no round left for the subtasks that it still asks for.
    Integrated {
        report: String,
        /// The integrator's part of the report.
        own_words: String,
        integration: Integration,
    },

    Labelled,
    /// This commit is about to be pushed.
    HeadPrepared(Head),
    /// `opened` is the pull request, if this push opened it.
    Pushed {
        commit: CommitId,
        opened: Option<PullRef>,
    },
    ReviewPosted(ReviewId),
    /// The pull request may have changed since it was last polled.
    PullRequestOutdated,
    /// What someone else pushed as `commit` is now the attempt's fix.
    Imported {
        commit: CommitId,
        tests: Vec<String>,
    },
    /// The fix `former_fix` was moved onto the tip of its target branch, with conflicts in these files if there are
    /// any.
    Synced {
        former_fix: CommitId,
        conflicts: Option<Vec<String>>,
    },
    /// The author of someone else's pull request was asked, in these words, to resolve a conflict.
    AuthorAsked(String),
    Merged,
    /// The merged subtask's issue is closed, if it has one.
    Landed,
}

pub(super) fn apply(t: &mut Transition, event: StepEvent) {
    match event {
        StepEvent::RequestsHandled(ids) => t.effects.extend(ids.into_iter().map(Effect::MarkHandled)),
        StepEvent::HostsRefused(hosts) => {
            let known = &mut t.attempt.facts.refused_hosts;
            for host in hosts {
                known.retain(|other| *other != host);
                known.push(host);
            }
            known.drain(..known.len().saturating_sub(MOST_REFUSED_HOSTS));
        }
        StepEvent::Analyzed { report, analysis } => record_analysis(t, report, analysis),
        StepEvent::WorktreeCreated { id, base_note } => {
            t.attempt.worktree_id = Some(id);
            t.attempt.facts.base_note = base_note;
        }
        StepEvent::SetUp => t.attempt.facts.is_set_up = true,
        StepEvent::Developed { report, development, denied, conversation } => {
            t.attempt.reports.developer_report = Some(report);
            t.attempt.facts.conversation = conversation;
            record_development(t, development, denied);
        }
        StepEvent::ConflictPrepared => t.attempt.policy.set_fix_stage(FixStage::ResolveConflict),
        StepEvent::ConflictResolved(report) => {
            t.attempt.facts.resolver_report = Some(report);
            t.attempt.policy.set_fix_stage(FixStage::Developed);
        }
        StepEvent::Backported => t.attempt.policy.set_fix_stage(FixStage::Developed),
        StepEvent::TestsGiven(files) => t.attempt.facts.tests = files,
        StepEvent::Checked(evidence, proving_tests) => {
            (t.attempt.evidence, t.attempt.facts.proving_tests) = (Some(*evidence), proving_tests);
            candidates::show_challenge(t);
        }
        StepEvent::Challenged(challenge) => t.attempt.facts.challenge = Some(challenge),
        StepEvent::CrossChecked { result, request } => {
            t.attempt.facts.test_results.push(result);
            candidates::show_challenge(t);
            request.into_iter().for_each(|body| candidates::send_back_once(t, body));
        }
        StepEvent::PartsTested { parts, budget_secs } => {
            if let Some(evidence) = &mut t.attempt.evidence {
                (evidence.parts, evidence.parts_budget_secs) = (parts, Some(budget_secs));
            }
        }
        StepEvent::Reviewed { report, assessment } => record_review(t, report, assessment),

        StepEvent::FeatureBranchChosen(branch) => t.change_architect(|state| state.feature_branch = Some(branch)),
        StepEvent::Planned { report, plan } => record_plan(t, report, plan),
        StepEvent::PlanSentBack(body) | StepEvent::AuthorAsked(body) => {
            t.add_review(t.request(ReviewAuthor::Checks, None, body))
        }
        StepEvent::SubtasksCreated => t.change_architect(|state| state.to_create.clear()),
        StepEvent::SplitFinished => t.change_architect(|state| state.stage = ArchitectStage::Run),
        StepEvent::Gathered { head, tests } => {
            let fix = t.before.fix().cloned();
            t.attempt.delivery.heads.extend(head);
            t.attempt.facts.is_set_up = false;
            t.attempt.facts.tests = tests;
            t.change_architect(|state| {
                state.stage = ArchitectStage::Integrate;
                state.fix = FixStage::Developed;
                state.gathered = fix;
            });
        }
        StepEvent::CorrectionsPlanned(integration) => {
            t.attempt.summary = Some(integration.summary);
            t.change_architect(|state| {
                state.stage = ArchitectStage::Split;
                state.to_create = integration.subtasks;
                state.corrections += 1;
            });
        }
        StepEvent::Integrated { report, own_words, integration } => {
            t.attempt.summary = Some(integration.summary);
            t.attempt.reports.developer_report = Some(report);
            t.change_architect(|state| {
                state.stage = ArchitectStage::Finished;
                state.integrator_report = Some(own_words);
                state.unmet_requests = integration.subtasks.iter().map(|subtask| one_line(&subtask.title)).collect();
            });
        }

        StepEvent::Labelled => {
            t.attempt.delivery.has_label = true;
            t.effects.extend(t.attempt.delivery.awaits_start.then_some(Effect::PollPullRequest));
        }
        StepEvent::HeadPrepared(head) => t.attempt.delivery.heads.push(head),
        StepEvent::Pushed { commit, opened } => {
            let pull = &mut t.attempt.delivery.pull_request;
            let moved = pull.take().map(|pull| PullRequest { head: commit.clone(), last_poll: None, ..pull });
            *pull = moved.or(opened.map(|opened| PullRequest::ours(opened, commit)));
        }
        StepEvent::ReviewPosted(id) => {
            t.attempt.delivery.pull_request.iter_mut().for_each(|pull| pull.posted.push(id.clone()))
        }
        StepEvent::PullRequestOutdated => {
            t.attempt.delivery.pull_request.iter_mut().for_each(|pull| pull.last_poll = None)
        }
        StepEvent::Imported { commit, tests } => record_import(t, commit, tests),
        StepEvent::Synced { former_fix, conflicts } => record_sync(t, former_fix, conflicts),
        StepEvent::Merged => t.attempt.delivery.landing = Landing::Merged,
        StepEvent::Landed => t.attempt.delivery.landing = Landing::Complete,
    }
}

fn record_analysis(t: &mut Transition, report: String, analysis: Option<Analysis>) {
    let (verdict, summary) = analysis.map(|analysis| (analysis.verdict, analysis.summary)).unzip();
    t.attempt.reports = Reports { analyst_report: Some(report), developer_report: None };
    t.attempt.summary = summary.clone();
    t.attempt.facts.analysis = summary;
    t.attempt.facts.verdict = verdict;
    t.attempt.policy.set_fix_stage(match verdict {
        Some(AnalystVerdict::Fix) => FixStage::Develop,
        Some(AnalystVerdict::NoChange) => FixStage::NoChange,
        Some(AnalystVerdict::NeedInfo) => FixStage::NeedsInfo,
        Some(AnalystVerdict::TooBig) => FixStage::TooBig,
        None => FixStage::NoVerdict,
    });
    if verdict == Some(AnalystVerdict::Fix) && t.before.is_chosen() && !t.attempt.policy.investigates() {
        t.notify(Notice::AnalysisDone);
    }
}

fn record_development(
    t: &mut Transition,
    Development { summary, tests, blocked, replies }: Development,
    denied: Option<String>,
) {
    t.effects.extend(replies.into_iter().filter(|it| t.before.has_comment(it.comment)).map(Effect::Reply));
    let has_fix = t.before.fix().is_some();
    let is_blocked = !has_fix && (blocked || denied.is_some());
    t.attempt.policy.set_fix_stage(if is_blocked { FixStage::Blocked } else { FixStage::Developed });
    let summary = match denied {
        _ if has_fix => summary,
        None => format!("The developer changed no file. {summary}"),
        Some(denied) => format!("The developer changed no file. {summary}\n\nDenied: {denied:.300}"),
    };
    if !summary.trim().is_empty() {
        t.attempt.summary = Some(summary.trim().to_owned());
    }
    // A later round may name only the tests that it touched.
    let new_tests: Vec<_> = tests.into_iter().filter(|test| !t.attempt.facts.tests.contains(test)).collect();
    if !new_tests.is_empty() {
        t.attempt.evidence = None;
    }
    t.attempt.facts.tests.extend(new_tests);
    retire_ports(t);
}

/// Marks the ports of a candidate whose fix has changed as replaced. They contain the old fix.
pub(super) fn retire_ports(t: &mut Transition) {
    for port in ports::ports_of(t.before, &t.before.attempt) {
        t.send(&port.id, RelativeEvent::Replaced { by: t.before.attempt.id.clone() });
    }
}

fn record_review(t: &mut Transition, report: String, Assessment { verdict, summary, comments }: Assessment) {
    let is_approval = verdict == ReviewVerdict::Approve;
    let body = if report.trim().is_empty() {
        summary
    } else if is_approval || report.contains(summary.trim()) {
        report
    } else {
        // The request itself may be in either, and the developer reads only the body.
        format!("{}\n\n{report}", summary.trim())
    };
    t.add_review(Review {
        verdict,
        comments,
        handled: is_approval,
        ..t.request(ReviewAuthor::Agent, t.before.fix(), body)
    });
}

fn record_plan(t: &mut Transition, report: String, plan: Plan) {
    t.attempt.reports = Reports { analyst_report: Some(report), developer_report: None };
    t.attempt.summary = Some(plan.summary.clone());
    t.attempt.facts.analysis = Some(plan.summary.clone());
    let has_subtasks = !t.before.subtasks.is_empty();
    t.change_architect(|state| {
        state.stage = match plan.kind {
            PlanKind::WontFix => ArchitectStage::WontFix,
            PlanKind::Feature | PlanKind::Bug | PlanKind::Task if state.options.review_plan => ArchitectStage::Approve,
            PlanKind::Feature | PlanKind::Bug | PlanKind::Task => stage_after_plan(plan.subtasks.len(), has_subtasks),
        };
        state.to_create = if state.stage == ArchitectStage::Split { plan.subtasks.clone() } else { Vec::new() };
        state.plan = Some(plan);
    });
}

/// The stage that executes a plan. With fewer than two subtasks the ticket is fixed whole, unless it is split already.
pub(super) fn stage_after_plan(planned: usize, has_subtasks: bool) -> ArchitectStage {
    if planned > 1 || has_subtasks { ArchitectStage::Split } else { ArchitectStage::Finished }
}

fn record_import(t: &mut Transition, commit: CommitId, tests: Vec<String>) {
    let Some(worktree) = &t.before.worktree else { return };
    let (delivery, fork) = (&mut t.attempt.delivery, &worktree.fork_commit);
    delivery.heads.push(Head {
        branch: delivery.heads.last().map(|head| head.branch.clone()).unwrap_or_default(),
        commit: commit.clone(),
        fix: worktree.fix_commit.as_ref().unwrap_or(fork).clone(),
        fork: fork.clone(),
    });
    if let Some(pull) = delivery.pull_request.as_mut().filter(|pull| pull.head != commit) {
        pull.head = commit;
        pull.last_poll = None;
    }
    // The author's push answers whatever they were asked.
    if delivery.pull_request.as_ref().is_some_and(|pull| pull.foreign) {
        t.mark_all_requests_handled();
    }
    t.attempt.policy.set_fix_stage(FixStage::EditedByHand);
    t.attempt.facts.is_set_up = false;
    t.attempt.facts.conflict = None;
    t.attempt.facts.tests.extend(tests);
}

fn record_sync(t: &mut Transition, former_fix: CommitId, conflicts: Option<Vec<String>>) {
    let Some(worktree) = &t.before.worktree else { return };
    let (fork, facts) = (&worktree.fork_commit, &mut t.attempt.facts);
    let fix = worktree.fix_commit.as_ref().unwrap_or(fork);
    if let Some(pull) = t.attempt.delivery.pull_request.as_ref().filter(|pull| pull.foreign) {
        // Merging that head now gives these files, so there is nothing to push.
        let head =
            Head { branch: BranchName::default(), commit: pull.head.clone(), fix: fix.clone(), fork: fork.clone() };
        t.attempt.delivery.heads.push(head);
    }
    facts.is_set_up = false;
    if conflicts.is_some() || !facts.synced_commits.contains(&former_fix) {
        facts.synced_commits = vec![former_fix];
    }
    let Some(files) = conflicts else { return facts.synced_commits.push(fix.clone()) };
    let branch = t.before.target_branch().to_owned();
    facts.conflict = Some(Conflict { of_worktree: worktree.id.clone(), branch, files, by_agent: true });
    t.attempt.policy.set_fix_stage(FixStage::ResolveConflict);
}
