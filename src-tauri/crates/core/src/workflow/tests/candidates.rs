//! Best of several and the challenger, as tables.

use super::steps::{Behaviour, Engine, GOOD};
use super::store::Store;
use crate::error::ErrorCode;
use crate::model::StepKind::*;
use crate::model::*;
use crate::workflow::{AttemptEvent, Command, Notice};

const UNPROVEN: Behaviour = Behaviour { level: EvidenceLevel::ChecksPass, ..GOOD };

fn best_of(count: u32, thrifty: bool) -> Engine {
    let mut engine = Engine::new(Store::with_ticket(true));
    let settings = &mut engine.store.project.settings;
    settings.candidates = CandidateSettings { count, thrifty, agents: ["one", "two"].map(AgentSpec::named).into() };
    settings.commands.check = Some(ShellCommand::new("check"));
    engine
}

fn count(steps: &[StepKind], kind: StepKind) -> usize {
    steps.iter().filter(|step| **step == kind).count()
}

/// Advances the first attempt until it has added the others.
fn form_group(engine: &mut Engine) -> AttemptId {
    let first = engine.store.attempts[0].id.clone();
    while engine.store.attempts[0].facts.group.is_none() {
        assert!(engine.advance(&first, GOOD));
    }
    first
}

#[test]
fn the_candidates_share_one_analysis_and_only_the_winner_is_reviewed_and_announced() {
    let mut engine = best_of(3, false);
    engine.store.project.settings.reviewer = Some(AgentSpec::named("reviewer"));
    let steps = engine.run(Behaviour { passes_others: |fix| *fix == "commit-2", ..GOOD });
    assert_eq!([Analyze, Develop, Check, CrossCheck, Review].map(|kind| count(&steps, kind)), [1, 3, 3, 1, 1]);
    let chosen = engine.store.chosen(0);
    assert_eq!(
        (chosen.fix().unwrap().as_str(), &chosen.attempt.state),
        ("commit-2", &AttemptState::Done(Outcome::FixReady))
    );
    let ranked = chosen.attempt.facts.comparison.unwrap().candidates;
    assert_eq!(
        Vec::from_iter(ranked.iter().map(|it| (it.agent.as_str(), it.passed))),
        [("two", 3), ("one", 1), ("one", 1)]
    );
    assert_eq!(engine.store.notices, [Notice::AnalysisDone, Notice::Ended]);
}

#[test]
fn a_thrifty_group_grows_only_while_nothing_is_proven() {
    let no_edit = Behaviour { changes_files: false, ..GOOD };
    for (behaviour, developed, end) in
        [(GOOD, 1, Outcome::FixReady), (UNPROVEN, 3, Outcome::FixReady), (no_edit, 3, Outcome::NoChange)]
    {
        let mut engine = best_of(3, true);
        assert_eq!((count(&engine.run(behaviour), Develop), engine.store.state(0).outcome()), (developed, Some(end)));
    }
}

#[test]
fn when_the_first_candidate_fails_another_leads_and_the_queue_counts_no_failure() {
    let mut engine = best_of(2, false);
    let first = form_group(&mut engine);
    while engine.advance(&first, Behaviour { agent_fault: Some(ErrorCode::AgentFailed), ..GOOD }) {}
    assert_eq!((engine.store.chosen(0).attempt.number, &engine.store.queue.failures), (2, &None));
    engine.run(GOOD);
    assert_eq!(engine.store.state(0).outcome(), Some(Outcome::FixReady));
}

#[test]
fn a_retry_resumes_every_candidate_and_the_user_s_choice_is_final() {
    let mut engine = best_of(3, false);
    form_group(&mut engine);
    engine.store.command(0, Command::Cancel).unwrap();
    engine.store.command(0, Command::Retry).unwrap();
    let third = engine.store.attempts[2].id.clone();
    engine.store.send(&third, AttemptEvent::Command(Actor::Person, Command::Choose));
    let steps = engine.run(Behaviour { passes_others: |fix| *fix == "commit-1", ..GOOD });
    assert_eq!((count(&steps, Develop), engine.store.chosen(0).attempt.id), (3, third));
}

#[test]
fn the_challenger_comes_before_any_fix_and_sends_it_back_once() {
    let start = [Analyze, SetUp, Challenge, Develop, Check, CrossCheck];
    let again = [&start[..], &[Develop, Check, CrossCheck]].concat();
    type Passes = fn(&CommitId) -> bool;
    let table: [(Passes, &[StepKind], usize); 3] =
        [(|_| true, &start, 0), (|fix| *fix == "commit-2", &again, 0), (|_| false, &again, 1)];
    for (passes_others, steps, warnings) in table {
        let mut engine = best_of(1, false);
        engine.store.project.settings.challenger = Some(AgentSpec::named("challenger"));
        assert_eq!(engine.run(Behaviour { passes_others, ..GOOD }), steps);
        assert_eq!(engine.store.chosen(0).evidence().unwrap().warnings().len(), warnings);
    }
}
