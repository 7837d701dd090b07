//! What a poll of a pull request means for its attempt: new requests, new commits, a merge or a conflict.

use crate::model::{
    AttemptState, Ci, CiStatus, CommitId, Feedback, HeldComment, Landing, PullRef, PullRequest, PullState, PullStatus,
    PullSummary, Question, Review, ReviewAuthor, ReviewVerdict, Trust,
};
use crate::workflow::{Notice, Transition};

#[derive(Debug, Clone)]
pub enum PullRequestEvent {
    /// Someone else has opened a pull request for a subtask that waits for a worker.
    Found {
        pull: PullRef,
        head: CommitId,
    },
    Polled {
        number: u32,
        state: PullState,
    },
}

pub(super) fn apply(t: &mut Transition, event: PullRequestEvent) {
    match event {
        PullRequestEvent::Found { pull, head } => {
            let delivery = &mut t.attempt.delivery;
            if delivery.awaits_start && delivery.pull_request.is_none() {
                delivery.pull_request = Some(PullRequest { foreign: true, ..PullRequest::ours(pull, head) });
            }
        }
        PullRequestEvent::Polled { number, state } => record_poll(t, number, &state),
    }
}

fn record_poll(t: &mut Transition, number: u32, state: &PullState) {
    let delivery = &t.before.attempt.delivery;
    let is_awaited = |pull: &&PullRequest| pull.number == number && !delivery.landing.is_merged();
    let Some(before) = delivery.pull_request.as_ref().filter(is_awaited) else { return };
    let takes_feedback = !before.foreign && state.state == PullStatus::Open;
    // For some seconds after a push, a forge may still give the head before it.
    if takes_feedback && state.head != before.head && delivery.fix_of(&state.head).is_some() {
        return;
    }
    let mut pull = PullRequest { head: state.head.clone(), last_poll: Some(summary(state)), ..before.clone() };
    if takes_feedback {
        import_feedback(t, &mut pull, state);
    }
    if state.ci == Ci::NeedsPerson && before.last_poll.as_ref().is_none_or(|poll| poll.ci != CiStatus::NeedsPerson) {
        t.notify(Notice::CiNeedsPerson);
    }
    let has_news = match state.state {
        PullStatus::Merged => true,
        PullStatus::Closed => !before.is_closed(),
        PullStatus::Open => {
            pull.imported != before.imported || pull.head != before.head || (state.conflicts && !before.has_conflicts())
        }
    };
    let delivery = &mut t.attempt.delivery;
    delivery.pull_request = Some(pull);
    match state.state {
        PullStatus::Merged => delivery.landing = Landing::Merged,
        // Someone else's pull request was closed, so wait for another worker to open one.
        PullStatus::Closed if before.foreign => {
            delivery.pull_request = None;
            delivery.heads.clear();
        }
        PullStatus::Open | PullStatus::Closed => {}
    }
    let news_restarts_it = match t.attempt.state {
        AttemptState::NeedsInput(question) => question != Question::CostCap,
        AttemptState::Done(_) | AttemptState::Failed(_) => true,
        AttemptState::Queued
        | AttemptState::Waiting
        | AttemptState::Running(_)
        | AttemptState::Cancelled
        | AttemptState::Dropped(_) => false,
    };
    if has_news && news_restarts_it {
        t.requeue();
    }
}

/// Records what people, another copy's reviewer and CI ask of the developer. Each is known by an id, and counts once.
fn import_feedback(t: &mut Transition, pull: &mut PullRequest, state: &PullState) {
    let before = t.before;
    let fix_of = |head: Option<&CommitId>| before.attempt.delivery.fix_of(head.unwrap_or(&state.head));
    for feedback in state.feedback.iter().filter(|feedback| asks_for_changes(feedback)) {
        if pull.imported.contains(&feedback.id) {
            continue;
        }
        pull.imported.push(feedback.id.clone());
        let (fix, author) = (fix_of(feedback.commit.as_ref()), &feedback.author);
        match feedback.trust {
            Trust::Writer => {
                let body = format!("{author} wrote on the pull request:\n\n{}", feedback.body);
                t.add_review(Review {
                    comments: feedback.comments.clone(),
                    ..t.request(ReviewAuthor::User, fix, body)
                });
            }
            Trust::TrustedReporter => t.add_review(t.quote_reporter(fix, author, &whole_text(feedback))),
            Trust::UntrustedReporter => {
                if pull.held_comments.is_empty() {
                    t.notify(Notice::CommentHeld);
                }
                let (id, author) = (feedback.id.clone(), author.clone());
                pull.held_comments.push(HeldComment { id, author, body: whole_text(feedback), seen: false });
            }
        }
    }
    let ci_id = format!("ci-{}", state.head);
    if let Ci::Failed { summary } = &state.ci
        && before.may_repair()
        && fix_of(None) == before.fix()
        && !pull.imported.contains(&ci_id)
    {
        pull.imported.push(ci_id);
        t.add_review(t.request(
            ReviewAuthor::Checks,
            fix_of(None),
            format!("CI fails on the pull request:\n\n{summary}"),
        ));
    }
}

fn asks_for_changes(feedback: &Feedback) -> bool {
    feedback.verdict.map_or(!feedback.from_orchai, |verdict| verdict == ReviewVerdict::RequestChanges)
}

/// The body and the comments on lines as one text, so that all of it can be quoted.
fn whole_text(feedback: &Feedback) -> String {
    let on_lines = feedback.comments.iter().map(|comment| {
        let line = comment.line.map(|line| format!(":{line}")).unwrap_or_default();
        format!("\n\n{}{line}: {}", comment.path, comment.body)
    });
    (feedback.body.clone() + &on_lines.collect::<String>()).trim().to_owned()
}

fn summary(state: &PullState) -> PullSummary {
    PullSummary {
        closed: state.state == PullStatus::Closed,
        conflicts: state.conflicts,
        ci: match state.ci {
            Ci::None => CiStatus::NoneRan,
            Ci::Pending => CiStatus::Pending,
            Ci::Passed => CiStatus::Passed,
            Ci::NeedsPerson => CiStatus::NeedsPerson,
            Ci::Failed { .. } => CiStatus::Failed,
        },
        approvals: state.approvers.iter().map(|approval| (approval.login.clone(), approval.commit.clone())).collect(),
        blockers: state.blockers.clone(),
    }
}
