//! Random events, in random order, on one ticket and its subtasks. The simulated engine checks that nothing lands
//! unchecked and that every loop ends. This checks that no ticket is stranded, and that the attempts stay consistent.

use super::steps::{Behaviour, Engine, GOOD, open_pull_request, pull_ref, test_set};
use super::store::Store;
use crate::error::ErrorCode;
use crate::model::*;
use crate::workflow::{
    self, AttemptEvent, AttemptSnapshot, Command, FixEvent, PullRequestEvent, TrackerEvent, actions,
};
use fastrand::Rng;

/// `ORCHAI_TEST_HISTORIES` sets another number of seeds.
#[test]
fn no_history_strands_a_ticket_lands_unchecked_work_or_loops() {
    let histories = std::env::var("ORCHAI_TEST_HISTORIES").map_or(300, |count| count.parse().unwrap());
    for seed in 0..histories {
        assert!(std::panic::catch_unwind(|| play(seed)).is_ok(), "seed {seed}");
    }
}

fn play(seed: u64) {
    let rng = &mut Rng::with_seed(seed);
    let mut engine = Engine::new(Store::with_ticket(rng.u8(..8) > 0));
    engine.store.on_github = rng.bool();
    engine.store.cost_cap_usd = (rng.u8(..4) == 0).then_some(4.0);
    engine.store.project.settings.reviewer = rng.bool().then(|| engine.store.project.settings.agent.clone());
    let settings = &mut engine.store.project.settings;
    settings.commands.check = Some(ShellCommand::new("check"));
    settings.fallback_agent = rng.bool().then(|| crate::model::AgentSpec::named("second"));
    settings.challenger = (rng.u8(..3) == 0).then(|| settings.agent.clone());
    settings.candidates = CandidateSettings { count: rng.u32(1..=3), thrifty: rng.bool(), agents: Vec::new() };
    match rng.u8(..5) {
        0 | 1 => engine.store.command(0, to_architect(rng)).unwrap(),
        2 => engine.store.command(0, Command::Sweep(None)).unwrap(),
        _ => {}
    }
    for _ in 0..120 {
        let behaviour = behaviour(rng);
        let busy = engine.store.attempts.iter().filter(|attempt| attempt.state.is_open()).map(|it| it.id.clone());
        match (rng.u8(..10), rng.choice(busy.collect::<Vec<_>>())) {
            (0..8, Some(id)) => _ = engine.advance(&id, behaviour),
            (0..5 | 8, _) => user_acts(&mut engine, rng),
            _ => news_arrives(&mut engine, rng, behaviour),
        }
        assert_consistent(&engine.store);
    }
    // Left alone, the engine eventually stops, however badly the agents and the checks behave.
    engine.run(Behaviour { agent_fault: None, ..behaviour(rng) });
    assert_consistent(&engine.store);
    assert_the_user_can_finish(&mut engine, rng);
}

fn behaviour(rng: &mut Rng) -> Behaviour {
    use AnalystVerdict::{Fix, NeedInfo, NoChange, TooBig};
    let mut mostly = || rng.u8(..5) > 0;
    let (changes_files, passes, approves, ci_passes, is_usual) = (mostly(), mostly(), mostly(), mostly(), mostly());
    let fault = rng.choice([ErrorCode::AgentFailed, ErrorCode::UsageLimit, ErrorCode::DiskFull, ErrorCode::CostCap]);
    Behaviour {
        verdict: if is_usual {
            Some(Fix)
        } else {
            rng.choice([None, Some(NoChange), Some(NeedInfo), Some(TooBig)]).unwrap()
        },
        changes_files,
        is_blocked: rng.bool(),
        level: if passes { EvidenceLevel::Proven } else { EvidenceLevel::ChecksFail },
        approves,
        planned: if is_usual { 2 } else { rng.usize(..2) },
        chained: rng.bool(),
        corrections: usize::from(!is_usual),
        conflicts: rng.bool(),
        ci_passes,
        agent_fault: fault.filter(|_| rng.u8(..15) == 0),
        crashes: rng.u8(..12) == 0,
        passes_others: if rng.bool() { |_| true } else { |fix| fix.ends_with(['0', '2', '4']) },
    }
}

fn to_architect(rng: &mut Rng) -> Command {
    let options = ArchitectOptions {
        depth: if rng.u8(..5) == 0 { 2 } else { 1 },
        orchestrate: rng.u8(..4) > 0,
        review_plan: rng.u8(..4) == 0,
        minimum_approvals: if rng.u8(..5) == 0 { 2 } else { 1 },
        ..ArchitectOptions::default()
    };
    Command::Handle(Handling::Architect { options })
}

fn user_acts(engine: &mut Engine, rng: &mut Rng) {
    let id = rng.choice(&engine.store.attempts).unwrap().id.clone();
    let snapshot = engine.store.snapshot(&id);
    let offered =
        if snapshot.is_chosen() { actions::of_ticket(&snapshot).offered } else { actions::of_attempt(&snapshot) };
    if let Some(action) = rng.choice(offered) {
        take(engine, &snapshot, action, rng);
    }
}

/// Takes an action that is offered, which must never be refused.
fn take(engine: &mut Engine, snapshot: &AttemptSnapshot, action: Action, rng: &mut Rng) {
    let id = &snapshot.attempt.id;
    let command = match action {
        Action::ReadDiff
        | Action::ReadLogs
        | Action::RestoreWorktree
        | Action::AskAboutFix
        | Action::AskReporter
        | Action::Snooze
        | Action::Dismiss => return,
        Action::RemoveWorktree => return engine.store.send(id, FixEvent::WorktreeRemoved { is_applied: false }),
        Action::Apply if rng.bool() => return engine.port(id, "stable", rng.bool()).unwrap(),
        Action::Apply => return engine.store.send(id, FixEvent::Applied),
        Action::Discard => return engine.store.send(id, FixEvent::Discarded { is_applied: false }),
        Action::SendFeedback => {
            Command::Feedback { body: "Please.".into(), comments: Vec::new(), commit: snapshot.fix().cloned() }
        }
        Action::Overrule => Command::Overrule,
        Action::Retry => Command::Retry,
        Action::Start => Command::Start,
        Action::Restart => Command::Restart(AgentConfig::default()),
        Action::AddAttempt => Command::AddAttempt(AgentConfig::default()),
        Action::Choose => Command::Choose,
        Action::Cancel => Command::Cancel,
        Action::MoveToFront => Command::MoveToFront,
        Action::HandToArchitect => to_architect(rng),
        Action::ApprovePlan => {
            Command::ApprovePlan(snapshot.attempt.policy.as_architect().unwrap().plan.clone().unwrap().subtasks)
        }
        Action::PlanAgain => Command::PlanAgain { advice: String::new() },
        Action::ApproveSubtask => Command::ApproveSubtask,
        Action::SkipSubtask => Command::SkipSubtask,
        Action::OpenPullRequest => open_pull_request(),
        Action::IncludeEdits => {
            engine.commit(id);
            Command::IncludeEdits
        }
        Action::Recheck => Command::Recheck,
        Action::TakeOver => Command::TakeOver,
        Action::Sweep => Command::Sweep(None),
        Action::QueueFix => Command::Handle(Handling::default()),
        Action::FindCulprit => Command::Bisect(test_set("own"), BisectTask::FindCulprit { good: None, result: None }),
        Action::TestBranches => {
            let waiting = vec![("stable".into(), CommitId::default())];
            Command::Bisect(test_set("own"), BisectTask::TestBranches { waiting, tested: Vec::new() })
        }
    };
    engine.store.send(id, AttemptEvent::Command(Actor::Person, command));
}

fn news_arrives(engine: &mut Engine, rng: &mut Rng, behaviour: Behaviour) {
    let (root, any) =
        (engine.store.tickets[0].chosen.clone(), rng.choice(&engine.store.tickets).unwrap().chosen.clone());
    let comment = Feedback {
        id: rng.u32(..).to_string(),
        author: "someone".into(),
        trust: rng.choice([Trust::Writer, Trust::TrustedReporter, Trust::UntrustedReporter]).unwrap(),
        verdict: None,
        from_orchai: false,
        commit: None,
        body: "Please.".into(),
        comments: Vec::new(),
        at: engine.store.now,
    };
    let is_polled = workflow::next_poll(&engine.store.snapshot(&any)).is_some();
    match rng.u8(..12) {
        0 => engine
            .store
            .send(&root, TrackerEvent::Read { drop_reason: Some(DropReason::Closed), is_before_step: rng.bool() }),
        1..4 => engine.store.send(&root, TrackerEvent::Read { drop_reason: None, is_before_step: false }),
        4 => engine.store.send(&root, TrackerEvent::ReporterAnswered),
        _ if !is_polled || !engine.store.on_github => {}
        5 => _ = engine.poll(&any, PullStatus::Closed, Vec::new(), behaviour),
        6 => _ = engine.poll(&any, PullStatus::Merged, Vec::new(), behaviour),
        7 | 8 => engine.store.send(&any, PullRequestEvent::Found { pull: pull_ref(), head: "theirs".into() }),
        _ => _ = engine.poll(&any, PullStatus::Open, vec![comment], behaviour),
    }
}

fn assert_consistent(store: &Store) {
    let mut turns = Vec::new();
    for row in &store.tickets {
        let attempts = || store.attempts.iter().filter(|attempt| attempt.ticket_id == row.id);
        for attempt in attempts() {
            let is_chosen = attempt.id == row.chosen;
            assert!(
                attempt.replaced_by.is_none() || !(is_chosen || attempt.state.is_open()),
                "a replaced attempt goes on"
            );
            assert!(
                is_chosen || attempt.delivery == attempt.delivery.to_user(),
                "an attempt that is not chosen delivers"
            );
            if attempt.state.is_open() && attempt.delivery.landing == Landing::HasTurn {
                assert!(!turns.contains(&&row.parent_attempt), "two subtasks land at once");
                turns.push(&row.parent_attempt);
            }
        }
        if let Some(cap) = store.cost_cap_usd {
            let spent: f64 =
                store.steps.iter().filter(|it| it.ticket_id == row.id).filter_map(|it| it.usage.cost_usd).sum();
            let at_renewal = attempts().filter_map(|attempt| attempt.facts.spent_at_renewal_usd).fold(0.0, f64::max);
            assert!(spent - at_renewal <= cap + 1e-9, "the attempts spend more than the cap");
        }
    }
}

/// A user who only does what is suggested, with agents that behave, brings the ticket to an end.
fn assert_the_user_can_finish(engine: &mut Engine, rng: &mut Rng) {
    for _ in 0..200 {
        engine.run(GOOD);
        if engine.store.state(0).outcome().is_some() {
            return;
        }
        let snapshots: Vec<_> = (0..engine.store.tickets.len()).map(|ticket| engine.store.chosen(ticket)).collect();
        let is_wanted = |it: &&AttemptSnapshot| it.parent.as_ref().is_none_or(|parent| !parent.abandoned);
        let stopped =
            snapshots.iter().filter(is_wanted).rev().find_map(|snapshot| Some((snapshot, next_action(snapshot)?)));
        let Some((snapshot, action)) = stopped else {
            let states: Vec<_> = snapshots.iter().map(|it| (&it.attempt.state, workflow::waits_for(it))).collect();
            panic!("stranded: {states:?}");
        };
        take(engine, snapshot, action, rng);
    }
    let states: Vec<_> = (0..engine.store.tickets.len()).map(|ticket| engine.store.state(ticket)).collect();
    panic!("the suggested actions lead to no end: {states:?}");
}

/// The first suggested action that changes something. A subtask that waits for other people is started here, or
/// skipped.
fn next_action(snapshot: &AttemptSnapshot) -> Option<Action> {
    let Actions { offered, suggested } = actions::of_ticket(snapshot);
    if matches!(workflow::waits_for(snapshot), Some(Wait::Worker | Wait::Author | Wait::Approvals)) {
        return [Action::Start, Action::SkipSubtask].into_iter().find(|action| offered.contains(action));
    }
    // Retrying a subtask whose own subtasks were all skipped would skip them again.
    if snapshot.attempt.state == AttemptState::Done(Outcome::NoChange) {
        return suggested.into_iter().find(|action| *action == Action::SkipSubtask);
    }
    suggested.into_iter().find(|action| !matches!(action, Action::ReadDiff | Action::ReadLogs))
}
