//! Each policy as a table: how the agents and checks behave, the steps that follow, and where the attempt ends.

use super::steps::{Behaviour, Engine, GOOD, open_pull_request};
use super::store::Store;
use crate::error::{Error, ErrorCode};
use crate::message::Message;
use crate::model::AttemptState::{Done, NeedsInput};
use crate::model::StepKind::*;
use crate::model::*;
use crate::workflow::{self, AttemptEvent, Budget, Command, FixEvent, Next, Notice, TrackerEvent, actions};
use chrono::TimeDelta;

const FAILING: Behaviour = Behaviour { level: EvidenceLevel::ChecksFail, ..GOOD };

fn engine() -> Engine {
    Engine::new(Store::with_ticket(true))
}

fn architect(options: ArchitectOptions) -> Engine {
    let mut engine = engine();
    engine.store.command(0, Command::Handle(Handling::Architect { options })).unwrap();
    engine
}

fn orchestrated() -> ArchitectOptions {
    ArchitectOptions { orchestrate: true, ..ArchitectOptions::default() }
}

fn steps_of(engine: &Engine, ticket: usize) -> Vec<StepKind> {
    engine.store.chosen(ticket).steps.iter().map(|step| step.kind).collect()
}

fn error_code(state: &AttemptState) -> Option<ErrorCode> {
    state.error().map(|error| error.code)
}

fn feedback() -> Command {
    Command::Feedback { body: "Please.".into(), comments: Vec::new(), commit: None }
}

#[test]
fn the_fix_policy() {
    let verdict = |verdict| Behaviour { verdict, ..GOOD };
    let no_edit = Behaviour { changes_files: false, ..GOOD };
    let table: [(Behaviour, &[StepKind], AttemptState); 8] = [
        (GOOD, &[Analyze, SetUp, Develop, Check], Done(Outcome::FixReady)),
        (verdict(Some(AnalystVerdict::NoChange)), &[Analyze], Done(Outcome::NoChange)),
        (verdict(Some(AnalystVerdict::NeedInfo)), &[Analyze], NeedsInput(Question::NeedInfo)),
        (verdict(Some(AnalystVerdict::TooBig)), &[Analyze], NeedsInput(Question::TooBig)),
        (verdict(None), &[Analyze], NeedsInput(Question::NoVerdict)),
        (no_edit, &[Analyze, SetUp, Develop], Done(Outcome::NoChange)),
        (Behaviour { is_blocked: true, ..no_edit }, &[Analyze, SetUp, Develop], NeedsInput(Question::Blocked)),
        (FAILING, &[Analyze, SetUp, Develop, Check, Develop, Check, Develop, Check], Done(Outcome::FixReady)),
    ];
    for (behaviour, steps, end) in table {
        let mut engine = engine();
        assert_eq!((engine.run(behaviour).as_slice(), engine.store.state(0)), (steps, &end), "{behaviour:?}");
    }
}

#[test]
fn a_reviewer_agent_gets_two_rounds_and_leaves_edits_by_hand_alone() {
    let (mut engine, strict) = (engine(), Behaviour { approves: false, ..GOOD });
    engine.store.project.settings.reviewer = Some(engine.store.project.settings.agent.clone());
    assert_eq!(engine.run(strict), [&[Analyze, SetUp][..], &[Develop, Check, Review].repeat(3)].concat());

    engine.commit(&engine.store.tickets[0].chosen.clone());
    engine.store.command(0, Command::IncludeEdits).unwrap();
    assert_eq!(engine.run(Behaviour { approves: false, ..FAILING }), [Check, Review]);
}

#[test]
fn commands_on_a_ticket_that_the_analyst_declined() {
    let table: [(Command, &[StepKind]); 3] = [
        (Command::Overrule, &[SetUp, Develop, Check]),
        (feedback(), &[Analyze, SetUp, Develop, Check]),
        (Command::Retry, &[Analyze, SetUp, Develop, Check]),
    ];
    for (command, steps) in table {
        let mut engine = engine();
        engine.run(Behaviour { verdict: Some(AnalystVerdict::NeedInfo), ..GOOD });
        assert_eq!(actions::of_ticket(&engine.store.chosen(0)).suggested, [Action::SendFeedback, Action::Overrule]);
        engine.store.command(0, command).unwrap();
        assert_eq!(engine.run(GOOD), steps);
    }
}

#[test]
fn the_architects_policy() {
    let whole = [Plan, Split, Gather, Check, Integrate];
    let corrected = [&[Plan][..], &whole[1..].repeat(3)].concat();
    let table: [(Behaviour, &[StepKind], AttemptState); 7] = [
        (GOOD, &whole, Done(Outcome::FixReady)),
        (Behaviour { chained: true, conflicts: true, ..GOOD }, &whole, Done(Outcome::FixReady)),
        (Behaviour { corrections: 1, ..GOOD }, &corrected, Done(Outcome::FixReady)),
        (Behaviour { planned: 1, ..GOOD }, &[Plan, SetUp, Develop, Check], Done(Outcome::FixReady)),
        (Behaviour { planned: 0, ..GOOD }, &[Plan], Done(Outcome::NoChange)),
        (FAILING, &[Plan, Split], NeedsInput(Question::Subtasks)),
        (Behaviour { approves: false, ..GOOD }, &[Plan, Split], NeedsInput(Question::Subtasks)),
    ];
    for (behaviour, steps, end) in table {
        let mut engine = architect(orchestrated());
        engine.run(behaviour);
        assert_eq!((steps_of(&engine, 0).as_slice(), engine.store.state(0)), (steps, &end), "{behaviour:?}");
    }
}

#[test]
fn a_subtask_that_lands_second_is_checked_again_and_reviewed_again_only_after_a_conflict() {
    let first = [SetUp, Develop, Check, Review, Land];
    let table: [(bool, &[StepKind]); 2] = [(false, &[Check, Land]), (true, &[SetUp, Resolve, Check, Review, Land])];
    for (conflicts, after_sync) in table {
        let mut engine = architect(orchestrated());
        engine.run(Behaviour { conflicts, ..GOOD });
        assert_eq!([steps_of(&engine, 1), steps_of(&engine, 2)], [first.to_vec(), [&first, after_sync].concat()]);
    }
}

#[test]
fn a_subtask_is_never_given_an_analysis_that_it_did_not_have() {
    let mut engine = architect(ArchitectOptions::default());
    engine.run(GOOD);
    let subtask = engine.store.chosen(1).attempt;
    assert_eq!((subtask.state, subtask.facts.verdict), (NeedsInput(Question::Held), None));
}

#[test]
fn an_agent_run_is_tried_three_times_after_crashes_and_a_retry_counts_from_zero() {
    let (mut engine, crashing) = (engine(), Behaviour { crashes: true, ..GOOD });
    for _ in 0..2 {
        assert_eq!(engine.run(crashing), [Analyze; 3]);
        assert_eq!(error_code(engine.store.state(0)), Some(ErrorCode::Interrupted));
        engine.store.command(0, Command::Retry).unwrap();
    }
    assert!(engine.store.steps.iter().all(|step| step.status == StepStatus::Interrupted));
}

#[test]
fn an_error_fails_the_attempt_or_pauses_the_queue() {
    let at_minute =
        |minute| Timestamp(chrono::DateTime::UNIX_EPOCH + TimeDelta::minutes(minute) + TimeDelta::seconds(2));
    let error = |code| Error::new(code, Message::verbatim("It failed."), Message::verbatim("Retry."));
    for (code, pause) in [
        (ErrorCode::AgentFailed, None),
        (ErrorCode::DiskFull, Some(Pause::Blocked { error: error(ErrorCode::DiskFull) })),
        (ErrorCode::UsageLimit, Some(Pause::UsageLimit { agent: "claude".into(), until: at_minute(30) })),
        (
            ErrorCode::Unreachable,
            Some(Pause::Forge {
                site_url: Some("site".into()),
                error: error(ErrorCode::Unreachable),
                until: at_minute(1),
            }),
        ),
    ] {
        let mut engine = engine();
        let id = engine.store.tickets[0].chosen.clone();
        engine.store.on_github = true;
        engine.store.command(0, open_pull_request()).unwrap();
        engine.advance(&id, GOOD);
        engine.advance(&id, Behaviour { agent_fault: Some(code), ..GOOD });
        assert_eq!(error_code(engine.store.state(0)), pause.is_none().then_some(code));
        let pauses = &engine.store.queue.pauses;
        assert_eq!(pauses.first(), pause.as_ref());
        assert!(!matches!(workflow::next(&engine.store.chosen(0), pauses), Next::Step { .. }));
    }
}

#[test]
fn a_pull_request_is_polled_less_often_as_time_passes() {
    let mut engine = engine();
    engine.store.on_github = true;
    engine.store.command(0, open_pull_request()).unwrap();
    assert_eq!(engine.run(GOOD), [Analyze, SetUp, Develop, Check, Publish]);
    let intervals = [0, 99, 3600].map(|seconds| {
        engine.store.pass(TimeDelta::seconds(seconds));
        (workflow::next_poll(&engine.store.chosen(0)).unwrap().0 - engine.store.now.0).num_seconds()
    });
    assert_eq!(intervals, [2, 25, 60]);
}

#[test]
fn attempts_that_run_at_once_share_one_budget() {
    let mut engine = engine();
    engine.store.cost_cap_usd = Some(3.0);
    engine.store.command(0, Command::AddAttempt(AgentConfig::default())).unwrap();
    let [first, second] = [0, 1].map(|index| engine.store.attempts[index].id.clone());
    engine.advance(&first, GOOD);
    assert_eq!(engine.store.snapshot(&second).budget(), Budget::UpTo(1.5));

    engine.run(GOOD);
    // Their four agent runs would cost four dollars with no cap.
    assert!(engine.store.chosen(0).spent_usd.unwrap() <= 3.0);
    assert_eq!(engine.store.tickets[0].chosen, first);
}

#[test]
fn an_attempt_waits_while_another_may_spend_all_that_is_left() {
    let mut engine = engine();
    engine.store.cost_cap_usd = Some(3.0);
    engine.advance(&engine.store.tickets[0].chosen.clone(), GOOD);
    engine.store.command(0, Command::AddAttempt(AgentConfig::default())).unwrap();
    assert_eq!(workflow::waits_for(&engine.store.snapshot(&engine.store.attempts[1].id)), Some(Wait::Budget));
}

#[test]
fn the_pull_request_passes_to_the_attempt_that_is_chosen() {
    let mut engine = engine();
    engine.store.on_github = true;
    engine.store.command(0, open_pull_request()).unwrap();
    engine.store.command(0, Command::AddAttempt(AgentConfig::default())).unwrap();
    engine.run(GOOD);
    let states =
        |engine: &Engine| engine.store.attempts.iter().map(|it| it.state.outcome().unwrap()).collect::<Vec<_>>();
    assert_eq!(states(&engine), [Outcome::PullRequest, Outcome::FixReady]);

    engine.store.send(&engine.store.attempts[1].id.clone(), AttemptEvent::Command(Actor::Person, Command::Choose));
    assert_eq!(engine.run(GOOD), [Publish]);
    assert_eq!(states(&engine), [Outcome::FixReady, Outcome::PullRequest]);
}

#[test]
fn each_branch_gets_its_own_port_or_else_the_candidate() {
    let mut engine = engine();
    engine.run(GOOD);
    let candidate = engine.store.tickets[0].chosen.clone();
    let numbers = |engine: &Engine| {
        let snapshot = engine.store.chosen(0);
        ["main", " refs/heads/Stable/", "old"].map(|branch| workflow::attempt_for_branch(&snapshot, branch).number)
    };
    engine.port(&candidate, "stable", true).unwrap();
    assert_eq!(engine.run(GOOD), [SetUp, Resolve, Check]);
    engine.port(&candidate, "old", false).unwrap();
    engine.run(GOOD);
    assert_eq!(numbers(&engine), [1, 2, 1], "an unresolved port is not applied");

    engine.port(&engine.store.attempts[1].id.clone(), "stable", true).unwrap();
    assert_eq!(numbers(&engine), [1, 2, 1]);
    engine.run(GOOD);
    assert_eq!(numbers(&engine), [1, 4, 1]);

    engine.store.send(&candidate, AttemptEvent::Command(Actor::Person, Command::Choose));
    engine.store.command(0, feedback()).unwrap();
    engine.run(GOOD);
    assert_eq!(numbers(&engine), [1, 1, 1], "ports of a fix that has changed are out of date");
}

#[test]
fn applying_a_competing_candidate_chooses_it_and_applying_a_replaced_one_does_not() {
    for (command, applied, chosen) in [(Command::AddAttempt as fn(_) -> _, 1, 2), (Command::Restart, 0, 2)] {
        let mut engine = engine();
        engine.run(GOOD);
        engine.store.command(0, command(AgentConfig::default())).unwrap();
        engine.run(GOOD);
        engine.store.send(&engine.store.attempts[applied].id.clone(), FixEvent::Applied);
        assert_eq!((engine.store.chosen(0).attempt.number, engine.store.state(0)), (chosen, &Done(Outcome::Applied)));
    }
}

#[test]
fn removing_the_chosen_worktree_chooses_a_competitor_or_else_discards_the_ticket() {
    let mut engine = engine();
    engine.store.command(0, Command::AddAttempt(AgentConfig::default())).unwrap();
    engine.run(GOOD);
    for expected in [Outcome::FixReady, Outcome::Discarded] {
        engine.store.send(&engine.store.tickets[0].chosen.clone(), FixEvent::WorktreeRemoved { is_applied: false });
        assert_eq!((engine.store.chosen(0).attempt.number, engine.store.state(0)), (2, &Done(expected)));
    }
}

#[test]
fn a_dropped_ticket_comes_back_with_its_question_and_a_reopened_one_starts_over() {
    let read = |drop_reason| TrackerEvent::Read { drop_reason, is_before_step: false };
    let table = [
        (AnalystVerdict::NeedInfo, 1, NeedsInput(Question::NeedInfo)),
        (AnalystVerdict::NoChange, 2, AttemptState::Queued),
    ];
    for (verdict, attempts, state) in table {
        let mut engine = engine();
        engine.run(Behaviour { verdict: Some(verdict), ..GOOD });
        let id = engine.store.tickets[0].chosen.clone();
        engine.store.send(&id, read(Some(DropReason::Closed)));
        engine.store.send(&id, read(None));
        assert_eq!((engine.store.attempts.len(), engine.store.state(0)), (attempts, &state));
        assert_eq!(engine.store.notices.contains(&Notice::Reopened), attempts == 2);
    }
}

#[test]
fn an_agent_chooses_no_agent_and_asks_for_no_pull_request() {
    let mut store = Store::with_ticket(true);
    let id = store.tickets[0].chosen.clone();
    let mut as_agent =
        |command| store.try_send(&id, AttemptEvent::Command(Actor::Agent, command)).map_err(|it| it.code);
    let refused = [
        open_pull_request(),
        Command::Handle(Handling::Architect { options: Default::default() }),
        Command::AddAttempt(AgentConfig::default()),
        Command::MarkTicketShown,
        Command::Start,
    ];
    for command in refused {
        assert_eq!(as_agent(command), Err(ErrorCode::Forbidden));
    }
    assert_eq!(as_agent(Command::Handle(Handling::default())), Ok(()));
}

#[test]
fn only_a_person_starts_a_ticket_from_an_untrusted_reporter() {
    let mut store = Store::with_ticket(false);
    let id = store.tickets[0].chosen.clone();
    let mut as_agent =
        |command| store.try_send(&id, AttemptEvent::Command(Actor::Agent, command)).map_err(|it| it.code);
    let ways_in = [
        Command::Start,
        Command::Retry,
        Command::Restart(AgentConfig::default()),
        Command::Handle(Handling::default()),
        feedback(),
    ];
    for command in ways_in.clone() {
        assert_eq!(as_agent(command), Err(ErrorCode::Forbidden));
    }
    assert_eq!(as_agent(Command::Cancel), Ok(()));
    for command in ways_in {
        assert_eq!(as_agent(command), Err(ErrorCode::Forbidden));
    }
    assert_eq!(store.command(0, Command::Retry), Ok(()));
}
