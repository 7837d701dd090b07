//! Prints the full details of one ticket.

use super::list::status_text;
use super::next;
use super::tree;
use super::{investigations, proof};
use crate::output;
use crate::session::Session;
use orchai_core::Result;
use orchai_core::model::{
    Application, ApplicationState, AttemptPurpose, AttemptView, Claim, CommandRun, Evidence, LeftOut, LineComment,
    Plan, Proof, Review, ReviewAuthor, ReviewVerdict, StepKind, StepStatus, Ticket, TicketChange, TicketId,
    TicketResult, TicketTree, ticket_label,
};
use serde::Serialize;
use std::time::Duration;

/// How many tests of one list are shown without `--output`.
const MOST_TESTS: usize = 10;

#[derive(Serialize)]
struct Shown {
    #[serde(flatten)]
    result: TicketResult,
    applications: Vec<Application>,
    tree: TicketTree,
}

pub fn show(session: &Session, id: &TicketId) -> Result<Ticket> {
    show_with(session, id, false)
}

pub fn show_with(session: &Session, id: &TicketId, with_output: bool) -> Result<Ticket> {
    let shown = Shown {
        result: session.api.get_ticket_result(id)?,
        applications: session.api.list_applications(id)?,
        tree: session.api.get_ticket_tree(id)?,
    };
    session.print(&shown, |shown| describe(shown, with_output));
    Ok(shown.result.ticket)
}

fn describe(Shown { result, applications, tree }: &Shown, with_output: bool) -> String {
    let (ticket, attempt) = (&result.ticket, result.chosen_attempt());
    let applied: Vec<_> =
        applications.iter().filter(|application| application.state == ApplicationState::Applied).collect();
    let facts = [
        ("Status", Some(status_text(ticket))),
        ("Summary", ticket.summary.clone()),
        (
            "Warning",
            attempt
                .and_then(|attempt| Some(&attempt.progress.architecture.as_ref()?.unmet_requests))
                .filter(|unmet| !unmet.is_empty())
                .map(|unmet| format!("The integrator is not satisfied. It still asks for: {}", unmet.join("; "))),
        ),
        ("Error", ticket.error.as_ref().map(ToString::to_string)),
        (
            "Waiting",
            result
                .steps
                .last()
                .filter(|step| step.status == StepStatus::Deferred && ticket.status.is_queued())
                .and_then(|step| Some(step.error.as_ref()?.to_string())),
        ),
        ("Priority", ticket.triage.priority.clone()),
        ("Address", result.content.url.clone()),
        ("Claim", ticket.tracking.claim.as_ref().map(describe_claim)),
        ("Tracker", ticket.tracking.trouble.as_ref().map(|error| format!("{error} Orchai will try again."))),
        ("Waits for", tree.waits_for.map(|wait| wait.to_string())),
        ("Pull", tree.pull_request_url.clone()),
        (
            "Feature",
            attempt
                .and_then(|attempt| attempt.progress.architecture.as_ref()?.feature_branch.as_deref().map(String::from))
                .filter(|_| !tree.subtasks.is_empty()),
        ),
        ("Base", attempt.and_then(|attempt| attempt.progress.base_note.as_ref().map(ToString::to_string))),
        (
            "Conflict",
            attempt
                .and_then(|attempt| attempt.progress.resolution.as_ref().filter(|conflict| !conflict.resolved))
                .map(|conflict| format!("with {}, in {}", conflict.branch, conflict.files.join(", "))),
        ),
        ("Branch", ticket.branch_name.as_deref().map(String::from)),
        ("Worktree", ticket.worktree_path.as_ref().map(|path| path.display().to_string())),
        (
            "Applied",
            (!applied.is_empty())
                .then(|| applied.iter().map(|application| application.branch.as_str()).collect::<Vec<_>>().join(", ")),
        ),
        ("Cost", (!result.steps.is_empty()).then(|| tree.spend.to_string())),
    ];
    let facts: String = facts.into_iter().filter_map(|(name, value)| Some(format!("\n{name:<10}{}", value?))).collect();
    let evidence = ticket.evidence.and(attempt).and_then(|attempt| attempt.evidence.as_ref());
    let reviews: Vec<_> = result
        .reviews
        .iter()
        .filter(|review| !matches!(review.author, ReviewAuthor::Checks | ReviewAuthor::Challenger))
        .map(describe_review)
        .collect();
    let succeeded = result.steps.iter().filter(|step| step.status == StepStatus::Succeeded);
    let last_to_report =
        succeeded.map(|step| step.kind).rfind(|kind| matches!(kind, StepKind::Develop | StepKind::Integrate));
    let report = if last_to_report == Some(StepKind::Integrate) { "Integrator's report" } else { "Developer's report" };
    let fix = result.worktrees.iter().find(|worktree| Some(&worktree.id) == ticket.worktree_id.as_ref());
    let first_report = match attempt.map(|attempt| &attempt.purpose) {
        _ if result.plan().is_some() => "Planner's report",
        Some(AttemptPurpose::Investigation) if result.sweep.is_some() => "Reproducer's report",
        Some(_) | None => "Analyst's report",
    };
    let sections = [
        ("Changed since the analysis", Some(result.changes.iter().map(describe_change).collect::<Vec<_>>().join("\n"))),
        ("Ticket", Some(result.content.description.clone())),
        (
            "Comments",
            Some(
                result
                    .content
                    .comments
                    .iter()
                    .map(|comment| format!("{}: {}\n\n", comment.author, comment.body))
                    .collect(),
            ),
        ),
        (first_report, result.analyst_report.clone()),
        ("Sweep", result.sweep.as_ref().map(investigations::sweep)),
        ("Plan", result.plan().filter(|_| tree.subtasks.is_empty()).map(describe_plan)),
        ("Subtasks", (!tree.subtasks.is_empty()).then(|| tree::lines(tree).join("\n"))),
        (report, result.developer_report.clone()),
        ("Reviews", Some(reviews.join("\n\n"))),
        (
            "Held comments on the pull request",
            Some(
                result
                    .route
                    .pull
                    .iter()
                    .flat_map(|pull| &pull.held_comments)
                    .map(|held| format!("{}: {}\n\n", held.author, held.body))
                    .collect(),
            ),
        ),
        ("Steps", (!result.steps.is_empty()).then(|| steps_table(result))),
        ("Evidence", evidence.map(|evidence| describe_evidence(evidence, with_output))),
        ("Parts of the fix", evidence.and_then(proof::parts)),
        ("Challenger", result.challenge.as_ref().map(proof::challenge)),
        ("Candidates", result.comparison.as_ref().map(|comparison| proof::comparison(comparison, ticket))),
        ("Culprit", result.bisect.as_ref().map(investigations::bisect)),
        ("Branches", result.branches.as_ref().map(|view| investigations::branches(view, ticket))),
        (
            "Refused hosts",
            Some(result.refused_hosts.iter().map(|host| format!("{host}    orchai project allow {host}\n")).collect()),
        ),
        ("Left out of the fix", attempt.map(|attempt| describe_left_out(&attempt.progress.left_out))),
        ("Attempts", (result.attempts.len() > 1).then(|| attempts_table(result))),
        ("Other attempts' reports", Some(result.attempts.iter().map(describe_reports).collect())),
        ("Next", Some(next::commands(tree, fix.and_then(|fix| fix.fix_commit.as_deref())).join("\n"))),
    ];
    let sections = sections.into_iter().filter_map(|(title, text)| {
        Some(format!("\n\n== {title}\n{}", text.filter(|text| !text.trim().is_empty())?.trim_end()))
    });
    format!(
        "{} {}{facts}{}",
        ticket_label(&ticket.artifact_id),
        output::title(&ticket.title),
        sections.collect::<String>()
    )
}

pub fn describe_left_out(left_out: &[LeftOut]) -> String {
    left_out.iter().map(|LeftOut { path, reason }| format!("- {path}: {reason}\n")).collect()
}

fn attempts_table(result: &TicketResult) -> String {
    let rows = result.attempts.iter().map(|attempt| {
        let chosen = if attempt.id == result.ticket.chosen_attempt_id { " (chosen)" } else { "" };
        let purpose = match &attempt.purpose {
            AttemptPurpose::Candidate => "candidate".to_owned(),
            AttemptPurpose::Investigation => "investigation".to_owned(),
            AttemptPurpose::Port { branch, .. } => format!("port to {branch}"),
        };
        [
            format!("{}{chosen}", attempt.number),
            purpose,
            attempt.outcome.map_or_else(|| attempt.status.to_string(), |outcome| outcome.to_string().replace('_', " ")),
            attempt.evidence.as_ref().map(|evidence| evidence.level.in_words().to_string()).unwrap_or_default(),
        ]
    });
    output::table(["N", "KIND", "STATUS", "EVIDENCE"], rows)
}

fn describe_reports(AttemptView { number, progress, .. }: &AttemptView) -> String {
    let reports =
        progress.reports.iter().flat_map(|it| [("analyst", &it.analyst_report), ("developer", &it.developer_report)]);
    reports
        .filter_map(|(role, report)| Some(format!("Attempt {number}, {role}: {}\n\n", report.as_ref()?.trim())))
        .collect()
}

fn describe_claim(Claim { name, mine, until }: &Claim) -> String {
    let until = until.map(|until| format!(", until {}", output::local_time(until)));
    format!("{}{}", if *mine { "Yours" } else { name }, until.unwrap_or_default())
}

fn describe_change(change: &TicketChange) -> String {
    match change {
        TicketChange::Title { before, after } => format!("- Title: {after} (was: {before})"),
        TicketChange::Field { label, before, after } => format!("- {label}: {after} (was: {before})"),
        TicketChange::Description { before, .. } => format!("- The description was: {}", before.replace('\n', "\n  ")),
        TicketChange::Comment { comment } => {
            format!("- {} wrote: {}", comment.author, comment.body.replace('\n', "\n  "))
        }
        TicketChange::Attachment { name } => format!("- New attachment: {name}"),
    }
}

fn describe_plan(plan: &Plan) -> String {
    let subtasks = plan.subtasks.iter().enumerate().map(|(index, subtask)| {
        let after: Vec<_> = subtask.depends_on.iter().map(|other| (other + 1).to_string()).collect();
        let after = if after.is_empty() { String::new() } else { format!(" (after {})", after.join(", ")) };
        format!("{}. {}{after}\n   {}\n", index + 1, subtask.title, subtask.body.trim().replace('\n', "\n   "))
    });
    subtasks.collect()
}

pub fn describe_evidence(evidence: &Evidence, with_output: bool) -> String {
    let mut lines = vec![format!("{}. {}", evidence.level.in_words(), evidence.reason())];
    lines.extend(evidence.warnings().iter().map(|warning| format!("! {warning}")));
    for (title, tests) in evidence.proof.iter().filter(|proof| !proof.coarse).flat_map(Proof::lists) {
        let shown = if with_output { tests.len() } else { tests.len().min(MOST_TESTS) };
        lines.push(format!("\n{title}"));
        for test in &tests[..shown] {
            let message = test.message.lines().filter(|line| with_output || !line.trim().is_empty());
            lines.push(format!("  {}", test.id));
            lines.extend(message.take(if with_output { usize::MAX } else { 3 }).map(|line| format!("      {line}")));
        }
        lines
            .extend((shown < tests.len()).then(|| format!("  and {} more, which --output lists", tests.len() - shown)));
    }
    let place = evidence.worker.as_ref().map(|name| format!(", on the worker {name}")).unwrap_or_default();
    lines.extend((!evidence.runs.is_empty()).then(|| format!("\nRuns{place}")));
    lines.extend(evidence.runs.iter().map(|run| describe_run(run, with_output)));
    lines.join("\n")
}

pub fn describe_run(run: &CommandRun, with_output: bool) -> String {
    let printed: String = run.output.lines().filter(|_| with_output).map(|line| format!("\n    {line}")).collect();
    let counts = run.tests.map(|counts| format!(", {}", counts.message())).unwrap_or_default();
    format!("- {}: {}{counts} ({}){printed}", run.purpose.message(), run.result.message(), run.command)
}

fn describe_review(review: &Review) -> String {
    let lead = match (review.author, review.verdict) {
        (ReviewAuthor::Agent, ReviewVerdict::Approve) => "The reviewer approves",
        (ReviewAuthor::Agent, ReviewVerdict::RequestChanges) => "The reviewer asks for changes",
        (ReviewAuthor::Assistant, _) => "Your assistant",
        (ReviewAuthor::Reporter, _) => "The reporter",
        (ReviewAuthor::User | ReviewAuthor::Checks | ReviewAuthor::Challenger, _) => "You",
    };
    let comments = review.comments.iter().map(|comment| format!("\n  {}", describe_comment(comment)));
    format!("{lead}: {}{}", review.body, comments.collect::<String>())
}

pub fn describe_comment(LineComment { path, line, start_line, body, .. }: &LineComment) -> String {
    let start = start_line.map(|start| format!("{start}-")).unwrap_or_default();
    format!("{path}{}: {body}", line.map(|line| format!(":{start}{line}")).unwrap_or_default())
}

fn steps_table(TicketResult { steps, attempts, .. }: &TicketResult) -> String {
    let rows = (1..).zip(steps).map(|(number, step): (u32, _)| {
        let attempt = attempts.iter().find(|attempt| attempt.id == step.attempt_id && attempts.len() > 1);
        let seconds = step.ended_at.map(|end| (end.0 - step.started_at.0).num_seconds().unsigned_abs());
        let of_agent = |known: Option<String>| {
            step.agent.as_ref().map(|_| known.unwrap_or_else(|| "unknown".to_owned())).unwrap_or_default()
        };
        [
            number.to_string(),
            step.kind.label().to_owned() + &attempt.map(|it| format!(", attempt {}", it.number)).unwrap_or_default(),
            step.status.to_string() + &step.worker.as_ref().map(|name| format!(" on {name}")).unwrap_or_default(),
            seconds
                .map(|seconds| humantime::format_duration(Duration::from_secs(seconds)).to_string())
                .unwrap_or_default(),
            of_agent(
                step.usage
                    .input_tokens
                    .zip(step.usage.output_tokens)
                    .map(|(input, output)| format!("{input} in, {output} out")),
            ),
            of_agent(step.usage.cost_usd.map(|cost| format!("${cost:.2}"))),
            step.agent.clone().unwrap_or_default(),
        ]
    });
    output::table(["N", "STEP", "STATUS", "TIME", "TOKENS", "COST", "AGENT"], rows)
}
