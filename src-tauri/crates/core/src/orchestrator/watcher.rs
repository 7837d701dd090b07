//! Keeps the rows of tickets that have a pull request, or wait for one, up to date with GitHub. It only records what it
//! sees; what to do about it is the workflow's to decide.
//!
//! It needs no lock. A look is claimed by moving its time on, and what was taken in is known by id.

use super::Situation;
use super::timed_requests::TimedRequests;
use crate::context::Context;
use crate::delivery::Forge;
use crate::error::Result;
use crate::model::{
    Ci, CiStanding, Feedback, HeldComment, Outcome, Pull, PullStanding, PullState, PullStatus, Question, Review,
    ReviewAuthor, ReviewVerdict, TicketId, TicketStatus, Timestamp, Trust,
};
use crate::notifier;
use crate::store::timetable::Timetable;
use crate::store::{Db, reviews, subtasks};
use chrono::TimeDelta;

const SOONEST: TimeDelta = TimeDelta::seconds(2);
const LATEST: TimeDelta = TimeDelta::seconds(60);

pub async fn watch(cx: Context, by_hand_only: bool) {
    TimedRequests { cx: &cx, timetable: Timetable::PullRequests, by_hand_only }.run_for_ever().await
}

pub async fn look(cx: &Context, id: &TicketId) -> Result<()> {
    let Some(Situation { project, ticket, route, .. }) = cx.store.write(|db| claim(db, id))? else { return Ok(()) };
    let Some(forge) = Forge::open(cx, &project, &ticket) else { return Ok(()) };
    let mut found = None;
    let number = match &route.pull {
        Some(pull) => pull.number,
        None => {
            let pulls = forge.pulls_for_issue(ticket.issue_number()?, route.branch.as_deref()).await?;
            // A stranger's code is never run, so their pull request is left to people.
            let Some(theirs) = pulls.into_iter().find(|pull| pull.trusted) else { return Ok(()) };
            found.insert(theirs.pull).number
        }
    };
    let state = forge.look(number).await?;
    cx.store.write(|db| {
        subtasks::update_route(db, id, |route| {
            if let Some(theirs) = found.filter(|_| route.held && route.pull.is_none()) {
                route.pull = Some(Pull::new(theirs, state.head.clone(), true));
            }
        })?;
        record(db, &Situation::read(db, id)?, number, state)
    })
}

/// Looks come quickly after the ticket's last step, and once a minute when it has been quiet for a while.
fn claim(db: &Db, id: &TicketId) -> Result<Option<Situation>> {
    let (situation, now) = (Situation::read(db, id)?, Timestamp::now());
    let (ticket, route) = (&situation.ticket, &situation.route);
    let over = route.landed || ticket.status == TicketStatus::Cancelled || ticket.outcome == Some(Outcome::Discarded);
    let wanted = !over && (route.pull.is_some() || route.held);
    let quiet_for =
        situation.steps.last().map_or(LATEST * 4, |step| now.0 - step.ended_at.unwrap_or(step.started_at).0);
    subtasks::look_at(db, id, wanted.then(|| Timestamp(now.0 + (quiet_for / 4).clamp(SOONEST, LATEST))))?;
    Ok(wanted.then_some(situation))
}

fn record(db: &Db, situation: &Situation, number: u32, state: PullState) -> Result<()> {
    let (ticket, before) = (&situation.ticket, &situation.route);
    let mut route = before.clone();
    let Some(mut pull) = route.pull.take().filter(|pull| pull.number == number && !route.landed) else { return Ok(()) };
    // For some seconds after a push, GitHub still gives the head before it.
    if state.state == PullStatus::Open
        && !pull.foreign
        && state.head != pull.head
        && route.fix_of(&state.head).is_some()
    {
        return Ok(());
    }
    let takes_feedback = !pull.foreign && state.state == PullStatus::Open;
    let mut requests = if takes_feedback { requests(situation, &state) } else { Vec::new() };
    requests.retain(|(id, _)| !pull.imported.contains(id));
    for (id, review) in &requests {
        reviews::insert(db, review)?;
        pull.imported.push(id.clone());
    }
    let mut held = if takes_feedback { held_comments(&state) } else { Vec::new() };
    held.retain(|comment| !pull.imported.contains(&comment.id));
    if !held.is_empty() && pull.held_comments.is_empty() {
        notifier::comment_held(db, ticket)?;
    }
    pull.imported.extend(held.iter().map(|comment| comment.id.clone()));
    pull.held_comments.extend_from_slice(&held);
    let ci_needed_person = pull.standing.as_ref().is_some_and(|standing| standing.ci == CiStanding::NeedsPerson);
    if state.ci == Ci::NeedsPerson && !ci_needed_person {
        notifier::ci_needs_person(db, ticket)?;
    }
    let conflicted = pull.standing.as_ref().is_some_and(|standing| standing.conflicts);
    let has_news = !requests.is_empty()
        || !held.is_empty()
        || state.head != pull.head
        || state.state != PullStatus::Open
        || (state.conflicts && !conflicted);
    let was_closed = pull.standing.as_ref().is_some_and(|standing| standing.closed);
    (pull.head, pull.standing) = (state.head.clone(), Some(standing(&state)));
    match state.state {
        PullStatus::Merged => (route.landed, route.landing, route.pull) = (true, true, Some(pull)),
        // Another worker may come along.
        PullStatus::Closed if pull.foreign => route.heads.clear(),
        PullStatus::Open | PullStatus::Closed => route.pull = Some(pull),
    }
    subtasks::update_route(db, &ticket.id, |current| *current = route)?;
    let at_rest = !ticket.status.is_open()
        && ticket.status != TicketStatus::Cancelled
        && ticket.question != Some(Question::CostCap);
    if at_rest && has_news && !(was_closed && state.state == PullStatus::Closed) {
        subtasks::reopen(db, &ticket.id)?;
    }
    Ok(())
}

/// What people, another copy's reviewer and CI ask of the developer, each with an id that it keeps.
fn requests(situation: &Situation, state: &PullState) -> Vec<(String, Review)> {
    let attempt = &situation.attempt.id;
    let fix_of = |head: Option<&str>| situation.route.fix_of(head.unwrap_or(&state.head)).map(str::to_owned);
    let request = |feedback: &Feedback| {
        let (fix, author) = (fix_of(feedback.commit.as_deref()), &feedback.author);
        let review = match feedback.trust {
            Trust::Writer => {
                let body = format!("{author} wrote on the pull request:\n\n{}", feedback.body);
                let review = Review::requesting_changes(attempt, ReviewAuthor::User, fix, body);
                Review { comments: feedback.comments.clone(), ..review }
            }
            Trust::TrustedReporter => Review::quoting_reporter(attempt, fix, author, &whole_text(feedback)),
            Trust::UntrustedReporter => return None,
        };
        Some((feedback.id.clone(), review))
    };
    let mut requests: Vec<_> = state.feedback.iter().filter(|it| asks_for_changes(it)).filter_map(request).collect();
    if let Ci::Failed { summary } = &state.ci
        && situation.may_repair()
        && fix_of(None).as_deref() == situation.fix()
    {
        let review = Review::requesting_changes(
            attempt,
            ReviewAuthor::Checks,
            fix_of(None),
            format!("CI fails on the pull request:\n\n{summary}"),
        );
        requests.push((format!("ci-{}", state.head), review));
    }
    requests
}

fn held_comments(state: &PullState) -> Vec<HeldComment> {
    let held = state.feedback.iter().filter(|it| it.trust == Trust::UntrustedReporter && asks_for_changes(it));
    held.map(|it| HeldComment { id: it.id.clone(), author: it.author.clone(), body: whole_text(it), seen: false })
        .collect()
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

fn standing(state: &PullState) -> PullStanding {
    PullStanding {
        closed: state.state == PullStatus::Closed,
        conflicts: state.conflicts,
        ci: match state.ci {
            Ci::None => CiStanding::NoneRan,
            Ci::Pending => CiStanding::Pending,
            Ci::Passed => CiStanding::Passed,
            Ci::NeedsPerson => CiStanding::NeedsPerson,
            Ci::Failed { .. } => CiStanding::Failed,
        },
        approvals: state.approvers.iter().map(|approval| (approval.login.clone(), approval.commit.clone())).collect(),
        blockers: state.blockers.clone(),
    }
}
