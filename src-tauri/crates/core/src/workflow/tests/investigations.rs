//! The policies that deliver no fix, as tables, with the simulated steps that they take.

use super::steps::{Behaviour, Engine, GOOD, test_set};
use super::store::Store;
use crate::error::ErrorCode;
use crate::message::Message;
use crate::model::StepKind::*;
use crate::model::*;
use crate::workflow::{AttemptSnapshot, Budget, Command, InvestigationEvent, Notice};

const INVESTIGATED: AttemptState = AttemptState::Done(Outcome::Investigated);

impl Engine {
    /// A test is found, and a commit can be graded, unless the agents change no file.
    pub fn investigate(&mut self, snapshot: &AttemptSnapshot, kind: StepKind, behaviour: Behaviour) {
        let (message, has_test) = (Message::verbatim(""), behaviour.changes_files);
        let finding = Box::new(SweepFinding {
            reproduction: if has_test { Reproduction::Reproduces } else { Reproduction::NotReproduced },
            message: message.clone(),
            summary: String::new(),
            commit: CommitId::default(),
            failures: Vec::new(),
            same_as: None,
            passes_since: None,
        });
        let event = match kind {
            Reproduce => {
                let tests = has_test.then(|| test_set("kept"));
                InvestigationEvent::Reproduced { report: String::new(), finding, tests, signature: None }
            }
            Retest => InvestigationEvent::Retested(finding),
            Bisect => {
                InvestigationEvent::Bisected(Box::new(BisectResult { culprit: None, suspects: Vec::new(), message }))
            }
            TestBranches => InvestigationEvent::BranchTested(AffectedBranch {
                branch: "stable".into(),
                affected: None,
                commit: CommitId::default(),
            }),
            PrepareTrial if has_test => {
                InvestigationEvent::TrialPrepared(Box::new(AnswerKey { tests: test_set("key"), ignored: Vec::new() }))
            }
            _ => InvestigationEvent::Graded(crate::model::Grade {
                solved: has_test.then(|| snapshot.fix().is_some()),
                message,
            }),
        };
        self.store.send(&snapshot.attempt.id, event);
    }
}

fn engine() -> Engine {
    let mut engine = Engine::new(Store::with_ticket(true));
    engine.store.project.settings.commands.check = Some(ShellCommand::new("check"));
    engine
}

#[test]
fn a_swept_ticket_is_retested_with_no_agent_and_can_be_fixed_later() {
    let mut engine = engine();
    engine.store.command(0, Command::Sweep(None)).unwrap();
    assert_eq!((engine.run(GOOD), engine.store.state(0)), (vec![Reproduce], &INVESTIGATED));
    let sweep = engine.store.attempts[0].id.clone();
    engine.store.command(0, Command::Sweep(None)).unwrap();
    engine.store.send(&sweep, InvestigationEvent::BaseMoved(CommitId::default()));
    assert_eq!(engine.run(GOOD), []);

    engine.store.command(0, Command::Handle(Handling::default())).unwrap();
    assert_eq!(engine.run(GOOD), [Analyze, SetUp, Develop, Check]);
    engine.store.send(&sweep, InvestigationEvent::BaseMoved("new".into()));
    assert_eq!(engine.run(Behaviour { changes_files: false, ..GOOD }), [Retest]);
    assert!(engine.store.notices.contains(&Notice::KeptTestPasses));
    assert_eq!(engine.store.state(0).outcome(), Some(Outcome::FixReady));
}

#[test]
fn a_kept_test_whose_run_was_cancelled_is_run_again_when_the_base_next_moves() {
    let mut engine = engine();
    engine.store.command(0, Command::Sweep(None)).unwrap();
    engine.run(GOOD);
    let sweep = engine.store.attempts[0].id.clone();
    engine.store.send(&sweep, InvestigationEvent::BaseMoved("new".into()));
    engine.store.command(0, Command::Cancel).unwrap();
    engine.store.send(&sweep, InvestigationEvent::BaseMoved("new".into()));
    assert_eq!((engine.run(GOOD), engine.store.state(0)), (vec![], &AttemptState::Cancelled));

    engine.store.send(&sweep, InvestigationEvent::BaseMoved("newer".into()));
    assert_eq!((engine.run(GOOD), engine.store.state(0)), (vec![Retest], &INVESTIGATED));
}

#[test]
fn a_sweep_whose_budget_is_spent_ends_without_a_question() {
    let mut engine = engine();
    engine.store.series_budget = Budget::Spent;
    engine.store.command(0, Command::Sweep(Some(SeriesId::random()))).unwrap();
    assert_eq!((engine.run(GOOD), engine.store.state(0)), (vec![], &INVESTIGATED));
}

#[test]
fn a_held_ticket_that_was_cancelled_is_held_again_by_the_next_sweep() {
    let held = AttemptState::NeedsInput(Question::UntrustedReporter);
    let mut engine = Engine::new(Store::with_ticket(false));
    engine.store.project.settings.commands.check = Some(ShellCommand::new("check"));
    for command in [Command::Sweep(None), Command::Cancel, Command::Sweep(None)] {
        engine.store.command(0, command).unwrap();
    }
    assert_eq!((engine.run(GOOD), engine.store.state(0)), (vec![], &held));

    engine.store.command(0, Command::Start).unwrap();
    assert_eq!((engine.run(GOOD), engine.store.state(0)), (vec![Reproduce], &INVESTIGATED));
}

#[test]
fn a_bisect_needs_a_test_and_leaves_the_chosen_attempt_alone() {
    let bisect = || Command::Bisect(test_set("own"), BisectTask::FindCulprit { good: None, result: None });
    let mut engine = engine();
    assert_eq!(engine.store.command(0, bisect()).unwrap_err().code, ErrorCode::WrongState);
    engine.run(GOOD);
    let before = engine.store.chosen(0).attempt;
    engine.store.command(0, bisect()).unwrap();
    assert_eq!((engine.run(GOOD), engine.store.chosen(0).attempt), (vec![Bisect], before));
}

#[test]
fn a_trial_s_run_always_ends_with_a_grade_and_tells_nobody() {
    let table: [(Behaviour, &[StepKind], Option<bool>); 5] = [
        (GOOD, &[PrepareTrial, Analyze, SetUp, Develop, Check, Grade], Some(true)),
        (Behaviour { changes_files: false, ..GOOD }, &[PrepareTrial], None),
        (Behaviour { verdict: Some(AnalystVerdict::NeedInfo), ..GOOD }, &[PrepareTrial, Analyze, Grade], Some(false)),
        (Behaviour { agent_fault: Some(ErrorCode::Timeout), ..GOOD }, &[PrepareTrial, Analyze], Some(false)),
        (Behaviour { crashes: true, ..GOOD }, &[PrepareTrial, Analyze, Analyze, Analyze], None),
    ];
    for (behaviour, steps, solved) in table {
        let mut engine = engine();
        let original = CommitSummary { commit: CommitId::default(), title: String::new() };
        let state = TrialState { original, answer_key: None, fix: FixStage::Analyze, grade: None };
        engine.store.attempts[0].policy = Policy::Trial(Box::new(state));
        assert_eq!((engine.run(behaviour).as_slice(), engine.store.state(0)), (steps, &INVESTIGATED));
        assert_eq!(engine.store.attempts[0].policy.as_trial().unwrap().grade.as_ref().unwrap().solved, solved);
        assert_eq!(engine.store.notices, []);
    }
}
